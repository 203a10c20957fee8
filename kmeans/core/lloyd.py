"""Lloyd's loop: the one that every animation and every fit runs."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from kmeans.core.assignment import COUNT, assign_rows
from kmeans.core.compiled import count_chunks, shared
from kmeans.core.distances import measure_errors
from kmeans.core.means import collect, move_centers, sum_rows, take_means

CONVERGED, THRESHOLD, LIMIT = range(3)  # why the loop ended

Observer = Callable[[str], None] | None  # told "assign" or "update" after each half-step; may raise to stop


class State(NamedTuple):
    """A clustering under way. The functions below change its arrays in place."""

    X: np.ndarray  # (n_rows, n_features)
    weights: np.ndarray  # (n_rows,), or empty for none
    centers: np.ndarray  # (n_clusters, n_features)
    labels: np.ndarray  # (n_rows,), −1 before the first assign step
    margins: np.ndarray  # (n_rows,) the drift at which a row must be looked at again
    drift: np.ndarray  # (n_clusters,)
    sums: np.ndarray  # (n_clusters, n_features + 2), see `add_row`
    peaks: np.ndarray  # (n_clusters, 2), see `collect`
    changes: np.ndarray  # (n_chunks, n_clusters, n_features + 2), zero between steps
    tallies: np.ndarray  # (n_chunks, 2)


@shared
def begin(X: np.ndarray, weights: np.ndarray, start: np.ndarray) -> State:
    (n_rows, n_features), n_clusters = X.shape, len(start)
    n_chunks = count_chunks(n_rows, n_clusters)
    return State(
        X,
        weights,
        start.copy(),
        np.full(n_rows, -1, np.int32),
        np.empty(n_rows),
        np.zeros(n_clusters),
        np.zeros((n_clusters, n_features + 2)),
        np.zeros((n_clusters, 2)),
        np.zeros((n_chunks, n_clusters, n_features + 2)),
        np.zeros((n_chunks, 2)),
    )


@shared
def lloyd(
    state: State, max_iter: int, tol: float, always_exact: bool, refill: bool, observe: Observer
) -> tuple[int, int]:
    """Assign, then update and assign until done. Returns the number of updates and why it ended.

    Means come from running sums, which are cheap but drift, so the last ones are summed afresh;
    with `always_exact`, all are. With `refill`, an empty cluster's centre moves to the worst-served row.
    """
    assign(state, with_fall=False, refill=refill)
    _tell(observe, "assign")
    fall, inertia = np.inf, np.inf
    for n_updates in range(1, max_iter + 1):
        fall += update(state, exact=always_exact)
        settled, inertia = _has_settled(state, fall, inertia, tol)
        last = settled or n_updates == max_iter
        if last and not always_exact:
            update(state, exact=True)
        _tell(observe, "update")

        switched, fall = _assign_and_confirm(state, tol > 0, refill, means_are_exact=always_exact or last)
        _tell(observe, "assign")
        if switched == 0 or last:
            return n_updates, CONVERGED if switched == 0 else THRESHOLD if settled else LIMIT
    return 0, LIMIT


@shared
def _tell(observe: Observer, kind: str) -> None:
    if observe is not None:
        observe(kind)


@shared
def _has_settled(state: State, fall: float, inertia: float, tol: float) -> tuple[bool, float]:
    """Whether the round's fall is under the threshold, and the inertia as last measured."""
    # Inertia only falls, so an old value is enough to show that the loop must go on.
    if tol > 0 and fall < tol * (inertia + fall):
        inertia = measure(state, np.empty(0))
    return tol > 0 and fall < tol * (inertia + fall), inertia


@shared
def _assign_and_confirm(
    state: State, with_fall: bool, refill: bool, means_are_exact: bool
) -> tuple[int, float]:
    """An assign step in which nothing switches ends the run, so it counts only against exact means."""
    switched, fall = assign(state, with_fall, refill)
    if switched == 0 and not means_are_exact:
        update(state, exact=True)
        switched, fall = assign(state, with_fall, refill)
    return switched, fall


@shared
def assign(state: State, with_fall: bool, refill: bool) -> tuple[int, float]:
    """Each row joins its nearest centre. Returns how many switched and, if asked, the inertia saved."""
    X, weights, centers, labels, margins, drift, sums, peaks, changes, tallies = state
    n_switched, saved = 0, 0.0
    while True:
        assign_rows(X, weights, centers, labels, margins, drift, changes, tallies, with_fall)
        switched, fall, empty, worn = collect(changes, tallies, sums, peaks)
        n_switched += switched
        saved += fall
        if worn:
            sum_afresh(state)
        if not (empty and refill and _refill(state)):
            return n_switched, saved


@shared
def update(state: State, exact: bool) -> float:
    """Each centre moves to the mean of its rows. Returns the inertia saved."""
    if exact:
        sum_afresh(state)
    means = np.empty(state.centers.shape)
    fall = take_means(state.sums, state.centers, means)
    move_centers(state.centers, means, state.drift)
    return fall


@shared
def measure(state: State, errors: np.ndarray) -> float:
    """The inertia. Each row's share of it goes into `errors`, unless that is empty."""
    totals = np.empty(len(state.tallies))
    measure_errors(state.X, state.weights, state.centers, state.labels, errors, totals)
    inertia = 0.0
    for total in totals:
        inertia += total
    return inertia


@shared
def sum_afresh(state: State) -> None:
    sum_rows(state.X, state.weights, state.labels, state.changes, np.zeros(state.changes.shape))
    state.sums.fill(0.0)
    state.peaks.fill(0.0)
    collect(state.changes, state.tallies, state.sums, state.peaks)


@shared
def place(centers: np.ndarray, cluster: int, points: np.ndarray, row: int) -> None:
    """`centers[cluster] = points[row]`, in a form that compiles in a fraction of the time."""
    for column in range(centers.shape[1]):
        centers[cluster, column] = points[row, column]


@shared
def _refill(state: State) -> bool:
    """Move the centres of empty clusters to the worst-served rows, unless every row is on its centre."""
    errors = np.empty(len(state.X))
    if measure(state, errors) == 0:
        return False
    targets = state.centers.copy()
    for cluster in range(len(targets)):
        if state.sums[cluster, COUNT] == 0:
            row = errors.argmax()
            place(targets, cluster, state.X, row)
            errors[row] = 0
    move_centers(state.centers, targets, state.drift)
    return True
