"""Which method to use for a given k: k-means, unless another's borders cut clearly fewer links."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from kmeans.core.fitting import best_fit, nearest_centers
from kmeans.methods.grouping import Grouping, Method, checked, fit_method
from kmeans.methods.joined import best_tree, cut_table, grow_trees
from kmeans.methods.links import link_rows
from kmeans.methods.mixture import earns_its_shapes, grow_mixture
from kmeans.progress import Progress, stage, unwatched
from kmeans.selection.valleys import measure_valleys

# A method's cut is multiplied by this. Joined cells looks for a low cut, and finds one in any data.
HANDICAPS: dict[Method, float] = {"k-means": 1.0, "mixture": 1.0, "joined": 2.2}
SHIFTED = 3.0  # for joined cells, where it only moves a straight border to a thin place
# The handicaps where k-means spends a cluster on a fringe.
WASTEFUL: dict[Method, float] = {"k-means": 2.0, "mixture": 1.0, "joined": 1.0}
FEWEST_MOVED, LEAST_MOVED = 4, 0.025  # rows, and their share, that another method must group differently
SMALLEST, LARGEST = 0.02, 0.85  # shares of the rows that its groups must stay within
MANY_GROUPS = 8  # beyond this, the smallest share falls in step with k
CROWDED = 0.8  # the mean mass of a group's rows at which it is a crowd, and may stand beside a huge one
AGREED = 1.25  # times the least cut
ALIKE = 0.6  # the overlap at which two groupings mean the same groups
ONE_VALUE = 0.85  # of a group's rows sharing a value, for that value to define the group

WEAK_JUMP, JUMP, CLEAR_JUMP = 4.0, 7.0, 20.0  # see `Contest.jumps`
VIEW_NOISE = (1, 2, 3)  # the sharper the view of the links, the more it jumps by chance
AHEAD = 3  # splits after the kth that must all be dear, since one may be by chance


class Contest:
    """The three methods' groups on one bounded sample."""

    def __init__(self, X: np.ndarray, k: int, seed: int, progress: Progress) -> None:
        progress(0)
        self.links, self.seed = link_rows(X, seed, k), seed
        self.trees = grow_trees(self.links, k, seed, progress)
        self._joined: dict[int, np.ndarray] = {}

    def joined(self, k: int) -> np.ndarray:
        if k > len(self.trees[-1].cells.centers):
            self.trees = grow_trees(self.links, k, self.seed, unwatched)
        if k not in self._joined:
            self._joined[k] = best_tree(self.trees, k).labels(k)
        return self._joined[k]

    def jumps(self, first: int, last: int) -> np.ndarray:
        """For each k, how many times more the next group costs to cut off than the average one so far."""
        ks, least = np.arange(first, last + 1), cut_table(self.trees, first, last + AHEAD).min(axis=0)
        now = least[: len(ks)]
        rises = np.min([(least[ahead:][: len(ks)] - now) / ahead for ahead in range(1, AHEAD + 1)], axis=0)
        jumps = (rises / (now / ks[:, None]) / VIEW_NOISE).max(axis=1)
        return jumps / np.maximum(1, ks / MANY_GROUPS) ** 0.5  # many groups give chance more room

    def winner(self, k: int, progress: Progress) -> tuple[Method, np.ndarray]:
        """The method for `k` groups, and its labels for the sample."""
        points = self.links.points
        plain = best_fit(points, k, self.seed, stage(progress, 0, 0))
        entries: dict[Method, np.ndarray] = {"k-means": plain.labels}
        rivals: dict[Method, np.ndarray] = {"joined": self.joined(k)}
        steps = grow_mixture(points, plain.centers, progress)
        if earns_its_shapes(steps, len(points)):
            rivals["mixture"] = steps[-1].rule.assign(points)
        for method, labels in rivals.items():
            if moved(labels, plain.labels) >= max(FEWEST_MOVED, LEAST_MOVED * len(points)):
                entries |= {method: labels} if self.is_sound(labels, k) else {}
        handicaps = HANDICAPS | {"joined": SHIFTED} if self.is_convex(k) else HANDICAPS
        if likeness(self.joined(k), plain.labels, k) < ALIKE and self.jumps(k, k)[0] >= JUMP:
            handicaps = handicaps | {"joined": 1.0}  # its groups are real, and k-means missed them
        if not is_balanced(plain.labels, k):
            found = measure_valleys(self.links.spread, plain.centers, plain.labels)
            if found.n_groups == k and found.is_deep and not self.slices(plain.labels, k):
                return "k-means", plain.labels
            handicaps = WASTEFUL
        best = min(entries, key=lambda method: handicaps[method] * self.links.cut(entries[method], k))
        return best, entries[best]

    def is_sound(self, labels: np.ndarray, k: int) -> bool:
        """No group is tiny, none is the fringe of a huge one, and none stands for one value of a column."""
        sizes, masses = np.bincount(labels, minlength=k), np.bincount(labels, self.links.masses, k)
        crowds = sizes.min() >= _smallest(len(labels), k) and (masses >= CROWDED * sizes).all()
        return bool(crowds or is_balanced(labels, k)) and not self.slices(labels, k)

    def agree(self, labels: np.ndarray, k: int) -> bool:
        """Whether joined cells can do little better than these labels."""
        return self.links.cut(labels, k) <= AGREED * self.links.cut(self.joined(k), k)

    def slices(self, labels: np.ndarray, k: int) -> bool:
        """Whether one value of one column, such as a 0 or a yes, is what tells a group from another."""
        sizes = np.bincount(labels, minlength=k).clip(1)
        for places, n_levels in self._tied_columns:
            shares = np.bincount(places * k + labels, minlength=n_levels * k).reshape(-1, k) / sizes
            if ((shares.max(axis=1) >= ONE_VALUE) & (shares.min(axis=1) < 0.5)).any():
                return True
        return False

    @cached_property
    def _tied_columns(self) -> list[tuple[np.ndarray, int]]:
        columns = (np.unique(column, return_inverse=True) for column in self.links.points.T)
        return [(places, len(levels)) for levels, places in columns if 1 < len(levels) < len(places)]

    def is_convex(self, k: int) -> bool:
        """Whether nine rows in ten of joined cells' groups are nearest to their own group's mean."""
        labels = self.joined(k)
        means = np.array([self.links.points[labels == group].mean(axis=0) for group in range(k)])
        return bool(np.mean(nearest_centers(self.links.points, means) == labels) >= 0.9)


def is_balanced(labels: np.ndarray, k: int) -> bool:
    sizes = np.bincount(labels, minlength=k)
    return bool(sizes.min() >= _smallest(len(labels), k) and sizes.max() <= LARGEST * len(labels))


def _smallest(n_rows: int, k: int) -> float:
    return max(3, SMALLEST * min(1, MANY_GROUPS / k) * n_rows)


def moved(labels: np.ndarray, others: np.ndarray) -> int:
    """About how many rows two groupings disagree on."""
    both = _shared(labels, others)
    return len(labels) - int(min(both.max(axis=0).sum(), both.max(axis=1).sum()))


def likeness(labels: np.ndarray, others: np.ndarray, k: int) -> float:
    """The mean Jaccard overlap of the `k` largest groups with their best matches among the others."""
    both = _shared(labels, others)
    sizes = both.sum(axis=1)
    overlaps = (both / (sizes[:, None] + both.sum(axis=0) - both).clip(1)).max(axis=1)
    return float(overlaps[sizes.argsort(kind="stable")[-k:]].mean())


def _shared(labels: np.ndarray, others: np.ndarray) -> np.ndarray:
    k = int(max(labels.max(), others.max())) + 1
    return np.bincount(labels.astype(np.intp) * k + others, minlength=k * k).reshape(k, k)


def choose_method(X: ArrayLike, k: int, seed: int = 0, progress: Progress | None = None) -> Grouping:
    """`k` groups by k-means, or by the mixture or joined cells where that is clearly better."""
    X, k, seed = checked(X, k, seed)
    method: Method = "k-means"
    if k > 1:
        method = Contest(X, k, seed, stage(progress, 0, 0.2)).winner(k, stage(progress, 0.2, 0.4))[0]
    return fit_method(X, k, method, seed, stage(progress, 0.4, 1))
