"""The player and the still charts as Streamlit elements. Both draw with the one plotly.js that we serve."""

import json
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from kmeans.charts.style import Figure, to_json
from kmeans.ui.server import asset_urls

Listener = Callable[[Any], None] | None


@cache
def _source() -> str:
    return f"const ASSETS = {json.dumps(asset_urls())};\n" + (Path(__file__).parent / "mount.js").read_text(
        "utf-8"
    )


def _mount(key: str, kind: str | None, content: Any, listener: Listener, height: int | None = None) -> None:
    def heard() -> None:
        if listener and (message := st.session_state[key].get("message")) is not None:
            listener(message)

    component = st.components.v2.component("kmeans_lab", js=_source(), isolate_styles=False)
    data = to_json({"kind": kind, "content": content, "interactive": listener is not None}).encode()
    component(key=key, data=data, height=height or "content", on_message_change=heard)


def preload() -> None:
    """Have the browser fetch plotly.js while Python is still working on the first picture."""
    _mount("preload", None, None, None)


def go_to_watch(query: dict[str, str]) -> None:
    _mount("to-watch", "ToWatch", query, None)


def player(key: str, show: dict[str, Any], on_message: Listener = None) -> None:
    _mount(key, "Player", show, on_message)


def chart(key: str, figure: Figure, label: str, height: int | None = None, on_click: Listener = None) -> None:
    """`label` is read out in the picture's place. `on_click` gets the clicked point's `customdata`."""
    height = height or figure["layout"]["height"]
    _mount(key, "Chart", {"figure": figure, "label": label, "height": height}, on_click, height)
