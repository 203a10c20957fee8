import numpy as np
import pytest

from kmeans.core.checks import as_points
from kmeans.core.fitting import best_fit
from kmeans.selection.segments import recommend, with_table


def groups(centers, sizes):
    labels = np.repeat(range(len(sizes)), sizes)
    means = np.array(centers, dtype=float)[labels]
    return means + np.random.default_rng(0).normal(size=means.shape), labels


@pytest.mark.parametrize("sizes", [[50, 50], [270, 30], [4] * 6, [2000] * 3 + [100] * 5, [20] * 60])
def test_natural_clusters_are_recommended(sizes):
    X, labels = groups([(30 * place, 0) for place in range(len(sizes))], sizes)
    advice = recommend(X, len(sizes), labels)
    assert (advice.k, advice.natural) == (len(sizes), True)


def test_a_cloud_gets_a_handy_number_of_segments_and_says_why():
    X = as_points(np.random.default_rng(0).random((500, 2)))
    advice = recommend(X, 1)
    assert (advice.k, advice.natural) == (4, False)
    assert advice.sentence.startswith("There are no natural clusters, so 4 segments are recommended")
    table, best = with_table(X, advice).table(), best_fit(X, 4)
    assert table.index.tolist() == list(range(2, 9))
    assert table.explained[4] == pytest.approx(1 - best.inertia / best_fit(X, 1).inertia, abs=0.005)
    assert table.smallest[4] == pytest.approx(np.bincount(best.labels).min() / 500, abs=0.02)


def test_a_split_that_only_sets_outliers_apart_is_never_recommended():
    X, labels = groups([(0, 0), (60, 60)], [298, 2])
    advice = recommend(X, 2, labels)
    assert advice.ground == "outliers"
    assert np.sort(np.bincount(best_fit(X, advice.k).labels))[-2] > 30
    assert "natural split in 2" in advice.sentence
    assert recommend(np.array([0.0] * 99 + [9]), 2).k == 1


def test_two_groups_and_a_stray_are_two():
    X, labels = groups([(0, 0), (12, 0), (6, 20)], [150, 150, 2])
    assert recommend(X, 3, labels).k == 2


def test_a_split_that_leaves_nearly_all_together_and_explains_little_gives_way():
    X, labels = groups([[0] * 12, [6] + [0] * 11], [450, 50])
    assert recommend(X, 2, labels).ground == "lopsided"


@pytest.mark.parametrize(
    ("values", "k"), [([1], 1), ([5] * 9, 1), ([1, 2], 2), ([1, 2, 9], 2), ([1, 1, 2], 2)]
)
def test_very_few_rows_get_an_answer(values, k):
    X = np.array(values, dtype=float)[:, None]
    advice = with_table(X, recommend(X, 1))
    assert advice.k == k
    assert len(advice.table()) == len(set(values)) - 1
    assert advice.sentence.endswith(".")
