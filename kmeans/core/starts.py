"""Ways to choose the starting centres."""

import numpy as np
from numba import uintp

from kmeans.core.checks import NO_WEIGHTS, distinct_rows
from kmeans.core.compiled import chunk_rows, kernel, threaded
from kmeans.core.distances import facing, squared_distance, weight_of
from kmeans.core.lloyd import begin, update
from kmeans.core.machine.lanes import WIDTH
from kmeans.core.screening import Sieve
from kmeans.core.sparse import Points, Sparse, dense_rows
from kmeans.errors import InputError

STARTS = ("k-means++", "random", "partition", "farthest")
BLOCK = 256  # rows whose error k-means++ totals, so that a draw need not walk over every row


def choose_start(
    X: Points,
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
        labels = rng.integers(n_clusters, size=X.shape[0])
        labels[rng.choice(X.shape[0], n_clusters, replace=False)] = range(n_clusters)  # none is left empty
        return group_means(X, labels, n_clusters, weights)
    else:
        raise InputError(f"init must be one of {', '.join(STARTS)} or an array of centres, not {method!r}.")
    return dense_rows(X, rows)


def group_means(X: Points, labels: np.ndarray, n_groups: int, weights: np.ndarray = NO_WEIGHTS) -> np.ndarray:
    state = begin(X, weights, np.zeros((n_groups, X.shape[1])))
    state.labels[:] = labels
    update(state, exact=True)
    return state.centers


def _random_rows(X: Points, n_clusters: int, rng: np.random.Generator) -> np.ndarray:
    """Rows of different values: two centres on one spot would leave a cluster empty."""
    rows = rng.choice(X.shape[0], n_clusters, replace=False)
    if len(distinct_rows(dense_rows(X, rows), n_clusters)) == n_clusters:
        return rows
    for pick in range(1, n_clusters):
        picked = dense_rows(X, rows[: pick + 1])
        if (picked[:-1] == picked[-1]).all(axis=1).any():
            unused = np.flatnonzero(squared_to_nearest(X, rows[:pick]))
            rows[pick] = rng.choice(unused) if len(unused) else rows[pick]
    return rows


def _farthest_rows(X: Points, n_clusters: int, rng: np.random.Generator) -> np.ndarray:
    """T. Gonzalez, "Clustering to minimize the maximum intercluster distance", 1985."""
    rows = [int(rng.integers(X.shape[0]))]
    nearest, everywhere = np.full(X.shape[0], np.inf), np.ones(X.shape[0], np.uint32)
    while len(rows) < n_clusters:
        _adopt(*_against(X, np.array(rows[-1:])), 0, everywhere, nearest)
        rows.append(int(nearest.argmax()))
    return np.array(rows)


def squared_to_nearest(X: Points, rows: np.ndarray) -> np.ndarray:
    """Each row's squared distance to the nearest of `X[rows]`."""
    nearest, everywhere = np.full(X.shape[0], np.inf), np.ones(X.shape[0], np.uint32)
    for row in rows:
        _adopt(*_against(X, np.array([row], np.intp)), 0, everywhere, nearest)
    return nearest


def _against(X: Points, rows: np.ndarray) -> tuple[Points, np.ndarray, np.ndarray]:
    """X, a dense table to measure it against, and where these rows of X are in that table."""
    if not isinstance(X, Sparse):
        return X, X, rows
    picks = dense_rows(X, rows)
    return facing(X, picks), picks, np.arange(len(rows))


def plus_plus_rows(X: Points, weights: np.ndarray, draws: np.ndarray) -> np.ndarray:
    """Pick rows with chances in proportion to their squared distance from the picks so far.

    D. Arthur and S. Vassilvitskii, "k-means++: the advantages of careful seeding", 2007.
    `draws` holds uniform random numbers: (n_clusters, candidates for each pick).
    """
    n_clusters, n_candidates = draws.shape
    rows, candidates = np.empty(n_clusters, np.intp), np.empty(n_candidates, np.intp)
    nearest, closer = np.ones(X.shape[0]), np.ones(X.shape[0], np.uint32)
    remaining = np.empty((n_candidates, -(-X.shape[0] // BLOCK)))
    blocks = np.add.reduceat(weights if len(weights) else nearest, np.arange(0, X.shape[0], BLOCK))
    fewest = 4 if isinstance(X, Sparse) else 6  # below about 55 clusters, dense rows are quicker measured
    worth_sifting = fewest <= n_candidates <= WIDTH and X.shape[1] >= 12 and X.size >= 100_000
    sieve = Sieve(X) if worth_sifting else None
    for pick in range(n_clusters):
        _draw_rows(weights, nearest, blocks, draws[pick], candidates)
        if pick == 0:
            nearest.fill(np.inf)
        points, picks, lines = _against(X, candidates[: n_candidates if pick else 1])
        lows, unit = sieve.lower_bounds(dense_rows(picks, lines)) if sieve else (None, 1.0)
        _try_candidates(points, picks, lines, weights, lows, unit, nearest, closer, remaining)
        winner = int(remaining.sum(axis=1).argmin()) if pick else 0
        rows[pick], blocks = candidates[winner], remaining[winner].copy()
        _adopt(points, picks, lines, winner, closer, nearest)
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
    X: Points,
    picks: np.ndarray,
    candidates: np.ndarray,
    weights: np.ndarray,
    lows: np.ndarray | None,  # (n_rows, 16) the least that each squared distance can be, in units of `unit`
    unit: float,
    nearest: np.ndarray,
    closer: np.ndarray,  # (n_rows,) one bit for each candidate that is nearer than the picks so far
    remaining: np.ndarray,  # (n_candidates, n_blocks) the error that each would leave
) -> None:
    first, last = chunk_rows(thread, n_threads, remaining.shape[1])
    for block in range(first, last):
        start, stop = uintp(block * BLOCK), uintp(min(X.shape[0], (block + 1) * BLOCK))
        for index in range(len(candidates)):
            candidate, total = candidates[index], 0.0
            for row in range(start, stop):
                if lows is not None and lows[row, index] * unit >= nearest[row]:
                    squared = np.inf
                else:
                    squared = squared_distance(X, row, picks, candidate)
                closer[row] = (closer[row] if index else 0) | np.intp(squared < nearest[row]) << index
                total += weight_of(weights, row) * min(squared, nearest[row])
            remaining[index, block] = total


@threaded
def _adopt(
    thread: int,
    n_threads: int,
    X: Points,
    picks: np.ndarray,
    candidates: np.ndarray,
    winner: int,
    closer: np.ndarray,
    nearest: np.ndarray,
) -> None:
    first, last = chunk_rows(thread, n_threads, X.shape[0])
    for row in range(uintp(first), uintp(last)):
        if closer[row] >> winner & 1:
            nearest[row] = min(nearest[row], squared_distance(X, row, picks, candidates[winner]))
