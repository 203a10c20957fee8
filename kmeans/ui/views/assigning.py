"""Assigning another file, with the current clusters or a saved model."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import streamlit as st

from kmeans.analysis import model_file
from kmeans.analysis.analysis import Analysis
from kmeans.analysis.model import Model, surprises
from kmeans.analysis.project import is_project, load_project
from kmeans.analysis.sources import File
from kmeans.analysis.stages import stage
from kmeans.errors import InputError
from kmeans.results.clustering import Clustering
from kmeans.results.exports import to_csv
from kmeans.results.movement import Movement, Roster, roster, then_and_now
from kmeans.results.profiles import Profile, beside, describe
from kmeans.ui.shell import controls, current, downloads
from kmeans.ui.shell.progress import working
from kmeans.ui.shell.text import say, table
from kmeans.ui.views.take_away import cut_cells, offer, row_files
from kmeans.wording import counted, share

MOST_MOVERS = 1_000  # that are listed on the page


@dataclass(eq=False)
class _NextFile:
    file: File
    sheet: str | None = None
    outcome: tuple[Model, tuple[Clustering, Profile] | str] | None = field(default=None, init=False)

    def assigned(self, model: Model) -> tuple[Clustering, Profile] | str:
        """The file's clusters, or why it has none. Only the latest model's are kept."""
        if not self.outcome or self.outcome[0] is not model:
            with working("Assigning the rows…") as progress:
                try:
                    clustering = model.assign(self.file, self.sheet, progress)
                    self.outcome = model, (clustering, describe(clustering))
                except InputError as error:
                    self.outcome = model, _refusal(self.file.name, error)
        return self.outcome[1]


@dataclass
class _Tray:
    """What has been handed in."""

    model: tuple[str, Model] | None = None
    roster: Roster | None = None  # of a project
    refusal: str = ""
    newest: _NextFile | None = None
    usable: _NextFile | None = None

    def take_model(self, name: str, content: bytes) -> None:
        try:
            model, self.roster = _model_in(name, content)
            self.model, self.refusal = (name, model), ""
        except InputError as error:
            self.refusal = _refusal(name, error)

    def take_file(self, name: str, content: bytes) -> None:
        self.newest, self.refusal = _NextFile(File(name, content)), ""


def _model_in(name: str, content: bytes) -> tuple[Model, Roster | None]:
    if not is_project(name, content):
        return model_file.load_model(content), None
    project = load_project(content)
    analysis = Analysis(project.source, project.spec, working)
    return analysis.model, _roster(analysis)


@stage()
def _roster(analysis: Analysis) -> Roster | None:
    return roster(analysis.clustering)


def _refusal(name: str, error: InputError) -> str:
    return f"“{name}” could not be used. {error}"


def assign_another_file(analysis: Analysis) -> None:
    """The model and the file may come in either order. One that cannot be used replaces no result."""
    tray, (left, right) = current.scratch().setdefault("tray", _Tray()), st.columns(2, gap="medium")
    with left:
        controls.uploader("next-file", "The file to assign to these clusters", tray.take_file)
    with right:
        controls.uploader("model-file", "Optional: a saved model or project to use instead", tray.take_model)
    if tray.model or tray.newest or tray.refusal:
        with st.container(horizontal=True, vertical_alignment="center"):
            if tray.model:
                say(f"Using “{tray.model[0]}”: {counted(len(tray.model[1].names), 'cluster')}.")
                st.button("Use the current clusters", on_click=setattr, args=(tray, "model", None))
            st.button("Clear", on_click=current.scratch().pop, args=("tray", None))
    say(tray.refusal, tone="error")
    for file in filter(None, dict.fromkeys([tray.newest, tray.usable])):
        model = tray.model[1] if tray.model else analysis.model
        if not isinstance(outcome := file.assigned(model), str):
            tray.usable = file
            return _show_assigned(
                tray, file, outcome[0], outcome[1], model, tray.roster if tray.model else _roster(analysis)
            )
        if file is tray.newest:
            say(outcome, tone="error")
    return None


def _show_assigned(
    tray: _Tray,
    file: _NextFile,
    clustering: Clustering,
    profile: Profile,
    model: Model,
    earlier: Roster | None,
) -> None:
    def choose_sheet(sheet: str) -> None:
        tray.newest = replace(file, sheet=sheet)

    dataset, filled = clustering.dataset, clustering.prepared.n_filled
    if (read := dataset.table) and len(read.sheets) > 1:
        sheets = {sheet: sheet for sheet in read.sheets}
        st.selectbox("Sheet", width=240, **controls.one_of("sheet", sheets, read.assumed.sheet, choose_sheet))
    assigned = f"{len(clustering.labels):,} of {counted(len(dataset.frame), 'row')} assigned"
    say(f"{dataset.name}: {assigned}", tone="heading")
    say(*dataset.notes, f"Gaps were filled in {counted(filled, 'row')}." if filled else "", tone="quiet")
    say(*(read.warnings if read else ()), *surprises(clustering), tone="warning")
    if model.sizes:
        _then_and_now(then_and_now(model.sizes, clustering, earlier), model.names)
    else:
        st.dataframe(profile.table(model.names, as_text=True), hide_index=True)
    offer(row_files(clustering, profile, model.names, "assigned", cut_cells(clustering)))


def _then_and_now(movement: Movement, names: Sequence[str]) -> None:
    say(movement.sentence)
    sizes = movement.table(names)
    sizes = sizes.assign(**{name: sizes[name].map(share) for name in ("share then", "share now")})
    table(sizes, "km-sheet")
    flows, moved = movement.flows(names), movement.moved
    if flows is None or moved is None or moved.empty:
        return
    st.subheader("Who moved where")
    table(beside(flows, {"then ↓ now →": list(flows.index)}, first=True), "km-sheet")
    st.dataframe(moved.head(MOST_MOVERS), hide_index=True, height=min(250, 38 + 35 * len(moved)), width=420)
    downloads.button("Who moved, as CSV", lambda: to_csv(moved), "moved.csv", "text/csv")
