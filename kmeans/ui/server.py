"""What the app adds to Streamlit's server: two scripts to serve, a warm start, and freeing closed sessions."""

import asyncio
import gc
import gzip
import json
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import cache
from importlib import import_module
from pathlib import Path
from threading import Thread
from time import monotonic
from typing import Any
from zlib import crc32

import plotly
import streamlit as st
from starlette.formparsers import MultiPartParser
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from kmeans.charts.assets import plotly_js, script
from kmeans.ui.progress import working

SWEEP_SECONDS = 5

_sessions: dict[str, tuple[float, Any]] = {}  # id → when it was last seen open, and its state


def _home() -> str:
    prefix = st.get_option("server.baseUrlPath").strip("/")
    return f"/{prefix}/" if prefix else "/"


def _our_script() -> str:
    page = (Path(__file__).parent / "page.js").read_text("utf-8")
    return f"{script()}\nconst HOME = {json.dumps(_home())};\n{page}"


@cache
def asset_urls() -> dict[str, str]:
    """Each name holds its content's version, so a browser may keep the file for good."""
    return {
        "plotly": f"{_home()}kmeans-assets/plotly-{plotly.__version__}.js",
        "script": f"{_home()}kmeans-assets/{crc32(_our_script().encode()):x}.js",
    }


def routes() -> list[Route]:
    urls = asset_urls()
    return [_script_route(urls["plotly"], plotly_js), _script_route(urls["script"], _our_script)]


def _script_route(path: str, source: Callable[[], str]) -> Route:
    packed = cache(lambda: gzip.compress(source().encode(), 1))  # once, not for each of thirty browsers

    def serve(request: Request) -> Response:
        headers = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
        if "gzip" not in request.headers.get("accept-encoding", ""):
            return Response(source(), media_type="text/javascript", headers=headers)
        return Response(
            packed(), media_type="text/javascript", headers={**headers, "Content-Encoding": "gzip"}
        )

    return Route(path, serve)


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    MultiPartParser.spool_max_size = 2**40  # by default, an upload over 1 MB passes through the disk
    _warming.start()
    sweeper = asyncio.create_task(_free_closed_sessions())
    yield
    sweeper.cancel()


def _warm_up() -> None:
    """Load the engine while the browser is still loading Streamlit."""
    gc.disable()  # nothing that is imported becomes garbage, so looking for it is wasted
    try:
        import_module("kmeans").trace([0, 1], 1, [[0]])
        for module in ("kmeans.ui.watch", "kmeans.ui.sidebar", "scipy.spatial"):
            import_module(module)
    finally:
        gc.freeze()
        gc.enable()


_warming = Thread(target=_warm_up, daemon=True)


def wait_until_warm() -> None:
    """Two threads that import one package at once can each see half of it."""
    if _warming.is_alive():
        with working("Starting the engine…"):
            _warming.join()


def note_session() -> None:
    if context := get_script_run_ctx():
        _sessions[context.session_id] = monotonic(), context.session_state._state


async def _free_closed_sessions() -> None:
    """Streamlit keeps a closed tab's session, upload and all, until another tab happens to push it out."""
    # Just before Streamlit would refuse to resume it, and could no longer be told to close it.
    grace = st.get_option("server.disconnectedSessionTTL") - 3 * SWEEP_SECONDS
    while True:
        await asyncio.sleep(SWEEP_SECONDS)
        closed = False
        for session, (seen, state) in _sessions.copy().items():
            if runtime.get_instance().is_active_session(session):
                _sessions[session] = monotonic(), state
            elif monotonic() - seen > grace:
                runtime.get_instance().close_session(session)
                state.__init__()  # Streamlit's main loop still points at the last session that it served
                del _sessions[session]
                closed = True
        if closed:
            runtime.get_instance().media_file_mgr.remove_orphaned_files()  # closing only marks its downloads
            await asyncio.sleep(0.1)  # for its last callbacks to let go
            gc.collect()
