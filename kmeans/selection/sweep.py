"""The best fit for each k."""

from dataclasses import dataclass

import numpy as np

from kmeans.core.compiled import WORTH_A_THREAD
from kmeans.core.fitting import fit, nearest_centers, row_errors
from kmeans.progress import Progress
from kmeans.threads import in_parallel

EXACT_ROWS = 10_000  # up to here, each fit runs until no row switches
TOL = 1e-4  # beyond, it stops once a round gains less than this share of the inertia
BATCH = 10  # fits of small data that run side by side between two reports of progress


@dataclass(frozen=True, eq=False)
class Sweep:
    centers: dict[int, np.ndarray]
    inertia: np.ndarray  # (k_max,) over all rows; never rises


def sweep(X: np.ndarray, k_max: int, seed: int, progress: Progress) -> Sweep:
    """Each k is fitted from the seed afresh, so no fit depends on how far the range goes."""
    tol = 0.0 if len(X) <= EXACT_ROWS else TOL
    batch = BATCH if X.size < WORTH_A_THREAD else 1  # a fit of larger data spreads over the threads itself
    centers: dict[int, np.ndarray] = {}
    inertia: list[float] = []

    def report(_: float | None = None) -> None:
        progress(len(inertia) / k_max)

    def solve(k: int, init: str | np.ndarray = "k-means++") -> tuple[np.ndarray, float]:
        rng = np.random.default_rng(seed)
        best = fit(X, k, rng, init, tol=tol, progress=report if batch == 1 else None)
        return best.centers, best.inertia

    for first in range(1, k_max + 1, batch):
        calls = [(k,) for k in range(first, min(first + batch, k_max + 1))]
        for k, (found, error) in enumerate(in_parallel(solve, calls), first):
            if inertia and error > inertia[-1]:
                start = _add_center(X, centers[k - 1])
                better = fit(X, k, np.random.default_rng(seed), start, effort=0, tol=tol, progress=report)
                found, error = better.centers, min(better.inertia, inertia[-1])
            centers[k] = found
            inertia.append(error)
        report()
    return Sweep(centers, np.array(inertia))


def _add_center(X: np.ndarray, centers: np.ndarray) -> np.ndarray:
    """One more centre, on the worst-served row: a start that can only lower the inertia."""
    return np.vstack([centers, X[row_errors(X, centers, nearest_centers(X, centers)).argmax()]])
