"""The Results page's Rows tab: each cluster's members, and the rows on its borders."""

from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from kmeans.analysis.analysis import Analysis
from kmeans.analysis.stages import stage
from kmeans.results.profiles import beside, numbered
from kmeans.results.rows import member_table, members
from kmeans.ui.shell import controls, current
from kmeans.ui.shell.desk import UPLOAD
from kmeans.ui.shell.text import say
from kmeans.ui.views.leaving import leave_out
from kmeans.wording import counted

MOST_SHOWN, MOST_CELLS = 1_000, 30_000


@stage()
def _members(analysis: Analysis, cluster: int | None, search: str) -> tuple[np.ndarray, int]:
    found = members(analysis.clustering, cluster, search)
    return found[: min(MOST_SHOWN, max(100, MOST_CELLS // len(analysis.features)))].copy(), len(found)


@stage()
def _borderline(analysis: Analysis) -> tuple[np.ndarray, np.ndarray]:
    return analysis.clustering.borderline(10)


def rows_view(analysis: Analysis) -> None:
    clustering, scratch = analysis.clustering, current.scratch()
    titles = {-1: "All clusters", **dict(enumerate(numbered(analysis.names)))}
    cluster = scratch["cluster"] if scratch.get("cluster") in titles else -1
    bar = st.container(horizontal=True, vertical_alignment="bottom")
    bar.selectbox(
        "Members of",
        width=300,
        **controls.one_of("members", titles, cluster, partial(scratch.__setitem__, "cluster")),
    )
    label = "Find by name" if clustering.dataset.label else "Find by row number"
    search = bar.text_input(label, width=220, **controls.jotted("find rows", current.scratch()))
    shown, count = _members(analysis, None if cluster < 0 else cluster, search)
    some = f" The first {len(shown):,} are listed; the downloads hold them all." if len(shown) < count else ""
    say(f"{counted(count, 'row')}, the most typical first.{some}", tone="quiet")
    if picked := _listed(analysis, shown, member_table(clustering, analysis.names, shown)):
        bar.button(f"Leave out {counted(len(picked), 'row')}", on_click=partial(leave_out, picked))
    if analysis.k > 1:
        st.subheader("Most borderline: almost as near to another cluster")
        closest, rivals = _borderline(analysis)
        lines = member_table(clustering, analysis.names, closest)
        lines = beside(lines, {"nearly in": rivals + 1})
        order = [*range(3), -1, *range(3, lines.shape[1] - 1)]
        st.dataframe(lines.iloc[:, order], hide_index=True, height="content")


def _listed(analysis: Analysis, positions: np.ndarray, lines: pd.DataFrame) -> list[int]:
    """Returns the rows that the user has ticked."""
    rows, height = analysis.prepared.rows[positions], min(390, 38 + 35 * len(lines))
    if current.dataset_name() != UPLOAD:
        st.dataframe(lines, hide_index=True, height=height)
        return []
    key = f"members-{hash(rows.tobytes())}"  # ticks belong to these rows, and not to their places in the list
    ticked = st.dataframe(lines, hide_index=True, height=height, key=key, on_select="rerun")
    return rows[ticked["selection"]["rows"]].tolist()
