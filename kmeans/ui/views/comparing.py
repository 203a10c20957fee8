"""The Compare page's experiments on k-means itself."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import streamlit as st

from kmeans.analysis.analysis import Analysis
from kmeans.analysis.spec import STARTS
from kmeans.analysis.stages import stage
from kmeans.charts import curves, frames, scatter
from kmeans.charts.scenes import Columns, plane_of, reel_of
from kmeans.charts.style import Figure
from kmeans.core.checks import as_points
from kmeans.core.fitting import nearest_centers
from kmeans.core.tracing import trace
from kmeans.lessons.experiments import MOST_SEEDS, Survey, plus_plus_so_far, survey_starts
from kmeans.results.profiles import beside
from kmeans.ui.shell import components, controls, current, settings
from kmeans.ui.shell.text import say, table
from kmeans.ui.views.sidebar import RUN, picking_seed, sidebar
from kmeans.wording import counted, number, rounded

if TYPE_CHECKING:
    from kmeans.lessons import peer

MAX_COLUMNS = 20


@stage("Running both…")
def _comparison(analysis: Analysis, own_way: tuple[int, int] | None) -> "peer.Comparison":
    from kmeans.lessons import peer  # scikit-learn takes a second to load, while progress shows

    X, progress = peer.compared_rows(analysis.prepared.X, analysis.k), analysis.progress
    if own_way:
        return peer.each_its_own_way(X, analysis.k, *own_way, progress)
    run, spec = analysis.run, analysis.spec
    if len(X) < len(analysis.prepared.X):
        run = trace(X, analysis.k, run.steps[0].centers, max_iter=spec.max_iter, tol=spec.tol)
    return peer.from_same_start(X, run, progress)


def against_scikit_learn() -> None:
    analysis = sidebar(*RUN) if settings.get("versus") == "same" else sidebar()
    X, plane = analysis.prepared.X, current.plane(analysis)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        versus = controls.segments(
            "versus", "What to compare", {"same": "From the same start", "own": "Each its own way"}
        )
        if versus == "own":
            controls.number("n_init", "Its starts (n_init)", width=170)
            controls.number("random_state", "Its seed (random_state)", width=170)
    own_way = (settings.get("n_init"), settings.get("random_state")) if versus == "own" else None
    comparison = _comparison(analysis, own_way)
    n_used = len(comparison.ours.labels)
    say(
        comparison.verdict + (f" Both ran on a sample of {n_used:,} rows." if n_used < len(X) else ""),
        tone="info",
    )
    outcomes = {"K-Means Lab": comparison.ours, "scikit-learn": comparison.theirs}
    ways = {"K-Means Lab": "search", "scikit-learn": f"best of {own_way[0]:,}"} if own_way else {}
    for column, (title, outcome) in zip(st.columns(2, gap="medium"), outcomes.items(), strict=True):
        with column:
            effort = f"{ways.get(title, counted(outcome.rounds, 'round'))} · {rounded(1000 * outcome.seconds, 2)} ms"
            st.markdown(f"**{title}** · inertia {number(outcome.inertia, 8)} · {effort}")
            sampled = n_used < len(X)
            labels = (
                nearest_centers(as_points(X[plane.rows]), outcome.centers)
                if sampled
                else outcome.labels[plane.rows]
            )
            picture = scatter.clusters(plane, labels, outcome.centers)
            components.chart(f"versus-{title}", picture, f"{title}'s clusters", 330)
    say(plane.note, tone="quiet")

    def centers() -> None:
        for column, outcome in zip(st.columns(2, gap="medium"), outcomes.values(), strict=True):
            with column:
                table(_centers_table(analysis, outcome.centers, outcome.labels))

    controls.folded("The centres", centers)


def _centers_table(analysis: Analysis, centers: np.ndarray, labels: np.ndarray) -> pd.DataFrame:
    places = {
        axis.name: [number(value, 7) for value in axis.unscale(column)]
        for axis, column in zip(analysis.prepared.recipe.axes[:MAX_COLUMNS], centers.T, strict=False)
    }
    ours = {"centre": np.arange(1, analysis.k + 1), "rows": np.bincount(labels, minlength=analysis.k)}
    return beside(pd.DataFrame(places), ours, first=True)


def two_starts(analysis: Analysis) -> None:
    second = analysis.changed(start=settings.get("start2"), seed=settings.get("seed2"), centers=None)
    reels = [reel_of(each, current.drawn_columns(analysis)) for each in (analysis, second)]
    components.player("pair", frames.show(current.plane(analysis), reels))


@stage("Trying each start…")
def _survey(analysis: Analysis) -> Survey:
    spec = analysis.spec
    return survey_starts(analysis.prepared.X, analysis.k, spec.max_iter, spec.tol, analysis.progress)


def hundred_starts(analysis: Analysis) -> None:
    survey = _survey(analysis)
    with st.container(horizontal=True, vertical_alignment="center"):
        fewer = " Large data gets fewer runs." if survey.n_seeds < MOST_SEEDS else ""
        say(
            f"Each dot is one of {survey.n_seeds} runs from that kind of start. Click one to watch it.{fewer}"
        )
        if worst := survey.worst():
            st.button("Show me a bad start", on_click=_choose_run, args=(worst,), type="primary")
        else:
            say("No start ends badly here. Try a larger k.", tone="quiet")
    strip = curves.starts_strip(survey.inertias, STARTS, survey.best)
    components.chart("strip", strip, "Final inertia of each run", 500, _choose_run)
    _watch_chosen_run()


def _choose_run(run: tuple[str, int]) -> None:
    st.session_state.chosen_run = run


def _watch_chosen_run() -> None:
    if chosen := st.session_state.pop("chosen_run", None):
        start, seed = chosen
        components.go_to_watch(settings.link(start=start, seed=seed, method=None, tab=None))


@stage()
def _picks_picture(analysis: Analysis, seed: int, n_picked: int, columns: Columns) -> Figure:
    plane = plane_of(analysis, columns)
    picks, chances = plus_plus_so_far(analysis.prepared.X, analysis.k, seed, n_picked)
    return scatter.chances(plane, chances[plane.rows], picks)


def plus_plus(analysis: Analysis) -> None:
    seed = picking_seed()
    plane, n_picked = current.plane(analysis), min(settings.get("picks"), analysis.k)
    if n_picked == 0:
        caption = "For the first pick, every point has the same chance."
    elif n_picked < analysis.k:
        caption = f"Pick {n_picked + 1}: chance grows with squared distance to the nearest pick."
    else:
        caption = "All picked."
    with st.container(horizontal=True, vertical_alignment="center"):
        say(caption, tone="heading")
        back, on = (partial(settings.change, picks=n_picked + step) for step in (-1, 1))
        st.button("Back", on_click=back, disabled=n_picked == 0, shortcut="PageUp")
        run = partial(_choose_run, ("k-means++", seed))
        label, act = ("Pick", on) if n_picked < analysis.k else ("Run k-means from here", run)
        st.button(label, on_click=act, type="primary", shortcut="PageDown")
    figure = _picks_picture(analysis, seed, n_picked, current.drawn_columns(analysis))
    components.chart("picks", figure, "Each point, sized by its chance of being picked", 490)
    say(
        f"Bigger points are likelier. {plane.note}" if 0 < n_picked < analysis.k else plane.note, tone="quiet"
    )
    _watch_chosen_run()
