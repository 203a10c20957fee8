"""Which columns count, and what to know about each."""

from dataclasses import replace
from math import ceil
from typing import Any

import pandas as pd
import streamlit as st

from kmeans.data.checkup import histogram, imbalances
from kmeans.data.preparing import SCALINGS
from kmeans.ui import controls, own_data, settings
from kmeans.ui.own_data import Own
from kmeans.ui.text import Markup, say, table
from kmeans.ui.workspace import Workspace
from kmeans.wording import counted


def choose_roles(work: Workspace) -> None:
    own, dataset = work.own, work.dataset
    if not own or not dataset.table:
        return

    def update(new: Own) -> None:
        own_data.keep(settings.UPLOAD, new)
        settings.change(columns=None)  # and with it the axes and placed centres

    def role(name: str) -> dict[str, Any]:
        def choose(names: list[str]) -> None:
            update(own_data.with_columns(own, **{name: names}))

        chosen = list(getattr(dataset, name))
        return {"default": chosen, "key": controls.mirror(name, chosen, choose, own.version)}

    left, right = st.container(key="roles").columns([3, 2])
    left.multiselect("Cluster on", list(dataset.frame), wrap=True, **role("features"))
    right.multiselect(
        "Categories, to describe the clusters", list(dataset.frame), wrap=True, **role("categories")
    )
    with st.container(horizontal=True, gap="medium"):
        controls.select("scale", "Scaling", SCALINGS, work.scaling, key="scale-here", width=220)
        features = set(dataset.features)
        if n_gaps := sum(column.missing for column in dataset.table.columns if column.name in features):
            titles = {True: "Fill with the median", False: "Leave those rows unassigned"}
            options = controls.one_of(
                "gaps", titles, own.fill_gaps, lambda fill: update(replace(own, fill_gaps=fill))
            )
            st.radio(counted(n_gaps, "gap"), horizontal=True, **options)


def warnings(work: Workspace) -> None:
    try:
        prepared = work.prepared
    except ValueError as error:  # the table of columns below is what the user needs to mend it
        say(str(error), tone="error")
        return
    n_rows, n_filled = len(work.dataset.frame), work.n_filled
    if n_filled or len(prepared.rows) < n_rows:
        left_out = "with no measurement at all" if prepared.recipe.fill_gaps else "with gaps"
        say(
            f"{counted(len(prepared.rows), 'row')} will be clustered"
            + (f", {n_filled:,} with filled and flagged gaps." if n_filled else ".")
            + (
                f" Left unassigned: {counted(n_rows - len(prepared.rows), 'row')} {left_out}."
                if len(prepared.rows) < n_rows
                else ""
            ),
            tone="info",
        )
    say(*work.remember(("imbalances",), lambda _: imbalances(prepared)), tone="warning")


def check_up(work: Workspace) -> None:
    dataset, frame = work.dataset, work.dataset.frame
    judged = {column.name: column for column in dataset.table.columns} if dataset.table else {}
    features, categories = set(dataset.features), set(dataset.categories)

    def shapes() -> list[Markup]:
        return [_bars(histogram(frame[name])) for name in frame]

    def describe(name: str) -> tuple[str, str]:
        role = "feature" if name in features else "category" if name in categories else "ignored"
        as_category = name in categories or frame[name].dtype.kind not in "iuf"
        clustered = "Clustered, as a category" if as_category else "Clustered"
        reason = {"feature": "a measurement", "category": "the true groups", "ignored": "not chosen"}[role]
        if name in judged:
            reason = (
                judged[name].reason if judged[name].role == role else f"your choice ({judged[name].reason})"
            )
        return {"feature": clustered, "category": "Describes", "ignored": "Left out"}[role], reason

    lines = pd.DataFrame([(name, *describe(name)) for name in frame], columns=["Column", "Role", "Why"])
    lines["Missing"] = [f"{judged[name].missing if judged else 0:,}" for name in frame]
    lines["Shape"] = work.own.results.get("shapes", shapes) if work.own else shapes()
    table(lines, "km-sheet km-columns")


def _bars(counts: list[int]) -> Markup:
    """One element cut to the bars' outline, since `st.html` removes SVG. Even a single row shows."""
    top, pitch = max(counts, default=0), 192 // max(len(counts), 1)
    heights = [ceil(22 * count / top) for count in counts]
    outline = "".join(f"M{pitch * i} 22v-{h}h{pitch - 2}v{h}z" for i, h in enumerate(heights) if h)
    return Markup(f"<div class='km-bars' style=\"clip-path:path('{outline}')\"></div>" if outline else "")
