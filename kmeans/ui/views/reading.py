"""How the file was read, and the controls to read it otherwise."""

from dataclasses import replace
from typing import Any

import streamlit as st

from kmeans.analysis.analysis import Analysis
from kmeans.data.planning import plan_per
from kmeans.data.reading import ENCODINGS, MAX_ROWS, SEPARATORS, ReadOptions, Table
from kmeans.results.profiles import beside
from kmeans.ui.shell import controls, current, intake, text
from kmeans.ui.shell.desk import UPLOAD
from kmeans.ui.shell.text import say
from kmeans.ui.views.asking import group_by
from kmeans.wording import counted

PREVIEW_ROWS, PREVIEW_COLUMNS, PREVIEW_CELLS = 100, 200, 2_000
_MARKS = {".": "Point: 1,234.5", ",": "Comma: 1.234,5"}


def heading(analysis: Analysis) -> None:
    n_rows, n_columns = analysis.suggested.frame.shape
    say(f"{analysis.source.name}: {counted(n_rows, 'row')}, {counted(n_columns, 'column')}", tone="heading")


def assumptions(analysis: Analysis) -> None:
    own, table = analysis.spec.reading, analysis.as_read.table
    say(*analysis.suggested.notes, tone="quiet")
    if table and len(table.sheets) > 1:
        st.selectbox("Sheet", width=240, **_override(own, table, "sheet", {s: s for s in table.sheets}))

    def inside() -> None:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            if table:
                _overrides(own, table)
            if current.dataset_name() == UPLOAD:
                _grouping(analysis)
        preview(analysis)

    controls.folded("Preview, and how it was read" if table else "Preview", inside)


def _grouping(analysis: Analysis) -> None:
    frame, per = analysis.as_read.frame, analysis.spec.per

    def choose(place: int) -> None:
        per = None if place < 0 else plan_per(frame, frame.columns[place])
        analysis.changed(per=per).suggested  # noqa: B018 (a grouping that fails is refused, and not kept)
        group_by(per)

    titles = {-1: "Line of the file", **dict(enumerate(frame))}
    chosen = frame.columns.get_loc(per.column) if per else -1
    st.selectbox("One row for each", width=200, **controls.one_of("per", titles, chosen, choose))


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
    choices = {
        "encoding": ("Encoding", ENCODINGS),
        "separator": ("Separator", SEPARATORS),
        "decimal": ("Decimal mark", _MARKS),
    }
    for name, (label, titles) in choices.items():
        if getattr(table.assumed, name) is not None:
            st.selectbox(label, width=200, **_override(own, table, name, titles))
    st.number_input("Title rows to skip", 0, MAX_ROWS, width=140, **_override(own, table, "skip_rows"))
    st.number_input("Foot rows to skip", 0, MAX_ROWS, width=140, **_override(own, table, "footer_rows"))

    def reread(n_rows: int) -> None:
        intake.read_again(replace(own, header=n_rows > 0, header_rows=n_rows or None))

    n_rows = (table.assumed.header_rows or 1) if table.assumed.header else 0
    st.number_input(
        "Header rows", 0, max(9, n_rows), n_rows, width=140, key=controls.mirror("header", n_rows, reread)
    )
    st.toggle("Units row", **_override(own, table, "units_row"))
    st.toggle("First row is a total", **_override(own, table, "total_first"))


def preview(analysis: Analysis) -> None:
    head = analysis.dataset.frame.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS]
    head = head.iloc[: PREVIEW_CELLS // head.shape[1]]
    cells = head.astype(object).map(_written).where(head.notna(), "")
    text.table(beside(cells, {"row": range(1, len(head) + 1)}, first=True), "km-sheet km-preview")


def _written(cell: object) -> str:
    return f"{cell:.12g}" if isinstance(cell, float) else str(cell)
