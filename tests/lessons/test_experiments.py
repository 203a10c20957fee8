import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.metrics import adjusted_rand_score

from kmeans import trace
from kmeans.core.checks import as_points
from kmeans.data.examples import EXAMPLES, Blobs
from kmeans.data.preparing import learn_recipe, prepare
from kmeans.lessons import peer
from kmeans.lessons.experiments import fork_in_the_road, plus_plus_so_far, survey_starts
from kmeans.lessons.pictures import five_stages
from kmeans.lessons.weaknesses import WEAKNESSES

SEPALS = as_points(load_iris().data[:, :2])
LINKS = {label: query for weakness in WEAKNESSES for label, query in weakness.examples.items()}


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


@pytest.mark.parametrize("label", sorted(set(LINKS) - {"Noise"}))
def test_each_weakness_really_fails_and_scaling_really_mends(label):
    query = LINKS[label]
    example = EXAMPLES[query.get("data", "three-blobs")]
    dataset = example.load(Blobs())
    X = prepare(
        dataset.frame, learn_recipe(dataset.frame, dataset.features, (), query.get("scale", "none"))
    ).X
    labels = trace(X, example.k, query.get("start", "random"), query.get("seed", 0)).steps[-1].labels
    agreement = adjusted_rand_score(dataset.frame[dataset.truth], labels)
    assert agreement == 1 if label == "Scaled" else agreement < 0.6
