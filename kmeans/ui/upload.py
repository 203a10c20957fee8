"""Bringing a table in. A table that cannot be read changes nothing but the message."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from threading import Event

import streamlit as st

from kmeans.data.reading import ENCODINGS, MAX_BYTES, MAX_COLUMNS, MAX_ROWS, SEPARATORS, ReadOptions
from kmeans.progress import Progress
from kmeans.ui import controls, own_data, settings
from kmeans.ui.cache import Cache
from kmeans.ui.own_data import Own
from kmeans.ui.progress import working
from kmeans.ui.text import say


@dataclass(frozen=True, eq=False)
class _Request:
    """A table to read. It waits in the session, so that it arrives whichever page is open by then."""

    name: str
    read: Callable[[Progress], Own]
    content: bytes | None  # of a new file, to try again with other settings
    dataset: str = field(default_factory=lambda: settings.get("data"))  # choosing another drops the request
    dropped: Event = field(default_factory=Event)
    once: Cache = field(default_factory=lambda: Cache(0))  # a stopped run's reading serves the next


@dataclass
class _Failure:
    message: str
    request: _Request
    shown_at: tuple[str, str] | None = None  # the page and dataset; it is forgotten when either changes


def _place() -> tuple[str, str]:
    return st.session_state.page_shown, settings.get("data")


def _replace_request(new: _Request | None) -> None:
    if old := st.session_state.get("request"):
        old.dropped.set()
    st.session_state.request = new


def _ask(name: str, content: bytes, options: ReadOptions | None = None) -> None:
    _replace_request(_Request(name, partial(own_data.read, name, content, options), content))


def ask_again(own: Own, options: ReadOptions) -> None:
    _replace_request(_Request(own.dataset.name, partial(own_data.reread, own, options), None))


def finish_reading() -> str:
    """Returns the message, if the table that was asked for cannot be read."""
    state = st.session_state
    if (failure := state.get("failure")) and failure.shown_at not in (None, _place()):
        del state.failure
    if not (request := state.get("request")) or request.dataset != settings.get("data"):
        _replace_request(None)
        return ""
    is_new, message = request.content is not None, ""
    try:
        with working("Reading the table…") as tick:
            read = partial(request.read, lambda: tick() if request.dropped.is_set() else None)
            own_data.keep(settings.UPLOAD, request.once.get("table", read))
        settings.change(**{"data": settings.UPLOAD, "k": settings.get("k")} if is_new else {"columns": None})
    except ValueError as error:
        message = f"“{request.name}” could not be read{'' if is_new else ' that way'}. {error}"
    state.failure = _Failure(message, request) if message else None
    del state.request
    return message


def bring_data() -> None:
    def use_pasted() -> None:
        _ask("Pasted table", st.session_state.pasted.encode(), ReadOptions(encoding="utf_8"))
        st.session_state.pasting = False

    left, right = st.columns([4, 1], vertical_alignment="center")
    limits = f"up to {MAX_ROWS:,} rows and {MAX_COLUMNS:,} columns"
    label = f"Upload a CSV, text or Excel file, {limits}. It stays in memory, for this tab only."
    with left:
        controls.uploader("file", label, _ask, max_upload_size=MAX_BYTES // 2**20)
    box = right.popover("Paste a table", width="stretch", key="pasting", on_change="rerun")
    with box, st.form("paste", border=False, width=480):
        st.text_area("Cells copied from a spreadsheet", height=200, key="pasted")
        st.form_submit_button("Use this table", type="primary", on_click=use_pasted)
    if failure := st.session_state.get("failure"):
        failure.shown_at = _place()
        say(failure.message, tone="error")
        if failure.request.content:
            _second_try(failure.request.name, failure.request.content)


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
            _ask(name, content, options)
            st.rerun()
