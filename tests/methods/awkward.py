"""Data that every method, and the verdict, must cope with."""

import numpy as np


def blobs(n_rows=150, n_features=2):
    rng = np.random.default_rng(0)
    truth = rng.choice(3, n_rows, p=[0.5, 0.3, 0.2])
    return rng.normal(size=(n_rows, n_features)) + 12 * truth[:, None], truth


RNG = np.random.default_rng(0)
AWKWARD = {
    "one group": (blobs()[0], 1),
    "one row": ([[1, 2]], 1),
    "identical rows": ([[1, 2]] * 30, 1),
    "three rows": ([[0, 0], [1, 0], [5, 5]], 3),
    "three rows in two": ([[0, 0], [1, 0], [5, 5]], 2),
    "a row each": (RNG.normal(size=(40, 3)), 40),
    "one column": (blobs(n_features=1)[0], 3),
    "copies": (np.repeat([[0, 0], [1, 0], [5, 5], [5, 6]], [50, 1, 20, 2], axis=0), 4),
    "rare distinct rows": (np.r_[np.zeros(60_000), 1, 2], 3),
    "constant and yes-or-no": (np.c_[blobs()[0], np.full(150, 0.1), RNG.integers(2, size=150)], 5),
    "only yes-or-no": (RNG.integers(2, size=(400, 6)), 7),
    "2,000 columns": (blobs(60, 2000)[0], 3),
    "float32": (blobs()[0].astype(np.float32), 3),
    "a far outlier": ([0, 1, 10, 11, 1e12], 3),
    "near and far": ([0, 1e-9, 1e12], 3),
    "huge": (blobs()[0] * 1e130, 3),
    "tiny": (blobs()[0] * 1e-130, 3),
}
