"""Charts for choosing k and for comparing starts. A point's `customdata` is what a click on it reports."""

from typing import Any

import numpy as np
import pandas as pd

from kmeans.charts.style import ACCENT, COLORS, GREY, Figure, color, figure, titled
from kmeans.core.fitting import reaches

SCORES = {
    "silhouette": "<b>Silhouette</b> · higher is better separated",
    "calinski_harabasz": "<b>Calinski-Harabasz</b> · higher is tighter",
    "gap": "<b>Gap statistic</b> · higher is less like noise",
}


def _curve(scores: pd.Series, chosen: int, size: float) -> dict[str, Any]:
    """One score against k, with the chosen k picked out."""
    ks = scores.index.to_numpy()
    size *= 1 if len(ks) <= 20 else 0.6
    return {
        "x": ks,
        "y": scores.to_numpy(),
        "customdata": ks,
        "mode": "lines+markers",
        "line": {"color": ACCENT, "width": size / 4},
        "marker": {
            "size": np.where(ks == chosen, 1.7 * size, size),
            "color": [COLORS[1] if k == chosen else ACCENT for k in ks],
            "opacity": 1,
            "line": {"width": 0},
        },
        "hovertemplate": "k = %{x}: %{y:,.4~r}<extra></extra>",
    }


def _k_axis(scores: pd.DataFrame) -> dict[str, Any]:
    last = scores.index[-1]
    return {
        "dtick": 1 if last <= 15 else 5 if last <= 50 else 10,
        "range": [0.5, last * 1.02 + 0.3],
        "showgrid": False,
    }


def _upright(x: float, yref: str = "paper") -> dict[str, Any]:
    return {
        "type": "line",
        "x0": x,
        "x1": x,
        "y0": 0,
        "y1": 1,
        "yref": yref,
        "line": {"color": GREY, "dash": "dot"},
    }


def elbow(scores: pd.DataFrame, chosen: int, suggested: int) -> Figure:
    side = "left" if suggested < 0.8 * scores.index[-1] else "right"
    label = {
        "x": suggested,
        "y": 1,
        "yref": "paper",
        "text": " suggested ",
        "showarrow": False,
        "xanchor": side,
    }
    yours = {
        "x": chosen,
        "y": scores["inertia"].get(chosen),
        "text": "chosen",
        "showarrow": False,
        "yshift": 24,
    }
    return figure(
        [_curve(scores["inertia"], chosen, 12)],
        xaxis=titled("k", **_k_axis(scores)),
        yaxis=titled("Inertia", rangemode="tozero"),
        shapes=[_upright(suggested)],
        annotations=[label]
        if chosen in (1, suggested)
        else [label, yours | {"xshift": 16 if chosen < scores.index[-1] else -16}],
        hovermode="x",
    )


def other_scores(scores: pd.DataFrame, chosen: int, suggested: int) -> Figure:
    """Three curves over one k axis."""
    traces, axes, titles, lines = [], {}, [], []
    for row, (name, title) in enumerate(SCORES.items()):
        suffix, top = str(row + 1) if row else "", 0.995 - 0.347 * row
        traces.append({**_curve(scores[name], chosen, 8), "yaxis": f"y{suffix}"})
        axes[f"yaxis{suffix}"] = {
            "domain": [top - 0.3, top - 0.068],
            "nticks": 4,
            "tickformat": "~s" if row == 1 else "",
        }
        at = {"x": 0, "y": top, "xref": "paper", "yref": "paper", "xanchor": "left", "yanchor": "top"}
        titles.append({**at, "text": title, "xshift": -44, "showarrow": False, "font": {"size": 16}})
        lines.append(_upright(suggested, f"y{suffix} domain"))
    traces[-1]["error_y"] = {"array": scores["gap_error"].to_numpy(), "color": GREY}
    layout = {
        "annotations": titles,
        "shapes": lines,
        "font": {"size": 14},
        "margin": {"l": 46, "t": 0, "b": 52},
    }
    return figure(traces, xaxis=titled("k", anchor="y3", **_k_axis(scores)), hovermode="x", **axes, **layout)


def silhouette_plot(values: np.ndarray, labels: np.ndarray) -> Figure:
    """Every scored row as a thin bar, best first within each cluster."""
    traces, middles, top, clusters = [], [], 0.0, np.unique(labels)
    for cluster in clusters:
        ordered = np.sort(values[labels == cluster])[::-1]
        ranks = np.unique(np.linspace(0, len(ordered) - 1, 150).astype(int))
        traces.append(
            {
                "x": np.r_[0, ordered[ranks], ordered[-1], 0].round(4),
                "y": top + np.r_[0, ranks, len(ordered), len(ordered)],
                "fill": "toself",
                "fillcolor": color(cluster),
                "mode": "none",
                "hoverinfo": "skip",
            }
        )
        middles.append(top + len(ordered) / 2)
        top += len(ordered) + 0.02 * len(values)
    y = titled("Cluster", tickvals=middles, ticktext=clusters + 1, autorange="reversed", showgrid=False)
    x = titled("Silhouette", range=[min(0, values.min()), 1])
    return figure(traces, xaxis=x, yaxis=y, shapes=[_upright(values.mean())])


def stability_bars(stability: np.ndarray) -> Figure:
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": stability,
        "y": np.arange(1, len(stability) + 1),
        "marker": {"color": [color(cluster) for cluster in range(len(stability))]},
        "texttemplate": "%{x:.0%}",
        "insidetextfont": {"color": "white"},
        "hoverinfo": "skip",
    }
    y = titled("Cluster", autorange="reversed", dtick=1 + len(stability) // 13, showgrid=False)
    return figure(
        [bars], xaxis=titled("Overlap with itself after resampling", range=[0, 1], tickformat=".0%"), yaxis=y
    )


def starts_strip(inertias: dict[str, np.ndarray], titles: dict[str, str], best: float) -> Figure:
    """A dot for each seed of each start, against the search's answer."""
    traces, ticks = [], []
    for line, (start, values) in enumerate(inertias.items()):
        seeds = np.arange(len(values))
        traces.append(
            {
                "x": values,
                "y": (line + 0.7 * (seeds / len(seeds) - 0.5)).round(3),
                "customdata": [[start, int(seed)] for seed in seeds],
                "mode": "markers",
                "marker": {"color": color(line), "size": 10, "opacity": 0.55},
                "hovertemplate": "seed %{customdata[1]}: %{x:,.6~r}<extra></extra>",
            }
        )
        ticks.append(f"<b>{titles[start]}</b><br>{np.sum(reaches(values, best))} reach the best")
    label = {"x": best, "y": 1, "yref": "paper", "text": "best found", "showarrow": False}
    worst = max(values.max() for values in inertias.values())
    room = max(0.06 * (worst - best), 0.005 * best) or 1
    return figure(
        traces,
        xaxis=titled("Final inertia (lower is better)", range=[best - room, worst + room]),
        yaxis={
            "tickvals": list(range(len(ticks))),
            "ticktext": ticks,
            "autorange": "reversed",
            "showgrid": False,
        },
        shapes=[_upright(best)],
        annotations=[{**label, "xanchor": "left", "yanchor": "bottom"}],
        margin={"t": 30},
    )
