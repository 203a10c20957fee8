"""How far two groupings of the same rows agree."""

import numpy as np


def count_pairs(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Rows counted by their group in `first` (down) and in `second` (across)."""
    n_down, n_across = int(first.max(initial=0)) + 1, int(second.max(initial=0)) + 1
    return np.bincount(first.astype(np.intp) * n_across + second, minlength=n_down * n_across).reshape(
        n_down, -1
    )


def adjusted_rand(counts: np.ndarray) -> float:
    """1 for the same grouping and about 0 for chance (L. Hubert and P. Arabie, 1985), from a cross-table."""

    def pairs(sizes: np.ndarray) -> float:
        return float((sizes * (sizes - 1.0) / 2).sum())

    both, down, across = pairs(counts), pairs(counts.sum(axis=1)), pairs(counts.sum(axis=0))
    chance = down * across / (pairs(counts.sum()) or 1)
    most = (down + across) / 2
    return 1.0 if most == chance else (both - chance) / (most - chance)


def match_groups(labels: np.ndarray, reference: np.ndarray, n_groups: int) -> np.ndarray:
    """New numbers for the groups of `labels`, so that the most rows keep their number in `reference`."""
    from scipy.optimize import linear_sum_assignment

    counts = count_pairs(labels, reference)
    groups, matches = linear_sum_assignment(counts, maximize=True)
    numbers = dict(zip(groups.tolist(), matches.tolist(), strict=True))
    spare = (number for number in range(n_groups + counts.shape[1]) if number not in numbers.values())
    return np.array([numbers[group] if group in numbers else next(spare) for group in range(n_groups)])


def matching_order(labels: np.ndarray, reference: np.ndarray, n_groups: int) -> np.ndarray:
    """The order in which to number the groups of `labels`, so that as many as can keep the reference's number."""
    usable = reference < n_groups
    return np.argsort(match_groups(labels[usable], reference[usable], n_groups))
