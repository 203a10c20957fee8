"""The verdict in plain words."""

import numpy as np
import pandas as pd

from kmeans.selection.verdict import Verdict

SCORE_NAMES = {"silhouette": "the silhouette", "calinski_harabasz": "Calinski-Harabasz"}
_GROUNDS = {
    "deep": "The rows form {k} groups with few rows in the space between them.",
    "shallow": "The rows form {k} groups that touch, but thin out where they meet.",
    "necks": "The rows thin out between {k} groups, and one more group would mean cutting through a crowd.",
    "tight": "The rows form {k} small groups, each far tighter than the space between them.",
    "hollows": "The rows are not one cloud: they form arms that meet, and {k} groups follow those best.",
    "few": "It has the best silhouette, but there are too few rows to be sure.",
    "none": "There are no clear clusters: no method found groups between which the rows thin out.",
    "same": "Every row is the same, so there is nothing to split.",
}
_METHODS = {
    "mixture": "A mixture finds them better than k-means, as it lets each group have its own size and stretch.",
    "joined": "Joined cells finds them better than k-means, as it follows any shape and passes over outliers.",
}
_FOUND_BY = {"k-means": "", "mixture": ", found by a mixture", "joined": ", found by joined cells"}


def headline(verdict: Verdict) -> str:
    return f"{verdict.k} groups{_FOUND_BY[verdict.method]}" if verdict.k > 1 else "No clear clusters"


def reasons(verdict: Verdict) -> tuple[str, ...]:
    """Why this k; why this method, unless it is k-means; and the advice to scale, where that would help."""
    if verdict.k_max == 1 and verdict.ground != "same":
        return ("No other k was tried.",)
    if verdict.k == 1 and verdict.ground == "few":
        return ("There are too few rows to tell clusters from chance.",)
    sentences = [_GROUNDS[verdict.ground].format(k=verdict.k)]
    if verdict.method != "k-means":
        sentences.append(_METHODS[verdict.method])
    if verdict.unscaled:
        sentences.append(
            "A column with a far wider spread drowns the one that parts them: scale the columns."
        )
    return tuple(sentences)


def score_notes(verdict: Verdict, scores: pd.DataFrame, runner_up: int | None) -> list[str]:
    """The runner-up, and why a score peaks somewhere else."""
    k = verdict.k
    if runner_up is None:
        return []
    if verdict.ground == "few":
        return [f"{'To split the rows anyway, try' if k == 1 else 'The runner-up is'} k = {runner_up}."]
    if k == 1:
        return [
            "You can still cut the data into segments. Their borders are a convenience, not a finding.",
            "The silhouette and Calinski-Harabasz start at k = 2, so they peak even with no clusters.",
        ]
    if verdict.method != "k-means":
        return [f"The elbow and the scores describe k-means' clusters, so they need not point to k = {k}."]

    view = "a coarser view" if runner_up < k else "a finer view, if you expect groups that overlap"
    notes = [f"The runner-up is k = {runner_up}: choose it for {view}."]
    if k not in scores.index or np.isnan(scores["calinski_harabasz"][k]):  # an exact fit cannot be beaten
        return notes
    peaks = {
        name: int(scores[score].idxmax()) for score, name in SCORE_NAMES.items() if scores[score].count()
    }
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


def range_notes(verdict: Verdict, top: int, k_max: int, n_rows: int, n_scored: int) -> list[str]:
    """What was and was not looked at."""
    notes = []
    if verdict.look_further:
        why = "the best k is the largest tried" if verdict.k == top else "a larger k may fit better"
        notes.append(f"Look further than k = {top}: {why}.")
    if 1 < top < k_max:
        notes.append(f"The range stops at k = {top}, because the data has only {top} distinct rows.")
    if verdict.n_sampled < n_rows:
        notes.append(f"The verdict rests on a seeded sample of {verdict.n_sampled:,} of the {n_rows:,} rows.")
    if n_scored < n_rows:
        notes.append(
            f"The silhouette and the gap statistic use a seeded sample of {n_scored:,} "
            f"of the {n_rows:,} rows. Inertia and Calinski-Harabasz use them all."
        )
    return notes
