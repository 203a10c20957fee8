"""Charts of what sets the clusters apart."""

from collections.abc import Sequence

import numpy as np

from kmeans.charts.style import Figure, color, figure, literal
from kmeans.results.clustering import Clustering
from kmeans.results.profiles import Profile, numbered
from kmeans.wording import as_in_column, may_be_years, number

MAX_HEAT_COLUMNS = 40
HEAT_KEY = "Each cluster's mean, in the data's own units. Orange is above the overall mean, and blue below."


def telling_columns(profile: Profile, most: int) -> list[str]:
    """The columns whose clusters differ most, in their usual order."""
    strength = profile.contrast.pow(2).mul(profile.sizes, axis=0).sum()
    return list(strength.index[strength.rank(method="first", ascending=False) <= most])


def heat_map(profile: Profile, names: Sequence[str]) -> Figure:
    """Each cluster's means, coloured by how far they lie from the overall mean."""
    columns = telling_columns(profile, MAX_HEAT_COLUMNS)
    means = np.vstack([profile.means[columns], profile.overall[columns]]).T
    heat = {
        "type": "heatmap",
        "z": np.vstack([profile.contrast[columns], np.zeros(len(columns))]).T.round(3),
        "text": [
            as_in_column(map(number, line), np.fmin.reduce(line), np.fmax.reduce(line)) for line in means
        ],
        "texttemplate": "%{text}" if len(names) <= 14 else "",
        "hovertemplate": "%{text}<br>%{z:+.1f} deviations from the overall mean<extra></extra>",
        "colorscale": [[0, "#4FA5E2"], [0.5, "#F1F2F4"], [1, "#F08A3C"]],  # all light enough for dark text
        "textfont": {"color": "#14171C"},
        "zmin": -2,
        "zmax": 2,
        "xgap": 3,
        "ygap": 3,
        "showscale": False,
    }
    across = [*(literal(name, 24) for name in numbered(names)), "All rows"]
    x, y = (_labelled(labels) for labels in (across, [literal(name, 30) for name in columns]))
    return figure(
        [heat],
        xaxis={**x, "side": "top"},
        yaxis={**y, "autorange": "reversed"},
        width=min(900, 130 + 64 * len(across)),  # at least; a narrower screen scrolls
        height=70 + 38 * max(3, len(columns)),
    )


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
    title = {"text": literal(column, 32), "font": {"size": 16, "weight": 600}, "y": 0.97}
    y = {"separatethousands": not may_be_years(np.fmin.reduce(values), np.fmax.reduce(values))}
    return figure(boxes, xaxis=x, yaxis=y, title=title, margin={"t": 34}, font={"size": 13}, height=260)
