"""HTML files that work offline: the animation for slides, and the report."""

from collections.abc import Sequence
from dataclasses import replace
from html import escape

from kmeans.charts import profiles, scatter
from kmeans.charts.assets import plotly_js, script, stylesheet
from kmeans.charts.frames import Show
from kmeans.charts.plane import Plane
from kmeans.charts.style import Figure, color, to_json
from kmeans.data.preparing import SCALINGS
from kmeans.results.clustering import Clustering
from kmeans.results.profiles import Profile, class_columns, numbered
from kmeans.wording import counted, listed, number

_POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:"


def _document(title: str, body: str, program: str) -> str:
    styles = stylesheet("player") + stylesheet("offline")
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        f'<meta name="viewport" content="width=device-width"><title>{escape(title)}</title>'
        f"<style>{styles}</style><body>{body}<script>{plotly_js()}</script>"
        f'<script type="module">{script()}\n{program}</script></body></html>'
    )


def animation_html(title: str, show: Show) -> str:
    program = (
        f"new Player(document.querySelector('main'), Plotly).load({to_json(replace(show, tools=None))});"
    )
    return _document(f"k-means: {title}", "<main class='slide'></main>", program)


def report_html(clustering: Clustering, profile: Profile, names: Sequence[str], plane: Plane) -> str:
    dataset, prepared, figures = clustering.dataset, clustering.prepared, []

    def chart(drawing: Figure, label: str) -> str:
        figures.append({"figure": drawing, "label": label, "height": drawing["layout"].get("height", 460)})
        return f"<figure id='chart-{len(figures) - 1}'></figure>"

    clusters = "".join(
        f"<li><h3><span style='background:{color(cluster)}'>{cluster + 1}</span> <bdi>{escape(name)}</bdi></h3>"
        f"<p>{escape(sentence)}</p></li>"
        for cluster, (name, sentence) in enumerate(zip(names, profile.sentences, strict=True))
    )
    picture = scatter.clusters(
        plane, clustering.labels[plane.rows], clustering.centers, names, prepared.rows[plane.rows] + 1
    )
    parts = [
        f"<h1>{counted(clustering.k, 'cluster')} in <bdi>{escape(dataset.name)}</bdi></h1><ol>{clusters}</ol>",
        f"{chart(picture, 'The clusters')}<p>{escape(plane.note)}</p>",
    ]
    if prepared.recipe.measures:
        boxes = [
            chart(profiles.distribution(clustering, name), name)
            for name in profiles.telling_columns(profile, 12)
        ]
        parts += [
            f"<h2>Profiles</h2><p>{profiles.HEAT_KEY}</p>",
            chart(profiles.heat_map(profile, names), "Means by cluster"),
            f"<div class='wide'>{profile.table(names).to_html(index=False, float_format=number, border=0)}</div>",
            "<h2>Distributions</h2><p>Boxes hold the middle half of the rows, and whiskers the middle 90%.</p>",
            f"<div class='grid'>{''.join(boxes)}</div>",
        ]
    for column in class_columns(clustering):
        table = clustering.cross_table(column).set_axis(numbered(names))
        parts.append(
            f"<h2>Rows by <bdi>{escape(column)}</bdi></h2><div class='wide'>{table.to_html(border=0)}</div>"
        )
    method = [
        f"k-means on {listed(prepared.recipe.columns, 60)}.",
        f"Scaling: {SCALINGS[prepared.recipe.scaling].lower()}. Inertia: {number(clustering.inertia, 7)}.",
        f"Rows assigned: {len(prepared.rows):,} of {len(dataset.frame):,}; with gaps filled: {prepared.n_filled:,}.",
        *(dataset.table.notes if dataset.table else []),
    ]
    parts.append(f"<h2>Method</h2><ul>{''.join(f'<li>{escape(line)}</li>' for line in method)}</ul>")
    program = (
        f"{to_json(figures)}.forEach((content, i) => {{"
        "const chart = new Chart(document.getElementById(`chart-${i}`), Plotly);"
        "chart.load(content); chart.catchUp(); });"
    )
    return _document(f"Clusters in {dataset.name}", f"<main class='report'>{''.join(parts)}</main>", program)
