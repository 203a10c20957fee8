"""The signs that the rows thin out between k groups. Each function gives the k that its sign points to."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from kmeans.core.distances import distances
from kmeans.core.fitting import Fit, fit
from kmeans.methods.links import Links
from kmeans.methods.mixture import grow_mixture
from kmeans.progress import Progress, unwatched
from kmeans.selection.contest import CLEAR_JUMP, JUMP, WEAK_JUMP, Contest
from kmeans.selection.scores import calinski_harabasz, silhouette_table
from kmeans.selection.sweep import BATCH
from kmeans.selection.valleys import DEEP, Valleys, measure_valleys, mixture_valleys
from kmeans.threads import in_parallel

Ground = Literal["deep", "shallow", "necks", "tight", "hollows", "few", "none", "same"]
Confidence = Literal["clear", "likely", "weak"]

# Strengths of valleys, in standard errors.
FAINT, FIRM, SURE = 0.75, 1.25, 2.5
LUMPY = 8.0  # all of a split's valleys together leave no doubt from here
ELBOW = 2.0  # how many times more the kth cluster must save than the next, unless its valleys are deep
SLIGHT_ELBOW = 1.2  # enough where the valleys leave no doubt
TIGHT = 0.7  # see `Splits.tightness`
ROWS_A_COLUMN = 5  # for each group; with fewer, chance alone can dig a valley

FEWEST_LINKED = 10  # rows in a group, for its links to tell
FRINGED = 0.75  # of the rows in one group, past which a faint neck only cuts off its fringe

FEW_ROWS, TINY_GROUP = 20, 12  # rows in all, and in the average group, that are too few to show a density
STRONG_SILHOUETTE = 0.7
BETTER = 1.15  # how many times less than k-means a mixture must cut, for its valleys to count
MOST_BELLS, MOST_ARMS = 4, 10  # the largest k that `by_bells` and `by_hollows` try
HOLLOW, HOLLOW_FLOOR = 4.5, 0.25  # standard errors that a hollow must reach, and how full it may be
EFFORT = 0.03  # of the search in each fit: enough to find groups that are there


@dataclass(frozen=True, eq=False)
class Finding:
    k: int
    ground: Ground
    confidence: Confidence
    strength: float  # of all the valleys or of the hollow in standard errors, the jump, or the silhouette
    labels: np.ndarray  # (n_sampled,) the groups that showed the sign, with any clusters of strays


class Splits:
    """k-means' split of the sample for each k so far, and its valleys."""

    def __init__(self, contest: Contest, n_distinct: int) -> None:
        self.contest, self.n_distinct = contest, n_distinct
        self.fits: dict[int, Fit] = {}
        self.valleys: dict[int, Valleys] = {}

    def add(self, ks: Iterable[int], progress: Progress) -> None:
        X, new = self.contest.links.spread, [k for k in ks if k <= self.n_distinct and k not in self.fits]

        def split(k: int) -> tuple[Fit, Valleys]:
            effort = max(EFFORT, 1 / k**2)  # few centres are cheap, and easily miss a small group
            found = fit(X, k, np.random.default_rng(self.contest.seed), effort=effort, tol=1e-3)
            return found, measure_valleys(X, found.centers, found.labels)

        for first in range(0, len(new), BATCH):
            progress()
            batch = new[first : first + BATCH]
            for k, (found, valleys) in zip(batch, in_parallel(split, [(k,) for k in batch]), strict=True):
                self.fits[k], self.valleys[k] = found, valleys

    def elbow(self, k: int) -> float:
        """How many times more inertia the kth cluster saves than either of the next two."""
        inertia = [self.fits[min(other, self.n_distinct)].inertia for other in range(k - 1, k + 3)]
        saved, *later = -np.diff(inertia)
        return float(saved / max(later)) if max(later) > 0 else np.inf

    def tightness(self, k: int) -> float:
        """Calinski-Harabasz, as a share of its highest value so far. It sinks in one cloud of many columns."""
        inertia = np.array([self.fits[j].inertia if j in self.fits else np.nan for j in range(1, k + 1)])
        scores = calinski_harabasz(inertia, len(self.contest.links.rows))
        return 1.0 if np.isnan(scores[-1]) else float(scores[-1] / np.nanmax(scores))


def by_valleys(splits: Splits, top: int) -> Finding | None:
    """The most k-means groups with deep valleys; or more, with shallow valleys and an elbow."""
    valleys = {k: splits.valleys[k] for k in range(2, top + 1)}
    n_rows, n_features = splits.contest.links.points.shape
    deep = [
        k
        for k, found in valleys.items()
        if found.is_deep and (n_rows >= ROWS_A_COLUMN * n_features * k or splits.elbow(k) >= ELBOW)
    ]
    base = max([1, *deep], key=lambda k: splits.valleys[k].n_groups)
    finer = {k: found for k, found in valleys.items() if found.n_groups > splits.valleys[base].n_groups}
    tightness = calinski_harabasz(np.array([splits.fits[k].inertia for k in range(1, top + 1)]), n_rows)

    def finding(k: int, ground: Ground, confidence: Confidence) -> Finding:
        return Finding(valleys[k].n_groups, ground, confidence, valleys[k].overall, splits.fits[k].labels)

    def tightest(ks: list[int]) -> int:
        return max(ks, key=lambda k: tightness[k - 1], default=0)

    bent = {
        k: found for k, found in finer.items() if splits.elbow(k) >= ELBOW and splits.tightness(k) >= TIGHT
    }
    sure = [k for k, found in bent.items() if found.overall >= SURE and found.weakest >= 0]
    # Among many groups that overlap, one border or another is bound to show no valley.
    strongest = max(valleys, key=lambda k: valleys[k].overall, default=0)
    if strongest in finer and valleys[strongest].overall >= LUMPY and splits.elbow(strongest) >= SLIGHT_ELBOW:
        sure += [strongest] if splits.tightness(strongest) >= TIGHT else []
    # Deep valleys add to the strength of every finer split, so to go past them takes more.
    k = tightest(sure)
    if k and (not deep or valleys[k].overall >= LUMPY or valleys[k].weakest >= FIRM):
        return finding(k, "shallow", "likely")
    if deep:
        return finding(base, "deep", "clear" if valleys[base].weakest >= SURE else "likely")
    faint = [k for k, found in bent.items() if found.overall >= DEEP and found.weakest >= FAINT]
    # In more than three columns, k-means finds some direction with a slight valley even in one cloud.
    unbent = [
        k for k, found in finer.items() if found.weakest >= DEEP and (n_features <= 3 or found.floor <= 0.6)
    ]
    if k := tightest(faint + unbent):
        return finding(k, "shallow", "weak")
    return None


def by_bells(splits: Splits, top: int, progress: Progress) -> Finding | None:
    """The most groups with sure valleys in a mixture that improves on k-means."""
    contest, links = splits.contest, splits.contest.links
    most = min(top, MOST_BELLS, len(links.rows) // (ROWS_A_COLUMN * links.points.shape[1]))
    for k in range(most, 1, -1):
        plain = splits.fits[k]
        rule = grow_mixture(links.spread, plain.centers, progress)[-1].rule
        labels = rule.assign(links.spread)
        found = mixture_valleys(links.spread, rule, labels)
        better = BETTER * links.cut(labels, k) < links.cut(plain.labels, k)
        if better and found.n_groups == k and found.weakest >= SURE and contest.is_sound(labels, k):
            deep = found.is_deep
            return Finding(
                k, "deep" if deep else "shallow", "clear" if deep else "likely", found.overall, labels
            )
    return None


def by_necks(contest: Contest, top: int) -> Finding | None:
    """The k at which joined cells has cut only gaps and narrow necks, and must next cut through a crowd."""
    points = contest.links.points
    top = min(top, len(contest.trees[-1].pairs), len(points) // FEWEST_LINKED)
    if top < 2 or _is_thread(contest.links):
        return None
    ks, jumps = np.arange(2, top + 1), contest.jumps(2, top)
    # Groups within groups jump twice, and the finer jump wins if it is clear and not dwarfed.
    finer = jumps >= max(CLEAR_JUMP, jumps.max() / 2)
    for at in np.lexsort([-jumps, -ks * finer]):
        k, jump = int(ks[at]), float(jumps[at])
        if jump < WEAK_JUMP:
            break
        labels = contest.joined(k)
        sizes = np.bincount(labels)
        if jump < JUMP and sizes.max() > FRINGED * len(labels):
            continue
        if sizes.min() >= FEWEST_LINKED and contest.is_sound(labels, k):
            confidence: Confidence = "clear" if jump >= CLEAR_JUMP else "likely" if jump >= JUMP else "weak"
            return Finding(k, "necks", confidence, jump, labels)
    return None


def _is_thread(links: Links) -> bool:
    """Whether the rows lie along one straight line, where chance alone makes necks."""
    offsets = links.spread - links.spread[links.reach.argmin()]
    lengths = np.linalg.norm(offsets, axis=1)
    along = np.einsum("ij,j", offsets, offsets[lengths.argmax()] / lengths.max())
    return bool(np.median(np.sqrt(np.abs(lengths**2 - along**2))) < np.median(links.reach))


def by_hollows(splits: Splits, top: int) -> Finding | None:
    """Arms that cross or meet have no valley, but unlike any one cloud they enclose empty space.

    The k is that of the sharpest elbow among the splits with such a hollow halfway between two centres.
    """
    X, strengths = splits.contest.links.spread, {}
    for k in range(3, min(top, MOST_ARMS) + 1):
        centers, (first, second) = splits.fits[k].centers, np.triu_indices(k, 1)
        radii = np.linalg.norm(centers[first] - centers[second], axis=1) / 4
        around = distances(X, centers)
        ends = np.minimum((around[:, first] < radii).sum(axis=0), (around[:, second] < radii).sum(axis=0))
        middles = (distances(X, (centers[first] + centers[second]) / 2) < radii).sum(axis=0)
        strengths[k] = np.max(
            (ends - middles) / np.sqrt(ends + middles + 1) * (middles <= HOLLOW_FLOOR * ends)
        )
    hollow = [
        k for k in strengths if strengths[k] >= HOLLOW and splits.contest.is_sound(splits.fits[k].labels, k)
    ]
    k = max(hollow, key=splits.elbow, default=0)
    return Finding(k, "hollows", "weak", strengths[k], splits.fits[k].labels) if k else None


def by_tightness(splits: Splits, top: int) -> Finding | None:
    """Groups of a few rows show no density, so they must be far tighter than the space between them."""
    points = splits.contest.links.spread
    few = len(points) < FEW_ROWS
    ks = [k for k in range(2, top + 1) if np.bincount(splits.fits[k].labels).min() > 1]
    if not ks or len(points) > TINY_GROUP * ks[-1]:
        return None
    scores = silhouette_table(points, np.array([splits.fits[k].labels for k in ks]), unwatched).mean(axis=1)
    k, score = ks[scores.argmax()], float(scores.max())
    if score >= STRONG_SILHOUETTE and (few or splits.elbow(k) >= ELBOW**2):
        return Finding(
            k, "few" if few else "tight", "weak" if few else "likely", score, splits.fits[k].labels
        )
    return None
