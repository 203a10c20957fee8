"""The update step: each cluster's sums, and the means that follow from them."""

import numpy as np
from numba import uintp

from kmeans.core.compiled import by_layout, chunk_rows, inlined, kernel, threaded
from kmeans.core.distances import squared_distance, weight_of
from kmeans.core.sparse import Points, add_sparse_row

MASS, COUNT = -2, -1  # the last two columns of the sums, see `add_row`


@inlined
def add_row(sums: np.ndarray, cluster: int, X: Points, row: int, weight: float, count: float) -> None:
    """A cluster's line of `sums` holds Σ weight × row, then Σ weight, then the number of rows."""
    line, n_features = uintp(cluster), X.shape[1]
    add_values(sums, cluster, X, row, weight)
    sums[line, uintp(n_features)] += weight
    sums[line, uintp(n_features + 1)] += count


def _add_dense_row(sums: np.ndarray, cluster: int, X: np.ndarray, row: int, weight: float) -> None:
    for column in range(X.shape[1]):
        sums[uintp(cluster), column] += weight * X[uintp(row), column]


add_values = by_layout(_add_dense_row, add_sparse_row)


@inlined
def switch_row(
    sums: np.ndarray,
    X: Points,
    row: int,
    weights: np.ndarray,
    centers: np.ndarray,
    old: int,
    new: int,
    with_fall: bool,
) -> float:
    """Take a row from its old cluster's sums, if it had one, to the new one's. Returns the inertia saved, if asked."""
    weight = weight_of(weights, row)
    add_row(sums, new, X, row, weight, 1.0)
    if old < 0:
        return 0.0
    add_row(sums, old, X, row, -weight, -1.0)
    if not with_fall:
        return 0.0
    return weight * (squared_distance(X, row, centers, old) - squared_distance(X, row, centers, new))


@inlined
def _pour(source: np.ndarray, target: np.ndarray) -> None:
    for line in range(source.shape[0]):
        for column in range(source.shape[1]):
            target[line, column] += source[line, column]
            source[line, column] = 0.0


@threaded
def sum_rows(
    thread: int,
    n_threads: int,
    X: Points,
    weights: np.ndarray,
    labels: np.ndarray,
    changes: np.ndarray,
    subtotals: np.ndarray,
) -> None:
    """Add every row afresh, by way of subtotals: a long sum would round away the rows' last digits."""
    block = 1024 + 4 * changes.shape[1]
    block *= X.shape[0] * X.shape[1] // (X.size or 1)  # sparse rows take that much longer to fill a subtotal
    for chunk in range(thread, len(changes), n_threads):
        first, last = chunk_rows(chunk, len(changes), X.shape[0])
        subtotal = subtotals[chunk]
        for start in range(first, last, block):
            for row in range(start, start + block if start + block < last else last):
                add_row(subtotal, labels[uintp(row)], X, row, weight_of(weights, row), 1.0)
            _pour(subtotal, changes[chunk])


@kernel
def collect(changes: np.ndarray, tallies: np.ndarray, sums: np.ndarray, peaks: np.ndarray) -> tuple:
    """Add the chunks' changes to the sums, in order.

    Returns the rows that switched, the inertia saved, whether a cluster is empty, and whether a sum has
    shrunk so far below its peak that rounding may rule it, as when a huge outlier leaves a cluster.
    """
    switched, fall, empty, worn = 0.0, 0.0, False, False
    for chunk in range(len(changes)):
        _pour(changes[chunk], sums)
        switched += tallies[chunk, 0]
        fall += tallies[chunk, 1]
    n_features = sums.shape[1] - 2
    for cluster in range(len(sums)):
        size = 0.0
        for column in range(n_features):
            size += abs(sums[cluster, column])
        for which in range(2):
            value = sums[cluster, n_features] if which else size
            worn |= value < 1e-5 * peaks[cluster, which]
            if value > peaks[cluster, which]:
                peaks[cluster, which] = value
        empty |= sums[cluster, n_features + 1] == 0
    return int(switched), fall, empty, worn


@kernel
def take_means(sums: np.ndarray, centers: np.ndarray, means: np.ndarray) -> float:
    """Fill `means`, keeping the centre of an empty cluster. Returns the inertia that moving there saves."""
    n_clusters, n_features = centers.shape
    fall = 0.0
    for cluster in range(n_clusters):
        mass, count = sums[cluster, n_features], sums[cluster, n_features + 1]
        for column in range(n_features):
            means[cluster, column] = sums[cluster, column] / mass if count else centers[cluster, column]
        fall += mass * squared_distance(means, cluster, centers, cluster)
    return fall


@kernel
def move_centers(centers: np.ndarray, targets: np.ndarray, drift: np.ndarray) -> None:
    """A row's margin shrinks by at most its own centre's move plus the longest move of another."""
    farthest, longest, runner_up = -1, 0.0, 0.0
    for cluster in range(len(centers)):
        move = np.sqrt(squared_distance(centers, cluster, targets, cluster))
        drift[cluster] += move
        if move > longest:
            farthest, longest, runner_up = cluster, move, longest
        elif move > runner_up:
            runner_up = move
        for column in range(centers.shape[1]):
            centers[cluster, column] = targets[cluster, column]
    for cluster in range(len(centers)):
        other = runner_up if cluster == farthest else longest
        drift[cluster] = (drift[cluster] + other) * (1 + 1e-11)  # errs on the safe side of rounding


@kernel
def place(centers: np.ndarray, cluster: int, X: Points, row: int) -> None:
    """`centers[cluster] = X[row]`"""
    for column in range(centers.shape[1]):
        centers[cluster, column] = 0.0
    add_values(centers, cluster, X, row, 1.0)


@kernel
def place_empty(centers: np.ndarray, sums: np.ndarray, X: Points, errors: np.ndarray) -> None:
    """Put each empty cluster's centre on the row with the largest error that is left."""
    for cluster in range(len(centers)):
        if sums[cluster, COUNT] == 0:
            worst = 0
            for row in range(len(errors)):
                worst = row if errors[row] > errors[worst] else worst
            place(centers, cluster, X, worst)
            errors[worst] = 0
