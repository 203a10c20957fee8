import numpy as np
import pytest
from sklearn import datasets, metrics

from kmeans import choose_k
from kmeans.core.checks import as_points
from kmeans.core.fitting import best_fit, fit, nearest_centers
from kmeans.selection.scores import silhouettes

IRIS = datasets.load_iris().data


def two_groups(n_rows):
    rng = np.random.default_rng(0)
    return rng.normal(size=(n_rows, 3)) + 6 * rng.integers(2, size=(n_rows, 1))


def test_iris_has_the_known_inertias_and_calinski_harabasz_scores():
    scores = choose_k(IRIS).scores
    assert scores.loc[2:4, "inertia"].tolist() == pytest.approx([152.347952, 78.851441, 57.228473])
    assert scores.loc[2:3, "calinski_harabasz"].tolist() == pytest.approx([513.9245, 561.6278])


def test_scores_match_scikit_learn_at_every_k():
    choice = choose_k(IRIS)
    for k in range(2, 11):
        labels, scores = nearest_centers(as_points(IRIS), choice.centers[k]), choice.scores.loc[k]
        assert scores["silhouette"] == pytest.approx(metrics.silhouette_score(IRIS, labels))
        assert scores["calinski_harabasz"] == pytest.approx(metrics.calinski_harabasz_score(IRIS, labels))


def test_only_inertia_and_the_gap_are_defined_at_one_cluster():
    assert choose_k(IRIS, 3).scores.loc[1].dropna().index.tolist() == ["inertia", "gap", "gap_error"]


def test_the_gap_of_evenly_spread_points_is_near_zero():
    X = np.random.default_rng(0).random((2000, 2)) * [3, 1]
    scores = choose_k(X, 6).scores
    assert scores["gap"].abs().max() < 0.12
    assert scores["gap_error"].between(0.001, 0.05).all()


def test_the_gap_ignores_the_unit_and_the_origin():
    gap = choose_k(IRIS, 4).scores["gap"].tolist()
    assert choose_k(IRIS * 1000 + 1e6, 4).scores["gap"].tolist() == pytest.approx(gap, abs=1e-3)


def test_the_sweep_has_the_fits_that_the_same_seed_gives_alone():
    inertia = choose_k(IRIS, seed=7).scores["inertia"]
    assert inertia.tolist() == [
        fit(as_points(IRIS), k, np.random.default_rng(7)).inertia for k in inertia.index
    ]


def test_the_inertia_of_many_rows_is_that_of_the_best_fit():
    X = as_points(two_groups(20_000))
    assert choose_k(X, 7).scores.loc[7, "inertia"] == best_fit(X, 7).inertia


@pytest.mark.parametrize("offset", [0, 1.7e9])
def test_two_pairs_have_the_known_silhouette(offset):
    rows, values = silhouettes(offset + np.array([0, 1, 10, 11]), [0, 0, 1, 1])
    assert rows.tolist() == [0, 1, 2, 3]
    assert values.mean() == pytest.approx(0.899749, abs=1e-6)


def test_each_silhouette_matches_scikit_learn_whatever_the_labels():
    labels = np.random.default_rng(0).choice([-1, 3, 40], len(IRIS))
    labels[0] = 7  # alone in its cluster
    assert silhouettes(IRIS, labels)[1] == pytest.approx(metrics.silhouette_samples(IRIS, labels), abs=1e-7)


@pytest.mark.parametrize("labels", [[0, 0, 0, 0], [0, 1, 2, 3]])
def test_the_silhouette_is_not_defined_for_one_cluster_or_one_row_each(labels):
    with pytest.raises(ValueError, match="not defined"):
        silhouettes([0, 1, 10, 11], labels)


def test_labels_of_the_wrong_length_are_refused():
    with pytest.raises(ValueError, match="4 rows"):
        silhouettes([0, 1, 10, 11], [0, 1])


def test_large_data_is_scored_on_one_sample_and_says_so():
    X = as_points(two_groups(40_000))
    choice = choose_k(X, 4, seed=3)
    rows, values = silhouettes(X, nearest_centers(X, choice.centers[2]), seed=3)
    assert (choice.k, len(set(rows))) == (2, 5000)
    assert choice.scores.loc[2, "silhouette"] == pytest.approx(values.mean())
    assert choice.scores.loc[4, "inertia"] == best_fit(X, 4, 3).inertia
    assert any("sample of 5,000 of the 40,000 rows" in note for note in choice.notes)
