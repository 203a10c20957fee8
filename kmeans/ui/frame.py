"""What surrounds every page: the styles, the links between pages, and messages for bad input."""

from functools import cache
from pathlib import Path

import streamlit as st

from kmeans.charts.assets import stylesheet
from kmeans.ui import components, progress, server
from kmeans.ui.text import say


@cache
def _styles(current: int) -> str:
    ours = stylesheet("player") + (Path(__file__).parent / "app.css").read_text("utf-8")
    return (
        f"<style>{ours}.st-key-menu > :nth-child({current + 1}) a {{ background: var(--km-here); }}</style>"
    )


def show(pages: list[st.Page]) -> None:
    page = st.navigation(pages, position="hidden")
    st.set_page_config(f"{page.title} · K-Means Lab", str(Path(__file__).parent / "icon.svg"), "wide", 260)
    st.html(_styles(pages.index(page)))
    components.preload()
    server.note_session()
    st.session_state.watch_page = pages[0]  # for other pages' links

    server.wait_until_warm()
    from kmeans.ui import settings  # brings in the engine, so only now that the browser has work to do

    settings.follow_url(page.title)
    query = settings.link(tab=None)  # Streamlit's own menu would drop the settings from the URL
    with st.container(key="menu", horizontal=True, wrap=False, gap="xxsmall"):
        for other in pages:
            st.page_link(other, query_params=query)
        progress.reserve_corner()
    st.sidebar.html("<h1 class='km-brand'>K-Means Lab</h1>")
    try:
        page.run()
    except ValueError as error:  # how every layer below refuses bad input, in words meant for the user
        say(str(error), tone="error")
