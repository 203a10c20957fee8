"""Samples that stand in for data too large to search."""

import numpy as np

from kmeans.core.bounds import Bounds
from kmeans.core.checks import take_rows
from kmeans.core.lloyd import assign, begin, measure
from kmeans.core.means import MASS
from kmeans.core.sparse import Points, Sparse
from kmeans.core.starts import choose_start


def start_from_sample(X: Points, n_clusters: int, size: int, rng: np.random.Generator) -> np.ndarray:
    """k-means++ reads every row for each pick, which on wide data takes longer than all the rest."""
    sample = take_rows(X, rng.integers(X.shape[0], size=size)) if size < X.shape[0] else X
    return choose_start(sample, n_clusters, "k-means++", rng, greedy=True)


def coreset(
    X: Points, weights: np.ndarray, n_clusters: int, size: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """A weighted sample that stands in for all rows, and keeps the outliers and small groups among them.

    O. Bachem, M. Lucic and A. Krause, "Practical coreset constructions for machine learning", 2017.
    """
    start = start_from_sample(X, n_clusters, size // 4, rng)
    state = begin(X, weights, start, Bounds(X, start, keep=False) if isinstance(X, Sparse) else None)
    assign(state, with_fall=False, refill=False)
    chances = state.margins  # no longer needed as margins
    chances *= 0.3 * size / (measure(state, chances) or 1.0)
    masses = np.maximum(state.sums[:, MASS], 1e-300)
    shares = (size * (0.5 / masses.sum() + 0.2 / (n_clusters * masses)))[state.labels]
    chances += shares * weights if len(weights) else shares
    rows = np.flatnonzero(rng.random(out=shares) < chances)
    return take_rows(X, rows), (weights[rows] if len(weights) else 1.0) / np.minimum(chances[rows], 1.0)
