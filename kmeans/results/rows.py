"""What each of the user's rows is given: its cluster, name, distance and flags."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from kmeans.data.dataset import Dataset
from kmeans.results.clustering import Clustering
from kmeans.results.profiles import beside

MAX_SHOWN_COLUMNS = 200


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


def row_names(dataset: Dataset, rows: np.ndarray) -> list[str]:
    """What to call some of the table's rows: by their names, or else "row 4"."""
    names = _labels(dataset, rows).tolist() if dataset.label else [""] * len(rows)
    return [name or f"row {row + 1:,}" for name, row in zip(names, rows.tolist(), strict=True)]


def _labels(dataset: Dataset, rows: np.ndarray) -> pd.Series:
    column = dataset.frame[dataset.label].iloc[rows]
    text = column.astype("str").fillna("")
    return text.str.removesuffix(".0") if column.dtype.kind == "f" else text


def members(clustering: Clustering, cluster: int | None = None, search: str = "") -> np.ndarray:
    """A cluster's rows, or all, from the most typical on, as positions in `labels`.

    `search` keeps those whose name holds that text, in either case. Rows with no names go by their numbers.
    """
    found = np.arange(len(clustering.labels))
    if cluster is not None:
        found = found[clustering.labels == cluster]
    if search := search.strip():
        dataset, rows = clustering.dataset, clustering.prepared.rows[found]
        if dataset.label:
            found = found[_labels(dataset, rows).str.contains(search, case=False, regex=False).to_numpy()]
        else:
            digits = search.lower().removeprefix("row").replace(",", "").strip()
            found = found[rows + 1 == (int(digits) if digits.isdecimal() and len(digits) < 15 else 0)]
    return found[np.argsort(clustering.distances[found], kind="stable")]


def member_table(clustering: Clustering, names: Sequence[str], positions: np.ndarray) -> pd.DataFrame:
    """Some rows to show: their names, clusters and distances, then their clustered and describing values."""
    dataset, rows, labels = (
        clustering.dataset,
        clustering.prepared.rows[positions],
        clustering.labels[positions],
    )
    columns = [name for name in dict.fromkeys(dataset.features + dataset.categories) if name != dataset.label]
    ours = {
        dataset.label or "row": row_names(dataset, rows) if dataset.label else rows + 1,
        "cluster": labels + 1,
        "name": np.array([*names], dtype=object)[labels],
        "distance": clustering.distances[positions].round(2),
    }
    return beside(dataset.frame.iloc[rows][columns[:MAX_SHOWN_COLUMNS]], ours, first=True)


def _flags(clustering: Clustering, assigned: np.ndarray) -> np.ndarray:
    prepared, flags = clustering.prepared, np.full(len(assigned), "", dtype=object)

    def add(rows: np.ndarray, flag: str) -> None:
        flags[rows] += np.where(flags[rows] == "", flag, f"; {flag}").astype(object)

    add(prepared.left_out, "left out")
    add(np.setdiff1d(np.flatnonzero(~assigned), prepared.left_out), "not assigned: missing values")
    for column, rows in prepared.gaps.items():
        add(rows[assigned[rows]], f"filled: {column}")
    for column, rows in prepared.unknown.items():
        add(rows, f"new category: {column}")
    for column, rows in prepared.capped.items():
        add(rows, f"capped: {column}")
    add(prepared.rows[clustering.far], "far from its centre")
    return flags
