"""`fit_method`: k groups by any method, and the recorded steps of the two that go beyond k-means."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from kmeans.core.checks import as_centers, as_count, as_points, require_distinct
from kmeans.core.fitting import best_fit
from kmeans.errors import InputError
from kmeans.methods.joined import Tree, best_tree, grow_trees
from kmeans.methods.links import draw_rows, link_rows
from kmeans.methods.mixture import MixtureStep, grow_mixture
from kmeans.methods.rules import CenterRule, JoinedRule, Rule
from kmeans.progress import Progress, stage

Method = Literal["k-means", "mixture", "joined"]
METHODS: dict[Method, str] = {"k-means": "k-means", "mixture": "Mixture", "joined": "Joined cells"}

MIXTURE_ROWS, MIXTURE_CELLS = 10_000, 1_000_000  # in the sample that the bells are fitted to


@dataclass(frozen=True, eq=False)
class Grouping:
    method: Method
    labels: np.ndarray  # (n_rows,) from 0 for the largest group; always `rule.assign` of the rows
    rule: Rule
    cut_short: bool = False  # k-means stopped at its limit of rounds

    @property
    def k(self) -> int:
        return self.rule.k


@dataclass(frozen=True, eq=False)
class Joining:
    """How joined cells came to its groups. `trace` from `start`, on `rows`, shows the cells settle."""

    rows: np.ndarray  # the sample that the cells were fitted to
    start: np.ndarray  # (n_cells, n_features)
    centers: np.ndarray  # (n_cells, n_features) after at most `joined.ROUNDS` rounds
    borders: np.ndarray  # (n_borders, 2) cells with links between them
    weights: np.ndarray  # (n_borders,)
    joins: np.ndarray  # (n_cells − k, 2) the group that joins and the one that takes it in, named by cells
    strengths: np.ndarray  # (n_cells − k,) the weight of their border for each row of the first
    grouping: Grouping  # as `fit_method` gives it
    _tree: Tree

    def groups_after(self, n_joins: int) -> np.ndarray:
        """Each cell's group, named by one of its cells. A group keeps its name when it takes another in."""
        n_left = len(self.centers) - n_joins
        return self._tree.groupings(n_left, n_left)[0]


def fit_method(
    X: ArrayLike, k: int, method: str, seed: int = 0, progress: Progress | None = None
) -> Grouping:
    """Split the rows of `X` into `k` groups by one of `METHODS`. The columns are not scaled."""
    if method not in list(METHODS):
        raise InputError(f"method must be one of {', '.join(METHODS)}, not {method!r}.")
    X, k, seed = checked(X, k, seed)
    if method == "joined":
        return _join(X, k, seed, progress).grouping
    if method == "k-means":
        found = best_fit(X, k, seed, progress)
        return replace(_by_size("k-means", CenterRule(found.centers), X), cut_short=found.cut_short)
    points = _mixture_sample(X, k, seed)
    start = best_fit(points, k, seed, stage(progress, 0, 0)).centers
    return _by_size("mixture", grow_mixture(points, start, stage(progress, 0, 1))[-1].rule, X)


def trace_mixture(
    X: ArrayLike, centers: ArrayLike, seed: int = 0, progress: Progress | None = None
) -> tuple[MixtureStep, ...]:
    """Each step of the mixture from the centres of a k-means run. The bells keep the centres' order."""
    X, k, seed = checked(X, len(as_points(centers, "The start")), seed)
    start = as_centers(centers, k, X.shape[1])
    return tuple(grow_mixture(_mixture_sample(X, k, seed), start, stage(progress, 0, 1)))


def trace_joined(X: ArrayLike, k: int, seed: int = 0, progress: Progress | None = None) -> Joining:
    """The cells, and their joins down to `k` groups."""
    return _join(*checked(X, k, seed), progress)


def checked(X: ArrayLike, k: int, seed: int) -> tuple[np.ndarray, int, int]:
    X, k, seed = as_points(X), as_count(k, "k"), as_count(seed, "seed", 0)
    require_distinct(X, k)
    return X, k, seed


def _join(X: np.ndarray, k: int, seed: int, progress: Progress | None) -> Joining:
    links = link_rows(X, seed, k)
    tree = best_tree(grow_trees(links, k, seed, stage(progress, 0, 1)), k)
    cells, n_joins = tree.cells, len(tree.cells.centers) - k
    return Joining(
        rows=links.rows,
        start=cells.start,
        centers=cells.centers,
        borders=cells.borders.T,
        weights=cells.weights[tree.view],
        joins=tree.pairs[:n_joins],
        strengths=tree.strengths[:n_joins],
        grouping=_by_size("joined", JoinedRule(cells.centers, tree.groups(k)), X),
        _tree=tree,
    )


def _mixture_sample(X: np.ndarray, k: int, seed: int) -> np.ndarray:
    size = max(min(MIXTURE_ROWS, MIXTURE_CELLS // X.shape[1]), 100 * k)
    return as_points(X[draw_rows(X, size, k, np.random.default_rng([seed, 2]))])


def _by_size(method: Method, rule: Rule, X: np.ndarray) -> Grouping:
    """Number the groups from the largest, and those of one size by their first rows."""
    labels = rule.assign(X)
    firsts = np.full(rule.k, len(X))
    np.minimum.at(firsts, labels, np.arange(len(X)))
    order = np.lexsort([firsts, -np.bincount(labels, minlength=rule.k)])
    rule = rule.reordered(order)
    # A row as near to two groups goes to the lower number, which may have changed. Cells keep their order.
    return Grouping(
        method, order.argsort().astype(np.int32)[labels] if method == "joined" else rule.assign(X), rule
    )
