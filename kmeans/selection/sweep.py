"""The best fit for each k."""

from dataclasses import dataclass

import numpy as np

from kmeans.core.checks import distinct_rows
from kmeans.core.compiled import WORTH_A_THREAD
from kmeans.core.fitting import best_fit
from kmeans.progress import Progress
from kmeans.threads import in_parallel

BATCH = 10  # fits of small data that run side by side between two reports of progress


@dataclass(frozen=True, eq=False)
class Sweep:
    centers: dict[int, np.ndarray]
    inertia: np.ndarray  # over all rows, for k from 1 to k_max or to the number of distinct rows


def sweep(X: np.ndarray, k_max: int, seed: int, progress: Progress) -> Sweep:
    """Each k is fitted from the seed afresh, so no fit depends on how far the range goes."""
    k_max = len(distinct_rows(X, k_max))
    batch = BATCH if X.size < WORTH_A_THREAD else 1  # a fit of larger data spreads over the threads itself
    fits: list[tuple[np.ndarray, float]] = []

    def report(_: float | None = None) -> None:
        progress(len(fits) / k_max)

    def solve(k: int) -> tuple[np.ndarray, float]:
        best = best_fit(X, k, seed, report if batch == 1 else None)
        return best.centers, best.inertia

    for first in range(1, k_max + 1, batch):
        fits += in_parallel(solve, [(k,) for k in range(first, min(first + batch, k_max + 1))])
        report()
    centers, inertia = zip(*fits, strict=True)
    return Sweep(dict(enumerate(centers, 1)), np.array(inertia))
