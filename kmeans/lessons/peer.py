"""Our clustering beside scikit-learn's."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import isclose
from time import perf_counter
from typing import Any, TypeVar

import numpy as np
from sklearn import cluster

from kmeans.core.checks import as_points, require_distinct
from kmeans.core.fitting import fit
from kmeans.core.tracing import Run, Stop
from kmeans.lessons.experiments import fork_in_the_road
from kmeans.progress import Progress
from kmeans.results.agreement import adjusted_rand, count_pairs, match_groups
from kmeans.results.clustering import order_by_size
from kmeans.selection.sampling import sample_rows
from kmeans.wording import apart, share

T = TypeVar("T")
SMALL = 100_000  # cells
MOST_ROWS, MOST_CELLS = 20_000, 1_000_000  # scikit-learn's fit cannot be stopped, so it must be short
RESTARTS_AT_ONCE = 20
SAME = "They agree on every point."

_warm: set[str] = set()


@dataclass(frozen=True, eq=False)
class Outcome:
    centers: np.ndarray
    labels: np.ndarray
    inertia: float
    rounds: int  # of the last run of Lloyd's loop
    seconds: float

    def renumbered(self, numbers: np.ndarray) -> "Outcome":
        return replace(self, centers=self.centers[np.argsort(numbers)], labels=numbers[self.labels])


@dataclass(frozen=True, eq=False)
class Comparison:
    ours: Outcome
    theirs: Outcome  # numbered to match ours
    verdict: str


def compared_rows(X: np.ndarray, k: int) -> np.ndarray:
    """All the rows, or the sample of them that both programs get."""
    return as_points(X[sample_rows(len(X), max(10 * k, min(MOST_ROWS, MOST_CELLS // X.shape[1])))])


def from_same_start(X: np.ndarray, run: Run, tick: Progress) -> Comparison:
    """Watch's run without the recording, and scikit-learn's from the same centres for as many rounds."""
    start = run.steps[0].centers
    limit = max(300, run.steps[-1].round) if run.stop is Stop.CONVERGED else run.steps[-1].round - 1
    ours = _ours(X, len(start), init=start, effort=0, max_iter=limit, refill=False, progress=tick)
    theirs = _theirs(
        X, ours, cluster.KMeans(len(start), init=start, n_init=1, tol=0, max_iter=limit).fit, tick
    )
    verdict = _agreement(ours, theirs)
    if verdict != SAME:
        rounding = "scikit-learn's short cut for distances loses digits when values are this far apart."
        verdict += f" {fork_in_the_road(X, run, tick) or rounding}"
    return Comparison(ours, theirs, verdict)


def each_its_own_way(X: np.ndarray, k: int, n_init: int, random_state: int, tick: Progress) -> Comparison:
    """Our search, and scikit-learn's restarts."""
    require_distinct(X, k)
    ours = _ours(X, k, progress=tick)
    ours = ours.renumbered(np.argsort(order_by_size(ours.labels, k)))

    def restarts(X: np.ndarray) -> cluster.KMeans:
        """A few at a time, from one generator, which gives the same starts and can be stopped."""
        rng, fits = np.random.RandomState(random_state), []
        for done in range(0, n_init, RESTARTS_AT_ONCE):
            tick()
            fits.append(
                cluster.KMeans(k, n_init=min(RESTARTS_AT_ONCE, n_init - done), random_state=rng).fit(X)
            )
        return min(fits, key=lambda model: model.inertia_)

    theirs = _theirs(X, ours, restarts, tick)
    verdict = _agreement(ours, theirs)
    if verdict != SAME and np.array_equal(ours.labels, theirs.labels):
        verdict += " scikit-learn stops once its centres barely move, a little short of the means."
    return Comparison(ours, theirs, verdict)


def _timed(who: str, X: np.ndarray, work: Callable[[], T]) -> tuple[T, float]:
    if who not in _warm and X.size <= SMALL:  # a first call mostly times the loading of code
        work()
        _warm.add(who)
    began = perf_counter()
    return work(), perf_counter() - began


def _ours(X: np.ndarray, k: int, **options: Any) -> Outcome:
    best, seconds = _timed("ours", X, lambda: fit(X, k, np.random.default_rng(0), **options))
    return Outcome(best.centers, best.labels, best.inertia, best.n_iter, seconds)


def _theirs(
    X: np.ndarray, ours: Outcome, fitted: Callable[[np.ndarray], cluster.KMeans], tick: Progress
) -> Outcome:
    tick()
    model, seconds = _timed("theirs", X, lambda: fitted(X))
    theirs = Outcome(model.cluster_centers_, model.labels_, model.inertia_, model.n_iter_, seconds)
    return theirs.renumbered(match_groups(theirs.labels, ours.labels, len(ours.centers)))


def _agreement(ours: Outcome, theirs: Outcome) -> str:
    inertias = "Inertia: ours {}, scikit-learn's {}.".format(*apart(ours.inertia, theirs.inertia))
    if np.array_equal(ours.labels, theirs.labels):
        same = isclose(ours.inertia, theirs.inertia, rel_tol=1e-8, abs_tol=1e-20)  # but for rounding
        return SAME if same else f"Every point is in the same cluster, but the centres differ. {inertias}"
    index = adjusted_rand(count_pairs(ours.labels, theirs.labels))
    agreed = share(np.mean(ours.labels == theirs.labels))
    return f"They agree on {agreed} of the points (adjusted Rand index {index:.2f}). {inertias}"
