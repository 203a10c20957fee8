"""Taking the clusters away."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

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


class Download(NamedTuple):
    label: str
    about: str
    make: Callable[[], str | bytes]
    name: str
    mime: str
    disabled: bool = False


def offer(files: Sequence[Download]) -> None:
    with st.container(key="offers"):
        for file in files:
            with st.container(horizontal=True, vertical_alignment="center"):
                downloads.button(
                    file.label, file.make, file.name, file.mime, width=190, disabled=file.disabled
                )
                say(file.about)


@stage()
def _cut_cells(analysis: Analysis) -> str | None:
    return cut_cells(analysis.clustering)


def cut_cells(clustering: Clustering) -> str | None:
    return workbook.cut_cells(clustering) if workbook.fits_workbook(clustering) else None


def row_files(
    clustering: Clustering, profile: Profile, names: Sequence[str], stem: str, cut: str | None
) -> list[Download]:
    csv = partial(exports.clustered_csv, clustering, names)
    book, fits = (
        partial(workbook.clustered_workbook, clustering, profile, names),
        workbook.fits_workbook(clustering),
    )
    too_large = f"A workbook is limited to {workbook.MAX_WORKBOOK_CELLS:,} cells. The CSV holds everything."
    about = f"The same, and a sheet of cluster profiles. {cut or ''}" if fits else too_large
    return [
        Download(
            "Rows as CSV", "Every row as it was written, with its cluster.", csv, f"{stem}.csv", "text/csv"
        ),
        Download("Rows for Excel", about, book, f"{stem}.xlsx", XLSX, disabled=not fits),
    ]


def offers(analysis: Analysis) -> None:
    report = Download(
        "Report",
        "The pictures, profiles and method, in one page that opens offline.",
        partial(report_of, analysis, current.drawn_columns(analysis)),
        "report.html",
        "text/html",
    )
    rows = row_files(analysis.clustering, analysis.profile, analysis.names, "clusters", _cut_cells(analysis))
    about = "The data, your choices and the clusters, to open again on Your data."
    project = Download("Project", about, *keeping.project(), "application/zip")
    about = "The clusters without the data, to assign another file later."
    model = Download("Model", about, lambda: model_json(analysis.model), "model.json", "application/json")
    offer([report, *rows, project, model])
