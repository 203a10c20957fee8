"""Showing that long work is under way, and dropping it when the user has moved on."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import local
from time import monotonic

import streamlit as st

Tick = Callable[..., None]  # called during the work, with the fraction done if that is known

_run = local()  # each run of a page has a thread of its own


def reserve_corner() -> None:
    """Progress floats in one place, so that it never pushes the page about."""
    _run.corner = st.container(key="progress").empty()


@contextmanager
def working(text: str) -> Iterator[Tick]:
    if getattr(_run, "busy", False):  # part of a larger piece of work, which already shows
        yield lambda fraction=None: _run.tick()
        return
    corner, bar, shown = _run.corner.container(), None, monotonic() + 0.4

    def tick(fraction: float | None = None) -> None:
        nonlocal bar, shown
        st.session_state.get("tick")  # Streamlit stops an outdated run when it touches the session
        if fraction is not None and monotonic() > shown + 0.1:
            bar, shown = (bar or corner).progress(min(1.0, fraction)), monotonic()

    _run.busy, _run.tick = True, tick
    try:
        with corner, st.spinner(text):
            yield tick
    finally:
        _run.busy = False
        if bar:
            bar.empty()
