import numpy as np
import pytest

from kmeans import trace
from kmeans.core.checks import as_points
from kmeans.lessons.alternatives import MOST_ROWS, tried_rows, try_each
from kmeans.lessons.mini_batch import N_BATCHES, mini_batch_reel
from kmeans.lessons.pictures import example_points, plain_plane
from kmeans.progress import unwatched
from kmeans.results.agreement import adjusted_rand, count_pairs

pytestmark = pytest.mark.filterwarnings("ignore:Graph is not fully connected")


@pytest.mark.parametrize("unit", [1e-9, 1, 1e9])
def test_all_six_find_plain_groups_in_any_units(unit):
    truth = np.repeat(range(4), 40)
    X = (np.random.default_rng(0).normal(size=(160, 3)) + 12 * truth[:, None]) * unit
    attempts = try_each(X, 4, unwatched)
    assert [adjusted_rand(count_pairs(truth, each.labels)) for each in attempts] == [1] * 6


def test_all_six_cope_with_few_rows_and_repeats():
    rng = np.random.default_rng(0)
    for _ in range(25):
        X = rng.integers(rng.choice([1, 3, 50]), size=(rng.integers(1, 12), rng.integers(1, 4))).astype(float)
        k = int(rng.integers(len(np.unique(X, axis=0)))) + 1
        assert [len(each.labels) for each in try_each(X, k, unwatched)] == [len(X)] * 6


def test_a_sample_is_bounded_and_keeps_k_distinct_rows():
    X = np.zeros((100_000, 1))
    X[[5, 77]] = [[1], [2]]
    rows = tried_rows(as_points(X), 3)
    assert len(rows) <= MOST_ROWS + 3
    assert set(X[rows, 0]) == {0, 1, 2}


def test_a_mini_batch_centre_is_the_mean_of_all_that_it_has_been_given():
    X = as_points(example_points("three-blobs"))
    film = mini_batch_reel(X, plain_plane(X), trace(X, 3, seed=1), 10, 0, unwatched)
    labels, given = np.full(len(X), -1), []
    for switches in film.switches[:N_BATCHES]:
        labels[switches.rows] = switches.to
        given.append(np.column_stack([X, labels])[labels >= 0])
    assert {len(batch) for batch in given} == {10}
    seen = np.vstack(given)
    means = [seen[seen[:, 2] == cluster, :2].mean(axis=0) for cluster in range(3)]
    np.testing.assert_allclose(film.places[-1], means, atol=1e-3)
