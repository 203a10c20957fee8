"""What the report cites in defence of a clustering."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kmeans.data.checkup import far_values, repeated_columns
from kmeans.progress import Progress, stage
from kmeans.results.clustering import Clustering
from kmeans.selection.sampling import scored_rows
from kmeans.selection.scores import silhouette_table
from kmeans.selection.segments import Recommendation, with_table
from kmeans.selection.stability import Refit, refit_k_means, stability_of


@dataclass(frozen=True, eq=False)
class Evidence:
    notes: tuple[str, ...]  # on reading, grouping and leaving out
    findings: tuple[str, ...]  # of the check-up
    recommendation: Recommendation  # its k need not be the clustering's
    verdict: str  # the reason that `choose_k` gave
    method: str  # as the reader should see it named
    silhouettes: np.ndarray  # (k + 1,) each cluster's mean, then all rows'; NaN where not defined
    stability: np.ndarray  # (k,)
    within: np.ndarray  # (k,) sums of squares about each centre
    total: float  # about the overall mean

    @property
    def explained(self) -> float:
        return max(0.0, 1 - float(self.within.sum()) / self.total) if self.total else 0.0


def gather_evidence(
    clustering: Clustering,
    recommendation: Recommendation,
    notes: Sequence[str] = (),
    verdict: str = "",
    method: str = "k-means",
    refit: Refit = refit_k_means,
    progress: Progress | None = None,
) -> Evidence:
    prepared, X, labels, k = clustering.prepared, clustering.prepared.X, clustering.labels, clustering.k
    rows = scored_rows(X, 0)
    scores = silhouette_table(X[rows], labels[rows][None], stage(progress, 0, 0.3))[0]
    with np.errstate(invalid="ignore"):
        means = np.bincount(labels[rows], scores, k) / np.bincount(labels[rows], minlength=k)
    mean, step = X.mean(axis=0), max(1, 1_000_000 // X.shape[1])
    findings = [*repeated_columns(prepared)[:3], *far_values(clustering.dataset.frame, prepared)[:3]]
    return Evidence(
        tuple(notes),
        tuple(map(str, findings)),
        with_table(X, recommendation, progress=stage(progress, 0.3, 0.6)),
        verdict,
        method,
        np.append(means, scores.mean()),
        stability_of(X, labels, k, refit, progress=stage(progress, 0.6, 1)),
        np.bincount(labels, np.square(clustering.distances), k),
        float(sum(np.square(X[first : first + step] - mean).sum() for first in range(0, len(X), step))),
    )
