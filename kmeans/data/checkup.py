"""What a user should know about the columns before trusting the clusters."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from kmeans.data.leaving import Condition
from kmeans.data.preparing import Prepared
from kmeans.data.scaling import Measure, learn_measure
from kmeans.threads import by_column
from kmeans.wording import counted, isolated, listed, quoted, share

N_BARS = 16
ALIKE = 0.95  # the correlation from which two columns nearly repeat each other
FEWEST_ROWS = 15  # with fewer, chance alone can reach that
FAR, GAP = 5.0, 1.0  # deviations from the mean, and from the nearest ordinary value


@dataclass(frozen=True)
class Repeated:
    """Columns that say nearly the same, and so give it more weight."""

    columns: tuple[str, ...]
    correlation: float  # the weakest with the first column, without its sign

    def __str__(self) -> str:
        times = "twice" if len(self.columns) == 2 else f"{len(self.columns)} times"
        return (
            f"{quoted(map(isolated, self.columns))} nearly repeat each other (correlation "
            f"{self.correlation:.2f}), so what they measure counts {times}. One of them would do."
        )


@dataclass(frozen=True)
class FarValues:
    """Values far outside the rest of their column, on one side. `condition` picks out their rows."""

    column: str
    rows: tuple[int, ...]  # the table's, from the farthest on
    values: tuple[float, ...]
    nearest: float  # the ordinary value next to them
    condition: Condition
    names: tuple[str, ...] = ()  # of the first rows, where rows have names

    def __str__(self) -> str:
        side, end = ("above", "highest") if self.values[0] > self.nearest else ("below", "lowest")
        names = [*map(isolated, self.names), *(f"row {row + 1:,}" for row in self.rows[len(self.names) :])]
        cells = (f"{_short(value)} ({name})" for value, name in zip(self.values, names, strict=True))
        return (
            f"“{isolated(self.column)}” has {counted(len(self.rows), 'value')} far {side} the rest: "
            f"{listed(cells, 4)}. The next {end} is {_short(self.nearest)}."
        )


def _short(value: float) -> str:
    """Enough digits to find the cell by, and never 1.908333333."""
    return f"{value:.{max(6, len(f'{abs(value):.0f}') + 2)}g}"


def unit_columns(prepared: Prepared) -> np.ndarray:
    """(n_sampled, n_measures) whose dot products are correlations. Where those would mislead, a column is 0."""
    measures, X = prepared.recipe.measures, prepared.X
    sample = X[:: 1 + len(X) // max(300, 200_000 // X.shape[1]), : len(measures)]
    sample = sample - sample.mean(axis=0)
    # Two columns of mostly zeros would seem alike for sharing one row.
    varied = (sample != np.median(sample, axis=0)).sum(axis=0) >= FEWEST_ROWS // 2
    placed = np.array([measure.treatment == "place" for measure in measures], bool)
    sample /= np.linalg.norm(sample, axis=0).clip(1e-300)
    return sample * (varied & ~placed & (len(X) >= FEWEST_ROWS))


def repeated_columns(prepared: Prepared) -> list[Repeated]:
    measures, sample = prepared.recipe.measures, unit_columns(prepared)
    correlations, free, found = np.abs(sample.T @ sample), np.ones(len(measures), bool), []
    for first in range(len(measures)):
        group = np.flatnonzero(free & (correlations[first] >= ALIKE))
        if free[first] and len(group) > 1:
            names = tuple(measures[column].name for column in group)
            found.append(Repeated(names, min(1.0, float(correlations[first, group].min()))))
            free[group] = False
    return sorted(found, key=lambda repeated: -repeated.correlation)


def far_values(frame: pd.DataFrame, prepared: Prepared) -> list[FarValues]:
    """Judged on Automatic's scale, whatever the scaling, so that a long tail is no finding. The farthest first."""

    def look(measure: Measure) -> list[tuple[float, FarValues]]:
        values = frame[measure.name].to_numpy(dtype=float)
        values = values if len(values) == len(prepared.rows) else values[prepared.rows]
        if not np.isfinite(values).any():
            return []
        automatic = measure if measure.caps else learn_measure(measure.name, values, "auto")
        return [found for side in (-1, 1) for found in _far_side(automatic, values, prepared.rows, side)]

    measures = [(m,) for m in prepared.recipe.measures if m.treatment != "place"]
    found = [pair for pairs in by_column(look, measures, len(frame)) for pair in pairs]
    return [finding for _, finding in sorted(found, key=lambda pair: -pair[0])]


def _far_side(
    measure: Measure, values: np.ndarray, rows: np.ndarray, side: int
) -> list[tuple[float, FarValues]]:
    assert measure.caps
    if not measure.n_capped[side > 0]:
        return []
    outward, cap = side * values, side * measure.caps[side > 0]
    past = np.flatnonzero(outward > cap)
    past = past[np.argsort(outward[past], kind="stable")]
    steps = side * np.append(outward.max(where=outward <= cap, initial=-np.inf), outward[past])
    scaled = side * measure.scale(steps)
    breaks = np.flatnonzero((scaled[1:] > FAR - GAP) & (np.diff(scaled) > GAP))
    if len(breaks) == 0 or scaled[-1] < FAR:
        return []
    far = past[breaks[0] :][::-1]
    condition = Condition(measure.name, ">=" if side > 0 else "<=", float(values[far[-1]]))
    cells = tuple(rows[far].tolist()), tuple(values[far].tolist())
    return [(scaled[-1], FarValues(measure.name, *cells, float(steps[breaks[0]]), condition))]


def histogram(column: pd.Series) -> list[int]:
    """Bar heights for a glance: bins for numbers, the commonest levels for text."""
    column = column.iloc[:: 1 + len(column) // 20_000]
    if column.dtype.kind not in "iuf":
        return column.value_counts().head(N_BARS).tolist()
    values = column.to_numpy(dtype=float)
    values = values[np.isfinite(values)] / 2  # halved, so that the range cannot overflow
    if len(values) == 0:
        return []
    bins = (values - values.min()) / (np.ptp(values) or 1) * (N_BARS - 1e-9)
    return np.bincount(bins.astype(int), minlength=N_BARS).tolist()


def imbalances(prepared: Prepared) -> list[str]:
    """Sentences on one column, or a few rows, that would decide the clusters alone."""
    X, recipe = prepared.X, prepared.recipe
    mean, by_column, by_row = np.einsum("ij->j", X) / len(X), np.zeros(X.shape[1]), np.empty(len(X))
    step = max(1, 100_000 // X.shape[1])
    for first in range(0, len(X), step):
        squares = np.square(X[first : first + step] - mean)
        by_column += np.einsum("ij->j", squares)
        by_row[first : first + step] = np.einsum("ij->i", squares)
    total, sentences = by_row.sum(), []
    if total == 0:
        return []

    widest = int(by_column.argmax())
    n_columns = len(recipe.columns) - len(recipe.places)
    ruling = n_columns > 1 and by_column[widest] / total > (0.9 if n_columns == 2 else 0.7)
    if ruling and recipe.axes[widest].treatment != "place":
        automatic = all(measure.caps for measure in recipe.measures)
        why = (
            "The other columns hardly vary." if automatic else "Standardising gives each column an equal say."
        )
        sentences.append(
            f"“{isolated(recipe.axes[widest].name)}” holds {share(by_column[widest] / total)} of the spread, "
            f"so it would decide the clusters alone. {why}"
        )
    # A row is an outlier if it lies much farther out than nearly all others; it matters if it rivals a column.
    far = by_row > 16 * np.quantile(by_row[:: 1 + len(X) // 50_000], 0.9, method="lower")
    if 0 < far.sum() <= max(2, 0.02 * len(X)) and by_row[far].sum() / total > min(
        0.2, 0.5 / len(recipe.columns)
    ):
        worst = int(by_row.argmax())
        column = recipe.axes[int(np.abs(X[worst] - mean).argmax())].name
        where = f"row {prepared.rows[worst] + 1:,}, in “{isolated(column)}”"
        sentences.append(
            f"{share(by_row[far].sum() / total)} of the spread comes from {counted(int(far.sum()), 'outlier')} "
            f"({'the farthest is ' if far.sum() > 1 else ''}{where}), and outliers can take "
            f"a cluster for themselves.{'' if recipe.scaling == 'auto' else ' Automatic scaling pulls them in.'}"
        )
    return sentences
