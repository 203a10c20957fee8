"""What begins and ends with the server. Above all, the engine loads before the first page asks for it."""

import asyncio
import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from subprocess import Popen
from threading import Thread

from starlette.formparsers import MultiPartParser

from kmeans.ui.shell import sessions
from kmeans.ui.shell.progress import working


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    MultiPartParser.spool_max_size = 2**40  # by default, an upload over 1 MB passes through the disk
    _warming.start()
    sweeper = asyncio.create_task(sessions.free_closed_sessions())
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
