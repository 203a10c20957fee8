"""The search around Lloyd's loop: move one centre, settle, and keep the result if it is better.

The first swaps are planned, as in B. Fritzke's "Breathing k-means" (2020): a centre goes from where it is
least useful to where it helps most. When those fail, random ones follow (P. Fränti, "Efficiency of random
swap clustering", 2018). Effort is counted in trials and never in seconds, so a seed fixes the answer.
"""

import numpy as np

from kmeans.core.compiled import kernel, shared
from kmeans.core.distances import facing
from kmeans.core.lloyd import Observer, State, lloyd, measure
from kmeans.core.means import move_centers, place
from kmeans.core.swaps import move_single_rows, plan_splits, plan_swaps

N_PLANS = 4
PROMISING = 0.5  # the share of a merge's cost that its split must save at once
SMALL = 1000  # rows; up to here, single rows matter to the means
TRIAL_ROUNDS = 30
TRIAL_TOL = 1e-3  # a trial on more rows stops once a round gains less than this, over the number of clusters


@shared
def search(state: State, patience: int, draws: np.ndarray, thrifty: bool, observe: Observer) -> None:
    """Leave the best centres found in `state`. It gives up after `patience` failures in a row.

    `draws` holds three uniform random numbers for each trial that may be made. A `thrifty` search
    tries only the planned swaps that look close to paying.
    """
    X, weights, centers, labels = state.X, state.weights, state.centers, state.labels
    n_rows, n_clusters = X.shape[0], len(centers)
    best, lowest, failures = centers.copy(), np.inf, 0
    errors, chances = np.empty(n_rows), np.empty(n_rows)
    plans = np.empty((0, n_clusters, X.shape[1]))
    slight = 1e-9 if n_rows <= SMALL else TRIAL_TOL / n_clusters
    for trial in range(len(draws)):
        inertia = _settle(state, lowest, errors, observe)
        # A gain too slight to matter is kept, but does not earn more trials.
        failures = 0 if inertia < lowest * (1 - slight) else failures + 1
        if inertia < lowest:
            best, lowest = centers.copy(), inertia
        if failures >= patience or lowest == 0:
            break
        if failures == 0:
            halves, gains = plan_splits(X, weights, centers, labels, errors)
            plans = plan_swaps(centers, state.sums, halves, gains, N_PLANS, PROMISING if thrifty else 0.0)
            _accumulate(errors, chances)

        if failures < len(plans):
            targets = plans[failures]
        elif thrifty:
            break
        else:
            targets = best.copy()
            row = _pick_row(chances, draws[trial, 0], by_error=draws[trial, 1] < 0.5)
            place(targets, int(draws[trial, 2] * n_clusters), X, row)
        move_centers(centers, targets, state.drift)
    move_centers(centers, best, state.drift)


@shared
def _settle(state: State, lowest: float, errors: np.ndarray, observe: Observer) -> float:
    small = state.X.shape[0] <= SMALL
    tol = 0.0 if small else TRIAL_TOL / len(state.centers)
    lloyd(state, TRIAL_ROUNDS, tol, always_exact=False, refill=True, observe=observe)
    inertia = measure(state, errors)
    # Single moves gain a few percent at most, and have been tried on the best so far.
    if small and inertia < 1.05 * lowest and inertia != lowest:
        X = facing(state.X, state.centers)
        targets, moved = move_single_rows(X, state.weights, state.centers, state.labels, state.sums)
        if moved:
            move_centers(state.centers, targets, state.drift)
            lloyd(state, TRIAL_ROUNDS, tol, always_exact=False, refill=True, observe=observe)
            inertia = measure(state, errors)
    return inertia


@kernel
def _accumulate(values: np.ndarray, totals: np.ndarray) -> None:
    """`np.cumsum`, in a form that compiles in a fraction of the time."""
    total = 0.0
    for index in range(len(values)):
        totals[index] = total = total + values[index]


@shared
def _pick_row(chances: np.ndarray, draw: float, by_error: bool) -> int:
    """Any row, or one in proportion to its error, given the errors' running total."""
    if not by_error:
        return int(draw * len(chances))
    low, high = 0, len(chances) - 1
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if chances[middle] <= draw * chances[-1] else (low, middle)
    return low
