"""The verdict: as many groups as the rows thin out between, by the method whose borders cut the least."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from kmeans.core.checks import as_count, as_points, distinct_rows
from kmeans.methods.grouping import Grouping, Method, fit_method
from kmeans.progress import Progress, stage
from kmeans.selection import signs
from kmeans.selection.contest import Contest, is_balanced
from kmeans.selection.signs import Confidence, Finding, Ground, Splits
from kmeans.selection.valleys import FEWEST_ROWS

USUAL_RANGE, WIDEST_RANGE, BEYOND = 10, 64, 5  # a widened range ends `BEYOND` past the verdict
LUMPY = 4.0  # the strength of all the valleys at the end of the range that calls for a wider one
UNSCALED = 3.0  # how many times wider than the column that parts the groups another must be


@dataclass(frozen=True)
class Verdict:
    k: int  # 1 means no clear clusters
    method: Method
    confidence: Confidence
    # "deep" or "shallow" valleys between the groups; "necks" or gaps between joined cells; "tight" groups of a
    # few rows; too "few" rows to be sure; "none" of these; or every row is the "same"
    ground: Ground
    strength: float  # the weakest valley in standard errors, the jump in the cut, or the silhouette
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
    n_distinct = len(distinct_rows(points, max(given or 0, WIDEST_RANGE) + 1))
    splits = Splits(contest, n_distinct)
    findings, beyond = _weigh(splits, given, stage(progress, 0.3, 0.9))

    ground: Ground = "same" if n_distinct == 1 else "few" if len(points) < signs.FEW_ROWS else "none"
    found = Finding(1, ground, "clear" if ground == "same" else "likely" if ground == "none" else "weak", 0.0)
    method: Method = "k-means"
    unscaled = False
    for finding in findings:
        best, labels = contest.winner(finding.k, stage(progress, 0.9, 0.9))
        if _holds_up(finding, labels, contest):
            found, method, unscaled = finding, best, best != "k-means" and _is_unscaled(points, labels)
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


def _weigh(splits: Splits, k_max: int | None, progress: Progress) -> tuple[list[Finding], bool]:
    """The findings, best first, and whether there are signs of more groups than the range allows."""
    contest, limit = splits.contest, min(k_max or WIDEST_RANGE, splits.n_distinct)
    necks, labels = signs.by_necks(contest, max(limit, WIDEST_RANGE)) or (None, None)
    beyond = necks is not None and necks.k > limit and necks.confidence != "weak"
    if necks and necks.k > limit:
        necks, labels = signs.by_necks(contest, limit) or (None, None)
    # Valleys are sought along straight lines, which says little about groups that curl round each other.
    curled = bool(necks and labels is not None and necks.confidence != "weak" and not contest.is_convex(labels, necks.k))

    top = min(limit, k_max or max(USUAL_RANGE, necks.k + 2 if necks and not curled else 0))
    while True:
        splits.extend(top, stage(progress, 0, 0.6) if not splits.fits else stage(progress, 0.6, 0.6))
        valleys, tight = signs.by_valleys(splits, top), signs.by_tightness(splits, top)
        most = max((finding.k for finding in (valleys, tight) if finding), default=0)
        unsettled = most >= top - 1 or (not most and splits.valleys[top].overall >= LUMPY)
        if curled or not unsettled or top == limit:
            break
        top = min(limit, 2 * top)

    findings = [finding for finding in (valleys, tight, necks) if finding]
    if not any(finding.confidence == "clear" for finding in findings):
        findings += filter(None, [signs.by_bells(splits, top, stage(progress, 0.6, 1))])
    findings.sort(key=lambda finding: _rank(finding, curled), reverse=True)
    return findings, beyond or (unsettled and not findings)


def _rank(finding: Finding, curled: bool) -> tuple:
    """The most groups win, among findings that are not weak."""
    first = curled and finding.ground == "necks" and finding.confidence == "clear"
    return first, finding.confidence != "weak", finding.k, finding.confidence == "clear"


def _holds_up(finding: Finding, labels: np.ndarray, contest: Contest) -> bool:
    """A very small group counts only if it is a crowd of its own: not strays, nor the rows with a rare code."""
    if finding.ground in ("few", "tight") or is_balanced(labels, finding.k):
        return True
    crowds = np.bincount(labels).min() >= FEWEST_ROWS and finding.ground == "deep"
    only_repeats = len(distinct_rows(contest.links.points, finding.k + 1)) == finding.k
    return bool(crowds and (only_repeats or not contest.slices(labels, finding.k)))


def _is_unscaled(points: np.ndarray, labels: np.ndarray) -> bool:
    variances = points.var(axis=0)
    within = sum(points[labels == group].var(axis=0) * size for group, size in enumerate(np.bincount(labels)))
    left = np.divide(within / len(points), variances, out=np.ones(len(variances)), where=variances > 0)
    return bool(left.min() < 0.5 and variances.max() > UNSCALED**2 * variances[left.argmin()])
