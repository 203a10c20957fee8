"""The player and the still charts as Streamlit elements. Both draw with the one plotly.js that we serve."""

import json
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from kmeans.charts.style import Figure, to_json
from kmeans.ui.shell.routes import asset_paths

Listener = Callable[[Any], None] | None


# Where the browser found Streamlit's own code is the app's root, under whatever prefix a proxy gives it.
_HOME = """window.kmeansHome ??= new URL("../..", document.querySelector("script[src*='static/js/']").src);"""


@cache
def _source(name: str) -> str:
    code = (Path(__file__).parent / f"{name}.js").read_text("utf-8")
    return f"const ASSETS = {json.dumps(asset_paths())};\n{_HOME}\n{code}"


def _mount(key: str, kind: str | None, content: Any, listener: Listener, height: int | None = None) -> None:
    def heard() -> None:
        message = st.session_state.get(key, {}).get("message")  # the page may have changed since
        if listener and message is not None:
            listener(message)

    component = st.components.v2.component("kmeans_lab", js=_source("mount"), isolate_styles=False)
    data = to_json([kind, content, listener is not None]).encode()
    component(key=key, data=data, height=height or "content", on_message_change=heard)


def keeper(key: str, news: dict[str, Any]) -> None:
    component = st.components.v2.component("kmeans_keeper", js=_source("keeper"), isolate_styles=False)
    component(key=key, data=news, on_post_change=lambda: None)


def preload() -> None:
    """Have the browser fetch plotly.js while Python is still working on the first picture."""
    _mount("preload", None, None, None)


def go_to_watch(query: dict[str, str]) -> None:
    _mount("to-watch", "ToWatch", query, None)


def player(key: str, show: Any) -> None:
    """Its edits come back through the keeper."""
    _mount(key, "Player", show, None)


def column_table(content: list[Any]) -> None:
    _mount("columns", "ColumnTable", content, None)


def chart(key: str, figure: Figure, label: str, height: int | None = None, on_click: Listener = None) -> None:
    """`label` is read out in the picture's place. `on_click` gets the clicked point's `customdata`."""
    height = height or figure["layout"]["height"]
    _mount(key, "Chart", {"figure": figure, "label": label, "height": height}, on_click, height)
