"""The Results page's views of the best fit."""

from dataclasses import replace
from functools import partial
from html import escape

import numpy as np
import pandas as pd
import streamlit as st

from kmeans.analysis.analysis import Analysis
from kmeans.analysis.spec import Spec
from kmeans.analysis.stages import stage
from kmeans.charts import profiles, scatter
from kmeans.charts.scenes import plane_of
from kmeans.charts.style import Figure, color
from kmeans.results.agreement import adjusted_rand
from kmeans.results.profiles import beside, class_columns
from kmeans.results.rows import row_names
from kmeans.ui.shell import components, controls, current, settings
from kmeans.ui.shell.desk import desk
from kmeans.ui.shell.text import say, table
from kmeans.wording import counted, number

MAX_BOXES = 12


def _rename(analysis: Analysis, dataset: str, cluster: int, text: str) -> None:
    """The clusters are those that were on screen, and the names the newest."""

    def change(spec: Spec) -> Spec:
        return replace(spec, names=analysis.changed(names=spec.names).renamed(cluster, text).spec.names)

    desk().edit(dataset, change)


def overview(analysis: Analysis) -> None:
    clustering, described, names = analysis.clustering, analysis.profile, analysis.names
    left, right = st.columns([3, 2], gap="medium")
    with left:
        solid = len(current.axis_names(analysis)) > 2 and settings.get("solid")
        plane = plane_of(analysis, None, 3) if solid else current.plane(analysis)
        rows = row_names(analysis.dataset, analysis.prepared.rows[plane.rows])
        picture = scatter.clusters(plane, clustering.labels[plane.rows], clustering.centers, names, rows)
        components.chart(f"scatter-{solid}", picture, "The rows by cluster", 520)
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            unassigned = len(analysis.dataset.frame) - len(clustering.labels)
            left_out = f" Left unassigned: {counted(unassigned, 'row')}." if unassigned else ""
            filled = (
                f" Gaps filled in {counted(analysis.prepared.n_filled, 'row')}."
                if analysis.prepared.n_filled
                else ""
            )
            say(f"Inertia {number(clustering.inertia)}.{filled}{left_out} {plane.note}", tone="quiet")
            if len(current.axis_names(analysis)) > 2:
                controls.toggle("solid", "3-D")
    with right.container(
        key="clusters", height=570 if analysis.k > 4 else "content", border=False, gap="xsmall"
    ):
        for cluster, sentence in enumerate(described.sentences):
            key = controls.mirror(
                f"name-{cluster}", names[cluster], partial(_rename, analysis, current.dataset_name(), cluster)
            )
            st.text_input(
                f"Name of cluster {cluster + 1}", names[cluster], 80, label_visibility="collapsed", key=key
            )
            fill, width = f"background:{color(cluster)}", described.sizes[cluster] / described.sizes.sum()
            st.html(
                f"<div class='km-cluster km-say'><div class='km-badge' style='{fill}'>{cluster + 1}</div>"
                f"<div class='km-size' style='width:{width:.1%};{fill}'></div><p>{escape(sentence)}</p></div>"
            )


def profile_view(analysis: Analysis) -> None:
    described = analysis.profile
    columns = list(described.means)
    if not columns:
        say("These clusters are made of categories alone. See the Classes tab.", tone="info")
        return
    some = (
        f" These {profiles.MAX_HEAT_COLUMNS} columns differ most."
        if len(columns) > profiles.MAX_HEAT_COLUMNS
        else ""
    )
    say(profiles.HEAT_KEY + some, tone="quiet")
    components.chart("heat", profiles.heat_map(described, analysis.names), "Means by cluster")
    st.subheader("Distributions")
    say("Boxes hold the middle half of the rows, and whiskers the middle 90%.", tone="quiet")
    if len(columns) > MAX_BOXES:
        columns = _chosen_boxes(columns, profiles.telling_columns(described, 6))
    with st.container(key="boxes"):
        for place, name in enumerate(columns):
            components.chart(f"boxes-{place}", _boxes(analysis, name), f"{name} by cluster")


def _chosen_boxes(columns: list[str], telling: list[str]) -> list[str]:
    def choose(names: list[str]) -> None:
        settings.change(boxes=[columns.index(name) for name in names] or None)

    chosen = [columns[index] for index in settings.get("boxes", ()) if 0 <= index < len(columns)][
        :MAX_BOXES
    ] or telling
    key = controls.mirror("boxes", chosen, choose, columns)
    st.multiselect("Columns to show", columns, chosen, max_selections=MAX_BOXES, key=key)
    return chosen


@stage()
def _boxes(analysis: Analysis, column: str) -> Figure:
    return profiles.distribution(analysis.clustering, column)


@stage()
def _telling_rows(analysis: Analysis) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    return analysis.clustering.typical(3), *analysis.clustering.borderline(10)


@stage()
def _cross_tables(analysis: Analysis) -> dict[str, pd.DataFrame]:
    return {name: analysis.clustering.cross_table(name) for name in class_columns(analysis.clustering)}


def rows_view(analysis: Analysis) -> None:
    clustering, names = analysis.clustering, np.array(analysis.names, dtype=object)

    def show_rows(positions: np.ndarray, **more: object) -> None:
        rows, labels = analysis.prepared.rows[positions], clustering.labels[positions]
        ours = {"row": rows + 1, "cluster": labels + 1, "name": names[labels], **more}
        ours["distance"] = clustering.distances[positions].round(4)
        st.dataframe(
            beside(analysis.dataset.frame.iloc[rows, :200], ours, first=True),
            hide_index=True,
            height=min(355, 38 + 35 * len(rows)),
        )

    typical, closest, rivals = _telling_rows(analysis)
    st.subheader("Most typical: nearest to their centres")
    show_rows(typical)
    if analysis.k > 1:
        st.subheader("Most borderline: almost as near to another centre")
        show_rows(closest, **{"nearly in": rivals + 1})


def classes_view(analysis: Analysis) -> None:
    counts = _cross_tables(analysis)
    if not counts:
        say(
            "This data has no column of known classes. In your own file, name one under Categories.",
            tone="info",
        )
        return
    indices = {name: adjusted_rand(table.to_numpy()) for name, table in counts.items()}
    names = list(analysis.dataset.frame)
    titles = {names.index(name): name for name in sorted(counts, key=lambda name: -indices[name])}
    place = settings.get("classes") if settings.get("classes") in titles else next(iter(titles))
    controls.select("classes", "Compare the clusters with", titles, place, width=320)
    column = titles[place]
    say(f"Adjusted Rand index: {indices[column]:.3f}", tone="heading")
    say(
        "1 means that the clusters are exactly these classes, and 0 that they match no better than chance.",
        tone="quiet",
    )
    ours = {"cluster": np.arange(1, analysis.k + 1), "name": analysis.names}
    with st.container(key="cross-table", width="content"):
        table(beside(pd.DataFrame(counts[column]), ours, first=True))
