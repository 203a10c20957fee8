"""Charts of what sets the clusters apart."""

from collections.abc import Iterable, Sequence
from itertools import chain
from textwrap import wrap

import numpy as np

from kmeans.charts.style import ACCENT, GREY, Figure, color, figure, literal
from kmeans.results.clustering import Clustering
from kmeans.results.profiles import MAX_LEVELS_SHOWN, Profile, numbered
from kmeans.wording import may_be_years, share

MAX_HEAT_COLUMNS, MAX_BARS = 40, 12
WIDEST = 900  # pixels; only a narrower screen scrolls
HEAT_KEY = (
    "Each cluster's mean, or its median where marked. Orange is above the overall figure, and blue below."
)
SEPARATION_KEY = (
    "The share of each column's variation that lies between the clusters. Grey columns were not clustered on."
)
BOX_KEY = "Boxes hold the middle half of each cluster's rows, and whiskers the middle 90%."


def telling_columns(profile: Profile, most: int) -> list[str]:
    """The columns of numbers whose clusters differ most, in their usual order."""
    strongest = sorted(profile.summaries, key=lambda summary: -summary.separation)[:most]
    return [summary.name for summary in profile.summaries if summary in strongest]


def heat_note(profile: Profile) -> str:
    """What the heat map leaves out, if anything."""
    n_columns = len(profile.separation)
    some = f"Of {n_columns:,} columns, these {MAX_HEAT_COLUMNS} differ most." * (n_columns > MAX_HEAT_COLUMNS)
    levels = any(2 < len(found.levels) > len(found.shown(MAX_LEVELS_SHOWN)) for found in profile.rates)
    return f"{some} {'The rarest classes are not shown.' * levels}".strip()


def heat_map(profile: Profile, names: Sequence[str]) -> Figure:
    """Each cluster's typical values and rates, coloured by how far they lie from the overall ones."""
    shown = set(profile.separation.index[:MAX_HEAT_COLUMNS])
    lines = [
        (literal(s.name, 30) + s.title.removeprefix(s.name), s.contrast, s.texts)
        for s in profile.summaries
        if s.name in shown
    ]
    lines += [
        (literal(found.title(level), 36), found.contrast(level), found.texts(level))
        for found in profile.rates
        if found.name in shown
        for level in found.shown(MAX_LEVELS_SHOWN)
    ]
    heat = {
        "type": "heatmap",
        "z": [np.append(contrast, 0).round(3) for _, contrast, _ in lines],
        "text": [texts for _, _, texts in lines],
        "texttemplate": "%{text}" if len(names) <= 14 else "",
        "hovertemplate": "%{text}<br>%{z:+.1f} deviations from the overall figure<extra></extra>",
        "colorscale": [[0, "#4FA5E2"], [0.5, "#F1F2F4"], [1, "#F08A3C"]],  # all light enough for dark text
        "textfont": {"color": "#14171C", "size": 14},
        "zmin": -2,
        "zmax": 2,
        "xgap": 3,
        "ygap": 3,
        "showscale": False,
    }
    down = [title for title, _, _ in lines]
    cell = _room(chain.from_iterable(texts for _, _, texts in lines))
    across = _headings(names, (WIDEST - _room(down)) // (len(names) + 1))
    return figure(
        [heat],
        xaxis={**_labelled([" <br>".join(parts) for parts in across]), "side": "top", "tickangle": 0},
        yaxis={**_labelled(down), "autorange": "reversed"},
        font={"size": 13},
        width=min(WIDEST, _room(down) + len(across) * max(cell, _room(chain(*across)))),  # at least
        height=30 + 17 * max(map(len, across)) + 30 * max(3, len(lines)),
    )


def _headings(names: Sequence[str], pixels: int) -> list[list[str]]:
    """The lines of each cluster's heading. Where names cannot fit side by side, numbers stand for them."""
    letters = min(26, (pixels - 16) // 7)
    if letters < 8:
        every = 1 if len(names) <= 30 else 5
        return [[str(number) * (number % every == 0)] for number in range(1, len(names) + 1)] + [["All"]]
    wrapped = (
        wrap(name, letters, max_lines=4, placeholder="…", break_long_words=False)
        for name in [*numbered(names), "All rows"]
    )
    return [[literal(part, letters) for part in parts] for parts in wrapped]


def _room(labels: Iterable[str]) -> int:
    """About the pixels that the longest takes."""
    return 16 + 7 * max(map(len, labels), default=0)


def separation(profile: Profile) -> Figure:
    """A bar for each of the columns that separate the clusters most."""
    shares = profile.separation.iloc[:MAX_BARS]
    clustered = {s.name for s in profile.summaries if s.clustered} | {
        r.name for r in profile.rates if r.clustered
    }
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": shares.to_numpy().round(4),
        "text": [share(part) for part in shares],
        "textposition": "outside",
        "marker": {"color": [ACCENT if name in clustered else GREY for name in shares.index]},
        "hoverinfo": "skip",
    }
    y = {**_labelled([literal(name, 30) for name in shares.index]), "autorange": "reversed"}
    x = {"range": [0, 1.15], "visible": False}
    return figure([bars], xaxis=x, yaxis=y, font={"size": 13}, height=20 + 28 * len(shares))


def _labelled(labels: list[str]) -> dict:
    return {
        "tickvals": list(range(len(labels))),
        "ticktext": labels,
        "showgrid": False,
        "ticks": "",
        "ticklabelstandoff": 6,
    }


def distribution(clustering: Clustering, column: str) -> Figure:
    """A box for each cluster, from every row: the middle half, with whiskers over the middle 90%."""
    values, boxes = clustering.values(column), []
    known = np.isfinite(values)
    for cluster in range(clustering.k):
        own = np.sort(values[known & (clustering.labels == cluster)])
        if len(own):
            marks = np.quantile(own, [0.05, 0.25, 0.5, 0.75, 0.95], overwrite_input=True)
            box = dict(zip(["lowerfence", "q1", "median", "q3", "upperfence"], marks[:, None], strict=True))
            boxes.append(
                {
                    "type": "box",
                    "x": [cluster + 1],
                    "marker": {"color": color(cluster)},
                    "hoverinfo": "y",
                    **box,
                }
            )
    x = {"title": {"text": "Cluster"}, "dtick": 1 + clustering.k // 13, "showgrid": False}
    title = {"text": literal(column, 32), "font": {"size": 14, "weight": 600}, "y": 0.97}
    years = may_be_years(np.fmin.reduce(values), np.fmax.reduce(values))
    y = {"separatethousands": not years, "exponentformat": "B", "minexponent": 5}
    return figure(boxes, xaxis=x, yaxis=y, title=title, margin={"t": 34}, font={"size": 13}, height=260)
