"""Seeded samples, which bound the work on large data."""

import numpy as np

ROWS, REFERENCES, RESAMPLES = 0, 1, 3  # each use of chance has a stream of its own


def stream(seed: int, *purpose: int) -> np.random.Generator:
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=purpose))


def sample_rows(n_rows: int, size: int, seed: int = 0) -> np.ndarray:
    """The indices, in order, of all rows or of `size` of them."""
    if n_rows <= size:
        return np.arange(n_rows)
    return np.sort(stream(seed, ROWS).choice(n_rows, size, replace=False))


def scored_rows(X: np.ndarray, seed: int) -> np.ndarray:
    """The rows behind the silhouette and the gap. Every pair is measured, so wide data gets fewer."""
    return sample_rows(len(X), 5000 if X.shape[1] <= 50 else 2000 if X.shape[1] <= 1000 else 1000, seed)
