"""Showing text that may hold a user's words. Streamlit reads most text as Markdown, so this goes as HTML."""

from html import escape
from typing import TYPE_CHECKING

import streamlit as st

if TYPE_CHECKING:  # the frame draws before pandas has loaded
    import pandas as pd


def say(*sentences: str, tone: str = "plain") -> None:
    """`tone` is "plain", "quiet", "heading", "info", "good", "warning" or "error"."""
    role = {"error": "role='alert'", "good": "role='status'", "heading": "role='heading' aria-level='2'"}.get(
        tone, ""
    )
    if lines := "".join(f"<p>{escape(sentence)}</p>" for sentence in sentences if sentence):
        st.html(f"<div class='km-say km-{tone}' {role}>{lines}</div>")


def table(frame: "pd.DataFrame") -> None:
    """A small table, which draws in a fraction of `st.dataframe`'s time."""
    st.html(f"<div class='km-table'>{frame.to_html(index=False, border=0)}</div>")
