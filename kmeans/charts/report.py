"""The report: one page that shows the clusters and defends them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from html import escape

import numpy as np

from kmeans.charts import profiles, scatter
from kmeans.charts.evidence import Evidence
from kmeans.charts.offline import document
from kmeans.charts.plane import Plane
from kmeans.charts.style import Figure, color, to_json
from kmeans.results.clustering import Clustering
from kmeans.results.profiles import Profile
from kmeans.results.rows import row_names
from kmeans.selection.segments import STABLE
from kmeans.wording import counted, isolated, listed, number, share

MAX_BOXES, MAX_AMOUNTS, N_EXAMPLES = 6, 4, 4


class _Markup(str):
    """HTML of our own. Every other string is escaped."""


def _tag(name: str, *content: object, **attributes: str) -> _Markup:
    inner = "".join(part if isinstance(part, _Markup) else escape(str(part)) for part in content)
    written = "".join(f' {key.rstrip("_")}="{escape(value)}"' for key, value in attributes.items())
    return _Markup(f"<{name}{written}>{inner}</{name}>")


def _note(*sentences: str) -> _Markup:
    return _tag("p", " ".join(sentences), class_="note")


def _section(*parts: _Markup) -> _Markup:
    """What is printed on one page if it fits. Firefox ignores a heading's `break-after`."""
    return _tag("section", *parts)


def _table(
    head: Sequence[str], lines: Iterable[Sequence[object]], marked: int = -1, kind: str = ""
) -> _Markup:
    body = [
        _tag("tr", *(_tag("td", cell) for cell in line), class_="marked" if place == marked else "")
        for place, line in enumerate(lines)
    ]
    table = _tag("table", _tag("thead", _tag("tr", *(_tag("th", title) for title in head))), *body)
    return _tag("div", table, class_=f"wide {kind}")


def _titles(names: Sequence[str]) -> list[_Markup]:
    badges = (_tag("b", n + 1, class_="badge", style=f"background:{color(n)}") for n in range(len(names)))
    return [_tag("span", badge, " ", _tag("bdi", name)) for badge, name in zip(badges, names, strict=True)]


def _score(value: float) -> str:
    return f"{value:.2f}" if np.isfinite(value) else "–"


def report_html(
    clustering: Clustering, profile: Profile, names: Sequence[str], plane: Plane, evidence: Evidence
) -> str:
    dataset, charts = clustering.dataset, []

    def chart(drawing: Figure, label: str) -> _Markup:
        charts.append({"figure": drawing, "label": label, "height": drawing["layout"].get("height", 460)})
        return _tag("figure", id=f"chart-{len(charts) - 1}")

    drawn = row_names(dataset, clustering.prepared.rows[plane.rows])
    picture = scatter.clusters(plane, clustering.labels[plane.rows], clustering.marks, names, drawn)
    parts = [
        _tag("h1", f"{counted(clustering.k, 'cluster')} in ", _tag("bdi", dataset.name)),
        _tag("p", _headline(clustering, evidence), class_="lead"),
        _cards(clustering, profile, names),
        _section(chart(picture, "The clusters"), _note(plane.note, *map(str, plane.components))),
        _section(
            _tag("h2", "Profiles"),
            _note(profiles.HEAT_KEY, profiles.heat_note(profile)),
            chart(profiles.heat_map(profile, names), "Profiles"),
        ),
        _section(*_amounts(profile, names)),
    ]
    if clustering.k > 1:
        title = "What separates the clusters"
        bars = chart(profiles.separation(profile), title)
        parts.append(_section(_tag("h2", title), _note(profiles.SEPARATION_KEY), bars))
    if columns := profiles.telling_columns(profile, MAX_BOXES):
        boxes = [chart(profiles.distribution(clustering, name), name) for name in columns]
        parts.append(_section(_note(profiles.BOX_KEY), _tag("div", *boxes, class_="grid")))
    parts += [
        _section(*_why(clustering.k, evidence)),
        _section(*_quality(clustering, names, evidence)),
        _section(*_data(clustering, evidence)),
    ]
    program = (
        f"{to_json(charts)}.forEach((content, i) => {{"
        "const chart = new Chart(document.getElementById(`chart-${i}`), Plotly);"
        "chart.load(content); chart.catchUp(); });"
    )
    return document(f"Clusters in {dataset.name}", _tag("main", *parts, class_="report"), program)


def _headline(clustering: Clustering, evidence: Evidence) -> str:
    advice, rows = evidence.recommendation, counted(len(clustering.labels), "row")
    if clustering.k == 1:
        return f"All {rows} are in one cluster."
    if advice.natural and advice.k == clustering.k:
        kind = f"The {rows} {'show faint signs of' if advice.faint else 'fall into'} natural clusters."
    elif advice.natural:
        kind = f"These segments of the {rows} are a convenience: the natural clusters number {advice.k}."
    else:
        kind = f"These segments are a convenient way to divide the {rows}, and not natural clusters."
    shaky = np.flatnonzero(evidence.stability < STABLE) + 1
    if len(shaky) == 0:
        steady = "Each comes back when the rows are resampled."
    elif len(shaky) == clustering.k:
        steady = "Their borders shift when the rows are resampled, so treat them as rough."
    else:
        which = f"{'cluster' if len(shaky) == 1 else 'clusters'} {listed(shaky)}"
        steady = f"Treat {which} as rough: the borders shift when the rows are resampled."
    return f"{kind} They explain {share(evidence.explained)} of the variation. {steady}"


def _cards(clustering: Clustering, profile: Profile, names: Sequence[str]) -> _Markup:
    cards, typical = [], clustering.typical(N_EXAMPLES)
    for cluster, (title, about) in enumerate(zip(_titles(names), profile.descriptions, strict=True)):
        width = profile.sizes[cluster] / profile.sizes.sum()
        bar = _tag("div", _tag("div", style=f"width:{width:.1%};background:{color(cluster)}"), class_="size")
        traits = _tag("ul", *(_tag("li", trait) for trait in about.traits))
        card = [_tag("h3", title), bar, _tag("p", about.size), traits]
        rows = clustering.prepared.rows[typical[clustering.labels[typical] == cluster]]
        if clustering.dataset.label and len(rows):
            card.append(_note(f"Most typical: {listed(map(isolated, row_names(clustering.dataset, rows)))}."))
        cards.append(_tag("li", *card))
    return _tag("ol", *cards)


def _amounts(profile: Profile, names: Sequence[str]) -> list[_Markup]:
    shares = profile.shares.iloc[:, :MAX_AMOUNTS]
    if shares.empty or len(names) == 1:
        return []
    parts = np.column_stack([profile.sizes / profile.sizes.sum(), shares])
    lines = [[title, *map(share, line)] for title, line in zip(_titles(names), parts, strict=True)]
    return [_tag("h2", "Shares of the totals"), _table(["Cluster", "Rows", *shares], lines)]


def _why(k: int, evidence: Evidence) -> list[_Markup]:
    advice = evidence.recommendation
    by_hand = "" if advice.k == k else f" This report uses k = {k}, which was set by hand."
    parts = [_tag("h2", f"Why {counted(k, 'cluster')}"), _tag("p", advice.sentence + by_hand)]
    if advice.options:
        ks = [option.k for option in advice.options]
        lines = [[o.k, share(o.smallest), _score(o.stability), share(o.explained)] for o in advice.options]
        head = ["k", "Smallest segment", "Stability", "Variation explained"]
        parts.append(_table(head, lines, ks.index(k) if k in ks else -1))
        parts.append(
            _note("These are quick k-means fits, so they can differ a little from the figures below.")
        )
    return [*parts, _note(evidence.verdict and f"The test for natural clusters: {evidence.verdict}")]


def _quality(clustering: Clustering, names: Sequence[str], evidence: Evidence) -> list[_Markup]:
    sizes, within = clustering.sizes, float(evidence.within.sum())
    columns = (
        [*_titles(names), "All"],
        (f"{size:,}" for size in (*sizes, sizes.sum())),
        map(_score, evidence.silhouettes),
        map(_score, (*evidence.stability, evidence.stability[sizes > 0].mean())),
        (number(value, 3) for value in (*evidence.within, within)),
    )
    between = number(evidence.explained * evidence.total, 3)
    return [
        _tag("h2", "How sound they are"),
        _table(
            ["Cluster", "Rows", "Silhouette", "Stability", "Sum of squares"],
            zip(*columns, strict=True),
            len(sizes),
        ),
        _note(
            "A silhouette near 1 means well apart from the other clusters, and near 0 touching them.",
            "Stability is how much of a cluster comes back when the rows are resampled and clustered afresh:",
            f"{STABLE} or more is stable. Of the total sum of squares, {number(evidence.total, 3)} in scaled units,",
            f"{between} lies between the clusters and the rest, the inertia, within them.",
        ),
    ]


def _data(clustering: Clustering, evidence: Evidence) -> list[_Markup]:
    prepared, n_rows = clustering.prepared, len(clustering.dataset.frame)
    counts = {
        "Left out by choice": len(prepared.left_out),
        "Not assigned, for missing values": n_rows - len(prepared.rows) - len(prepared.left_out),
        "With a gap filled by the column's median or commonest value": prepared.n_filled,
        "With a wild value capped": len(np.unique(np.concatenate([[], *prepared.capped.values()]))),
    }
    clustered = (
        f"{len(prepared.rows):,} of {counted(n_rows, 'row')} were clustered. Method: {evidence.method}."
    )
    told = " ".join([clustered, *(f"{what}: {count:,}." for what, count in counts.items() if count)])
    treated = defaultdict(list)
    for measure in prepared.recipe.measures:
        treated[measure.sentence].append(isolated(measure.name))
    for category in prepared.recipe.categories:
        treated["A category, which weighs as much as one column of numbers."].append(isolated(category.name))
    return [
        _tag("h2", "What was done to the data"),
        _tag("ul", *(_tag("li", line) for line in (*evidence.notes, told, *evidence.findings))),
        _table(
            ["Columns", "Treatment"],
            ([listed(names, 40), how] for how, names in treated.items()),
            kind="prose",
        ),
    ]
