"""Which columns count, and what to know about each."""

from dataclasses import replace
from math import ceil
from typing import Any

import pandas as pd
import streamlit as st

from kmeans.analysis.analysis import Analysis
from kmeans.analysis.stages import stage
from kmeans.data.checkup import histogram, imbalances
from kmeans.data.preparing import SCALINGS
from kmeans.data.roles import Role
from kmeans.errors import InputError
from kmeans.ui.shell import controls, settings
from kmeans.ui.shell.desk import UPLOAD, desk
from kmeans.ui.shell.text import Markup, say, table
from kmeans.wording import counted


def choose_roles(analysis: Analysis) -> None:
    dataset = analysis.dataset
    if not dataset.table:
        return

    def role(name: str) -> dict[str, Any]:
        chosen, given = list(getattr(dataset, name)), Role.FEATURE if name == "features" else Role.CATEGORY

        def choose(names: list[str]) -> None:
            desk().edit(UPLOAD, lambda spec: spec.with_role(chosen, Role.IGNORED).with_role(names, given))
            settings.change(columns=None)  # and with it the axes and placed centres

        return {"default": chosen, "key": controls.mirror(name, chosen, choose, list(dataset.frame))}

    left, right = st.container(key="roles").columns([3, 2])
    left.multiselect("Cluster on", list(dataset.frame), wrap=True, **role("features"))
    right.multiselect(
        "Categories, to describe the clusters", list(dataset.frame), wrap=True, **role("categories")
    )
    with st.container(horizontal=True, gap="medium"):
        controls.select("scale", "Scaling", SCALINGS, analysis.spec.scaling, key="scale-here", width=220)
        features = set(dataset.features)
        if n_gaps := sum(column.missing for column in dataset.table.columns if column.name in features):
            titles = {True: "Fill with the median", False: "Leave those rows unassigned"}
            options = controls.one_of(
                "gaps",
                titles,
                analysis.spec.fill_gaps,
                lambda fill: desk().edit(UPLOAD, lambda spec: replace(spec, fill_gaps=fill)),
            )
            st.radio(counted(n_gaps, "gap"), horizontal=True, **options)


def warnings(analysis: Analysis) -> None:
    try:
        prepared = analysis.prepared
    except InputError as error:  # the table of columns below is what the user needs to mend it
        say(str(error), tone="error")
        return
    n_rows, n_filled = len(analysis.dataset.frame), analysis.prepared.n_filled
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
    say(*_imbalances(analysis), tone="warning")


@stage()
def _imbalances(analysis: Analysis) -> list[str]:
    return imbalances(analysis.prepared)


@stage()
def _shapes(analysis: Analysis) -> list[Markup]:
    return [_bars(histogram(column)) for _, column in analysis.as_read.frame.items()]


def check_up(analysis: Analysis) -> None:
    dataset, frame = analysis.dataset, analysis.dataset.frame
    judged = {column.name: column for column in dataset.table.columns} if dataset.table else {}
    features, categories = set(dataset.features), set(dataset.categories)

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
    lines["Shape"] = _shapes(analysis)
    table(lines, "km-sheet km-columns")


def _bars(counts: list[int]) -> Markup:
    """One element cut to the bars' outline, since `st.html` removes SVG. Even a single row shows."""
    top, pitch = max(counts, default=0), 192 // max(len(counts), 1)
    heights = [ceil(22 * count / top) for count in counts]
    outline = "".join(f"M{pitch * i} 22v-{h}h{pitch - 2}v{h}z" for i, h in enumerate(heights) if h)
    return Markup(f"<div class='km-bars' style=\"clip-path:path('{outline}')\"></div>" if outline else "")
