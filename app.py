"""K-Means Lab. Start it with `streamlit run app.py`."""

import streamlit as st

from kmeans.ui import frame, server


def main() -> None:
    frame.show(
        [
            st.Page("pages/watch.py", title="Watch", default=True),
            st.Page("pages/your_data.py", title="Your data", url_path="data"),
            st.Page("pages/choose_k.py", title="Choose k", url_path="choose-k"),
            st.Page("pages/results.py", title="Results", url_path="results"),
            st.Page("pages/compare.py", title="Compare", url_path="compare"),
            st.Page("pages/learn.py", title="Learn", url_path="learn"),
            st.Page("pages/by_hand.py", title="By hand", url_path="by-hand"),
        ]
    )


app = st.App(main, routes=server.routes(), lifespan=server.lifespan)
