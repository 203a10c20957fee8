"""Freeing the sessions of tabs that have closed."""

import asyncio
import gc
from collections.abc import Callable
from time import monotonic

import streamlit as st

from kmeans.ui.shell import internals

SWEEP_SECONDS = 5

_sessions: dict[str, tuple[float, Callable[[], None]]] = {}  # id → when it was last seen open, and its closer


def note_session() -> None:
    if session := internals.this_session():
        _sessions[session[0]] = monotonic(), session[1]


async def free_closed_sessions() -> None:
    """Streamlit keeps a closed tab's session, upload and all, until another tab happens to push it out."""
    # Just before Streamlit would refuse to resume it, and could no longer be told to close it.
    grace = st.get_option("server.disconnectedSessionTTL") - 3 * SWEEP_SECONDS
    while True:
        await asyncio.sleep(SWEEP_SECONDS)
        closed = False
        for session, (seen, close) in _sessions.copy().items():
            if internals.is_connected(session):
                _sessions[session] = monotonic(), close
            elif monotonic() - seen > grace:
                close()
                del _sessions[session]
                closed = True
        if closed:
            await asyncio.sleep(0.1)  # for its last callbacks to let go
            gc.collect()
