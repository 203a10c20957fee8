"""`choose_k`: fit each k, score the fits, and give one verdict."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from kmeans.core.checks import as_count, as_points, distinct_rows
from kmeans.core.fitting import nearest_centers
from kmeans.progress import Progress, stage
from kmeans.selection.gap import gap_statistic
from kmeans.selection.sampling import scored_rows
from kmeans.selection.scores import calinski_harabasz, silhouette_table
from kmeans.selection.sweep import sweep
from kmeans.selection.valleys import measure_valleys
from kmeans.selection.verdict import decide
from kmeans.selection.wording import range_notes, reason, score_notes


@dataclass(frozen=True, eq=False)
class Choice:
    k: int  # 1 means no clear clusters
    scores: pd.DataFrame  # by k: inertia, silhouette, calinski_harabasz, gap, gap_error; NaN if not defined
    reason: str  # a sentence: the k and why
    confidence: str  # "clear", "likely" or "weak"
    runner_up: int | None  # for k = 1, the best k to segment by
    notes: tuple[str, ...]
    centers: dict[int, np.ndarray]  # of the fit for each k


def choose_k(X: ArrayLike, k_max: int = 10, seed: int = 0, progress: Progress | None = None) -> Choice:
    """Suggest how many clusters, from 1 to `k_max`, the rows of `X` form. The columns are not scaled.

    `progress` is told the share done, 0 to 1, on the calling thread. It may raise to stop the work.
    """
    X, k_max, seed = as_points(X), as_count(k_max, "k_max"), as_count(seed, "seed", 0)
    top = len(distinct_rows(X, k_max))
    fits = sweep(X, top, seed, stage(progress, 0, 0.7))
    valleys = measure_valleys(X, fits.centers, seed, stage(progress, 0.7, 0.75))

    sample = as_points(X[scored_rows(X, seed)].astype(np.float64))
    labelings = np.array([nearest_centers(sample, centers) for centers in fits.centers.values()])
    silhouette = silhouette_table(sample, labelings, stage(progress, 0.75, 0.85)).mean(axis=1)
    gap, gap_error = gap_statistic(sample, fits.inertia / len(X), seed, stage(progress, 0.85, 1))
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

    verdict = decide(scores, valleys, len(X), int(np.count_nonzero(np.ptp(sample, axis=0))))
    notes = score_notes(verdict, scores, valleys) + range_notes(verdict, top, k_max, len(X), len(sample))
    if progress:
        progress(1.0)
    return Choice(
        k=verdict.k,
        scores=scores,
        reason=reason(verdict, scores, valleys),
        confidence=verdict.confidence,
        runner_up=verdict.runner_up,
        notes=tuple(notes),
        centers=fits.centers,
    )
