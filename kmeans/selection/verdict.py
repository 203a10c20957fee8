"""The rule that picks k: valleys say where clusters are real, and the gap statistic settles the doubts."""

from collections.abc import Collection
from dataclasses import dataclass
from math import hypot

import numpy as np
import pandas as pd

from kmeans.selection.valleys import Valleys

# Strengths of valleys, in standard errors.
OVERALL = 1.5  # that all together must reach
SHALLOW, FAINT, DEEP = -0.5, 0.5, 1.75  # that the weakest must reach
RIVAL = 1.0  # that the weakest of a larger k must reach to cast doubt
SURE = 2.5  # that the weakest, or all together, must reach for a firmer verdict
DEEP_FLOOR = 0.5  # a deep valley is at most this full

GAP_ERRORS = 2.0  # a rise of the gap counts from this many standard errors
GAP_RISE = 0.15  # and, for shallow valleys, from this, times the share of the clusters that are new
ROWS_A_COLUMN = 10  # for each cluster; with fewer, chance alone can part the rows

FEW_ROWS = 20  # too few to show a density
STRONG_SILHOUETTE = 0.7
SILHOUETTE_TIE = 0.01


@dataclass(frozen=True)
class Verdict:
    k: int
    confidence: str
    ground: str  # "deep" or "shallow" valleys, "none", or "few" rows
    runner_up: int | None
    look_further: bool  # a k beyond the range may be better


class _Gap:
    """The gap statistic by k, and whether it rises from one k to another."""

    def __init__(self, scores: pd.DataFrame, valleys: dict[int, Valleys]) -> None:
        # A fit that leaves no inertia has no gap, and could not be tighter.
        self.value = dict(enumerate(np.nan_to_num(scores["gap"].to_numpy(), nan=1e9), 1))
        self.error = dict(enumerate(np.nan_to_num(scores["gap_error"].to_numpy()), 1))
        self.valleys = valleys

    def rises(self, base: int, k: int, least: float = GAP_RISE) -> bool:
        # Setting strays apart raises the gap too, so the comparison starts from as many of them.
        n_strays = k - self.valleys[k].n_groups
        base = min(k, max(base, self.valleys[base].n_groups + n_strays))
        noise = GAP_ERRORS * hypot(self.error[k], self.error[base])
        return bool(self.value[k] - self.value[base] > max(noise, least * (1 - base / k)))

    def best(self, candidates: Collection[int]) -> int:
        """The smallest k within a standard error of the highest gap."""
        peak = max(candidates, key=lambda k: self.value[k])
        return min(k for k in candidates if self.value[k] >= self.value[peak] - self.error[peak])


def is_parted(valleys: Valleys) -> bool:
    """The rows thin out between the clusters on the whole, and no border runs through a crowd."""
    # Many small clusters add up to a faint sign by chance, so a faint one must show at every border.
    return valleys.overall >= OVERALL and valleys.weakest >= (SHALLOW if valleys.overall >= SURE else FAINT)


def decide(scores: pd.DataFrame, valleys: dict[int, Valleys], n_rows: int, n_features: int) -> Verdict:
    if scores["inertia"].iloc[0] == 0:
        return Verdict(1, "clear", "none", None, False)
    gap, silhouette, top = _Gap(scores, valleys), scores["silhouette"].dropna().to_dict(), len(scores)
    parted = [k for k, found in valleys.items() if is_parted(found)]
    deep = [
        k
        for k in parted
        if valleys[k].weakest >= DEEP
        and valleys[k].floor <= DEEP_FLOOR
        and (n_rows >= ROWS_A_COLUMN * n_features * k or gap.rises(1, k, least=0))
    ]
    base = max([1, *deep], key=lambda k: valleys[k].n_groups)
    finer = [
        k
        for k in parted
        if valleys[k].n_groups > valleys[base].n_groups
        and gap.rises(base, k, GAP_RISE if valleys[k].overall >= SURE else 2 * GAP_RISE)
    ]
    if finer:
        k, ground = gap.best(finer), "shallow"
    elif deep:
        k, ground = base, "deep"
    elif n_rows < FEW_ROWS:
        strong = [k for k, value in silhouette.items() if value >= STRONG_SILHOUETTE]
        k, ground = max(strong, key=lambda k: silhouette[k], default=1), "few"
    else:
        k, ground = 1, "none"

    more_to_split = bool(scores["inertia"].iloc[-1] > 0)
    beaten = any(gap.rises(k, other) for other in range(k + 1, top + 1))
    confidence = "weak"
    if ground != "few" and (k < top or not more_to_split):
        confidence = _confidence(k, ground, valleys, beaten, near_edge=more_to_split and k + 1 == top)

    # The gap also climbs for ever on a skewed cloud, but there the last fit shows no valleys.
    climbing = gap.rises(k, top) and valleys[top].overall >= SURE
    doubtful = beaten and confidence == "weak"
    look_further = more_to_split and ground != "few" and (k == top or climbing or doubtful)
    return Verdict(k, confidence, ground, _runner_up(k, silhouette, valleys), look_further)


def _confidence(k: int, ground: str, valleys: dict[int, Valleys], beaten: bool, near_edge: bool) -> str:
    """`beaten` means that some larger k has a higher gap."""
    own = valleys[k]
    rivals = [found for found in valleys.values() if is_parted(found) and found.n_groups > own.n_groups]
    if ground == "shallow":
        return "likely" if own.overall >= SURE and (own.weakest >= DEEP or not beaten) else "weak"
    if ground == "deep":
        contested = beaten or near_edge or any(found.weakest >= RIVAL for found in rivals)
        return "clear" if own.weakest >= SURE and not contested else "likely"
    if beaten and any(found.overall >= SURE for found in rivals):
        return "weak"
    return "likely" if beaten or near_edge or rivals else "clear"


def _runner_up(k: int, silhouette: dict[int, float], valleys: dict[int, Valleys]) -> int | None:
    """The smallest other k with about the best silhouette, and if possible more than strays to show."""
    others = [other for other in silhouette if other != k]
    others = [other for other in others if valleys[other].n_groups > 1] or others
    best = max((silhouette[other] for other in others), default=0.0)
    return next((other for other in others if silhouette[other] >= best - SILHOUETTE_TIE), None)
