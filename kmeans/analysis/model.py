"""Clusters that can be saved, and given to the rows of another file."""

import codecs
import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches

import numpy as np
import pandas as pd

from kmeans.analysis.sources import File, Frame
from kmeans.core.checks import as_centers
from kmeans.core.distances import row_errors
from kmeans.data.dataset import Dataset, as_classes, judged, per_id, with_words
from kmeans.data.preparing import Recipe, prepare
from kmeans.data.reading import ColumnOptions, ReadOptions, Table, read_like
from kmeans.data.roles import FEW_ROWS, judge_columns
from kmeans.data.transactions import Per
from kmeans.errors import InputError
from kmeans.methods import CenterRule, JoinedRule, MixtureRule, Rule
from kmeans.progress import Progress, unwatched
from kmeans.results.clustering import Clustering, Placement
from kmeans.results.profiles import class_columns
from kmeans.wording import counted, listed, quoted


@dataclass(frozen=True)
class Levels:
    """The classes that a describing column had."""

    column: str
    levels: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Model:
    names: tuple[str, ...]
    centers: np.ndarray
    limits: np.ndarray  # (k,) the distance past which a row is far from its centre
    recipe: Recipe
    reading: ReadOptions  # how the original file and its columns were read
    describing: tuple[Levels, ...] = ()
    sizes: tuple[int, ...] | None = None
    per: Per | None = None
    mixture: MixtureRule | None = None  # with neither this nor `cells`, a row joins the nearest centre
    cells: JoinedRule | None = None

    def __post_init__(self) -> None:
        k = self.k
        if self.centers.shape != (k, len(self.recipe.axes)) or not self.centers.size:
            raise InputError(f"it needs centres of {counted(len(self.recipe.axes), 'number')} each")
        if self.limits.shape != (k,) or (self.limits < 0).any() or len(self.sizes or self.names) != k:
            raise InputError("it needs one size and one limit for each cluster")
        if (self.mixture and self.cells) or (self.rule.k, self.rule.n_features) != self.centers.shape:
            raise InputError("its method does not match its centres")
        try:
            codecs.lookup(self.reading.encoding or "utf_8")
        except (LookupError, ValueError):
            raise InputError(f"{self.reading.encoding!r:.40} is no known encoding") from None
        object.__setattr__(self, "centers", as_centers(self.centers, *self.centers.shape))

    @property
    def k(self) -> int:
        return len(self.names)

    @property
    def rule(self) -> Rule:
        return self.mixture or self.cells or CenterRule(self.centers)

    @classmethod
    def of(
        cls, clustering: Clustering, names: Sequence[str], table: Table | None, per: Per | None
    ) -> "Model":
        """`table` is the file as it was read, before any grouping."""
        dataset, recipe, rule = clustering.dataset, clustering.prepared.recipe, clustering.rule
        described = [name for name in class_columns(clustering) if name not in recipe.columns]
        read = [*per.columns, *per.kept] if per else [*recipe.columns, *described]
        return cls(
            names=tuple(names),
            centers=clustering.centers,
            limits=clustering.limits,
            recipe=recipe,
            reading=table.pinned(read) if table else ReadOptions(columns=() if per else kinds_of(recipe)),
            describing=tuple(
                Levels(name, tuple(as_classes(dataset.frame[name]).categories)) for name in described
            ),
            sizes=tuple(clustering.sizes.tolist()),
            per=per,
            mixture=rule if isinstance(rule, MixtureRule) else None,
            cells=rule if isinstance(rule, JoinedRule) else None,
        )

    def place(self, X: np.ndarray) -> Placement:
        labels = self.rule.assign(X)
        return Placement(
            self.rule, self.centers, labels, np.sqrt(row_errors(X, self.centers, labels)), self.limits
        )

    def assign(
        self, source: File | Frame, sheet: str | None = None, progress: Progress = unwatched
    ) -> Clustering:
        """Read a file and prepare it as the original was. A row's cluster depends on that row alone."""
        dataset = self._read(source, sheet, progress)
        prepared = prepare(dataset.frame, self.recipe)
        unknown = prepared.unknown | _new_levels(dataset.frame, self.describing)
        return Clustering(
            **vars(self.place(prepared.X)), dataset=dataset, prepared=replace(prepared, unknown=unknown)
        )

    def _read(self, source: File | Frame, sheet: str | None, progress: Progress) -> Dataset:
        needed = list(dict.fromkeys(self.per.columns)) if self.per else self.recipe.columns
        described = [each.column for each in self.describing]
        if isinstance(source, File):
            table = read_like(io.BytesIO(source.content), self.reading, needed, sheet, progress)
            table = table.renamed(_spellings(list(table.frame), [*needed, *described]))
            dataset = judged(source.name, table.frame, table.columns, table)
        else:
            frame = source.frame.rename(columns=_spellings(list(source.frame), [*needed, *described]))
            dataset = judged(source.name, _as_read_before(frame, self.reading), judge_columns(frame))
        frame = dataset.frame
        if lacking := [name for name in needed if name not in frame]:
            raise InputError(_lacking(lacking, [name for name in frame if name not in needed]))
        if len(frame) >= FEW_ROWS and (empty := [name for name in needed if frame[name].isna().all()]):
            raise InputError(f"The file has no values in {quoted(empty)}, which the clusters were made from.")
        dataset = per_id(dataset, self.per) if self.per else dataset
        present = tuple(name for name in described if name in dataset.frame)
        frame = with_words(dataset.table, present) if dataset.table else dataset.frame
        return replace(dataset, frame=frame, features=tuple(self.recipe.columns), categories=present)


def kinds_of(recipe: Recipe, codes: Mapping[str, float] | None = None) -> tuple[ColumnOptions, ...]:
    """How to read a recipe's columns, where no more is known of the first file than its codes for missing."""
    missing = {name: (code,) for name, code in (codes or {}).items()}
    numbers = (ColumnOptions(m.name, "numbers", missing.get(m.name, ())) for m in recipe.measures)
    return (*numbers, *(ColumnOptions(c.name, "text") for c in recipe.categories))


def _as_read_before(frame: pd.DataFrame, reading: ReadOptions) -> pd.DataFrame:
    """A DataFrame's numbers are taken as they are, but for the first file's codes for missing."""
    coded = {
        column.name: column.missing for column in reading.columns if column.missing and column.name in frame
    }
    return frame.assign(**{name: frame[name].mask(frame[name].isin(codes)) for name, codes in coded.items()})


def _spellings(present: list[str], wanted: list[str]) -> dict[str, str]:
    """The file's name → the model's, where they differ only in case or spacing and nothing else could be meant."""

    def plain(name: str) -> str:
        return "".join(name.casefold().replace("_", " ").split())

    spare, absent = [n for n in present if n not in wanted], [n for n in wanted if n not in present]
    ours, theirs = [plain(name) for name in absent], [plain(name) for name in spare]
    return {
        spare[theirs.index(key)]: name
        for name, key in zip(absent, ours, strict=True)
        if theirs.count(key) == ours.count(key) == 1
    }


def _lacking(lacking: list[str], spare: list[str]) -> str:
    near = [found for name in lacking[:10] for found in get_close_matches(name, spare, 1)]
    hint = (
        f"Rename {quoted(near)} if that is meant." if near else f"It has {quoted(spare, 8)}." if spare else ""
    )
    return f"The file lacks {quoted(lacking, 10)}, which the clusters were made from. {hint}".strip()


def _new_levels(frame: pd.DataFrame, describing: Sequence[Levels]) -> dict[str, np.ndarray]:
    found = {}
    for known in describing:
        if known.column in frame:
            classes = as_classes(frame[known.column])
            found[known.column] = np.flatnonzero(~classes.isin(known.levels) & ~classes.isna())
    return {column: rows for column, rows in found.items() if len(rows)}


def surprises(assigned: Clustering) -> list[str]:
    """Sentences on what in a new file the model has not seen before."""
    sentences = []
    for column, rows in assigned.prepared.unknown.items():
        levels = assigned.dataset.frame[column].iloc[rows].unique()
        sentences.append(f"New categories in “{column}”, in {counted(len(rows), 'row')}: {listed(levels)}.")
    for column, rows in assigned.prepared.gaps.items():
        if 2 * len(rows) > len(assigned.dataset.frame):
            sentences.append(f"“{column}” is empty in most rows, so their clusters are less sure.")
    if capped := assigned.prepared.capped:
        n_rows = len(np.unique(np.concatenate([*capped.values()])))
        sentences.append(
            f"Values far outside the usual range were capped in {counted(n_rows, 'row')}: {quoted(capped)}."
        )
    far = assigned.prepared.rows[assigned.far] + 1
    if len(far):
        sentences.append(f"{counted(len(far), 'row')} far from every centre: row {listed(far)}.")
    return sentences
