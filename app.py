"""K-Means Lab. Start it with `streamlit run app.py`."""

from pathlib import Path

import streamlit as st

from kmeans.ui.shell import frame, routes, server

PAGES = Path(__file__).resolve().parent / "pages"


def main() -> None:
    frame.show(
        {
            PAGES / "watch.py": {"title": "Watch", "default": True},
            PAGES / "your_data.py": {"title": "Your data", "url_path": "data"},
            PAGES / "choose_k.py": {"title": "Choose k", "url_path": "choose-k"},
            PAGES / "results.py": {"title": "Results", "url_path": "results"},
            PAGES / "compare.py": {"title": "Compare", "url_path": "compare"},
            PAGES / "learn.py": {"title": "Learn", "url_path": "learn"},
            PAGES / "by_hand.py": {"title": "By hand", "url_path": "by-hand"},
        }
    )


app = st.App(main, routes=routes.routes(), lifespan=server.lifespan)
