import itertools
import pickle
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn import cluster
from sklearn.datasets import load_iris
from sklearn.exceptions import ConvergenceWarning
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from kmeans import KMeans
from kmeans.core import compiled, fitting
from kmeans.core.textbook import half_steps


def column(values):
    return np.array(values)[:, None]


def plain(start, **options):
    return KMeans(len(start), init=start, n_init=1, search=False, tol=0, **options)


def blobs(n_rows, n_features, k, seed=0):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(n_rows, n_features)) + rng.uniform(-8, 8, (k, n_features))[np.arange(n_rows) % k]


@pytest.mark.filterwarnings("ignore")
def test_it_fails_no_check_that_scikit_learns_own_passes():
    def failures(model):
        results = check_estimator(model, on_fail=None)
        assert len(results) > 40
        return {result["check_name"] for result in results if result["status"] == "failed"}

    assert failures(KMeans()) <= failures(cluster.KMeans())


@pytest.mark.parametrize(("k", "lowest"), [(2, 152.347952), (3, 78.851441), (4, 57.228473)])
def test_it_reaches_the_optimum_of_iris_from_any_seed(k, lowest):
    X = load_iris().data
    assert {round(KMeans(k, random_state=seed).fit(X).inertia_, 6) for seed in range(20)} == {lowest}


@pytest.mark.parametrize("seed", range(15))
def test_it_matches_brute_force_on_tiny_weighted_data(seed):
    rng = np.random.default_rng(seed)
    X, weights = rng.normal(size=(8, 2)), rng.uniform(0.1, 5, 8)
    members = np.eye(3)[list(itertools.product(range(3), repeat=8))] * weights[:, None]
    sums, masses = np.einsum("prc,rf->pcf", members, X), members.sum(axis=1).clip(1e-12)
    lowest = (weights @ (X**2).sum(axis=1) - ((sums**2).sum(axis=2) / masses).sum(axis=1)).min()
    assert KMeans(3, random_state=seed).fit(X, sample_weight=weights).inertia_ == pytest.approx(lowest)


@pytest.mark.parametrize("n_rows", [4_900, 98_000])
def test_it_finds_every_cluster_of_a_grid(n_rows):
    means = 8.0 * np.array(list(itertools.product(range(7), repeat=2)))
    X = np.random.default_rng(0).normal(size=(n_rows, 2)) + means[np.arange(n_rows) % 49]
    for seed in range(3):
        assert cdist(means, KMeans(49, random_state=seed).fit(X).cluster_centers_).min(axis=1).max() < 0.6


def test_a_handful_of_far_rows_among_very_many_get_their_own_cluster():
    X = np.vstack([blobs(200_000, 3, 3), np.full((3, 3), 2000.0)])
    for seed in range(3):
        assert np.bincount(KMeans(4, random_state=seed).fit(X).labels_).min() == 3


@pytest.mark.parametrize(
    ("n_rows", "n_features", "k"), [(300, 3, 5), (6000, 2, 30), (40_000, 9, 7), (3000, 70, 11)]
)
@pytest.mark.parametrize("max_iter", [2, 300])
@pytest.mark.filterwarnings("ignore:The fit stopped")
def test_plain_lloyd_is_the_textbook_listing(n_rows, n_features, k, max_iter):
    X = blobs(n_rows, n_features, k - 2)
    model = plain(X[:k], max_iter=max_iter).fit(X)
    *_, (_, centers, labels, inertia) = itertools.islice(half_steps(X, X[:k]), 2 * max_iter + 1)
    assert np.array_equal(model.labels_, labels)
    np.testing.assert_allclose(model.cluster_centers_, centers, atol=1e-12)
    assert model.inertia_ == pytest.approx(inertia, rel=1e-12)
    assert model.n_iter_ == cluster.KMeans(k, init=X[:k], n_init=1, tol=0, max_iter=max_iter).fit(X).n_iter_


@pytest.mark.parametrize("seed", range(40))
def test_labels_are_nearest_and_centres_are_means_at_any_scale(seed):
    rng = np.random.default_rng(seed)
    n_rows, n_features, k = rng.integers(30, 3000), rng.integers(1, 12), rng.integers(2, 12)
    X = rng.normal(size=(n_rows, n_features)) * 10.0 ** rng.integers(-6, 6, n_features)
    X[rng.integers(n_rows, size=seed % 4)] *= 10.0 ** rng.integers(3, 60)
    X += rng.choice([0, 1e9])
    model = KMeans(k, random_state=seed, search=seed % 2 == 0).fit(X)
    squared = ((X[:, None] - model.cluster_centers_) ** 2).sum(axis=2)
    assert np.array_equal(model.labels_, squared.argmin(axis=1))
    assert np.array_equal(model.predict(X), model.labels_)
    assert model.inertia_ == pytest.approx(squared.min(axis=1).sum(), rel=1e-12)
    np.testing.assert_allclose(model.transform(X), np.sqrt(squared), rtol=1e-12)
    for label, center in enumerate(model.cluster_centers_):
        own = X[model.labels_ == label]
        assert (np.abs(center - own.mean(axis=0)) <= 1e-12 * np.abs(own).max(axis=0)).all()


@pytest.mark.parametrize(
    ("values", "k", "inertia"),
    [(1.7e9 + np.array([0, 1, 10, 11]), 2, 1), ([0, 1, 10, 11, 1e12], 3, 1), (range(8), 4, 2)],
)
def test_traps_have_their_exact_answer_from_any_seed(values, k, inertia):
    for seed in range(30):
        model = KMeans(k, random_state=seed).fit(column(values))
        assert model.inertia_ == inertia
        assert np.array_equal(model.predict(column(values)), model.labels_)


def test_an_outlier_passing_through_a_cluster_leaves_no_trace_in_its_mean():
    X = np.vstack([np.random.default_rng(0).random((9000, 1)), [[1e20]], [[3e20]]])
    start = column([0.2, 0.7, 3e20])
    *_, (_, centers, labels, _) = half_steps(X, start)
    model = plain(start).fit(X)
    assert np.array_equal(model.labels_, labels)
    np.testing.assert_allclose(model.cluster_centers_, centers, rtol=1e-13)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("offset", [1e11, 1e13, -1e15])
@pytest.mark.parametrize("n_rows", [3000, 40_000])
def test_data_far_from_zero_settles_where_it_does_near_zero(offset, n_rows):
    X = blobs(n_rows, 3, 4) + np.array([offset, offset, 0])
    far, near = (KMeans(4, random_state=0).fit(points) for points in (X, X - [offset, offset, 0]))
    assert far.inertia_ == pytest.approx(near.inertia_, rel=0.005)  # at 1e15, centres go in steps of 1/8
    assert np.array_equal(far.predict(X), far.labels_)


def test_a_fit_that_stops_at_its_limit_says_so(recwarn):
    X, start = column([0, 2, 4, 10]), column([0, 2])
    plain(start).fit(X)
    assert not recwarn
    with pytest.warns(ConvergenceWarning, match="max_iter=1 "):
        plain(start, max_iter=1).fit(X)


@pytest.mark.parametrize(("dtype", "n_features", "k"), [(np.float64, 1, 32), (np.float32, 70, 45)])
def test_transform_measures_to_many_centres(dtype, n_features, k):
    X = (blobs(3001, n_features, 5) + 1e4).astype(dtype)
    model = plain(X[:k]).fit(X)
    between = model.transform(X)
    assert between.dtype == dtype
    np.testing.assert_allclose(between, cdist(X, model.cluster_centers_), rtol=20 * np.finfo(dtype).eps)


def test_huge_values_are_refused_by_size():
    with pytest.raises(ValueError, match=r"1e\+201"):
        KMeans(2).fit(column([1, 2, 9, 10]) * 1e200)


@pytest.mark.parametrize("dtype", [int, float])
def test_the_input_is_left_as_it_was(dtype):
    X = column([0, 1, 10, 11]).astype(dtype)
    assert sorted(KMeans(2).fit(X).cluster_centers_.ravel()) == [0.5, 10.5]
    assert X.ravel().tolist() == [0, 1, 10, 11]
    assert X.flags.writeable


def test_too_few_distinct_rows_warn_and_fit():
    with pytest.warns(ConvergenceWarning, match="only 2 distinct rows"):
        model = KMeans(3).fit(column([1, 1, 1, 5, 5]))
    assert (model.inertia_, model.cluster_centers_.shape) == (0, (3, 1))


@pytest.mark.parametrize("search", [True, False])
def test_an_empty_cluster_is_refilled(search):
    model = KMeans(3, init=column([0, 10, 100]), search=search).fit(column([0, 1, 10, 11]))
    assert (model.inertia_, len(set(model.labels_))) == (0.5, 3)


@pytest.mark.parametrize("n_rows", [25_000, 70_000])
def test_one_seed_gives_the_same_bits_however_the_work_is_spread(n_rows, monkeypatch):
    X, answers = np.random.default_rng(0).random((n_rows, 12)), set()
    monkeypatch.setattr(compiled, "WORTH_A_THREAD", 1000)
    for n_threads, one_call in [(1, 0), (8, 0), (1, np.inf)]:
        monkeypatch.setattr(compiled, "N_THREADS", n_threads)
        monkeypatch.setattr(fitting, "ONE_THREAD", one_call)
        model = KMeans(6, random_state=3).fit(X)
        answers.add((model.labels_.tobytes(), model.cluster_centers_.tobytes(), model.inertia_))
    assert len(answers) == 1


def test_fits_at_the_same_time_do_not_disturb_each_other():
    X = blobs(60_000, 6, 5)
    with ThreadPoolExecutor(6) as pool:
        assert len(set(pool.map(lambda _: KMeans(7, random_state=0).fit(X).inertia_, range(6)))) == 1


def test_weights_act_as_repeats_and_zero_as_absence():
    X, weights = blobs(200, 2, 4), np.random.default_rng(0).integers(0, 4, 200)
    weighted, repeated = plain(X[:4]).fit(X, sample_weight=weights), plain(X[:4]).fit(X.repeat(weights, 0))
    np.testing.assert_allclose(weighted.cluster_centers_, repeated.cluster_centers_)
    assert weighted.score(X, sample_weight=weights) == pytest.approx(-repeated.inertia_)
    assert np.array_equal(weighted.labels_, weighted.predict(X))


def test_it_takes_data_frames_in_a_pipeline_and_checks_their_columns():
    frame = pd.DataFrame(blobs(90, 2, 3), columns=["a", "b"])
    pipeline = make_pipeline(StandardScaler(), KMeans(3, random_state=0)).set_output(transform="pandas")
    pipeline = pickle.loads(pickle.dumps(pipeline.fit(frame)))
    assert list(pipeline.transform(frame)) == ["kmeans0", "kmeans1", "kmeans2"]
    with pytest.raises(ValueError, match="feature names"):
        pipeline[-1].predict(frame[["b", "a"]])


@pytest.mark.parametrize("n_features", [1, 8])
def test_a_fit_needs_less_extra_memory_than_the_data_plus_forty_bytes_a_row(n_features):
    X = blobs(400_000, n_features, 20)
    KMeans(20, random_state=0).fit(X)
    tracemalloc.start()
    KMeans(20, random_state=0).fit(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes + 40 * len(X)


@pytest.mark.parametrize(
    ("X", "weights", "message"),
    [
        (pd.DataFrame({"day": pd.to_datetime(["2020-01-01", None, "2021-01-01"])}), None, "dates"),
        (np.ma.masked_equal([[1.0], [-999], [3]], -999), None, "NaN at row 1"),
        ([[1], [2], [3]], [1e308] * 3, r"1e\+308"),
        ([[1], [2], [3]], [1, -1, 1], "negative"),
    ],
)
def test_input_that_would_give_nonsense_is_refused(X, weights, message):
    with pytest.raises(ValueError, match=message):
        KMeans(2).fit(X, sample_weight=weights)
