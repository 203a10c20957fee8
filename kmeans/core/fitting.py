"""A whole fit: start, search and settle. Arrays here have been through `checks.as_points`."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from kmeans.core.assignment import MASS, assign_rows
from kmeans.core.checks import NO_WEIGHTS, as_points, distinct_rows
from kmeans.core.compiled import count_chunks, shared, whole
from kmeans.core.distances import measure_errors
from kmeans.core.lloyd import CONVERGED, LIMIT, Observer, assign, begin, lloyd, measure
from kmeans.core.search import search
from kmeans.core.starts import choose_start
from kmeans.progress import Progress

ONE_THREAD = 4_000_000  # `_work` up to which a fit runs as one compiled call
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
    X: np.ndarray,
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
    if X.dtype == np.float32 and _work(X, n_clusters) <= ONE_THREAD:
        X = as_points(X.astype(np.float64))  # the same answer, without compiling everything again
    distinct = distinct_rows(X, n_clusters)
    if len(distinct) < n_clusters:
        centers = X[np.resize(distinct, n_clusters)].astype(np.float64)
        return Fit(centers, nearest_centers(X, centers), 0.0, 1)

    searching = effort > 0 and n_clusters > 1
    n_sample = max(20_000, 200 * n_clusters)
    if searching and len(X) > 1.5 * n_sample:
        sample, sample_weights = _coreset(X, weights, n_clusters, n_sample, rng)
        init = fit(
            sample, n_clusters, rng, init, sample_weights, effort, max_iter=1, progress=progress
        ).centers
        searching = False
    start = choose_start(X, n_clusters, init, rng, weights, greedy=True) if isinstance(init, str) else init

    work = _work(X, n_clusters)
    patience = _patience(work, n_clusters, effort) if searching else 0
    draws = rng.random((4 * patience + 2 * n_clusters, 3)) if searching else np.empty((0, 3))
    observe = (lambda kind: progress()) if progress else None

    def solve(X: np.ndarray, start: np.ndarray) -> Fit:
        if work > ONE_THREAD:
            return Fit(*_solve(X, weights, start, patience, draws, max_iter, tol, refill, observe))
        return Fit(*_solve_compiled(X, weights, start, patience, draws, max_iter, tol, refill))

    found = solve(X, start)
    origin = _far_origin(X, weights, found)
    if origin is None:
        return found
    found = solve(as_points(X - origin), start - origin)
    centers = found.centers + origin
    labels = nearest_centers(X, centers)
    errors = row_errors(X, centers, labels)
    inertia = float((errors * weights if len(weights) else errors).sum())
    return replace(found, centers=centers, labels=labels, inertia=inertia)


def _far_origin(X: np.ndarray, weights: np.ndarray, found: Fit) -> np.ndarray | None:
    """What to subtract from columns so far from zero that sums lose the digits in which their rows differ.

    Numbers that close together subtract without rounding.
    """
    mass = weights.sum() if len(weights) else len(X)
    if not 0 < found.inertia / mass < np.vdot(found.centers, found.centers) / FAR_OFF**2:
        return None  # as nearly always, and without a pass over the rows
    low, high = X.min(axis=0).astype(np.float64), X.max(axis=0)
    far = high - low < 1e-3 * abs(low)
    return low * far if far.any() else None


def best_fit(X: np.ndarray, n_clusters: int, seed: int = 0, progress: Progress | None = None) -> Fit:
    """What every page means by the best fit: that of `KMeans(n_clusters, random_state=seed)`."""
    return fit(X, n_clusters, np.random.default_rng(seed), progress=progress)


def reaches(inertia: Any, best: float) -> Any:
    """Whether a run, or each of an array of them, ended as low as the best fit, but for rounding."""
    return inertia <= best * (1 + 1e-9)


def _work(X: np.ndarray, n_clusters: int) -> int:
    """Roughly in proportion to the time that one pass over the rows takes."""
    return len(X) * (X.shape[1] + 4) * (n_clusters + 12)


def _patience(work: int, n_clusters: int, effort: float) -> int:
    """Small data affords many trials, and needs them: its optima are many and close together."""
    return max(2, int(effort * max(min(12, 3 * n_clusters), min(1.5e7 / work, 30 * n_clusters))))


@shared
def _solve(
    X: np.ndarray,
    weights: np.ndarray,
    start: np.ndarray,
    patience: int,
    draws: np.ndarray,
    max_iter: int,
    tol: float,
    refill: bool,
    observe: Observer,
) -> tuple[np.ndarray, np.ndarray, float, int, bool]:
    state = begin(X, weights, start)
    if patience:
        search(state, patience, draws, observe)
    always_exact = X.size <= SUM_EVERY_ROUND
    n_updates, reason = lloyd(state, max_iter, tol, always_exact, refill, observe)
    # The round in which nothing switches counts too, as it does in scikit-learn.
    n_iter = min(max_iter, n_updates + (reason == CONVERGED))
    return state.centers, state.labels, float(measure(state, np.empty(0))), n_iter, reason == LIMIT


@whole
def _solve_compiled(
    X: np.ndarray,
    weights: np.ndarray,
    start: np.ndarray,
    patience: int,
    draws: np.ndarray,
    max_iter: int,
    tol: float,
    refill: bool,
) -> tuple[np.ndarray, np.ndarray, float, int, bool]:
    return _solve(X, weights, start, patience, draws, max_iter, tol, refill, None)


def _coreset(
    X: np.ndarray, weights: np.ndarray, n_clusters: int, size: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """A weighted sample that stands in for all rows, and keeps the outliers and small groups among them.

    O. Bachem, M. Lucic and A. Krause, "Practical coreset constructions for machine learning", 2017.
    """
    glimpse = as_points(X[rng.integers(len(X), size=size // 4)])
    state = begin(X, weights, choose_start(glimpse, n_clusters, "k-means++", rng, greedy=True))
    assign(state, with_fall=False, refill=False)
    chances = state.margins  # no longer needed as margins
    chances *= 0.3 * size / (measure(state, chances) or 1.0)
    masses = np.maximum(state.sums[:, MASS], 1e-300)
    shares = (size * (0.5 / masses.sum() + 0.2 / (n_clusters * masses)))[state.labels]
    chances += shares * weights if len(weights) else shares
    rows = np.flatnonzero(rng.random(out=shares) < chances)
    return as_points(X[rows]), (weights[rows] if len(weights) else 1.0) / np.minimum(chances[rows], 1.0)


def nearest_centers(X: np.ndarray, centers: np.ndarray) -> np.ndarray:
    labels, n_chunks = np.empty(len(X), np.int32), count_chunks(len(X), 1)
    nothing, no_changes = np.empty(0), np.empty((n_chunks, 0, 0))
    tallies = np.empty((n_chunks, 2))
    assign_rows(X, NO_WEIGHTS, centers, labels, nothing, nothing, no_changes, tallies, with_fall=False)
    return labels


def row_errors(X: np.ndarray, centers: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Each row's squared distance to its centre."""
    errors = np.empty(len(X))
    measure_errors(X, NO_WEIGHTS, centers, labels, errors, np.empty(count_chunks(len(X), 1)))
    return errors
