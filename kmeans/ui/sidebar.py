"""The one sidebar: the dataset and k, then whatever else the view has a use for."""

import streamlit as st

from kmeans.data.examples import EXAMPLES, TEXTBOOK_ROWS
from kmeans.data.preparing import SCALINGS
from kmeans.ui import controls, own_data, settings
from kmeans.ui.text import say
from kmeans.ui.workspace import Workspace

RUN = ("seed", "start", "stopping")  # what decides a single run


def sidebar(*shown: str) -> Workspace:
    """`shown` names the controls that this view has a use for: those of `RUN`, "second start" or "k_max"."""
    work = Workspace()
    if work.upload_is_gone:  # on the page itself, since a phone folds the sidebar away
        gone = "A file stays only in the tab that uploaded it, until a reload. Upload it again on Your data."
        say(f"This is {work.dataset.name}. {gone}", tone="info")
    with st.sidebar:
        _dataset(work)
        controls.number("k", "Clusters (k)", work.k)
        if "k_max" in shown:
            controls.number("k_max", "Try k up to")
        if "seed" in shown:
            controls.number("seed", "Seed")
        if "start" in shown:
            st.selectbox("Start", **controls.one_of("start", work.starts, work.start, _choose_start))
        if "second start" in shown:
            controls.number("seed2", "Second seed")
            controls.select("start2", "Second start", settings.STARTS)
        with st.expander("More settings"):
            controls.select("scale", "Scaling", SCALINGS, work.scaling)
            if "stopping" in shown:
                controls.number("threshold", "Stop if inertia falls under (%)", step=0.5, format="%g")
                controls.number("rounds", "Round limit")
        _particulars(work)
    return work


def _dataset(work: Workspace) -> None:
    upload = own_data.current(settings.UPLOAD)
    titles = {settings.UPLOAD: f"Your file: {upload.dataset.name}"} if upload else {}
    titles |= {name: example.name for name, example in EXAMPLES.items()} | {settings.DRAWN: "Draw your own"}
    controls.select("data", "Dataset", titles, work.source)
    if work.source == settings.DRAWN:
        scaled = "" if work.scaling == "none" else " To draw more, set Scaling to None."
        say(f"A drawing lasts until you reload.{scaled}", tone="quiet")


def _choose_start(start: str) -> None:
    if start == "textbook":
        settings.change(start=None, k=len(TEXTBOOK_ROWS), seed=None)
    elif start != "placed":
        settings.change(start=start)


def _particulars(work: Workspace) -> None:
    if work.source == "blobs":
        with st.expander("Shape the blobs", expanded=True):
            controls.number("points", "Points", step=100)
            controls.slider("groups", "True groups")
            controls.slider("spread", "Spread", step=0.1, format="%.1f")
            controls.number("data_seed", "Data seed")
    pickable = not work.own and len(work.all_features) > 2
    if pickable or len(work.axis_names) > 2:
        with st.expander("Columns and axes" if pickable else "Axes"):
            if pickable:
                _columns(work)
            if len(work.axis_names) > 2:
                _axes(work)


def _columns(work: Workspace) -> None:
    def choose(names: list[str]) -> None:
        settings.change(columns=[work.all_features.index(name) for name in names] or None)

    chosen = list(work.dataset.features)
    st.multiselect(
        "Cluster on",
        work.all_features,
        chosen,
        wrap=True,
        key=controls.mirror("columns", chosen, choose, work.source),
    )


def _axes(work: Workspace) -> None:
    names, chosen = dict(enumerate(work.axis_names)), work.drawn_columns
    across = {-1: "Principal components", **names}
    options = controls.one_of(
        "x", across, chosen[0] if chosen else -1, lambda x: settings.change(x=None if x < 0 else x)
    )
    st.selectbox("Across", **options)
    if chosen:
        controls.select(
            "y", "Up", {index: name for index, name in names.items() if index != chosen[0]}, chosen[1]
        )
