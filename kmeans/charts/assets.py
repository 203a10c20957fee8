"""The scripts and styles that draw charts, for the app and for offline files alike."""

import re
from functools import cache
from importlib.resources import files

_WEB = files("kmeans.charts") / "web"
_MODULES = [
    "dom",
    "typing",
    "crowd",
    "chart",
    "gallery",
    "overlay",
    "plot",
    "curve",
    "cursor",
    "pointer",
    "transport",
    "player",
]


def plotly_js() -> str:
    return (files("plotly") / "package_data" / "plotly.min.js").read_text("utf-8")


@cache
def script() -> str:
    """Our modules as one, since a lone HTML file has nothing to import from."""
    sources = [(_WEB / f"{name}.js").read_text("utf-8") for name in _MODULES]
    return re.sub(r"(?m)^import .*\n", "", "\n".join(sources))


def stylesheet(name: str) -> str:
    return (_WEB / f"{name}.css").read_text("utf-8")
