"""What the app adds to Streamlit's server: its own routes, a warm start, and freeing closed sessions."""

import asyncio
import gc
import gzip
import re
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import cache
from importlib import import_module
from pathlib import Path
from subprocess import Popen
from threading import Thread
from time import monotonic
from zlib import crc32

import plotly
import streamlit as st
from starlette.formparsers import MultiPartParser
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from kmeans.charts.assets import plotly_js, script
from kmeans.ui.shell import internals, mailbox
from kmeans.ui.shell.progress import working

SWEEP_SECONDS = 5

_sessions: dict[str, tuple[float, Callable[[], None]]] = {}  # id → when it was last seen open, and its closer


def _home() -> str:
    prefix = st.get_option("server.baseUrlPath").strip("/")
    return f"/{prefix}/" if prefix else "/"


def _our_script() -> str:
    ours = [(Path(__file__).parent / f"{name}.js").read_text("utf-8") for name in ("page", "columns")]
    return re.sub(r"(?m)^import .*\n", "", "\n".join([script(), *ours]))


@cache
def asset_paths() -> dict[str, str]:
    """Each name holds its content's version, so a browser may keep the file for good."""
    return {
        "plotly": f"kmeans-assets/plotly-{plotly.__version__}.js",
        "script": f"kmeans-assets/{crc32(_our_script().encode()):x}.js",
    }


def routes() -> list[Route]:
    paths = asset_paths()
    return [
        _script_route(_home() + paths["plotly"], plotly_js),
        _script_route(_home() + paths["script"], _our_script),
        Route(_home() + mailbox.PATH, mailbox.exchange, methods=["GET", "PUT"]),
    ]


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
    for process in _compilers:
        process.terminate()


def _warm_up() -> None:
    """Load the engine while the browser is still loading Streamlit."""
    gc.disable()  # nothing that is imported becomes garbage, so looking for it is wasted
    try:
        import_module("kmeans").trace([0, 1], 1, [[0]])
        for module in (
            "kmeans.ui.shell.turn",
            "kmeans.ui.views.watch",
            "kmeans.ui.views.sidebar",
            "scipy.spatial",
        ):
            import_module(module)
        if import_module("kmeans.core.compiled").cache_was_cold():
            _compilers.append(import_module("kmeans.warming").compile_aside())
    finally:
        gc.freeze()
        gc.enable()


_compilers: list[Popen] = []
_warming = Thread(target=_warm_up, daemon=True)


def wait_until_warm() -> None:
    """Two threads that import one package at once can each see half of it."""
    if _warming.is_alive():
        with working("Starting the engine…"):
            _warming.join()


def note_session() -> None:
    if session := internals.this_session():
        _sessions[session[0]] = monotonic(), session[1]


async def _free_closed_sessions() -> None:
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
