"""The Compare page's four experiments."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from kmeans.charts import curves, frames, scatter
from kmeans.core.starts import choose_start
from kmeans.lessons.experiments import N_SEEDS, plus_plus_so_far, survey_starts
from kmeans.results.profiles import beside
from kmeans.ui import components, controls, settings
from kmeans.ui.progress import Tick
from kmeans.ui.text import say, table
from kmeans.ui.workspace import Workspace
from kmeans.wording import counted, number

MAX_COLUMNS = 20


def against_scikit_learn(work: Workspace) -> None:
    X, plane, run = work.prepared.X, work.plane(), work.run()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        versus = controls.segments(
            "versus", "What to compare", {"same": "From the same start", "own": "Each its own way"}
        )
        if versus == "own":
            controls.number("n_init", "n_init", width=140)
            controls.number("random_state", "random_state", width=140)
    n_init, random_state = settings.get("n_init"), settings.get("random_state")

    def compare(tick: Tick) -> Any:
        from kmeans.lessons import peer  # scikit-learn takes a second to load, while progress shows

        if versus == "same":
            return peer.from_same_start(X, run, tick)
        return peer.each_its_own_way(X, work.k, n_init, random_state, tick)

    key = work.run_key() if versus == "same" else (work.k, n_init, random_state)
    comparison = work.remember(("peer", key), compare, "Running both…")
    say(comparison.verdict, tone="info")
    outcomes = {"K-Means Lab": comparison.ours, "scikit-learn": comparison.theirs}
    for column, (title, outcome) in zip(st.columns(2, gap="medium"), outcomes.items(), strict=True):
        with column:
            effort = f"{counted(outcome.rounds, 'round')} · {1000 * outcome.seconds:,.1f} ms"
            st.markdown(f"**{title}** · inertia {number(outcome.inertia, 8)} · {effort}")
            picture = scatter.clusters(plane, outcome.labels[plane.rows], outcome.centers)
            components.chart(f"versus-{title}", picture, f"{title}'s clusters", 310)
            table(_centers_table(work, outcome.centers, outcome.labels))
    say(plane.note, tone="quiet")


def _centers_table(work: Workspace, centers: np.ndarray, labels: np.ndarray) -> pd.DataFrame:
    places = {
        axis.name: [number(value, 7) for value in axis.unscale(column)]
        for axis, column in zip(work.prepared.recipe.axes[:MAX_COLUMNS], centers.T, strict=False)
    }
    ours = {"centre": np.arange(1, work.k + 1), "rows": np.bincount(labels, minlength=work.k)}
    return beside(pd.DataFrame(places), ours, first=True)


def two_starts(work: Workspace) -> None:
    reels = [work.reel(), work.reel(settings.get("start2"), settings.get("seed2"))]
    components.player("pair", frames.show(work.plane(), reels))


def hundred_starts(work: Workspace) -> None:
    X, k, max_iter, tol = work.prepared.X, work.k, work.max_iter, work.tol
    survey = work.remember(
        ("survey", k, max_iter, tol),
        lambda tick: survey_starts(X, k, max_iter, tol, tick),
        "Trying each start…",
    )

    def watch_link(start: str, seed: int) -> dict[str, str]:
        if survey.sample is None:
            return settings.link(start=start, seed=seed, tab=None)
        return settings.link(
            centers=choose_start(survey.sample, k, start, np.random.default_rng(seed)), tab=None
        )

    def choose(run: tuple[str, int]) -> None:
        st.session_state.chosen_run = run

    with st.container(horizontal=True, vertical_alignment="center"):
        sample = "" if survey.sample is None else f" They ran on a sample of {len(survey.sample):,} rows."
        say(f"Each dot is one of {N_SEEDS} runs from that kind of start. Click one to watch it.{sample}")
        if worst := survey.worst():
            st.button("Show me a bad start", on_click=choose, args=(worst,), type="primary")
        else:
            say("No start ends badly here. Try a larger k.", tone="quiet")
    strip = curves.starts_strip(survey.inertias, settings.STARTS, survey.best)
    components.chart("strip", strip, "Final inertia of each run", 500, choose)
    if chosen := st.session_state.pop("chosen_run", None):
        components.go_to_watch(watch_link(*chosen))


def plus_plus(work: Workspace) -> None:
    X, plane, n_picked = work.prepared.X, work.plane(), min(settings.get("picks"), work.k)

    def picture(_: object) -> dict:
        picks, chances = plus_plus_so_far(X, work.k, work.seed, n_picked)
        return scatter.chances(plane, chances[plane.rows], picks)

    if n_picked == 0:
        caption = "For the first pick, every point has the same chance."
    elif n_picked < work.k:
        caption = f"Pick {n_picked + 1}: chance grows with squared distance to the nearest pick."
    else:
        caption = "All picked. k-means starts from here."
    with st.container(horizontal=True, vertical_alignment="center"):
        say(caption, tone="heading")
        for label, to, key in (("Back", n_picked - 1, "PageUp"), ("Pick", n_picked + 1, "PageDown")):
            st.button(
                label,
                on_click=partial(settings.change, picks=to),
                disabled=not 0 <= to <= work.k,
                type="primary" if label == "Pick" else "secondary",
                shortcut=key,
            )
    figure = work.remember(("picks", work.k, work.seed, n_picked, work.drawn_columns), picture)
    components.chart("picks", figure, "Each point, sized by its chance of being picked", 490)
    say(f"Bigger points are likelier. {plane.note}" if 0 < n_picked < work.k else plane.note, tone="quiet")
