"""Exact distances: differences first, then squares, so that values far from zero lose nothing."""

import numpy as np
from numba import uintp

from kmeans.core.compiled import (
    by_layout,
    chunk_rows,
    compile_as,
    count_chunks,
    count_threads,
    inlined,
    threaded,
)
from kmeans.core.machine.lanes import WIDTH, add_squared_gap, load, scaled_root, store, sum_squared_gaps
from kmeans.core.sparse import Points, Sparse, fill_lengths, sparse_squared_distance


def _dense_squared_distance(A: np.ndarray, a: int, B: np.ndarray, b: int) -> float:
    """Between the rows `A[a]` and `B[b]`."""
    return _squared_part(A, a, B, b, 0, A.shape[1])


@inlined
def _squared_part(A: np.ndarray, a: int, B: np.ndarray, b: int, start: int, stop: int) -> float:
    in_eights = stop & -8
    total = sum_squared_gaps(A, a, B, b, start, in_eights) if in_eights else 0.0
    for column in range(uintp(in_eights), uintp(stop)):
        # Unsigned indices spare the test for counting from the end.
        gap = np.float64(A[uintp(a), column]) - B[uintp(b), column]
        total += gap * gap
    return total


def _dense_as_listed(A: np.ndarray, a: int, B: np.ndarray, b: int, halves: np.ndarray) -> float:
    """`squared_distance` with the very rounding of the textbook listing, at any width.

    NumPy halves a sum until each part has at most 128 terms. `halves` has room for the first half's
    total at each depth.
    """
    done = 0
    while True:
        start, stop, depth, second = 0, A.shape[1], 0, 0  # `second` has a bit for each second half taken
        while stop - start > 128:
            middle = start + ((stop - start) >> 1 & -8)
            start, stop = (start, middle) if done < middle else (middle, stop)
            depth, second = depth + 1, 2 * second + (done >= middle)
        total, done = _squared_part(A, a, B, b, start, stop), stop
        while second & 1:
            total, depth, second = halves[uintp(depth)] + total, depth - 1, second >> 1
        if depth == 0:
            return total
        halves[uintp(depth)] = total


def _sparse_as_listed(X: Sparse, row: int, centers: np.ndarray, cluster: int, halves: np.ndarray) -> float:
    return squared_distance(X, row, centers, cluster)  # the listing takes no sparse rows


squared_distance = by_layout(_dense_squared_distance, sparse_squared_distance)
squared_as_listed = by_layout(_dense_as_listed, _sparse_as_listed)


def facing(X: Points, centers: np.ndarray) -> Points:
    """X, ready to be measured against these centres. Sparse rows need their lengths."""
    if not isinstance(X, Sparse):
        return X
    lengths = np.empty(len(centers))
    fill_lengths(centers, lengths)
    return X._replace(center_lengths=lengths)


compile_as(facing, lambda X, centers: X)


@inlined
def weight_of(weights: np.ndarray, row: int) -> float:
    """No weights at all means that every row counts once."""
    return weights[uintp(row)] if len(weights) else 1.0


@threaded
def measure_errors(
    thread: int,
    n_threads: int,
    X: Points,
    weights: np.ndarray,
    centers: np.ndarray,
    labels: np.ndarray,
    errors: np.ndarray,  # (n_rows,) weighted squared distance to the row's centre; empty if not wanted
    totals: np.ndarray,  # (n_chunks,)
) -> None:
    for chunk in range(thread, len(totals), n_threads):
        first, last = chunk_rows(chunk, len(totals), X.shape[0])
        total = 0.0
        for row in range(first, last):
            error = weight_of(weights, row) * squared_distance(X, row, centers, labels[uintp(row)])
            total += error
            if len(errors):
                errors[uintp(row)] = error
        totals[chunk] = total


@threaded
def _fill_distances(thread: int, n_threads: int, out: np.ndarray, X: Points, centers: np.ndarray) -> None:
    first, last = chunk_rows(thread, n_threads, X.shape[0])
    for row in range(first, last):
        for cluster in range(len(centers)):
            out[uintp(row), cluster] = squared_distance(X, row, centers, cluster)
        for cluster in range(len(centers)):
            out[uintp(row), cluster] = np.sqrt(out[uintp(row), cluster])


def distances(X: Points, centers: np.ndarray) -> np.ndarray:
    """From every row to every centre: (n_rows, n_clusters)."""
    out = np.empty((X.shape[0], len(centers)), X.values.dtype if isinstance(X, Sparse) else X.dtype)
    _fill_distances(out, facing(X, centers), centers)
    return out


def row_errors(X: Points, centers: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Each row's squared distance to its centre."""
    errors = np.empty(X.shape[0])
    measure_errors(
        facing(X, centers), np.empty(0), centers, labels, errors, np.empty(count_chunks(X.shape[0], 1))
    )
    return errors


def distances_to_many(X: Points, centers: np.ndarray) -> np.ndarray:
    """`distances`, but for rounding, and quicker from a few dozen centres up."""
    if isinstance(X, Sparse) or len(centers) < 2 * WIDTH:
        return distances(X, centers)
    groups = np.resize(centers, (-(-len(centers) // WIDTH), WIDTH, X.shape[1])).transpose(0, 2, 1).copy()
    out = np.empty((len(X), len(centers)), X.dtype)
    _fill_by_groups(out, X, groups, np.zeros((count_threads(out), 4, WIDTH)))
    return out


@threaded
def _fill_by_groups(
    thread: int,
    n_threads: int,
    out: np.ndarray,
    X: np.ndarray,
    groups: np.ndarray,  # (n_groups, n_features, 16) the centres
    tiles: np.ndarray,  # (n_threads, 4, 16) three rows' distances to a group, and a line of zeros
) -> None:
    first, last = chunk_rows(thread, n_threads, len(X))
    tile = tiles[thread]
    for start in range(first, last, 48):  # rows that stay in the cache from one group to the next
        for group in range(len(groups)):
            columns, offset = groups[group], group * WIDTH
            for row in range(start, min(start + 48, last), 3):
                rows = uintp(row), uintp(min(row + 1, last - 1)), uintp(min(row + 2, last - 1))
                a = b = c = load(tile, 3)
                for column in range(X.shape[1]):
                    centers = load(columns, column)
                    a = add_squared_gap(a, centers, X[rows[0], column])
                    b = add_squared_gap(b, centers, X[rows[1], column])
                    c = add_squared_gap(c, centers, X[rows[2], column])
                store(tile, 0, scaled_root(a, 1.0))
                store(tile, 1, scaled_root(b, 1.0))
                store(tile, 2, scaled_root(c, 1.0))
                for line in range(3):
                    for lane in range(min(WIDTH, out.shape[1] - offset)):
                        out[rows[line], uintp(offset + lane)] = tile[line, lane]
