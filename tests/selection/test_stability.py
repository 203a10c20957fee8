import numpy as np
import pytest

from kmeans import choose_k
from kmeans.selection.stability import stability, stability_of


def groups(centers, sizes):
    means = np.repeat(np.array(centers, dtype=float), sizes, axis=0)
    return means + np.random.default_rng(0).normal(size=means.shape)


def test_separate_groups_are_wholly_stable():
    centers = [(0, 0), (20, 0), (0, 20)]
    assert stability(groups(centers, 50), centers).tolist() == [1, 1, 1]


def test_the_pieces_of_a_round_cloud_are_less_stable_than_the_group_beside_it():
    X = groups([(0, 0), (30, 0)], [400, 30])
    centers = choose_k(X, 4).centers[4]
    values, apart = stability(X, centers), centers[:, 0] > 15
    assert values[apart].tolist() == [1]
    assert values[~apart].max() < 0.95


def test_a_small_group_in_large_data_is_not_lost_in_the_sample():
    centers = [(0, 0), (20, 0), (500, 500)]
    assert stability(groups(centers, [50_000, 50_000, 10]), centers).min() > 0.95


def test_a_centre_with_no_rows_scores_zero():
    assert stability([0, 1, 10, 11], [0.5, 10.5, 100])[2] == 0


def test_one_cluster_is_stable():
    assert stability([1, 2, 3], [2]).tolist() == [1]


def test_the_seed_fixes_the_answer_and_progress_ends_at_one():
    X, centers, shares = groups([(0, 0)], 100), [(-1, 0), (1, 0)], []
    assert stability(X, centers, 4, shares.append).tolist() == stability(X, centers, 4).tolist()
    assert shares == sorted(shares)
    assert shares[-1] == 1


def test_centres_with_the_wrong_columns_are_refused():
    with pytest.raises(ValueError, match="centres have 3 columns"):
        stability(groups([(0, 0)], 10), [(0, 0, 0)])


def test_another_methods_labels_are_judged_by_its_own_refit():
    angles, ring = np.linspace(0, 60, 400), np.arange(400) % 2
    X = np.column_stack([np.cos(angles), np.sin(angles)]) * (1 + 2 * ring[:, None])

    def by_radius(X, k, rng, weights):
        return (np.hypot(*X.T) < 2).astype(int)

    assert stability_of(X, ring, 2, by_radius).tolist() == [1, 1]
    assert stability_of(X, ring, 2).max() < 0.75
