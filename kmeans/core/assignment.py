"""The assign step, with two short cuts that never change its answer.

1. Most rows are skipped. A row's margin is how much nearer its centre was than any other, and it cannot
   switch until the centres have drifted by that much (G. Hamerly, "Making k-means even faster", 2010).
2. The others are screened sixteen at a time in float32. Where rounding could have picked the winner,
   the row is measured again exactly.
"""

import numpy as np
from numba import uintp

from kmeans.core.compiled import chunk_rows, inlined, kernel, shared, threaded
from kmeans.core.distances import squared_as_listed
from kmeans.core.machine.lanes import (
    WIDTH,
    add_squared_gap,
    gather_four,
    load,
    scaled_root,
    spread,
    store,
    where_less,
)
from kmeans.core.means import switch_row

BATCH = 512  # rows sifted at a time
ROUNDING = 2.0**-23  # twice the relative error of a float32
FAR = 1e38


@shared
def assign_rows(
    X: np.ndarray,
    weights: np.ndarray,
    centers: np.ndarray,
    labels: np.ndarray,
    margins: np.ndarray,
    drift: np.ndarray,
    changes: np.ndarray,
    tallies: np.ndarray,
    with_fall: bool,
) -> None:
    """Bring `labels` up to date. With no `margins`, every row is measured and no changes are noted."""
    (n_clusters, n_features), n_chunks = centers.shape, len(tallies)
    screen = np.empty((n_clusters + 3 & -4, n_features), np.float32)
    origin, slack = np.empty(n_features), np.empty(n_clusters)
    scale = _prepare_screen(X, centers, screen, origin, slack)
    tiles = np.empty((n_chunks, n_features + 8, WIDTH), np.float32)
    doubtful = np.empty((n_chunks, BATCH + 2 * WIDTH), np.intp)
    _assign_chunks(
        X, weights, centers, labels, margins, drift, changes, tallies, with_fall,
        screen, origin, scale, slack, tiles, doubtful, np.empty((n_chunks, 64)),
    )  # fmt: skip


@kernel
def _prepare_screen(
    X: np.ndarray, centers: np.ndarray, screen: np.ndarray, origin: np.ndarray, slack: np.ndarray
) -> float:
    """Shift and scale the centres to where float32 is at its best, and bound what it loses around each."""
    n_clusters, n_features = centers.shape
    reach = 1e-150
    for column in range(n_features):
        a, b, c = X[0, column], X[len(X) // 2, column], X[len(X) - 1, column]
        origin[column] = b if (a < b) == (b < c) else a if (b < a) == (a < c) else c  # the middle one
        for cluster in range(n_clusters):
            gap = abs(centers[cluster, column] - origin[column])
            reach = gap if gap > reach else reach
    for cluster in range(len(screen)):
        length = 0.0
        for column in range(n_features):
            value = (centers[cluster, column] - origin[column]) / reach if cluster < n_clusters else np.inf
            screen[cluster, column] = value
            length += value * value
        if cluster < n_clusters:
            slack[cluster] = 4 * ROUNDING * np.sqrt(length) + 1e-18 * n_features  # squares underflow too
    return 1 / reach


@threaded
def _assign_chunks(
    thread: int,
    n_threads: int,
    X: np.ndarray,
    weights: np.ndarray,
    centers: np.ndarray,
    labels: np.ndarray,
    margins: np.ndarray,
    drift: np.ndarray,
    changes: np.ndarray,  # (n_chunks, n_clusters, n_features + 2) what each chunk adds to the sums
    tallies: np.ndarray,  # (n_chunks, 2) rows that switched, and the inertia that this saved
    with_fall: bool,
    screen: np.ndarray,
    origin: np.ndarray,
    scale: float,
    slack: np.ndarray,
    tiles: np.ndarray,
    doubtful: np.ndarray,
    halves: np.ndarray,
) -> None:
    n_features, unit = X.shape[1], 1 / scale
    for chunk in range(thread, len(tallies), n_threads):
        tile, rows, change = tiles[chunk], doubtful[chunk], changes[chunk]
        next_row, last = chunk_rows(chunk, len(tallies), len(X))
        switched, fall = 0, 0.0
        while next_row < last:
            n_doubtful, next_row = _sift(labels, margins, drift, next_row, last, rows)
            for first in range(0, n_doubtful, WIDTH):
                _screen_tile(X, rows, first, screen, origin, scale, tile)
                for lane in range(WIDTH if first + WIDTH < n_doubtful else n_doubtful - first):
                    row = uintp(rows[uintp(first + lane)])
                    new = np.intp(tile[uintp(n_features), lane])
                    lead = tile[uintp(n_features + 2), lane] - tile[uintp(n_features + 1), lane]
                    margin = (lead - slack[uintp(new)]) * unit
                    if not margin > 0:
                        new, margin = _nearest_exactly(X, row, centers, halves[chunk])
                    old, labels[row] = labels[row], new
                    if len(margins) == 0:
                        continue
                    margins[row] = margin + drift[uintp(new)]
                    if new != old:
                        switched += 1
                        fall += switch_row(change, X, row, weights, centers, old, new, with_fall)
        tallies[chunk, 0], tallies[chunk, 1] = switched, fall


@inlined
def _sift(
    labels: np.ndarray, margins: np.ndarray, drift: np.ndarray, row: int, last: int, rows: np.ndarray
) -> tuple[int, int]:
    """List the next rows whose margin is used up. Returns how many there are, and where to go on."""
    count, fresh = 0, len(margins) == 0 or labels[last - 1] < 0
    while row < last and count < BATCH:
        stop = row + BATCH - count if row + BATCH - count < last else last
        for candidate in range(uintp(row), uintp(stop)):
            rows[uintp(count)] = candidate
            count += fresh or margins[candidate] <= drift[uintp(labels[candidate])]
        row = stop
    for spare in range(count, count + WIDTH):  # fill up the last tile
        rows[spare] = last - 1
    return count, row


@inlined
def _screen_tile(
    X: np.ndarray,
    rows: np.ndarray,
    first: int,
    screen: np.ndarray,
    origin: np.ndarray,
    scale: float,
    tile: np.ndarray,
) -> None:
    """Copy sixteen rows into the tile, a column to a line, and write three lines below them: each row's
    nearest centre, the most that it can be away, and the least that any other can be."""
    n_features = X.shape[1]
    if n_features >= 4:
        for column in range(0, n_features, 4):  # the last four may overlap the ones before
            gather_four(
                tile, X, rows, first, column if column + 4 < n_features else n_features - 4, origin, scale
            )
    else:
        for column in range(n_features):
            for lane in range(WIDTH):
                tile[column, lane] = (X[uintp(rows[uintp(first + lane)]), column] - origin[column]) * scale

    nearest, best, second = spread(0.0), spread(FAR), spread(FAR)
    for cluster in range(0, len(screen), 4):
        a = b = c = d = spread(0.0)
        for column in range(n_features):
            points = load(tile, column)
            a = add_squared_gap(a, points, screen[uintp(cluster), column])
            b = add_squared_gap(b, points, screen[uintp(cluster + 1), column])
            c = add_squared_gap(c, points, screen[uintp(cluster + 2), column])
            d = add_squared_gap(d, points, screen[uintp(cluster + 3), column])
        nearest, best, second = _rank(a, cluster, nearest, best, second)
        nearest, best, second = _rank(b, cluster + 1, nearest, best, second)
        nearest, best, second = _rank(c, cluster + 2, nearest, best, second)
        nearest, best, second = _rank(d, cluster + 3, nearest, best, second)
    error = (n_features + 10) * ROUNDING
    store(tile, n_features, nearest)
    store(tile, n_features + 1, scaled_root(best, 1 + error))
    store(tile, n_features + 2, scaled_root(second, 1 - error))


@inlined
def _rank(squared: object, cluster: int, nearest: object, best: object, second: object) -> tuple:
    loser = where_less(squared, best, best, squared)
    return (
        where_less(squared, best, spread(cluster), nearest),
        where_less(squared, best, squared, best),
        where_less(loser, second, loser, second),
    )


@inlined
def _nearest_exactly(X: np.ndarray, row: int, centers: np.ndarray, halves: np.ndarray) -> tuple[int, float]:
    """The nearest centre, the first of them in a tie, and the row's margin."""
    nearest, best, second = 0, np.inf, np.inf
    for cluster in range(len(centers)):
        squared = squared_as_listed(X, row, centers, cluster, halves)
        if squared < best:
            nearest, best, second = cluster, squared, best
        elif squared < second:
            second = squared
    return nearest, np.sqrt(second) * (1 - 1e-11) - np.sqrt(best)
