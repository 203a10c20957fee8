"""The Results page's views of the best fit."""

from dataclasses import replace
from functools import partial
from html import escape

import pandas as pd
import streamlit as st

from kmeans.analysis import notes
from kmeans.analysis.analysis import Analysis
from kmeans.analysis.spec import Spec
from kmeans.analysis.stages import stage
from kmeans.charts import profiles, scatter
from kmeans.charts.scenes import plane_of
from kmeans.charts.style import Figure, color
from kmeans.results.agreement import adjusted_rand
from kmeans.results.naming import MAX_LENGTH
from kmeans.results.profiles import beside, class_columns, numbered
from kmeans.results.rows import row_names
from kmeans.ui.shell import components, controls, current, settings
from kmeans.ui.shell.desk import UPLOAD, desk
from kmeans.ui.shell.text import say, table
from kmeans.ui.views import asking
from kmeans.wording import counted, number, share

MAX_BOXES, MAX_SHARES = 12, 8


def _rename(analysis: Analysis, dataset: str, cluster: int, text: str) -> None:
    """The clusters are those that were on screen, and the names the newest."""

    def change(spec: Spec) -> Spec:
        return replace(spec, names=analysis.changed(names=spec.names).renamed(cluster, text).spec.names)

    desk().edit(dataset, change)


def _answer(analysis: Analysis) -> None:
    """For the user's own data, one line on what was chosen for them, and a click to overrule it."""
    if current.dataset_name() == UPLOAD:
        asking.offer_grouping(analysis)
        if n_open := len(notes.open_questions(analysis)):
            say(
                f"Your data has {counted(n_open, 'open question')} that may change these clusters.",
                tone="warning",
            )
    chose_k, method = analysis.spec.k is None, notes.method_note(analysis)
    if chose_k or method:
        with st.container(horizontal=True, vertical_alignment="center"):
            told = (
                analysis.recommendation.sentence
                if chose_k and analysis.recommendation.k == analysis.k
                else ""
            )
            say(f"{told} {method}".strip())
            if method:
                st.button("Use plain k-means", on_click=partial(settings.change, method="k-means"))


def overview(analysis: Analysis) -> None:
    _answer(analysis)
    left, right = st.columns([3, 2] if analysis.k < 4 else [1, 1], gap="medium")
    with left, st.container(key="scatter", gap="xsmall"):
        _scatter(analysis)
    with right, st.container(key="clusters", gap="xxsmall"):
        cards(analysis)


def _scatter(analysis: Analysis) -> None:
    clustering, prepared, deep = analysis.clustering, analysis.prepared, len(current.axis_names(analysis)) > 2
    solid = deep and settings.get("solid")
    plane = plane_of(analysis, None, 3) if solid else current.plane(analysis)
    rows = row_names(analysis.dataset, prepared.rows[plane.rows])
    picture = scatter.clusters(plane, clustering.labels[plane.rows], clustering.marks, analysis.names, rows)
    components.chart(f"scatter-{solid}", picture, "The rows by cluster", 480)
    facts = [
        f"Inertia {number(clustering.inertia)}." if clustering.method == "k-means" else "",
        f"Gaps filled in {counted(prepared.n_filled, 'row')}." if prepared.n_filled else "",
        f"Left out: {counted(len(prepared.left_out), 'row')}." if len(prepared.left_out) else "",
        notes.unassigned(analysis),
        notes.CUT_SHORT if clustering.cut_short else "",
        "" if plane.components else plane.note,
    ]
    with st.container(horizontal=True, wrap=False):
        more = ("What the axes mean", plane.note, *map(str, plane.components)) if plane.components else ()
        say(" ".join(filter(None, facts)), tone="quiet", fold=more)
        if deep:
            controls.toggle("solid", "3-D")


def cards(analysis: Analysis) -> None:
    """Each cluster's name, size and description."""
    profile, dataset = analysis.profile, current.dataset_name()
    for cluster, (name, about) in enumerate(zip(analysis.names, profile.descriptions, strict=True)):
        key = controls.mirror(f"name-{cluster}", name, partial(_rename, analysis, dataset, cluster))
        st.text_input(
            f"Name of cluster {cluster + 1}", name, MAX_LENGTH, label_visibility="collapsed", key=key
        )
        fill, width = f"background:{color(cluster)}", profile.sizes[cluster] / profile.sizes.sum()
        traits = "".join(f"<li>{escape(trait)}</li>" for trait in about.traits)
        st.html(
            f"<div class='km-cluster km-say'><div class='km-badge' style='{fill}'>{cluster + 1}</div>"
            f"<div class='km-size' style='width:{width:.1%};{fill}'></div>"
            f"<p>{escape(about.size)}</p><ul>{traits}</ul></div>"
        )


def profile_view(analysis: Analysis) -> None:
    described = analysis.profile
    say(f"{profiles.HEAT_KEY} {profiles.heat_note(described)}", tone="quiet")
    components.chart("heat", profiles.heat_map(described, analysis.names), "Typical values by cluster")
    if not described.shares.empty and analysis.k > 1:
        st.subheader("Shares of the totals")
        shares = described.shares.iloc[:, :MAX_SHARES].map(share)
        ours = {
            "cluster": numbered(analysis.names),
            "rows": [*map(share, described.sizes / described.sizes.sum())],
        }
        table(beside(shares, ours, first=True), "km-sheet")
    if analysis.k > 1 and len(described.separation) > 1:
        st.subheader("What separates the clusters")
        components.chart("separation", profiles.separation(described), "How much each column separates them")
    if described.summaries:
        controls.folded(
            "Distributions", partial(_distributions, analysis), is_open=bool(settings.get("boxes"))
        )


def _distributions(analysis: Analysis) -> None:
    columns = [summary.name for summary in analysis.profile.summaries]
    say(profiles.BOX_KEY, tone="quiet")
    if len(columns) > MAX_BOXES:
        columns = _chosen_boxes(columns, profiles.telling_columns(analysis.profile, 6))
    with st.container(key="boxes"):
        for place, name in enumerate(columns):
            components.chart(f"boxes-{place}", _boxes(analysis, name), f"{name} by cluster")


def _chosen_boxes(columns: list[str], telling: list[str]) -> list[str]:
    def choose(names: list[str]) -> None:
        settings.change(boxes=[columns.index(name) for name in names] or None)

    linked = [columns[index] for index in settings.get("boxes", ()) if 0 <= index < len(columns)]
    chosen = linked[:MAX_BOXES] or telling
    key = controls.mirror("boxes", chosen, choose, columns)
    st.multiselect("Columns to show", columns, chosen, max_selections=MAX_BOXES, key=key)
    return chosen


@stage()
def _boxes(analysis: Analysis, column: str) -> Figure:
    return profiles.distribution(analysis.clustering, column)


@stage()
def _cross_tables(analysis: Analysis) -> dict[str, pd.DataFrame]:
    return {name: analysis.clustering.cross_table(name) for name in class_columns(analysis.clustering)}


def classes_view(analysis: Analysis) -> None:
    counts = _cross_tables(analysis)
    if not counts:
        say(
            "No column of classes describes these clusters. In your own file, give one that role on Your data.",
            tone="info",
        )
        return
    indices = {name: adjusted_rand(table.to_numpy()) for name, table in counts.items()}
    names = list(analysis.dataset.frame)
    titles = {names.index(name): name for name in sorted(counts, key=lambda name: -indices[name])}
    place = settings.get("classes") if settings.get("classes") in titles else next(iter(titles))
    controls.select("classes", "Compare the clusters with", titles, place, width=320)
    rows = counts[titles[place]]
    rows = pd.concat([rows, rows.sum().to_frame().T], ignore_index=True)
    rates = rows.div(rows.sum(axis=1).clip(lower=1), axis=0).map(share) + rows.map(" ({:,})".format)
    table(beside(rates, {"cluster": [*numbered(analysis.names), "All rows"]}, first=True), "km-sheet")
    index = f"{indices[titles[place]]:.3f}"
    say(
        f"The adjusted Rand index is {index}: 1 if the clusters are these classes, 0 for chance.",
        tone="quiet",
    )
