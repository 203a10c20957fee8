"""A result's summary, as plain HTML that takes a notebook's own font and colours."""

from collections.abc import Sequence
from html import escape

_BADGE = "flex:none;width:2em;border-radius:1em;color:white;font-weight:700;line-height:2em;text-align:center"


def summary_html(
    head: str, clusters: Sequence[tuple[str, str, str]], sizes: Sequence[int], notes: Sequence[str]
) -> str:
    """`clusters` holds each one's colour, name and description."""
    cards = "".join(
        f"<div style='display:flex;align-items:start;gap:12px;margin:12px 0'>"
        f"<div style='{_BADGE};background:{color};text-shadow:0 0 2px black'>{number}</div>"
        f"<div style='flex:1'><b><bdi>{escape(name)}</bdi></b>"
        f"<div style='width:{size / sum(sizes):.1%};min-width:3px;height:5px;margin:3px 0;background:{color}'></div>"
        f"{escape(sentence)}</div></div>"
        for number, ((color, name, sentence), size) in enumerate(zip(clusters, sizes, strict=True), 1)
    )
    told = "".join(f"<li>{escape(note)}</li>" for note in notes)
    # The classes keep MathJax from reading the text between two dollar signs as a formula.
    return (
        "<div class='tex2jax_ignore mathjax_ignore' style='max-width:760px'>"
        f"<div style='font-size:1.3em;font-weight:600'>{escape(head)}</div>{cards}"
        f"<ul style='padding-left:1.2em;opacity:0.8'>{told}</ul></div>"
    )
