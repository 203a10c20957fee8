"""Compiling all that the app runs, before a page has to wait for it: `python -m kmeans.warming`."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np

from kmeans.core.checks import NO_WEIGHTS, as_points
from kmeans.core.distances import distances, row_errors
from kmeans.core.fitting import LARGE, MANY, best_fit, fit, nearest_centers
from kmeans.core.plus_plus import SIFT_DENSE, plus_plus_rows
from kmeans.core.search import SMALL
from kmeans.core.starts import STARTS
from kmeans.core.tracing import trace


def compile_engine() -> None:
    """Take float64 data down each of the engine's ways, in the order in which the app needs them.

    The machine code goes to the cache on disk, so this serves other processes too, and is quick next time.
    """
    rng = np.random.default_rng(0)
    shapes = (60, 2), (20_000, 16), (SMALL, LARGE // (SMALL * MANY))
    small, long, wide = (as_points(rng.random(shape)) for shape in shapes)
    centers = small[:3].copy()
    for start in STARTS:
        trace(small, 3, start)
    distances(small, centers)
    row_errors(small, centers, nearest_centers(small, centers))
    best_fit(small, 3)
    fit(long, 8, rng, max_iter=1)
    fit(long, 2, rng, np.zeros((2, 16)), effort=0, max_iter=1)  # with a cluster to refill
    fit(wide, MANY, rng, max_iter=1)  # with bounds, and with moves of single rows
    plus_plus_rows(wide, NO_WEIGHTS, rng.random((2, SIFT_DENSE)))


def compile_everything() -> None:
    from kmeans.methods import METHODS, fit_method
    from kmeans.results.painting import nearest_colors
    from kmeans.selection import choose_k
    from kmeans.selection.segments import recommend

    compile_engine()
    rng = np.random.default_rng(0)
    for X in (rng.random((200, 2)), rng.random((6_000, 45))):
        choose_k(X, 3)
        recommend(X, 1)
        for method in METHODS:
            fit_method(X, 2, method)
    nearest_colors(np.zeros((2, 2, 3), np.uint8), np.zeros((2, 3), np.uint8))


def compile_aside() -> subprocess.Popen:
    """In another process, which leaves this one's compiler to the first picture, and fills the cache on disk."""
    return subprocess.Popen([sys.executable, "-m", __name__], cwd=Path(__file__).parent.parent)


if __name__ == "__main__":
    if hasattr(os, "nice"):
        os.nice(10)
    compile_everything()
