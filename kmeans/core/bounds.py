"""The assign step for wide or sparse rows. It gives the answer that `assignment.py` gives.

In many columns all centres are about as far away, so one margin a row is soon used up. Here a row keeps a
lower bound for each centre (C. Elkan, "Using the triangle inequality to accelerate k-means", 2003), and is
screened only against those whose bound has run out: one by one if they are few, or else sixteen at a time.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import uintp

from kmeans.core.assignment import ROUNDING
from kmeans.core.compiled import chunk_rows, count_threads, inlined, threaded
from kmeans.core.distances import facing, squared_as_listed, squared_distance
from kmeans.core.machine.lanes import (
    WIDTH,
    add_product,
    count_bits,
    load,
    scaled_root,
    spread,
    store,
    where_less,
    which_less,
)
from kmeans.core.means import switch_row
from kmeans.core.screening import (
    BATCH,
    Screen,
    Table,
    aligned,
    ceiling,
    empty_table,
    enter_centers,
    make_screen,
    screen_group,
    screen_one,
)
from kmeans.core.sparse import Points

UP, DOWN = 1 + 4 * ROUNDING, 1 - 4 * ROUNDING  # bounds are rounded to the safe side
FEW = 5  # centres of a group that are quicker to screen one by one


class _Known(NamedTuple):
    """Distances on the screen's scale. Each is stored against its centre's travel, so none needs updating."""

    upper: np.ndarray  # (n_rows,) to the row's centre, less that centre's travel
    lower: np.ndarray  # (n_rows × n_groups, 16) to each other centre, plus its travel; empty if none is kept
    travel: np.ndarray  # (n_groups, 16) how far each centre has moved in all


class Bounds:
    """What one run of the loop remembers from one assign step to the next."""

    def __init__(self, X: Points, start: np.ndarray, keep: bool = True) -> None:
        self.screen, self.seen = make_screen(X, start), start.copy()
        keep &= X.shape[0] * len(start) <= X.size  # or they would take more room than the data
        self.table = empty_table(len(start), X.shape[1], with_lines=isinstance(X, np.ndarray))
        n_rows, n_groups = X.shape[0], len(self.table.lengths)
        lower = aligned(n_rows * n_groups * keep, WIDTH)
        self.known = _Known(np.empty(n_rows), lower, np.zeros((n_groups, WIDTH), np.float32))

    def relabel(self, X: Points, centers: np.ndarray, labels: np.ndarray) -> None:
        """X must be `facing` the centres."""
        n_threads, n_groups = count_threads(X), len(self.table.lengths)
        _note_travel(centers, self.seen, self.screen.scale, self.known.travel.reshape(-1))
        enter_centers(self.table, self.screen, centers)
        _relabel(
            X, centers, labels, self.screen, self.table, self.known,
            np.empty((n_threads, n_groups, BATCH + 6), np.intp), np.empty((n_threads, BATCH + 1, n_groups), np.int32),
            aligned(n_threads, n_groups, BATCH, WIDTH), np.empty((n_threads, 64)),
        )  # fmt: skip

    def assign(self, state: Any, with_fall: bool) -> None:
        X, before = facing(state.X, state.centers), state.labels.copy()
        self.relabel(X, state.centers, state.labels)
        _note_switches(
            X, state.weights, state.centers, before, state.labels, state.changes, state.tallies, with_fall
        )


@threaded
def _note_travel(
    thread: int, n_threads: int, centers: np.ndarray, seen: np.ndarray, scale: float, travel: np.ndarray
) -> None:
    first, last = chunk_rows(thread, n_threads, len(centers))
    for cluster in range(uintp(first), uintp(last)):
        move = np.sqrt(squared_distance(centers, cluster, seen, cluster)) * scale
        if move > 0:
            travel[cluster] = (travel[cluster] + move) * UP
            for column in range(centers.shape[1]):
                seen[cluster, column] = centers[cluster, column]


@threaded
def _relabel(
    thread: int,
    n_threads: int,
    X: Points,
    centers: np.ndarray,
    labels: np.ndarray,
    screen: Screen,
    table: Table,
    known: _Known,
    slots: np.ndarray,  # for each group, the rows of the batch that are in doubt about it
    doubts: np.ndarray,  # for each row of the batch, whether it is among those
    lows: np.ndarray,
    halves: np.ndarray,
) -> None:
    n_groups, counts = len(table.lengths), doubts[thread, BATCH]
    start, stop = chunk_rows(thread, n_threads, X.shape[0])
    for first in range(start, stop, BATCH):
        n_rows = min(BATCH, stop - first)
        for group in range(n_groups):
            counts[group] = 0
        for slot in range(n_rows):
            if _sift(screen, table, known, first + slot, labels[first + slot], doubts[thread, slot]):
                for group in range(n_groups):
                    slots[thread, group, counts[group]] = slot
                    counts[group] += doubts[thread, slot, group]
        for group in range(n_groups):
            if counts[group]:
                screen_group(
                    screen, table, group, first, slots[thread, group], counts[group], lows[thread, group]
                )
        for slot in range(n_rows):
            row, doubt = first + slot, doubts[thread, slot]
            if labels[row] < 0 or doubt[labels[row] // WIDTH]:
                nearest, most = _choose(
                    X, row, centers, screen, table, doubt, lows[thread], slot, halves[thread]
                )
                labels[row] = nearest
                if len(known.lower):
                    _remember(known, row, nearest, most, doubt, lows[thread], slot)


@inlined
def _sift(screen: Screen, table: Table, known: _Known, row: int, label: int, doubt: np.ndarray) -> bool:
    """Mark the groups that may hold a nearer centre. If there are any, the row's own is marked too."""
    fresh = label < 0 or len(known.lower) == 0
    for group in range(len(doubt)):
        doubt[group] = fresh
    if fresh:
        return True
    travel = known.travel[label // WIDTH, label % WIDTH]
    most, loose, any_doubt = known.upper[row] + travel, len(table.lines) > 0, False
    for group in range(len(doubt)):
        line = row * len(doubt) + group
        lanes = _run_out(known, line, group, most)
        if lanes and loose:
            most, loose = (
                np.sqrt(ceiling(screen, table, row, label, screen_one(screen, table, row, label))),
                False,
            )
            known.upper[row] = most - travel * DOWN
            lanes = _run_out(known, line, group, most)
        if len(table.lines) and count_bits(lanes) <= FEW:
            while lanes:
                lane = count_bits(~lanes & lanes - 1)  # the lowest
                low = screen_one(screen, table, row, group * WIDTH + lane)
                if low <= most * most * UP:
                    break
                known.lower[line, lane] = (np.sqrt(low) + known.travel[group, lane]) * DOWN
                lanes &= lanes - 1
        doubt[group] = lanes != 0
        any_doubt |= lanes != 0
    doubt[label // WIDTH] = any_doubt
    return any_doubt


@inlined
def _run_out(known: _Known, line: int, group: int, most: float) -> int:
    """A bit for each centre of the group that may now be within `most` of the row."""
    return which_less(load(known.lower, line), add_product(spread(most * UP), load(known.travel, group), UP))


@inlined
def _choose(
    X: Points,
    row: int,
    centers: np.ndarray,
    screen: Screen,
    table: Table,
    doubt: np.ndarray,
    lows: np.ndarray,
    slot: int,
    halves: np.ndarray,
) -> tuple[int, float]:
    """The nearest centre in the marked groups, and the most that it can be away."""
    nearest, best, second = 0, np.inf, np.inf
    for group in range(len(doubt)):
        if doubt[group] and which_less(load(lows[group], slot), spread(second)):
            for lane in range(WIDTH):
                low = lows[group, uintp(slot), lane]
                nearest = group * WIDTH + lane if low < best else nearest
                loser = best if low < best else low
                best, second = low if low < best else best, loser if loser < second else second
    most = ceiling(screen, table, row, nearest, np.float64(best))
    if second <= most:
        best = np.inf
        for cluster in range(len(centers)):
            if doubt[cluster // WIDTH] and lows[cluster // WIDTH, slot, cluster % WIDTH] <= most:
                squared = squared_as_listed(X, row, centers, cluster, halves)
                if squared < best:
                    nearest, best = cluster, squared
    return nearest, np.sqrt(most)


@inlined
def _remember(
    known: _Known, row: int, nearest: int, most: float, doubt: np.ndarray, lows: np.ndarray, slot: int
) -> None:
    zero, home, lane = spread(0.0), nearest // WIDTH, nearest % WIDTH
    for group in range(len(doubt)):
        if doubt[group]:
            low = load(lows[group], slot)
            least = scaled_root(where_less(low, zero, zero, low), DOWN)
            store(known.lower, row * len(doubt) + group, add_product(least, load(known.travel, group), DOWN))
    known.lower[row * len(doubt) + home, lane] = np.inf
    known.upper[row] = most - known.travel[home, lane] * DOWN


@threaded
def _note_switches(
    thread: int,
    n_threads: int,
    X: Points,
    weights: np.ndarray,
    centers: np.ndarray,
    before: np.ndarray,
    labels: np.ndarray,
    changes: np.ndarray,
    tallies: np.ndarray,
    with_fall: bool,
) -> None:
    for chunk in range(thread, len(tallies), n_threads):
        first, last = chunk_rows(chunk, len(tallies), X.shape[0])
        switched, fall = 0, 0.0
        for row in range(first, last):
            if labels[row] != before[row]:
                switched += 1
                fall += switch_row(
                    changes[chunk], X, row, weights, centers, before[row], labels[row], with_fall
                )
        tallies[chunk, 0], tallies[chunk, 1] = switched, fall
