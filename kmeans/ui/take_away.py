"""Taking the clusters away: downloads, and assigning another file with a saved model."""

import io
from collections.abc import Callable, Sequence

import streamlit as st

from kmeans.charts.offline import report_html
from kmeans.results import exports, models
from kmeans.results.clustering import Clustering
from kmeans.results.models import Model
from kmeans.results.profiles import Profile, describe
from kmeans.ui import own_data, results
from kmeans.ui.progress import working
from kmeans.ui.text import say
from kmeans.ui.workspace import Workspace
from kmeans.wording import counted

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def _offer(
    label: str, about: str, make: Callable[[], str | bytes], name: str, mime: str, disabled: bool = False
) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.download_button(
            label,
            make,
            name,
            mime,
            on_click="ignore",
            icon=":material/download:",
            width=190,
            disabled=disabled,
        )
        say(about)


def _offer_rows(clustering: Clustering, profile: Profile, names: Sequence[str], stem: str) -> None:
    about = "Every row as it was written, plus its cluster, name, distance and flags."
    _offer("Rows as CSV", about, lambda: exports.clustered_csv(clustering, names), f"{stem}.csv", "text/csv")
    fits = exports.fits_workbook(clustering)
    too_large = f"A workbook is limited to {exports.MAX_WORKBOOK_CELLS:,} cells. The CSV holds everything."
    about = "The same, with a sheet of cluster profiles." if fits else too_large
    _offer(
        "Rows for Excel",
        about,
        lambda: exports.clustered_workbook(clustering, profile, names),
        f"{stem}.xlsx",
        XLSX,
        not fits,
    )


def downloads(work: Workspace) -> None:
    clustering, profile, names, plane = work.clustering(), results.profile(work), work.names, work.plane()
    _offer_rows(clustering, profile, names, "clusters")
    about = "The pictures, profiles and method, in one page that opens offline."
    _offer(
        "Report", about, lambda: report_html(clustering, profile, names, plane), "report.html", "text/html"
    )
    about = "Centres, names and preparation, to assign another file later."
    _offer("Model", about, Model.of(clustering, names).to_json, "model.json", "application/json")


def assign_another_file(work: Workspace) -> None:
    state, (left, right) = st.session_state, st.columns(2, gap="medium")
    with left:
        label, limit = "A saved model, or none to use the current clusters", models.MAX_BYTES // 10**6
        if file := st.file_uploader(label, key=own_data.uploader_key("model"), max_upload_size=limit):
            try:
                state.model, state.model_error = (file.name, models.load_model(file.getvalue())), ""
            except ValueError as error:
                state.model_error = f"“{file.name}” could not be loaded. {error}"
            own_data.release("model", file)
            st.rerun()
        say(state.get("model_error", ""), tone="error")
        if "model" in state:
            with st.container(horizontal=True, vertical_alignment="center"):
                say(f"Using “{state.model[0]}”: {counted(len(state.model[1].names), 'cluster')}.")
                st.button("Use the current clusters", on_click=state.pop, args=("model",), type="tertiary")
    with right:
        if file := st.file_uploader("The file to assign", key=own_data.uploader_key("next")):
            state.next_file = (file.name, file.getvalue(), file.file_id)
            own_data.release("next", file)
            st.rerun()
    if "next_file" in state:
        _show_assigned(work, *state.next_file)


def _show_assigned(work: Workspace, name: str, content: bytes, file_id: str) -> None:
    state = st.session_state
    model = state.model[1] if "model" in state else Model.of(work.clustering(), work.names)
    key = (file_id, model if "model" in state else (work.key, work.k))
    if state.get("assigned", [None])[0] != key:
        with working("Assigning the rows…"):
            clustering = model.assign(io.BytesIO(content), name)
            state.assigned = (key, clustering, describe(clustering))
    _, clustering, profile = state.assigned
    n_rows = counted(len(clustering.dataset.frame), "row")
    say(f"{name}: {len(clustering.labels):,} of {n_rows} assigned", tone="heading")
    filled = clustering.prepared.n_filled
    say(
        *clustering.dataset.table.notes,
        f"Gaps were filled in {counted(filled, 'row')}." if filled else "",
        tone="quiet",
    )
    say(*models.surprises(clustering), tone="warning")
    st.dataframe(profile.table(model.names), hide_index=True)
    _offer_rows(clustering, profile, model.names, "assigned")
