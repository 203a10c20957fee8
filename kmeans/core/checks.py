"""What the engine accepts. Kernels check nothing, so everything passes through here first."""

from numbers import Integral, Real
from typing import Any

import numpy as np
from numba import uintp
from numpy.typing import ArrayLike

from kmeans.core import LARGEST
from kmeans.core.compiled import chunk_rows, count_threads, kernel, threaded
from kmeans.core.sparse import Points, Sparse, distinct_sparse_rows
from kmeans.errors import InputError

NO_WEIGHTS = np.empty(0)
ALWAYS_DENSE = 250_000  # cells


def as_points(values: ArrayLike, name: str = "The data") -> np.ndarray:
    """A read-only (n_rows, n_features) array of finite floats. A flat list is one column."""
    try:
        X = np.asarray(values)
        if X.dtype.kind in "cmM":
            raise InputError(f"it holds {X.dtype}")
        if isinstance(values, np.ma.MaskedArray):
            X = np.ma.filled(values.astype(float), np.nan)
        X = np.asarray(X, dtype=np.float32 if X.dtype == np.float32 else np.float64, order="C")
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be a table of real numbers: {error}.") from None
    if X.ndim not in (1, 2):
        raise InputError(f"{name} must have rows and columns, but its shape is {X.shape}.")
    if X.size == 0:
        raise InputError(f"{name} has no {'columns' if len(X) else 'rows'}: its shape is {X.shape}.")
    X = X.reshape(len(X), -1)
    X.flags.writeable = False  # on our own view; one array type also means one compilation
    sizes = np.zeros(count_threads(X))
    _add_sizes(X.reshape(-1), sizes)
    if not X.size / LARGEST < sum(sizes.tolist()) < LARGEST:
        row, column = np.unravel_index(np.abs(X).argmax(), X.shape)  # finds a NaN first
        _refuse_extreme(float(X[row, column]), row, column, name)
    return X


def as_sparse_points(matrix: Any, name: str = "The data") -> Points:
    """From any of SciPy's formats. A matrix that is small or mostly filled is quicker dense."""
    matrix = matrix.tocsr()
    matrix = type(matrix)((matrix.data, matrix.indices, matrix.indptr), matrix.shape)  # ours to tidy up
    try:
        matrix.check_format()
    except ValueError as error:
        raise InputError(f"{name} is a damaged sparse matrix: {error}.") from None
    if matrix.shape[0] * matrix.shape[1] <= 4 * matrix.nnz + ALWAYS_DENSE:
        return as_points(matrix.toarray(), name)
    if matrix.shape[1] >= 2**31:
        raise InputError(f"{name} has {matrix.shape[1]:,} columns, too many for centres, which are dense.")
    if not (matrix.has_canonical_format and matrix.data.all()):
        matrix = matrix.copy()
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
    values, columns = (
        np.require(matrix.data, requirements=["C", "W"]),
        np.require(matrix.indices, np.int32, ["C", "W"]),
    )
    if len(values) and not 1 / LARGEST < max(float(values.max()), -float(values.min())) < LARGEST:
        cell = np.abs(values).argmax()
        _refuse_extreme(
            float(values[cell]), matrix.indptr.searchsorted(cell, "right") - 1, columns[cell], name
        )
    return Sparse(
        values,
        columns.view(np.uint32),
        matrix.indptr.astype(np.uintp),
        matrix.shape,
        len(values),
        np.empty(0),
    )


def take_rows(X: Points, rows: np.ndarray) -> Points:
    return as_sparse_points(X.to_scipy()[rows]) if isinstance(X, Sparse) else as_points(X[rows])


def _refuse_extreme(value: float, row: Any, column: Any, name: str) -> None:
    where = f"at row {row}, column {column} (counting from 0)"
    if not np.isfinite(value):
        word = "NaN" if np.isnan(value) else f"infinity ({value})"
        raise InputError(f"{name} contains {word} {where}. k-means needs a finite number in every cell.")
    if abs(value) > LARGEST:
        raise InputError(
            f"{name} contains {value:g} {where}, too large to square. Keep values under {LARGEST:g}."
        )
    if 0 < abs(value) < 1 / LARGEST:
        raise InputError(f"{name} reaches only {value:g}, too small to square. Use a smaller unit.")


@threaded
def _add_sizes(thread: int, n_threads: int, cells: np.ndarray, sizes: np.ndarray) -> None:
    first, last = chunk_rows(thread, n_threads, len(cells))
    a = b = c = d = 0.0  # four sums, so that no addition waits for the one before
    for cell in range(first, last - 3, 4):
        a += abs(cells[uintp(cell)])
        b += abs(cells[uintp(cell + 1)])
        c += abs(cells[uintp(cell + 2)])
        d += abs(cells[uintp(cell + 3)])
    for cell in range(last - (last - first) % 4, last):
        a += abs(cells[cell])
    sizes[thread] = a + b + c + d


def as_centers(values: ArrayLike, n_clusters: int, n_features: int) -> np.ndarray:
    centers = np.array(as_points(values, "The start"), dtype=np.float64)
    if centers.shape != (n_clusters, n_features):
        raise InputError(
            f"The start has shape {centers.shape}, but k = {n_clusters} centres "
            f"in {n_features} columns need {(n_clusters, n_features)}."
        )
    return centers


def as_count(value: object, name: str, lowest: int = 1) -> int:
    if isinstance(value, bool) or not isinstance(value, (int, Integral)) or int(value) < lowest:
        raise InputError(f"{name} must be a whole number, {lowest} or more, not {value!r}.")
    return int(value)


def as_tolerance(value: object) -> float:
    if not isinstance(value, (float, int, Real)) or not 0 <= float(value) < np.inf:
        raise InputError(f"tol must be a number, 0 or more, not {value!r}.")
    return float(value)


def distinct_rows(X: Points, enough: int) -> np.ndarray:
    """The indices of the first distinct rows, up to `enough` of them."""
    if isinstance(X, Sparse):
        return distinct_sparse_rows(X, enough)
    found = np.empty(min(enough, len(X)), np.intp)
    return found[: _find_distinct(X, found)]


def require_distinct(X: np.ndarray, n_clusters: int) -> None:
    count = len(distinct_rows(X, n_clusters))
    if count < n_clusters:
        rows = "1 distinct row" if count == 1 else f"{count} distinct rows"
        raise InputError(f"k = {n_clusters} is too many: the data has only {rows}.")


@kernel
def _find_distinct(X: np.ndarray, found: np.ndarray) -> int:
    count = 0
    for row in range(len(X)):
        for earlier in range(count):
            column = 0
            while column < X.shape[1] and X[row, column] == X[found[earlier], column]:
                column += 1
            if column == X.shape[1]:
                break
        else:
            found[count] = row
            count += 1
            if count == len(found):
                break
    return count
