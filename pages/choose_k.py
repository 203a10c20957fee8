"""How many clusters are there, if any?"""

import streamlit as st

from kmeans.ui import choosing, controls
from kmeans.ui.sidebar import sidebar

work = sidebar()
with st.sidebar:
    controls.number("k_max", "Try k up to")
choice = choosing.sweep(work)
choosing.verdict(work, choice)
choosing.score_curves(work, choice)
choosing.neighbours(work, choice)
choosing.closer_look(work)
