"""Charts for choosing k and for comparing starts. A point's `customdata` is what a click on it reports."""

import numpy as np
import pandas as pd

from kmeans.charts.style import ACCENT, COLORS, GREY, Figure, color, figure, titled


def score_curve(
    scores: pd.Series, chosen: int, suggested: int, errors: pd.Series | None = None, lead: bool = False
) -> Figure:
    """One score against k. The chosen k is filled in and the suggested one has a line."""
    ks = scores.index.to_numpy()
    size = (12 if lead else 8) * (1 if len(ks) <= 20 else 0.6)
    curve = {
        "x": ks,
        "y": scores.to_numpy(),
        "customdata": ks,
        "mode": "lines+markers",
        "line": {"color": ACCENT, "width": 3 if lead else 2},
        "marker": {
            "size": np.where(ks == chosen, 1.7 * size, size),
            "color": [COLORS[1] if k == chosen else ACCENT for k in ks],
            "opacity": 1,
            "line": {"width": 0},
        },
        "hovertemplate": "k = %{x}: %{y:,.4~r}<extra></extra>",
    }
    if errors is not None:
        curve["error_y"] = {"array": errors.to_numpy(), "color": GREY}
    line = {
        "type": "line",
        "x0": suggested,
        "x1": suggested,
        "y0": 0,
        "y1": 1,
        "yref": "paper",
        "layer": "below",
    }
    line["line"] = {"color": GREY, "dash": "dot"}
    x = {"dtick": 1 if len(ks) <= 15 else 5, "range": [0.5, len(ks) + 0.5], "showgrid": False}
    if not lead:
        return figure([curve], xaxis=x, yaxis={"nticks": 4}, shapes=[line], hovermode="x", font={"size": 13})
    label = {
        "x": suggested,
        "y": 1,
        "yref": "paper",
        "text": " suggested",
        "showarrow": False,
        "xanchor": "left",
    }
    axes = {"xaxis": titled("k", **x), "yaxis": titled("Inertia", rangemode="tozero")}
    return figure([curve], **axes, shapes=[line], annotations=[label], hovermode="x")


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
    mean = {"type": "line", "x0": values.mean(), "x1": values.mean(), "y0": 0, "y1": 1, "yref": "paper"}
    y = titled("Cluster", tickvals=middles, ticktext=clusters + 1, autorange="reversed", showgrid=False)
    x = titled("Silhouette", range=[min(0, values.min()), 1])
    return figure(traces, xaxis=x, yaxis=y, shapes=[{**mean, "line": {"color": GREY, "dash": "dot"}}])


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
        ticks.append(f"<b>{titles[start]}</b><br>{np.sum(values <= best * (1 + 1e-6))} reach the best")
    mark = {"type": "line", "x0": best, "x1": best, "y0": 0, "y1": 1, "yref": "paper", "layer": "below"}
    label = {"x": best, "y": 1, "yref": "paper", "text": "the search's answer", "showarrow": False}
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
        shapes=[{**mark, "line": {"color": GREY, "dash": "dot"}}],
        annotations=[{**label, "xanchor": "left", "yanchor": "bottom"}],
        margin={"t": 30},
    )
