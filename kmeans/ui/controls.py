"""Widgets that show a value held elsewhere, and report a change to it."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from kmeans.ui import settings

Listener = Callable[[Any], None]


def mirror(name: str, value: Any, on_change: Listener, labels: object = None) -> dict[str, Any]:
    """The key and callback for a widget whose default is `value`.

    When the value or the options' `labels` change other than through the widget, it gets a new key.
    Setting the old one would race with the browser, whose stale value would come back as the user's choice.
    """
    state = st.session_state
    count, shown_labels = state.get(f"mirror-{name}", (0, labels))
    if state.get(f"{name}-{count}", value) != value or shown_labels != labels:
        count += 1
    state[f"mirror-{name}"], key = (count, labels), f"{name}-{count}"
    # An emptied field has no value, and a page change can report one that nobody changed.
    return {
        "key": key,
        "on_change": lambda: None if state.get(key) in (None, value) else on_change(state[key]),
    }


def one_of(name: str, titles: Mapping[Any, str], value: Any, on_change: Listener) -> dict[str, Any]:
    """The arguments of a select box or a radio group."""
    options = {"options": list(titles), "index": list(titles).index(value), "format_func": titles.__getitem__}
    return options | mirror(name, value, on_change, titles)


def _setter(name: str) -> Listener:
    return lambda new: settings.change(**{name: new})


def number(name: str, label: str, value: float | None = None, **options: Any) -> None:
    """`value` is the one in force, where that is not simply the URL's."""
    limits, value = settings.SETTINGS[name], settings.get(name) if value is None else value
    st.number_input(label, limits.low, limits.high, value, **mirror(name, value, _setter(name)), **options)


def slider(name: str, label: str, **options: Any) -> None:
    limits, value = settings.SETTINGS[name], settings.get(name)
    st.slider(label, limits.low, limits.high, value, **mirror(name, value, _setter(name)), **options)


def select(name: str, label: str, titles: Mapping[Any, str], value: Any = None, **options: Any) -> None:
    value = settings.get(name) if value is None else value
    st.selectbox(label, **one_of(options.pop("key", name), titles, value, _setter(name)), **options)


def segments(name: str, label: str, titles: dict[str, str]) -> str:
    value = settings.get(name)
    options = {"required": True, "label_visibility": "collapsed", **mirror(name, value, _setter(name))}
    st.segmented_control(label, list(titles), default=value, format_func=titles.__getitem__, **options)
    return value


def tabs(views: dict[str, tuple[str, Callable[[], None]]]) -> None:
    """Tabs given as URL name → (title, what to draw). Only the open one is drawn."""
    first, *others = views
    names = {views[first][0]: None} | {views[name][0]: name for name in others}
    title, draw = views[settings.get("tab") if settings.get("tab") in views else first]
    options = mirror(f"tabs-{first}", title, lambda chosen: settings.change(tab=names[chosen]))
    with st.tabs(list(names), default=title, **options)[list(names).index(title)]:
        draw()
