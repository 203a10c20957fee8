"""Which k to hand in: the natural clusters where they are usable, and otherwise the most useful segments."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

from kmeans.core.checks import as_points, distinct_rows
from kmeans.core.fitting import fit
from kmeans.data.tails import SMALL_SHARE, fewest_rows
from kmeans.progress import Progress, stage
from kmeans.selection.sampling import sample_rows
from kmeans.selection.stability import stability_of
from kmeans.wording import share

MOST_ROWS, MOST_CELLS = 3000, 60_000  # in the sample
EFFORT, N_RESAMPLES = 0.3, 6
USUAL, LARGEST_K = range(3, 7), 8  # numbers of segments that people work with, and the table's end
MOST_SHARE = 0.85  # of the rows in one segment
HANDY_SHARE = 0.05  # of the rows in the smallest segment, where that can be had
STABLE = 0.75  # Hennig's mark of a valid cluster
WORTHWHILE = 0.05  # of the variation, that one more segment must explain
TELLING = 1 / 3  # of the variation, that natural clusters must explain if one holds nearly all rows
ROWS_A_SEGMENT = 4  # on average, for more than two

# Why the natural clusters are, or are not, what is recommended.
Ground = Literal["natural", "no clusters", "outliers", "lopsided", "alike"]


@dataclass(frozen=True)
class Option:
    """One k, as judged on the sample."""

    k: int
    smallest: float  # shares of the rows
    largest: float
    stability: float  # the mean over its segments
    explained: float  # share of the variation
    n_tiny: int  # segments of a few outliers

    @property
    def usable(self) -> bool:
        return self.n_tiny == 0 and self.largest <= MOST_SHARE


@dataclass(frozen=True)
class Recommendation:
    k: int
    ground: Ground
    natural_k: int  # the verdict's, with 1 for none
    options: tuple[Option, ...] = ()  # those that were weighed; `with_table` adds the rest
    faint: bool = False  # the verdict is not confident

    @property
    def natural(self) -> bool:
        return self.ground == "natural"

    @property
    def sentence(self) -> str:
        if self.ground == "natural":
            return f"The rows {'show faint signs of' if self.faint else 'form'} {self.k} natural clusters."
        if self.ground == "alike":
            return "The rows are all alike, so they stay in one cluster."
        finding = {
            "no clusters": "There are no natural clusters",
            "outliers": f"The natural split in {self.natural_k} spends a cluster on a few outliers",
            "lopsided": f"The natural split in {self.natural_k} leaves nearly all rows together",
        }[self.ground]
        if self.k == 1:
            return f"{finding}, and other splits only set outliers apart, so the rows stay in one cluster."
        chosen = next(option for option in self.options if option.k == self.k)
        return (
            f"{finding}, so {self.k} segments are recommended: "
            f"they explain about {share(chosen.explained)} of the variation."
        )

    def table(self) -> pd.DataFrame:
        """By k: the smallest segment's share of the rows, stability, and the share of variation explained."""
        lines = [(option.k, option.smallest, option.stability, option.explained) for option in self.options]
        return pd.DataFrame(lines, columns=["k", "smallest", "stability", "explained"]).set_index("k")


def recommend(
    X: np.ndarray,
    natural_k: int,
    labels: np.ndarray | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Recommendation:
    """`labels` are the verdict's, one for each row. Without them, k-means stands in."""
    X, report = as_points(X), stage(progress, 0, 1)
    if len(distinct_rows(X, 2)) == 1:
        return Recommendation(1, "alike", natural_k)
    sample, (ground, n_groups) = _sample(X, seed), _judge_natural(X, natural_k, labels, seed)
    if ground == "natural":
        return Recommendation(natural_k, ground, natural_k)

    top, options = len(distinct_rows(sample, LARGEST_K)), []
    most = min(top, max(2, len(X) // ROWS_A_SEGMENT))
    for ks in (range(2, USUAL.stop), range(USUAL.stop, LARGEST_K + 1)):
        for k in (k for k in ks if k <= most):
            report(k / LARGEST_K)
            options.append(_weigh(sample, k, seed))
        if any(option.usable for option in options):
            break
    # The k that was turned down cannot come back as the remedy.
    candidates = [option for option in options if option.k != natural_k]
    fits_groups = any(option.k == n_groups and option.usable for option in candidates)
    k = n_groups if fits_groups else _choose(candidates, options)
    return Recommendation(k, ground, natural_k, tuple(options))


def with_table(
    X: np.ndarray, recommendation: Recommendation, seed: int = 0, progress: Progress | None = None
) -> Recommendation:
    """The same recommendation, with k-means' option for each k from 2 to 8."""
    sample, report = _sample(as_points(X), seed), stage(progress, 0, 1)
    options = {option.k: option for option in recommendation.options}
    for k in range(2, len(distinct_rows(sample, LARGEST_K)) + 1):
        report(k / LARGEST_K)
        options[k] = options.get(k) or _weigh(sample, k, seed)
    return replace(recommendation, options=tuple(options[k] for k in sorted(options)))


def _sampled(X: np.ndarray, seed: int) -> np.ndarray:
    return sample_rows(len(X), min(MOST_ROWS, max(300, MOST_CELLS // X.shape[1])), seed)


def _sample(X: np.ndarray, seed: int) -> np.ndarray:
    return as_points(X[_sampled(X, seed)])


def _segment(sample: np.ndarray, k: int, seed: int) -> np.ndarray:
    return fit(sample, k, np.random.default_rng(seed), effort=EFFORT).labels


def _explained(X: np.ndarray, labels: np.ndarray) -> float:
    centred = X - X.mean(axis=0)
    parts = (centred[labels == cluster] for cluster in np.unique(labels))
    between = sum(len(part) * np.square(part.mean(axis=0)).sum() for part in parts)
    return float(between / (np.square(centred).sum() or 1))


def _judge_natural(X: np.ndarray, k: int, labels: np.ndarray | None, seed: int) -> tuple[Ground, int]:
    """Also how many of the natural clusters are more than a few outliers."""
    if k == 1:
        return "no clusters", 1
    rows = _sampled(X, seed)
    sampled = _segment(as_points(X[rows]), k, seed) if labels is None else labels[rows]
    sizes = np.bincount(sampled if labels is None else labels, minlength=k)
    n_rows = int(sizes.sum())
    # Among many clusters each is small, and 30 rows that keep together are a group in any table.
    fewest = min(fewest_rows(n_rows), max(3, int(10 * SMALL_SHARE * n_rows / k)))
    n_groups = int((sizes >= fewest).sum())
    if sizes.min() < min(fewest, max(30, n_rows // 200)) or n_groups < 2:
        return "outliers", n_groups
    if sizes.max() > MOST_SHARE * n_rows and _explained(X[rows], sampled) < TELLING:
        return "lopsided", n_groups
    return "natural", n_groups


def _weigh(sample: np.ndarray, k: int, seed: int) -> Option:
    labels = _segment(sample, k, seed)
    sizes = np.bincount(labels, minlength=k)
    return Option(
        k,
        smallest=float(sizes.min() / len(sample)),
        largest=float(sizes.max() / len(sample)),
        stability=float(stability_of(sample, labels, k, seed=seed, n_resamples=N_RESAMPLES).mean()),
        explained=_explained(sample, labels),
        n_tiny=int((sizes < fewest_rows(len(sample))).sum()),
    )


def _choose(candidates: list[Option], options: list[Option]) -> int:
    """The most segments that are handy, stable and each worth having. Failing that, the steadiest."""
    usable = [option for option in candidates if option.usable]
    if not usable:
        splits = [option for option in candidates if option.k - option.n_tiny >= 2]
        return min(splits, key=lambda option: (option.n_tiny, option.k)).k if splits else 1
    usual = [option for option in usable if option.k in USUAL] or usable
    handy = [option for option in usual if option.smallest >= HANDY_SHARE] or usual
    explained = {1: 0.0} | {option.k: option.explained for option in options}
    good = [
        option.k
        for option in handy
        if option.stability >= STABLE and option.explained - explained[option.k - 1] >= WORTHWHILE
    ]
    return max(good) if good else max(handy, key=lambda option: option.stability).k
