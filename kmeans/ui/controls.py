"""Widgets that show a value held elsewhere, and report a change to it."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from kmeans.ui import settings


def mirror(key: str, value: Any, on_change: Callable[[Any], None]) -> dict[str, Any]:
    """The arguments that make a widget show `value`, and call `on_change` with the user's new one."""
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return {"key": key, "on_change": lambda: on_change(st.session_state[key])}


def setting(name: str, value: Any = None, key: str | None = None) -> dict[str, Any]:
    """`mirror` for a setting in the URL. `value` is the one in force, where that is not simply the URL's."""
    shown = settings.get(name) if value is None else value
    return mirror(key or name, shown, lambda new: settings.change(**{name: new}))


def number(name: str, label: str, value: float | None = None, **options: Any) -> None:
    limits = settings.SETTINGS[name]
    st.number_input(label, limits.low, limits.high, **setting(name, value), **options)


def slider(name: str, label: str, **options: Any) -> None:
    limits = settings.SETTINGS[name]
    st.slider(label, limits.low, limits.high, **setting(name), **options)


def select(name: str, label: str, titles: dict[Any, str], value: Any = None, key: str | None = None) -> None:
    st.selectbox(
        label, list(titles), format_func=lambda option: titles.get(option, ""), **setting(name, value, key)
    )


def segments(name: str, label: str, titles: dict[str, str]) -> str:
    options = {"required": True, "label_visibility": "collapsed", **setting(name)}
    st.segmented_control(label, list(titles), format_func=titles.__getitem__, **options)
    return settings.get(name)


def tabs(views: dict[str, tuple[str, Callable[[], None]]]) -> None:
    """Tabs given as URL name → (title, what to draw). Only the open one is drawn."""
    names = {title: name for name, (title, _) in views.items()}
    first = next(iter(views))
    current = settings.get("tab") if settings.get("tab") in views else first
    options = mirror(
        f"tabs-{first}",
        views[current][0],
        lambda title: settings.change(tab=None if names[title] == first else names[title]),
    )
    with st.tabs(list(names), **options)[list(views).index(current)]:
        views[current][1]()
