"""Taking the clusters away: downloads, and assigning another file with a saved model."""

import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import streamlit as st

from kmeans.charts.offline import report_html
from kmeans.results import exports, models, workbook
from kmeans.results.clustering import Clustering
from kmeans.results.models import Model
from kmeans.results.profiles import Profile, describe
from kmeans.ui import controls, results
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
    fits = workbook.fits_workbook(clustering)
    too_large = f"A workbook is limited to {workbook.MAX_WORKBOOK_CELLS:,} cells. The CSV holds everything."
    about = "The same, with a sheet of cluster profiles." if fits else too_large
    _offer(
        "Rows for Excel",
        about,
        lambda: workbook.clustered_workbook(clustering, profile, names),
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


@dataclass(frozen=True, eq=False)
class _NextFile:
    name: str
    content: bytes
    sheet: str | None = None


def assign_another_file(work: Workspace) -> None:
    """A model or a file that cannot be used changes nothing but the message."""
    state, (left, right) = st.session_state, st.columns(2, gap="medium")

    def arrived(kind: str) -> Callable[[str, bytes], None]:
        return lambda name, content: state.update(arrival=(kind, name, content))

    with left:
        label, limit = "A saved model, or none to use the current clusters", models.MAX_BYTES // 10**6
        controls.uploader("model-file", label, arrived("model"), max_upload_size=limit)
    with right:
        controls.uploader("next-file", "The file to assign", arrived("rows"))
    if "arrival" in state:
        kind, name, content = state.arrival
        try:
            if kind == "model":
                state.model = name, models.load_model(content)
            else:
                _assigned(work, _NextFile(name, content))
            state.assign_error = ""
        except ValueError as error:
            state.assign_error = f"“{name}” could not be used. {error}"
        del state.arrival
    if "model" in state:
        with left.container(horizontal=True, vertical_alignment="center"):
            say(f"Using “{state.model[0]}”: {counted(len(state.model[1].names), 'cluster')}.")
            st.button("Use the current clusters", on_click=state.pop, args=("model",), type="tertiary")
    say(state.get("assign_error", ""), tone="error")
    if "next_file" in state:
        _show_assigned(work, state.next_file)


def _assigned(work: Workspace, file: _NextFile) -> tuple[Clustering, Profile, Sequence[str]]:
    state = st.session_state
    model = state.model[1] if "model" in state else Model.of(work.clustering(), work.names)
    key = (file, model if "model" in state else (work.key, work.k))
    if state.get("assigned", [None])[0] != key:
        with working("Assigning the rows…"):
            clustering = model.assign(io.BytesIO(file.content), file.name, file.sheet)
            state.assigned, state.next_file = (key, clustering, describe(clustering)), file
    return state.assigned[1], state.assigned[2], model.names


def _show_assigned(work: Workspace, file: _NextFile) -> None:
    def choose_sheet(sheet: str) -> None:
        st.session_state.next_file = replace(file, sheet=sheet)

    earlier = st.session_state.assigned[1].dataset.table
    if len(earlier.sheets) > 1:
        sheets = {sheet: sheet for sheet in earlier.sheets}
        st.selectbox(
            "Sheet",
            width=240,
            **controls.one_of("sheet", sheets, file.sheet or earlier.assumed.sheet, choose_sheet),
        )
    clustering, profile, names = _assigned(work, file)
    dataset, filled = clustering.dataset, clustering.prepared.n_filled
    say(
        f"{file.name}: {len(clustering.labels):,} of {counted(len(dataset.frame), 'row')} assigned",
        tone="heading",
    )
    notes = dataset.table.notes if dataset.table else []
    say(*notes, f"Gaps were filled in {counted(filled, 'row')}." if filled else "", tone="quiet")
    say(*models.surprises(clustering), tone="warning")
    st.dataframe(profile.table(names), hide_index=True)
    _offer_rows(clustering, profile, names, "assigned")
