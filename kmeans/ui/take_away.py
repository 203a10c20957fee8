"""Taking the clusters away: downloads, and assigning another file with a saved model."""

import io
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace

import streamlit as st

from kmeans.charts.offline import report_html
from kmeans.results import exports, models, workbook
from kmeans.results.clustering import Clustering
from kmeans.results.models import Model
from kmeans.results.profiles import Profile, describe
from kmeans.ui import controls, downloads, results
from kmeans.ui.cache import Cache
from kmeans.ui.progress import Tick, working
from kmeans.ui.text import say
from kmeans.ui.workspace import Workspace
from kmeans.wording import counted

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def _offer(
    label: str, about: str, make: Callable[[], str | bytes], name: str, mime: str, disabled: bool = False
) -> None:
    with st.container(key=f"offer-{name}", horizontal=True, vertical_alignment="center"):
        downloads.button(label, make, name, mime, width=190, disabled=disabled)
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


def offers(work: Workspace) -> None:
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
    outcome: Cache = field(default_factory=lambda: Cache(0), init=False)  # with the latest model only


def assign_another_file(work: Workspace) -> None:
    """The model and the file may come in either order. One that cannot be used replaces no result."""
    state, (left, right) = st.session_state, st.columns(2, gap="medium")

    def take_model(name: str, content: bytes) -> None:
        try:
            state.model = name, models.load_model(content)
        except ValueError as error:
            state.model_error = _refusal(name, error)

    def take_file(name: str, content: bytes) -> None:
        state.newest_file = _NextFile(name, content)

    with left:
        label, limit = "A saved model, or none to use the current clusters", models.MAX_BYTES // 10**6
        controls.uploader("model-file", label, take_model, max_upload_size=limit)
    with right:
        controls.uploader("next-file", "The file to assign", take_file)
    if "model" in state:
        with left.container(horizontal=True, vertical_alignment="center"):
            say(f"Using “{state.model[0]}”: {counted(len(state.model[1].names), 'cluster')}.")
            st.button("Use the current clusters", on_click=state.pop, args=("model",), type="tertiary")
    say(state.pop("model_error", ""), tone="error")
    for file in filter(None, dict.fromkeys([state.get("newest_file"), state.get("usable_file")])):
        model = state.model[1] if "model" in state else Model.of(work.clustering(), work.names)
        outcome = _assigned(file, model, model if "model" in state else (work.key, work.k))
        if not isinstance(outcome, str):
            state.usable_file = file
            _show_assigned(file, *outcome, model.names)
            return
        if file is state.newest_file:
            say(outcome, tone="error")


def _refusal(name: str, error: ValueError) -> str:
    return f"“{name}” could not be used. {error}"


def _assigned(file: _NextFile, model: Model, model_key: Hashable) -> tuple[Clustering, Profile] | str:
    """The file's clusters, or why it has none."""

    def compute(tick: Tick) -> tuple[Clustering, Profile] | str:
        try:
            clustering = model.assign(io.BytesIO(file.content), file.name, file.sheet, tick)
        except ValueError as error:
            return _refusal(file.name, error)
        return clustering, describe(clustering)

    with working("Assigning the rows…") as tick:
        return file.outcome.get(model_key, lambda: compute(tick))


def _show_assigned(file: _NextFile, clustering: Clustering, profile: Profile, names: Sequence[str]) -> None:
    def choose_sheet(sheet: str) -> None:
        st.session_state.newest_file = replace(file, sheet=sheet)

    if (table := clustering.dataset.table) and len(table.sheets) > 1:
        sheets = {sheet: sheet for sheet in table.sheets}
        st.selectbox(
            "Sheet", width=240, **controls.one_of("sheet", sheets, table.assumed.sheet, choose_sheet)
        )
    dataset, filled = clustering.dataset, clustering.prepared.n_filled
    say(
        f"{file.name}: {len(clustering.labels):,} of {counted(len(dataset.frame), 'row')} assigned",
        tone="heading",
    )
    notes = table.notes if table else []
    say(*notes, f"Gaps were filled in {counted(filled, 'row')}." if filled else "", tone="quiet")
    say(*models.surprises(clustering), tone="warning")
    st.dataframe(profile.table(names), hide_index=True)
    _offer_rows(clustering, profile, names, "assigned")
