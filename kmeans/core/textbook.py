"""Lloyd's algorithm as a textbook gives it (S. Lloyd, "Least squares quantization in PCM", 1982).

The Learn page prints this listing, the By hand page runs it on fractions, and the tests hold the
engine against it.
"""

from collections.abc import Iterator

import numpy as np


def half_steps(X: np.ndarray, centers: np.ndarray) -> Iterator[tuple]:
    """Yield (kind, centers, labels, inertia) after each assign and each update."""
    previous = np.full(len(X), -1)
    while True:
        # Assign: each point joins its nearest centre. A tie goes to the first.
        squared = ((X[:, None] - centers) ** 2).sum(axis=2)  # (points, centres)
        labels = squared.argmin(axis=1)
        yield "assign", centers, labels, squared.min(axis=1).sum()
        if (labels == previous).all():
            return
        previous = labels

        # Update: each centre moves to the mean of its points. An empty one stays.
        centers = centers.copy()
        for cluster in np.unique(labels):
            centers[cluster] = X[labels == cluster].mean(axis=0)
        yield "update", centers, labels, ((X - centers[labels]) ** 2).sum()
