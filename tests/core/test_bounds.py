"""Wide and sparse rows, which have an assign step of their own."""

import itertools
import tracemalloc

import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist

from kmeans import KMeans
from kmeans.core import checks, compiled, fitting, plus_plus, starts
from kmeans.core.textbook import half_steps
from kmeans.errors import InputError


@pytest.fixture(autouse=True)
def small_data_takes_the_ways_of_large(monkeypatch):
    monkeypatch.setattr(fitting, "LARGE", 0)
    monkeypatch.setattr(fitting, "WIDE", 64)
    monkeypatch.setattr(fitting, "ONE_THREAD", 0)
    monkeypatch.setattr(checks, "ALWAYS_DENSE", 0)
    monkeypatch.setattr(compiled, "WORTH_A_THREAD", 5000)


def bits(model):
    return model.labels_.tobytes(), model.cluster_centers_.tobytes(), model.inertia_, model.n_iter_


def wide_case(seed):
    rng = np.random.default_rng(seed)
    n_rows, n_features, k = rng.integers(300, 1200), rng.choice([64, 77, 200]), rng.integers(32, 65)
    X = rng.normal(size=(n_rows, 5)) @ rng.normal(size=(5, n_features)) + rng.normal(
        size=(n_rows, n_features)
    )
    outliers = np.where(np.arange(n_rows)[:, None] < 3, 1e25, 1)
    X = [X, (X > 2) * 0.1, X + 1e5, X * 1e-25, X * 1e25, X * outliers, X[np.arange(n_rows) % 70]][seed % 7]
    return X.astype(np.float32 if seed % 2 else np.float64), int(k)


def documents(n_rows=1200, n_words=900, n_topics=6, seed=0):
    rng = np.random.default_rng(seed)
    rows = np.repeat(np.arange(n_rows), 20)
    words = (rng.zipf(1.4, len(rows)) + rows % n_topics * (n_words // n_topics)) % n_words
    return sparse.csr_array((rng.random(len(rows)), (rows, words)), (n_rows, n_words))


@pytest.mark.parametrize("seed", range(14))
def test_bounds_give_the_bits_that_margins_give(seed, monkeypatch):
    X, k = wide_case(seed)
    screened = KMeans(k, random_state=seed).fit(X)
    assert np.array_equal(screened.predict(X), screened.labels_)
    monkeypatch.setattr(fitting, "_bounds_for", lambda *given: None)
    assert bits(screened) == bits(KMeans(k, random_state=seed).fit(X))


@pytest.mark.parametrize("seed", range(7))
def test_the_sieve_changes_no_pick_of_plus_plus(seed, monkeypatch):
    X, draws = checks.as_points(np.tile(wide_case(seed)[0], (6, 1))), np.random.default_rng(0).random((40, 6))
    sifted = plus_plus.plus_plus_rows(X, checks.NO_WEIGHTS, draws)
    monkeypatch.setattr(plus_plus, "Sieve", lambda X: None)
    assert np.array_equal(sifted, plus_plus.plus_plus_rows(X, checks.NO_WEIGHTS, draws))


def test_a_thrifty_search_finds_every_group_and_a_few_far_rows():
    rng = np.random.default_rng(0)
    means = rng.normal(size=(40, 96))
    X = means[rng.choice(40, 12_000, p=rng.dirichlet(np.full(40, 5)))] + rng.normal(size=(12_000, 96))
    X[:3] += 100
    for seed in range(3):
        model = KMeans(41, random_state=seed).fit(X)
        assert cdist(means, model.cluster_centers_).min(axis=1).max() < 2
        assert np.bincount(model.labels_).min() == 3


@pytest.mark.parametrize("X", [wide_case(7)[0], documents()], ids=["wide", "sparse"])
def test_any_number_of_threads_gives_the_same_bits(X, monkeypatch):
    answers = set()
    for n_threads in (1, 3, 8):
        monkeypatch.setattr(compiled, "N_THREADS", n_threads)
        answers.add(bits(KMeans(33, random_state=0).fit(X)))
    assert len(answers) == 1


@pytest.mark.parametrize(("k", "offset"), [(1, 0), (5, 0), (35, 0), (5, 1.7e9)])
def test_sparse_lloyd_is_the_textbook_listing(k, offset):
    X = documents(400, 300).toarray()
    X[:, 7] += offset
    X[-1] = 0
    model = KMeans(k, init=X[:k], search=False).fit(sparse.csr_array(X))
    *_, (_, centers, labels, inertia) = itertools.islice(half_steps(X, X[:k]), 600)
    assert np.array_equal(model.labels_, labels)
    np.testing.assert_allclose(model.cluster_centers_, centers, rtol=1e-12)
    assert model.inertia_ == pytest.approx(inertia, rel=1e-9)


@pytest.mark.parametrize("init", [*starts.STARTS, lambda X, k, random_state: X[:k]])
def test_every_method_takes_sparse_rows(init):
    X, weights = documents(), np.arange(1200) % 3
    model = KMeans(6, init=init, random_state=0).fit(X, sample_weight=weights)
    between = cdist(X.toarray(), model.cluster_centers_)
    np.testing.assert_allclose(model.transform(X), between, rtol=1e-9)
    assert np.array_equal(model.labels_, between.argmin(axis=1))
    assert np.array_equal(model.predict(X.tocoo()), model.labels_)
    assert -model.score(X, sample_weight=weights) == pytest.approx(weights @ between.min(axis=1) ** 2)
    assert model.inertia_ == pytest.approx(weights @ between.min(axis=1) ** 2)


def test_a_few_sparse_rows_get_the_whole_search():
    X = documents(300, 2000, n_topics=40)
    fits = [
        [KMeans(5, random_state=seed).fit(rows).inertia_ for seed in range(4)] for rows in (X, X.toarray())
    ]
    assert np.mean(fits[0]) == pytest.approx(np.mean(fits[1]), rel=1e-3)


def test_sparse_memory_follows_the_non_zeros_and_centres():
    X = documents(32_000, 50_000)
    KMeans(6, random_state=0).fit(X[:2000])
    tracemalloc.start()
    model = KMeans(6, random_state=0).fit(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4 * X.data.nbytes + 25 * model.cluster_centers_.nbytes  # dense, it would be 13 GB


def test_untidy_sparse_rows_are_read_as_scipy_reads_them_and_left_alone():
    values, columns = [1.0, 2, 1, 0, 2, 2, 5], [9, 3, 9, 4, 3, 9, 0]
    X = sparse.csr_array((values, columns, [0, 4, 6, 7]), (3, 50))
    with pytest.warns(match="only 2 distinct rows"):
        model = KMeans(3).fit(X)
    assert np.array_equal(model.cluster_centers_[model.labels_], X.toarray())
    assert (X.data.tolist(), X.indices.tolist()) == (values, columns)


@pytest.mark.parametrize(
    ("value", "column", "message"),
    [(np.nan, 7, "NaN at row 2, column 7"), (1e200, 7, "too large"), (1, 99, "damaged")],
)
def test_bad_sparse_input_is_named(value, column, message):
    with pytest.raises(InputError, match=message):
        KMeans(2).fit(sparse.csr_array(([1.0, value], [0, column], [0, 1, 1, 2]), (3, 50)))
