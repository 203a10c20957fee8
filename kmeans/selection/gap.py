"""The gap statistic: how much tighter the clusters are than those of evenly spread points.

R. Tibshirani, G. Walther and T. Hastie, "Estimating the number of clusters in a data set via the gap
statistic", 2001, with the reference box along the principal axes.
"""

import numpy as np

from kmeans.core.checks import as_points
from kmeans.core.fitting import fit
from kmeans.core.starts import choose_start
from kmeans.progress import Progress
from kmeans.selection.sampling import REFERENCES, stream
from kmeans.threads import N_THREADS, in_parallel

TOL = 2e-3  # of the inertia, over k; Lloyd's loop creeps on evenly spread points, for next to no gain


def gap_statistic(
    sample: np.ndarray, mean_errors: np.ndarray, seed: int, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """The gap and its standard error for k = 1, 2, ..., given the data's inertia per row at each k."""
    k_max = len(mean_errors)
    centered = sample - sample.mean(axis=0)
    unit = np.abs(centered).max() or 1.0
    sides = _box_sides(centered / unit)
    n_references = 10 if len(sample) <= 1000 else 5  # larger references differ less from one another

    def reference(number: int) -> list[float]:
        rng = stream(seed, REFERENCES, number)
        points = as_points(rng.random((len(sample), len(sides))) * sides)
        start = choose_start(points, k_max, "k-means++", rng)  # its first k centres are a start for k
        errors = []
        for k in range(1, k_max + 1):
            errors.append(fit(points, k, rng, start[:k], effort=0, tol=TOL / k).inertia / len(points))
            if number % N_THREADS == 0:  # the first of a batch runs on the calling thread
                progress((number + k / k_max) / n_references)
        return errors

    numbers = [(number,) for number in range(n_references)]
    batches = [
        in_parallel(reference, numbers[at : at + N_THREADS]) for at in range(0, n_references, N_THREADS)
    ]
    with np.errstate(all="ignore"):
        logs = np.log(np.vstack(batches)) + 2 * np.log(unit)
        gap = logs.mean(axis=0) - np.log(mean_errors)
        error = logs.std(axis=0) * np.sqrt(1 + 1 / n_references)
    defined = np.isfinite(gap)
    return np.where(defined, gap, np.nan), np.where(defined, error, np.nan)


def _box_sides(centered: np.ndarray) -> np.ndarray:
    """The data's extent along each principal axis, widest axis first."""
    if centered.shape[1] <= len(centered):
        turned = centered @ np.linalg.eigh(centered.T @ centered)[1]
    else:
        variances, axes = np.linalg.eigh(centered @ centered.T)
        turned = axes * np.sqrt(variances.clip(0))
    # Rounding drops the last bits, which depend on the number of threads that the algebra ran on.
    sides = np.ptp(turned, axis=0).round(5)[::-1]
    return sides[sides > 0] if sides.any() else sides[:1]
