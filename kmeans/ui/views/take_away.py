"""Taking the clusters away."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from kmeans.analysis.analysis import Analysis
from kmeans.analysis.model_file import model_json
from kmeans.analysis.stages import stage
from kmeans.charts.scenes import report_of
from kmeans.results import exports, workbook
from kmeans.results.clustering import Clustering
from kmeans.results.profiles import Profile
from kmeans.ui.shell import current, downloads, keeping
from kmeans.ui.shell.text import say

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def _offer(
    label: str, about: str, make: Callable[[], str | bytes], name: str, mime: str, disabled: bool = False
) -> None:
    with st.container(key=f"offer-{name}", horizontal=True, vertical_alignment="center"):
        downloads.button(label, make, name, mime, width=190, disabled=disabled)
        say(about)


@stage()
def _cut_cells(analysis: Analysis) -> str | None:
    return cut_cells(analysis.clustering)


def cut_cells(clustering: Clustering) -> str | None:
    return workbook.cut_cells(clustering) if workbook.fits_workbook(clustering) else None


def offer_rows(
    clustering: Clustering, profile: Profile, names: Sequence[str], stem: str, cut: str | None
) -> None:
    about = (
        "Every row as it was written, plus its cluster, name, distance and flags. "
        "Text that would run as a formula gets an apostrophe."
    )
    _offer("Rows as CSV", about, lambda: exports.clustered_csv(clustering, names), f"{stem}.csv", "text/csv")
    fits = workbook.fits_workbook(clustering)
    too_large = f"A workbook is limited to {workbook.MAX_WORKBOOK_CELLS:,} cells. The CSV holds everything."
    about = f"The rows, and a sheet of cluster profiles. {cut or ''}" if fits else too_large
    _offer(
        "Rows for Excel",
        about,
        lambda: workbook.clustered_workbook(clustering, profile, names),
        f"{stem}.xlsx",
        XLSX,
        not fits,
    )


def offers(analysis: Analysis) -> None:
    clustering, profile, names = analysis.clustering, analysis.profile, analysis.names
    offer_rows(clustering, profile, names, "clusters", _cut_cells(analysis))
    about = "The pictures, profiles and method, in one page that opens offline."
    _offer(
        "Report",
        about,
        partial(report_of, analysis, current.drawn_columns(analysis)),
        "report.html",
        "text/html",
    )
    about = "The data, your choices and the clusters, to open again on Your data."
    _offer("Project", about, *keeping.project(), "application/zip")
    about = "Centres, names and preparation, to assign another file later."
    _offer("Model", about, lambda: model_json(analysis.model), "model.json", "application/json")
