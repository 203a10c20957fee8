"""Our clustering beside scikit-learn's."""

from collections.abc import Callable
from dataclasses import dataclass
from time import perf_counter

import numpy as np
from sklearn import cluster

from kmeans.core.fitting import fit
from kmeans.core.tracing import Run, Stop, trace
from kmeans.lessons.experiments import fork_in_the_road
from kmeans.results.agreement import adjusted_rand, count_pairs, match_groups
from kmeans.results.clustering import order_by_size
from kmeans.wording import apart, share


@dataclass(frozen=True, eq=False)
class Outcome:
    centers: np.ndarray
    labels: np.ndarray
    inertia: float
    rounds: int
    seconds: float

    def renumbered(self, numbers: np.ndarray) -> "Outcome":
        return Outcome(
            self.centers[np.argsort(numbers)], numbers[self.labels], self.inertia, self.rounds, self.seconds
        )


@dataclass(frozen=True, eq=False)
class Comparison:
    ours: Outcome
    theirs: Outcome  # numbered to match ours
    verdict: str


def from_same_start(X: np.ndarray, run: Run, tick: Callable[[], None]) -> Comparison:
    """Watch's run, and scikit-learn's from the same centres for as many rounds."""
    start, last = run.steps[0].centers, run.steps[-1]
    n_updates, began = last.round - 1, perf_counter()
    trace(X, len(start), start, max_iter=n_updates, progress=tick)
    rounds = last.round if run.stop is Stop.CONVERGED else n_updates
    ours = Outcome(last.centers, last.labels, last.inertia, rounds, perf_counter() - began)
    limit = max(300, rounds) if run.stop is Stop.CONVERGED else rounds
    theirs = _theirs(X, ours, cluster.KMeans(len(start), init=start, n_init=1, tol=0, max_iter=limit))
    verdict = _agreement(ours, theirs)
    if not np.array_equal(ours.labels, theirs.labels):
        rounding = "scikit-learn's short cut for distances loses digits when values are this far apart."
        verdict += f" {fork_in_the_road(X, run, tick) or rounding}"
    return Comparison(ours, theirs, verdict)


def each_its_own_way(
    X: np.ndarray, k: int, n_init: int, random_state: int, tick: Callable[[], None]
) -> Comparison:
    """Our search, and scikit-learn's restarts."""

    def seed_centers(points: np.ndarray, n_clusters: int, random_state: np.random.RandomState) -> np.ndarray:
        tick()  # scikit-learn's default start, called by way of us so that a long fit can be dropped
        return cluster.kmeans_plusplus(points, n_clusters, random_state=random_state)[0]

    began = perf_counter()
    best = fit(X, k, np.random.default_rng(0), progress=tick)
    ours = Outcome(best.centers, best.labels, best.inertia, best.n_iter, perf_counter() - began)
    ours = ours.renumbered(np.argsort(order_by_size(best.labels, k)))
    init = seed_centers if X.size > 100_000 else "k-means++"
    theirs = _theirs(X, ours, cluster.KMeans(k, init=init, n_init=n_init, random_state=random_state))
    return Comparison(ours, theirs, _agreement(ours, theirs))


def _theirs(X: np.ndarray, ours: Outcome, model: cluster.KMeans) -> Outcome:
    began = perf_counter()
    model.fit(X)
    theirs = Outcome(
        model.cluster_centers_, model.labels_, model.inertia_, model.n_iter_, perf_counter() - began
    )
    return theirs.renumbered(match_groups(theirs.labels, ours.labels, len(ours.centers)))


def _agreement(ours: Outcome, theirs: Outcome) -> str:
    if np.array_equal(ours.labels, theirs.labels):
        return "They agree on every point."
    index = adjusted_rand(count_pairs(ours.labels, theirs.labels))
    return (
        f"They agree on {share(np.mean(ours.labels == theirs.labels))} of the points (adjusted Rand index "
        f"{index:.2f}). Inertia: ours {{}}, scikit-learn's {{}}.".format(*apart(ours.inertia, theirs.inertia))
    )
