"""Ways to choose the starting centres."""

import numpy as np
from numba import uintp

from kmeans.core.checks import NO_WEIGHTS, distinct_rows
from kmeans.core.compiled import chunk_rows, kernel, threaded
from kmeans.core.distances import squared_distance, weight_of
from kmeans.core.lloyd import begin, update
from kmeans.errors import InputError

STARTS = ("k-means++", "random", "partition", "farthest")
BLOCK = 256  # rows whose error k-means++ totals, so that a draw need not walk over every row


def choose_start(
    X: np.ndarray,
    n_clusters: int,
    method: str,
    rng: np.random.Generator,
    weights: np.ndarray = NO_WEIGHTS,
    greedy: bool = False,
) -> np.ndarray:
    """(n_clusters, n_features) centres. `greedy` lets k-means++ keep the best of a few draws for each pick."""
    if method == "k-means++":
        n_draws = 2 + int(np.log(n_clusters)) if greedy else 1
        rows = plus_plus_rows(X, weights, rng.random((n_clusters, n_draws)))
    elif method == "random":
        rows = _random_rows(X, n_clusters, rng)
    elif method == "farthest":
        rows = _farthest_rows(X, n_clusters, rng)
    elif method == "partition":
        labels = rng.integers(n_clusters, size=len(X))
        labels[rng.choice(len(X), n_clusters, replace=False)] = range(n_clusters)  # none is left empty
        return group_means(X, labels, n_clusters, weights)
    else:
        raise InputError(f"init must be one of {', '.join(STARTS)} or an array of centres, not {method!r}.")
    return X[rows].astype(np.float64)


def group_means(
    X: np.ndarray, labels: np.ndarray, n_groups: int, weights: np.ndarray = NO_WEIGHTS
) -> np.ndarray:
    state = begin(X, weights, np.zeros((n_groups, X.shape[1])))
    state.labels[:] = labels
    update(state, exact=True)
    return state.centers


def _random_rows(X: np.ndarray, n_clusters: int, rng: np.random.Generator) -> np.ndarray:
    """Rows of different values: two centres on one spot would leave a cluster empty."""
    rows = rng.choice(len(X), n_clusters, replace=False)
    if len(distinct_rows(X[rows], n_clusters)) == n_clusters:
        return rows
    for pick in range(1, n_clusters):
        if (X[rows[:pick]] == X[rows[pick]]).all(axis=1).any():
            unused = np.flatnonzero(squared_to_nearest(X, rows[:pick]))
            rows[pick] = rng.choice(unused) if len(unused) else rows[pick]
    return rows


def _farthest_rows(X: np.ndarray, n_clusters: int, rng: np.random.Generator) -> np.ndarray:
    """T. Gonzalez, "Clustering to minimize the maximum intercluster distance", 1985."""
    rows = [int(rng.integers(len(X)))]
    nearest, everywhere = np.full(len(X), np.inf), np.ones(len(X), np.uint32)
    while len(rows) < n_clusters:
        _adopt(X, rows[-1], 1, everywhere, nearest)
        rows.append(int(nearest.argmax()))
    return np.array(rows)


def squared_to_nearest(X: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Each row's squared distance to the nearest of `X[rows]`."""
    nearest, everywhere = np.full(len(X), np.inf), np.ones(len(X), np.uint32)
    for row in rows:
        _adopt(X, int(row), 1, everywhere, nearest)
    return nearest


def plus_plus_rows(X: np.ndarray, weights: np.ndarray, draws: np.ndarray) -> np.ndarray:
    """Pick rows with chances in proportion to their squared distance from the picks so far.

    D. Arthur and S. Vassilvitskii, "k-means++: the advantages of careful seeding", 2007.
    `draws` holds uniform random numbers: (n_clusters, candidates for each pick).
    """
    n_clusters, n_candidates = draws.shape
    rows, candidates = np.empty(n_clusters, np.intp), np.empty(n_candidates, np.intp)
    nearest, closer = np.ones(len(X)), np.ones(len(X), np.uint32)
    remaining = np.empty((n_candidates, -(-len(X) // BLOCK)))
    blocks = np.add.reduceat(weights if len(weights) else nearest, np.arange(0, len(X), BLOCK))
    for pick in range(n_clusters):
        _draw_rows(weights, nearest, blocks, draws[pick], candidates)
        if pick == 0:
            nearest.fill(np.inf)
        _try_candidates(X, weights, candidates[: n_candidates if pick else 1], nearest, closer, remaining)
        winner = int(remaining.sum(axis=1).argmin()) if pick else 0
        rows[pick], blocks = candidates[winner], remaining[winner].copy()
        _adopt(X, int(rows[pick]), 1 << winner, closer, nearest)
    return rows


@kernel
def _draw_rows(
    weights: np.ndarray, nearest: np.ndarray, blocks: np.ndarray, draws: np.ndarray, rows: np.ndarray
) -> None:
    """Find the block that each draw falls in, then the row."""
    total = 0.0
    for block in range(len(blocks)):
        total += blocks[block]
    for index in range(len(draws)):
        left, block = draws[index] * total, 0
        while block < len(blocks) - 1 and left >= blocks[block]:
            left -= blocks[block]
            block += 1
        row = block * BLOCK
        while row < len(nearest) - 1 and left >= weight_of(weights, row) * nearest[row]:
            left -= weight_of(weights, row) * nearest[row]
            row += 1
        rows[index] = row


@threaded
def _try_candidates(
    thread: int,
    n_threads: int,
    X: np.ndarray,
    weights: np.ndarray,
    candidates: np.ndarray,
    nearest: np.ndarray,
    closer: np.ndarray,  # (n_rows,) one bit for each candidate that is nearer than the picks so far
    remaining: np.ndarray,  # (n_candidates, n_blocks) the error that each would leave
) -> None:
    first, last = chunk_rows(thread, n_threads, remaining.shape[1])
    for block in range(first, last):
        start, stop = uintp(block * BLOCK), uintp(min(len(X), (block + 1) * BLOCK))
        for index in range(len(candidates)):
            candidate, total = candidates[index], 0.0
            for row in range(start, stop):
                squared = squared_distance(X, row, X, candidate)
                closer[row] = (closer[row] if index else 0) | np.intp(squared < nearest[row]) << index
                total += weight_of(weights, row) * min(squared, nearest[row])
            remaining[index, block] = total


@threaded
def _adopt(
    thread: int, n_threads: int, X: np.ndarray, pick: int, bit: int, closer: np.ndarray, nearest: np.ndarray
) -> None:
    first, last = chunk_rows(thread, n_threads, len(X))
    for row in range(uintp(first), uintp(last)):
        if closer[row] & bit:
            nearest[row] = min(nearest[row], squared_distance(X, row, X, pick))
