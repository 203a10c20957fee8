"""The Compare page's views of what else there is: other methods, and mini-batch k-means."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import streamlit as st

from kmeans.analysis.analysis import Analysis
from kmeans.analysis.stages import stage
from kmeans.charts import frames
from kmeans.charts.scenes import Columns, plane_of, reel_of
from kmeans.data.dataset import as_classes
from kmeans.lessons.pictures import groups_picture
from kmeans.results.agreement import adjusted_rand, count_pairs
from kmeans.ui.shell import components, controls, current, settings
from kmeans.ui.shell.text import say
from kmeans.wording import counted, listed

if TYPE_CHECKING:
    from kmeans.lessons.alternatives import Attempt

FOUND = 0.9  # the agreement from which a method has found the true groups


@stage("Trying six methods…")
def _attempts(analysis: Analysis) -> tuple[np.ndarray, list["Attempt"]]:
    from kmeans.lessons import alternatives  # scikit-learn takes a second to load, while progress shows

    X = analysis.prepared.X
    rows = alternatives.tried_rows(X, analysis.k)
    return rows, alternatives.try_each(X[rows], analysis.k, analysis.progress)


def _agreements(analysis: Analysis, rows: np.ndarray, attempts: list["Attempt"]) -> dict[str, float]:
    """With the true groups, if they are known. Each row of noise counts as a cluster of its own."""
    if not (column := analysis.dataset.truth):
        return {}
    truth = as_classes(analysis.dataset.frame[column].iloc[analysis.prepared.rows[rows]]).codes
    known, alone = truth >= 0, len(rows) + np.arange(len(rows))
    return {
        each.title: round(
            adjusted_rand(count_pairs(truth[known], np.where(each.labels < 0, alone, each.labels)[known])), 2
        )
        + 0.0
        for each in attempts
    }


def _headline(agreements: dict[str, float], k: int) -> str:
    if not agreements:
        return f"Six ways to make {counted(k, 'cluster')}"
    found = [title for title, agreement in agreements.items() if agreement >= FOUND]
    if not found:
        return f"None finds the true groups. The closest is {max(agreements, key=agreements.__getitem__)}"
    if len(found) == len(agreements):
        return "All six find the true groups"
    return f"{listed(found)} {'finds' if len(found) == 1 else 'find'} the true groups"


def other_methods(analysis: Analysis) -> None:
    X, plane = analysis.prepared.X, current.plane(analysis)
    rows, attempts = _attempts(analysis)
    plane = replace(plane, rows=rows, points=plane.project(X[rows]))
    agreements = _agreements(analysis, rows, attempts)
    say(_headline(agreements, analysis.k), tone="heading")
    with st.container(key="methods"):
        for attempt in attempts:
            with st.container(border=True, gap=None):
                score = f"<span>{agreements[attempt.title]:.2f}</span>" if agreements else ""
                st.html(f"<div class='km-method'><b>{attempt.title}</b>{score}</div>")
                picture = groups_picture(plane, attempt.labels, attempts[0].labels)
                components.chart(f"method-{attempt.title}", picture, f"The clusters of {attempt.title}", 195)
                say(attempt.how, tone="quiet")
    notes = {
        "A score is the adjusted Rand index: 1 for the true groups, 0 for chance.": bool(agreements),
        f"All ran on a sample of {len(rows):,} rows.": len(rows) < len(X),
        f"The pictures are a projection of {X.shape[1]} columns.": not plane.exact,
    }
    say(" ".join(note for note, holds in notes.items() if holds), tone="quiet")


@stage("Running the batches…")
def _batches(analysis: Analysis, size: int, columns: Columns) -> frames.Reel:
    from kmeans.lessons.mini_batch import mini_batch_reel  # loads scikit-learn too

    X, plane = analysis.prepared.X, plane_of(analysis, columns)
    return mini_batch_reel(X, plane, analysis.run, size, analysis.spec.seed, analysis.progress)


def mini_batch(analysis: Analysis) -> None:
    size, columns = max(settings.get("batch"), analysis.k), current.drawn_columns(analysis)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("Points in a batch", width="content")
        controls.number("batch", "Points in a batch", size, step=10, width=140, label_visibility="collapsed")
    full = replace(reel_of(analysis, columns), title="k-means: all at once")
    components.player(
        "batches", frames.show(current.plane(analysis), [full, _batches(analysis, size, columns)])
    )
