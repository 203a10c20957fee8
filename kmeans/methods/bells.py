"""The two passes over the rows that a Gaussian mixture needs. Each group is a bell: a mean and a covariance.

Rows come as `columns`, (n_features, n_rows), so that the inner loops run along memory. A covariance is
(n_features, n_features), or on wide data (n_features, 1) for its diagonal alone. No BLAS is used: a row's
result must not depend on the other rows or on the number of threads.
"""

import numpy as np

from kmeans.core.compiled import kernel, reordered

BLOCK = 512  # rows at a time, so that the scratch lines stay in the cache


def log_densities(
    columns: np.ndarray, weights: np.ndarray, means: np.ndarray, covariances: np.ndarray
) -> np.ndarray:
    """The log of each bell's weight times its density at each row: (k, n_rows)."""
    roots = np.sqrt(covariances) if covariances.shape[2] == 1 else np.linalg.cholesky(covariances)
    widths = roots[:, :, 0] if covariances.shape[2] == 1 else roots.diagonal(axis1=1, axis2=2)
    peaks = np.log(weights) - np.log(widths * np.sqrt(2 * np.pi)).sum(axis=1)
    out = np.empty((len(means), columns.shape[1]))
    _fill_densities(columns, np.array(means), roots, peaks, np.empty((len(columns), BLOCK)), out)
    return out


def moments(columns: np.ndarray, shares: np.ndarray, full: bool) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each bell's mass, mean and covariance, given its share of each row: (k, n_rows)."""
    k, n_features = len(shares), len(columns)
    masses = shares.sum(axis=1) + 1e-12
    means, covariances = np.empty((k, n_features)), np.empty((k, n_features, n_features if full else 1))
    _fill_moments(columns, shares, masses, means, covariances)
    return masses, means, covariances


@kernel
def _fill_densities(
    columns: np.ndarray,
    means: np.ndarray,
    roots: np.ndarray,  # Cholesky factors
    peaks: np.ndarray,
    whitened: np.ndarray,  # (n_features, BLOCK) scratch
    out: np.ndarray,
) -> None:
    full = roots.shape[2] > 1
    for first in range(0, columns.shape[1], BLOCK):
        for bell in range(len(means)):
            total = out[bell, first : first + BLOCK]
            for row in range(len(total)):
                total[row] = peaks[bell]
            for i in range(len(columns)):
                values, line, mean = columns[i, first : first + BLOCK], whitened[i * full], means[bell, i]
                for row in range(len(total)):
                    line[row] = values[row] - mean
                for j in range(i * full):
                    earlier, slope = whitened[j], roots[bell, i, j]
                    for row in range(len(total)):
                        line[row] -= slope * earlier[row]
                scale = 1 / roots[bell, i, i * full]
                for row in range(len(total)):
                    line[row] *= scale
                    total[row] -= 0.5 * line[row] * line[row]


@reordered  # so that the sums can use vector registers
def _fill_moments(
    columns: np.ndarray, shares: np.ndarray, masses: np.ndarray, means: np.ndarray, covariances: np.ndarray
) -> None:
    full = covariances.shape[2] > 1
    for bell in range(len(shares)):
        share = shares[bell]
        for i in range(len(columns)):
            a, total = columns[i], 0.0
            for row in range(len(share)):
                total += share[row] * a[row]
            means[bell, i] = mean_a = total / masses[bell]
            for j in range(0 if full else i, i + 1):
                b, mean_b, total = columns[j], means[bell, j], 0.0
                for row in range(len(share)):
                    total += share[row] * (a[row] - mean_a) * (b[row] - mean_b)
                covariances[bell, i, j * full] = total / masses[bell]
                if full:
                    covariances[bell, j, i] = total / masses[bell]
