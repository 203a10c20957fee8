"""Ways to choose the starting centres."""

import numpy as np

from kmeans.core.checks import NO_WEIGHTS, distinct_rows
from kmeans.core.lloyd import begin, update
from kmeans.core.plus_plus import bring_nearer, plus_plus_rows, squared_to_nearest
from kmeans.core.sparse import Points, dense_rows
from kmeans.errors import InputError

STARTS = ("k-means++", "random", "partition", "farthest")


def choose_start(
    X: Points,
    n_clusters: int,
    method: str,
    rng: np.random.Generator,
    weights: np.ndarray = NO_WEIGHTS,
    greedy: bool = False,
) -> np.ndarray:
    """(n_clusters, n_features) centres. `greedy` lets k-means++ keep the best of a few draws for each pick."""
    if method == "k-means++":
        n_draws = 2 + int(np.log(n_clusters)) if greedy else 1
        rows = plus_plus_rows(X, weights, rng.random((n_clusters, n_draws)))
    elif method == "random":
        rows = _random_rows(X, n_clusters, rng)
    elif method == "farthest":
        rows = _farthest_rows(X, n_clusters, rng)
    elif method == "partition":
        labels = rng.integers(n_clusters, size=X.shape[0])
        labels[rng.choice(X.shape[0], n_clusters, replace=False)] = range(n_clusters)  # none is left empty
        return group_means(X, labels, n_clusters, weights)
    else:
        raise InputError(f"init must be one of {', '.join(STARTS)} or an array of centres, not {method!r}.")
    return dense_rows(X, rows)


def group_means(X: Points, labels: np.ndarray, n_groups: int, weights: np.ndarray = NO_WEIGHTS) -> np.ndarray:
    state = begin(X, weights, np.zeros((n_groups, X.shape[1])))
    state.labels[:] = labels
    update(state, exact=True)
    return state.centers


def _random_rows(X: Points, n_clusters: int, rng: np.random.Generator) -> np.ndarray:
    """Rows of different values: two centres on one spot would leave a cluster empty."""
    rows = rng.choice(X.shape[0], n_clusters, replace=False)
    if len(distinct_rows(dense_rows(X, rows), n_clusters)) == n_clusters:
        return rows
    for pick in range(1, n_clusters):
        picked = dense_rows(X, rows[: pick + 1])
        if (picked[:-1] == picked[-1]).all(axis=1).any():
            unused = np.flatnonzero(squared_to_nearest(X, rows[:pick]))
            rows[pick] = rng.choice(unused) if len(unused) else rows[pick]
    return rows


def _farthest_rows(X: Points, n_clusters: int, rng: np.random.Generator) -> np.ndarray:
    """T. Gonzalez, "Clustering to minimize the maximum intercluster distance", 1985."""
    rows = [int(rng.integers(X.shape[0]))]
    nearest = np.full(X.shape[0], np.inf)
    while len(rows) < n_clusters:
        bring_nearer(X, rows[-1], nearest)
        rows.append(int(nearest.argmax()))
    return np.array(rows)
