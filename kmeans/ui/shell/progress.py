"""Showing that long work is under way, and dropping it when the user has moved on."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Timer, local
from time import monotonic

import streamlit as st

from kmeans.progress import Progress
from kmeans.ui.shell import internals

DELAY, INTERVAL = 0.4, 0.2  # seconds before progress first shows, and between its updates

_run = local()  # each run of a page has a thread of its own


def reserve_corner() -> None:
    """Progress floats in one place, so that it never pushes the page about."""
    _run.corner, _run.tick = st.container(key="progress").empty(), None


@contextmanager
def working(text: str) -> Iterator[Progress]:
    """Quick work sends the browser nothing, whereas each `st.spinner` makes it redraw."""
    # Part of a larger piece of work, which already shows, or of a download, which has no corner.
    if outer := getattr(_run, "tick", lambda: None):
        yield lambda fraction=None: outer()
        return
    corner, shown, updated = _run.corner, Event(), monotonic()

    def show() -> None:
        corner.html(f"<div class='km-busy' role='status'>{text}</div>")
        shown.set()

    def tick(fraction: float | None = None) -> None:
        nonlocal updated
        st.session_state.get("tick")  # Streamlit stops an outdated run when it touches the session
        if fraction is not None and shown.is_set() and monotonic() > updated + INTERVAL:
            corner.progress(min(1.0, fraction), text)
            updated = monotonic()

    timer = Timer(DELAY, show)
    internals.start_in_this_run(timer)
    _run.tick = tick
    try:
        yield tick
    finally:
        _run.tick = None
        timer.cancel()
        timer.join()
        if shown.is_set():
            corner.empty()
