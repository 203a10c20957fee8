"""The Watch page's player: what it shows, and what it does with a drag or a drawn stroke."""

from functools import partial
from threading import Event
from typing import Any

import numpy as np
import streamlit as st

from kmeans.charts import frames
from kmeans.charts.captions import captions
from kmeans.charts.plane import make_plane
from kmeans.data.dataset import as_classes
from kmeans.data.preparing import Measure
from kmeans.ui import components, downloads, own_data, settings
from kmeans.ui.workspace import Workspace
from kmeans.wording import counted

QUICK_FIT = 50_000  # cells × k up to which the best fit takes no time that anyone would notice
CANVAS = np.array([[0, 0], [10, 10]])  # the corners of the space to draw in

_search_is_loaded = Event()


def best_is_at_hand(work: Workspace) -> bool:
    quick = _search_is_loaded.is_set() and work.prepared.X.size * work.k <= QUICK_FIT
    return quick or work.remembers(("best", work.k))


def is_blank(work: Workspace) -> bool:
    return work.source == settings.DRAWN and len(work.dataset.frame.drop_duplicates()) < work.k


def current_show(work: Workspace) -> frames.Show:
    if is_blank(work):
        return _blank_canvas(work)
    plane, run, film = work.plane(), work.run(), work.reel()
    if best_is_at_hand(work):
        film = frames.with_ending(film, captions(run, work.tol, work.clustering().inertia)[-1])
    options: dict[str, Any] = {"tools": "centers"}
    if work.source == settings.DRAWN and work.scaling == "none":
        options = {"tools": "draw", "room": own_data.MAX_DRAWN_POINTS, "axes": plane.framed(CANVAS, room=0)}
    if column := work.dataset.truth:
        classes = as_classes(work.dataset.frame[column].iloc[work.prepared.rows[plane.rows]])
        if len(classes.categories):
            options["truth"] = frames.true_groups(classes, run.steps[-1].labels[plane.rows])
    return frames.show(plane, [film], **options)


def _blank_canvas(work: Workspace) -> frames.Show:
    points = work.dataset.frame.to_numpy()
    plane = make_plane(points, [Measure("x", 0), Measure("y", 0)])
    invitation = frames.frame(
        "start", 0, None, f"Press and move to draw. k = {work.k} needs {counted(work.k, 'point')} or more."
    )
    film = {"title": "", "places": np.empty((1, 0, 2)), "cells": [], "switches": [], "frames": [invitation]}
    return frames.show(
        plane, [film], tools="draw", room=own_data.MAX_DRAWN_POINTS, axes=plane.framed(CANVAS, room=0)
    )


def player(show: frames.Show) -> None:
    def heard(message: dict[str, Any]) -> None:
        st.session_state.heard = message["id"]
        if "points" in message:
            own_data.keep(settings.DRAWN, own_data.drawn(message["points"]))
            if settings.get("scale"):  # only a blank canvas can be drawn on while scaling is on
                settings.change(scale=None)
            return
        work = Workspace()
        plane, places = work.plane(), [step.centers for step in work.run().steps if step.kind != "assign"]
        centers = places[min(message["place"], len(places) - 1)].copy()
        for cluster, to in message["moved"].items():
            if int(cluster) < len(centers):
                centers[int(cluster)] = plane.move(centers[int(cluster)], plane.rounded(np.array(to), 3))
        settings.change(centers=centers)

    components.player("player", {**show, "heard": st.session_state.get("heard", 0)}, heard)


def offers(work: Workspace, show: frames.Show) -> None:
    from kmeans.charts.offline import animation_html
    from kmeans.results.exports import to_csv

    name, frame = work.dataset.name, work.dataset.frame
    with st.sidebar.container(gap=None):
        if not is_blank(work):
            animation = partial(animation_html, name, show)
            downloads.button("Animation for slides", animation, "k-means.html", "text/html", type="tertiary")
        if work.source == settings.DRAWN and len(frame):
            downloads.button(
                "Points as CSV", partial(to_csv, frame), "points.csv", "text/csv", type="tertiary"
            )
            clear = (settings.DRAWN, own_data.drawn([]))
            st.button(
                "Clear the points",
                on_click=own_data.keep,
                args=clear,
                icon=":material/delete:",
                type="tertiary",
            )


def add_best_fit(work: Workspace) -> None:
    """The picture never waits for the search. Once that is done, the last caption gains its answer."""
    if not is_blank(work) and not best_is_at_hand(work):
        work.clustering()
        _search_is_loaded.set()
        st.rerun()
