"""The settings. The URL always holds them, so that a link, a reload and Back all agree."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from kmeans.data.examples import EXAMPLES, Blobs
from kmeans.data.preparing import SCALINGS
from kmeans.exercises.homework import MAX_NUMBER
from kmeans.exercises.problems import PRESETS

UPLOAD, DRAWN = "upload", "drawn"
STARTS = {
    "random": "Random points",
    "k-means++": "k-means++",
    "partition": "Random partition",
    "farthest": "Farthest point",
}
MAX_K, MAX_SEED = 100, 999_999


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
    "scale": _one_of(None, SCALINGS),
    "threshold": _between(0.0, 0.0, 50.0),  # percent
    "rounds": _between(100, 1, 300),
    "columns": Setting(None, _parse_indices),
    "x": _between(None, 0, 9_999),
    "y": _between(None, 0, 9_999),
    "points": _between(Blobs().points, 20, 20_000),
    "groups": _between(Blobs().groups, 1, 12),
    "spread": _between(Blobs().spread, 0.1, 5.0),
    "data_seed": _between(Blobs().seed, 0, MAX_SEED),
    "tab": Setting(None, str),
    "k_max": _between(10, 2, 60),
    "versus": _one_of("same", ["same", "own"]),
    "n_init": _between(10, 1, 20),
    "random_state": _between(42, 0, MAX_SEED),
    "start2": _one_of("k-means++", STARTS),
    "seed2": _between(0, 0, MAX_SEED),
    "picks": _between(1, 0, MAX_K),
    "language": _one_of("numpy", ["numpy", "sklearn", "matlab"]),
    "exercise": _one_of(next(iter(PRESETS)), PRESETS),
    "homework": _between(1, 1, MAX_NUMBER),
}

# What stops making sense when a setting changes.
_OUTDATES = {
    "data": ("k", "centers", "scale", "columns", "x", "y", "points", "groups", "spread", "data_seed"),
    "columns": ("centers", "x", "y"),
    **dict.fromkeys(["k", "seed", "start", "scale", "points", "groups", "spread", "data_seed"], ("centers",)),
}


def get(name: str, default: Any = None) -> Any:
    """A value that is missing, malformed or out of range is the default."""
    try:
        return SETTINGS[name].parse(st.session_state.query[name])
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


def read_url(page: str) -> None:
    """Take the settings from a link, a reload or Back.

    A URL that we wrote ourselves is only an echo. It may be one change behind, as when a number is typed and
    a page link clicked at once, so the session's settings stand.
    """
    state, context = st.session_state, get_script_run_ctx()
    url = _in_url()
    shared = {name: text for name, text in url.items() if name != "tab"}
    sent = state.get("sent", [])
    if shared not in sent or (context and context.is_history_navigation):
        state.query, state.sent = url, []
    else:
        state.sent = sent[sent.index(shared) :]
        if page != state.page_shown:
            change(tab=url.get("tab"))
    state.page_shown = page


def write_url() -> None:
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
