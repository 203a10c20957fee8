"""The gap statistic: how much tighter the clusters are than those of evenly spread points.

R. Tibshirani, G. Walther and T. Hastie, "Estimating the number of clusters in a data set via the gap
statistic", 2001, with the reference box along the principal axes.
"""

import numpy as np

from kmeans.core.checks import as_points
from kmeans.core.compiled import N_THREADS, in_parallel
from kmeans.core.fitting import fit
from kmeans.core.starts import choose_start
from kmeans.selection.sampling import REFERENCES, Progress, stream

TOL = 2e-3  # of the inertia, over k; Lloyd's loop creeps on evenly spread points, for next to no gain


def gap_statistic(
    sample: np.ndarray, mean_errors: np.ndarray, seed: int, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """The gap and its standard error for k = 1, 2, ..., given the data's inertia per row at each k."""
    k_max, sides = len(mean_errors), _box_sides(sample)
    n_references = 10 if len(sample) <= 1000 else 5  # larger references differ less from one another
    errors = np.empty((n_references, k_max))
    for first in range(0, n_references, N_THREADS):
        numbers = range(first, min(first + N_THREADS, n_references))
        # Only the first call runs on this thread for certain, so only it may report.
        calls = [
            (len(sample), sides, k_max, stream(seed, REFERENCES, number), number == first)
            for number in numbers
        ]

        def reference(*call: object, first: int = first) -> np.ndarray:
            return _reference_errors(*call, lambda: progress(first / n_references))  # type: ignore

        errors[numbers] = in_parallel(reference, calls)
    with np.errstate(all="ignore"):
        logs = np.log(errors)
        gap = logs.mean(axis=0) - np.log(mean_errors)
        error = logs.std(axis=0) * np.sqrt(1 + 1 / n_references)
    defined = np.isfinite(gap)
    return np.where(defined, gap, np.nan), np.where(defined, error, np.nan)


def _box_sides(X: np.ndarray) -> np.ndarray:
    """The data's extent along each principal axis."""
    centered = X - X.mean(axis=0)
    size = np.abs(centered).max() or 1.0
    centered /= size
    if X.shape[1] <= len(X):
        turned = centered @ np.linalg.eigh(centered.T @ centered)[1]
    else:
        variances, axes = np.linalg.eigh(centered @ centered.T)
        turned = axes * np.sqrt(variances.clip(0))
    # Rounding drops the last bits, which depend on the number of threads that the algebra ran on.
    sides = np.ptp(turned, axis=0).round(6)[::-1]
    return size * sides[: max(1, np.count_nonzero(sides))]


def _reference_errors(n_rows, sides, k_max, rng, reports, report):  # type: ignore
    points = as_points(rng.random((n_rows, len(sides))) * sides)
    start = choose_start(points, k_max, "k-means++", rng)
    errors = np.empty(k_max)
    for k in range(1, k_max + 1):
        errors[k - 1] = fit(points, k, rng, start[:k], effort=0, tol=TOL / k).inertia / n_rows
        if reports:
            report()
    return errors
