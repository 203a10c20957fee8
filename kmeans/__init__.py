"""K-Means Lab: see k-means run, and use it.

Each public name loads on first use, so that `import kmeans` costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from kmeans.data.reading import read_table
    from kmeans.estimator import KMeans
    from kmeans.interface import analyze, load
    from kmeans.notebook import trace
    from kmeans.selection.choice import choose_k

__all__ = ["KMeans", "analyze", "choose_k", "load", "read_table", "trace"]

_HOMES = {
    "KMeans": "kmeans.estimator",
    "analyze": "kmeans.interface",
    "load": "kmeans.interface",
    "choose_k": "kmeans.selection.choice",
    "read_table": "kmeans.data.reading",
    "trace": "kmeans.notebook",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'kmeans' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
