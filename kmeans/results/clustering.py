"""A finished clustering of a dataset."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from kmeans.core.distances import distances, row_errors
from kmeans.core.starts import group_means
from kmeans.data.dataset import Dataset, as_classes
from kmeans.data.preparing import Prepared
from kmeans.methods import CenterRule, JoinedRule, Method, MixtureRule, Rule

FAR = 3  # a row is far away at this many times its cluster's root-mean-square distance


@dataclass(frozen=True, eq=False)
class Placement:
    """Where each row of a matrix went. Clusters count from 0 here and from 1 wherever they are shown."""

    rule: Rule
    centers: np.ndarray  # (k, n_axes) the clusters' means, in the space that was clustered
    labels: np.ndarray  # by the rule, so not always the nearest centre's
    distances: np.ndarray  # to the row's centre
    limits: np.ndarray  # (k,) the distance past which a row is far away
    cut_short: bool = field(default=False, kw_only=True)  # the fit stopped at its limit of rounds


@dataclass(frozen=True, eq=False)
class Clustering(Placement):
    """A placement of `prepared.rows`, with the table that they are rows of. The largest cluster comes first."""

    dataset: Dataset
    prepared: Prepared

    @property
    def method(self) -> Method:
        return (
            "mixture"
            if isinstance(self.rule, MixtureRule)
            else "joined"
            if isinstance(self.rule, JoinedRule)
            else "k-means"
        )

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

    @property
    def marks(self) -> np.ndarray:
        """Where a picture numbers each cluster. A ring's mean is not on the ring, so a member stands in."""
        return (
            self.prepared.X[self.typical(1)] if self.method == "joined" and self.sizes.all() else self.centers
        )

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
        """The rows that are most nearly as close to another cluster, and that cluster."""
        X, step = self.prepared.X, max(1_000, 100_000 // self.k)
        lead, rival = np.empty(len(X)), np.empty(len(X), np.int32)
        for block in (slice(first, first + step) for first in range(0, len(X), step)):
            apart = self._remoteness(X[block])
            rows = np.arange(len(apart))
            own = apart[rows, self.labels[block]]
            apart[rows, self.labels[block]] = np.inf
            rival[block] = apart.argmin(axis=1)
            lead[block] = -own / apart[rows, rival[block]].clip(1e-300)
        closest = _lowest(lead, count if self.k > 1 else 0)
        return closest, rival[closest]

    def _remoteness(self, X: np.ndarray) -> np.ndarray:
        """(n_rows, k) how far each row is from each cluster, as the method sees it."""
        rule = self.rule
        if isinstance(rule, MixtureRule):
            return 1 / rule.responsibilities(X)
        apart = distances(X, np.array(rule.centers, float))
        if isinstance(rule, CenterRule):
            return apart
        return np.column_stack([apart[:, rule.groups == group].min(axis=1) for group in range(self.k)])


def _lowest(values: np.ndarray, count: int) -> np.ndarray:
    few = np.argpartition(values, count)[:count] if count < len(values) else np.arange(len(values))
    return few[np.lexsort((few, values[few]))]


def order_by_size(labels: np.ndarray, k: int) -> np.ndarray:
    """The clusters from largest to smallest. Equal sizes go in order of first appearance."""
    first_rows = [(labels == cluster).argmax() for cluster in range(k)]
    return np.lexsort((first_rows, -np.bincount(labels, minlength=k)))


def place_rows(X: np.ndarray, rule: Rule, labels: np.ndarray) -> Placement:
    centers = rule.centers if isinstance(rule, CenterRule) else group_means(X, labels, rule.k)
    errors = row_errors(X, centers, labels)
    spreads = np.bincount(labels, errors, rule.k) / np.bincount(labels, minlength=rule.k).clip(1)
    # A tiny cluster says little about its own spread, so the overall one is the floor.
    return Placement(
        rule, centers, labels, np.sqrt(errors), FAR * np.sqrt(np.maximum(spreads, errors.mean()))
    )
