"""The Watch page's player, and what can be taken away from it."""

from dataclasses import replace
from functools import partial
from threading import Event

import numpy as np
import streamlit as st

from kmeans.analysis.analysis import Analysis
from kmeans.analysis.notes import METHOD_WORDS
from kmeans.analysis.sources import MAX_DRAWN_POINTS, Drawing, settled
from kmeans.charts import frames
from kmeans.charts.captions import ending
from kmeans.charts.frames import Frame, Offer, Reel, Show
from kmeans.charts.galleries import with_gallery
from kmeans.charts.plane import make_plane
from kmeans.charts.scenes import method_reel_of, plane_of, reel_of
from kmeans.data.dataset import as_classes
from kmeans.data.preparing import Measure
from kmeans.results.clustering import Clustering
from kmeans.selection.verdict import is_unscaled
from kmeans.ui.shell import components, current, downloads, edits
from kmeans.ui.shell.desk import desk
from kmeans.wording import counted

QUICK_FIT = 50_000  # cells × k up to which the best fit takes no time that anyone would notice
CANVAS = np.array([[0, 0], [10, 10]])  # the corners of the space to draw in

_search_is_loaded = Event()


def _plays_k_means(analysis: Analysis) -> bool:
    return analysis.spec.method in (None, "k-means")


def _rivals(analysis: Analysis) -> tuple[Analysis, Analysis]:
    """What a run is set against: k-means' best fit, and the best of the methods that the data allows."""
    method = settled(analysis.source).get("method")
    return analysis.changed(k=analysis.k, method="k-means"), analysis.changed(method=method)


def _best_is_at_hand(analysis: Analysis) -> bool:
    quick = _search_is_loaded.is_set() and analysis.prepared.X.size * analysis.k <= QUICK_FIT
    return quick or all(rival.is_clustered for rival in _rivals(analysis))


def _is_blank(analysis: Analysis) -> bool:
    return isinstance(analysis.source, Drawing) and len(set(analysis.source.points)) < analysis.k


def current_show(analysis: Analysis) -> Show:
    if _is_blank(analysis):
        return _blank_canvas(analysis)
    columns = current.drawn_columns(analysis)
    plane, plain = plane_of(analysis, columns), _plays_k_means(analysis)
    film, offer = (reel_of if plain else method_reel_of)(analysis, columns), None
    if plain and _best_is_at_hand(analysis):
        best, chosen = (rival.clustering for rival in _rivals(analysis))
        film = film.with_ending(ending(analysis.run, analysis.spec.tol, best.inertia))
        offer = None if chosen.method == "k-means" else _remedy(analysis, chosen)
    if isinstance(analysis.source, Drawing) and analysis.spec.scaling == "none":
        return replace(frames.show(plane, [film], plane.framed(CANVAS, room=0)), tools="draw", offer=offer)
    show = replace(frames.show(plane, [film]), tools="centers" if plain else None, offer=offer)
    if column := analysis.dataset.truth:
        classes = as_classes(analysis.dataset.frame[column].iloc[analysis.prepared.rows[plane.rows]])
        show = replace(show, truth=frames.true_groups(classes, film.last_labels(len(plane.rows))))
    return with_gallery(show, analysis, plane) if plain else show


def _remedy(analysis: Analysis, better: Clustering) -> Offer:
    rows = current.plane(analysis).rows
    if analysis.spec.scaling == "none" and is_unscaled(analysis.prepared.X[rows], better.labels[rows]):
        return Offer("scale", "standard", "Better here: scale the columns")
    return Offer("method", better.method, f"Better here: {METHOD_WORDS[better.method]}")


def _blank_canvas(analysis: Analysis) -> Show:
    plane, k = make_plane(analysis.dataset.frame.to_numpy(), [Measure("x", 0), Measure("y", 0)]), analysis.k
    invitation = Frame(
        "start", 0, None, f"Press and move to draw. k = {k} needs {counted(k, 'point')} or more."
    )
    film = Reel([invitation], np.empty((1, 0, 2)))
    return replace(frames.show(plane, [film], plane.framed(CANVAS, room=0)), tools="draw")


def player(show: Show) -> None:
    live = replace(show, room=MAX_DRAWN_POINTS, dataset=current.dataset_name(), heard=desk().heard)
    components.player("player", live)


def offers(analysis: Analysis, show: Show) -> None:
    from kmeans.charts.offline import animation_html
    from kmeans.results.exports import to_csv

    source = analysis.source
    with st.sidebar.container(gap=None):
        if not _is_blank(analysis):
            animation = partial(animation_html, source.name, show)
            downloads.button("Animation for slides", animation, "k-means.html", "text/html", type="tertiary")
        if not isinstance(source, Drawing):
            return
        if source.points:
            points = partial(to_csv, source.frame)
            downloads.button("Points as CSV", points, "points.csv", "text/csv", type="tertiary")
            st.button(
                "Clear the points", on_click=edits.clear_drawing, icon=":material/delete:", type="tertiary"
            )
        if desk().cleared:
            st.button(
                "Undo the clearing", on_click=edits.undo_clearing, icon=":material/undo:", type="tertiary"
            )


def add_best_fit(analysis: Analysis) -> None:
    """The picture never waits for the search. Once that is done, the last caption gains its answer."""
    if _plays_k_means(analysis) and not _is_blank(analysis) and not _best_is_at_hand(analysis):
        for rival in _rivals(analysis):
            rival.clustering  # noqa: B018
        _search_is_loaded.set()
        st.rerun()
