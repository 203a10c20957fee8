"""Opens one page for AppTest, which cannot start an `st.App`."""

from pathlib import Path

import streamlit as st

from kmeans.ui.shell import frame

PAGES = Path(__file__).parent.parent.parent / "pages"
page = st.session_state.page
frame.show({path: {"default": path.stem == page} for path in PAGES.glob("*.py")})
