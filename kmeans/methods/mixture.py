"""Soft k-means that grows into a Gaussian mixture.

A. Dempster, N. Laird and D. Rubin, "Maximum likelihood from incomplete data via the EM algorithm", 1977.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from kmeans.core.fitting import nearest_centers
from kmeans.methods.bells import log_densities, moments
from kmeans.methods.rules import MixtureRule, as_shares
from kmeans.progress import Progress

SOFT_ROUNDS, MOST_ROUNDS = 2, 100
# The rise of the log-likelihood for each row at which the bells have settled. Few rows can afford to wait
# out the level stretches that often come before a better answer.
TOL, SMALL_TOL, SMALL = 3e-4, 1e-5, 1000
FLOOR = 1e-3  # of a column's variance within the k-means clusters; no bell gets thinner
WIDE = 40  # columns, beyond which a bell may stretch along the columns but not turn


@dataclass(frozen=True, eq=False)
class MixtureStep:
    kind: Literal["start", "soft", "full"]  # until "full", the bells are round and alike
    weights: np.ndarray  # as in `MixtureRule`
    means: np.ndarray
    covariances: np.ndarray
    log_likelihood: float  # for each row, on average

    @property
    def rule(self) -> MixtureRule:
        """Gives any rows' labels and responsibilities at this step."""
        return MixtureRule(self.weights, self.means, self.covariances)


def grow_mixture(points: np.ndarray, centers: np.ndarray, progress: Progress) -> list[MixtureStep]:
    """Every step from k-means' centres to the last mixture in which each bell has a row."""
    steps = []
    for step in _steps(points, centers):
        steps.append(step)
        progress(len(steps) / (1 + SOFT_ROUNDS + MOST_ROUNDS))
    while len(steps) > 1 and not np.bincount(steps[-1].rule.assign(points), minlength=len(centers)).all():
        steps.pop()
    return steps


def earns_its_shapes(steps: list[MixtureStep], n_rows: int) -> bool:
    """Whether free bells fit better than round, equal ones by more than chance (G. Schwarz's criterion, 1978)."""
    k, n_features, width = steps[-1].covariances.shape
    n_numbers = k * (n_features * (width + 1) / 2 + 1) - 2  # that the free bells have more
    gain = steps[-1].log_likelihood - steps[: SOFT_ROUNDS + 1][-1].log_likelihood
    return bool(gain * n_rows > n_numbers * np.log(n_rows) / 2)


def _steps(points: np.ndarray, centers: np.ndarray) -> Iterator[MixtureStep]:
    """At the start each row's likeliest bell is its nearest centre."""
    k, n_features = centers.shape
    origin = np.median(points[:: len(points) // 100 + 1], axis=0).astype(
        np.float64
    )  # sums far from 0 lose digits
    columns = np.array((points - origin).T, np.float64, order="C")
    within = np.mean((points - centers[nearest_centers(points, centers)]) ** 2, axis=0)
    variance = within.mean() or FLOOR * _least_gap(centers) ** 2
    floor = FLOOR * np.where(within > 1e-12 * variance, within, variance)
    unit = np.eye(n_features) if n_features <= WIDE else np.ones((n_features, 1))

    weights, means, covariances = np.full(k, 1 / k), centers - origin, np.tile(variance * unit, (k, 1, 1))
    shares, likelihood = as_shares(log_densities(columns, weights, means, covariances))
    yield MixtureStep("start", weights, centers, covariances, likelihood)
    for number in range(SOFT_ROUNDS + MOST_ROUNDS):
        soft, before = number < SOFT_ROUNDS, likelihood
        masses, means, spreads = moments(columns, shares, full=n_features <= WIDE and not soft)
        if soft:
            variance = max(np.average(spreads.mean(axis=(1, 2)), weights=masses), floor.min())
            covariances = np.tile(variance * unit, (k, 1, 1))
        else:
            weights = masses / masses.sum()
            # The second term keeps a covariance positive definite through rounding.
            covariances = spreads + unit * (floor[:, None] + 1e-10 * spreads)
        shares, likelihood = as_shares(log_densities(columns, weights, means, covariances))
        yield MixtureStep("soft" if soft else "full", weights, means + origin, covariances, likelihood)
        if number > SOFT_ROUNDS and likelihood - before < (SMALL_TOL if len(points) <= SMALL else TOL):
            return


def _least_gap(centers: np.ndarray) -> float:
    """A scale for bells whose rows all lie on their centres."""
    gaps = np.diff(np.sort(centers, axis=0), axis=0)
    return float(gaps[gaps > 0].min()) if gaps.any() else 1.0
