import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris

from kmeans import trace
from kmeans.core.checks import as_points
from kmeans.lessons import peer
from kmeans.lessons.experiments import fork_in_the_road, plus_plus_so_far, survey_starts
from kmeans.lessons.pictures import five_stages

SEPALS = as_points(load_iris().data[:, :2])


def ignore(*_):
    pass


def test_iris_sepals_give_the_known_figures():
    comparison = peer.each_its_own_way(SEPALS, 3, 10, 42, ignore)
    for outcome in (comparison.ours, comparison.theirs):
        assert round(outcome.inertia, 6) == 37.050702
        assert outcome.centers.round(6).tolist() == [
            [5.773585, 2.692453],
            [5.006, 3.428],
            [6.812766, 3.074468],
        ]
        assert np.bincount(outcome.labels).tolist() == [53, 50, 47]


@pytest.mark.parametrize("options", [{}, {"max_iter": 2}, {"tol": 0.05}])
def test_from_the_same_start_they_agree(options):
    X = as_points(np.random.default_rng(0).normal(size=(500, 3)))
    run = trace(X, 5, "random", **options)
    comparison = peer.from_same_start(X, run, ignore)
    assert comparison.verdict == "They agree on every point."
    assert (comparison.ours.inertia, comparison.ours.rounds) == (
        run.steps[-1].inertia,
        comparison.theirs.rounds,
    )


def test_scikit_learn_gets_a_bounded_sample_of_large_data():
    X = as_points(np.random.default_rng(0).random((30_000, 100)))
    assert peer.compared_rows(X, 8).shape == (10_000, 100)
    assert np.array_equal(peer.compared_rows(X[:20_000, :2], 8), X[:20_000, :2])


def test_a_difference_is_put_down_to_an_empty_cluster_or_a_tie():
    X = as_points([0, 1, 10, 11])
    assert (
        "Cluster 3 empties in round 1" in peer.from_same_start(X, trace(X, 3, [0, 10, 100]), ignore).verdict
    )
    assert fork_in_the_road(X, trace(X, 2, [0, 2])).startswith("Point 2 ties between two centres in round 1")


def test_each_surveyed_run_is_the_one_that_watch_shows():
    survey = survey_starts(SEPALS, 6, 100, 0.0, ignore)
    for start, inertias in survey.inertias.items():
        assert inertias.tolist() == [trace(SEPALS, 6, start, seed).steps[-1].inertia for seed in range(100)]
        assert survey.best <= inertias.min() * (1 + 1e-12)
    assert trace(SEPALS, 6, *survey.worst()).steps[-1].inertia > 1.1 * survey.best


def test_plus_plus_pick_by_pick_is_the_start_that_watch_uses():
    picks, chances = plus_plus_so_far(SEPALS, 4, 7, 2)
    assert np.array_equal(picks, trace(SEPALS, 4, seed=7).steps[0].centers[:2])
    squared = ((SEPALS[:, None] - picks) ** 2).sum(axis=2).min(axis=1)
    np.testing.assert_allclose(chances, squared / squared.sum())


def test_the_five_stages_go_round_more_than_once():
    names = [frame.name for frame in five_stages().reels[0].frames]
    assert len(names) >= 8
    assert names == ["Pick", *["Assign", "Move", "Compare"] * (len(names) // 3), "Finish"]


@pytest.mark.parametrize(("shape", "n_seeds"), [((20_000, 2), 100), ((20_000, 300), 8)])
def test_a_dot_of_large_data_is_where_watch_ends_too(shape, n_seeds):
    rng = np.random.default_rng(0)
    X = as_points(rng.normal(size=shape) + 9 * rng.integers(4, size=(shape[0], 1)))
    survey = survey_starts(X, 3, 4, 0.0, ignore)
    start, seed = survey.worst()
    assert survey.n_seeds == n_seeds
    assert survey.inertias[start][seed] == pytest.approx(trace(X, 3, start, seed, 4).steps[-1].inertia)


def test_the_same_clusters_around_different_centres_are_explained():
    verdict = peer.from_same_start(SEPALS, trace(SEPALS, 3, "random", max_iter=1), ignore).verdict
    assert "the centres differ. Inertia: ours 48.44, scikit-learn's 48.33. Point 53 ties" in verdict


def test_many_restarts_are_those_of_one_scikit_learn_call():
    X = as_points(np.random.default_rng(0).random((200, 2)))
    ours, direct = peer.each_its_own_way(X, 15, 70, 3, ignore), KMeans(15, n_init=70, random_state=3).fit(X)
    assert ours.theirs.inertia == pytest.approx(direct.inertia_)
    assert direct.inertia_ < KMeans(15, n_init=20, random_state=3).fit(X).inertia_
