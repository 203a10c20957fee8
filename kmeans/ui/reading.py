"""How the file was read, and the controls to read it otherwise."""

from dataclasses import replace
from typing import Any

import streamlit as st

from kmeans.data.reading import ENCODINGS, MAX_ROWS, SEPARATORS, ReadOptions, Table
from kmeans.results.profiles import beside
from kmeans.ui import controls, text, upload
from kmeans.ui.own_data import Own
from kmeans.ui.text import say
from kmeans.ui.workspace import Workspace
from kmeans.wording import counted, listed

PREVIEW_ROWS, PREVIEW_COLUMNS, PREVIEW_CELLS = 100, 200, 2_000
_MARKS = {".": "Point: 1,234.5", ",": "Comma: 1.234,5"}


def heading(work: Workspace) -> None:
    n_rows, n_columns = work.dataset.frame.shape
    say(f"{work.dataset.name}: {counted(n_rows, 'row')}, {counted(n_columns, 'column')}", tone="heading")


def assumptions(work: Workspace) -> None:
    own, table = work.own, work.dataset.table
    if not own or not table:
        return
    say(*table.notes, tone="quiet")
    if len(table.sheets) > 1 or table.ambiguous_decimal or table.codes or table.zeros:
        with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
            if len(table.sheets) > 1:
                st.selectbox(
                    "Sheet", width=240, **_override(own, table, "sheet", {s: s for s in table.sheets})
                )
            if table.ambiguous_decimal:
                st.radio("Decimal mark", horizontal=True, **_override(own, table, "decimal", _MARKS))
            if table.codes:
                codes = listed(f"{code:g}" for code in sorted(set(table.codes.values())))
                st.toggle(f"Count {codes} as missing", **_override(own, table, "codes_missing"))
            if table.zeros:
                st.toggle("Count those zeros as missing", **_override(own, table, "zeros_missing"))
    with st.expander("Preview, and how it was read", key="preview", on_change="rerun") as box:
        if box.open:
            _overrides(own, table)
            preview(work)


def _override(own: Own, table: Table, name: str, titles: dict[str, str] | None = None) -> dict[str, Any]:
    """The arguments of a widget that shows one assumption, and has the file read again without it."""

    def reread(value: Any) -> None:
        kept = own.options if own.options and name != "sheet" else ReadOptions()
        upload.ask_again(own, replace(kept, **{name: value}))

    assumed = getattr(table.assumed, name)
    if titles:
        return controls.one_of(f"read-{name}", {assumed: assumed, **titles}, assumed, reread)
    return {"value": assumed, "key": controls.mirror(f"read-{name}", assumed, reread)}


def _overrides(own: Own, table: Table) -> None:
    choices = {"encoding": ("Encoding", ENCODINGS), "separator": ("Separator", SEPARATORS)}
    if not table.ambiguous_decimal:
        choices["decimal"] = ("Decimal mark", _MARKS)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for name, (label, titles) in choices.items():
            if getattr(table.assumed, name) is not None:
                st.selectbox(label, width=200, **_override(own, table, name, titles))
        st.number_input("Title rows to skip", 0, MAX_ROWS, width=140, **_override(own, table, "skip_rows"))
        st.number_input("Foot rows to skip", 0, MAX_ROWS, width=140, **_override(own, table, "footer_rows"))
        st.toggle("Header row", **_override(own, table, "header"))
        st.toggle("Units row", **_override(own, table, "units_row"))


def preview(work: Workspace) -> None:
    head = work.dataset.frame.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS]
    head = head.iloc[: PREVIEW_CELLS // head.shape[1]]
    cells = head.astype(object).map(_written).where(head.notna(), "")
    text.table(beside(cells, {"row": range(1, len(head) + 1)}, first=True), "km-sheet km-preview")


def _written(cell: object) -> str:
    return f"{cell:.12g}" if isinstance(cell, float) else str(cell)
