import numpy as np
import pytest
from sklearn import metrics

from benchmarks.made_shapes import made_shapes
from kmeans.data.examples import EXAMPLES, Blobs
from kmeans.selection import choose_k, choose_method, find_groups
from tests.methods.awkward import AWKWARD

SHAPES = made_shapes(seed=5)


def example(name, **blobs):
    chosen = EXAMPLES[name]
    data = chosen.load(Blobs(**blobs))
    X = data.frame[list(data.features[: chosen.n_features])].to_numpy()
    return X if chosen.scaling == "none" else standardised(X), data.frame.iloc[:, -1]


def standardised(X):
    return (X - X.mean(axis=0)) / X.std(axis=0)


VERDICTS = {  # k, method, and the least agreement with the true groups
    "three-blobs": (3, "k-means", 0.95),
    "two-groups": (2, "k-means", 1),
    "overlapping": (2, "joined", 0.4),
    "blobs": (4, "k-means", 1),
    "iris": (2, "mixture", 0.5),
    "wine": (3, "k-means", 0.85),
    "moons": (2, "joined", 1),
    "rings": (2, "joined", 1),
    "stretched": (3, "mixture", 0.98),
    "unequal": (3, "joined", 0.98),
    "outlier": (2, "joined", 0.8),
    "units": (2, "mixture", 1),
    "noise": (1, "k-means", None),
    "densities": (2, "mixture", 0.5),
    "photo": (2, "k-means", None),
    "palace": (2, "joined", None),
    "digits": (6, "k-means", 0.35),
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_built_in_dataset_gets_its_verdict(name):
    (X, truth), (k, method, agreement) = example(name), VERDICTS[name]
    choice = choose_k(X)
    assert (choice.k, choice.method, len(set(choice.labels))) == (k, method, k)
    assert agreement is None or metrics.adjusted_rand_score(truth, choice.labels) >= agreement
    assert ("scale the columns" in choice.reason) == (name == "units")
    assert (choose_method(X, k).labels == choice.labels).all()


@pytest.mark.parametrize(
    "name",
    [
        "sparse spirals",
        "three rings",
        "chain",
        "face",
        "target, with noise",
        "moons in 20 columns",
        "line and blob",
    ],
)
def test_groups_of_other_shapes_are_found_with_no_k_given(name):
    X, truth = SHAPES[name]
    labels = find_groups(X).grouping(X).labels
    assert metrics.adjusted_rand_score(truth[truth > 0], labels[truth > 0]) > 0.95


def test_arms_that_cross_are_not_called_one_cloud():
    bar = np.random.default_rng(0).normal(0, (3, 0.15), (1200, 2))
    assert find_groups(np.vstack([bar[:600], bar[600:, ::-1]])).k > 1


@pytest.mark.parametrize(("groups", "points"), [(8, 30), (6, 24), (11, 300), (12, 300), (20, 1000)])
@pytest.mark.parametrize("seed", [0, 1])
def test_tiny_or_many_blobs_are_counted_with_the_range_left_alone(groups, points, seed):
    choice = choose_k(
        example("blobs", groups=groups, points=points, spread=0.5 - groups // 20 / 5, seed=seed)[0]
    )
    assert (choice.k, choice.method) == (groups, "k-means")
    assert len(choice.scores) >= max(10, groups + 2)


def test_a_given_range_may_reach_past_the_number_of_cells():
    spots = np.mgrid[:10, :9].reshape(2, -1).T.repeat(2, axis=0)
    assert find_groups(spots + np.random.default_rng(0).normal(0, 0.01, spots.shape), 95).k == 90


def test_the_range_widens_for_many_groups_that_touch_but_a_given_one_holds():
    X = SHAPES["thirty touching"][0]
    assert find_groups(X).k == 30
    narrow = find_groups(X, 10)
    assert (narrow.k <= 10, narrow.look_further, narrow.confidence) == (True, True, "weak")


def test_clouds_have_no_clusters_nineteen_times_in_twenty():
    verdicts = []
    for seed in range(60):
        rng = np.random.default_rng([7, seed])
        shape = (int(rng.integers(30, 600)), int(rng.integers(1, 9)))
        X = [rng.random, rng.standard_normal, rng.standard_exponential][seed % 3](shape)
        X = np.exp(X) if seed % 12 == 1 else X @ rng.normal(size=(shape[1], shape[1])) if seed % 2 else X
        verdicts.append(find_groups(X))
    assert sum(verdict.k == 1 for verdict in verdicts) >= 57
    assert all(verdict.confidence != "clear" for verdict in verdicts)


def customers(seed, n_rows=900):
    """One kind of customer, in columns of every awkward sort."""
    rng = np.random.default_rng(seed)
    columns = [
        np.log1p(rng.lognormal(4, 1, n_rows)),
        np.log1p(rng.lognormal(3, 1, n_rows) * (rng.random(n_rows) < 0.6)),
        np.log1p(rng.poisson(2, n_rows)),
        rng.integers(1, 6, n_rows),
        rng.random(n_rows) < 0.3,
    ]
    return standardised(np.array(columns, float).T)


@pytest.mark.parametrize("seed", range(3))
def test_no_method_replaces_k_means_by_slicing_on_zeros_or_codes(seed):
    X = customers(seed)
    assert [choose_method(X, k).method for k in (2, 3, 5)] == ["k-means"] * 3
    assert find_groups(X).method == "k-means"


def test_a_rare_code_is_not_a_group():
    rng = np.random.default_rng(0)
    assert find_groups(standardised(np.c_[rng.normal(size=(2000, 2)), np.arange(2000) < 20])).k == 1


def test_the_verdict_ignores_the_order_of_columns_and_the_last_bits():
    X = customers(0)
    verdicts = [find_groups(other) for other in (X, X[:, ::-1], X * 3.7 / 3.7 + 1 - 1)]
    assert len({(verdict.k, verdict.method, round(verdict.strength, 6)) for verdict in verdicts}) == 1


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("case", AWKWARD)
def test_awkward_data_gets_a_verdict_and_a_method_for_its_k(case):
    X, k = AWKWARD[case]
    choice = choose_k(X)
    assert len(set(choice.labels)) == choice.k
    assert len(set(choose_method(X, k).labels)) == k


def test_large_data_is_judged_on_a_sample_and_grouped_in_full():
    X, truth = example("blobs", points=200_000)
    verdict = find_groups(X)
    assert (verdict.k, verdict.method, verdict.n_sampled) == (4, "k-means", 4000)
    assert metrics.adjusted_rand_score(truth, verdict.grouping(X).labels) > 0.999


def test_one_wild_value_among_many_rows_does_not_cost_a_group():
    X, truth = example("blobs", points=200_000)
    X = np.vstack([X, (1e6, 0)])
    assert metrics.adjusted_rand_score(truth, find_groups(X).grouping(X).labels[:-1]) > 0.999


def test_a_verdict_in_hand_is_used_and_put_into_words():
    X = example("moons")[0]
    verdict = find_groups(X)
    choice = choose_k(X, verdict=verdict)
    assert choice.verdict is verdict
    assert (choice.headline, len(choice.reasons)) == ("2 groups, found by joined cells", 2)
