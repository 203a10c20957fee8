"""The signs that the rows thin out between k groups. Each function gives the k that its sign points to."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from kmeans.core.fitting import Fit, fit
from kmeans.methods.joined import best_trees
from kmeans.methods.mixture import grow_mixture
from kmeans.progress import Progress, stage, unwatched
from kmeans.selection.contest import HANDICAPS, Contest
from kmeans.selection.scores import calinski_harabasz, silhouette_table
from kmeans.selection.valleys import Valleys, measure_valleys, mixture_valleys

Ground = Literal["deep", "shallow", "necks", "tight", "few", "none", "same"]
Confidence = Literal["clear", "likely", "weak"]

# Strengths of valleys, in standard errors.
FAINT, DEEP, SURE = 0.75, 1.75, 2.5
DEEP_FLOOR = 0.5  # a deep valley is at most this full
ELBOW = 2.0  # how many times more the kth cluster must save than the next, unless its valleys are deep
ROWS_A_COLUMN = 5  # for each group; with fewer, chance alone can dig a valley

# How many times more the next group costs to cut off than the average one so far.
WEAK_JUMP, JUMP, CLEAR_JUMP = 4.7, 7.0, 20.0
VIEW_NOISE = (1, 2, 3)  # the sharper the view of the links, the more it jumps by chance
FEWEST_LINKED = 10  # rows in a group, for its links to tell

FEW_ROWS, TINY_GROUP = 20, 12  # rows in all, and in the average group, that are too few to show a density
STRONG_SILHOUETTE = 0.7
MOST_BELLS = 6
EFFORT = 0.1  # of the search in each fit: enough to find groups that are there


@dataclass(frozen=True)
class Finding:
    k: int
    ground: Ground
    confidence: Confidence
    strength: float  # the weakest valley in standard errors, the jump, or the silhouette


class Splits:
    """k-means' split of the sample for each k so far, and its valleys."""

    def __init__(self, contest: Contest, n_distinct: int) -> None:
        self.contest, self.n_distinct = contest, n_distinct
        self.fits: dict[int, Fit] = {}
        self.valleys: dict[int, Valleys] = {}

    def extend(self, top: int, progress: Progress) -> None:
        """Fit up to one past `top`, which the elbow needs."""
        X = self.contest.links.spread
        for k in range(len(self.fits) + 1, min(top + 1, self.n_distinct) + 1):
            progress(k / (top + 1))
            found = fit(X, k, np.random.default_rng(self.contest.seed), effort=EFFORT, tol=1e-3)
            self.fits[k], self.valleys[k] = found, measure_valleys(X, found.centers, found.labels)

    def has_elbow(self, k: int, sharpness: float = ELBOW) -> bool:
        before, at, after = (self.fits[min(other, len(self.fits))].inertia for other in (k - 1, k, k + 1))
        return before - at >= sharpness * (at - after)


def by_valleys(splits: Splits, top: int) -> Finding | None:
    """The most k-means groups with deep valleys; or more, with shallow valleys and an elbow."""
    valleys = {k: splits.valleys[k] for k in range(2, top + 1)}
    n_rows, n_features = splits.contest.links.points.shape
    deep = [
        k
        for k, found in valleys.items()
        if found.weakest >= DEEP and found.floor <= DEEP_FLOOR
        if n_rows >= ROWS_A_COLUMN * n_features * k or splits.has_elbow(k)
    ]
    base = max([1, *deep], key=lambda k: splits.valleys[k].n_groups)
    finer = {k: found for k, found in valleys.items() if found.n_groups > splits.valleys[base].n_groups}
    tightness = calinski_harabasz(np.array([each.inertia for each in splits.fits.values()]), n_rows)

    def tightest(overall: float, weakest: float, elbow: float) -> int | None:
        parted = [k for k, found in finer.items() if found.overall >= overall and found.weakest >= weakest]
        bent = [k for k in parted if splits.has_elbow(k, elbow)]
        return max(bent, key=lambda k: tightness[k - 1], default=None)

    if k := tightest(SURE, 0, ELBOW):
        return Finding(valleys[k].n_groups, "shallow", "likely", valleys[k].weakest)
    if deep:
        found = valleys[base]
        return Finding(found.n_groups, "deep", "clear" if found.weakest >= SURE else "likely", found.weakest)
    if k := tightest(DEEP, FAINT, ELBOW) or tightest(2 * SURE, DEEP, 1):
        return Finding(valleys[k].n_groups, "shallow", "weak", valleys[k].weakest)
    return None


def by_bells(splits: Splits, top: int, progress: Progress) -> Finding | None:
    """The most groups with sure valleys in a mixture that improves on k-means."""
    contest, links = splits.contest, splits.contest.links
    most = min(top, MOST_BELLS, len(links.rows) // (ROWS_A_COLUMN * links.points.shape[1]))
    for k in range(most, 1, -1):
        plain = splits.fits[k]
        rule = grow_mixture(links.spread, plain.centers, stage(progress, 1 - k / most, 1 - k / most))[-1].rule
        labels = rule.assign(links.spread)
        found = mixture_valleys(links.spread, rule, labels)
        if found.n_groups == k and found.weakest >= SURE and contest.is_sound(labels, k):
            if HANDICAPS["mixture"] * links.cut(labels, k) < links.cut(plain.labels, k):
                deep = found.floor <= DEEP_FLOOR
                return Finding(k, "deep" if deep else "shallow", "clear" if deep else "likely", found.weakest)
    return None


def by_necks(contest: Contest, top: int) -> tuple[Finding, np.ndarray] | None:
    """The k at which joined cells has cut only gaps and narrow necks, and must next cut through a crowd.

    Gives the sample's labels too.
    """
    points = contest.links.points
    top = min(top, len(contest.trees[-1].pairs), len(points) // FEWEST_LINKED)
    if top < 2 or np.count_nonzero(np.ptp(points, axis=0)) < 2:  # along a line, chance makes necks
        return None
    trees, cuts = best_trees(contest.trees, 2, top + 1)
    ks = np.arange(2, top + 1)
    jumps = (np.diff(cuts, axis=0) / (cuts[:-1] / ks[:, None]) / VIEW_NOISE).max(axis=1)
    # Groups within groups jump twice, and the finer jump wins if it is clear and not dwarfed.
    finer = jumps >= max(CLEAR_JUMP, jumps.max() / 2)
    for at in np.lexsort([-jumps, -ks * finer]):
        k, jump = int(ks[at]), float(jumps[at])
        if jump < WEAK_JUMP:
            break
        labels = trees[at].labels(k)
        if np.bincount(labels).min() >= FEWEST_LINKED and contest.is_sound(labels, k):
            confidence: Confidence = "clear" if jump >= CLEAR_JUMP else "likely" if jump >= JUMP else "weak"
            return Finding(k, "necks", confidence, jump), labels
    return None


def by_tightness(splits: Splits, top: int) -> Finding | None:
    """Groups of a few rows show no density, so they must be far tighter than the space between them."""
    points = splits.contest.links.spread
    few = len(points) < FEW_ROWS
    ks = [k for k in range(2, top + 1) if np.bincount(splits.fits[k].labels).min() > 1]
    if not ks or len(points) > TINY_GROUP * ks[-1]:
        return None
    scores = silhouette_table(points, np.array([splits.fits[k].labels for k in ks]), unwatched).mean(axis=1)
    k, score = ks[scores.argmax()], float(scores.max())
    if score >= STRONG_SILHOUETTE and (few or splits.has_elbow(k, ELBOW**2)):
        return Finding(k, "few", "weak", score) if few else Finding(k, "tight", "likely", score)
    return None
