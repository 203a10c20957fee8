"""How one column of numbers is scaled."""

from dataclasses import dataclass, replace
from math import isfinite
from typing import Literal

import numpy as np

from kmeans.core import LARGEST
from kmeans.data import tails
from kmeans.errors import InputError
from kmeans.wording import as_in_column, rounded

SCALINGS = {
    "auto": "Automatic",
    "none": "None",
    "standard": "Standardise",
    "robust": "Robust",
    "log": "Log, then standardise",
}
Treatment = Literal["none", "standard", "robust", "log", "tail", "place", "scaled"]
_WORDS: dict[Treatment, tuple[str, str]] = {
    "none": ("As it is", "Used as it is"),
    "standard": ("Standardised", "Standardised"),
    "robust": ("Robust", "Scaled by its median and interquartile range"),
    "log": ("Log", "Put on a log scale, then standardised"),
    "tail": ("Log", "Put on a log scale to shorten its long tail, then standardised"),
    "place": ("Place", "Compared by distance on the globe, as one place"),
    "scaled": ("Scaled", "Scaled as the saved model says"),
}
FARTHEST = 4.0  # scaled units from the mean that Automatic lets a column reach


@dataclass(frozen=True)
class Measure:
    """A column of numbers. It is capped, logged if it has a `log_unit`, then (value − middle) / spread."""

    name: str
    median: float  # fills the gaps
    middle: float = 0.0
    spread: float = 1.0
    log_unit: float = 0.0
    log_origin: float = 0.0
    caps: tuple[float, float] | None = None  # in the file's units
    n_capped: tuple[int, int] = (0, 0)  # values below and above the caps, among those learnt from
    treatment: Treatment = "scaled"

    def __post_init__(self) -> None:
        low, high = self.caps or (0, 0)
        numbers = (self.median, self.middle, self.spread, self.log_unit, self.log_origin, low, high)
        if not all(map(isfinite, numbers)) or self.spread <= 0 or self.log_unit < 0 or low > high:
            raise InputError(f"The scaling of “{self.name}” holds a number that cannot be used.")

    def cap(self, values: np.ndarray) -> np.ndarray:
        return np.clip(values, *self.caps) if self.caps else values

    def scale(self, values: np.ndarray) -> np.ndarray:
        if self.log_unit:
            values = tails.signed_log(values - self.log_origin if self.log_origin else values, self.log_unit)
        return (values - self.middle) / self.spread

    def unscale(self, scaled: np.ndarray) -> np.ndarray:
        values = scaled * self.spread + self.middle
        if not self.log_unit:
            return values
        return np.sign(values) * np.expm1(np.abs(values)) * self.log_unit + self.log_origin

    @property
    def title(self) -> str:
        """The treatment in a word or two, for the table of columns."""
        return _WORDS[self.treatment][0] + (", capped" if any(self.n_capped) else "")

    @property
    def sentence(self) -> str:
        low, high = self.caps or (0, 0)
        ends = as_in_column(map(rounded, (low, high)), self.median, self.median)
        capped = [
            f" {count:,} {'value' if count == 1 else 'values'} {side} {end} counted as {end}."
            for count, side, end in zip(self.n_capped, ("below", "above"), ends, strict=True)
            if count
        ]
        return f"{_WORDS[self.treatment][1]}.{''.join(capped)}"


def learn_measure(name: str, values: np.ndarray, scaling: str) -> Measure:
    values = values[np.isfinite(values)]
    if len(values) == 0:
        raise InputError(f"The column “{name}” has no numbers, so it cannot be clustered.")
    values.sort()  # quicker than one selection for each quantile, and the sums no longer depend on row order
    size = max(-values[0], values[-1])
    if size > LARGEST or 0 < size < 1 / LARGEST:
        raise InputError(f"The column “{name}” reaches {size:g}, which cannot be squared. Use another unit.")
    median = _quantile(values, 0.5)
    if scaling == "none":
        return Measure(name, median, treatment="none")
    if values[0] == values[-1]:
        caps = (median, median) if scaling == "auto" else None  # it has no unit in which to weigh a change
        return Measure(name, median, median, caps=caps, treatment="standard")
    if scaling == "auto":
        return _automatic(name, values, median)
    if scaling == "robust":
        spread = _quantile(values, 0.75) - _quantile(values, 0.25) or float(values.std())
        return Measure(name, median, median, spread, treatment="robust")
    log_unit = float(np.median(np.abs(values[values != 0]))) if scaling == "log" else 0.0
    if log_unit:
        values = tails.signed_log(values, log_unit)
    middle, spread = float(values.mean()), float(values.std()) or 1.0
    return Measure(name, median, middle, spread, log_unit, treatment="log" if log_unit else "standard")


def _automatic(name: str, ordered: np.ndarray, median: float) -> Measure:
    sketch = tails.sketch(ordered, tails.MOST_VALUES)
    origin, unit = tails.choose_log(ordered)
    logged = Measure(name, median, log_unit=unit, log_origin=origin, treatment="tail" if unit else "standard")
    if sketch[0] == sketch[-1]:  # it missed the very few values that differ
        sketch = ordered
    low, high = logged.unscale(np.array(tails.fences(logged.scale(sketch)))).clip(-LARGEST, LARGEST).tolist()
    n_capped = int(ordered.searchsorted(low)), len(ordered) - int(ordered.searchsorted(high, "right"))
    values = logged.scale(sketch.clip(low, high))
    middle = float(values.mean())
    # Standardising would throw the few rows of a column of mostly zeros far out, into a cluster of their own.
    spread = max(float(values.std()), float(max(middle - values[0], values[-1] - middle)) / FARTHEST)
    return replace(logged, middle=middle, spread=spread or 1.0, caps=(low, high), n_capped=n_capped)


def _quantile(ordered: np.ndarray, fraction: float) -> float:
    below, part = divmod(fraction * (len(ordered) - 1), 1)
    return float(np.interp(part, [0, 1], ordered[[int(below), min(int(below) + 1, len(ordered) - 1)]]))
