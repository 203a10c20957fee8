"""The Choose k page: the verdict, the curves, and a closer look at the chosen k."""

import numpy as np
import pandas as pd
import streamlit as st

from kmeans.analysis.analysis import Analysis, grouping_by
from kmeans.analysis.notes import METHOD_WORDS
from kmeans.analysis.sources import Example
from kmeans.analysis.stages import stage
from kmeans.charts import curves, scatter
from kmeans.core.checks import as_points, distinct_rows
from kmeans.methods import CenterRule
from kmeans.results.agreement import matching_order
from kmeans.results.profiles import beside
from kmeans.selection.scores import silhouettes
from kmeans.selection.segments import with_table
from kmeans.selection.stability import refit_by, stability_of
from kmeans.ui.shell import components, current, settings
from kmeans.ui.shell.desk import UPLOAD
from kmeans.ui.shell.text import say, table
from kmeans.wording import counted, quoted, share

_CONFIDENCE = {"clear": "confident", "likely": "fairly confident", "weak": "not confident"}
UNSCALED = "One column drowns the others, so scale them, under More settings."


def _choose(k: int) -> None:
    settings.change(k=int(k))


def _suggested(analysis: Analysis) -> Analysis:
    """With the k and the method left to the app."""
    return analysis.changed(k=None, method=None, names=())


def verdict(analysis: Analysis) -> None:
    found, advice, best = analysis.verdict, analysis.recommendation, _suggested(analysis).clustering
    by = "" if best.method == "k-means" else f", by {METHOD_WORDS[best.method]}"
    headline = "No clear clusters" if found.k == 1 else f"Suggested: k = {advice.k}{by}"
    sure = f" · {_CONFIDENCE[found.confidence]}" if advice.natural or found.k == 1 else ""

    def use() -> None:  # a file goes on following the recommendation
        own = current.dataset_name() == UPLOAD
        settings.change(k=None if own else advice.k, method=None if own or not by else best.method)

    with st.container(horizontal=True, vertical_alignment="center"):
        say(headline + sure, tone="heading")
        if (analysis.k, analysis.clustering.method) != (best.k, best.method):
            label = (
                f"Split into {advice.k} segments anyway"
                if found.k == 1 < advice.k
                else f"Use k = {advice.k}{by}"
            )
            st.button(label, on_click=use, type="secondary" if found.k == 1 else "primary")
    remarks = [
        "" if advice.natural else advice.sentence,
        _left_out(analysis),
        UNSCALED if found.unscaled else "",
    ]
    say(" ".join(filter(None, remarks)))


def _left_out(analysis: Analysis) -> str:
    if isinstance(analysis.source, Example):
        usual = current.measured_columns(analysis)
    else:
        table = analysis.suggested.table
        usual = [
            *analysis.suggested.features,
            *(c.name for c in (table.columns if table else ()) if c.doubtful),
        ]
    left = [name for name in usual if name not in analysis.features]
    return f"This leaves out {quoted(left, 3)}." if left else ""


def _with_chosen(analysis: Analysis, scores: pd.DataFrame) -> pd.DataFrame:
    """With a line for the chosen k, if that lies past the range."""
    if (k := analysis.k) in scores.index:
        return scores
    beyond = pd.DataFrame({"inertia": analysis.changed(k=k, method="k-means").clustering.inertia}, [k])
    return pd.concat([scores, beyond])


def picture_and_elbow(analysis: Analysis) -> None:
    plane, best, advice = current.plane(analysis), _suggested(analysis).clustering, analysis.recommendation
    left, right = st.columns(2, gap="medium")
    with left:
        title = (
            f"**The {counted(best.k, 'group')}**"
            if advice.natural
            else f"**{counted(best.k, 'segment')}** · a convenience, not a finding"
        )
        st.markdown(title)
        picture = scatter.clusters(plane, best.labels[plane.rows], best.marks)
        components.chart("suggested", picture, "The suggested groups", 420)
    with right:
        st.markdown("**Where does the fall level off?** Click a k to use it.")
        inertias = pd.DataFrame({"inertia": dict(enumerate(analysis.sweep.inertia, 1))})
        elbow = curves.elbow(_with_chosen(analysis, inertias), analysis.k, advice.k)
        components.chart("elbow", elbow, "Inertia for each k", 420, _choose)
    say(plane.note, tone="quiet")


def reasons(analysis: Analysis) -> None:
    say(" ".join([*analysis.choice.reasons, *analysis.choice.notes]))
    _segments_and_scores(analysis)


@stage("Weighing each k…")
def _options(analysis: Analysis) -> pd.DataFrame:
    return with_table(analysis.prepared.X, analysis.recommendation, progress=analysis.progress).table()


def _segments_and_scores(analysis: Analysis) -> None:
    advice, (left, right) = analysis.recommendation, st.columns(2, gap="medium")
    with left:
        st.markdown("**As segments** · how usable each k is")
        options = _options(analysis)
        titles = {
            "smallest": "Smallest segment",
            "stability": "Stability",
            "explained": "Variation explained",
        }
        ks = [f"{k} · suggested" if k == advice.k and not advice.natural else k for k in options.index]
        table(beside(options.map(share).rename(columns=titles), {"k": ks}, first=True))
    with right:
        others = curves.other_scores(_with_chosen(analysis, analysis.choice.scores), analysis.k, advice.k)
        components.chart("scores", others, "Silhouette, Calinski-Harabasz and gap for each k", 440, _choose)


def _neighbours(analysis: Analysis) -> None:
    plane, best, fits = current.plane(analysis), analysis.clustering, analysis.sweep
    drawn, chosen = as_points(analysis.prepared.X[plane.rows]), best.labels[plane.rows]
    most = len(distinct_rows(analysis.prepared.X, best.k + 2))
    first = max(1, min(best.k - 1, most - 2))
    for place, (column, k) in enumerate(
        zip(st.columns(3, border=True), range(first, most + 1), strict=False)
    ):
        labels, centers = chosen, best.centers
        if k != best.k:  # coloured to match the chosen k
            at_hand = best.method == "k-means" and k in fits.centers
            rule = CenterRule(fits.centers[k]) if at_hand else grouping_by(analysis, k, best.method).rule
            rule = rule.reordered(matching_order(rule.assign(drawn), chosen, k))
            labels, centers = rule.assign(drawn), rule.centers if isinstance(rule, CenterRule) else centers
        with column, st.container(gap=None):
            st.markdown(f"**k = {k}**" + (" · chosen" if k == best.k else ""))
            picture = scatter.clusters(
                plane, labels, centers if best.method == "k-means" else centers[:0], small=True
            )
            components.chart(f"neighbour-{place}", picture, f"The clusters at k = {k}", 160)


@stage()
def _silhouettes(analysis: Analysis) -> tuple[np.ndarray, np.ndarray]:
    return silhouettes(analysis.prepared.X, analysis.clustering.labels)


@stage("Resampling…")
def _stability(analysis: Analysis) -> np.ndarray:
    best = analysis.clustering
    return stability_of(
        analysis.prepared.X, best.labels, best.k, refit_by(best.method), progress=analysis.progress
    )


def closer_look(analysis: Analysis) -> None:
    _neighbours(analysis)
    X, best = analysis.prepared.X, analysis.clustering
    if not 1 < analysis.k < len(X):
        say(f"Silhouette and stability are not defined at k = {analysis.k}.", tone="info")
        return
    (rows, values), steadiness = _silhouettes(analysis), _stability(analysis)
    left, right = st.columns(2, gap="medium")
    with left:
        st.markdown(
            f"**Silhouettes at k = {analysis.k}** · mean {np.mean(values):.2f}. Near 0, a row is on a border."
        )
        components.chart(
            "silhouettes", curves.silhouette_plot(values, best.labels[rows]), "Each row's silhouette", 240
        )
    with right:
        st.markdown("**Stability** · above 75%, a cluster can be trusted to come back")
        components.chart("stability", curves.stability_bars(steadiness), "Each cluster's stability", 240)
