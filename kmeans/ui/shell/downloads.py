"""The one download button. Its file is made on the click, and reaches only the browser that asked for it."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from kmeans.ui.shell import internals


def button(label: str, make: Callable[[], str | bytes], name: str, mime: str, **options: Any) -> None:
    """unsent.js holds a click back until the server has caught up, and then finds the button by its key."""
    claim = internals.download_claimer()

    def make_and_claim() -> bytes:
        content = made.encode() if isinstance(made := make(), str) else made
        claim(content, name, mime)
        return content

    options = {"icon": ":material/download:", "key": f"download-{label}", **options}
    st.download_button(label, make_and_claim, name, mime, on_click="ignore", **options)
