"""The Results page's views of the best fit."""

from functools import partial
from html import escape

import numpy as np
import pandas as pd
import streamlit as st

from kmeans.charts import profiles, scatter
from kmeans.charts.style import Figure, color
from kmeans.results.agreement import adjusted_rand
from kmeans.results.profiles import Profile, beside, class_columns, describe
from kmeans.ui import components, controls
from kmeans.ui.text import say, table
from kmeans.ui.workspace import Workspace
from kmeans.wording import counted, number

MAX_BOXES = 12


def profile(work: Workspace) -> Profile:
    clustering = work.clustering()
    return work.remember(("profile", work.k), lambda _: describe(clustering), "Describing the clusters…")


def overview(work: Workspace) -> None:
    clustering, described, names = work.clustering(), profile(work), work.names
    left, right = st.columns([3, 2], gap="medium")
    with left:
        solid = len(work.axis_names) > 2 and st.session_state.get("solid", False)
        plane = work.plane(3 if solid else 2)
        rows = work.prepared.rows[plane.rows] + 1
        picture = scatter.clusters(plane, clustering.labels[plane.rows], clustering.centers, names, rows)
        components.chart(f"scatter-{solid}", picture, "The rows by cluster", 520)
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            unassigned = len(work.dataset.frame) - len(clustering.labels)
            left_out = f" Left unassigned: {counted(unassigned, 'row')}." if unassigned else ""
            filled = f" Gaps filled in {counted(work.n_filled, 'row')}." if work.n_filled else ""
            inertia = work.remember(("inertia", work.k), lambda _: clustering.inertia)
            say(f"Inertia {number(inertia)}.{filled}{left_out} {plane.note}", tone="quiet")
            if len(work.axis_names) > 2:
                st.toggle("3-D", key="solid")
    with right.container(key="clusters", height=570 if work.k > 4 else "content", border=False, gap="xsmall"):
        for cluster, sentence in enumerate(described.sentences):
            key = controls.mirror(f"name-{cluster}", names[cluster], partial(work.rename, cluster))
            st.text_input(
                f"Name of cluster {cluster + 1}", names[cluster], 80, label_visibility="collapsed", key=key
            )
            fill, width = f"background:{color(cluster)}", described.sizes[cluster] / described.sizes.sum()
            st.html(
                f"<div class='km-cluster km-say'><div class='km-badge' style='{fill}'>{cluster + 1}</div>"
                f"<div class='km-size' style='width:{width:.1%};{fill}'></div><p>{escape(sentence)}</p></div>"
            )


def profile_view(work: Workspace) -> None:
    described = profile(work)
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
    components.chart("heat", profiles.heat_map(described, work.names), "Means by cluster")
    st.subheader("Distributions")
    say("Boxes hold the middle half of the rows, and whiskers the middle 90%.", tone="quiet")
    if len(columns) > MAX_BOXES:
        columns = st.multiselect(
            "Columns to show", columns, profiles.telling_columns(described, 6), max_selections=MAX_BOXES
        )
    with st.container(key="boxes"):
        for place, name in enumerate(columns):
            components.chart(f"boxes-{place}", _boxes(work, name), f"{name} by cluster")


def _boxes(work: Workspace, column: str) -> Figure:
    return work.remember(
        ("boxes", work.k, column), lambda _: profiles.distribution(work.clustering(), column)
    )


def rows_view(work: Workspace) -> None:
    clustering, names = work.clustering(), np.array(work.names, dtype=object)

    def show_rows(positions: np.ndarray, **more: object) -> None:
        rows, labels = work.prepared.rows[positions], clustering.labels[positions]
        ours = {"row": rows + 1, "cluster": labels + 1, "name": names[labels], **more}
        ours["distance"] = clustering.distances[positions].round(4)
        st.dataframe(
            beside(work.dataset.frame.iloc[rows, :200], ours, first=True),
            hide_index=True,
            height=min(355, 38 + 35 * len(rows)),
        )

    st.subheader("Most typical: nearest to their centres")
    show_rows(work.remember(("typical", work.k), lambda _: clustering.typical(3)))
    if work.k > 1:
        st.subheader("Most borderline: almost as near to another centre")
        closest, rivals = work.remember(("borderline", work.k), lambda _: clustering.borderline(10))
        show_rows(closest, **{"nearly in": rivals + 1})


def classes_view(work: Workspace) -> None:
    clustering = work.clustering()
    columns = work.remember(("class columns",), lambda _: class_columns(clustering))
    if not columns:
        say(
            "This data has no column of known classes. In your own file, name one under Categories.",
            tone="info",
        )
        return
    counts = work.remember(
        ("classes", work.k), lambda _: {name: clustering.cross_table(name) for name in columns}
    )
    indices = {name: adjusted_rand(table.to_numpy()) for name, table in counts.items()}
    column = st.selectbox(
        "Compare the clusters with", sorted(columns, key=lambda name: -indices[name]), width=320
    )
    say(f"Adjusted Rand index: {indices[column]:.3f}", tone="heading")
    say(
        "1 means that the clusters are exactly these classes, and 0 that they match no better than chance.",
        tone="quiet",
    )
    ours = {"cluster": np.arange(1, work.k + 1), "name": work.names}
    with st.container(key="cross-table", width="content"):
        table(beside(pd.DataFrame(counts[column]), ours, first=True))
