"""The objective and the two steps as formulas, each with a picture from one round of one run."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from kmeans.charts import scatter
from kmeans.charts.plane import voronoi_cells
from kmeans.charts.style import GREY, Figure, color, point_size
from kmeans.core.tracing import trace
from kmeans.data.examples import TEXTBOOK_ROWS
from kmeans.lessons.pictures import example_points, plain_plane, spokes
from kmeans.wording import number

ROUND = 3  # of the textbook run, where both steps are easy to see


@dataclass(frozen=True, eq=False)
class Formula:
    title: str
    latex: str
    words: str
    picture: Figure
    inertia: str  # LaTeX


@cache
def formulas() -> list[Formula]:
    X = example_points("three-blobs")
    plane = plain_plane(X)
    before, assign, update = trace(X, 3, X[TEXTBOOK_ROWS]).steps[2 * ROUND - 2 : 2 * ROUND + 1]
    goal, assigned, updated = (
        scatter.clusters(plane, step.labels, step.centers, small=True) for step in (before, assign, update)
    )
    goal["data"].insert(0, spokes(X, before.centers[before.labels]))
    assigned["data"].insert(-1, _rings(X[before.labels != assign.labels], 1.3 * point_size(len(X))))
    assigned["layout"]["shapes"] = [*map(_region, range(3), voronoi_cells(assign.centers, 100))]
    updated["layout"]["annotations"] = [*map(_arrow, assign.centers, update.centers)]
    updated["data"].insert(-1, _rings(assign.centers, 20))
    first, second, third = (number(step.inertia) for step in (before, assign, update))
    return [
        Formula(
            "The goal",
            r"J = \sum_{i=1}^{n} \lVert x_i - \mu_{c_i} \rVert^2",
            "Square the length of each line, and add them up. Make this small.",
            goal,
            f"J = {first}",
        ),
        Formula(
            "Assign",
            r"c_i \leftarrow \operatorname*{arg\,min}_{j} \lVert x_i - \mu_j \rVert^2",
            "Hold the centres still. Each ringed point switches to a nearer one.",
            assigned,
            rf"J: {first} \to {second}",
        ),
        Formula(
            "Update",
            r"\mu_j \leftarrow \frac{1}{n_j} \sum_{i:\,c_i = j} x_i",
            "Hold the clusters still. Each centre moves to the mean of its points.",
            updated,
            rf"J: {second} \to {third}",
        ),
    ]


def _rings(places: np.ndarray, size: float) -> dict:
    marker = {"symbol": "circle-open", "size": size, "color": GREY, "line": {"width": 2}}
    return {"x": places[:, 0], "y": places[:, 1], "mode": "markers", "marker": marker, "hoverinfo": "skip"}


def _region(cluster: int, corners: np.ndarray) -> dict:
    path = "M" + "L".join(f"{x:.3f},{y:.3f}" for x, y in corners) + "Z"
    return {
        "type": "path",
        "path": path,
        "fillcolor": color(cluster),
        "opacity": 0.14,
        "layer": "below",
        "line": {"width": 0},
    }


def _arrow(tail: np.ndarray, head: np.ndarray) -> dict:
    ends = {"ax": tail[0], "ay": tail[1], "axref": "x", "ayref": "y", "x": head[0], "y": head[1]}
    return {**ends, "arrowcolor": GREY, "arrowwidth": 2.5, "arrowhead": 2, "standoff": 10}
