"""The Learn page's four parts."""

from functools import partial

import streamlit as st

from kmeans.analysis.analysis import Analysis
from kmeans.analysis.stages import stage
from kmeans.lessons import pictures, scripts
from kmeans.lessons.experiments import fork_in_the_road
from kmeans.lessons.weaknesses import STRENGTHS, WEAKNESSES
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


def idea() -> None:
    figures = pictures.idea_pictures()
    cells = [*st.columns(2, gap="large"), *st.columns(2, gap="large")]
    for cell, (title, words), figure in zip(cells, _IDEAS, figures, strict=True):
        with cell, st.container(gap="xxsmall"):
            st.subheader(title)
            st.markdown(words)
            components.chart(f"idea-{title}", figure, title, 200)


def algorithm() -> None:
    components.player("stages", pictures.five_stages())


def stopping() -> None:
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
    for cell, (title, words) in zip(st.columns(len(STRENGTHS)), STRENGTHS, strict=True):
        cell.success(f"**{title}.** {words}")
    widths = [3, 5, 4, 3.6]
    with st.container(gap="xsmall"):
        for cell, title in zip(
            st.container(key="headings").columns(widths),
            ["Weakness", "Why", "What to use instead", "Watch it fail"],
            strict=True,
        ):
            cell.caption(title)
        for index, weakness in enumerate(WEAKNESSES):
            name, why, instead, links = st.container(key=f"line-{index}").columns(
                widths, vertical_alignment="center"
            )
            name.markdown(f"**{weakness.title}**")
            why.markdown(weakness.why)
            instead.html(f"<span class='km-instead'>{weakness.instead}</span>")
            with links.container(horizontal=True, gap=None):
                for label, query in weakness.examples.items():
                    params = {name: str(value) for name, value in query.items()}
                    st.page_link(
                        st.session_state.watch_page,
                        label=label,
                        icon=":material/play_circle:",
                        query_params=params,
                    )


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
    st.code(script.text(language, abridged=True), "matlab" if language == "matlab" else "python")
