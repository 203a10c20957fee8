import pickle

import numpy as np
import pytest
from sklearn import cluster

from kmeans import trace
from kmeans.core.starts import STARTS
from kmeans.core.textbook import half_steps
from kmeans.core.tracing import Stop
from kmeans.data.examples import EXAMPLES, TEXTBOOK_ROWS, Blobs


def inertias(run):
    return [step.inertia for step in run.steps[1:]]


def random_case(seed):
    """Smooth data, or data on a grid, where ties and empty clusters are common."""
    rng = np.random.default_rng(seed)
    n_rows, n_features = rng.integers(20, 400), rng.choice([1, 2, 3, 4, 5, 8, 13, 16, 37])
    X = rng.normal(size=(n_rows, n_features)) * 3 + rng.integers(-4, 4, size=(n_rows, 1))
    X = [X, X.round(), X.round() * 2.0**40, X * 1e-9][seed % 4]
    k = min(rng.integers(1, 14), len(np.unique(X, axis=0)))
    return X, X[rng.choice(n_rows, k)]


def test_three_blobs_match_the_known_run():
    X = EXAMPLES["three-blobs"].load(Blobs()).frame[["x", "y"]].to_numpy()
    run = trace(X, 3, init=X[TEXTBOOK_ROWS])
    known = [1261.271484, 958.886802, 901.977020, 843.764085, 697.733424, 348.627273, 193.535896, 157.522076]
    assert np.round(inertias(run), 6).tolist() == [*known, 156.875047, 156.439241, 156.439241]
    assert [step.kind for step in run.steps] == ["start", *["assign", "update"] * 5, "assign"]
    assert np.bincount(run.steps[-1].labels).tolist() == [29, 31, 30]
    centers = [[6.980763, 7.073611], [2.008167, 8.240769], [1.855847, 1.834843]]
    assert run.steps[-1].centers.round(6).tolist() == centers
    assert (run.steps[3].switched, run.stop) == (12, Stop.CONVERGED)


def test_eight_points_match_the_hand_calculation():
    X = np.array([(2, 10), (2, 5), (8, 4), (5, 8), (7, 5), (6, 4), (1, 2), (4, 9)])
    run = trace(X, 3, init=X[[0, 3, 6]])
    assert inertias(run) == pytest.approx([67, 37, 29, 23.25, 19.6875, 43 / 3, 43 / 3], rel=1e-14)
    assert run.steps[2].centers.tolist() == [[2, 10], [6, 6], [1.5, 3.5]]


@pytest.mark.parametrize("seed", range(120))
def test_every_step_is_the_textbook_listings(seed):
    X, start = random_case(seed)
    steps = trace(X, len(start), start).steps[1:]
    for step, (kind, centers, labels, inertia) in zip(steps, half_steps(X, start), strict=True):
        assert step.kind == kind
        assert np.array_equal(step.labels, labels)
        np.testing.assert_allclose(step.centers, centers, rtol=0, atol=1e-13 * np.abs(X).max())
        assert step.inertia == pytest.approx(inertia, rel=1e-12, abs=0)


@pytest.mark.parametrize("n_features", [2, 7, 8, 21, 100, 128, 129, 263, 500, 1111])
def test_ties_that_only_rounding_decides_break_as_in_the_listing(n_features):
    X = np.random.default_rng(n_features).integers(0, 4, (2000, n_features)) * 0.1
    assert np.array_equal(trace(X, 9, X[:9], max_iter=1).steps[1].labels, next(half_steps(X, X[:9]))[2])


@pytest.mark.parametrize(("n_features", "offset"), [(500, 0), (2, 1e11), (3, 1e13), (140, 1e15)])
def test_up_to_1024_rows_the_centres_have_the_listings_bits(n_features, offset):
    for seed in range(4):
        X = np.random.default_rng(seed).integers(0, 9, (1024, n_features)) * 0.1 + offset
        steps = trace(X, 5, X[:5], max_iter=8).steps[1:]
        for step, (_, centers, labels, _) in zip(steps, half_steps(X, X[:5]), strict=False):
            assert np.array_equal(step.labels, labels)
            assert np.array_equal(step.centers, centers)


@pytest.mark.parametrize("seed", range(0, 80, 4))
def test_it_ends_where_scikit_learn_does(seed):
    X, start = random_case(seed)
    run = trace(X, len(start), "k-means++", seed)
    assert not any(step.empty for step in run.steps)
    theirs = cluster.KMeans(len(start), init=run.steps[0].centers, n_init=1, tol=0).fit(X)
    assert np.array_equal(run.steps[-1].labels, theirs.labels_)
    assert run.steps[-1].inertia == pytest.approx(theirs.inertia_)


@pytest.mark.parametrize("start", STARTS)
def test_inertia_never_rises_and_a_seed_repeats(start):
    for seed in range(20):
        X, centers = random_case(seed)
        values = np.array(inertias(trace(X, len(centers), start, seed)))
        assert (values[1:] <= values[:-1] * (1 + 1e-13)).all()
        assert inertias(trace(X, len(centers), start, seed)) == values.tolist()


@pytest.mark.parametrize("start", ["random", "k-means++", "farthest"])
def test_starts_from_points_never_repeat_a_value(start):
    X = [0] * 50 + [1, 2]
    for seed in range(20):
        assert sorted(trace(X, 3, start, seed).steps[0].centers.ravel()) == [0, 1, 2]


def test_plus_plus_picks_in_proportion_to_squared_distance():
    starts = np.array([trace([0, 1, 3], 2, seed=seed).steps[0].centers.ravel() for seed in range(1500)])
    assert np.mean(starts[starts[:, 0] == 0, 1] == 3) == pytest.approx(0.9, abs=0.04)


def test_an_empty_centre_stays_put_and_the_step_says_so():
    last = trace([0, 1, 10, 11], 3, [[0], [10], [100]]).steps[-1]
    assert (last.centers.ravel().tolist(), last.empty) == ([0.5, 10.5, 100], (2,))


def test_it_says_why_it_stopped():
    X, start = [0, 2, 4, 10], [[0], [2]]
    whole = trace(X, 2, start)
    assert inertias(whole)[:2] == pytest.approx([68, 104 / 3])
    assert (whole.steps[-1].centers.ravel().tolist(), whole.steps[-1].inertia) == ([2, 10], 8)
    assert "did not converge" in trace(X, 2, start, max_iter=1).stop


def test_the_threshold_ends_the_first_round_that_gains_too_little():
    X = np.random.default_rng(0).random((3000, 2))
    run = trace(X, 12, "random", tol=0.01)
    after_updates = np.array(inertias(run)[1::2])
    falls = 1 - after_updates[1:] / after_updates[:-1]
    assert run.stop is Stop.THRESHOLD
    assert falls[-1] < 0.01 <= falls[:-1].min()


def test_the_record_is_far_smaller_than_a_copy_of_the_labels_for_each_step():
    X = np.random.default_rng(0).random((50_000, 2))
    run = trace(X, 10, "random")
    assert len(pickle.dumps(run)) < len(X) * len(run.steps) / 10


@pytest.mark.parametrize(
    ("X", "options", "message"),
    [
        ([[1, 2], [3, np.nan]], {}, "NaN at row 1, column 1"),
        ([1, -np.inf], {}, r"infinity \(-inf\) at row 1"),
        (np.empty((0, 2)), {}, "no rows"),
        ([1, 1, 1, 5, 5], {"k": 3}, "k = 3 .* only 2 distinct rows"),
        ([0.0, -0.0], {"k": 2}, "only 1 distinct row"),
        (np.array([1, 2, 9, 10]) * 1e200, {}, r"1e\+201.*too large"),
        (np.array([1, 2, 9, 10]) * 1e-200, {}, "1e-199.*too small"),
        (["a", "b"], {}, "real numbers"),
        ([1, 2], {"k": 0}, "k must .* not 0"),
        ([1, 2], {"k": 1.5}, "not 1.5"),
        ([1, 2], {"init": "best"}, "not 'best'"),
        ([1, 2], {"init": [[1], [2]]}, r"shape \(2, 1\)"),
        ([1, 2], {"tol": -1}, "not -1"),
    ],
)
def test_bad_input_is_named(X, options, message):
    with pytest.raises(ValueError, match=message):
        trace(X, **{"k": 1, **options})
