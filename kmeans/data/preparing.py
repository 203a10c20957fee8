"""From a table to the matrix that is clustered: gaps, scaling and categories."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from kmeans.core import LARGEST
from kmeans.data.dataset import as_classes
from kmeans.errors import InputError
from kmeans.threads import in_parallel
from kmeans.wording import quoted

SCALINGS = {"none": "None", "standard": "Standardise", "robust": "Robust", "log": "Log, then standardise"}
MAX_LEVELS = 100
MAX_CELLS = 200_000_000


@dataclass(frozen=True)
class Measure:
    """A column of numbers, clustered as (value − middle) / spread, after a log if it has a `log_unit`."""

    name: str
    median: float  # fills the gaps
    middle: float = 0.0
    spread: float = 1.0
    log_unit: float = 0.0

    def scale(self, values: np.ndarray) -> np.ndarray:
        if self.log_unit:  # defined at zero and below, and the same in any unit
            values = np.sign(values) * np.log1p(np.abs(values) / self.log_unit)
        return (values - self.middle) / self.spread

    def unscale(self, scaled: np.ndarray) -> np.ndarray:
        values = scaled * self.spread + self.middle
        return np.sign(values) * np.expm1(np.abs(values)) * self.log_unit if self.log_unit else values


@dataclass(frozen=True)
class Category:
    """A column of classes, clustered as one 0-or-`weight` column for each level."""

    name: str
    levels: tuple[str, ...]  # commonest first; that one fills the gaps
    weight: float


@dataclass(frozen=True)
class Recipe:
    """Everything learnt from one table that is needed to prepare another in the same way."""

    scaling: str
    fill_gaps: bool
    measures: tuple[Measure, ...]
    categories: tuple[Category, ...]

    @property
    def columns(self) -> list[str]:
        return [measure.name for measure in self.measures] + [category.name for category in self.categories]

    @property
    def axes(self) -> list[Measure]:
        """One for each column of the matrix."""
        levels = [
            Measure(f"{c.name} = {level}", 0, 0, 1 / c.weight) for c in self.categories for level in c.levels
        ]
        return [*self.measures, *levels]


@dataclass(frozen=True, eq=False)
class Prepared:
    recipe: Recipe
    X: np.ndarray  # (len(rows), len(recipe.axes))
    rows: np.ndarray  # the table's rows that take part
    gaps: dict[str, np.ndarray]  # column → the table's rows that have no value there
    unknown: dict[str, np.ndarray]  # column → the table's rows with a level that the recipe lacks

    @property
    def n_filled(self) -> int:
        return int(np.isin(self.rows, np.concatenate([*self.gaps.values()])).sum()) if self.gaps else 0


def learn_recipe(
    frame: pd.DataFrame,
    features: Sequence[str],
    categories: Collection[str],
    scaling: str,
    fill_gaps: bool = True,
) -> Recipe:
    if not features:
        raise InputError("No column is chosen for clustering.")
    numeric = [name for name in features if name not in categories and frame[name].dtype.kind in "iuf"]
    measures = in_parallel(_learn_measure, [(frame[name], scaling) for name in numeric])
    # A category weighs as much as one average column of numbers, however many levels it has.
    variance = (
        float(frame[numeric].var(ddof=0).mean()) if numeric and scaling == "none" and categories else 1.0
    )
    classes = [_learn_category(frame[name], variance or 1.0) for name in features if name not in numeric]
    return Recipe(scaling, fill_gaps, tuple(measures), tuple(classes))


def _learn_measure(column: pd.Series, scaling: str) -> Measure:
    name, values = str(column.name), column.to_numpy(dtype=float)
    values = values[np.isfinite(values)]
    if len(values) == 0:
        raise InputError(f"The column “{name}” has no numbers, so it cannot be clustered.")
    values.sort()  # quicker than one selection for each quantile, and the sums no longer depend on row order
    size = max(-values[0], values[-1])
    if size > LARGEST or 0 < size < 1 / LARGEST:
        raise InputError(f"The column “{name}” reaches {size:g}, which cannot be squared. Use another unit.")
    median = _quantile(values, 0.5)
    if scaling == "none":
        return Measure(name, median)
    if values[0] == values[-1]:
        return Measure(name, median, median)
    if scaling == "robust":
        return Measure(
            name, median, median, _quantile(values, 0.75) - _quantile(values, 0.25) or float(values.std())
        )
    log_unit = float(np.median(np.abs(values[values != 0]))) if scaling == "log" else 0.0
    if log_unit:
        values = Measure(name, median, log_unit=log_unit).scale(values)
    return Measure(name, median, float(values.mean()), float(values.std()) or 1.0, log_unit)


def _quantile(ordered: np.ndarray, fraction: float) -> float:
    below, part = divmod(fraction * (len(ordered) - 1), 1)
    return float(np.interp(part, [0, 1], ordered[[int(below), min(int(below) + 1, len(ordered) - 1)]]))


def _learn_category(column: pd.Series, variance: float) -> Category:
    if not 0 < (n_levels := column.nunique()) <= MAX_LEVELS:
        raise InputError(
            f"The column “{column.name}” has {n_levels:,} different values. "
            f"To be clustered as categories it needs between 1 and {MAX_LEVELS}."
        )
    counts = as_classes(column).value_counts().sort_values(ascending=False, kind="stable")
    impurity = 1 - ((counts / counts.sum()) ** 2).sum()
    return Category(str(column.name), tuple(counts.index), float(np.sqrt(variance / (impurity or 1.0))))


def prepare(frame: pd.DataFrame, recipe: Recipe) -> Prepared:
    if lacking := [name for name in recipe.columns if name not in frame]:
        raise InputError(f"The file lacks {quoted(lacking, 10)}, which the clusters were made from.")
    numbers = {m.name: _numbers(frame[m.name]) for m in recipe.measures}
    classes = {c.name: as_classes(frame[c.name]) for c in recipe.categories}
    gaps = {name: np.flatnonzero(~np.isfinite(values)) for name, values in numbers.items()}
    gaps |= {name: np.flatnonzero(values.isna()) for name, values in classes.items()}
    rows = _rows_taking_part(len(frame), gaps, recipe)
    if len(rows) * len(recipe.axes) > MAX_CELLS:
        raise InputError(f"These columns make more than {MAX_CELLS:,} cells. Cluster on fewer categories.")

    X, unknown = np.zeros((len(rows), len(recipe.axes))), {}

    def fill_block(first: int) -> None:  # a block at a time, so that writing across the rows stays in cache
        block = slice(first, first + block_size)
        for index, measure in enumerate(recipe.measures):
            values = numbers[measure.name][block if len(rows) == len(frame) else rows[block]]
            if len(gaps[measure.name]):
                values = np.where(np.isfinite(values), values, measure.median)
            X[block, index] = scaled = measure.scale(values)
            if not max(-scaled.min(), scaled.max()) <= LARGEST:
                raise InputError(f"The column “{measure.name}” holds a value that is too large to square.")

    block_size = 16_384
    in_parallel(fill_block, [(first,) for first in range(0, len(rows), block_size)])
    offset = len(recipe.measures)
    for category in recipe.categories:
        values = classes[category.name]
        places = np.append(pd.Index(category.levels).get_indexer(values.categories), 0)[values.codes][rows]
        X[np.flatnonzero(places >= 0), offset + places[places >= 0]] = category.weight
        unknown[category.name] = rows[places < 0]
        offset += len(category.levels)
    X.flags.writeable = False
    return Prepared(recipe, X, rows, _not_empty(gaps), _not_empty(unknown))


def _numbers(column: pd.Series) -> np.ndarray:
    if column.dtype.kind not in "iuf" and column.notna().any():
        raise InputError(f"The column “{column.name}” should hold numbers, but it holds text.")
    return (
        column.to_numpy(dtype=float, na_value=np.nan) if column.dtype.kind not in "iuf" else column.to_numpy()
    )


def _rows_taking_part(n_rows: int, gaps: dict[str, np.ndarray], recipe: Recipe) -> np.ndarray:
    """A row with no measurement at all never takes part. One with some gaps does if they are filled."""
    names = [m.name for m in recipe.measures] if recipe.fill_gaps and recipe.measures else recipe.columns
    n_gaps = np.zeros(n_rows, np.int16)
    for name in names:
        n_gaps[gaps[name]] += 1
    rows = np.flatnonzero(n_gaps < (len(names) if recipe.fill_gaps else 1))
    if len(rows) == 0:
        raise InputError("Every row has a gap in the chosen columns. Fill the gaps, or choose other columns.")
    return rows


def _not_empty(rows_by_column: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    return {name: rows for name, rows in rows_by_column.items() if len(rows)}
