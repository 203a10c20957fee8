"""The Your data page: bringing a table in, how it was read, and which columns count."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from kmeans.data.checkup import histogram, imbalances
from kmeans.data.preparing import SCALINGS
from kmeans.data.reading import ENCODINGS, MAX_BYTES, MAX_COLUMNS, MAX_ROWS, SEPARATORS, ReadOptions, Table
from kmeans.ui import controls, own_data, settings
from kmeans.ui.own_data import Own
from kmeans.ui.progress import working
from kmeans.ui.text import say
from kmeans.ui.workspace import Workspace
from kmeans.wording import counted, listed

PREVIEW_ROWS, PREVIEW_COLUMNS = 100, 200
_MARKS = {".": "Point: 1,234.5", ",": "Comma: 1.234,5"}


def bring_data() -> None:
    """A table that cannot be read changes nothing but the message."""
    left, right = st.columns([4, 1], vertical_alignment="center")
    limits = f"up to {MAX_ROWS:,} rows and {MAX_COLUMNS:,} columns"
    label = f"Upload a CSV, text or Excel file, {limits}. It stays in memory, for this tab only."
    file = left.file_uploader(label, key=own_data.uploader_key("file"), max_upload_size=MAX_BYTES // 2**20)
    with right.popover("Paste a table", width="stretch"), st.form("paste", border=False):
        pasted = st.text_area("Cells copied from a spreadsheet", height=200)
        use_pasted = st.form_submit_button("Use this table", type="primary")
    if file or use_pasted:
        source = (
            (file.name, file.getvalue())
            if file
            else ("Pasted table", pasted.encode(), ReadOptions(encoding="utf_8"))
        )
        with working("Reading the table…"):
            _try_reading(source[0], source[1], lambda: own_data.read(*source), fresh=True)
        if file:
            own_data.release("file", file)
        st.rerun()
    if failure := st.session_state.get("failure"):
        say(failure["message"], tone="error")
        if failure["content"]:
            _second_try(failure["name"], failure["content"])


def _try_reading(name: str, content: bytes, read: Callable[[], Own], fresh: bool) -> None:
    try:
        own = read()
    except ValueError as error:
        message = f"“{name}” could not be read{'' if fresh else ' that way'}. {error}"
        st.session_state.failure = {"message": message, "name": name, "content": content if fresh else b""}
        return
    own_data.keep(settings.UPLOAD, own)
    st.session_state.failure = None
    if fresh:
        settings.change(data=settings.UPLOAD, k=settings.get("k"))
    else:
        settings.change(columns=None)


def _second_try(name: str, content: bytes) -> None:
    with st.expander("Try other settings"), st.form("second-try", border=False):
        first, second, third = st.columns(3)
        options = ReadOptions(
            encoding=first.selectbox(
                "Encoding", ENCODINGS, None, ENCODINGS.__getitem__, placeholder="Automatic"
            ),
            separator=second.selectbox(
                "Separator", SEPARATORS, None, SEPARATORS.__getitem__, placeholder="Automatic"
            ),
            skip_rows=third.number_input("Title rows to skip", 0, MAX_ROWS, None, placeholder="Automatic"),
        )
        if st.form_submit_button("Read it again"):
            _try_reading(name, content, lambda: own_data.read(name, content, options), fresh=True)
            st.rerun()


def heading(work: Workspace) -> None:
    n_rows, n_columns = work.dataset.frame.shape
    say(f"{work.dataset.name}: {counted(n_rows, 'row')}, {counted(n_columns, 'column')}", tone="heading")


def reading(work: Workspace) -> None:
    own, table = work.own, work.dataset.table
    if not own or not table:
        return
    say(*table.notes, tone="quiet")
    if len(table.sheets) > 1 or table.ambiguous_decimal or table.codes:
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
    with st.expander("Preview, and how it was read", key="preview", on_change="rerun") as box:
        if box.open:
            _overrides(own, table)
            preview(work)


def _override(own: Own, table: Table, name: str, titles: dict[str, str] | None = None) -> dict[str, Any]:
    """The arguments of a widget that shows one assumption, and has the file read again without it."""

    def reread(value: Any) -> None:
        kept = own.options if own.options and name != "sheet" else ReadOptions()
        st.session_state.reread = replace(kept, **{name: value})

    assumed = getattr(table.assumed, name)
    if titles:
        return controls.one_of(f"read-{name}", {assumed: assumed, **titles}, assumed, reread)
    return {"value": assumed, **controls.mirror(f"read-{name}", assumed, reread)}


def apply_override() -> None:
    """Read the file again as the user asked. A callback could not show its progress."""
    own, options = own_data.current(settings.UPLOAD), st.session_state.get("reread")
    if own and options:
        with working("Reading the table…"):
            _try_reading(own.dataset.name, own.content, lambda: own_data.reread(own, options), fresh=False)
        del st.session_state.reread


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
    st.dataframe(head.set_axis(range(1, len(head) + 1)), height=250)


def choose_columns(work: Workspace) -> None:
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
        return {"default": chosen, **controls.mirror(name, chosen, choose, own.version)}

    left, right = st.container(key="roles").columns([3, 2])
    left.multiselect("Cluster on", list(dataset.frame), **role("features"))
    right.multiselect("Categories, to describe the clusters", list(dataset.frame), **role("categories"))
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
    n_rows, n_filled = len(work.dataset.frame), work.remember(("filled",), lambda _: prepared.n_filled)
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

    def shapes() -> list[list[int]]:
        return [histogram(frame[name]) for name in frame]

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

    table = pd.DataFrame([(name, *describe(name)) for name in frame], columns=["Column", "Role", "Why"])
    table["Missing"] = [judged[name].missing if judged else 0 for name in frame]
    table["Shape"] = work.own.results.get("shapes", shapes) if work.own else shapes()
    shape = st.column_config.BarChartColumn(y_min=0, color="#1F83C9", width="medium")
    st.dataframe(
        table, hide_index=True, column_config={"Shape": shape}, height=min(600, 38 + 35 * len(table))
    )
