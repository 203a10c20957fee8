"""HTML files that work offline."""

from dataclasses import replace
from html import escape

from kmeans.charts.assets import plotly_js, script, stylesheet
from kmeans.charts.frames import Show
from kmeans.charts.style import to_json

_POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:"


def document(title: str, body: str, program: str) -> str:
    styles = stylesheet("player") + stylesheet("offline")
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        f'<meta name="viewport" content="width=device-width"><title>{escape(title)}</title>'
        f"<style>{styles}</style><body>{body}<script>{plotly_js()}</script>"
        f'<script type="module">{script()}\n{program}</script></body></html>'
    )


def animation_html(title: str, show: Show) -> str:
    still = replace(show, tools=None, offer=None)
    program = f"new Player(document.querySelector('main'), Plotly).load({to_json(still)});"
    return document(f"k-means: {title}", "<main class='slide'></main>", program)


def embedded(title: str, show: Show, summary: str) -> str:
    """The offline file inside another page. In a frame of its own it hears keys only while it has the focus.

    A notebook that is not trusted drops the frame, and leaves the summary.
    """
    page = animation_html(title, show).replace("&", "&amp;").replace('"', "&quot;")
    return (
        f'<iframe title="k-means: {escape(title)}" sandbox="allow-scripts" allow="fullscreen *" '
        f'style="width:100%;height:560px;border:0" srcdoc="{page}"></iframe>'
        f'<div style="opacity:0.7">{escape(summary)}</div>'
    )
