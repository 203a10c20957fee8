"""Widgets that show a value held elsewhere, and report a change to it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from secrets import token_hex
from typing import Any

import streamlit as st

from kmeans.ui.shell import internals, settings
from kmeans.ui.shell.desk import desk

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
    key = (
        f"{name}-{token_hex(6)}"  # random, since after a restart the browser still sends the old keys' values
    )
    if old and state.get(old.key, value) == value and old.labels == labels:
        key = old.key
    state.mirrors[name] = _Mirror(key, value, labels, on_change)
    return key


def report_changes() -> None:
    """Streamlit's own callbacks are lost if the user's next action stops the run. This picks up where it was."""
    state = st.session_state
    for name, widget in list(state.get("mirrors", {}).items()):
        if widget.key not in state:
            del state.mirrors[name]
        elif (value := state[widget.key]) not in (None, widget.value):  # an emptied field changes nothing
            try:
                widget.on_change(value)
            except Exception:
                del state.mirrors[name]  # or it would fail again on every run
                raise
            widget.value = value


def uploader(name: str, label: str, on_file: Callable[[str, bytes], None], **options: Any) -> None:
    """Hands over a file's name and bytes, and is empty again."""

    def take(file: Any) -> None:
        if hasattr(file, "getvalue"):  # and not the mark of one that was deleted
            on_file(file.name, file.getvalue())
            internals.release_upload(file.file_id)

    st.file_uploader(label, key=mirror(name, None, take), **options)


def one_of(name: str, titles: Mapping[Any, str], value: Any, on_change: Listener) -> dict[str, Any]:
    """The arguments of a select box or a radio group."""
    options = {"options": list(titles), "index": list(titles).index(value), "format_func": titles.__getitem__}
    return {**options, "key": mirror(name, value, on_change, titles)}


def _setter(name: str) -> Listener:
    return lambda new: settings.change(**{name: new})


def number(
    name: str, label: str, value: float | None = None, on_change: Listener | None = None, **options: Any
) -> None:
    """`value` is the one in force, where that is not simply the URL's."""
    limits, value = settings.SETTINGS[name], settings.get(name) if value is None else value
    key = mirror(name, value, on_change or _setter(name))
    st.number_input(label, limits.low, limits.high, value, key=key, **options)


def toggle(name: str, label: str) -> bool:
    value = bool(settings.get(name))
    st.toggle(label, value, key=mirror(name, value, lambda on: settings.change(**{name: int(on)})))
    return value


def typed(name: str, default: str = "") -> dict[str, Any]:
    """The arguments of a field whose text is the user's work."""

    def keep(text: str) -> None:
        desk().pages.typed[name] = text
        if text == default:
            del desk().pages.typed[name]

    value = desk().pages.typed.get(name, default)
    return {"value": value, "key": mirror(name, value, keep)}


def jotted(name: str, place: dict[str, Any]) -> dict[str, Any]:
    """The arguments of a search field, whose text is kept in `place`."""
    value = place.get(name, "")
    return {
        "value": value,
        "max_chars": 200,
        "key": mirror(name, value, lambda text: place.update({name: text})),
    }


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


def folded(label: str, draw: Callable[[], None], is_open: bool = False) -> None:
    """What is inside is neither computed nor sent until the user opens it."""
    with st.expander(label, is_open, key=f"fold-{label}", on_change="rerun") as box:
        if box.open:
            draw()


def tabs(views: dict[str, tuple[str, Callable[[], None]]]) -> None:
    """Tabs given as URL name → (title, what to draw). Only the open one is drawn."""
    first, *others = views
    names = {views[first][0]: None} | {views[name][0]: name for name in others}
    title, draw = views[settings.get("tab") if settings.get("tab") in views else first]
    key = mirror(f"tabs-{first}", title, lambda chosen: settings.change(tab=names[chosen]))
    with st.tabs(list(names), default=title, key=key, on_change="rerun")[list(names).index(title)]:
        draw()
