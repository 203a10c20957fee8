"""The Choose k page: the verdict, the curves, and a closer look at the chosen k."""

import numpy as np
import streamlit as st

from kmeans.analysis.analysis import Analysis
from kmeans.analysis.stages import stage
from kmeans.charts import curves, scatter
from kmeans.core.checks import as_points
from kmeans.core.fitting import nearest_centers
from kmeans.results.agreement import matching_order
from kmeans.selection.choice import Choice
from kmeans.selection.scores import silhouettes
from kmeans.selection.stability import stability
from kmeans.ui.shell import components, current, settings
from kmeans.ui.shell.text import say

_CONFIDENCE = {"clear": "confident", "likely": "fairly confident", "weak": "not confident"}


def _choose(k: int) -> None:
    settings.change(k=int(k))


def verdict(analysis: Analysis, choice: Choice) -> None:
    offer = choice.k if choice.k > 1 else choice.runner_up
    with st.container(horizontal=True, vertical_alignment="center"):
        headline = f"Suggested: k = {choice.k}" if choice.k > 1 else "No clear clusters: k = 1"
        say(f"{headline} · {_CONFIDENCE[choice.confidence]}", tone="heading")
        if offer and offer != analysis.k:
            label = f"Use k = {offer}" if choice.k > 1 else f"Split into {offer} segments anyway"
            st.button(label, on_click=_choose, args=(offer,), type="primary" if choice.k > 1 else "secondary")
    reason = choice.reason.removeprefix(f"k = {choice.k}: ")
    say(" ".join([reason[0].upper() + reason[1:], *choice.notes]))


def score_curves(analysis: Analysis, choice: Choice) -> None:
    left, right = st.columns([3, 2], gap="medium")
    with left:
        st.markdown("**Elbow** · look for where the fall levels off. Click a k to use it.")
        elbow = curves.elbow(choice.scores, analysis.k, choice.k)
        components.chart("elbow", elbow, "Inertia for each k", 440, _choose)
    with right:
        others = curves.other_scores(choice.scores, analysis.k, choice.k)
        components.chart("scores", others, "Silhouette, Calinski-Harabasz and gap for each k", 482, _choose)


def neighbours(analysis: Analysis, choice: Choice) -> None:
    plane, best = current.plane(analysis), analysis.clustering
    drawn = as_points(analysis.prepared.X[plane.rows])
    columns = st.columns(3, border=True)
    first = max(1, min(analysis.k - 1, len(choice.scores) - 2))
    for place, k in enumerate(range(first, len(choice.scores) + 1)[:3]):
        centers = best.centers
        if k != analysis.k:  # coloured to match the chosen k
            labels = nearest_centers(drawn, choice.centers[k])
            centers = choice.centers[k][matching_order(labels, best.labels[plane.rows], k)]
        with columns[place]:
            st.markdown(f"**k = {k}**" + (" · chosen" if k == analysis.k else ""))
            picture = scatter.clusters(plane, nearest_centers(drawn, centers), centers, small=True)
            components.chart(f"neighbour-{place}", picture, f"The clusters at k = {k}", 210)
    say(plane.note, tone="quiet")


@stage()
def _silhouettes(analysis: Analysis) -> tuple[np.ndarray, np.ndarray]:
    return silhouettes(analysis.prepared.X, analysis.clustering.labels)


@stage("Resampling…")
def _stability(analysis: Analysis) -> np.ndarray:
    return stability(analysis.prepared.X, analysis.clustering.centers, progress=analysis.progress)


def closer_look(analysis: Analysis) -> None:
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
            "silhouettes", curves.silhouette_plot(values, best.labels[rows]), "Each row's silhouette", 300
        )
    with right:
        st.markdown("**Stability** · Above 75%, a cluster can be trusted to come back.")
        components.chart("stability", curves.stability_bars(steadiness), "Each cluster's stability", 300)
