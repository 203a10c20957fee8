"""Whether the rows thin out between clusters."""

import numpy as np

from kmeans.core.compiled import whole


@whole
def count_along(X: np.ndarray, centers: np.ndarray, labels: np.ndarray, n_bins: int) -> np.ndarray:
    k = len(centers)
    counts, squared = np.zeros((k, k, 3 * n_bins)), np.empty(k)
    lengths = np.zeros((k, k))
    for a in range(k):
        for b in range(k):
            for column in range(X.shape[1]):
                lengths[a, b] += (centers[a, column] - centers[b, column]) ** 2
    for row in range(len(X)):
        for b in range(k):
            total = 0.0
            for column in range(X.shape[1]):
                total += (X[row, column] - centers[b, column]) ** 2
            squared[b] = total
        a = labels[row]
        for b in range(k):
            if lengths[a, b] > 0:
                place = 0.5 + (squared[a] - squared[b]) / (2 * lengths[a, b])
                if -1 <= place < 2:
                    counts[a, b, int((place + 1) * n_bins)] += 1
    return counts


def weakest(X: np.ndarray, centers: np.ndarray, labels: np.ndarray) -> float:
    counts = count_along(X, centers, labels, 6)
    counts = counts + counts.transpose(1, 0, 2)[:, :, ::-1]
    ends = np.minimum(counts[:, :, 5:7].sum(axis=2), counts[:, :, 11:13].sum(axis=2))
    middle = counts[:, :, 8:10].sum(axis=2)
    z = (ends - middle) / np.sqrt(ends + middle + 1)
    return float(z[np.triu_indices(len(centers), 1)].min())
