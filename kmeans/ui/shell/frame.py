"""What surrounds every page: the styles and the links between pages."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from types import CodeType
from typing import Any

import streamlit as st

from kmeans.charts.assets import stylesheet
from kmeans.ui.shell import components, progress, server, sessions


@cache
def _styles() -> str:
    sheets = (Path(__file__).parent / f"{name}.css" for name in ("app", "lessons", "tables"))
    ours = stylesheet("player") + "".join(sheet.read_text("utf-8") for sheet in sheets)
    return f"<style>{ours}</style>"


def show(scripts: Mapping[Path, dict[str, Any]]) -> None:
    """Given each page's script, and its arguments for `st.Page`."""
    pages = [st.Page(script, **options) for script, options in scripts.items()]
    page = st.navigation(pages, position="hidden")
    st.set_page_config(f"{page.title} · K-Means Lab", str(Path(__file__).parent / "icon.svg"), "wide", 260)
    st.html(_styles())
    # Apart, or each page change would have the browser read every style again.
    st.html(
        f"<style>.st-key-menu > :nth-child({pages.index(page) + 2}) a {{ background: var(--km-here); }}</style>"
    )
    state = st.session_state
    state.pages = {script.stem: each for script, each in zip(scripts, pages, strict=True)}  # for links
    sessions.note_session()
    menu = st.container(key="menu", horizontal=True, wrap=False, gap="xxsmall")
    with menu:
        progress.reserve_corner()
    body = _body(has_moved=page.title != state.get("page_shown"))
    hidden = st.container(key="hidden")
    if "page_shown" not in state:
        with hidden:
            components.preload()
    else:
        hidden.empty()  # so that the keeper stays in its place
    st.sidebar.html("<h1 class='km-brand'>K-Means Lab</h1>")

    server.wait_until_warm()
    from kmeans.ui.shell import turn  # the engine too, so only now that the browser has work

    with body:
        turn.catch_up(page.title)
    for other in pages:  # Streamlit's own menu would drop the settings from the URL
        menu.page_link(other, query_params=turn.link(same_page=other is page))
    with hidden:
        turn.keep()
    with body:
        # Under `page.run()`, a page change would drop what was just typed, and rebuild the sidebar.
        turn.draw(_compiled(list(scripts)[pages.index(page)]), shows_failures=page.url_path == "data")


def _body(has_moved: bool) -> Any:
    """Pages take turns in two places, so that nothing of the last one stays while the next is computed."""
    st.session_state.turn = turn = (st.session_state.get("turn", 0) + has_moved) % 2
    return [st.container() if place == turn else st.empty() for place in range(2)][turn]


@cache
def _compiled(script: Path) -> CodeType:
    return compile(script.read_bytes(), script, "exec")
