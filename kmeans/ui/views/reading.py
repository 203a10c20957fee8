"""How the file was read, and the controls to read it otherwise."""

from dataclasses import replace
from typing import Any

import streamlit as st

from kmeans.analysis.analysis import Analysis
from kmeans.data.reading import ENCODINGS, MAX_ROWS, SEPARATORS, ReadOptions, Table
from kmeans.results.profiles import beside
from kmeans.ui.shell import controls, intake, text
from kmeans.ui.shell.text import say
from kmeans.wording import counted, listed

PREVIEW_ROWS, PREVIEW_COLUMNS, PREVIEW_CELLS = 100, 200, 2_000
_MARKS = {".": "Point: 1,234.5", ",": "Comma: 1.234,5"}


def heading(analysis: Analysis) -> None:
    n_rows, n_columns = analysis.dataset.frame.shape
    say(f"{analysis.dataset.name}: {counted(n_rows, 'row')}, {counted(n_columns, 'column')}", tone="heading")


def assumptions(analysis: Analysis) -> None:
    own, table = analysis.spec.reading, analysis.dataset.table
    if not table:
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
            preview(analysis)


def _override(
    own: ReadOptions, table: Table, name: str, titles: dict[str, str] | None = None
) -> dict[str, Any]:
    """The arguments of a widget that shows one assumption, and has the file read again without it."""

    def reread(value: Any) -> None:
        intake.read_again(replace(ReadOptions() if name == "sheet" else own, **{name: value}))

    assumed = getattr(table.assumed, name)
    if titles:
        return controls.one_of(f"read-{name}", {assumed: assumed, **titles}, assumed, reread)
    return {"value": assumed, "key": controls.mirror(f"read-{name}", assumed, reread)}


def _overrides(own: ReadOptions, table: Table) -> None:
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


def preview(analysis: Analysis) -> None:
    head = analysis.dataset.frame.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS]
    head = head.iloc[: PREVIEW_CELLS // head.shape[1]]
    cells = head.astype(object).map(_written).where(head.notna(), "")
    text.table(beside(cells, {"row": range(1, len(head) + 1)}, first=True), "km-sheet km-preview")


def _written(cell: object) -> str:
    return f"{cell:.12g}" if isinstance(cell, float) else str(cell)
