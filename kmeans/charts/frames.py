"""What the player draws: a scene of points, and one or more runs over it, frame by frame."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from kmeans.charts.captions import captions
from kmeans.charts.plane import Plane, voronoi_cells
from kmeans.charts.style import COLORS, GREY, SYMBOLS, literal, point_size
from kmeans.core.tracing import Run
from kmeans.results.agreement import match_groups

Reel = dict[str, Any]  # one run
Show = dict[str, Any]  # all that the player needs


def frame(
    kind: str, round_: int, inertia: float | None, caption: str, panel: str | None = None
) -> dict[str, Any]:
    """`panel` is HTML to show in place of the curve. `place` is which set of centres the frame shows."""
    place = round_ - (kind == "assign")
    return {
        "kind": kind,
        "round": round_,
        "place": place,
        "inertia": inertia,
        "caption": caption,
        "panel": panel,
    }


def reel(
    plane: Plane,
    centers: Sequence[np.ndarray],
    labels: np.ndarray,
    frames: list[dict[str, Any]],
    title: str = "",
) -> Reel:
    """From the centres at the start and after each update, and the drawn rows' labels after each assign."""
    places = plane.project(np.array(centers, dtype=float))  # (n_places, k, 2)
    span = np.ptp(np.vstack([plane.points, *places]), axis=0).max() or max(1, np.abs(places).max())
    if len(plane.basis) == 1:  # on a line, centres sit just below the points that they would hide
        places[..., 1] -= 0.07 * span
    cells = [
        [plane.rounded(cell) for cell in voronoi_cells(place, 20 * span)] for place in places if plane.exact
    ]
    before = np.vstack([np.full(labels.shape[1], -1), labels[:-1]])
    switched = [np.flatnonzero(now != was) for now, was in zip(labels, before, strict=True)]
    return {
        "title": title,
        "places": plane.rounded(places),
        "cells": cells,
        "switches": [{"rows": rows, "to": now[rows]} for rows, now in zip(switched, labels, strict=True)],
        "frames": frames,
    }


def run_reel(plane: Plane, run: Run, tol: float = 0.0, title: str = "") -> Reel:
    frames = [
        frame(step.kind, step.round, step.inertia if step.round else None, caption)
        for step, caption in zip(run.steps, captions(run, tol), strict=True)
    ]
    centers = [step.centers for step in run.steps if step.kind != "assign"]
    return reel(plane, centers, run.labels_by_round(plane.rows), frames, title)


def with_ending(film: Reel, caption: str) -> Reel:
    return {**film, "frames": [*film["frames"][:-1], {**film["frames"][-1], "caption": caption}]}


def true_groups(classes: pd.Categorical, labels: np.ndarray) -> dict[str, Any]:
    """Each true group takes the colour of the cluster that it ends up in most."""
    known = classes.codes >= 0
    styles = match_groups(classes.codes[known], labels[known], len(classes.categories))
    names = {int(style): literal(name, 20) for style, name in zip(styles, classes.categories, strict=True)}
    return {"labels": np.append(styles, -1)[classes.codes], "names": names}


def show(plane: Plane, reels: list[Reel], **options: Any) -> Show:
    """Options: `truth`, `names` for the points, `tools` ("centers" or "draw") and `axes`."""
    places = [film["places"].reshape(-1, 2) for film in reels]
    return {
        "points": plane.rounded(plane.points).T,
        "axes": options.pop("axes", None) or plane.framed(*places),
        "note": plane.note,
        "style": {"colors": COLORS, "symbols": SYMBOLS, "grey": GREY, "size": point_size(len(plane.points))},
        "reels": reels,
        **options,
    }
