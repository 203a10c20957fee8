"""The yardstick: a Streamlit page with one control and one Plotly chart."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

k = st.sidebar.number_input("Clusters (k)", 1, 100, 3)
x, y = np.random.default_rng(0).normal(size=(2, int(st.query_params.get("points", 90))))
st.plotly_chart(
    go.Figure(
        go.Scatter(x=x, y=y, mode="markers", marker_color=np.random.default_rng(k).integers(k, size=len(x)))
    )
)
