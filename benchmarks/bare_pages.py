"""The yardstick for a class: the bare page under each of the app's titles, an uploader and two downloads."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

TITLES = ["Watch", "Your data", "Choose k", "Results", "Compare", "Learn"]
MAX_DRAWN = 5000  # as in the app


def chart():
    x, y = st.session_state.get("points", np.random.default_rng(0).normal(size=(2, 150)))
    colors = np.random.default_rng(k).integers(k, size=len(x))
    st.plotly_chart(go.Figure(go.Scatter(x=x, y=y, mode="markers", marker_color=colors)))


def your_data():
    if file := st.file_uploader("A table"):
        st.session_state.points = pd.read_csv(file).to_numpy()[:MAX_DRAWN, :2].T.copy()
        st.session_state.content = file.getvalue()
        st.text(f"{file.name}: read")
    chart()


k = st.sidebar.number_input("Clusters (k)", 1, 100, 3)
content = st.session_state.get("content", b"")
st.sidebar.download_button("Save project", lambda: content, on_click="ignore")
st.sidebar.download_button("Animation", lambda: go.Figure().to_html(), on_click="ignore")
pages = [
    st.Page(your_data if title == "Your data" else chart, title=title, url_path=f"page-{number}")
    for number, title in enumerate(TITLES)
]
st.navigation(pages).run()
