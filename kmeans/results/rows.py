"""What each of the user's rows is given: its cluster, name, distance and flags."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from kmeans.results.clustering import Clustering


def row_results(clustering: Clustering, names: Sequence[str]) -> dict[str, object]:
    """Cluster, name, distance and flags for every row of the table, blank where it took no part."""
    n_rows, rows = len(clustering.dataset.frame), clustering.prepared.rows
    labels, distance = np.full(n_rows, -1), np.full(n_rows, np.nan)
    labels[rows], distance[rows] = clustering.labels, clustering.distances
    return {
        "cluster": pd.arrays.IntegerArray(labels + 1, labels < 0),
        "name": pd.array([*names, ""], dtype="str").take(labels),
        "distance": distance,
        "flags": _flags(clustering, labels >= 0),
    }


def _flags(clustering: Clustering, assigned: np.ndarray) -> np.ndarray:
    prepared, flags = clustering.prepared, np.full(len(assigned), "", dtype=object)

    def add(rows: np.ndarray, flag: str) -> None:
        flags[rows] += np.where(flags[rows] == "", flag, f"; {flag}").astype(object)

    add(np.flatnonzero(~assigned), "not assigned: missing values")
    for column, rows in prepared.gaps.items():
        add(rows[assigned[rows]], f"filled: {column}")
    for column, rows in prepared.unknown.items():
        add(rows, f"new category: {column}")
    add(prepared.rows[clustering.far], "far from its centre")
    return flags
