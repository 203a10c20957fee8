"""Six methods on the same rows: our three, and three of scikit-learn's for contrast."""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.spatial.distance import pdist, squareform
from sklearn import cluster, config_context

from kmeans.core.checks import as_points, distinct_rows, require_distinct
from kmeans.methods import METHODS, fit_method
from kmeans.progress import Progress
from kmeans.selection.sampling import sample_rows
from kmeans.wording import counted, rounded, share

MOST_ROWS, MOST_CELLS = 2_000, 200_000  # every pair of rows is measured
NEIGHBOURS = 10
NOISE = -1
_IDEAS = {
    "k-means": "Each point joins the nearest centre.",
    "mixture": "Bells of any width and tilt.",
    "joined": "Small cells, joined where they touch.",
}

# Groups that lie well apart make a graph in pieces, which is the easy case.
warnings.filterwarnings("ignore", "Graph is not fully connected", module="sklearn")


@dataclass(frozen=True, eq=False)
class Attempt:
    title: str
    labels: np.ndarray  # NOISE for a row in no cluster
    how: str


def tried_rows(X: np.ndarray, k: int) -> np.ndarray:
    """All the rows, or a sample with k distinct ones."""
    require_distinct(X, k)
    rows = sample_rows(len(X), max(5 * k, 200, min(MOST_ROWS, MOST_CELLS // X.shape[1])))
    return rows if len(distinct_rows(as_points(X[rows]), k)) == k else np.union1d(rows, distinct_rows(X, k))


def try_each(X: np.ndarray, k: int, progress: Progress) -> list[Attempt]:
    attempts = []
    for method, title in METHODS.items():
        attempts.append(Attempt(title, fit_method(X, k, method).labels, _IDEAS[method]))
        progress(len(attempts) / 6)
    apart = squareform(pdist(X))
    for contrast in (lambda: dbscan(apart, k, X.shape[1]), lambda: _ward(X, k), lambda: _spectral(apart, k)):
        attempts.append(contrast())
        progress(len(attempts) / 6)
    return attempts


def dbscan(apart: np.ndarray, k: int, n_features: int) -> Attempt:
    """It takes a radius and no k. So it gets the radius that puts most rows in k clusters of some size."""
    n_rows = len(apart)
    crowd = max(1, min(2 * n_features + 1, 10, n_rows // (2 * k)))
    reaches = np.partition(apart, crowd - 1, axis=1)[:, crowd - 1]
    least = apart.min(initial=apart.max() or 1.0, where=apart > 0) / 2
    radii = np.geomspace(max(np.median(reaches), least), 2 * max(reaches.max(), least), 20)

    def fault(labels: np.ndarray) -> tuple[int, int]:
        sizes = np.sort(np.bincount(labels[labels != NOISE]))
        return abs(int((sizes >= n_rows / (20 * k)).sum()) - k), n_rows - int(sizes[-k:].sum())

    fits = {}
    for radius in sorted({float(f"{radius:.2g}") for radius in radii}):
        with config_context(assume_finite=True):
            fits[radius] = labels = cluster.DBSCAN(
                radius, min_samples=crowd, metric="precomputed"
            ).fit_predict(apart)
        if labels.min() > NOISE and labels.max() < k:  # a wider radius could only merge these
            break
    radius, labels = min(fits.items(), key=lambda fit: fault(fit[1]))
    noise = f", {share(np.mean(labels == NOISE))} noise" if NOISE in labels else ""
    found = counted(int(labels.max()) + 1, "cluster")
    return Attempt("DBSCAN", labels, f"{crowd} points within {rounded(radius, 2)}: {found}{noise}.")


def _ward(X: np.ndarray, k: int) -> Attempt:
    labels = cluster.AgglomerativeClustering(k).fit_predict(X) if 1 < k < len(X) else np.arange(len(X)) % k
    return Attempt("Ward", labels, "Merges what adds least inertia.")


def _spectral(apart: np.ndarray, k: int) -> Attempt:
    n_rows = len(apart)
    count = max(1, min(NEIGHBOURS, n_rows // k - 1))
    if k in (1, n_rows):  # there is only one answer, and scikit-learn refuses to look for it
        labels = np.arange(n_rows) % k
    else:
        links = np.zeros_like(apart)
        np.put_along_axis(links, np.argpartition(apart, count, axis=1)[:, : count + 1], 0.5, axis=1)
        model = cluster.SpectralClustering(k, affinity="precomputed", random_state=0)
        labels = model.fit_predict(csr_array(links + links.T))
    return Attempt("Spectral", labels, f"Cuts a graph of {counted(count, 'nearest neighbour')}.")
