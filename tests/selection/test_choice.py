import os
import subprocess
import sys
import threading

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets

from kmeans import choose_k
from kmeans.methods import fit_method

CORNERS = [(0, 0), (8, 0), (0, 8)]


def blobs(centers=CORNERS, sizes=60, seed=0):
    means = np.repeat(np.array(centers, dtype=float), sizes, axis=0)
    return means + np.random.default_rng(seed).normal(size=means.shape)


def says(choice, words):
    return any(words in note for note in choice.notes)


def test_the_three_blobs_are_a_clear_three():
    rng = np.random.RandomState(42)
    choice = choose_k(np.vstack([rng.randn(30, 2) + shift for shift in [(2, 2), (7, 7), (2, 8)]]))
    assert (choice.k, choice.confidence, says(choice, "Look further")) == (3, "clear", False)
    assert choice.reason.startswith("k = 3")
    assert [centers.shape for centers in choice.centers.values()] == [(k, 2) for k in range(1, 11)]


def test_iris_is_two_and_the_notes_explain_three():
    choice = choose_k(datasets.load_iris().data)
    assert (choice.k, choice.runner_up, says(choice, "Look further")) == (2, 3, False)
    assert says(choice, "Calinski-Harabasz prefers k = 3")


def test_the_touching_groups_of_standardised_wine_are_three():
    wine = datasets.load_wine(as_frame=True).data
    choice = choose_k((wine - wine.mean()) / wine.std())
    assert (choice.k, choice.confidence) == (3, "likely")


@pytest.mark.parametrize("n_features", [1, 2, 10])
@pytest.mark.parametrize("k", [2, 5, 9])
def test_unequal_blobs_six_deviations_apart_are_counted(k, n_features):
    centers = 6 * np.arange(k)[:, None] * np.eye(1, n_features)
    choice = choose_k(blobs(centers, np.resize([30, 150], k)), k + 5)
    assert (choice.k, choice.method) == (k, "k-means")


def test_a_small_group_beside_a_large_one_is_found():
    assert np.bincount(choose_k(blobs([(0, 0), (9, 9)], [3000, 30]), 6).labels).tolist() == [3000, 30]


def test_close_groups_are_told_apart_beside_a_distant_one():
    choice = choose_k(blobs([*CORNERS, (200, 200)]))
    assert choice.k == 4
    assert says(choice, "silhouette prefers k = 2")


@pytest.mark.parametrize("n_features", [1, 2, 8])
@pytest.mark.parametrize("kind", ["uniform", "normal", "lognormal", "exponential"])
def test_one_cloud_has_no_clusters_but_a_k_to_segment_by(kind, n_features):
    X = getattr(np.random.default_rng(0), kind)(size=(1200, n_features))
    choice = choose_k(X)
    assert choice.k == 1
    assert "no clear clusters" in choice.reason
    assert np.bincount(fit_method(X, choice.runner_up, "k-means").labels).max() <= 0.85 * len(X)


def test_more_columns_than_rows_neither_make_clusters_nor_hide_them():
    rng = np.random.default_rng(0)
    assert choose_k(rng.normal(size=(60, 300)), 5).k == 1
    assert choose_k(blobs(rng.normal(size=(3, 300)), 20), 5).k == 3


@pytest.mark.parametrize(("levels", "n_features"), [(5, 1), (5, 2), (2, 7)])
def test_the_steps_between_whole_numbers_are_not_clusters(levels, n_features):
    assert choose_k(np.random.default_rng(0).integers(levels, size=(1200, n_features))).k == 1


def test_rounded_blobs_are_still_counted():
    assert choose_k(blobs().round()).k == 3


def test_copies_of_each_row_add_no_clusters():
    assert choose_k(np.random.default_rng(0).normal(size=(60, 2)).repeat(20, axis=0)).k == 1
    assert choose_k(blobs().repeat(7, axis=0)).k == 3


def test_a_few_much_repeated_rows_are_the_clusters():
    choice = choose_k(np.repeat(CORNERS, 40, axis=0))
    assert (choice.k, choice.confidence, len(choice.scores)) == (3, "clear", 3)
    assert says(choice, "only 3 distinct rows")


def test_a_constant_column_changes_nothing():
    X = blobs()
    padded = choose_k(np.c_[X, np.full(len(X), 1.7e9)], 5)
    pd.testing.assert_frame_equal(padded.scores, choose_k(X, 5).scores, atol=1e-3)
    assert padded.k == 3


def test_a_lone_outlier_is_not_a_cluster():
    choice = choose_k(np.vstack([blobs([(0, 0)], 200), (500, 500)]))
    assert choice.k == 1
    assert choice.runner_up > 2


@pytest.mark.parametrize("far", [1e3, 1e12])
def test_an_outlier_neither_counts_as_a_group_nor_joins_two(far):
    choice = choose_k(np.vstack([blobs(), (far, far)]))
    assert (choice.k, choice.method, np.bincount(choice.labels).tolist()) == (3, "joined", [61, 60, 60])


@pytest.mark.parametrize("X", [[5], [[1, 2]] * 30])
def test_identical_rows_are_one_cluster(X):
    choice = choose_k(X)
    assert (choice.k, choice.runner_up, len(choice.scores)) == (1, None, 1)


@pytest.mark.parametrize(("X", "k"), [([0, 1], 1), ([0, 1, 10, 11], 2), ([1, 1, 1, 5, 5], 2), (range(8), 1)])
def test_a_handful_of_rows_gets_a_weak_verdict(X, k):
    choice = choose_k(X)
    assert (choice.k, choice.confidence, len(choice.scores)) == (k, "weak", len(set(X)))
    assert "too few rows" in choice.reason


@pytest.mark.parametrize("k_max", [1, 2, 3])
def test_a_verdict_at_the_edge_of_the_range_says_to_look_further(k_max):
    choice = choose_k(blobs(), k_max)
    assert choice.confidence == "weak"
    assert says(choice, "Look further")


def test_widening_the_range_moves_neither_the_verdict_nor_the_scores():
    narrow, wide = choose_k(blobs(), 5), choose_k(blobs(), 25)
    assert narrow.k == wide.k == 3
    pd.testing.assert_frame_equal(narrow.scores, wide.scores.loc[:5])


def test_one_seed_gives_one_answer_on_any_number_of_threads():
    code = (
        "import sys, numpy, kmeans;"
        "from kmeans.methods import fit_method;"
        "X = numpy.random.default_rng(0).normal(size=(3000, 40));"
        "choice = kmeans.choose_k(X, 3);"
        "print(choice.scores.to_numpy().tolist(), choice.verdict);"
        "print(fit_method(X, 3, 'mixture').rule.means.tolist(), fit_method(X, 3, 'joined').labels.tolist());"
        "from kmeans.selection.stability import stability;"
        "print(stability(X[:300], choice.centers[3]).tolist());"
        "assert 'sklearn' not in sys.modules and 'scipy.stats' not in sys.modules"
    )
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", code],
            env=os.environ
            | {"NUMBA_NUM_THREADS": n, "OMP_NUM_THREADS": n, "PYTHONPATH": os.pathsep.join(sys.path)},
        )
        for n in ("1", "3")
    }
    assert len(outputs) == 1


@pytest.mark.parametrize("size", [50, 20_000])
def test_progress_climbs_to_one_on_the_calling_thread(size):
    calls = []
    choose_k(blobs(sizes=size), 4, progress=lambda done: calls.append((done, threading.get_ident())))
    shares, threads = zip(*calls, strict=True)
    assert list(shares) == sorted(shares)
    assert (shares[0] >= 0, shares[-1]) == (True, 1)
    assert set(threads) == {threading.get_ident()}


def test_progress_can_stop_the_sweep():
    def stop(done):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        choose_k(blobs(), progress=stop)


def test_the_input_is_left_as_it_was():
    X = blobs().round()
    choose_k(X, 4)
    assert X.flags.writeable
    assert (blobs().round() == X).all()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (([1, np.nan, 3],), "NaN"),
        (([1, np.inf, 3],), "infinity"),
        (([],), "no rows"),
        ((pd.DataFrame({"name": ["a", "b"]}),), "real numbers"),
        (([1, 2, 3], 0), "k_max"),
        (([1, 2, 3], 2.5), "k_max"),
        (([1, 2, 3], 2, -1), "seed"),
    ],
)
def test_bad_input_is_refused_with_its_cause(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        choose_k(*arguments)
