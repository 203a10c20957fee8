"""What each method learns: a rule that gives any row its group. Rules can be saved."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from kmeans.core.checks import as_points
from kmeans.core.fitting import nearest_centers
from kmeans.errors import InputError
from kmeans.methods.bells import log_densities
from kmeans.threads import in_parallel

BLOCK_CELLS = 100_000  # of the data, that a thread takes at a time


@dataclass(frozen=True, eq=False)
class CenterRule:
    """k-means: a row belongs to the nearest centre."""

    centers: np.ndarray  # (k, n_features)

    def __post_init__(self) -> None:
        _check(self.centers, "centres", None, None)

    @property
    def k(self) -> int:
        return len(self.centers)

    @property
    def n_features(self) -> int:
        return self.centers.shape[1]

    def assign(self, X: ArrayLike) -> np.ndarray:
        return nearest_centers(_rows(X, self.n_features), np.array(self.centers, np.float64, order="C"))

    def reordered(self, order: np.ndarray) -> Self:
        """The same rule, with group `order[0]` first, and so on."""
        return type(self)(self.centers[order])


@dataclass(frozen=True, eq=False)
class MixtureRule:
    """A mixture: a row belongs to the bell that most likely gave it."""

    weights: np.ndarray  # (k,) each bell's share of the rows
    means: np.ndarray  # (k, n_features)
    covariances: np.ndarray  # (k, n_features, n_features); on wide data (k, n_features, 1), the diagonals

    def __post_init__(self) -> None:
        _check(self.means, "means", None, None)
        _check(self.weights, "weights", self.k)
        diagonal = self.covariances.shape[-1:] == (1,)
        _check(self.covariances, "covariances", self.k, self.n_features, 1 if diagonal else self.n_features)
        try:
            roots = self.covariances if diagonal else np.linalg.cholesky(self.covariances).diagonal(0, 1, 2)
        except np.linalg.LinAlgError:
            raise InputError("The rule's covariances must be positive definite.") from None
        if roots.min() <= 0 or self.weights.min() <= 0:
            raise InputError("The rule's weights and variances must be above 0.")

    @property
    def k(self) -> int:
        return len(self.means)

    @property
    def n_features(self) -> int:
        return self.means.shape[1]

    def assign(self, X: ArrayLike) -> np.ndarray:
        X, step = _rows(X, self.n_features), max(64, BLOCK_CELLS // max(self.n_features, self.k))
        blocks = [(X[first : first + step],) for first in range(0, len(X), step)]
        return np.concatenate(in_parallel(lambda rows: self._logs(rows).argmax(0).astype(np.int32), blocks))

    def responsibilities(self, X: ArrayLike) -> np.ndarray:
        """The chance that each row came from each bell: (n_rows, k)."""
        return as_shares(self._logs(_rows(X, self.n_features)))[0].T

    def reordered(self, order: np.ndarray) -> Self:
        return type(self)(self.weights[order], self.means[order], self.covariances[order])

    def _logs(self, X: np.ndarray) -> np.ndarray:
        return log_densities(np.array(X.T, np.float64, order="C"), self.weights, self.means, self.covariances)


@dataclass(frozen=True, eq=False)
class JoinedRule:
    """Joined cells: a row belongs to the group of the nearest cell."""

    centers: np.ndarray  # (n_cells, n_features)
    groups: np.ndarray  # (n_cells,) whole numbers

    def __post_init__(self) -> None:
        _check(self.centers, "cells", None, None)
        _check(self.groups, "groups", len(self.centers))
        used = np.unique(self.groups)
        if not np.array_equal(used, np.arange(len(used))):
            raise InputError("The rule's groups must be numbered from 0, with none left out.")

    @property
    def k(self) -> int:
        return int(self.groups.max()) + 1

    @property
    def n_features(self) -> int:
        return self.centers.shape[1]

    def assign(self, X: ArrayLike) -> np.ndarray:
        return self.groups.astype(np.int32)[CenterRule(self.centers).assign(X)]

    def reordered(self, order: np.ndarray) -> Self:
        return type(self)(self.centers, order.argsort()[self.groups.astype(np.intp)])


Rule = CenterRule | MixtureRule | JoinedRule


def as_shares(logs: np.ndarray) -> tuple[np.ndarray, float]:
    """From log densities, (k, n_rows), to each bell's share of each row and the mean log-likelihood."""
    logs = np.fmax(logs, -1e300)  # a row may be too far from a bell to square
    highest = logs.max(axis=0)
    shares = np.exp(np.maximum(logs - highest, -100))  # far smaller numbers are slow to compute with
    totals = shares.sum(axis=0)
    return shares / totals, float(np.mean(highest + np.log(totals)))


def _check(values: np.ndarray, name: str, *shape: int | None) -> None:
    """None stands for any length but 0."""
    lengths = zip(values.shape, shape, strict=False)
    if values.ndim != len(shape) or not all(got and wanted in (None, got) for got, wanted in lengths):
        raise InputError(f"The rule's {name} have the wrong shape: {values.shape}.")
    if values.dtype.kind not in "fiu" or not np.isfinite(values).all():
        raise InputError(f"The rule's {name} must be finite numbers.")


def _rows(X: ArrayLike, n_features: int) -> np.ndarray:
    X = as_points(X)
    if X.shape[1] != n_features:
        raise InputError(f"The groups were found in {n_features} columns, but the data has {X.shape[1]}.")
    return X
