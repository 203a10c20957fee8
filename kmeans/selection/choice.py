"""`choose_k`: fit each k, score the fits, and give one verdict."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from kmeans.core.checks import as_count, as_points, distinct_rows
from kmeans.core.fitting import nearest_centers
from kmeans.selection.gap import gap_statistic
from kmeans.selection.sampling import Progress, scored_rows, stage
from kmeans.selection.scores import calinski_harabasz, silhouette_table
from kmeans.selection.sweep import sweep
from kmeans.selection.valleys import weakest


@dataclass(frozen=True, eq=False)
class Choice:
    k: int  # 1 means no clear clusters
    scores: pd.DataFrame  # by k: inertia, silhouette, calinski_harabasz, gap, gap_error; NaN if not defined
    reason: str
    confidence: str  # "clear", "likely" or "weak"
    runner_up: int | None  # for k = 1, the best k to segment by
    notes: tuple[str, ...]
    centers: dict[int, np.ndarray]


def choose_k(X: ArrayLike, k_max: int = 10, seed: int = 0, progress: Progress | None = None) -> Choice:
    X, k_max, seed = as_points(X), as_count(k_max, "k_max"), as_count(seed, "seed", 0)
    top = len(distinct_rows(X, k_max))
    fits = sweep(X, top, seed, stage(progress, 0, 0.7))
    sample = as_points(X[scored_rows(X, seed)].astype(np.float64))
    labelings = np.array([nearest_centers(sample, centers) for centers in fits.centers.values()])
    silhouette = silhouette_table(sample, labelings, stage(progress, 0.7, 0.8)).mean(axis=1)
    gap, gap_error = gap_statistic(sample, fits.inertia / len(X), seed, stage(progress, 0.8, 1))
    scores = pd.DataFrame(
        {
            "inertia": fits.inertia,
            "silhouette": silhouette,
            "calinski_harabasz": calinski_harabasz(fits.inertia, len(X)),
            "gap": gap,
            "gap_error": gap_error,
        },
        index=pd.RangeIndex(1, top + 1, name="k"),
    )
    parted = [k for k in range(2, top + 1) if weakest(sample, fits.centers[k], labelings[k - 1]) > 1]
    k = max([1, *parted], key=lambda k: gap[k - 1])
    others = scores["silhouette"].drop(k).dropna()
    reason = f"k = {k}: the rows thin out between all {k} clusters." if k > 1 else "No clear clusters."
    return Choice(
        k, scores, reason, "likely", int(others.idxmax()) if len(others) else None, (), fits.centers
    )
