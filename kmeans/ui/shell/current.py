"""The Analysis that the pages show: the desk's Spec, with the settings that a link holds laid over it."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from kmeans.analysis.analysis import Analysis
from kmeans.analysis.sources import Example, Source, is_digits, settled
from kmeans.analysis.spec import Spec
from kmeans.charts.plane import Plane
from kmeans.charts.scenes import Columns, plane_of
from kmeans.data.examples import EXAMPLES, TEXTBOOK_ROWS, Blobs
from kmeans.errors import InputError
from kmeans.ui.shell import settings
from kmeans.ui.shell.desk import DRAWN, UPLOAD, desk
from kmeans.ui.shell.progress import working


def dataset_name() -> str:
    """A link to an upload that this tab does not have shows the first example."""
    name = settings.get("data")
    return settings.SETTINGS["data"].default if name == UPLOAD and not desk().upload else name


def analysis(name: str | None = None) -> Analysis:
    name = name or dataset_name()
    query = settings.link() if name == dataset_name() else settings.link_to(name)
    get, own = partial(settings.get, query=query), desk()
    source: Source
    if name == UPLOAD and own.upload:
        source, scaling = own.upload.source, Spec.scaling
        k = source.photo.k if source.photo else None
    elif name == DRAWN:
        source, k, scaling = own.drawing, 3, "none"
    elif name == "blobs":
        source = Example(name, Blobs(*map(get, ["points", "groups", "spread", "data_seed"])))
        k, scaling = source.blobs.groups, "none"
    else:
        source, k, scaling = Example(name), EXAMPLES[name].k, EXAMPLES[name].scaling
    k, centers = get("k", k), get("centers")
    textbook = name == "three-blobs" and (k, get("seed")) == (len(TEXTBOOK_ROWS), 0)
    # From a random partition the digits' centres begin as one blur, and sharpen.
    start = get("start", "partition" if is_digits(source) else "textbook")
    spec = replace(
        own.spec(name),
        k=k,
        k_max=get("k_max"),
        method=get("method", "k-means" if isinstance(source, Example) else None),
        scaling=get("scale", scaling),
        start="random" if start == "textbook" and not textbook else start,
        seed=get("seed"),
        centers=None if centers is None else tuple(map(tuple, centers.tolist())),
        max_iter=get("rounds"),
        tol=get("threshold") / 100,
    )
    made = Analysis(source, spec, working)
    if fixed := settled(source):
        return made.changed(**fixed)
    return (
        made.changed(columns=_linked_columns(made, get("columns"))) if isinstance(source, Example) else made
    )


def note_source(source: Source) -> None:
    if st.session_state.get("source_shown") != source:
        st.session_state.update(source_shown=source, scratch={})


def scratch() -> dict[str, Any]:
    """Room for what belongs to the dataset on screen, and goes when another is chosen."""
    return st.session_state.scratch


def axis_names(analysis: Analysis) -> list[str]:
    """The matrix's columns, or none while the data cannot be prepared."""
    try:
        return [axis.name for axis in analysis.prepared.recipe.axes]
    except InputError:
        return []


def drawn_columns(analysis: Analysis) -> Columns:
    n_axes, x, y = len(axis_names(analysis)), settings.get("x"), settings.get("y")
    if n_axes <= 2 or x is None or x >= n_axes:
        return None
    return x, y if y is not None and y != x and y < n_axes else (x + 1) % n_axes


def plane(analysis: Analysis) -> Plane:
    return plane_of(analysis, drawn_columns(analysis))


def measured_columns(analysis: Analysis) -> list[str]:
    """Of a built-in dataset."""
    return [name for name in analysis.as_read.frame if name != analysis.as_read.truth]


def _linked_columns(analysis: Analysis, chosen: tuple[int, ...] | None) -> tuple[str, ...] | None:
    names = measured_columns(analysis) if chosen else []
    if chosen and len(names) > 2 and all(0 <= index < len(names) for index in chosen):
        return tuple(names[index] for index in chosen)
    return None


def settings_of(spec: Spec) -> Mapping[str, Any]:
    """What a link must hold for a Spec that was made outside the app."""
    return {
        "k": spec.k,
        "k_max": spec.k_max,
        "method": spec.method,
        "scale": None if spec.scaling == Spec.scaling else spec.scaling,
    }
