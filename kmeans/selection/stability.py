"""How well each cluster survives resampling.

C. Hennig, "Cluster-wise assessment of cluster stability", 2007.
"""

import numpy as np
from numpy.typing import ArrayLike

from kmeans.core.checks import as_count, as_points
from kmeans.core.fitting import fit, nearest_centers
from kmeans.errors import InputError
from kmeans.progress import Progress, stage
from kmeans.selection.sampling import RESAMPLES, stream
from kmeans.threads import N_THREADS, in_parallel

N_RESAMPLES = 20
MOST_ROWS, MOST_CELLS = 5000, 500_000  # in the sample that stands in for large data
FEWEST_ROWS = 50  # that the sample keeps of a cluster, if it has so many
EFFORT = 0.1  # enough search that an unlucky start is not taken for an unstable cluster


def stability(
    X: ArrayLike, centers: ArrayLike, seed: int = 0, progress: Progress | None = None
) -> np.ndarray:
    """For each centre's cluster, 0 to 1: its mean Jaccard overlap with its best match in a fresh fit.

    Each fresh fit is of rows drawn with replacement. A cluster with no rows scores 0.
    """
    X, seed, report = as_points(X), as_count(seed, "seed", 0), stage(progress, 0, 1)
    centers = as_points(centers, "The table of centres").astype(np.float64)
    k, n_features = centers.shape
    if n_features != X.shape[1]:
        raise InputError(f"The centres have {n_features} columns, but the data has {X.shape[1]}.")
    report(0)
    labels = nearest_centers(X, centers)
    rows, weights = _sample_clusters(labels, min(MOST_ROWS, MOST_CELLS // n_features), seed)
    sample = (X[rows], labels[rows], weights, k)
    overlaps = []
    for first in range(0, N_RESAMPLES, N_THREADS):
        numbers = range(first, min(first + N_THREADS, N_RESAMPLES))
        overlaps += in_parallel(_overlaps, [(*sample, stream(seed, RESAMPLES, n)) for n in numbers])
        report(len(overlaps) / N_RESAMPLES)
    # A resample that drew none of a cluster's rows says nothing about it.
    return np.nansum(overlaps, axis=0) / np.isfinite(overlaps).sum(axis=0).clip(1)


def _sample_clusters(labels: np.ndarray, size: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """About `size` rows, with small clusters kept, and how many rows each stands for."""
    chances = np.maximum(size / len(labels), FEWEST_ROWS / np.bincount(labels).clip(1)).clip(max=1)[labels]
    rows = np.flatnonzero(stream(seed, RESAMPLES).random(len(labels)) < chances)
    return rows, 1 / chances[rows]


def _overlaps(
    X: np.ndarray, labels: np.ndarray, weights: np.ndarray, k: int, rng: np.random.Generator
) -> np.ndarray:
    drawn, times = np.unique(rng.integers(len(X), size=len(X)), return_counts=True)
    fresh = fit(as_points(X[drawn]), k, rng, weights=weights[drawn] * times, effort=EFFORT, tol=1e-4).labels
    both = np.bincount(labels[drawn] * k + fresh, weights[drawn], k * k).reshape(k, k)
    before, after = both.sum(axis=1, keepdims=True), both.sum(axis=0)
    jaccard = both / (before + after - both).clip(1)
    return np.where(before[:, 0] > 0, jaccard.max(axis=1), np.nan)
