"""Experiments on starts: many seeds, k-means++ pick by pick, and what makes two programs differ."""

from dataclasses import dataclass

import numpy as np

from kmeans.core.checks import NO_WEIGHTS, require_distinct
from kmeans.core.distances import distances
from kmeans.core.fitting import best_fit, fit, reaches
from kmeans.core.starts import STARTS, choose_start, plus_plus_rows, squared_to_nearest
from kmeans.core.tracing import Run
from kmeans.progress import Progress, stage

MOST_SEEDS, FEWEST_SEEDS = 100, 5
SURVEY_ROWS, SURVEY_CELLS = 20_000, 500_000  # up to which every seed is run


@dataclass(frozen=True, eq=False)
class Survey:
    inertias: dict[str, np.ndarray]  # start → the final inertia from each seed
    best: float  # the search's

    @property
    def n_seeds(self) -> int:
        return len(self.inertias["random"])

    def worst(self) -> tuple[str, int] | None:
        """The start and seed that end highest, unless every one reaches the best."""
        start = max(self.inertias, key=lambda name: self.inertias[name].max())
        seed = int(self.inertias[start].argmax())
        return None if reaches(self.inertias[start][seed], self.best) else (start, seed)


def survey_starts(X: np.ndarray, k: int, max_iter: int, tol: float, progress: Progress) -> Survey:
    """Each run is the one that `trace` makes from that start and seed.

    Large data gets fewer seeds, and no sample: a run on a sample may end elsewhere than the run on all rows.
    """
    require_distinct(X, k)
    affordable = MOST_SEEDS * min(1, SURVEY_ROWS / len(X), SURVEY_CELLS / X.size)
    n_seeds = max(FEWEST_SEEDS, int(affordable))
    inertias = {start: np.empty(n_seeds) for start in STARTS}
    for seed in range(n_seeds):
        tick = stage(progress, seed / n_seeds, seed / n_seeds)
        tick(0)
        for start, values in inertias.items():
            rng = np.random.default_rng(seed)
            centers = choose_start(X, k, start, rng)
            values[seed] = fit(
                X, k, rng, centers, effort=0, max_iter=max_iter, tol=tol, progress=tick, refill=False
            ).inertia
    return Survey(inertias, best_fit(X, k, progress=stage(progress, 1, 1)).inertia)


def plus_plus_so_far(X: np.ndarray, k: int, seed: int, n_picked: int) -> tuple[np.ndarray, np.ndarray]:
    """The first picks of `trace`'s k-means++, and each row's chance of being the next."""
    require_distinct(X, k)
    draws = np.random.default_rng(seed).random((k, 1))
    rows = plus_plus_rows(X, NO_WEIGHTS, draws[:n_picked]) if n_picked else np.empty(0, int)
    odds = squared_to_nearest(X, rows) if n_picked else np.ones(len(X))
    return X[rows], odds / odds.sum() if n_picked < k else np.zeros(len(X))


def fork_in_the_road(X: np.ndarray, run: Run, progress: Progress | None = None) -> str | None:
    """The first place where another program, given the same start, may rightly go another way."""
    block = 1_000_000 // len(run.steps[0].centers)
    for step in run.steps[1::2]:
        if step.empty:
            return (
                f"Cluster {step.empty[0] + 1} empties in round {step.round}. "
                "Watch leaves its centre in place, while scikit-learn and MATLAB move it to a far point."
            )
        for first in range(0, len(X) if len(step.centers) > 1 else 0, block):
            apart = distances(X[first : first + block], step.centers)
            apart.sort(axis=1)
            if len(tied := np.flatnonzero(apart[:, 1] <= apart[:, 0] * (1 + 1e-12))):
                return (
                    f"Point {first + tied[0] + 1:,} ties between two centres in round {step.round}. "
                    "Watch gives it to the lower number, while elsewhere rounding may decide."
                )
            if progress:
                progress()
    return None
