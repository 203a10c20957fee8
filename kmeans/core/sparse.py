"""Sparse rows. They go through the same loop as dense ones, and only the ways to read a row differ."""

from typing import Any, NamedTuple

import numpy as np
from numba import uintp

from kmeans.core.compiled import reordered


class Sparse(NamedTuple):
    """Compressed rows: columns in rising order, none twice, and no stored zero."""

    values: np.ndarray  # (size,)
    columns: np.ndarray  # (size,) uint32
    starts: np.ndarray  # (n_rows + 1,) uintp, where each row begins in the two arrays above
    shape: tuple[int, int]
    size: int
    center_lengths: np.ndarray  # squared, see `facing`

    def to_scipy(self) -> Any:
        from scipy.sparse import csr_array  # whoever has sparse data has loaded it, and others need not

        return csr_array((self.values, self.columns.view(np.int32), self.starts.view(np.intp)), self.shape)


Points = Any  # a dense array or `Sparse`. Its rows are counted by `X.shape[0]`, since `len` counts fields


def dense_rows(X: Points, rows: np.ndarray) -> np.ndarray:
    if not isinstance(X, Sparse):
        return X[rows].astype(np.float64)
    dense = np.zeros((len(rows), X.shape[1]))
    for line, row in zip(dense, rows, strict=True):
        cells = slice(X.starts[row], X.starts[row + 1])
        line[X.columns[cells]] = X.values[cells]
    return dense


def distinct_sparse_rows(X: Sparse, enough: int) -> np.ndarray:
    found: dict[bytes, int] = {}
    for row in range(X.shape[0]):
        cells = slice(X.starts[row], X.starts[row + 1])
        found.setdefault(X.columns[cells].tobytes() + X.values[cells].tobytes(), row)
        if len(found) == enough:
            break
    return np.array(list(found.values()))


@reordered
def fill_lengths(X: np.ndarray, lengths: np.ndarray) -> None:
    """The squared length of each row."""
    for row in range(len(X)):
        total = 0.0
        for column in range(X.shape[1]):
            total += np.float64(X[row, column]) * X[row, column]
        lengths[row] = total


def sparse_squared_distance(X: Sparse, row: int, centers: np.ndarray, cluster: int) -> float:
    """Where the row is zero, the centre's own squares count: its length less those at the row's columns."""
    first, last, line = X.starts[uintp(row)], X.starts[uintp(row + 1)], uintp(cluster)
    gaps = covered = 0.0
    for cell in range(first, last):
        value = centers[line, X.columns[cell]]
        gaps += (X.values[cell] - value) * (X.values[cell] - value)
        covered += value * value
    length = X.center_lengths[line]
    rest = length - covered
    if gaps + rest < 1e-5 * length:  # that subtraction has lost too many digits
        rest, start = 0.0, uintp(0)
        for cell in range(first, last + uintp(1)):
            stop = uintp(X.columns[cell]) if cell < last else uintp(X.shape[1])
            for column in range(start, stop):
                rest += centers[line, column] * centers[line, column]
            start = stop + uintp(1)
    return gaps + rest


def add_sparse_row(sums: np.ndarray, cluster: int, X: Sparse, row: int, weight: float) -> None:
    for cell in range(X.starts[uintp(row)], X.starts[uintp(row + 1)]):
        sums[uintp(cluster), X.columns[cell]] += weight * X.values[cell]
