"""Quick lower bounds on squared distances, for wide or sparse rows.

|x − c|² is |x|² − 2 x·c + |c|², and the products are what a processor does fastest. In float32 that is off
by at most `error` × (|x|² + |c|²). It only ever rules centres out: any doubt is settled exactly.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numba import uintp

from kmeans.core.assignment import ROUNDING
from kmeans.core.compiled import by_layout, chunk_rows, count_threads, inlined, threaded
from kmeans.core.distances import row_errors
from kmeans.core.machine.lanes import WIDTH, add_product, load, spread, store
from kmeans.core.sparse import Points, Sparse, fill_lengths

BATCH = 192  # rows screened at a time, few enough to stay in the cache from one group of centres to the next
UNDERFLOW = 1e-30


class Screen(NamedTuple):
    """Rows, moved and scaled to where float32 is at its best."""

    rows: Points  # float32
    lengths: np.ndarray  # (n_rows,) squared, less their share of the error
    origin: np.ndarray
    scale: float
    error: float


class Table(NamedTuple):
    """Centres in groups of sixteen, moved and scaled as the rows are."""

    columns: np.ndarray  # (n_groups, n_features, 16) times −2
    lengths: np.ndarray  # (n_groups, 16) as the rows' are; infinite in the spare lanes
    lines: np.ndarray  # (n_clusters, n_features) `columns` with a centre to a line; empty for sparse rows


def make_screen(X: Points, centers: np.ndarray) -> Screen:
    """It serves for these centres, for any row, and for any mean of rows."""
    n_rows, n_terms = X.shape
    origin = np.zeros(n_terms)
    if isinstance(X, Sparse):
        n_terms = int(np.diff(X.starts).max())
    else:
        some = X[:: n_rows // 32 + 1].astype(np.float64)
        middle = np.median(some, axis=0)
        if middle @ middle > 10 * np.median(((some - middle) ** 2).sum(axis=1)):
            origin = middle
    lengths = row_errors(X, origin[None], np.zeros(n_rows, np.int32))
    center_lengths = np.empty(len(centers))
    fill_lengths(centers - origin if origin.any() else centers, center_lengths)
    reach = float(np.sqrt(max(lengths.max(), center_lengths.max(initial=1e-300))))
    scale = 1.0 if 1e-6 < reach < 1e12 else 1 / reach
    rows: Points
    if isinstance(X, Sparse):
        rows = X._replace(values=np.multiply(X.values, scale, out=np.empty(X.size, np.float32)))
    elif X.dtype == np.float32 and scale == 1 and not origin.any():
        rows = X
    else:
        rows = aligned(*X.shape)
        _move_rows(X, origin, scale, rows)
        rows.flags.writeable = False
    error = (n_terms + 16) * ROUNDING
    return Screen(
        rows, (lengths * scale**2 * (1 - error) - UNDERFLOW).astype(np.float32), origin, scale, error
    )


@threaded
def _move_rows(
    thread: int, n_threads: int, X: np.ndarray, origin: np.ndarray, scale: float, rows: np.ndarray
) -> None:
    first, last = chunk_rows(thread, n_threads, len(X))
    for row in range(uintp(first), uintp(last)):
        for column in range(X.shape[1]):
            rows[row, column] = (X[row, column] - origin[column]) * scale


def aligned(*shape: int) -> np.ndarray:
    """float32 zeros that begin on a cache line, so that sixteen lanes never straddle two."""
    size = math.prod(shape)
    spare = np.zeros(size + WIDTH, np.float32)
    return spare[-spare.ctypes.data % 64 // 4 :][:size].reshape(shape)


def empty_table(n_clusters: int, n_features: int, with_lines: bool = False) -> Table:
    n_groups = -(-n_clusters // WIDTH)
    lengths = np.full((n_groups, WIDTH), np.inf, np.float32)
    return Table(aligned(n_groups, n_features, WIDTH), lengths, aligned(n_clusters * with_lines, n_features))


def enter_centers(table: Table, screen: Screen, centers: np.ndarray) -> None:
    lengths = np.empty(len(centers))
    fill_lengths(centers - screen.origin if screen.origin.any() else centers, lengths)
    table.lengths.flat[: len(centers)] = lengths * screen.scale**2 * (1 - screen.error)
    if len(table.lines):
        table.lines[: len(centers)] = (centers - screen.origin) * (-2 * screen.scale)
    _fill_columns(centers, screen.origin, -2 * screen.scale, table.columns)


@threaded
def _fill_columns(
    thread: int, n_threads: int, centers: np.ndarray, origin: np.ndarray, factor: float, columns: np.ndarray
) -> None:
    first, last = chunk_rows(thread, n_threads, centers.shape[1])
    for start in range(first, last, 256):  # a stretch of the table that stays in the cache
        for cluster in range(len(centers)):
            group, lane = uintp(cluster // WIDTH), uintp(cluster % WIDTH)
            for column in range(uintp(start), uintp(min(start + 256, last))):
                columns[group, column, lane] = (centers[cluster, column] - origin[column]) * factor


def _dense_products(
    rows: np.ndarray, columns: np.ndarray, first: int, slots: np.ndarray, count: int, out: np.ndarray
) -> None:
    """Six rows at a time, so that no sum waits for its last addition."""
    for spare in range(count, count + 5):
        slots[spare] = slots[count - 1]
    for at in range(0, count, 6):
        six = slots[at], slots[at + 1], slots[at + 2], slots[at + 3], slots[at + 4], slots[at + 5]
        a = b = c = d = e = f = spread(0.0)
        for column in range(rows.shape[1]):
            centers = load(columns, column)
            a = add_product(a, centers, rows[uintp(first + six[0]), column])
            b = add_product(b, centers, rows[uintp(first + six[1]), column])
            c = add_product(c, centers, rows[uintp(first + six[2]), column])
            d = add_product(d, centers, rows[uintp(first + six[3]), column])
            e = add_product(e, centers, rows[uintp(first + six[4]), column])
            f = add_product(f, centers, rows[uintp(first + six[5]), column])
        store(out, six[0], a)
        store(out, six[1], b)
        store(out, six[2], c)
        store(out, six[3], d)
        store(out, six[4], e)
        store(out, six[5], f)


def _sparse_products(
    rows: Sparse, columns: np.ndarray, first: int, slots: np.ndarray, count: int, out: np.ndarray
) -> None:
    for at in range(count):
        row, total = first + slots[at], spread(0.0)
        for cell in range(rows.starts[row], rows.starts[row + 1]):
            total = add_product(total, load(columns, rows.columns[cell]), rows.values[cell])
        store(out, slots[at], total)


_products = by_layout(_dense_products, _sparse_products)


@inlined
def screen_group(
    screen: Screen, table: Table, group: int, first: int, slots: np.ndarray, count: int, lows: np.ndarray
) -> None:
    """For each of `slots[:count]`, fill `lows[slot]` with the bounds from row `first + slot` to a group."""
    _products(screen.rows, table.columns[group], first, slots, count, lows)
    for at in range(count):
        slot = slots[at]
        total = add_product(load(lows, slot), load(table.lengths, group), 1.0)
        store(lows, slot, add_product(total, spread(screen.lengths[first + slot]), 1.0))


def _dense_product(rows: np.ndarray, row: int, lines: np.ndarray, cluster: int) -> Any:
    total = np.float32(0)
    for column in range(rows.shape[1]):
        total += rows[uintp(row), column] * lines[uintp(cluster), column]
    return total


def _no_product(rows: Sparse, row: int, lines: np.ndarray, cluster: int) -> float:
    return -np.inf  # one product of a sparse row would cost as much as a group's


_product = by_layout(_dense_product, _no_product, fastmath={"reassoc", "contract"})


@inlined
def screen_one(screen: Screen, table: Table, row: int, cluster: int) -> float:
    """The least that the squared distance can be."""
    product = np.float64(_product(screen.rows, row, table.lines, cluster))
    return product + screen.lengths[row] + table.lengths[cluster // WIDTH, cluster % WIDTH]


@inlined
def ceiling(screen: Screen, table: Table, row: int, cluster: int, low: float) -> float:
    """The most that a squared distance can be, given the least."""
    lengths = screen.lengths[row] + table.lengths[cluster // WIDTH, cluster % WIDTH]
    return low + 2 * screen.error / (1 - screen.error) * lengths + 4 * UNDERFLOW


class Sieve:
    """Spares k-means++ most of its distances: few rows are nearer to a candidate than to the picks so far."""

    def __init__(self, X: Points) -> None:
        self.screen, self.table = make_screen(X, np.empty((0, X.shape[1]))), empty_table(WIDTH, X.shape[1])
        self.slots, self.lows = np.empty((count_threads(X), BATCH + 6), np.intp), aligned(X.shape[0], WIDTH)

    def lower_bounds(self, candidates: np.ndarray) -> tuple[np.ndarray, float]:
        """From each row to each of up to sixteen candidates, and the unit that they are in."""
        enter_centers(self.table, self.screen, candidates)
        _screen_rows(self.screen.rows, self.screen, self.table, self.slots, self.lows)
        return self.lows, self.screen.scale**-2


@threaded
def _screen_rows(
    thread: int, n_threads: int, X: Points, screen: Screen, table: Table, slots: np.ndarray, lows: np.ndarray
) -> None:
    start, stop = chunk_rows(thread, n_threads, X.shape[0])
    for first in range(start, stop, BATCH):
        count = min(BATCH, stop - first)
        for slot in range(count):
            slots[thread, slot] = slot
        screen_group(screen, table, 0, first, slots[thread], count, lows[first:])
