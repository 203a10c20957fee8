"""`analyze` and `load`: what the app does with a file, from Python."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral
from pathlib import Path
from typing import BinaryIO

import pandas as pd

from kmeans.analysis.analysis import Analysis
from kmeans.analysis.model import Model
from kmeans.analysis.model_file import load_model, model_json
from kmeans.analysis.notes import METHOD_WORDS, all_notes
from kmeans.analysis.project import MAX_BYTES, is_project, load_project, project_bytes
from kmeans.analysis.sources import Given, settled, source_of
from kmeans.analysis.spec import Spec
from kmeans.analysis.stages import Watcher, nobody
from kmeans.charts.style import color
from kmeans.charts.summary import summary_html
from kmeans.data.leaving import Leaving
from kmeans.data.photos import CHANNELS
from kmeans.data.planning import plan_per
from kmeans.data.reading import ReadOptions
from kmeans.errors import InputError
from kmeans.files import read_file, write_file
from kmeans.results.clustering import Clustering
from kmeans.results.painting import hex_codes, palette_of
from kmeans.results.profiles import beside
from kmeans.results.rows import row_results
from kmeans.selection.choice import Choice
from kmeans.wording import counted


@dataclass(frozen=True, eq=False)
class SavedModel:
    """Clusters without the rows that they were made from."""

    model: Model

    def assign(self, source: Given, sheet: str | None = None) -> pd.DataFrame:
        """Every row of another file or DataFrame, with its `cluster`, `name`, `distance` and `flags`."""
        return _rows(
            self.model.assign(source_of(source), sheet), self.model.names, None if self.model.per else source
        )


class Result:
    """The clusters of one table. The app's Results page shows the same."""

    def __init__(self, analysis: Analysis, given: Given | None = None) -> None:
        self.analysis, self._given = analysis, given

    @property
    def k(self) -> int:
        return self.analysis.k

    @property
    def method(self) -> str:
        return self.analysis.clustering.method

    @property
    def names(self) -> list[str]:
        return list(self.analysis.names)

    @property
    def notes(self) -> list[str]:
        """What was assumed and chosen, and what is in doubt."""
        return all_notes(self.analysis)

    @property
    def profiles(self) -> pd.DataFrame:
        """One row for each cluster, and one for all."""
        profile = self.analysis.profile
        return beside(profile.table(self.names), {"description": [*profile.sentences, ""]})

    @property
    def model(self) -> Model:
        return self.analysis.model

    @property
    def choice(self) -> Choice:
        return self.analysis.choice

    @property
    def rows(self) -> pd.DataFrame:
        """Every row in order, with its `cluster` (from 1; missing if unassigned), `name`, `distance` and `flags`."""
        return _rows(self.analysis.clustering, self.names, self._given)

    def rename(self, cluster: int, name: str) -> "Result":
        """A copy in which that cluster, counted from 1, has this name."""
        if not 1 <= cluster <= self.k:
            raise InputError(f"There is no cluster {cluster}: they go from 1 to {self.k}.")
        return Result(self.analysis.renamed(cluster - 1, name), self._given)

    def assign(self, source: Given, sheet: str | None = None) -> pd.DataFrame:
        """As `rows`, for another file or DataFrame."""
        return SavedModel(self.model).assign(source, sheet)

    def save(self, path: str | os.PathLike[str]) -> None:
        """The project, which holds the data too. A path that ends in .json gets the model alone."""
        as_model = Path(path).suffix.lower() == ".json"
        write_file(path, model_json(self.model) if as_model else project_bytes(self.analysis))

    @property
    def _head(self) -> str:
        return f"{self.analysis.source.name}: {counted(self.k, 'cluster')}, by {METHOD_WORDS[self.method]}"

    def _repr_html_(self) -> str:
        analysis = self.analysis
        colors = [color(cluster) for cluster in range(self.k)]
        if analysis.source.photo and analysis.spec.scaling == "none" and analysis.features == CHANNELS:
            colors = hex_codes(palette_of(analysis.clustering.centers))
        clusters = list(zip(colors, self.names, analysis.profile.sentences, strict=True))
        return summary_html(self._head, clusters, analysis.clustering.sizes.tolist(), self.notes)

    def __repr__(self) -> str:
        lines = zip(self.names, self.analysis.profile.sentences, strict=True)
        return "\n".join(
            [self._head, *(f"{n}. {name}. {sentence}" for n, (name, sentence) in enumerate(lines, 1))]
        )


def analyze(
    source: Given,
    *,
    k: int | None = None,
    columns: Sequence[str] | None = None,
    scaling: str | None = None,
    method: str | None = None,
    per: str | None = None,
    leave_out: Leaving | None = None,
    reading: ReadOptions | None = None,
    watcher: Watcher = nobody,
) -> Result:
    """Cluster a path, a binary file or a DataFrame. Whatever is left out is chosen as the app chooses it."""
    given = {
        "k": int(k) if isinstance(k, Integral) and not isinstance(k, bool) else k,
        "columns": None if columns is None else _names(columns),
        "scaling": scaling,
        "method": method,
        "leaving": leave_out,
        "reading": reading,
    }
    data = source_of(source)
    usual = settled(data) | {"k": data.photo.k} if data.photo else {}
    spec = Spec(**usual | {name: value for name, value in given.items() if value is not None})  # type: ignore[arg-type]
    analysis = Analysis(data, spec, watcher)
    if per is not None:
        analysis = analysis.changed(per=plan_per(analysis.as_read.frame, _names([per])[0]))
    analysis.clustering  # noqa: B018 (so that bad input is refused here)
    return Result(analysis, source.copy(deep=False) if isinstance(source, pd.DataFrame) and not per else None)


def load(source: str | os.PathLike[str] | BinaryIO, watcher: Watcher = nobody) -> Result | SavedModel:
    """A project as its result, or a saved model."""
    name, content = read_file(source, MAX_BYTES)
    if not is_project(name, content):
        return SavedModel(load_model(content))
    project = load_project(content)
    return Result(Analysis(project.source, project.spec, watcher))


def _names(columns: Sequence[str]) -> tuple[str, ...]:
    names = [columns] if isinstance(columns, str) else columns
    return tuple(dict.fromkeys(" ".join(str(name).split()) for name in names))


def _rows(clustering: Clustering, names: Sequence[str], given: Given | None) -> pd.DataFrame:
    """A caller's DataFrame comes back with its own index and types."""
    rows = beside(clustering.dataset.frame, row_results(clustering, names))
    if not isinstance(given, pd.DataFrame):
        return rows
    return pd.concat([given, rows.iloc[:, given.shape[1] :].set_axis(given.index)], axis=1)
