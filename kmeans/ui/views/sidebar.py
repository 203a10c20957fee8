"""The one sidebar: the dataset and k, then whatever else the view has a use for."""

import streamlit as st

from kmeans.analysis.analysis import Analysis
from kmeans.analysis.sources import Example, settled
from kmeans.analysis.spec import MAX_RANGE, STARTS
from kmeans.data.examples import EXAMPLES, TEXTBOOK_ROWS
from kmeans.data.scaling import SCALINGS
from kmeans.errors import InputError
from kmeans.lessons.weaknesses import WEAKNESSES
from kmeans.methods import METHODS
from kmeans.ui.shell import controls, current, settings
from kmeans.ui.shell.desk import DRAWN, UPLOAD, desk
from kmeans.ui.shell.text import say

RUN = ("seed", "start", "stopping")  # what decides a single run


def sidebar(*shown: str) -> Analysis:
    """`shown` names the controls that this view has a use for, besides the dataset and k.

    They are those of `RUN`, "method", "k_max", "second start" and "picking seed".
    """
    analysis = _opening()
    with st.sidebar:
        controls.number("k", "Clusters (k)", _k(analysis))
        if "method" in shown and "method" not in settled(analysis.source):
            _method(analysis, automatic="start" not in shown and not isinstance(analysis.source, Example))
            if analysis.spec.method not in (None, "k-means"):  # the others have no start to choose
                shown = ()
        if "k_max" in shown:
            controls.number("k_max", "Try k up to", _range(analysis))
        if "seed" in shown:
            controls.number("seed", "Seed")
        if "picking seed" in shown:
            controls.number(
                "seed", "Seed", picking_seed(), lambda seed: settings.change(seed=seed, seed2=seed)
            )
        if "start" in shown:
            st.selectbox("Start", **controls.one_of("start", *_starts(analysis), _choose_start))
        if "second start" in shown:
            controls.number("seed2", "Second seed")
            controls.select("start2", "Second start", STARTS)
        has_axes = "seed" in shown or not analysis.source.photo  # a photo's Results have none
        _more(analysis, stopping="stopping" in shown, axes=has_axes and len(current.axis_names(analysis)) > 2)
        _blobs()
    return analysis


def data_sidebar() -> Analysis:
    """For looking at the data, which waits for no clusters."""
    analysis = _opening()
    with st.sidebar:
        _more(analysis, stopping=False, axes=False)
        _blobs()
    return analysis


def picking_seed() -> int:
    """The app's seed if one was chosen. Its default is one of the few from which k-means++ fails."""
    return settings.get("seed", settings.get("seed2"))


def _opening() -> Analysis:
    analysis = current.analysis()
    current.note_source(analysis.source)
    # These go on the page itself, since a phone folds the sidebar away.
    if current.dataset_name() != settings.get("data"):
        gone = "A file stays only in the tab that uploaded it. Upload it again on Your data."
        say(f"This is {analysis.source.name}. {gone}", tone="info")
    else:
        say(_whereabouts(analysis), tone="folded")
    with st.sidebar.container():  # so that its hint moves no other control, which would fold up
        _dataset(analysis)
    return analysis


def _whereabouts(analysis: Analysis) -> str:
    """For where the sidebar is folded away: the dataset, and the weakness that it is an example of."""
    now = {"data": current.dataset_name(), "start": analysis.spec.start, "seed": analysis.spec.seed}
    for weakness in WEAKNESSES:
        for query in weakness.examples.values():
            wanted = {"data": settings.SETTINGS["data"].default} | query
            if all(now.get(name, settings.get(name)) == value for name, value in wanted.items()):
                return f"{analysis.source.name} · Weakness: {weakness.title.lower()}"
    return analysis.source.name


def _more(analysis: Analysis, stopping: bool, axes: bool) -> None:
    fixed = settled(analysis.source)
    is_free = isinstance(analysis.source, Example) and "columns" not in fixed
    scaling, columns = "scaling" not in fixed, is_free and len(current.measured_columns(analysis)) > 2

    def inside() -> None:
        if scaling:
            controls.select("scale", "Scaling", SCALINGS, analysis.spec.scaling)
        if columns:
            _columns(analysis)
        if axes:
            _axes(analysis)
        if stopping:
            controls.number("threshold", "Stop if inertia falls under (%)", step=0.5, format="%g")
            controls.number("rounds", "Round limit")

    if scaling or columns or axes or stopping:
        controls.folded("More settings", inside)


def _k(analysis: Analysis) -> int:
    """The page says what is wrong with data that has no k to recommend."""
    try:
        return analysis.k
    except InputError:
        return 2


def _range(analysis: Analysis) -> int:
    try:
        return analysis.spec.k_max or min(analysis.verdict.k_max, MAX_RANGE)
    except InputError:
        return 10


def _dataset(analysis: Analysis) -> None:
    upload, name = desk().upload, current.dataset_name()
    titles = {UPLOAD: f"Your file: {upload.source.name}"} if upload else {}
    titles |= {name: example.name for name, example in EXAMPLES.items()} | {DRAWN: "Draw your own"}
    st.selectbox("Dataset", **controls.one_of("data", titles, name, settings.switch_dataset))
    if name == DRAWN and analysis.spec.scaling != "none":
        say("To draw more, set Scaling to None.", tone="quiet")


def _method(analysis: Analysis, automatic: bool) -> None:
    def choose(method: str) -> None:
        settings.change(method=None if method == "auto" else method)

    titles = ({"auto": "Automatic"} if automatic else {}) | METHODS
    st.selectbox(
        "Method", **controls.one_of("method", titles, analysis.spec.method or next(iter(titles)), choose)
    )


def _starts(analysis: Analysis) -> tuple[dict[str, str], str]:
    """The ways of starting that are on offer, and the one in force."""
    starts = ({"textbook": "Textbook"} if current.dataset_name() == "three-blobs" else {}) | STARTS
    if current.axis_names(analysis) and analysis.placed_start:
        return {"placed": "Placed by you"} | starts, "placed"
    return starts, analysis.spec.start


def _choose_start(start: str) -> None:
    if start == "textbook":
        settings.change(start=None, k=len(TEXTBOOK_ROWS), seed=None)
    elif start != "placed":
        settings.change(start=start)


def _blobs() -> None:
    if current.dataset_name() == "blobs":
        with st.expander("Shape the blobs", expanded=True):
            controls.number("points", "Points", step=100)
            controls.slider("groups", "True groups")
            controls.slider("spread", "Spread", step=0.1, format="%.1f")
            controls.number("data_seed", "Data seed")


def _columns(analysis: Analysis) -> None:
    offered = current.measured_columns(analysis)

    def choose(names: list[str]) -> None:
        settings.change(columns=[offered.index(name) for name in names] or None)

    chosen = list(analysis.dataset.features)
    st.multiselect(
        "Cluster on",
        offered,
        chosen,
        wrap=True,
        key=controls.mirror("columns", chosen, choose, offered),
    )


def _axes(analysis: Analysis) -> None:
    names, chosen = dict(enumerate(current.axis_names(analysis))), current.drawn_columns(analysis)
    across = {-1: "Principal components", **names}
    options = controls.one_of(
        "x", across, chosen[0] if chosen else -1, lambda x: settings.change(x=None if x < 0 else x)
    )
    st.selectbox("Axis across", **options)
    if chosen:
        controls.select(
            "y", "Axis up", {index: name for index, name in names.items() if index != chosen[0]}, chosen[1]
        )
