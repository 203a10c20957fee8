"""Whether the rows thin out between clusters.

The rows of two clusters are laid along the line between their centres, and counted near each centre and
near the middle. A valley is a middle with fewer rows than the thinner end. A cut through one cloud has none.
"""

from dataclasses import dataclass

import numpy as np

from kmeans.core.checks import as_points
from kmeans.core.compiled import whole
from kmeans.core.distances import squared_distance
from kmeans.core.fitting import nearest_centers
from kmeans.progress import Progress
from kmeans.selection.sampling import ROUNDING, sample_rows, stream

PROBES = (0.0, 0.4, 0.5, 0.6, 1.0)  # where rows are counted: 0 is one centre and 1 the other
REACH = 0.28  # a row counts less the farther it is from a probe, and from here on not at all
MEAN_WEIGHT = 0.8  # of a counted row; a count's variance is the count times this
FEWEST_ROWS = 5  # a smaller cluster is a few stray rows, and has no density to speak of
MOST_ROWS, MOST_CELLS = 50_000, 2_000_000
FEWEST_LEVELS = 4  # evenly spaced values that make a column a rounded measure rather than categories
MANY_DISTINCT = 20  # with fewer distinct rows, the repeats are themselves the clusters


@dataclass(frozen=True)
class Valleys:
    """Of one clustering. Strengths are in standard errors, and below 0 the middle is the fuller."""

    n_groups: int  # clusters other than those of stray rows; the rest describes these
    weakest: float = 0.0  # the strength of the least certain valley
    overall: float = 0.0  # of all the groups' weakest valleys together
    floor: float = 1.0  # the highest of the middles, as a share of its thinner end


def measure_valleys(
    X: np.ndarray, fits: dict[int, np.ndarray], seed: int, progress: Progress
) -> dict[int, Valleys]:
    """For each k, given its centres."""
    rows = sample_rows(len(X), min(MOST_ROWS, max(2000, MOST_CELLS // X.shape[1])), seed)
    sample = as_points(_unround(X[rows].astype(np.float64), stream(seed, ROUNDING)))
    repeats = _count_copies(sample)
    copies = float(np.median(repeats)) if len(repeats) >= MANY_DISTINCT else 1.0  # they add no evidence
    valleys = {}
    for k, centers in fits.items():
        valleys[k] = _measure(sample, centers, copies, len(X) / len(rows))
        progress(k / len(fits))
    return valleys


def _measure(X: np.ndarray, centers: np.ndarray, copies: float, rows_each: float) -> Valleys:
    k, labels = len(centers), nearest_centers(X, centers)
    sizes = np.bincount(labels, minlength=k)
    groups = np.flatnonzero(sizes >= FEWEST_ROWS * copies)
    if len(groups) < 2:
        return Valleys(1)
    counts = np.zeros((k, k, len(PROBES)))
    _count_at_probes(X, centers, labels, copies / np.maximum(sizes * rows_each - copies, copies), counts)
    counts = (counts + counts.transpose(1, 0, 2)[:, :, ::-1])[groups][:, groups] / copies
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


def _unround(X: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Spread rounded values over their rounding step, in place: the space between 3 and 4 is no valley."""
    gaps = np.diff(np.sort(X, axis=0), axis=0)
    steps = gaps.min(axis=0, where=gaps > 0, initial=np.inf)
    n_gaps, n_steps = (gaps > 0).sum(axis=0), ((gaps > 0) & (gaps < 1.01 * steps)).sum(axis=0)
    even = (n_gaps > 0) & (2 * n_steps >= n_gaps)
    # In a table of nothing but codes, a cut on any yes-or-no column would pass for a valley.
    all_codes = even[n_gaps > 0].all() and len(_count_copies(X)) >= MANY_DISTINCT
    rounded = even & (all_codes | (n_gaps + 1 >= FEWEST_LEVELS))
    X[:, rounded] += steps[rounded] * rng.uniform(-0.5, 0.5, (len(X), rounded.sum()))
    return X


def _count_copies(X: np.ndarray) -> np.ndarray:
    """How often each distinct row occurs."""
    return np.unique(X.view(f"V{X.itemsize * X.shape[1]}"), return_counts=True)[1]
