"""The verdict: as many groups as the rows thin out between, by the method whose borders cut the least."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from kmeans.core.checks import as_count, as_points, distinct_rows
from kmeans.methods.grouping import Grouping, Method, fit_method
from kmeans.progress import Progress, stage
from kmeans.selection import signs
from kmeans.selection.contest import ALIKE, Contest, is_balanced, likeness
from kmeans.selection.signs import LUMPY, Confidence, Finding, Ground, Splits
from kmeans.selection.valleys import FEWEST_ROWS

USUAL_RANGE, WIDEST_RANGE, BEYOND = 10, 64, 5  # a widened range ends `BEYOND` past the verdict
PROBES = (18, 32, 56)  # larger k that are tried for signs of more groups
ROWS_A_PROBE = 20  # that each of their clusters needs
UNSCALED = 3.0  # how many times wider than the column that parts the groups another must be


@dataclass(frozen=True)
class Verdict:
    k: int  # 1 means no clear clusters
    method: Method
    confidence: Confidence
    # "deep" or "shallow" valleys; "necks" between joined cells; "tight" groups of a few rows; "hollows" between
    # arms; too "few" rows to be sure; "none" of these; or every row is the "same"
    ground: Ground
    strength: float  # of the valleys or the hollow in standard errors, the jump in the cut, or the silhouette
    k_max: int  # the end of the range, as given or as widened; the data may have fewer distinct rows
    look_further: bool  # a k beyond the range may be better
    unscaled: bool  # a wide column drowns the one that parts the groups, so scaling would help k-means
    n_sampled: int  # rows that the verdict rests on
    seed: int

    def grouping(self, X: ArrayLike, progress: Progress | None = None) -> Grouping:
        """The groups that the verdict means, for all the rows that it was given."""
        return fit_method(X, self.k, self.method, self.seed, progress)


def find_groups(
    X: ArrayLike, k_max: int | None = None, seed: int = 0, progress: Progress | None = None
) -> Verdict:
    """How many groups the rows of `X` form, and which method finds them. Large data is sampled.

    With no `k_max`, the range is 10, and widens where there are signs of more groups.
    """
    X, seed = as_points(X), as_count(seed, "seed", 0)
    given = None if k_max is None else as_count(k_max, "k_max")
    contest = Contest(X, 2, seed, stage(progress, 0, 0.3))
    points = contest.links.points
    n_distinct = len(distinct_rows(points, max(given or 0, WIDEST_RANGE) + 3))
    splits = Splits(contest, n_distinct)
    findings, beyond = _weigh(splits, given, stage(progress, 0.5, 0.5))

    found = _no_groups(len(points), n_distinct)
    method: Method = "k-means"
    unscaled = False
    for finding in findings:
        best, labels = contest.winner(finding.k, stage(progress, 0.9, 0.9))
        if _holds_up(finding, labels, contest):
            found, method, unscaled = finding, best, best != "k-means" and is_unscaled(points, labels)
            break

    top = given or (USUAL_RANGE if found.k < USUAL_RANGE - 1 else found.k + BEYOND)
    look_further = top < n_distinct and (found.k == top or beyond)
    if progress:
        progress(1.0)
    return Verdict(
        k=found.k,
        method=method,
        confidence="weak" if look_further else found.confidence,
        ground=found.ground,
        strength=float(found.strength),
        k_max=top,
        look_further=look_further,
        unscaled=unscaled,
        n_sampled=len(points),
        seed=seed,
    )


def _no_groups(n_rows: int, n_distinct: int) -> Finding:
    """Finding no sign does not prove that there are no groups, so this is clear only of identical rows."""
    labels = np.zeros(n_rows, np.int32)
    if n_distinct == 1:
        return Finding(1, "same", "clear", 0, labels)
    if n_rows < signs.FEW_ROWS:
        return Finding(1, "few", "weak", 0, labels)
    return Finding(1, "none", "likely", 0, labels)


def _weigh(splits: Splits, k_max: int | None, progress: Progress) -> tuple[list[Finding], bool]:
    """The findings, best first, and whether there are signs of more groups than the range allows."""
    contest, limit = splits.contest, min(k_max or WIDEST_RANGE, splits.n_distinct)
    necks = signs.by_necks(contest, max(limit, WIDEST_RANGE))
    beyond = necks is not None and necks.k > limit and necks.confidence != "weak"
    if necks and necks.k > limit:
        necks = signs.by_necks(contest, limit)
    # Valleys are sought along straight lines, which says little about groups that curl round each other.
    curled = necks is not None and necks.confidence != "weak" and not contest.is_convex(necks.k)

    top = min(limit, k_max or max(USUAL_RANGE, necks.k + 2 if necks and not curled else 0))
    splits.add(range(1, top + 3), progress)  # the elbow looks two ahead
    lumpy = _lumpiest(splits, top, progress)
    beyond |= lumpy > limit
    top = min(limit, max(top, lumpy * 3 // 2))
    while True:
        splits.add(range(1, top + 3), progress)
        valleys, tight = signs.by_valleys(splits, top), signs.by_tightness(splits, top)
        if top == limit or all(finding.k < top - 1 for finding in (valleys, tight) if finding):
            break
        top = min(limit, top + USUAL_RANGE)

    if necks and valleys and _overrules(necks, valleys, splits, curled):
        valleys = None
    findings = [finding for finding in (necks, tight, valleys) if finding]
    if not any(finding.confidence == "clear" for finding in findings):
        findings += filter(None, [signs.by_bells(splits, top, progress)])
    findings = findings or list(filter(None, [signs.by_hollows(splits, top)]))
    # The most groups win, among findings that are not weak.
    findings.sort(key=lambda found: (found.confidence != "weak", found.k, found.confidence == "clear"))
    return findings[::-1], beyond


def _overrules(necks: Finding, valleys: Finding, splits: Splits, curled: bool) -> bool:
    """Whether the groups that joined cells found would explain the valleys away."""
    clear = necks.confidence == "clear"
    if not curled:  # clear gaps alone add up to some strength
        return clear and valleys.ground == "shallow" and valleys.strength < 2 * signs.SURE
    agreed = valleys.ground == "deep" and splits.contest.agree(splits.fits[valleys.k].labels, valleys.k)
    return not agreed and (clear or valleys.strength < LUMPY)


def _lumpiest(splits: Splits, top: int, progress: Progress) -> int:
    """The k past `top` whose valleys are the strongest of all, if they leave no doubt; otherwise 0."""
    most = min(splits.n_distinct, len(splits.contest.links.rows) // ROWS_A_PROBE)
    splits.add([k for k in PROBES if top < k <= most], progress)
    k = max(splits.valleys, key=lambda k: splits.valleys[k].overall)
    return k if k > top and splits.valleys[k].overall >= LUMPY and splits.tightness(k) >= signs.TIGHT else 0


def _holds_up(finding: Finding, labels: np.ndarray, contest: Contest) -> bool:
    """The winning method's `labels` must be about the groups that were seen, and be usable.

    A very small group counts only if it is a crowd of its own: not strays, nor the rows with a rare code.
    """
    if finding.ground != "hollows" and likeness(finding.labels, labels, finding.k) < ALIKE:
        return False
    if (
        finding.ground in ("few", "tight")
        or is_balanced(labels, finding.k)
        or contest.is_sound(labels, finding.k)
    ):
        return True
    crowds = np.bincount(labels).min() >= FEWEST_ROWS and finding.ground == "deep"
    only_repeats = len(distinct_rows(contest.links.points, finding.k + 1)) == finding.k
    return bool(crowds and (only_repeats or not contest.slices(labels, finding.k)))


def is_unscaled(points: np.ndarray, labels: np.ndarray) -> bool:
    """Whether a wide column drowns the one that parts these groups."""
    variances, groups = points.var(axis=0), np.unique(labels, return_counts=True)
    within = sum(points[labels == group].var(axis=0) * size for group, size in zip(*groups, strict=True))
    left = np.divide(within / len(points), variances, out=np.ones(len(variances)), where=variances > 0)
    return bool(left.min() < 0.5 and variances.max() > UNSCALED**2 * variances[left.argmin()])
