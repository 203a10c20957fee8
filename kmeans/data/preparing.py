"""From a table to the matrix that is clustered: gaps, scaling and categories."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from kmeans.core import LARGEST
from kmeans.data.dataset import as_classes
from kmeans.data.places import Place, find_places, on_earth
from kmeans.data.scaling import SCALINGS, Measure, learn_measure
from kmeans.errors import InputError
from kmeans.threads import by_column, in_parallel
from kmeans.wording import listed, quoted

MAX_LEVELS = 100
MAX_CELLS = 200_000_000


@dataclass(frozen=True)
class Category:
    """A column of classes, clustered as one 0-or-`weight` column for each level."""

    name: str
    levels: tuple[str, ...]  # commonest first; that one fills the gaps
    weight: float

    def __post_init__(self) -> None:
        if not 0 < len(self.levels) == len(set(self.levels)):
            raise InputError(f"The category “{self.name}” has no levels, or one twice.")
        if not 1e-300 <= self.weight < 1e300:
            raise InputError(f"The category “{self.name}” has a weight that cannot be used.")


@dataclass(frozen=True)
class Recipe:
    """Everything learnt from one table that is needed to prepare another in the same way."""

    scaling: str
    fill_gaps: bool
    measures: tuple[Measure, ...]
    categories: tuple[Category, ...]
    places: tuple[Place, ...] = ()  # pairs among the measures

    def __post_init__(self) -> None:
        _check_scaling(self.scaling)
        if not 0 < len(self.columns) == len(set(self.columns)):
            raise InputError("The preparation has no columns, or names one twice.")
        halves = [name for place in self.places for name in (place.latitude, place.longitude)]
        if sorted(halves) != sorted(m.name for m in self.measures if m.treatment == "place"):
            raise InputError("The preparation's places do not match its columns.")

    @property
    def columns(self) -> list[str]:
        return [measure.name for measure in self.measures] + [category.name for category in self.categories]

    @property
    def axes(self) -> list[Measure]:
        """One for each column of the matrix: the measures, a third for each place, then the levels."""
        axes = [*self.measures, *(place.axes[2] for place in self.places)]
        for place in self.places:
            for column, axis in zip(self.columns_of(place), place.axes, strict=True):
                axes[column] = axis
        levels = [
            Measure(f"{c.name} = {level}", 0, 0, 1 / c.weight) for c in self.categories for level in c.levels
        ]
        return axes + levels

    @property
    def sources(self) -> list[str]:
        """The table's column behind each column of the matrix."""
        names = [measure.name for measure in self.measures] + [place.latitude for place in self.places]
        return names + [category.name for category in self.categories for _ in category.levels]

    def columns_of(self, place: Place) -> list[int]:
        """Where the matrix holds a place's north, east and up."""
        north, east = map(self.columns.index, (place.latitude, place.longitude))
        return [north, east, len(self.measures) + self.places.index(place)]


@dataclass(frozen=True, eq=False)
class Prepared:
    recipe: Recipe
    X: np.ndarray  # (len(rows), len(recipe.axes))
    rows: np.ndarray  # the table's rows that take part
    gaps: dict[str, np.ndarray]  # column → the table's rows that have no value there
    unknown: dict[str, np.ndarray]  # column → the table's rows with a level that the recipe lacks
    capped: dict[str, np.ndarray] = field(default_factory=dict)  # column → the table's rows past its caps
    left_out: np.ndarray = field(default_factory=lambda: np.empty(0, int))  # the rows that the user left out

    @property
    def n_filled(self) -> int:
        return int(np.isin(self.rows, np.concatenate([*self.gaps.values()])).sum()) if self.gaps else 0


def learn_recipe(
    frame: pd.DataFrame,
    features: Sequence[str],
    categories: Collection[str],
    scaling: str,
    fill_gaps: bool = True,
    scalings: Mapping[str, str] | None = None,
    left_out: np.ndarray | None = None,
) -> Recipe:
    """`scalings` overrides `scaling` for single columns. `left_out` is True for rows that take no part."""
    if not features:
        raise InputError("No column is chosen for clustering.")
    chosen = dict.fromkeys(features, scaling) | dict(scalings or {})
    for name in set(chosen.values()):
        _check_scaling(name)
    if left_out is not None and left_out.any():
        frame = frame.loc[_kept(left_out), list(features)]
    numbers = {
        name: frame[name].to_numpy(dtype=float)
        for name in features
        if name not in categories and frame[name].dtype.kind in "iuf"
    }
    places = find_places({name: values for name, values in numbers.items() if chosen[name] == "auto"})
    halves = {
        name: Measure(name, degrees, treatment="place")
        for place in places
        for name, degrees in zip((place.latitude, place.longitude), place.center, strict=True)
    }

    def learn(name: str) -> Measure:
        return halves.get(name) or learn_measure(name, numbers[name], chosen[name])

    measures = by_column(learn, [(name,) for name in numbers], len(frame))
    # A category weighs as much as one average column of numbers, however many levels it has.
    variance = 1.0
    if numbers and scaling == "none" and categories:
        variances = frame[list(numbers)].var(ddof=0)
        variance = float(variances.where([chosen[name] == "none" for name in numbers], 1.0).mean())
    classes = [_learn_category(frame[name], variance or 1.0) for name in features if name not in numbers]
    return Recipe(scaling, fill_gaps, tuple(measures), tuple(classes), places)


def _check_scaling(scaling: str) -> None:
    if scaling not in SCALINGS:
        raise InputError(f"{scaling!r} is no known scaling. The scalings are {listed(SCALINGS)}.")


def _kept(left_out: np.ndarray) -> np.ndarray:
    if len(left_out) and left_out.all():
        raise InputError("Every row is left out, so there is nothing to cluster.")
    return ~left_out


def _learn_category(column: pd.Series, variance: float) -> Category:
    if not 0 < (n_levels := column.nunique()) <= MAX_LEVELS:
        raise InputError(
            f"The column “{column.name}” has {n_levels:,} different values. "
            f"To be clustered as categories it needs between 1 and {MAX_LEVELS}."
        )
    counts = as_classes(column).value_counts().sort_values(ascending=False, kind="stable")
    impurity = 1 - ((counts / counts.sum()) ** 2).sum()
    return Category(str(column.name), tuple(counts.index), float(np.sqrt(variance / (impurity or 1.0))))


def prepare(frame: pd.DataFrame, recipe: Recipe, left_out: np.ndarray | None = None) -> Prepared:
    if lacking := [name for name in recipe.columns if name not in frame]:
        raise InputError(f"The file lacks {quoted(lacking, 10)}, which the clusters were made from.")
    numbers = {m.name: _numbers(frame[m.name]) for m in recipe.measures}
    for place in recipe.places:  # half a place is none, and so is one that is not on the globe
        valid = on_earth(numbers[place.latitude], numbers[place.longitude])
        numbers |= {
            name: np.where(valid, numbers[name], np.nan) for name in (place.latitude, place.longitude)
        }
    classes = {c.name: as_classes(frame[c.name]) for c in recipe.categories}
    gaps = {name: np.flatnonzero(~np.isfinite(values)) for name, values in numbers.items()}
    gaps |= {name: np.flatnonzero(values.isna()) for name, values in classes.items()}
    left_out = np.zeros(len(frame), bool) if left_out is None else left_out
    rows = _rows_taking_part(left_out, gaps, recipe)
    if len(rows) * len(recipe.axes) > MAX_CELLS:
        raise InputError(f"These columns make more than {MAX_CELLS:,} cells. Cluster on fewer categories.")

    X, unknown = np.zeros((len(rows), len(recipe.axes))), {}
    capped = _fill_measures(X, recipe, numbers, rows, {name for name in numbers if len(gaps[name])})
    offset = len(recipe.measures) + len(recipe.places)
    for category in recipe.categories:
        values = classes[category.name]
        places = np.append(pd.Index(category.levels).get_indexer(values.categories), 0)[values.codes][rows]
        X[np.flatnonzero(places >= 0), offset + places[places >= 0]] = category.weight
        unknown[category.name] = rows[places < 0]
        offset += len(category.levels)
    X.flags.writeable = False
    return Prepared(recipe, X, rows, _not_empty(gaps), _not_empty(unknown), capped, np.flatnonzero(left_out))


def _fill_measures(
    X: np.ndarray, recipe: Recipe, numbers: dict[str, np.ndarray], rows: np.ndarray, gappy: set[str]
) -> dict[str, np.ndarray]:
    """Write the measures and places into `X`, and return the rows that were capped in each column."""

    def fill_block(first: int) -> dict[str, np.ndarray]:  # so that writing across the rows stays in cache
        block, capped = slice(first, first + block_size), {}
        for index, measure in enumerate(recipe.measures):
            values = numbers[measure.name]
            values = values[block if len(rows) == len(values) else rows[block]]
            if measure.name in gappy:
                values = np.where(np.isfinite(values), values, measure.median)
            if measure.caps:
                written, values = values, measure.cap(values.astype(float, copy=False))
                capped[measure.name] = rows[block][written != values]
            X[block, index] = scaled = measure.scale(values)
            if not float(max(-scaled.min(), scaled.max())) <= LARGEST:
                raise InputError(f"The column “{measure.name}” holds a value that is too large to square.")
        for place in recipe.places:
            columns = recipe.columns_of(place)
            X[block, columns], far = place.scale(X[block, columns[0]], X[block, columns[1]])
            capped[place.latitude] = capped[place.longitude] = rows[block][far]
        return capped

    block_size = 16_384
    blocks = in_parallel(fill_block, [(first,) for first in range(0, len(rows), block_size)])
    return _not_empty({name: np.concatenate([block[name] for block in blocks]) for name in blocks[0]})


def _numbers(column: pd.Series) -> np.ndarray:
    if column.dtype.kind not in "iuf" and column.notna().any():
        raise InputError(f"The column “{column.name}” should hold numbers, but it holds text.")
    return (
        column.to_numpy(dtype=float, na_value=np.nan) if column.dtype.kind not in "iuf" else column.to_numpy()
    )


def _rows_taking_part(left_out: np.ndarray, gaps: dict[str, np.ndarray], recipe: Recipe) -> np.ndarray:
    """A row with no measurement at all never takes part. One with some gaps does if they are filled."""
    names = [m.name for m in recipe.measures] if recipe.fill_gaps and recipe.measures else recipe.columns
    n_gaps = np.zeros(len(left_out), np.int16)
    for name in names:
        n_gaps[gaps[name]] += 1
    rows = np.flatnonzero((n_gaps < (len(names) if recipe.fill_gaps else 1)) & _kept(left_out))
    if len(rows) == 0:
        raise InputError("Every row has a gap in the chosen columns. Fill the gaps, or choose other columns.")
    return rows


def _not_empty(rows_by_column: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    return {name: rows for name, rows in rows_by_column.items() if len(rows)}
