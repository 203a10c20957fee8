"""Showing text that may hold a user's words. Streamlit reads most text as Markdown, so this goes as HTML."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import TYPE_CHECKING

import streamlit as st

if TYPE_CHECKING:  # the frame draws before pandas has loaded
    import pandas as pd


_ROLES = {"error": "role='alert'", "good": "role='status'", "heading": "role='heading' aria-level='2'"}


def say(*sentences: str, tone: str = "plain", fold: Sequence[str] = ()) -> None:
    """`tone` is a class in app.css, less its "km-". `fold` is a title, and the sentences that a click on it shows."""
    lines = _paragraphs(sentences)
    if fold:
        lines += f"<details><summary>{escape(fold[0])}</summary>{_paragraphs(fold[1:])}</details>"
    if lines:
        st.html(f"<div class='km-say km-{tone}' {_ROLES.get(tone, '')}>{lines}</div>")


def _paragraphs(sentences: Iterable[str]) -> str:
    return "".join(f"<p>{escape(sentence)}</p>" for sentence in sentences if sentence)


def verbatim(text: str) -> str:
    """A button's label, which has to be Markdown. In a code span nothing is read as a mark."""
    return f"` {' '.join(text.replace('`', 'ˋ').split())} `"


def table(frame: "pd.DataFrame", look: str = "") -> None:
    """A table that draws in a fraction of `st.dataframe`'s time. `look` is a class in app.css."""

    def line(tag: str, cells: Iterable[object]) -> str:
        shown = (escape(str(cell)) for cell in cells)
        return f"<tr>{''.join(f'<{tag}>{cell}</{tag}>' for cell in shown)}</tr>"

    body = "".join(line("td", cells) for cells in frame.to_numpy(object))
    head = line("th", frame.columns)
    st.html(f"<div class='km-table {look}'><table><thead>{head}</thead><tbody>{body}</tbody></table></div>")
