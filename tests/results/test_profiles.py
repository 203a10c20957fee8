import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score

from kmeans import KMeans
from kmeans.charts.plane import make_plane
from kmeans.charts.profiles import heat_map
from kmeans.results.agreement import adjusted_rand, count_pairs, match_groups, matching_order
from kmeans.results.profiles import describe


def test_clusters_are_the_estimators_numbered_by_size(customers, cluster_file):
    clustering = cluster_file(customers)
    assert clustering.sizes.tolist() == [59, 40, 20]
    assert clustering.inertia == pytest.approx(KMeans(3, random_state=0).fit(clustering.prepared.X).inertia_)


def test_each_mean_stands_under_its_own_name_in_any_order(customers, cluster_file):
    profile = describe(cluster_file(customers, features=["age", "income"]))
    assert profile.means.loc[0, "age"] == pytest.approx(customers.age[20:80].mean())
    assert profile.means.loc[2, "income"] == pytest.approx(customers.income[:20].mean())


def test_a_sentence_gives_the_size_and_the_traits_in_the_files_units(customers, cluster_file):
    sentence = describe(cluster_file(customers)).sentences[2]
    assert sentence.startswith("20 rows, 17%: high ")
    assert f"income, {customers.income[:20].mean():,.0f} against {customers.income.mean():,.0f}" in sentence
    assert "region is north in 100%, against 17%" in sentence


def test_typical_and_borderline_rows_are_the_extremes(customers, cluster_file):
    clustering = cluster_file(customers)
    apart = cdist(clustering.prepared.X, clustering.centers)
    assert clustering.typical(1).tolist() == apart.argmin(axis=0).tolist()
    nearest, second = np.sort(apart, axis=1).T[:2]
    rows, rivals = clustering.borderline(4)
    assert rows.tolist() == np.argsort(second / nearest)[:4].tolist()
    assert rivals.tolist() == apart[rows].argsort(axis=1)[:, 1].tolist()


@pytest.mark.parametrize("n_groups", [1, 2, 7])
def test_the_adjusted_rand_index_is_scikit_learns(n_groups):
    first = np.random.default_rng(0).integers(n_groups, size=200)
    second = np.where(np.arange(200) < 50, 0, first)
    assert adjusted_rand(count_pairs(first, second)) == pytest.approx(adjusted_rand_score(first, second))


def test_matching_undoes_a_renumbering():
    labels = np.array([0, 0, 1, 2, 2])
    assert match_groups(labels, np.array([2, 2, 0, 1, 1]), 4).tolist() == [2, 0, 1, 3]


def test_fewer_groups_keep_their_numbers_when_two_of_the_reference_merge():
    reference, merged = np.array([0, 0, 1, 2, 2, 3, 3]), np.array([2, 2, 2, 0, 0, 1, 1])
    assert matching_order(merged, reference, 3).tolist() == [2, 1, 0]


def test_a_year_is_written_without_a_comma(customers, cluster_file):
    customers["born"] = 2020 - customers.age
    clustering = cluster_file(customers, features=["born", "income"])
    profile, year = describe(clustering), f"{customers.born.mean():.0f}"
    assert any(f"against {year}" in sentence for sentence in profile.sentences)
    years, incomes = heat_map(profile, ["a", "b", "c"])["data"][0]["text"]
    assert (years[-1], incomes[-1]) == (year, f"{customers.income.mean():,.0f}")
    across, up = make_plane(clustering.prepared.X, clustering.prepared.recipe.axes).axes
    assert "2000" in across["ticktext"]
    assert "100,000" in up["ticktext"]


def test_a_cluster_that_holds_most_rows_is_still_told_apart(cluster_file):
    text = "spend\n" + "\n".join(str(n % 7 + 0.5 + 100 * (n >= 90)) for n in range(100))
    assert describe(cluster_file(text, 2)).sentences[0].startswith("90 rows, 90%: low spend")
    assert describe(cluster_file(text, 1)).sentences == ("100 rows, 100%: close to the overall average.",)
