"""The ways to bring a table in: a file, a project or pasted cells."""

import streamlit as st

from kmeans.data.reading import ENCODINGS, MAX_BYTES, MAX_ROWS, SEPARATORS, ReadOptions
from kmeans.ui.shell import controls, intake
from kmeans.ui.shell.text import say


def bring_data() -> None:
    def use_pasted() -> None:
        intake.take("Pasted table", st.session_state.pasted.encode(), ReadOptions(encoding="utf_8"))
        st.session_state.pasting = False

    left, right = st.columns([4, 1], vertical_alignment="center")
    label = "A table, a photo or a saved project. Only this tab will have it."
    with left:
        controls.uploader("file", label, intake.take, max_upload_size=MAX_BYTES // 2**20)
    box = right.popover("Paste a table", width="stretch", key="pasting", on_change="rerun")
    with box, st.form("paste", border=False, width=480):
        st.text_area("Cells copied from a spreadsheet", height=200, key="pasted")
        st.form_submit_button("Use this table", type="primary", on_click=use_pasted)
    if failure := intake.failure():
        say(failure.message, tone="error")
        if failure.retry:
            _second_try(failure.retry.name, failure.retry.content)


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
            intake.take(name, content, options)
            st.rerun()
