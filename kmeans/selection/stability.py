"""How well each cluster survives resampling.

C. Hennig, "Cluster-wise assessment of cluster stability", 2007.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from kmeans.core.checks import as_count, as_points, distinct_rows
from kmeans.core.fitting import fit, nearest_centers
from kmeans.errors import InputError
from kmeans.methods import Method, fit_method
from kmeans.progress import Progress, stage
from kmeans.selection.sampling import RESAMPLES, stream
from kmeans.threads import N_THREADS, in_parallel

N_RESAMPLES = 20
MOST_ROWS, MOST_CELLS = 5000, 500_000  # in the sample that stands in for large data
FEWEST_ROWS = 50  # that the sample keeps of a cluster, if it has so many
EFFORT = 0.1  # enough search that an unlucky start is not taken for an unstable cluster

# From rows, k, a generator and the rows' weights to a label for each row. It is called from several threads.
Refit = Callable[[np.ndarray, int, np.random.Generator, np.ndarray], np.ndarray]


def refit_k_means(X: np.ndarray, k: int, rng: np.random.Generator, weights: np.ndarray) -> np.ndarray:
    return fit(X, k, rng, weights=weights, effort=EFFORT, tol=1e-4).labels


def refit_by(method: Method) -> Refit:
    """Only k-means takes weights. The others get each drawn row once."""

    def refit(X: np.ndarray, k: int, rng: np.random.Generator, weights: np.ndarray) -> np.ndarray:
        return fit_method(X, len(distinct_rows(X, k)), method, int(rng.integers(2**31))).labels

    return refit_k_means if method == "k-means" else refit


def stability(
    X: ArrayLike, centers: ArrayLike, seed: int = 0, progress: Progress | None = None
) -> np.ndarray:
    """`stability_of` the clusters of rows that are nearest to each centre."""
    X, centers = as_points(X), as_points(centers, "The table of centres").astype(np.float64)
    if centers.shape[1] != X.shape[1]:
        raise InputError(f"The centres have {centers.shape[1]} columns, but the data has {X.shape[1]}.")
    return stability_of(X, nearest_centers(X, centers), len(centers), seed=seed, progress=progress)


def stability_of(
    X: np.ndarray,
    labels: np.ndarray,
    k: int,
    refit: Refit = refit_k_means,
    seed: int = 0,
    progress: Progress | None = None,
    n_resamples: int = N_RESAMPLES,
) -> np.ndarray:
    """For each cluster, 0 to 1: its mean Jaccard overlap with its best match in a fresh fit.

    Each fresh fit is of rows drawn with replacement. A cluster with no rows scores 0.
    """
    seed, report = as_count(seed, "seed", 0), stage(progress, 0, 1)
    report(0)
    rows, weights = _sample_clusters(labels, min(MOST_ROWS, MOST_CELLS // X.shape[1]), seed)
    sample = (X[rows], labels[rows].astype(np.intp), weights, k, refit)
    overlaps = []
    for first in range(0, n_resamples, N_THREADS):
        numbers = range(first, min(first + N_THREADS, n_resamples))
        overlaps += in_parallel(_overlaps, [(*sample, stream(seed, RESAMPLES, n)) for n in numbers])
        report(len(overlaps) / n_resamples)
    # A resample that drew none of a cluster's rows says nothing about it.
    return np.nansum(overlaps, axis=0) / np.isfinite(overlaps).sum(axis=0).clip(1)


def _sample_clusters(labels: np.ndarray, size: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """About `size` rows, with small clusters kept, and how many rows each stands for."""
    chances = np.maximum(size / len(labels), FEWEST_ROWS / np.bincount(labels).clip(1)).clip(max=1)[labels]
    rows = np.flatnonzero(stream(seed, RESAMPLES).random(len(labels)) < chances)
    return rows, 1 / chances[rows]


def _overlaps(
    X: np.ndarray, labels: np.ndarray, weights: np.ndarray, k: int, refit: Refit, rng: np.random.Generator
) -> np.ndarray:
    drawn, times = np.unique(rng.integers(len(X), size=len(X)), return_counts=True)
    fresh = refit(as_points(X[drawn]), k, rng, weights[drawn] * times)
    n_fresh = int(fresh.max()) + 1
    both = np.bincount(labels[drawn] * n_fresh + fresh, weights[drawn], k * n_fresh).reshape(k, n_fresh)
    before, after = both.sum(axis=1, keepdims=True), both.sum(axis=0)
    jaccard = both / (before + after - both).clip(1)
    return np.where(before[:, 0] > 0, jaccard.max(axis=1), np.nan)
