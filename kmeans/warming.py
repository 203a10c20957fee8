"""Compiling all that the app runs, before a page has to wait for it: `python -m kmeans.warming`."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np

from kmeans.core.ahead import compile_ahead


def compile_everything() -> None:
    from kmeans.methods import METHODS, fit_method
    from kmeans.results.painting import nearest_colors
    from kmeans.selection import choose_k
    from kmeans.selection.segments import recommend

    compile_ahead()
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
