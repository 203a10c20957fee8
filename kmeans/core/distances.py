"""Exact distances: differences first, then squares, so that values far from zero lose nothing."""

import numpy as np
from numba import uintp

from kmeans.core.compiled import chunk_rows, inlined, threaded
from kmeans.core.lanes import sum_squared_gaps


@inlined
def squared_distance(A: np.ndarray, a: int, B: np.ndarray, b: int) -> float:
    """Between the rows `A[a]` and `B[b]`."""
    return _squared_part(A, np.intp(a), B, np.intp(b), 0, A.shape[1])


@inlined
def _squared_part(A: np.ndarray, a: int, B: np.ndarray, b: int, start: int, stop: int) -> float:
    in_eights = stop & -8
    total = sum_squared_gaps(A, a, B, b, start, in_eights) if in_eights else 0.0
    for column in range(uintp(in_eights), uintp(stop)):
        # Unsigned indices spare the test for counting from the end.
        gap = np.float64(A[uintp(a), column]) - B[uintp(b), column]
        total += gap * gap
    return total


@inlined
def squared_as_listed(A: np.ndarray, a: int, B: np.ndarray, b: int, halves: np.ndarray) -> float:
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
        total, done = _squared_part(A, np.intp(a), B, np.intp(b), start, stop), stop
        while second & 1:
            total, depth, second = halves[uintp(depth)] + total, depth - 1, second >> 1
        if depth == 0:
            return total
        halves[uintp(depth)] = total


@inlined
def weight_of(weights: np.ndarray, row: int) -> float:
    """No weights at all means that every row counts once."""
    return weights[uintp(row)] if len(weights) else 1.0


@threaded
def measure_errors(
    thread: int,
    n_threads: int,
    X: np.ndarray,
    weights: np.ndarray,
    centers: np.ndarray,
    labels: np.ndarray,
    errors: np.ndarray,  # (n_rows,) weighted squared distance to the row's centre; empty if not wanted
    totals: np.ndarray,  # (n_chunks,)
) -> None:
    for chunk in range(thread, len(totals), n_threads):
        first, last = chunk_rows(chunk, len(totals), len(X))
        total = 0.0
        for row in range(first, last):
            error = weight_of(weights, row) * squared_distance(X, row, centers, labels[uintp(row)])
            total += error
            if len(errors):
                errors[uintp(row)] = error
        totals[chunk] = total


@threaded
def _fill_distances(thread: int, n_threads: int, out: np.ndarray, X: np.ndarray, centers: np.ndarray) -> None:
    first, last = chunk_rows(thread, n_threads, len(X))
    for row in range(first, last):
        for cluster in range(len(centers)):
            out[uintp(row), cluster] = squared_distance(X, row, centers, cluster)
        for cluster in range(len(centers)):
            out[uintp(row), cluster] = np.sqrt(out[uintp(row), cluster])


def distances(X: np.ndarray, centers: np.ndarray) -> np.ndarray:
    """From every row to every centre: (n_rows, n_clusters)."""
    out = np.empty((len(X), len(centers)), X.dtype)
    _fill_distances(out, X, centers)
    return out
