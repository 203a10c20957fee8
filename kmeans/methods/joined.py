"""Joined cells: k-means with many small clusters, joined across the borders where the rows do not thin out.

After Z. Wei and Y.-C. Chen, "Skeleton clustering", and A. Peterson, A. Ghosh and R. Maitra, "Merging K-means
with hierarchical clustering for identifying general-shaped groups". As in M. Gagolewski's Genie, small groups
are joined first, so that outliers do not use up the k.
"""

from dataclasses import dataclass

import numpy as np

from kmeans.core.checks import as_points, distinct_rows
from kmeans.core.compiled import kernel
from kmeans.core.distances import distances
from kmeans.core.fitting import fit
from kmeans.core.starts import choose_start
from kmeans.methods.links import SPARE, Links, cuts, draw_rows, steady
from kmeans.progress import Progress

# Cells over the square root of the number of rows, and the views of the links by which those cells are joined.
TRIES = ((2.5, (0, 1)), (6, (0, 1, 2)))
ROUNDS = 6  # of Lloyd's loop; cells need to be small, not the best
NEARNESS = 2.0  # the weight that a border gets, with no link across it, from cells that touch


@dataclass(frozen=True, eq=False)
class Cells:
    start: np.ndarray  # (n_cells, n_features)
    centers: np.ndarray  # (n_cells, n_features)
    labels: np.ndarray  # (n_sampled,) each sampled row's cell
    masses: np.ndarray  # (n_cells,) their rows, of which lonely ones count for less
    borders: np.ndarray  # (2, n_borders) the cells that links run between
    weights: np.ndarray  # (n_views, n_borders)


@dataclass(frozen=True, eq=False)
class Tree:
    """The order in which cells join, by one view of the links, until one group is left."""

    cells: Cells
    view: int
    pairs: (
        np.ndarray
    )  # (n_cells − 1, 2) the group that joins and the one that takes it in, each named by a cell
    strengths: np.ndarray  # (n_cells − 1,) the weight of their border for each row of the first

    def groupings(self, first: int, last: int) -> np.ndarray:
        """Each cell's group, named by one of its cells, when from `first` to `last` groups are left."""
        n_cells = len(self.pairs) + 1
        owners = np.arange(n_cells)
        joining, taking = self.pairs[: n_cells - last].T
        owners[joining] = taking
        for _ in range(n_cells.bit_length()):  # each pass doubles how far the chain has been followed
            owners = owners[owners]
        levels = [owners]
        for joining, taking in self.pairs[n_cells - last : n_cells - first].tolist():
            levels.append(np.where(levels[-1] == joining, taking, levels[-1]))
        return np.array(levels[::-1])

    def groups(self, k: int) -> np.ndarray:
        """Each cell's group, from 0, when `k` are left."""
        return np.unique(self.groupings(k, k)[0], return_inverse=True)[1]

    def labels(self, k: int) -> np.ndarray:
        return self.groups(k)[self.cells.labels]


def grow_trees(links: Links, k: int, seed: int, progress: Progress) -> list[Tree]:
    """A tree for each try. The last has at least `k` cells, if the sample has so many distinct rows."""
    points, rng = links.points, np.random.default_rng(seed)
    wanted = [int(min(fineness * len(points) ** 0.5, len(points) / 2 + 1)) for fineness, _ in TRIES]
    wanted[-1] = max(wanted[-1], k)
    seeds = as_points(points[draw_rows(points, 4 * wanted[-1], wanted[-1], rng)])
    start = choose_start(seeds, len(distinct_rows(seeds, wanted[-1])), "k-means++", rng)
    start += 1e-7 * (np.median(start, axis=0) - start)  # or rounded rows would lie exactly between two
    trees = []
    for number, (n_cells, (_, views)) in enumerate(zip(wanted, TRIES, strict=True), 1):
        progress(number / (len(TRIES) + 1))
        cells = _settle(links, start[:n_cells], rng)  # the first centres of k-means++ are a start for fewer
        nearness = _nearness(cells, links)
        trees += [_join_cells(cells, view, nearness.copy()) for view in views]
    return trees


def best_tree(trees: list[Tree], k: int) -> Tree:
    """The tree whose `k` groups cut the least."""
    return trees[steady(cut_table(trees, k, k)[:, 0]).argmin()]


def cut_table(trees: list[Tree], first: int, last: int) -> np.ndarray:
    """The cut for each k from `first` to `last`: (n_trees, n_ks, n_views), infinite where cells are too few."""
    table = np.full((len(trees), last - first + 1, len(trees[0].cells.weights)), np.inf)
    for lines, tree in zip(table, trees, strict=True):
        cells, top = tree.cells, min(last, len(tree.cells.centers))
        if top >= first:
            groupings = tree.groupings(first, top)
            lines[: len(groupings)] = cuts(cells.borders, cells.weights, cells.masses, groupings)
    return table


def _settle(links: Links, start: np.ndarray, rng: np.random.Generator) -> Cells:
    found = fit(links.points, len(start), rng, start, effort=0, max_iter=ROUNDS)
    masses = np.bincount(found.labels, links.masses)
    return Cells(start, found.centers, found.labels, masses, *links.borders(found.labels, len(start)))


def _nearness(cells: Cells, links: Links) -> np.ndarray:
    """Groups with no link between them still need an order: the nearest first."""
    reach = np.bincount(cells.labels, links.reach) / np.bincount(cells.labels)
    touching = np.minimum.outer(reach, reach)
    apart = np.maximum(distances(as_points(cells.centers), cells.centers), touching)
    nearness = NEARNESS * (touching / apart) ** 2
    np.fill_diagonal(nearness, 0)
    return nearness


def _join_cells(cells: Cells, view: int, nearness: np.ndarray) -> Tree:
    (first, second), n_joins = cells.borders, len(cells.centers) - 1
    borders = np.zeros(nearness.shape)
    borders[first, second] = borders[second, first] = cells.weights[view]
    pairs, strengths = np.empty((n_joins, 2), np.intp), np.empty(n_joins)
    _join(borders, nearness, cells.masses.copy(), (borders + nearness).max(axis=1), pairs, strengths)
    return Tree(cells, view, pairs, strengths)


@kernel
def _join(
    borders: np.ndarray,
    nearness: np.ndarray,
    sizes: np.ndarray,  # 0 once a group has joined another
    heaviest: np.ndarray,  # (n_cells,) the weight of each group's heaviest border, nearness included
    pairs: np.ndarray,
    strengths: np.ndarray,
) -> None:
    """Keep joining the group with the heaviest border for its size to the group across that border."""
    for step in range(len(pairs)):
        a, b, strength, weight = 0, 0, -1.0, -1.0
        for group in range(len(sizes)):
            if sizes[group] and heaviest[group] + SPARE > strength * sizes[group] * (1 + 1e-9):
                a, strength = group, (heaviest[group] + SPARE) / sizes[group]
        for group in range(len(sizes)):
            if sizes[group] and group != a and borders[a, group] + nearness[a, group] > weight:
                b, weight = group, borders[a, group] + nearness[a, group]
        pairs[step, 0], pairs[step, 1], strengths[step] = a, b, strength
        sizes[b] += sizes[a]
        sizes[a] = heaviest[b] = 0.0
        for group in range(len(sizes)):
            if sizes[group] and group != b:
                borders[b, group] = borders[group, b] = borders[a, group] + borders[b, group]
                nearness[b, group] = nearness[group, b] = max(nearness[a, group], nearness[b, group])
                weight = borders[b, group] + nearness[b, group]
                heaviest[group], heaviest[b] = max(heaviest[group], weight), max(heaviest[b], weight)
