"""Compiling the engine before anyone waits for it."""

import numpy as np

from kmeans.core.checks import as_points
from kmeans.core.distances import distances, row_errors
from kmeans.core.fitting import best_fit, fit, nearest_centers
from kmeans.core.starts import STARTS
from kmeans.core.tracing import trace


def compile_ahead() -> None:
    """Take float64 data down each of the engine's ways, in the order in which the app needs them.

    The machine code goes to the cache on disk, so this serves other processes too, and is quick next time.
    """
    rng = np.random.default_rng(0)
    small, long, wide = (as_points(rng.random(shape)) for shape in [(60, 2), (20_000, 16), (900, 1000)])
    centers = small[:3].copy()
    for start in STARTS:
        trace(small, 3, start)
    distances(small, centers)
    row_errors(small, centers, nearest_centers(small, centers))
    best_fit(small, 3)
    fit(long, 8, rng, max_iter=1)
    fit(long, 2, rng, np.zeros((2, 16)), effort=0, max_iter=1)  # with a cluster to refill
    fit(wide, 55, rng, max_iter=1)
