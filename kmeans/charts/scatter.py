"""Still pictures of a clustering."""

from collections.abc import Sequence
from itertools import compress
from typing import Any

import numpy as np

from kmeans.charts.plane import Plane
from kmeans.charts.style import ACCENT, GREY, SYMBOLS, Figure, color, figure, literal, point_size

_SOLID_SYMBOLS = [("circle", 0.6), ("square", 0.5), ("diamond", 0.38), ("cross", 0.7), ("x", 0.25)]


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
    row_names: Sequence[str] | None = None,
    small: bool = False,
) -> Figure:
    """`labels` and `row_names` are those of the drawn rows.

    A picture with names is there to be explored, so a badge that would hide rows steps aside.
    """
    solid, traces = plane.points.shape[1] == 3, []
    symbols = _SOLID_SYMBOLS if solid else SYMBOLS
    for cluster in np.unique(labels):
        shape, scale = symbols[cluster % len(symbols)]
        size = point_size(len(labels)) * scale * (1 if solid else 0.7 if small else 0.85)
        trace = _at(plane, plane.points[labels == cluster])
        trace |= {"marker": {"color": color(cluster), "symbol": shape, "size": size}, "opacity": 0.8}
        if row_names is None:
            trace["hoverinfo"] = "skip"
        else:
            trace["customdata"] = [literal(name, 60) for name in compress(row_names, labels == cluster)]
            trace["hovertemplate"] = f"{literal(names[cluster], 60)}<br>%{{customdata}}<extra></extra>"
        traces.append(trace)
    places = plane.project(centers)
    if solid:
        return _in_depth(plane, traces, places)
    badges = places if row_names is None else _clear_of_rows(plane.points, labels, places)
    for cluster in np.flatnonzero((badges != places).any(axis=1)).tolist():
        leader = _at(plane, np.array([places[cluster], badges[cluster]]))
        traces.append(
            leader | {"mode": "lines", "line": {"color": color(cluster), "width": 1}, "hoverinfo": "skip"}
        )
    traces.append(_centers(plane, badges, 20 if small or len(centers) > 12 else 28))
    axes = plane.framed(badges)
    return figure(
        traces, **({name: {**axis, "visible": False} for name, axis in axes.items()} if small else axes)
    )


def _clear_of_rows(points: np.ndarray, labels: np.ndarray, places: np.ndarray) -> np.ndarray:
    """For each badge, the nearest spot where it covers no other badge, nor a third of any cluster."""
    width, height = np.ptp(points, axis=0)
    radius = max(width / 36, height / 24) or 0.05  # a badge's, in a picture of the usual size
    turns = np.exp(2j * np.pi * (np.arange(8) + 1) / 8)
    offsets = radius * np.concatenate([[0], 2 * turns, 3.5 * turns])
    rows, sizes, badges = points @ [1, 1j], np.bincount(labels).clip(1), np.empty(0, complex)
    for place in places @ [1, 1j]:
        spots = place + offsets
        hidden = [(np.bincount(labels, np.abs(rows - spot) < radius) / sizes).max() for spot in spots]
        crowded = (np.abs(spots[:, None] - badges) < 2 * radius).any(axis=1)
        badges = np.append(badges, spots[(np.maximum(hidden, 1 / 3) + crowded).argmin()])
    return np.column_stack([badges.real, badges.imag])


def _in_depth(plane: Plane, clouds: list[dict[str, Any]], places: np.ndarray) -> Figure:
    """The centres' numbers float in front of the scene, where no point can hide them."""
    font = {"color": "white", "weight": 700, "size": 15}
    look = {"font": font, "showarrow": False, "bordercolor": "white", "borderpad": 3}
    numbers = [
        {"x": x, "y": y, "z": z, "text": str(cluster + 1), "bgcolor": color(cluster), **look}
        for cluster, (x, y, z) in enumerate(plane.rounded(places).tolist())
    ]
    grid = {"gridcolor": GREY, "zeroline": False, "nticks": 6, "showspikes": False}
    axes = {f"{name}axis": axis | grid for name, axis in zip("xyz", plane.axes, strict=True)}
    camera = {"eye": {"x": 0.8, "y": -2.05, "z": 1}, "center": {"z": -0.15}}
    scene = {**axes, "aspectmode": "data", "camera": camera, "annotations": numbers}
    return figure(clouds, scene=scene, font={"size": 12}, dragmode="turntable")


def unlabelled(plane: Plane, names: Sequence[str] = (), **layout: Any) -> Figure:
    """`names` are single letters, written on their points."""
    points = {**_at(plane, plane.points), "hoverinfo": "skip"}
    points["marker"] = {"color": GREY, "size": point_size(len(plane.points))}
    if names:
        points |= {
            "mode": "markers+text",
            "text": [literal(name) for name in names],
            "textfont": {"color": "white", "weight": 700, "size": 13},
            "marker": {"color": ACCENT, "size": 21},
        }
    return figure([points], **{**plane.framed(), **layout})


def chances(plane: Plane, chance: np.ndarray, picks: np.ndarray) -> Figure:
    """k-means++ part-way: the picks so far, and each drawn row with an area in proportion to its chance."""
    scales = 2.4 * np.sqrt(chance / chance.max()) if np.ptp(chance) else np.ones(len(chance))
    sizes = np.maximum(3, point_size(len(chance)) * scales).round(1)
    points = {
        **_at(plane, plane.points),
        "marker": {"color": GREY, "size": sizes, "opacity": 0.6, "line": {"width": 0}},
        "customdata": chance,
        "hovertemplate": "%{customdata:.2%} chance<extra></extra>",
    }
    places = plane.project(picks)
    return figure([points, _centers(plane, places, 30)], **plane.framed(places))
