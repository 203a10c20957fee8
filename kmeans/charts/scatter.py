"""Still pictures of a clustering."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from kmeans.charts.plane import Plane
from kmeans.charts.style import GREY, Figure, color, figure, literal, point_size, symbol

_SOLID_SYMBOLS = ["circle", "square", "diamond", "cross", "x"]  # all that Plotly has in depth


def _at(plane: Plane, points: np.ndarray) -> dict[str, Any]:
    kind = "scatter3d" if points.shape[1] == 3 else "scatter"
    return {"type": kind, "mode": "markers", **dict(zip("xyz", plane.rounded(points).T, strict=False))}


def _centers(plane: Plane, places: np.ndarray, size: float) -> dict[str, Any]:
    colors = [color(cluster) for cluster in range(len(places))]
    return {
        **_at(plane, places),
        "mode": "markers+text",
        "text": [str(number) for number in range(1, len(places) + 1)],
        "textposition": "middle center",
        "textfont": {"color": "white", "weight": 700, "size": 0.55 * size},
        "marker": {"color": colors, "size": size, "opacity": 1, "line": {"color": "white", "width": 2}},
        "hoverinfo": "skip",
    }


def clusters(
    plane: Plane,
    labels: np.ndarray,
    centers: np.ndarray,
    names: Sequence[str] = (),
    row_numbers: np.ndarray | None = None,
    small: bool = False,
) -> Figure:
    """`labels` and `row_numbers` are those of the drawn rows."""
    solid, traces = plane.points.shape[1] == 3, []
    size = point_size(len(labels)) * (0.55 if solid else 0.7 if small else 0.85)
    for cluster in np.unique(labels):
        shape = _SOLID_SYMBOLS[cluster % len(_SOLID_SYMBOLS)] if solid else symbol(cluster)
        trace = _at(plane, plane.points[labels == cluster])
        trace |= {"marker": {"color": color(cluster), "symbol": shape, "size": size}, "opacity": 0.8}
        if row_numbers is None:
            trace["hoverinfo"] = "skip"
        else:
            hover = f"{literal(names[cluster])}<br>row %{{customdata:,}}<extra></extra>"
            trace |= {"customdata": row_numbers[labels == cluster], "hovertemplate": hover}
        traces.append(trace)
    places = plane.project(centers)
    traces.append(_centers(plane, places, 20 if small or solid or len(centers) > 12 else 28))
    if solid:
        axes = {f"{name}axis": axis for name, axis in zip("xyz", plane.axes, strict=True)}
        return figure(traces, scene={**axes, "aspectmode": "data"}, font={"size": 11}, dragmode="turntable")
    axes = plane.framed(places)
    return figure(
        traces, **({name: {**axis, "visible": False} for name, axis in axes.items()} if small else axes)
    )


def unlabelled(plane: Plane, names: Sequence[str] = (), **layout: Any) -> Figure:
    points = {**_at(plane, plane.points), "hoverinfo": "skip"}
    points["marker"] = {"color": GREY, "size": point_size(len(plane.points))}
    if names:
        points |= {
            "mode": "markers+text",
            "text": [literal(name) for name in names],
            "textposition": "top right",
        }
    return figure([points], **{**plane.framed(), **layout})


def chances(plane: Plane, chance: np.ndarray, picks: np.ndarray) -> Figure:
    """k-means++ part-way: the picks so far, and each drawn row with an area in proportion to its chance."""
    largest = point_size(len(chance)) * (1 if np.ptp(chance) == 0 else 2.4)
    sizes = np.maximum(2, largest * np.sqrt(chance / (chance.max() or 1))).round(1)
    points = {
        **_at(plane, plane.points),
        "marker": {"color": GREY, "size": sizes, "opacity": 0.6, "line": {"width": 0}},
        "customdata": chance,
        "hovertemplate": "%{customdata:.2%} chance<extra></extra>",
    }
    places = plane.project(picks)
    return figure([points, _centers(plane, places, 30)], **plane.framed(places))
