"""A finished clustering of a dataset."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from kmeans.core.checks import require_distinct
from kmeans.core.distances import distances
from kmeans.core.fitting import best_fit, nearest_centers, row_errors
from kmeans.data.dataset import Dataset, as_classes
from kmeans.data.preparing import Prepared
from kmeans.progress import Progress

FAR = 3  # a row is far away at this many times its cluster's root-mean-square distance


@dataclass(frozen=True, eq=False)
class Clustering:
    """Clusters count from 0 here and from 1 wherever they are shown. The largest comes first."""

    dataset: Dataset
    prepared: Prepared
    centers: np.ndarray  # (k, n_axes) in the space that was clustered
    labels: np.ndarray  # for each of `prepared.rows`
    distances: np.ndarray  # likewise, to the row's centre
    limits: np.ndarray  # (k,) the distance past which a row is far away

    @property
    def k(self) -> int:
        return len(self.centers)

    @property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.labels, minlength=self.k)

    @property
    def inertia(self) -> float:
        return float(np.einsum("i,i", self.distances, self.distances))

    @property
    def far(self) -> np.ndarray:
        return self.distances > self.limits[self.labels]

    def values(self, column: str) -> np.ndarray:
        """A column of numbers in the file's units, for the rows that took part. Gaps are NaN."""
        values = self.dataset.frame[column].to_numpy(dtype=float)
        return values if len(values) == len(self.labels) else values[self.prepared.rows]

    def cross_table(self, column: str) -> pd.DataFrame:
        """Rows counted by cluster (down) and by the column's classes (across)."""
        classes = as_classes(self.dataset.frame[column])
        codes, n_classes = classes.codes[self.prepared.rows], len(classes.categories)
        counts = np.bincount((self.labels * n_classes + codes)[codes >= 0], minlength=self.k * n_classes)
        return pd.DataFrame(counts.reshape(self.k, n_classes), columns=classes.categories)

    def typical(self, count: int) -> np.ndarray:
        """Each cluster's rows that are nearest its centre, as positions in `labels`."""
        members = [np.flatnonzero(self.labels == cluster) for cluster in range(self.k)]
        return np.concatenate([rows[_lowest(self.distances[rows], count)] for rows in members])

    def borderline(self, count: int) -> tuple[np.ndarray, np.ndarray]:
        """The rows that are most nearly as close to another centre, and that other cluster."""
        X, step = self.prepared.X, 1_000_000 // self.k
        lead, rival = np.empty(len(X)), np.empty(len(X), np.int32)
        for block in (slice(first, first + step) for first in range(0, len(X), step)):
            apart = distances(X[block], self.centers)
            rows = np.arange(len(apart))
            apart[rows, self.labels[block]] = np.inf
            rival[block] = apart.argmin(axis=1)
            lead[block] = -self.distances[block] / apart[rows, rival[block]]
        closest = _lowest(lead, count if self.k > 1 else 0)
        return closest, rival[closest]


def _lowest(values: np.ndarray, count: int) -> np.ndarray:
    few = np.argpartition(values, count)[:count] if count < len(values) else np.arange(len(values))
    return few[np.lexsort((few, values[few]))]


def order_by_size(labels: np.ndarray, k: int) -> np.ndarray:
    """The clusters from largest to smallest. Equal sizes go in order of first appearance."""
    first_rows = [(labels == cluster).argmax() for cluster in range(k)]
    return np.lexsort((first_rows, -np.bincount(labels, minlength=k)))


@dataclass(frozen=True, eq=False)
class Placement:
    """A Clustering's own arrays, which can be cached without the data."""

    centers: np.ndarray
    labels: np.ndarray
    distances: np.ndarray
    limits: np.ndarray


def best_placement(X: np.ndarray, k: int, progress: Progress) -> Placement:
    require_distinct(X, k)
    best = best_fit(X, k, progress=progress)
    return place_rows(X, best.centers[order_by_size(best.labels, k)])


def place_rows(X: np.ndarray, centers: np.ndarray, limits: np.ndarray | None = None) -> Placement:
    labels = nearest_centers(X, centers)
    errors = row_errors(X, centers, labels)
    if limits is None:  # a tiny cluster says little about its own spread, so the overall one is the floor
        sizes = np.bincount(labels, minlength=len(centers)).clip(1)
        limits = FAR * np.sqrt(np.maximum(np.bincount(labels, errors, len(centers)) / sizes, errors.mean()))
    return Placement(centers, labels, np.sqrt(errors), limits)
