"""The look that all charts share."""

from dataclasses import is_dataclass
from html import escape
from typing import Any

import numpy as np
from plotly.io.json import to_json_plotly

from kmeans.wording import isolated

Figure = dict[str, Any]

# Okabe and Ito's colour-blind-safe hues come first. Each is tuned to stand out on white and on black.
COLORS = [
    "#1F83C9",
    "#D55E00",
    "#009E73",
    "#C465A0",
    "#B38600",
    "#8672E0",
    "#1A9BB0",
    "#A8705A",
    "#7F9422",
    "#E0475B",
]
SYMBOLS = [  # each with the scale at which it looks as large as the circle
    ("circle", 1),
    ("square", 0.92),
    ("triangle-up", 1.3),
    ("diamond", 1),
    ("cross", 1),
    ("triangle-down", 1.3),
    ("x", 1),
    ("star", 1.15),
    ("pentagon", 1.1),
]
GREY, ACCENT = "#8B919B", COLORS[0]


def color(cluster: int) -> str:
    return COLORS[cluster % len(COLORS)]


def point_size(n_points: int) -> float:
    return float(np.interp(np.log10(max(n_points, 1)), [1, 2, 3, 3.7], [15, 12, 7, 4.5]))


def literal(text: object, longest: int = 40) -> str:
    """Users' text, shortened, in a form that Plotly shows as it is: no tags, templates or LaTeX."""
    text = str(text)
    text = text if len(text) <= longest else text[: longest - 1] + "…"
    return isolated(escape(text, quote=False).replace("%", "&#37;").replace("$", "&#36;"))


def titled(text: str, **axis: Any) -> dict[str, Any]:
    return {"title": {"text": text}, **axis}


def figure(traces: list[dict[str, Any]], **layout: Any) -> Figure:
    return {"data": traces, "layout": layout}


def to_json(value: Any) -> str:
    """JSON that is also safe inside a script element."""
    return to_json_plotly(_unpacked(value), engine="json")


def _unpacked(value: Any) -> Any:
    if is_dataclass(value):
        return {name: _unpacked(part) for name, part in vars(value).items()}
    return [_unpacked(part) for part in value] if isinstance(value, list | tuple) else value
