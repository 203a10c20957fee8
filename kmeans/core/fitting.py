"""A whole fit: start, search and settle. Arrays here have been through `checks.as_points`."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from kmeans.core.assignment import assign_rows
from kmeans.core.bounds import Bounds
from kmeans.core.checks import NO_WEIGHTS, as_points, distinct_rows
from kmeans.core.compiled import count_chunks, whole
from kmeans.core.distances import facing, row_errors
from kmeans.core.lloyd import CONVERGED, LIMIT, Observer, begin, lloyd, measure
from kmeans.core.sampling import coreset, start_from_sample
from kmeans.core.search import search
from kmeans.core.sparse import Points, Sparse, dense_rows
from kmeans.core.starts import choose_start
from kmeans.progress import Progress

ONE_THREAD = 4_000_000  # `_work` up to which a fit runs as one compiled call
WIDE, LARGE = 256, 50_000_000  # columns and `_work` from which bounds pay, and random swaps no longer do
MANY = 32  # centres from which such data gains by a bound for each
SUM_EVERY_ROUND = 4096  # cells up to which exact sums cost next to nothing
FAR_OFF = 1e10  # distance from zero, in cluster radii, from which a fit is made again about a nearer origin


@dataclass(frozen=True, eq=False)
class Fit:
    centers: np.ndarray  # (n_clusters, n_features)
    labels: np.ndarray  # (n_rows,) always the nearest centre
    inertia: float
    n_iter: int  # rounds of the last run of Lloyd's loop
    cut_short: bool = False  # that run reached `max_iter` with rows still switching


def fit(
    X: Points,
    n_clusters: int,
    rng: np.random.Generator,
    init: str | np.ndarray = "k-means++",
    weights: np.ndarray = NO_WEIGHTS,
    effort: float = 1.0,
    max_iter: int = 300,
    tol: float = 0.0,
    progress: Progress | None = None,
    refill: bool = True,
) -> Fit:
    """The best clustering that we can find. `effort` scales the search, and 0 means plain Lloyd.

    Weights must be positive. With fewer distinct rows than clusters, the spare centres repeat a row.
    Without `refill`, an empty cluster's centre stays put, as it does in `trace`.
    """
    if isinstance(X, np.ndarray) and X.dtype == np.float32 and _work(X, n_clusters) <= ONE_THREAD:
        X = as_points(X.astype(np.float64))  # the same answer, without compiling everything again
    distinct = distinct_rows(X, n_clusters)
    if len(distinct) < n_clusters:
        centers = dense_rows(X, np.resize(distinct, n_clusters))
        return Fit(centers, nearest_centers(X, centers), 0.0, 1)

    searching = effort > 0 and n_clusters > 1
    n_sample = max(20_000, 200 * n_clusters)
    if searching and X.shape[0] > 1.5 * n_sample:
        sample, sample_weights = coreset(X, weights, n_clusters, n_sample, rng)
        init = fit(
            sample, n_clusters, rng, init, sample_weights, effort, max_iter=1, progress=progress
        ).centers
        searching = False
    thrifty = searching and _is_large_and_wide(X, n_clusters)
    start = _start(X, n_clusters, init, rng, weights, thrifty)

    work = _work(X, n_clusters)
    patience = _patience(work, n_clusters, effort) if searching else 0
    draws = rng.random((4 * patience + 2 * n_clusters, 3)) if searching else np.empty((0, 3))
    observe = (lambda kind: progress()) if progress else None

    def solve(X: Points, start: np.ndarray) -> Fit:
        task = X, weights, start, patience, draws, max_iter, tol, refill
        if work <= ONE_THREAD and not isinstance(X, Sparse):
            return Fit(*_solve_compiled(*task, thrifty=False, observe=None, bounds=None))
        return Fit(*_solve(*task, thrifty, observe, _bounds_for(X, start)))

    found = solve(X, start)
    origin = _far_origin(X, weights, found)
    if origin is None:
        return found
    return _moved_back(solve(as_points(X - origin), start - origin), X, weights, origin)


def _moved_back(found: Fit, X: np.ndarray, weights: np.ndarray, origin: np.ndarray) -> Fit:
    """Adding the origin rounds the centres, so the rows are measured against what is left of them."""
    centers = found.centers + origin
    labels = nearest_centers(X, centers)
    return replace(found, centers=centers, labels=labels, inertia=inertia_of(X, weights, centers, labels))


def inertia_of(X: Points, weights: np.ndarray, centers: np.ndarray, labels: np.ndarray) -> float:
    errors = row_errors(X, centers, labels)
    return float((errors * weights if len(weights) else errors).sum())


def _is_large_and_wide(X: Points, n_clusters: int) -> bool:
    return X.shape[1] >= WIDE and _work(X, n_clusters) > LARGE


def _bounds_for(X: Points, start: np.ndarray) -> Bounds | None:
    """Sparse rows need them. Wide ones gain by them if the centres are many, but not too many to keep track of."""
    gains = _is_large_and_wide(X, len(start)) and MANY <= len(start) <= X.shape[1]
    return Bounds(X, start) if gains or isinstance(X, Sparse) else None


def _start(
    X: Points,
    n_clusters: int,
    init: str | np.ndarray,
    rng: np.random.Generator,
    weights: np.ndarray,
    thrifty: bool,
) -> np.ndarray:
    if not isinstance(init, str):
        return init
    if thrifty and init == "k-means++" and not len(weights):
        return start_from_sample(X, n_clusters, max(2000, 24 * n_clusters), rng)
    return choose_start(X, n_clusters, init, rng, weights, greedy=True)


def _far_origin(X: Points, weights: np.ndarray, found: Fit) -> np.ndarray | None:
    """What to subtract from columns so far from zero that sums lose the digits in which their rows differ.

    Numbers that close together subtract without rounding.
    """
    if isinstance(X, Sparse):
        return None
    mass = weights.sum() if len(weights) else X.shape[0]
    if not 0 < found.inertia / mass < np.vdot(found.centers, found.centers) / FAR_OFF**2:
        return None  # as nearly always, and without a pass over the rows
    low, high = X.min(axis=0).astype(np.float64), X.max(axis=0)
    far = high - low < 1e-3 * abs(low)
    return low * far if far.any() else None


def best_fit(X: Points, n_clusters: int, seed: int = 0, progress: Progress | None = None) -> Fit:
    """What every page means by the best fit: that of `KMeans(n_clusters, random_state=seed)`."""
    return fit(X, n_clusters, np.random.default_rng(seed), progress=progress)


def reaches(inertia: Any, best: float) -> Any:
    """Whether a run, or each of an array of them, ended as low as the best fit, but for rounding."""
    return inertia <= best * (1 + 1e-9)


def _work(X: Points, n_clusters: int) -> int:
    """Roughly in proportion to the time that one pass over the rows takes."""
    dense_centers = 20 * n_clusters * X.shape[1] if isinstance(X, Sparse) else 0
    return (X.size + 4 * X.shape[0]) * (n_clusters + 12) + dense_centers


def _patience(work: int, n_clusters: int, effort: float) -> int:
    """Small data affords many trials, and needs them: its optima are many and close together."""
    return max(2, int(effort * max(min(12, 3 * n_clusters), min(1.5e7 / work, 30 * n_clusters))))


def _solve(
    X: Points,
    weights: np.ndarray,
    start: np.ndarray,
    patience: int,
    draws: np.ndarray,
    max_iter: int,
    tol: float,
    refill: bool,
    thrifty: bool,
    observe: Observer,
    bounds: Bounds | None,
) -> tuple[np.ndarray, np.ndarray, float, int, bool]:
    state = begin(X, weights, start, bounds)
    if patience:
        search(state, patience, draws, thrifty, observe)
    always_exact = X.shape[0] * X.shape[1] <= SUM_EVERY_ROUND
    n_updates, reason = lloyd(state, max_iter, tol, always_exact, refill, observe)
    # The round in which nothing switches counts too, as it does in scikit-learn.
    n_iter = min(max_iter, n_updates + (reason == CONVERGED))
    return state.centers, state.labels, float(measure(state, np.empty(0))), n_iter, reason == LIMIT


_solve_compiled = whole(_solve)


def nearest_centers(X: Points, centers: np.ndarray) -> np.ndarray:
    if isinstance(X, Sparse):
        labels = np.full(X.shape[0], -1, np.int32)
        Bounds(X, centers, keep=False).relabel(facing(X, centers), centers, labels)
        return labels
    labels, n_chunks = np.empty(X.shape[0], np.int32), count_chunks(X.shape[0], 1)
    nothing, no_changes = np.empty(0), np.empty((n_chunks, 0, 0))
    tallies = np.empty((n_chunks, 2))
    assign_rows(X, NO_WEIGHTS, centers, labels, nothing, nothing, no_changes, tallies, with_fall=False)
    return labels
