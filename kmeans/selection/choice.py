"""`choose_k`: the verdict in words, with its groups and with k-means' scores for each k."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from kmeans.core.checks import as_count, as_points
from kmeans.core.fitting import nearest_centers
from kmeans.methods.grouping import Grouping, Method
from kmeans.progress import Progress, stage
from kmeans.selection import wording
from kmeans.selection.contest import LARGEST, is_balanced
from kmeans.selection.gap import gap_statistic
from kmeans.selection.sampling import scored_rows
from kmeans.selection.scores import calinski_harabasz, silhouette_table
from kmeans.selection.sweep import Sweep, sweep
from kmeans.selection.verdict import Verdict, find_groups

SILHOUETTE_TIE = 0.01


@dataclass(frozen=True, eq=False)
class Choice:
    verdict: Verdict
    grouping: Grouping  # the groups that the verdict means
    scores: pd.DataFrame  # by k: inertia, silhouette, calinski_harabasz, gap, gap_error; NaN if not defined
    centers: dict[int, np.ndarray]  # of k-means' best fit for each k, which is what the scores describe
    runner_up: int | None  # for k = 1, the best k to segment by
    headline: str  # a few words, with no full stop
    reasons: tuple[str, ...]  # sentences: why this k and, unless it is k-means, why this method
    notes: tuple[str, ...]

    @property
    def k(self) -> int:
        """1 means no clear clusters."""
        return self.verdict.k

    @property
    def method(self) -> Method:
        return self.verdict.method

    @property
    def confidence(self) -> str:
        return self.verdict.confidence

    @property
    def labels(self) -> np.ndarray:
        return self.grouping.labels

    @property
    def reason(self) -> str:
        """The k and why, as one text."""
        text = " ".join(self.reasons)
        return f"k = {self.k}: {text[0].lower()}{text[1:]}"


def choose_k(
    X: ArrayLike,
    k_max: int | None = None,
    seed: int = 0,
    progress: Progress | None = None,
    verdict: Verdict | None = None,
    fits: Sweep | None = None,
) -> Choice:
    """Suggest how many groups the rows of `X` form, and which method finds them. The columns are not scaled.

    With no `k_max`, the range is 10 and widens by itself. `progress` is told the share done, 0 to 1, on the
    calling thread, and may raise to stop the work. A `verdict` from `find_groups` and the `fits` of
    `sweep`, if they are at hand for the same rows, are used as they are.
    """
    X, seed = as_points(X), as_count(seed, "seed", 0)
    verdict = verdict or find_groups(X, k_max, seed, stage(progress, 0, 0.1))
    k_max = verdict.k_max if k_max is None else as_count(k_max, "k_max")
    fits = fits or sweep(X, k_max, seed, stage(progress, 0.1, 0.7))
    top = len(fits.inertia)
    grouping = verdict.grouping(X, stage(progress, 0.7, 0.7))

    sample = as_points(X[scored_rows(X, seed)].astype(np.float64))
    labelings = np.array([nearest_centers(sample, centers) for centers in fits.centers.values()])
    silhouette = silhouette_table(sample, labelings, stage(progress, 0.7, 0.85)).mean(axis=1)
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

    runner_up = _runner_up(verdict.k, scores["silhouette"].dropna().to_dict(), labelings)
    notes = wording.score_notes(verdict, scores, runner_up)
    notes += wording.range_notes(verdict, top, k_max, len(X), len(sample))
    if progress:
        progress(1.0)
    return Choice(
        verdict=verdict,
        grouping=grouping,
        scores=scores,
        centers=fits.centers,
        runner_up=runner_up,
        headline=wording.headline(verdict),
        reasons=wording.reasons(verdict),
        notes=tuple(notes),
    )


def _runner_up(k: int, silhouette: dict[int, float], labelings: np.ndarray) -> int | None:
    """The smallest other k with about the best silhouette, and if possible with no tiny or huge cluster."""
    others = [other for other in silhouette if other != k]
    others = [
        other for other in others if np.bincount(labelings[other - 1]).max() <= LARGEST * labelings.shape[1]
    ] or others
    others = [other for other in others if is_balanced(labelings[other - 1], other)] or others
    best = max((silhouette[other] for other in others), default=0.0)
    return next((other for other in others if silhouette[other] >= best - SILHOUETTE_TIE), None)
