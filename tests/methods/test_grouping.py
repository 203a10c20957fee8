import dataclasses
import tracemalloc

import numpy as np
import pytest
from sklearn import datasets, metrics

from kmeans.core.checks import as_points
from kmeans.core.fitting import best_fit
from kmeans.errors import InputError
from kmeans.methods import METHODS, CenterRule, JoinedRule, MixtureRule, fit_method
from tests.methods.awkward import AWKWARD, blobs

each_method = pytest.mark.parametrize("method", METHODS)


@each_method
@pytest.mark.parametrize("case", AWKWARD)
@pytest.mark.filterwarnings("error")
def test_awkward_data_gets_k_groups_by_size_and_a_rule_that_repeats_them(case, method):
    X, k = AWKWARD[case]
    found = fit_method(X, k, method)
    sizes = np.bincount(found.labels).tolist()
    assert (found.method, found.k, len(sizes)) == (method, k, k)
    assert sizes == sorted(sizes, reverse=True)
    assert sizes[-1] > 0
    assert (found.rule.assign(X) == found.labels).all()


@each_method
@pytest.mark.parametrize(("offset", "n_features"), [(0, 2), (1.7e12, 2), (0, 60)])
def test_separate_blobs_are_found_wherever_they_lie(method, offset, n_features):
    X, truth = blobs(n_features=n_features)
    assert (fit_method(X + offset, 3, method).labels == truth).all()


@each_method
def test_a_row_gets_the_same_label_alone_as_among_others(method):
    X = np.random.default_rng(0).normal(size=(700, 3))
    found = fit_method(X, 6, method)
    assert [found.rule.assign(row[None])[0] for row in X[::7]] == found.labels[::7].tolist()


@each_method
def test_neither_the_order_of_columns_nor_the_last_bits_matter(method):
    rng = np.random.default_rng(1)
    X = np.c_[
        rng.poisson(3, 600), rng.lognormal(size=600), rng.integers(1, 6, 600), rng.integers(2, size=600)
    ]
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    labels = fit_method(X, 4, method).labels
    assert (fit_method(X[:, [2, 0, 3, 1]], 4, method).labels == labels).all()
    assert (fit_method(X * 3.7 / 3.7 + 1 - 1, 4, method).labels == labels).all()


def test_k_means_is_the_best_fit():
    X = as_points(np.random.default_rng(0).normal(size=(500, 2)))
    best, found = best_fit(X, 7, seed=3), fit_method(X, 7, "k-means", seed=3)
    assert (found.rule.centers[found.labels] == best.centers[best.labels]).all()


@pytest.mark.parametrize(
    "make", [datasets.make_moons, lambda *a, **k: datasets.make_circles(*a, factor=0.5, **k)]
)
@pytest.mark.parametrize("n_rows", [300, 30_000])
def test_joined_cells_follows_curves_and_passes_over_outliers(make, n_rows):
    X, truth = make(n_rows, noise=0.05, random_state=0)
    labels = fit_method(np.vstack([X, [[9, 9], [9, 9.1], [-40, 3]]]), 2, "joined").labels
    assert metrics.adjusted_rand_score(truth, labels[:n_rows]) > 0.99


@each_method
def test_a_million_rows_take_little_more_memory_than_the_data(method):
    X, truth = blobs(1_000_000, 4)
    fit_method(X[:50_000], 3, method)  # compiling takes memory too
    tracemalloc.start()
    labels = fit_method(X, 3, method).labels
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (labels == truth).all()
    assert peak < 2 * X.nbytes


@each_method
@pytest.mark.parametrize(
    ("X", "k", "cause"),
    [([1, 1, 1, 5, 5], 3, "only 2 distinct rows"), ([1, 2], 0, "k must"), ([1, np.nan], 1, "NaN")],
)
def test_bad_input_is_refused_with_its_cause(method, X, k, cause):
    with pytest.raises(InputError, match=cause):
        fit_method(X, k, method)


def test_an_unknown_method_is_refused():
    with pytest.raises(InputError, match="k-means, mixture, joined"):
        fit_method([1, 2], 2, "ward")


@each_method
def test_a_rule_refuses_rows_of_another_width(method):
    with pytest.raises(InputError, match="found in 2 columns"):
        fit_method(blobs()[0], 3, method).rule.assign(np.zeros((4, 3)))


BELLS = MixtureRule(np.ones(2) / 2, np.eye(2), np.array([np.eye(2)] * 2))
CELLS = JoinedRule(np.eye(3), np.array([0, 1, 0]))


@pytest.mark.parametrize(
    ("rule", "damage", "cause"),
    [
        (CenterRule(np.eye(2)), {"centers": np.ones(2)}, "shape"),
        (CenterRule(np.eye(2)), {"centers": np.full((2, 2), np.nan)}, "finite"),
        (BELLS, {"weights": np.ones(3)}, "shape"),
        (BELLS, {"weights": np.zeros(2)}, "above 0"),
        (BELLS, {"covariances": np.ones((2, 3, 3))}, "shape"),
        (BELLS, {"covariances": -BELLS.covariances}, "positive definite"),
        (CELLS, {"groups": np.array([0, 2, 0])}, "numbered from 0"),
        (CELLS, {"groups": np.array([0, 1])}, "shape"),
    ],
)
def test_a_damaged_rule_is_refused(rule, damage, cause):
    with pytest.raises(InputError, match=cause):
        dataclasses.replace(rule, **damage)
