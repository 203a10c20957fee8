"""One column, summed up for each cluster. Each array has one more entry at its end, for all rows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from kmeans.data import tails
from kmeans.data.scaling import Measure
from kmeans.results.clustering import Clustering
from kmeans.threads import by_column
from kmeans.wording import as_in_column, rounded, share, words_in

WILD = 4  # skewness
RARE, COMMON = 0.02, 0.1  # a class is left unshown if it is rare overall and common in no cluster
_RANKS = np.linspace(0.005, 0.995, 100)
_SCORES = [NormalDist().inv_cdf(rank) for rank in _RANKS]
_ADDS_UP = re.compile(
    r"amount|spen[dt]|revenue|sales|turnover|profit|purchases|orders|\bmnt|monetary|population|umsatz"
    r"|betrag|montant|importe|ventas|сумма|مبلغ|金额"
    r"|total\W*($|charge|cost|bill|value|pa[iy]|quantit|unit|item|sum)"  # total sulphur is no amount
)
_DOES_NOT = re.compile(
    r"%|\b(days?|age|years?|time|per|mean|avg|average|min|max|rate|ratio|score|index|price|limit)\b"
    r"|recency|percent|density|frequency"
)


@dataclass(frozen=True, eq=False)
class Summary:
    """A column of numbers. Only values that the file holds count: a filled gap is not one."""

    name: str
    clustered: bool  # or else it only describes
    means: np.ndarray
    medians: np.ndarray | None  # for a skewed column
    contrast: np.ndarray  # (k,) each cluster's offset from all rows, in deviations; by rank if skewed
    separation: float  # the share of its variation that lies between the clusters
    shares: np.ndarray | None  # (k,) of the total, for an amount
    compass: tuple[str, str] | None = None  # what low and high mean, for half of a place

    @property
    def typical(self) -> np.ndarray:
        return self.means if self.medians is None else self.medians

    @property
    def title(self) -> str:
        return self.name if self.medians is None else f"{self.name} (median)"

    @property
    def texts(self) -> list[str]:
        """The typical values, rounded for reading, with the digits that it takes to show their differences."""
        low, high = np.fmin.reduce(self.typical), np.fmax.reduce(self.typical)
        size = max(abs(low), abs(high))
        digits = int(np.clip(2 + np.ceil(np.log10(size / (high - low)) - 0.5), 3, 9)) if high > low else 3
        values = np.where(np.abs(self.typical) < 1e-7 * size, 0, self.typical) if low < 0 else self.typical
        return as_in_column((rounded(value, digits) for value in values), low, high)


@dataclass(frozen=True, eq=False)
class Rates:
    """A column of classes."""

    name: str
    clustered: bool
    levels: tuple[str, ...]
    rates: np.ndarray  # (k + 1, n_levels); NaN for a cluster with no value
    separation: float

    @property
    def yes(self) -> int | None:
        """Where the column is a yes or a no, the level that means yes."""
        words = [level.lower() for level in self.levels]
        for no, yes in (("0", "1"), ("false", "true"), ("no", "yes"), ("n", "y")):
            if sorted(words) == [no, yes]:
                return words.index(yes)
        return None

    def shown(self, most: int) -> list[int]:
        """The levels worth a line: a yes alone, or the commonest."""
        if self.yes is not None:
            return [self.yes]
        commonest = np.argsort(-self.rates[-1], kind="stable")
        telling = (self.rates[-1] >= RARE) | (self.rates >= COMMON).any(axis=0)
        return sorted([*commonest[telling[commonest]][:most].tolist()] or commonest[:1].tolist())

    def title(self, level: int) -> str:
        return self.name if level == self.yes else f"{self.name}: {self.levels[level]}"

    def texts(self, level: int) -> list[str]:
        return [share(rate) if np.isfinite(rate) else "–" for rate in self.rates[:, level]]

    def contrast(self, level: int) -> np.ndarray:
        overall = self.rates[-1, level]
        return np.nan_to_num(self.rates[:-1, level] - overall) / (np.sqrt(overall * (1 - overall)) or 1)


def rates_of(clustering: Clustering, name: str) -> Rates:
    table = clustering.cross_table(name)
    table = table.loc[:, table.sum() > 0]
    counts = np.vstack([table, table.sum()])
    with np.errstate(invalid="ignore"):
        rates = counts / counts.sum(axis=1, keepdims=True)
    impurities = counts.sum(axis=1) * (1 - np.nansum(rates**2, axis=1))
    separation = 1 - impurities[:-1].sum() / impurities[-1] if impurities[-1] else 0.0
    clustered = name in clustering.prepared.recipe.columns
    return Rates(name, clustered, tuple(table.columns), rates, max(0.0, float(separation)))


def summaries_of(clustering: Clustering, describing: Sequence[str]) -> tuple[Summary, ...]:
    """Of the clustered columns of numbers, and then of `describing`."""
    labels, measures = clustering.labels.astype(np.intp), clustering.prepared.recipe.measures
    members = [np.flatnonzero(labels == cluster) for cluster in range(clustering.k)]
    columns = [*((measure.name, measure) for measure in measures), *((name, None) for name in describing)]
    calls = [(clustering, labels, members, *column) for column in columns]
    return tuple(by_column(_summary, calls, len(labels)))


def _summary(
    clustering: Clustering, labels: np.ndarray, members: list[np.ndarray], name: str, measure: Measure | None
) -> Summary:
    values, k, clustered = clustering.values(name), clustering.k, measure is not None
    parts = [values[rows] for rows in members]
    if not (known := np.isfinite(values)).all():
        values, labels, parts = values[known], labels[known], [part[np.isfinite(part)] for part in parts]
    if len(values) == 0:
        return Summary(name, clustered, np.full(k + 1, np.nan), None, np.zeros(k), 0.0, None)
    places = clustering.prepared.recipe.places
    if any(name == place.longitude for place in places):
        return _longitudes(name, values, labels, k)

    totals, counts = np.array([part.sum() for part in parts]), np.array([len(part) for part in parts])
    means = np.append(totals / np.where(counts, counts, np.nan), totals.sum() / len(values))
    step = 1 + len(values) // tails.MOST_VALUES
    ordered = np.sort(values[::step])
    compass = ("south", "north") if any(name == place.latitude for place in places) else None
    skewed = len(values) >= 20 and not compass and _is_skewed(ordered, measure)
    # Where most values are 0, so are most medians, and the means tell more.
    if skewed and ordered[0] < ordered[len(ordered) // 2] < ordered[-1]:
        medians = np.array([_median(part) for part in (*parts, values)])
        scores = _normal_scores(values[::step], ordered)
        contrast = np.nan_to_num(_means(scores, labels[::step], k)[:-1] - scores.mean()) / scores.std()
        contrast *= np.sign(contrast) == np.sign(
            medians[:-1] - medians[-1]
        )  # never against the figures shown
        separation = _separation(scores, labels[::step], k)
    else:
        medians, deviation = None, values.std() if ordered[0] < ordered[-1] or np.ptp(values) else np.inf
        contrast = np.nan_to_num((means[:-1] - means[-1]) / deviation)
        separation = float(counts @ contrast**2 / len(values))
    shares = totals / totals.sum() if totals.sum() > 0 and _is_amount(name, ordered, skewed) else None
    return Summary(name, clustered, means, medians, contrast, min(1.0, separation), shares, compass)


def _means(values: np.ndarray, labels: np.ndarray, k: int) -> np.ndarray:
    with np.errstate(invalid="ignore"):
        return np.append(np.bincount(labels, values, k) / np.bincount(labels, minlength=k), values.mean())


def _median(values: np.ndarray) -> float:
    """By one selection, which NumPy does several times as fast as the three of its own median."""
    if len(values) == 0:
        return np.nan
    half = len(values) // 2
    parted = np.partition(values, half)
    return float(parted[half] if len(values) % 2 else (parted[:half].max() + parted[half]) / 2)


def _is_skewed(ordered: np.ndarray, measure: Measure | None) -> bool:
    """By a long tail or by wild values. Separate groups are better told by their means."""
    log_unit = measure.log_unit if measure and measure.caps else tails.choose_log(ordered)[1]
    return bool(log_unit or abs(tails.skewness(ordered)) > WILD)


def _normal_scores(values: np.ndarray, ordered: np.ndarray) -> np.ndarray:
    """Where each value's rank would lie in a normal distribution, with ties at their middle."""
    ranks = (ordered.searchsorted(values) + ordered.searchsorted(values, "right")) / (2 * len(ordered))
    return np.interp(ranks, _RANKS, _SCORES)


def _separation(values: np.ndarray, labels: np.ndarray, k: int) -> float:
    means = _means(values, labels, k)
    return float(np.square(means[labels] - means[-1]).mean() / (values.var() or 1))


def _longitudes(name: str, values: np.ndarray, labels: np.ndarray, k: int) -> Summary:
    """Means around the circle: between 179° and −179° lies 180°."""
    sines, cosines = np.sin(np.radians(values)), np.cos(np.radians(values))
    means = np.degrees(np.arctan2(_means(sines, labels, k), _means(cosines, labels, k)))
    offsets, apart = ((degrees - means[-1] + 180) % 360 - 180 for degrees in (values, means[:-1]))
    contrast = np.nan_to_num(apart / max(offsets.std(), 1e-9))
    return Summary(name, True, means, None, contrast, _separation(offsets, labels, k), None, ("west", "east"))


def named_as_amount(name: str) -> bool:
    return bool(_ADDS_UP.search(words_in(name)))


def _is_amount(name: str, ordered: np.ndarray, skewed: bool) -> bool:
    """Whether a total means something: by its name, or as a long tail of sizeable counts or sums of money."""
    if ordered[len(ordered) // 20] < 0 or _DOES_NOT.search(words_in(name)):
        return False
    return named_as_amount(name) or bool(
        skewed and ordered[-1 - len(ordered) // 20] > max(1000, 10 * ordered[0])
    )
