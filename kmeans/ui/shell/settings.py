"""The settings. The URL always holds them, so that a link, a reload and Back all agree."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import streamlit as st

from kmeans.analysis.spec import MAX_K, MAX_RANGE, STARTS
from kmeans.data.examples import EXAMPLES, LEAST_BLOBS, MOST_BLOBS, Blobs
from kmeans.data.scaling import SCALINGS
from kmeans.exercises.homework import MAX_NUMBER, MAX_SHEETS
from kmeans.exercises.problems import PRESETS, Typed
from kmeans.methods import METHODS
from kmeans.ui.shell import internals
from kmeans.ui.shell.desk import DRAWN, UPLOAD, desk

MAX_SEED = 999_999
BLOBS = ("points", "groups", "spread", "data_seed")


@dataclass(frozen=True)
class Setting:
    default: Any  # None where it depends on the dataset
    parse: Callable[[str], Any]  # raises ValueError
    low: float = 0
    high: float = 0


def _between(default: Any, low: float, high: float) -> Setting:
    def parse(text: str) -> float:
        if not low <= (value := type(low)(text)) <= high:
            raise ValueError(text)
        return value

    return Setting(default, parse, low, high)


def _one_of(default: str | None, options: Collection[str]) -> Setting:
    # A typed link's "k-means++" arrives with spaces for its plus signs.
    return Setting(default, lambda text: list(options)[list(options).index(text.replace(" ", "+"))])


def _parse_indices(text: str) -> tuple[int, ...]:
    return tuple(dict.fromkeys(int(part) for part in text.split("_")))


def _parse_centers(text: str) -> np.ndarray:
    centers = np.array([[float(part) for part in center.split("_")] for center in text.split("~")])
    if not (np.abs(centers) < 1e100).all() or 0 < np.abs(centers).max() < 1e-100:
        raise ValueError(text)
    return centers


SETTINGS = {
    "data": _one_of("three-blobs", [*EXAMPLES, UPLOAD, DRAWN]),
    "k": _between(None, 1, MAX_K),
    "seed": _between(0, 0, MAX_SEED),
    "start": _one_of(None, [*STARTS, "textbook"]),
    "centers": Setting(None, _parse_centers),
    "method": _one_of(None, METHODS),
    "scale": _one_of(None, SCALINGS),
    "threshold": _between(0.0, 0.0, 50.0),  # percent
    "rounds": _between(100, 1, 300),
    "columns": Setting(None, _parse_indices),
    "x": _between(None, 0, 9_999),
    "y": _between(None, 0, 9_999),
    **dict(zip(BLOBS, map(_between, Blobs(), LEAST_BLOBS, MOST_BLOBS), strict=True)),
    "solid": _between(0, 0, 1),
    "classes": _between(None, 0, 9_999),
    "boxes": Setting(None, _parse_indices),
    "tab": Setting(None, str),
    "k_max": _between(None, 2, MAX_RANGE),
    "versus": _one_of("same", ["same", "own"]),
    "n_init": _between(10, 1, 1_000),
    "random_state": _between(42, 0, MAX_SEED),
    "start2": _one_of("k-means++", STARTS),
    "seed2": _between(1, 0, MAX_SEED),  # 0 is one of the few from which k-means++ fails on the three blobs
    "batch": _between(10, 1, 1_000),
    "picks": _between(1, 0, MAX_K),
    "language": _one_of("numpy", ["numpy", "sklearn", "matlab"]),
    "exercise": _one_of(next(iter(PRESETS)), PRESETS),
    "typed": Setting(None, Typed.from_link),
    "decimals": _between(None, 0, 1),
    "roots": _between(0, 0, 1),
    "homework": _between(1, 1, MAX_NUMBER),
    "first": _between(None, 1, MAX_NUMBER),
    "students": _between(30, 1, MAX_SHEETS),
}

# What each dataset has for itself.
_OF_A_DATASET = ("k", "method", "centers", "scale", "columns", "x", "y", "solid", "classes", "boxes", *BLOBS)
# What stops making sense when a setting changes.
_OUTDATES = {
    "data": _OF_A_DATASET,
    "columns": ("centers", "x", "y", "boxes"),
    **dict.fromkeys(["k", "seed", "start", "scale", *BLOBS], ("centers",)),
}


def get(name: str, default: Any = None, query: Mapping[str, str] | None = None) -> Any:
    """A value that is missing, malformed or out of range is the default."""
    try:
        return SETTINGS[name].parse((st.session_state.query if query is None else query)[name])
    except (KeyError, ValueError):
        return SETTINGS[name].default if default is None else default


def link(**changes: Any) -> dict[str, str]:
    """The query for the current settings with some changed. None takes a setting back to its default."""
    outdated = {old for name in changes for old in _OUTDATES.get(name, ())}
    query = {name: text for name, text in st.session_state.query.items() if name not in outdated}
    for name, value in changes.items():
        query[name] = _written(value)
        if value is None or query[name] == _written(SETTINGS[name].default):
            del query[name]
    return query


def change(**changes: Any) -> None:
    st.session_state.query = link(**changes)


def link_to(dataset: str) -> dict[str, str]:
    """The query for another dataset, with the settings that it last had."""
    return link(data=dataset) | desk().pages.settings.get(dataset, {})


def switch_dataset(dataset: str) -> None:
    _remember()
    st.session_state.query = link_to(dataset)


def restore(query: Mapping[str, str]) -> None:
    st.session_state.query = {name: text for name, text in query.items() if name in SETTINGS}


def _remember() -> None:
    own = {name: text for name, text in link().items() if name in _OF_A_DATASET}
    desk().pages.settings[get("data")] = own


def read_url(page: str) -> None:
    """Take the settings from a link, a reload or Back.

    A URL that we wrote ourselves is only an echo. It may be one change behind, as when a number is typed and
    a page link clicked at once, so the session's settings stand.
    """
    state = st.session_state
    url = _in_url()
    shared = {name: text for name, text in url.items() if name != "tab"}
    sent = state.get("sent", [])
    if shared not in sent or internals.came_by_history():
        state.query, state.sent = url, []
    else:
        state.sent = sent[sent.index(shared) :]
        if page != state.page_shown:
            change(tab=url.get("tab"))
    state.page_shown = page


def write_url() -> None:
    _remember()
    state = st.session_state
    if state.sent[-1:] != [link(tab=None)]:
        state.sent = [*state.sent, link(tab=None)]
    if state.query != _in_url():
        st.query_params.from_dict(state.query)


def _in_url() -> dict[str, str]:
    return {name: text for name, text in st.query_params.items() if name in SETTINGS}


def _written(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return "~".join("_".join(f"{part:.14g}".replace("+", "") for part in center) for center in value)
    if isinstance(value, list | tuple):
        return "_".join(map(str, value))
    return f"{value:g}" if isinstance(value, float) else str(value)
