"""Showing text that may hold a user's words. Streamlit reads most text as Markdown, so this goes as HTML."""

from collections.abc import Iterable
from html import escape
from typing import TYPE_CHECKING

import streamlit as st

if TYPE_CHECKING:  # the frame draws before pandas has loaded
    import pandas as pd


def say(*sentences: str, tone: str = "plain") -> None:
    """`tone` is "plain", "quiet", "heading", "info", "good", "warning", "error" or "awaited"."""
    role = {"error": "role='alert'", "good": "role='status'", "heading": "role='heading' aria-level='2'"}.get(
        tone, ""
    )
    if lines := "".join(f"<p>{escape(sentence)}</p>" for sentence in sentences if sentence):
        st.html(f"<div class='km-say km-{tone}' {role}>{lines}</div>")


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
