"""k-means++: pick rows with chances in proportion to their squared distance from the picks so far.

D. Arthur and S. Vassilvitskii, "k-means++: the advantages of careful seeding", 2007. With several
candidates for a pick, the one that leaves the least error wins.
"""

import numpy as np
from numba import uintp

from kmeans.core.compiled import chunk_rows, count_threads, kernel, threaded
from kmeans.core.distances import facing, squared_distance, weight_of
from kmeans.core.machine.lanes import (
    N_DOUBLES,
    WIDTH,
    add_rounded_product,
    lane_of,
    spread_double,
    squared_gaps_to_each,
    where_less,
    which_less,
)
from kmeans.core.screening import Sieve
from kmeans.core.sparse import Points, Sparse, dense_rows

BLOCK = 256  # rows whose error is totalled, so that a draw need not walk over every row
SIFT_DENSE, SIFT_SPARSE = 6, 4  # candidates for a pick from which a `Sieve` pays
_EVERY_ROW = np.empty(0, np.uint32)


def plus_plus_rows(X: Points, weights: np.ndarray, draws: np.ndarray) -> np.ndarray:
    """`draws` holds uniform random numbers: (n_clusters, candidates for each pick)."""
    n_clusters, n_candidates = draws.shape
    rows, candidates = np.empty(n_clusters, np.intp), np.empty(n_candidates, np.intp)
    nearest, closer = np.ones(X.shape[0]), np.ones(X.shape[0], np.uint32)
    remaining = np.empty((n_candidates, -(-X.shape[0] // BLOCK)))
    blocks = np.add.reduceat(weights if len(weights) else nearest, np.arange(0, X.shape[0], BLOCK))
    narrow = _is_narrow(X, n_candidates)
    sieve = Sieve(X) if not narrow and _is_worth_sifting(X, n_candidates) else None
    for pick in range(n_clusters):
        _draw_rows(weights, nearest, blocks, draws[pick], candidates)
        if pick == 0:
            nearest.fill(np.inf)
        points, picks, lines = _against(X, candidates[: n_candidates if pick else 1])
        if narrow:
            tiles = np.zeros((count_threads(X), -(-n_candidates // N_DOUBLES), X.shape[1], N_DOUBLES))
            _try_side_by_side(X, lines, weights, tiles, nearest, closer, remaining)
        else:
            lows, unit = sieve.lower_bounds(dense_rows(picks, lines)) if sieve else (None, 1.0)
            _try_in_turn(points, picks, lines, weights, lows, unit, nearest, closer, remaining)
        winner = int(remaining.sum(axis=1).argmin()) if pick else 0
        rows[pick], blocks = candidates[winner], remaining[winner].copy()
        _adopt(points, picks, lines, winner, closer, nearest)
    return rows


def _is_narrow(X: Points, n_candidates: int) -> bool:
    """Lanes can hold a candidate each or a column each. This is whether candidates fill them better."""
    return not isinstance(X, Sparse) and X.shape[1] <= min(8 * n_candidates, 32)


def _is_worth_sifting(X: Points, n_candidates: int) -> bool:
    fewest = SIFT_SPARSE if isinstance(X, Sparse) else SIFT_DENSE
    return fewest <= n_candidates <= WIDTH and X.shape[1] >= 12 and X.size >= 100_000


def squared_to_nearest(X: Points, rows: np.ndarray) -> np.ndarray:
    """Each row's squared distance to the nearest of `X[rows]`."""
    nearest = np.full(X.shape[0], np.inf)
    for row in rows:
        bring_nearer(X, row, nearest)
    return nearest


def bring_nearer(X: Points, row: int, nearest: np.ndarray) -> None:
    """Lower each of `nearest` to the squared distance from this row, where that is less."""
    _adopt(*_against(X, np.array([row], np.intp)), 0, _EVERY_ROW, nearest)


def _against(X: Points, rows: np.ndarray) -> tuple[Points, np.ndarray, np.ndarray]:
    """X, a dense table to measure it against, and where these rows of X are in that table."""
    if not isinstance(X, Sparse):
        return X, X, rows
    picks = dense_rows(X, rows)
    return facing(X, picks), picks, np.arange(len(rows))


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
def _try_in_turn(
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
def _try_side_by_side(
    thread: int,
    n_threads: int,
    X: np.ndarray,
    candidates: np.ndarray,
    weights: np.ndarray,
    tiles: np.ndarray,  # (n_threads, n_groups, n_features, n_lanes) room for a candidate in each lane
    nearest: np.ndarray,
    closer: np.ndarray,
    remaining: np.ndarray,
) -> None:
    """The very numbers of `_try_in_turn`, for several candidates at a time."""
    for index in range(len(candidates)):
        for column in range(X.shape[1]):
            tiles[thread, index // N_DOUBLES, column, index % N_DOUBLES] = X[candidates[index], column]
    first, last = chunk_rows(thread, n_threads, remaining.shape[1])
    for block in range(first, last):
        start, stop = uintp(block * BLOCK), uintp(min(len(X), (block + 1) * BLOCK))
        for index in range(0, len(candidates), N_DOUBLES):
            tile, totals = tiles[thread, index // N_DOUBLES], spread_double(0.0)
            for row in range(start, stop):
                squared, before = squared_gaps_to_each(X, row, tile), spread_double(nearest[row])
                closer[row] = (closer[row] if index else 0) | which_less(squared, before) << index
                after = where_less(squared, before, squared, before)
                totals = add_rounded_product(totals, after, weight_of(weights, row))
            for lane in range(min(N_DOUBLES, len(candidates) - index)):
                remaining[index + lane, block] = lane_of(totals, lane)


@threaded
def _adopt(
    thread: int,
    n_threads: int,
    X: Points,
    picks: np.ndarray,
    candidates: np.ndarray,
    winner: int,
    closer: np.ndarray,  # empty if any row may be
    nearest: np.ndarray,
) -> None:
    first, last = chunk_rows(thread, n_threads, X.shape[0])
    for row in range(uintp(first), uintp(last)):
        if len(closer) == 0 or closer[row] >> winner & 1:
            nearest[row] = min(nearest[row], squared_distance(X, row, picks, candidates[winner]))
