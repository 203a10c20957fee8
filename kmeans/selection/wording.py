"""The verdict in plain words."""

import numpy as np
import pandas as pd

from kmeans.selection.valleys import Valleys
from kmeans.selection.verdict import SHALLOW, Verdict, is_parted

MANY_ROWS = 2000  # enough to hide dozens of clusters
SCORE_NAMES = {"silhouette": "the silhouette", "calinski_harabasz": "Calinski-Harabasz"}


def reason(verdict: Verdict, scores: pd.DataFrame, valleys: dict[int, Valleys]) -> str:
    k, n_groups = verdict.k, valleys[verdict.k].n_groups
    if scores["inertia"].iloc[0] == 0:
        return "k = 1: every row is the same, so there is nothing to split."
    if len(scores) == 1:
        return "k = 1: no other k was tried."
    if verdict.ground == "few":
        if k == 1:
            return "k = 1: there are too few rows to tell clusters from chance."
        return f"k = {k}: it has the best silhouette, but there are too few rows to be sure."
    if k == 1:
        if any(is_parted(found) for found in valleys.values()):
            why = "the rows thin out only a little here and there, as they can in a single cloud"
        else:
            why = "every split that was tried cuts through a crowd of rows, not through the space between two"
        return f"k = 1: there are no clear clusters, because {why}."
    strays = ""
    if n_groups < k:
        strays = f", and {k - n_groups} more {'holds' if k - n_groups == 1 else 'hold'} only a few stray rows"
    if verdict.ground == "deep":
        return f"k = {k}: the rows form {n_groups} groups with few rows in the space between them{strays}."
    return (
        f"k = {k}: the rows form {n_groups} groups that touch, but thin out where they meet "
        f"and are tighter than chance would make them{strays}."
    )


def score_notes(verdict: Verdict, scores: pd.DataFrame, valleys: dict[int, Valleys]) -> list[str]:
    """The runner-up, and why a score peaks somewhere else."""
    k, runner_up = verdict.k, verdict.runner_up
    if runner_up is None:
        return []
    if verdict.ground == "few":
        return [f"{'To split the rows anyway, try' if k == 1 else 'The runner-up is'} k = {runner_up}."]
    if k == 1:
        notes = [
            f"You can still cut the data into segments, and k = {runner_up} scores best for that. "
            "Their borders are a convenience, not a finding.",
            "The silhouette and Calinski-Harabasz start at k = 2, so they peak even with no clusters.",
            "Long or curved groups escape k-means, and so this test: look at the picture too.",
        ]
        if valleys[2].n_groups == 1:
            notes.append("A few outliers take a cluster to themselves. Check them, or leave them out.")
        return notes

    notes = [f"The runner-up is k = {runner_up}: {_compare(runner_up, k, valleys)}."]
    peaks = {
        name: int(scores[score].idxmax()) for score, name in SCORE_NAMES.items() if scores[score].count()
    }
    if np.isnan(scores["calinski_harabasz"][k]):  # the fit is exact, and no score could be higher
        peaks = {}
    for peak in sorted(set(peaks.values()) - {k}):
        names = [name for name in peaks if peaks[name] == peak]
        subject = " and ".join(names) + (" prefer" if len(names) > 1 else " prefers")
        why = (
            "it takes near neighbours as one cluster, and what is left lies farther apart"
            if peak < k
            else "smaller clusters are tighter, and that scores well even where they touch"
        )
        notes.append(f"{subject[0].upper()}{subject[1:]} k = {peak} to k = {k}: {why}.")
    gap, error = scores["gap"], scores["gap_error"]
    if not verdict.look_further and (gap - 2 * error).loc[k + 1 :].max() > gap[k] + error[k]:
        notes.append(
            f"The gap statistic rises past k = {k}. It does that when groups are long or uneven, "
            "even with no space between the pieces."
        )
    return notes


def _compare(other: int, k: int, valleys: dict[int, Valleys]) -> str:
    if other < k:
        return "it joins groups that can be told apart, so choose it for a coarser view"
    if valleys[other].n_groups <= valleys[k].n_groups:
        return "it only sets a few more rows apart"
    between = "no space" if valleys[other].weakest < SHALLOW else "little space"
    return f"it cuts a group into parts with {between} between them, so choose it if you expect overlap"


def range_notes(verdict: Verdict, top: int, k_max: int, n_rows: int, n_scored: int) -> list[str]:
    """What was and was not looked at."""
    notes = []
    if verdict.look_further:
        why = "the best k is the largest tried" if verdict.k == top else "a larger k may fit better"
        notes.append(f"Look further than k = {top}: {why}.")
    elif verdict.k == 1 and verdict.confidence != "clear" and n_rows >= MANY_ROWS and top == k_max:
        notes.append(
            f"If you expect many more than {top} clusters, try a wider range: they can look like one."
        )
    if 1 < top < k_max:
        notes.append(f"The range stops at k = {top}, because the data has only {top} distinct rows.")
    if n_scored < n_rows:
        notes.append(
            f"The silhouette and the gap statistic use a seeded sample of {n_scored:,} "
            f"of the {n_rows:,} rows. Inertia and Calinski-Harabasz use them all."
        )
    return notes
