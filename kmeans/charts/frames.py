"""What the player draws: a scene of points, and one or more runs over it, frame by frame."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from kmeans.charts.captions import captions, ending
from kmeans.charts.plane import Plane, voronoi_cells
from kmeans.charts.style import COLORS, GREY, SYMBOLS, literal, point_size
from kmeans.core.tracing import Run
from kmeans.results.agreement import match_groups


@dataclass(frozen=True)
class Frame:
    kind: str  # "start", "assign" or "update"
    round: int
    inertia: float | None
    caption: str
    ending: str = ""  # a second line, on the last frame
    panel: str | None = None  # HTML to show in place of the curve
    name: str | None = None  # on the button that leads here, if not the kind's own
    place: int = field(init=False)  # which set of centres it shows

    def __post_init__(self) -> None:
        object.__setattr__(self, "place", self.round - (self.kind == "assign"))


@dataclass(frozen=True, eq=False)
class Switches:
    """The drawn rows that change cluster in one assign step."""

    rows: np.ndarray
    to: np.ndarray


@dataclass(frozen=True, eq=False)
class Reel:
    """One run."""

    frames: Sequence[Frame]
    places: np.ndarray  # (n_places, k, 2) the centres at the start and after each update
    cells: Sequence[Sequence[np.ndarray]] = ()  # each place's regions, where the picture is exact
    switches: Sequence[Switches] = ()
    title: str = ""

    def with_ending(self, words: str) -> "Reel":
        return replace(self, frames=[*self.frames[:-1], replace(self.frames[-1], ending=words)])


@dataclass(frozen=True, eq=False)
class Truth:
    labels: np.ndarray
    names: dict[int, str]


@dataclass(frozen=True, eq=False)
class Show:
    """All that the player needs."""

    points: np.ndarray  # (2, n_drawn)
    axes: dict[str, Any]  # Plotly's
    note: str
    style: dict[str, Any]
    reels: Sequence[Reel]
    truth: Truth | None = None
    names: Sequence[str] = ()  # of the points
    tools: Literal["centers", "draw"] | None = None
    room: int = 0  # for drawn points
    dataset: str = ""  # that an edit is meant for
    heard: int = 0  # the last edit that this show holds


def reel(
    plane: Plane, centers: Sequence[np.ndarray], labels: np.ndarray, frames: Sequence[Frame], title: str = ""
) -> Reel:
    """From the centres at the start and after each update, and the drawn rows' labels after each assign."""
    places = plane.project(np.array(centers, dtype=float))
    span = np.ptp(np.vstack([plane.points, *places]), axis=0).max() or max(1, np.abs(places).max())
    if len(plane.basis) == 1:  # on a line, centres sit just below the points that they would hide
        places[..., 1] -= 0.07 * span
    cells = [
        [plane.rounded(cell) for cell in voronoi_cells(place, 20 * span)] for place in places if plane.exact
    ]
    before = np.vstack([np.full(labels.shape[1], -1), labels[:-1]])
    switched = [np.flatnonzero(now != was) for now, was in zip(labels, before, strict=True)]
    switches = [Switches(rows, now[rows]) for rows, now in zip(switched, labels, strict=True)]
    return Reel(frames, plane.rounded(places), cells, switches, title)


def run_reel(plane: Plane, run: Run, tol: float = 0.0, title: str = "") -> Reel:
    frames = [
        Frame(step.kind, step.round, step.inertia if step.round else None, caption)
        for step, caption in zip(run.steps, captions(run), strict=True)
    ]
    centers = [step.centers for step in run.steps if step.kind != "assign"]
    return reel(plane, centers, run.labels_by_round(plane.rows), frames, title).with_ending(ending(run, tol))


def true_groups(classes: pd.Categorical, labels: np.ndarray) -> Truth:
    """Each true group takes the colour of the cluster that it ends up in most."""
    known = classes.codes >= 0
    styles = match_groups(classes.codes[known], labels[known], len(classes.categories))
    names = {int(style): literal(name, 20) for style, name in zip(styles, classes.categories, strict=True)}
    return Truth(np.append(styles, -1)[classes.codes], names)


def show(plane: Plane, reels: Sequence[Reel], axes: dict[str, Any] | None = None) -> Show:
    axes = axes or plane.framed(*(film.places.reshape(-1, 2) for film in reels))
    style = {"colors": COLORS, "symbols": SYMBOLS, "grey": GREY, "size": point_size(len(plane.points))}
    return Show(plane.rounded(plane.points).T, axes, plane.note, style, reels)
