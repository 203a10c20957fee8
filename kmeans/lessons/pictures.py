"""The fixed pictures of the Learn page, and the player's view of a worked exercise."""

from dataclasses import replace
from functools import cache

import numpy as np

from kmeans.charts import frames, scatter
from kmeans.charts.frames import Frame
from kmeans.charts.plane import Plane, make_plane
from kmeans.charts.style import ACCENT, COLORS, GREY, Figure, figure, titled
from kmeans.core.tracing import trace
from kmeans.data.examples import EXAMPLES, Blobs
from kmeans.data.preparing import Measure
from kmeans.exercises.problems import Problem
from kmeans.exercises.working import Style, start_html, step_html, work, written
from kmeans.results.agreement import match_groups
from kmeans.wording import apart, counted, number, share

THRESHOLD = 0.01
STAGES = [
    "<b>Pick</b> k points as centres.",
    "<b>Assign</b> each point to its nearest centre.",
    "<b>Move</b> each centre to the mean of its points.",
    f"<b>Compare</b>: inertia down {THRESHOLD:.0%} or more? Back to 2.",
    "<b>Finish</b>: the groups are the clusters.",
]
BAD_SEED = 2  # random points from this seed end badly on the three blobs


def plain_plane(X: np.ndarray) -> Plane:
    return make_plane(X, [Measure(name, 0) for name in "xy"[: X.shape[1]]])


def example_points(example: str) -> np.ndarray:
    return EXAMPLES[example].load(Blobs()).frame[["x", "y"]].to_numpy()


@cache
def idea_pictures() -> list[Figure]:
    """Points with no labels; one distance; every point's distance to its centre; why the mean."""
    X = example_points("two-groups")
    plane, end = plain_plane(X), trace(X, 2).steps[-1]
    grouped = scatter.clusters(plane, end.labels, end.centers, small=True)
    grouped["data"].insert(0, spokes(X, end.centers[end.labels]))
    return [scatter.unlabelled(plane, **grouped["layout"]), _triangle(), grouped, _parabola()]


def spokes(points: np.ndarray, ends: np.ndarray) -> dict:
    """A line from each point to its end."""
    x, y = np.stack([points, ends, np.full_like(points, np.nan)], axis=1).reshape(-1, 2).T
    return {"x": x, "y": y, "mode": "lines", "line": {"color": GREY, "width": 1}, "hoverinfo": "skip"}


def _label(x: float, y: float, text: str) -> dict:
    return {"x": x, "y": y, "text": text, "showarrow": False, "font": {"size": 18}}


def _triangle() -> Figure:
    legs = {"x": [0, 4, 4], "y": [0, 0, 3], "mode": "lines", "line": {"color": GREY, "dash": "dot"}}
    ends = {"x": [0, 4], "y": [0, 3], "line": {"color": ACCENT, "width": 3}, "marker": {"size": 16}}
    labels = [_label(2, -0.4, "4"), _label(4.35, 1.5, "3"), _label(0.7, 2.1, "√(4² + 3²) = 5")]
    axes = {"xaxis": {"visible": False, "range": [-1.2, 5]}, "yaxis": {"visible": False, "scaleanchor": "x"}}
    return figure([legs, ends], **axes, annotations=labels, hovermode=False)


def _parabola() -> Figure:
    points, spots = np.array([1, 2, 4, 9]), np.linspace(0, 10, 41)
    totals = ((points - spots[:, None]) ** 2).sum(axis=1)
    mean, lowest = points.mean(), totals.min()
    traces = [
        {"x": spots, "y": totals, "mode": "lines", "line": {"color": ACCENT, "width": 3}},
        {"x": points, "y": [0] * 4, "mode": "markers", "marker": {"color": GREY, "size": 13}},
        {"x": [mean], "y": [lowest], "mode": "markers", "marker": {"color": COLORS[1], "size": 15}},
    ]
    axes = {"xaxis": titled("Where the centre is", showgrid=False), "yaxis": titled("Inertia")}
    return figure(
        traces, **axes, annotations=[_label(mean, lowest + 32, f"mean = {mean:g}")], hovermode=False
    )


@cache
def five_stages() -> frames.Show:
    """A run on two groups, with the threshold test as a step of its own."""
    X = example_points("two-groups")
    plane, run = plain_plane(X), trace(X, 2, X[np.argsort(X[:, 0])[[0, 6]]], tol=THRESHOLD)
    film, staged = frames.run_reel(plane, run, THRESHOLD), []

    def add(frame: Frame, stage: int, caption: str = "") -> None:
        lines = "".join(
            f"<li value={n + 1}{' aria-current=step' * (n == stage)}>{line}</li>"
            for n, line in enumerate(STAGES)
        )
        name = ["Pick", "Assign", "Move", "Compare", "Finish"][stage]
        caption = caption or frame.caption
        staged.append(replace(frame, panel=f"<ol>{lines}</ol>", name=name, caption=caption, ending=""))

    shown, before = film.frames, run.steps[1].inertia
    add(shown[0], 0)
    # The last round of a converged run moves nothing, which is the fall of 0% that ends this telling.
    still = replace(shown[-1], kind="update", caption=f"Round {shown[-1].round}, update: no centre moves.")
    film = replace(
        film, places=film.places[[*range(len(film.places)), -1]], cells=[*film.cells, film.cells[-1]]
    )
    for assign, update in zip(shown[1::2], [*shown[2::2], still], strict=True):
        add(assign, 1)
        add(update, 2)
        after = update.inertia or 0.0
        fall = 1 - after / before
        outcome = "go round again" if fall >= THRESHOLD else f"that is under {THRESHOLD:.0%}, so stop"
        add(
            update,
            3,
            "Inertia {} → {}".format(*apart(before, after)) + f", a fall of {share(fall)}: {outcome}.",
        )
        before = after
        if fall < THRESHOLD:
            add(update, 4, f"Finished: two clusters, with inertia {number(before)}.")
            break
    return frames.show(plane, [replace(film, frames=staged)])


@cache
def good_and_bad_ends() -> list[tuple[Figure, float]]:
    X = example_points("three-blobs")
    ends = [trace(X, 3, "farthest").steps[-1], trace(X, 3, "random", BAD_SEED).steps[-1]]
    return [
        (scatter.clusters(plain_plane(X), end.labels, end.centers, small=True), end.inertia) for end in ends
    ]


def groups_picture(plane: Plane, labels: np.ndarray, reference: np.ndarray) -> Figure:
    """A thumbnail with no centres, coloured as much like `reference` as can be. Noise, −1, is grey."""
    placed = labels >= 0
    colors = np.append(match_groups(labels[placed], reference[placed], labels.max() + 1), -1)[labels]
    picture = scatter.clusters(plane, colors, np.empty((0, len(plane.basis))), small=True)
    if not placed.all():
        picture["data"][0]["marker"] |= {"color": GREY, "symbol": "circle", "size": 4}
    return picture


def problem_picture(problem: Problem) -> Figure:
    grid = {"range": [-0.7, 10.2], "dtick": 1, "constrain": "domain"}
    plane = plain_plane(np.array(problem.points, dtype=float))
    return scatter.unlabelled(plane, problem.names, xaxis=grid, yaxis={**grid, "scaleanchor": "x"})


def worked_show(problem: Problem, style: Style) -> frames.Show:
    steps, plane = work(problem), plain_plane(np.array(problem.points, dtype=float))
    how = "the means of the given groups" if problem.labels else "as given"
    where = f"{counted(len(problem.points), 'point')} {'on a line' if len(problem.points[0]) == 1 else 'in the plane'}"
    opening = f"Start: {where}, and {counted(len(problem.centers), 'centre')}, {how}."
    shown = [Frame("start", 0, None, opening, panel=start_html(problem, style))]
    for step in steps:
        happened = (
            "each point joins its nearest centre"
            if step.kind == "assign"
            else "each centre moves to its mean"
        )
        happened = "no point switches, so it has converged" if step is steps[-1] else happened
        caption = f"Round {step.round}, {step.kind}: {happened}; inertia {written(step.inertia, style)}."
        shown.append(
            Frame(step.kind, step.round, float(step.inertia), caption, panel=step_html(problem, step, style))
        )
    centers, labels = [step.centers for step in steps[::2]], np.array([step.labels for step in steps[::2]])
    film = frames.reel(plane, centers, labels, shown)
    return replace(frames.show(plane, [film], plane.framed(*film.places, room=0.12)), names=problem.names)
