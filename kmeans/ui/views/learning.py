"""The Learn page's parts."""

from functools import partial

import streamlit as st

from kmeans.analysis.analysis import Analysis
from kmeans.analysis.stages import stage
from kmeans.lessons import pictures, scripts
from kmeans.lessons.experiments import fork_in_the_road
from kmeans.lessons.formulas import formulas
from kmeans.lessons.weaknesses import STRENGTHS, WEAKNESSES, Query
from kmeans.ui.shell import components, controls, downloads
from kmeans.ui.shell.text import say
from kmeans.wording import number

_IDEAS = [
    (
        "Learning without labels",
        "Nobody says which group a point is in. k-means finds k groups from the points' positions alone.",
    ),
    (
        "Distance means difference",
        "Each row is a point, and each column an axis. The farther apart two points, the less alike they are.",
    ),
    (
        "The goal: low inertia",
        "Each cluster has a centre. **Inertia** is the sum of *squared* distances from the points to their centres. "
        "k-means makes it small.",
    ),
    (
        "Why the mean?",
        "Slide one centre past the points 1, 2, 4 and 9. The sum of squares is lowest where the pulls from "
        "left and right cancel: at the mean.",
    ),
]
# As HTML, since a browser takes longer to load the code that sets formulas than to draw the rest of the page.
_GLOSSARY = """
<dl class="km-glossary">
<dt>Point <var>x<sub>i</sub></var></dt><dd>One of the <var>n</var> rows of the data.</dd>
<dt>Cluster <var>c<sub>i</sub></var></dt><dd>The group that point <var>i</var> is in, from 1 to <var>k</var>.</dd>
<dt>Centre <var>μ<sub>j</sub></var></dt>
<dd>The mean of the <var>n<sub>j</sub></var> points in cluster <var>j</var>.</dd>
<dt>Inertia <var>J</var></dt><dd>The sum of squared distances from points to their centres.</dd>
<dt>Round</dt><dd>One assign step, then one update step.</dd>
</dl>
"""


def _glossary() -> None:
    st.sidebar.html(_GLOSSARY)


def idea() -> None:
    _glossary()
    figures = pictures.idea_pictures()
    cells = [*st.columns(2, gap="large"), *st.columns(2, gap="large")]
    for cell, (title, words), figure in zip(cells, _IDEAS, figures, strict=True):
        with cell, st.container(gap="xxsmall"):
            st.subheader(title)
            st.markdown(words)
            components.chart(f"idea-{title}", figure, title, 200)


def in_formulas() -> None:
    _glossary()
    cells = st.container(key="formulas").columns(3, gap="medium")
    for index, (cell, formula) in enumerate(zip(cells, formulas(), strict=True)):
        with cell, st.container(gap="xsmall"):
            st.subheader(formula.title)
            st.latex(formula.latex)
            components.chart(f"pictured-{index}", formula.picture, formula.words, 350)
            st.markdown(rf"$\large {formula.inertia}$", text_alignment="center")
            st.markdown(formula.words, text_alignment="center")


def algorithm() -> None:
    _glossary()
    components.player("stages", pictures.five_stages())


def stopping() -> None:
    _glossary()
    texts = [
        (
            "Why it must stop",
            "Assigning can only lower inertia, and so can moving. So no grouping ever comes back, and there are "
            "only so many groupings.",
        ),
        (
            "Why it can stop in the wrong place",
            "It only goes downhill. From a bad start it can reach a grouping that no step improves, "
            "though a far better one exists.",
        ),
    ]
    ends = pictures.good_and_bad_ends()
    for cell, (title, words), (figure, inertia) in zip(st.columns(2, gap="large"), texts, ends, strict=True):
        with cell:
            st.subheader(title)
            st.markdown(words)
            components.chart(f"end-{title}", figure, f"A run that ends at inertia {number(inertia)}", 420)
            st.markdown(f"**This run ends at inertia {number(inertia)}.**", text_alignment="center")


def strengths_and_weaknesses() -> None:
    _glossary()
    for cell, (title, words) in zip(st.columns(len(STRENGTHS)), STRENGTHS, strict=True):
        cell.success(f"**{title}.** {words}")
    widths = [2.9, 6, 3.4, 4.1]
    with st.container(key="weaknesses"):
        titles = ["Weakness", "Why", "Watch it fail", "See the remedy"]
        for cell, title in zip(st.columns(widths), titles, strict=True):
            cell.caption(title)
        for weakness in WEAKNESSES:
            name, why, links, instead = st.columns(widths, vertical_alignment="center")
            name.markdown(f"**{weakness.title}**")
            why.markdown(weakness.why)
            with links.container(horizontal=True, gap=None):
                for label, query in weakness.examples.items():
                    _link(label, "watch", query, "play_circle")
            with instead:
                _link(weakness.instead, weakness.page, weakness.remedy, "check_circle")


def _link(label: str, page: str, query: Query, icon: str) -> None:
    params = {name: str(value) for name, value in query.items()}
    st.page_link(st.session_state.pages[page], label=label, icon=f":material/{icon}:", query_params=params)


@stage()
def _fork(analysis: Analysis) -> str | None:
    return fork_in_the_road(analysis.prepared.X, analysis.run, analysis.progress)


def code(analysis: Analysis) -> None:
    X, run = analysis.prepared.X, analysis.run
    small = X.size <= scripts.MAX_CELLS
    caveat = _fork(analysis) if small else None
    script = scripts.Script(X, run, caveat)
    with st.container(horizontal=True, vertical_alignment="center"):
        language = controls.segments("language", "Language", scripts.LANGUAGES)
        text, name = partial(script.text, language), scripts.FILE_NAMES[language]
        downloads.button("Script with its data", text, name, "text/plain", disabled=not small)
        too_large = f"A script holds its own data, so it is limited to {scripts.MAX_CELLS:,} cells."
        say(f"Watch ends at inertia {number(run.steps[-1].inertia, 10)}." if small else too_large)
    if caveat and language != "numpy":
        say(f"This script may end elsewhere. {caveat}", tone="info")
    if (n_listed := len(script.listed_rows)) < len(X):
        say(f"The listing below holds a sample of {n_listed:,} rows, so its inertia differs.", tone="quiet")
    st.code(script.text(language, listed=True), "matlab" if language == "matlab" else "python")
