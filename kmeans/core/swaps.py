"""The moves that the search tries: merge two clusters and split a third, or move single rows."""

import numpy as np
from numba import uintp

from kmeans.core.compiled import by_layout, chunk_rows, inlined, kernel, shared, threaded, whole
from kmeans.core.distances import facing, squared_distance, weight_of
from kmeans.core.means import COUNT, MASS, add_row, place, take_means
from kmeans.core.sparse import Points, Sparse, fill_lengths

SPLIT_ROUNDS = 3


@shared
def plan_splits(
    X: Points, weights: np.ndarray, centers: np.ndarray, labels: np.ndarray, errors: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Cut each cluster in two with a few rounds of 2-means, along the line to its worst-served row.

    Returns the halves' centres (2 × n_clusters, n_features) and the inertia that each cut saves.
    """
    n_clusters, n_features = centers.shape
    halves, gains = np.zeros((2 * n_clusters, n_features)), np.zeros(n_clusters)
    _start_halves(X, centers, labels, errors, np.full(n_clusters, -1, np.int32), halves)
    sums = np.zeros((2 * n_clusters, n_features + 2))
    for _ in range(SPLIT_ROUNDS):
        sums.fill(0.0)
        _sum_halves(facing(X, halves), weights, labels, halves, sums)
        take_means(sums, halves, halves)
    _fill_gains(halves, sums, gains)
    return halves, gains


@kernel
def _start_halves(
    X: Points,
    centers: np.ndarray,
    labels: np.ndarray,
    errors: np.ndarray,
    worst: np.ndarray,
    halves: np.ndarray,
) -> None:
    for row in range(len(labels)):
        if worst[labels[row]] < 0 or errors[row] > errors[worst[labels[row]]]:
            worst[labels[row]] = row
    for cluster in range(len(centers)):
        if worst[cluster] >= 0:
            place(halves, 2 * cluster, X, worst[cluster])
            for column in range(centers.shape[1]):
                halves[2 * cluster + 1, column] = 2 * centers[cluster, column] - halves[2 * cluster, column]


@threaded
def _sum_halves(
    thread: int,
    n_threads: int,
    X: Points,
    weights: np.ndarray,
    labels: np.ndarray,
    halves: np.ndarray,
    sums: np.ndarray,
) -> None:
    first, last = chunk_rows(thread, n_threads, len(halves) // 2)  # each thread has clusters of its own
    for row in range(len(labels)):
        if first <= labels[row] < last:
            half = 2 * labels[row]
            half += squared_distance(X, row, halves, half + 1) < squared_distance(X, row, halves, half)
            add_row(sums, half, X, row, weight_of(weights, row), 1.0)


@kernel
def _fill_gains(halves: np.ndarray, sums: np.ndarray, gains: np.ndarray) -> None:
    """A cut saves what joining its halves again would cost."""
    for cluster in range(len(gains)):
        gains[cluster] = merge_cost(halves, sums, 2 * cluster, 2 * cluster + 1)


@inlined
def merge_cost(centers: np.ndarray, sums: np.ndarray, a: int, b: int) -> float:
    """The inertia added by joining two clusters (J. Ward, 1963)."""
    mass_a, mass_b = sums[a, MASS], sums[b, MASS]
    if mass_a <= 0 or mass_b <= 0:
        return 0.0
    return mass_a * (mass_b / (mass_a + mass_b)) * squared_distance(centers, a, centers, b)


@whole
def plan_swaps(
    centers: np.ndarray, sums: np.ndarray, halves: np.ndarray, gains: np.ndarray, n_plans: int, least: float
) -> np.ndarray:
    """The most promising sets of centres that merge one pair of clusters and split another cluster.

    The split must save at least the share `least` of what the merge costs.
    """
    n_clusters, n_features = centers.shape
    partners, costs = np.zeros(n_clusters, np.intp), np.full(n_clusters, np.inf)
    for a in range(n_clusters):
        for b in range(n_clusters):
            cost = merge_cost(centers, sums, min(a, b), max(a, b))  # the same bits from either side
            if a != b and cost < costs[a]:
                partners[a], costs[a] = b, cost
    gains, plans = gains.copy(), np.empty((n_plans, n_clusters, n_features))
    for plan in range(n_plans):
        freed, split, promise = 0, 0, -np.inf
        for a in range(n_clusters):
            for s in range(n_clusters):
                if s != a and s != partners[a] and gains[s] - costs[a] > promise:
                    freed, split, promise = a, s, gains[s] - costs[a]
        if promise == -np.inf or gains[split] < least * costs[freed]:
            return plans[:plan].copy()
        kept = partners[freed]
        share = sums[freed, MASS] / (sums[freed, MASS] + sums[kept, MASS])
        for column in range(n_features):
            for cluster in range(n_clusters):
                plans[plan, cluster, column] = centers[cluster, column]
            plans[plan, kept, column] += share * (centers[freed, column] - centers[kept, column])
            plans[plan, split, column] = halves[2 * split, column]
            plans[plan, freed, column] = halves[2 * split + 1, column]
        # If this plan fails, either half of it may be to blame: hold back each in turn.
        if plan % 2:
            gains[split] = -np.inf
        else:
            costs[freed] = np.inf
            if partners[kept] == freed:
                costs[kept] = np.inf
    return plans


@whole
def move_single_rows(
    X: Points, weights: np.ndarray, centers: np.ndarray, labels: np.ndarray, sums: np.ndarray
) -> tuple[np.ndarray, bool]:
    """Move any row whose leaving saves more than its joining costs, counting the shift of both means.

    J. Hartigan, "Clustering Algorithms", 1975. Returns the new centres, and whether any row moved.
    X must be `facing` the centres.
    """
    centers, labels, sums = centers.copy(), labels.copy(), sums.copy()
    n_moves, quiet, row = 0, 0, 0
    while quiet < len(labels) and n_moves < len(labels):
        home, weight = labels[row], weight_of(weights, row)
        quiet += 1
        if sums[home, COUNT] > 1 and sums[home, MASS] > weight:
            saving = squared_distance(X, row, centers, home) * sums[home, MASS] / (sums[home, MASS] - weight)
            target, lowest = home, saving * (1 - 1e-9)
            for cluster in range(len(centers)):
                mass = sums[uintp(cluster), MASS]
                cost = squared_distance(X, row, centers, cluster) * mass
                if cost < lowest * (mass + weight) and cluster != home:
                    target, lowest = cluster, cost / (mass + weight)
            if target != home:
                add_row(sums, home, X, row, -weight, -1.0)
                add_row(sums, target, X, row, weight, 1.0)
                _renew_means(X, sums, centers, home, target)
                labels[row], n_moves, quiet = target, n_moves + 1, 0
        row = row + 1 if row + 1 < len(labels) else 0
    return centers, n_moves > 0


def _renew_all(X: np.ndarray, sums: np.ndarray, centers: np.ndarray, home: int, target: int) -> None:
    take_means(sums, centers, centers)


def _renew_two(X: Sparse, sums: np.ndarray, centers: np.ndarray, home: int, target: int) -> None:
    """The centres of sparse rows are long, and have their lengths on record."""
    for cluster in (home, target):
        line = slice(cluster, cluster + 1)
        take_means(sums[line], centers[line], centers[line])
        fill_lengths(centers[line], X.center_lengths[line])


_renew_means = by_layout(_renew_all, _renew_two)
