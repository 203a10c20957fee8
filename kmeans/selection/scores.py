"""The silhouette and the Calinski-Harabasz score."""

import numpy as np
from numba import uintp
from numpy.typing import ArrayLike

from kmeans.core.checks import as_count, as_points
from kmeans.core.compiled import whole
from kmeans.errors import InputError
from kmeans.progress import Progress, stage
from kmeans.selection.sampling import scored_rows
from kmeans.threads import N_THREADS, in_parallel

BLOCK_WORK = 50_000_000  # differences that a thread takes between two reports of progress


def calinski_harabasz(inertia: np.ndarray, n_rows: int) -> np.ndarray:
    """For k = 1, 2, ... from their inertias; NaN at k = 1 and where no inertia is left.

    T. Caliński and J. Harabasz, "A dendrite method for cluster analysis", 1974.
    """
    k = np.arange(1, len(inertia) + 1)
    with np.errstate(all="ignore"):
        scores = (inertia[0] - inertia) / inertia * (n_rows - k) / (k - 1)
    return np.where(np.isfinite(scores), scores, np.nan)


def silhouettes(X: ArrayLike, labels: ArrayLike, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """The rows scored, which on large data are a sample, and their silhouettes."""
    X, labels = as_points(X), np.asarray(labels)
    if labels.shape != (len(X),):
        raise InputError(f"The labels have shape {labels.shape}, but the data has {len(X)} rows.")
    rows = scored_rows(X, as_count(seed, "seed", 0))
    k = len(np.unique(labels))
    if k in (1, len(X)):
        why = "there is no other cluster to compare with" if k == 1 else "every row is alone in its cluster"
        raise InputError(f"The silhouette is not defined at k = {k}: {why}.")
    numbered = np.unique(labels[rows], return_inverse=True)[1]
    values = silhouette_table(X[rows], numbered[None], stage(None, 0, 1))[0]
    if np.isnan(values).any():
        raise InputError(
            f"The silhouette is not defined on the sample of {len(rows):,} rows: "
            f"they fall in {numbered.max() + 1:,} of the {k:,} clusters."
        )
    return rows, values


def silhouette_table(X: np.ndarray, labelings: np.ndarray, progress: Progress) -> np.ndarray:
    """Each row's silhouette in each clustering: (n_clusterings, n_rows), NaN where not defined.

    P. Rousseeuw, "Silhouettes", 1987. Each distance is taken once for all the clusterings: rows that
    share a cluster in every one form a cell, and a cluster's total is the sum of its cells' totals.
    """
    order = np.lexsort(labelings)
    ordered = labelings[:, order].astype(np.intp)
    starts = np.flatnonzero(np.r_[True, (ordered[:, 1:] != ordered[:, :-1]).any(axis=0)])
    cells, bounds = np.ascontiguousarray(ordered[:, starts].T), np.r_[starts, len(X)]
    sizes = np.array([np.bincount(labels, minlength=ordered.max() + 1) for labels in ordered])
    columns = np.ascontiguousarray(X[order].T, dtype=np.float64)

    values = np.empty(labelings.shape)
    step = max(1, min(BLOCK_WORK // X.size, -(-len(X) // N_THREADS)))
    calls = [
        (columns, cells, bounds, sizes, first, min(first + step, len(X)), values)
        for first in range(0, len(X), step)
    ]
    for done in range(0, len(calls), N_THREADS):
        progress(done / len(calls))
        in_parallel(_fill_silhouettes, calls[done : done + N_THREADS])
    n_clusters = np.count_nonzero(sizes, axis=1)
    values[(n_clusters == 1) | (n_clusters == len(X))] = np.nan
    return values[:, order.argsort()]


@whole
def _fill_silhouettes(
    columns: np.ndarray,  # (n_features, n_rows) with each cell's rows together
    cells: np.ndarray,  # (n_cells, n_clusterings) the cell's cluster
    bounds: np.ndarray,  # (n_cells + 1,) the cell's first row
    sizes: np.ndarray,  # (n_clusterings, n_clusters)
    first: int,
    last: int,
    values: np.ndarray,
) -> None:
    n_features, n_rows = columns.shape
    apart, totals, home = np.empty(n_rows), np.empty(sizes.shape), 0
    for row in range(first, last):
        apart.fill(0.0)
        for column in range(n_features):
            own = columns[column, row]
            for other in range(n_rows):
                apart[other] += (columns[column, other] - own) ** 2
        for other in range(n_rows):
            apart[other] = np.sqrt(apart[other])

        totals.fill(0.0)
        for cell in range(len(cells)):
            total = 0.0
            for other in range(uintp(bounds[cell]), uintp(bounds[cell + 1])):
                total += apart[other]
            for clustering in range(len(sizes)):
                totals[clustering, uintp(cells[cell, clustering])] += total

        while bounds[home + 1] <= row:
            home += 1
        for clustering in range(len(sizes)):
            cluster, outside = cells[home, clustering], np.inf
            for rival in range(sizes.shape[1]):
                if rival != cluster and sizes[clustering, rival]:
                    outside = min(outside, totals[clustering, rival] / sizes[clustering, rival])
            mates = sizes[clustering, cluster] - 1
            inside = totals[clustering, cluster] / max(mates, 1)
            larger = max(inside, outside)
            values[clustering, row] = (outside - inside) / larger if mates and larger else 0.0
