"""Whether the rows thin out between clusters.

The rows of two clusters are laid along the line between their centres, and counted near each centre and
near the middle. A valley is a middle with fewer rows than the thinner end. A cut through one cloud has none.
"""

from dataclasses import dataclass

import numpy as np

from kmeans.core.checks import as_points
from kmeans.core.compiled import whole
from kmeans.core.distances import squared_distance
from kmeans.methods.rules import MixtureRule

PROBES = (0.0, 0.4, 0.5, 0.6, 1.0)  # where rows are counted: 0 is one centre and 1 the other
REACH = 0.28  # a row counts less the farther it is from a probe, and from here on not at all
MEAN_WEIGHT = 0.8  # of a counted row; a count's variance is the count times this
DEEP, DEEP_FLOOR = 1.75, 0.5  # a deep valley is this many standard errors strong, and at most this full
FEWEST_ROWS = 5  # a smaller cluster is a few stray rows, and has no density to speak of


@dataclass(frozen=True)
class Valleys:
    """Of one clustering. Strengths are in standard errors, and below 0 the middle is the fuller."""

    n_groups: int  # clusters other than those of stray rows; the rest describes these
    weakest: float = 0.0  # the strength of the least certain valley
    overall: float = 0.0  # of all the groups' weakest valleys together
    floor: float = 1.0  # the highest of the middles, as a share of its thinner end

    @property
    def is_deep(self) -> bool:
        return self.weakest >= DEEP and self.floor <= DEEP_FLOOR


def mixture_valleys(X: np.ndarray, rule: MixtureRule, labels: np.ndarray) -> Valleys:
    """The same, once the space is stretched so that the average bell is round."""
    average = np.average(rule.covariances, axis=0, weights=rule.weights)
    both = np.vstack([rule.means, X]) - rule.means[0]
    if average.shape[1] == 1:
        both /= np.sqrt(average.T)
    else:
        both = np.einsum("ij,rj->ri", np.linalg.inv(np.linalg.cholesky(average)), both, order="C")
    return measure_valleys(as_points(both[rule.k :]), both[: rule.k], labels)


def measure_valleys(X: np.ndarray, centers: np.ndarray, labels: np.ndarray) -> Valleys:
    k = len(centers)
    sizes = np.bincount(labels, minlength=k)
    groups = np.flatnonzero(sizes >= FEWEST_ROWS)
    if len(groups) < 2:
        return Valleys(1)
    counts = np.zeros((k, k, len(PROBES)))
    _count_at_probes(X, centers, labels, 1 / np.maximum(sizes - 1, 1), counts)
    counts = (counts + counts.transpose(1, 0, 2)[:, :, ::-1])[groups][:, groups]
    ends, middles = np.minimum(counts[:, :, 0], counts[:, :, -1]), counts[:, :, 1:-1].min(axis=2)
    strengths = (ends - middles) / np.sqrt(MEAN_WEIGHT * (ends + middles) + 1)
    np.fill_diagonal(strengths, np.inf)
    weakest = strengths.min(axis=1)
    overall = weakest.mean() * np.sqrt(len(groups) - 1)
    return Valleys(len(groups), weakest.min(), overall, (middles / ends.clip(1e-9)).max())


@whole
def _count_at_probes(
    X: np.ndarray,
    centers: np.ndarray,
    labels: np.ndarray,
    pulls: np.ndarray,  # (n_clusters,) how far the centre would recoil, over its distance, if a row left
    counts: np.ndarray,  # (n_clusters, n_clusters, n_probes) the first's rows on the line to the second
) -> None:
    lengths = np.empty((len(centers), len(centers)))
    for a in range(len(centers)):
        for b in range(len(centers)):
            lengths[a, b] = squared_distance(centers, a, centers, b)
    for row in range(len(X)):
        a = labels[row]
        own, pull = squared_distance(X, row, centers, a), pulls[a]
        for b in range(len(centers)):
            if lengths[a, b] == 0:
                continue
            # A row draws its centre towards itself, which in many columns digs a valley where there is
            # none. So it is placed on the line from the centre of its cluster's other rows.
            along = (own + lengths[a, b] - squared_distance(X, row, centers, b)) / 2
            place = (1 + pull) * (along + pull * own) / (lengths[a, b] + pull * (2 * along + pull * own))
            for probe in range(len(PROBES)):
                weight = 1 - ((place - PROBES[probe]) / REACH) ** 2
                counts[a, b, probe] += weight if weight > 0 else 0.0
