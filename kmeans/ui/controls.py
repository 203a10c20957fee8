"""Widgets that show a value held elsewhere, and report a change to it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from kmeans.ui import settings

Listener = Callable[[Any], None]


@dataclass
class _Mirror:
    key: str
    value: Any  # as last shown or reported
    labels: object
    on_change: Listener


def mirror(name: str, value: Any, on_change: Listener, labels: object = None) -> str:
    """The key for a widget whose default is `value`.

    When the value or the options' `labels` change other than through the widget, it gets a new key.
    Setting the old one would race with the browser, whose stale value would come back as the user's choice.
    """
    state = st.session_state
    old = state.setdefault("mirrors", {}).get(name)
    if old and state.get(old.key, value) == value and old.labels == labels:
        key = old.key
    else:
        state.n_mirrors = state.get("n_mirrors", 0) + 1
        key = f"{name}-{state.n_mirrors}"
    state.mirrors[name] = _Mirror(key, value, labels, on_change)
    return key


def report_changes() -> None:
    """Streamlit's own callbacks are lost if the user's next action stops the run. This picks up where it was."""
    state = st.session_state
    for name, widget in list(state.get("mirrors", {}).items()):
        if widget.key not in state:
            del state.mirrors[name]
        elif (value := state[widget.key]) not in (None, widget.value):  # an emptied field changes nothing
            widget.on_change(value)
            widget.value = value


def uploader(name: str, label: str, on_file: Callable[[str, bytes], None], **options: Any) -> None:
    """Hands over a file's name and bytes, and is empty again. Streamlit would keep them to the session's end."""

    def take(file: object) -> None:
        if isinstance(file, UploadedFile) and (context := get_script_run_ctx()):
            on_file(file.name, file.getvalue())
            context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]

    st.file_uploader(label, key=mirror(name, None, take), **options)


def one_of(name: str, titles: Mapping[Any, str], value: Any, on_change: Listener) -> dict[str, Any]:
    """The arguments of a select box or a radio group."""
    options = {"options": list(titles), "index": list(titles).index(value), "format_func": titles.__getitem__}
    return {**options, "key": mirror(name, value, on_change, titles)}


def _setter(name: str) -> Listener:
    return lambda new: settings.change(**{name: new})


def number(name: str, label: str, value: float | None = None, **options: Any) -> None:
    """`value` is the one in force, where that is not simply the URL's."""
    limits, value = settings.SETTINGS[name], settings.get(name) if value is None else value
    st.number_input(label, limits.low, limits.high, value, key=mirror(name, value, _setter(name)), **options)


def slider(name: str, label: str, **options: Any) -> None:
    limits, value = settings.SETTINGS[name], settings.get(name)
    st.slider(label, limits.low, limits.high, value, key=mirror(name, value, _setter(name)), **options)


def select(name: str, label: str, titles: Mapping[Any, str], value: Any = None, **options: Any) -> None:
    value = settings.get(name) if value is None else value
    st.selectbox(label, **one_of(options.pop("key", name), titles, value, _setter(name)), **options)


def segments(name: str, label: str, titles: dict[str, str]) -> str:
    value = settings.get(name)
    options: dict[str, Any] = {"label_visibility": "collapsed", "key": mirror(name, value, _setter(name))}
    st.segmented_control(
        label, list(titles), default=value, format_func=titles.__getitem__, required=True, **options
    )
    return value


def tabs(views: dict[str, tuple[str, Callable[[], None]]]) -> None:
    """Tabs given as URL name → (title, what to draw). Only the open one is drawn."""
    first, *others = views
    names = {views[first][0]: None} | {views[name][0]: name for name in others}
    title, draw = views[settings.get("tab") if settings.get("tab") in views else first]
    key = mirror(f"tabs-{first}", title, lambda chosen: settings.change(tab=names[chosen]))
    with st.tabs(list(names), default=title, key=key, on_change="rerun")[list(names).index(title)]:
        draw()
