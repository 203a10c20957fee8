"""The addresses that the app adds to Streamlit's: its scripts, and the mailbox for kept work."""

import gzip
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from zlib import crc32

import plotly
import streamlit as st
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from kmeans.charts.assets import plotly_js, script
from kmeans.ui.shell import mailbox


def _home() -> str:
    prefix = st.get_option("server.baseUrlPath").strip("/")
    return f"/{prefix}/" if prefix else "/"


def _our_script() -> str:
    ours = [
        (Path(__file__).parent / f"{name}.js").read_text("utf-8") for name in ("page", "unsent", "columns")
    ]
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
