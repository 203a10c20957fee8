"""Lloyd's loop: the one that every animation and every fit runs."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from kmeans.core.assignment import assign_rows
from kmeans.core.compiled import count_chunks, shared
from kmeans.core.distances import facing, measure_errors
from kmeans.core.means import collect, move_centers, place_empty, sum_rows, take_means
from kmeans.core.sparse import Points

CONVERGED, THRESHOLD, LIMIT = range(3)  # why the loop ended

Observer = Callable[[str], object] | None  # told "assign" or "update" after each half-step; may raise to stop


class State(NamedTuple):
    """A clustering under way. The functions below change its arrays in place."""

    X: Points  # (n_rows, n_features)
    weights: np.ndarray  # (n_rows,), or empty for none
    centers: np.ndarray  # (n_clusters, n_features)
    labels: np.ndarray  # (n_rows,), −1 before the first assign step
    margins: np.ndarray  # (n_rows,) the drift at which a row must be looked at again
    drift: np.ndarray  # (n_clusters,)
    sums: np.ndarray  # (n_clusters, n_features + 2), see `add_row`
    peaks: np.ndarray  # (n_clusters, 2), see `collect`
    changes: np.ndarray  # (n_chunks, n_clusters, n_features + 2), zero between steps
    tallies: np.ndarray  # (n_chunks, 2)
    bounds: Any  # `Bounds`, which take the place of the margins for wide or sparse rows; or None


@shared
def begin(X: Points, weights: np.ndarray, start: np.ndarray, bounds: Any = None) -> State:
    (n_rows, n_features), n_clusters = X.shape, len(start)
    n_chunks = count_chunks(X.size // n_features, n_clusters)  # sparse rows count for what they would fill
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
        bounds,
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

        switched, fall = _assign_and_confirm(
            state, with_fall=tol > 0, refill=refill, means_are_exact=always_exact or last
        )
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
    n_switched, saved = 0, 0.0
    while True:
        _relabel(state, state.bounds, with_fall)
        switched, fall, empty, worn = collect(state.changes, state.tallies, state.sums, state.peaks)
        n_switched += switched
        saved += fall
        if worn:
            sum_afresh(state)
        if not (empty and refill and _refill(state)):
            return n_switched, saved


@shared
def _relabel(state: State, bounds: Any, with_fall: bool) -> None:
    if bounds is None:
        X, weights, centers, labels, margins, drift, _, _, changes, tallies, _ = state
        assign_rows(X, weights, centers, labels, margins, drift, changes, tallies, with_fall)
    else:
        bounds.assign(state, with_fall)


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
    totals = np.empty(count_chunks(len(state.labels), len(state.centers)))
    measure_errors(facing(state.X, state.centers), state.weights, state.centers, state.labels, errors, totals)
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
def _refill(state: State) -> bool:
    """Move the centres of empty clusters to the worst-served rows, unless every row is on its centre."""
    errors = np.empty(state.X.shape[0])
    if measure(state, errors) == 0:
        return False
    targets = state.centers.copy()
    place_empty(targets, state.sums, state.X, errors)
    move_centers(state.centers, targets, state.drift)
    return True
