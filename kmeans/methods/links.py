"""A bounded sample of the rows, and the links from each to its nearest neighbours.

Few links cross a border where the rows thin out. Joined cells follows that, and it is how methods are compared.
"""

from dataclasses import dataclass

import numpy as np

from kmeans.core.checks import as_points, distinct_rows
from kmeans.core.distances import row_errors
from kmeans.threads import N_THREADS

N_NEIGHBOURS = 20
# Three views of the links, from broad and steady to one that sees the thinnest gaps. In each, a link's length
# is measured against the mean length of its rows' first links, and its weight falls from a top as that grows.
VIEWS = ((20, 1.0, 1.0), (20, 5.0, 1.0), (4, 2.0, 4.0))  # links in that mean, rate of the fall, top weight
SPARE = 0.5  # the weight of a link that every group is taken to have, so that no cut is free
MOST_ROWS = 4000
FAR = 0.005  # of all the inertia, in one row
FEWEST_LEVELS = 4  # values that make a column a rounded measure rather than categories
MANY_DISTINCT = 20  # with fewer distinct rows, the repeats are themselves the groups


@dataclass(frozen=True, eq=False)
class Links:
    rows: np.ndarray  # (n_sampled,) in order
    points: np.ndarray  # (n_sampled, n_features) those rows as they are
    spread: np.ndarray  # the same, with rounded values spread over their step
    neighbours: np.ndarray  # (n_sampled, n_neighbours) places in the sample, nearest first
    weights: np.ndarray  # (n_views, n_sampled, n_neighbours) most for short links in crowded places
    reach: np.ndarray  # (n_sampled,) the mean length of a row's links
    masses: np.ndarray  # (n_sampled,) 1 for a row in a crowd, and less the lonelier it is

    def borders(self, labels: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
        """The pairs of the sample's groups that are linked, (2, n_pairs), and by what weight, (n_views, n_pairs)."""
        own, other = labels.astype(np.intp).repeat(self.neighbours.shape[1]), labels[self.neighbours.ravel()]
        crossing = np.flatnonzero(own != other)
        own, other = own[crossing], other[crossing]
        pairs = np.minimum(own, other) * k + np.maximum(own, other)
        used = np.flatnonzero(np.bincount(pairs))
        weights = [np.bincount(pairs, view.ravel()[crossing])[used] for view in self.weights]
        return np.array(np.divmod(used, k)), np.array(weights, np.float64)

    def cut(self, labels: np.ndarray, k: int) -> float:
        """How much a grouping of the sample cuts through crowds."""
        masses = np.bincount(labels, self.masses, k)
        return float(steady(cuts(*self.borders(labels, k), masses, np.arange(k)[None]))[0])


def cuts(pairs: np.ndarray, weights: np.ndarray, masses: np.ndarray, groupings: np.ndarray) -> np.ndarray:
    """The weight that leaves a group for each of its rows, summed over the groups: (n_groupings, n_views).

    This is L. Hagen and A. Kahng's ratio cut. Each grouping gives a group to each of some parts of the sample,
    whose borders and masses are given. The last grouping splits the parts wherever any other does.
    """
    n_groupings, n_parts = groupings.shape
    slots = groupings + n_parts * np.arange(n_groupings)[:, None]
    totals = np.bincount(slots.ravel(), np.tile(masses.clip(1e-9), n_groupings))[
        slots
    ]  # of each part's group
    split = groupings[-1, pairs[0]] != groupings[-1, pairs[1]]
    first, second = pairs[:, split]
    costs = (groupings[:, first] != groupings[:, second]) * (1 / totals[:, first] + 1 / totals[:, second])
    spare = SPARE * (masses.clip(1e-9) / totals**2).sum(axis=1, keepdims=True)
    return np.einsum("gp,vp->gv", costs, weights[:, split]) + spare


def steady(cuts: np.ndarray) -> np.ndarray:
    """One figure from the two steadier views, rounded so that the last bits decide nothing."""
    return np.sqrt(cuts[..., 0] * cuts[..., 1]).astype(np.float32)


def draw_rows(X: np.ndarray, size: int, k: int, rng: np.random.Generator) -> np.ndarray:
    """All rows or about `size` of them, in order, with `k` distinct ones if `X` has so many."""
    if len(X) <= size:
        return np.arange(len(X))
    rows = np.sort(rng.choice(len(X), size, replace=False))
    return rows if len(distinct_rows(as_points(X[rows]), k)) == k else np.union1d(rows, distinct_rows(X, k))


def link_rows(X: np.ndarray, seed: int, k: int = 1) -> Links:
    """Link a sample that has at least `k` distinct rows, if `X` has."""
    from scipy.spatial import KDTree  # slow to load, and the first page does not need it

    rng = np.random.default_rng([seed, 1])
    size = int(np.clip(24_000 // X.shape[1], np.clip(200_000 // X.shape[1], 500, 2000), MOST_ROWS))
    rows, n_distinct = _without_copies(X, _with_far_rows(X, draw_rows(X, size, k, rng)))
    points = as_points(X[rows].astype(np.float64))
    spread = as_points(_unround(points, n_distinct, rng))

    ranks = np.arange(2, min(N_NEIGHBOURS, max(1, len(rows) // 4)) + 2) if len(rows) > 1 else [1]
    lengths, neighbours = KDTree(spread).query(spread, ranks, workers=N_THREADS if len(rows) > 1000 else 1)
    reach = lengths.mean(axis=1).clip(1e-150)
    masses = np.minimum(np.median(reach) / reach, 1).clip(1e-9)
    crowding = np.minimum(masses[:, None], masses[neighbours])
    weights = np.empty((len(VIEWS), *lengths.shape))
    for view, (n_links, fall, top) in zip(weights, VIEWS, strict=True):
        usual = lengths[:, :n_links].mean(axis=1).clip(1e-150)
        squares = (lengths / usual[:, None]).clip(max=1e6) * (lengths / usual[neighbours]).clip(max=1e6)
        view[:] = top * crowding * np.exp(-fall * squares.clip(max=20))
    return Links(rows, points, spread, neighbours, weights, reach, masses)


def _with_far_rows(X: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Add the few rows that are so far out that k-means on all the data might spend a cluster on one."""
    errors = row_errors(X, X[rows].mean(axis=0, keepdims=True, dtype=np.float64), np.zeros(len(X), np.int32))
    return np.union1d(rows, np.flatnonzero(errors > FAR * errors.sum()))


def _without_copies(X: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, int]:
    """A table that has every row five times holds no more evidence than one that has each once."""
    keys = (X[rows] + 0.0).view(f"V{X.itemsize * X.shape[1]}").ravel()  # adding turns −0 into 0
    order = keys.argsort(kind="stable")
    firsts = np.flatnonzero(np.r_[True, keys[order[1:]] != keys[order[:-1]]])
    counts = np.diff(firsts, append=len(rows))
    copies = np.sort(counts)[len(counts) // 4] if len(counts) >= MANY_DISTINCT else 1
    turns = np.arange(len(rows)) - firsts.repeat(counts)
    return np.sort(rows[order[turns % copies == 0]]), len(counts)


def _unround(points: np.ndarray, n_distinct: int, rng: np.random.Generator) -> np.ndarray:
    """The space between 3 and 4 is no gap. Every value also gets a slight nudge, which settles ties."""
    columns = [np.unique(column, return_inverse=True, return_counts=True) for column in points.T]
    # In a table of nothing but codes, a cut on any yes-or-no column would pass for a gap.
    all_codes = n_distinct >= MANY_DISTINCT and all(len(levels) < MANY_DISTINCT for levels, _, _ in columns)
    # Draws go to the columns in an order that their values fix, so that moving a column changes nothing.
    probe = rng.random(len(points))
    order = np.argsort([(probe * places).sum() for _, places, _ in columns], kind="stable")
    spread = points.copy()
    for column in order:
        levels, places, counts = columns[column]
        if len(levels) == 1:
            continue
        gaps, draws = np.diff(levels), rng.uniform(-0.5, 0.5, len(points))
        below, above = np.r_[gaps[0], gaps], np.r_[gaps, gaps[-1]]
        widths = np.where(
            draws < 0, np.minimum(below, 2 * above)[places], np.minimum(above, 2 * below)[places]
        )
        rounded = (all_codes or len(levels) >= FEWEST_LEVELS) and 2 * counts[counts > 1].sum() > len(points)
        spread[:, column] += draws * widths * (1 if rounded else 1e-4)
    return spread
