"""One run of Lloyd's loop, recorded half-step by half-step."""

from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np
from numpy.typing import ArrayLike

from kmeans.core.checks import NO_WEIGHTS, as_centers, as_count, as_points, as_tolerance, require_distinct
from kmeans.core.lloyd import begin, lloyd, measure
from kmeans.core.means import COUNT
from kmeans.core.starts import choose_start
from kmeans.progress import Progress


class Stop(StrEnum):
    """Why a run ended, in the order of the loop's own codes."""

    CONVERGED = "converged: no point switched"
    THRESHOLD = "threshold: inertia fell by less than tol"
    LIMIT = "iteration limit: did not converge"


@dataclass(frozen=True, eq=False)
class _History:
    """The labels of a run, as the rows that switched in each assign step and where they went."""

    n_rows: int
    switches: list[tuple[np.ndarray | slice, np.ndarray]] = field(default_factory=list)

    def replay(self, n_assigns: int) -> np.ndarray:
        labels = np.full(self.n_rows, -1, np.int32)
        for rows, clusters in self.switches[:n_assigns]:
            labels[rows] = clusters
        return labels


@dataclass(frozen=True, eq=False)
class Step:
    kind: str  # "start", "assign" or "update"
    round: int  # 0 at the start
    centers: np.ndarray
    inertia: float  # NaN at the start, where no row has a centre yet
    switched: int  # rows that changed cluster
    empty: tuple[int, ...]  # clusters with no rows, whose centres stay put
    _history: _History = field(repr=False)

    @property
    def labels(self) -> np.ndarray:
        """Each row's cluster, or −1 at the start. Rebuilt on each use."""
        return self._history.replay(self.round)


@dataclass(frozen=True, eq=False)
class Run:
    steps: tuple[Step, ...]  # start, assign, update, assign, ..., assign
    stop: Stop
    tol: float
    _history: _History = field(repr=False)

    def labels_by_round(self, rows: np.ndarray) -> np.ndarray:
        """The labels of some rows after each assign step: (n_rounds, len(rows))."""
        labels = self._history.replay(0)
        table = np.empty((len(self._history.switches), len(rows)), np.int32)
        for line, (switched, clusters) in zip(table, self._history.switches, strict=True):
            labels[switched] = clusters
            line[:] = labels[rows]
        return table


def trace(
    X: ArrayLike,
    k: int,
    init: str | ArrayLike = "k-means++",
    seed: int | None = 0,
    max_iter: int = 300,
    tol: float = 0.0,
    progress: Progress | None = None,
) -> Run:
    """Run k-means once and record every half-step.

    `init` is "k-means++", "random", "partition", "farthest" or a (k, n_features) array. The run ends when
    no row switches, when a round lowers inertia by less than the fraction `tol`, or after `max_iter`
    updates. Its last step is always an assign step. `progress` is called after each step.
    """
    X, k = as_points(X), as_count(k, "k")
    max_iter, tol = as_count(max_iter, "max_iter"), as_tolerance(tol)
    require_distinct(X, k)
    if isinstance(init, str):
        start = choose_start(X, k, init, np.random.default_rng(seed))
    else:
        start = as_centers(init, k, X.shape[1])

    state, history = begin(X, NO_WEIGHTS, start), _History(len(X))
    steps = [Step("start", 0, start, np.nan, 0, (), history)]
    before = state.labels.copy()

    def record(kind: str) -> None:
        switched = 0
        if kind == "assign":
            changed = np.flatnonzero(state.labels != before).astype(np.min_scalar_type(len(X)))
            switched = len(changed)
            rows = slice(None) if switched > len(X) // 5 else changed  # whichever takes less room
            before[rows] = state.labels[rows]
            history.switches.append((rows, before[rows].astype(np.min_scalar_type(k))))
        empty = tuple(np.flatnonzero(state.sums[:, COUNT] == 0).tolist())
        inertia = float(measure(state, np.empty(0)))
        steps.append(
            Step(kind, len(history.switches), state.centers.copy(), inertia, switched, empty, history)
        )
        if progress:
            progress()

    _, reason = lloyd(state, max_iter, tol, always_exact=True, refill=False, observe=record)
    return Run(tuple(steps), list(Stop)[reason], tol, history)
