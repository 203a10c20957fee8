"""The sidebar's two controls over the user's work."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace
from pathlib import PurePath

import streamlit as st

from kmeans.analysis.project import project_bytes
from kmeans.ui.shell import current, downloads, keeper, settings
from kmeans.ui.shell.desk import UPLOAD, desk


def controls() -> None:
    if not desk().has_work:
        return
    with st.sidebar.container(key="keeping", horizontal=True, wrap=False, gap="xsmall"):
        make, name = project()
        downloads.button("Save project", make, name, "application/zip", icon=None)
        with st.popover("Forget", type="tertiary"):
            st.write(
                "This removes your file, names, drawing and answers from this browser and from the server."
            )
            st.button("Forget my work", on_click=keeper.forget, type="primary")


def project() -> tuple[Callable[[], bytes], str]:
    """An upload is what it holds, whichever dataset is on screen."""
    own = desk()
    analysis, link = current.analysis(UPLOAD if own.upload else None), settings.link(tab=None)
    link.setdefault("data", current.dataset_name())

    def make() -> bytes:
        return project_bytes(analysis, replace(deepcopy(own.pages), link=link))

    return make, f"{PurePath(analysis.source.name).stem}.kmeans"
