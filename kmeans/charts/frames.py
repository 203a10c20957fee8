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


@dataclass(frozen=True, eq=False)
class Frame:
    kind: str  # "start", "assign", "update" or "join"
    round: int
    inertia: float | None
    caption: str
    ending: str = ""  # a second line, on the last frame
    panel: str | None = None  # HTML to show in place of the curve
    name: str | None = None  # on the button that leads here, if not the kind's own
    point: tuple[float, float] | None = None  # on the curve, if that is not of the inertia
    curve: int = 0  # which of the reel's
    groups: np.ndarray | None = None  # the group that each centre's cell has joined
    pace: float = 1.0  # the share of a step's time for which it plays
    place: int = field(init=False)  # which set of centres it shows

    def __post_init__(self) -> None:
        object.__setattr__(self, "place", self.round - (self.kind in ("assign", "join")))


@dataclass(frozen=True)
class Curve:
    title: str
    across: str
    x_range: tuple[float, float]
    y_range: tuple[float, float]


@dataclass(frozen=True, eq=False)
class Blend:
    """The drawn rows' colours, where they belong partly to several clusters."""

    colors: Sequence[str]
    picks: np.ndarray


@dataclass(frozen=True, eq=False)
class Border:
    cells: tuple[int, int]
    ends: np.ndarray  # (2, 2)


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
    curves: Sequence[Curve] = (Curve("Inertia", "Round", (1, 2), (0, 1)),)
    bells: np.ndarray | None = None  # (n_places, k, 4) each centre's ellipse, as a matrix
    blends: Sequence[Blend] = ()  # after each assign step
    borders: Sequence[Border] = ()  # between the regions of the last place
    dots: bool = False  # the centres are too many to number
    palettes: Sequence[Sequence[str]] = ()  # each place's centres as colours, where the points are pixels

    def last_labels(self, n_drawn: int) -> np.ndarray:
        labels, groups = np.zeros(n_drawn, int), self.frames[-1].groups
        for switch in self.switches:
            labels[switch.rows] = switch.to
        return labels if groups is None else groups[labels]

    def with_ending(self, words: str) -> "Reel":
        return replace(self, frames=[*self.frames[:-1], replace(self.frames[-1], ending=words)])


@dataclass(frozen=True, eq=False)
class Truth:
    labels: np.ndarray
    names: dict[int, str]


@dataclass(frozen=True)
class Offer:
    """A better method or scaling, on a button at the last step."""

    setting: str
    value: str
    label: str


@dataclass(frozen=True, eq=False)
class Painting:
    """A photo whose pixels are the points."""

    width: int
    height: int
    stand_ins: str  # for each pixel, the drawn row that it follows: uint16, in base 64
    colors: Sequence[str]  # the drawn rows' own
    size: str  # in words, against the original's


@dataclass(frozen=True, eq=False)
class Tiles:
    """The centres as small square pictures."""

    side: int
    greys: str  # (n_places, k, side, side) bytes, in base 64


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
    offer: Offer | None = None
    painting: Painting | None = None
    tiles: Tiles | None = None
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
    highest = max(frame.inertia or 0 for frame in frames)
    curve = Curve("Inertia", "Round", (1, max(2, frames[-1].round)), (0, 1.1 * (highest or 1)))
    return Reel(frames, plane.rounded(places), cells, switches, title, (curve,))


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
