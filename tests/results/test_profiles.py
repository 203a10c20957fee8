from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score

from kmeans import KMeans
from kmeans.charts.plane import make_plane
from kmeans.charts.profiles import heat_map
from kmeans.data.dataset import Dataset
from kmeans.data.preparing import learn_recipe, prepare
from kmeans.errors import InputError
from kmeans.results.agreement import adjusted_rand, count_pairs, match_groups, matching_order
from kmeans.results.movement import roster, then_and_now
from kmeans.results.profiles import describe
from kmeans.results.rows import member_table, members, row_names, row_results
from tests.building import best_clustering


def clustered(frame, features, k, describing=(), label=None, left_out=None):
    recipe = learn_recipe(frame, features, describing, "auto", left_out=left_out)
    dataset = Dataset("file", frame, tuple(features), tuple(describing), label=label)
    return best_clustering(dataset, prepare(frame, recipe, left_out), k)


def test_clusters_are_the_estimators_numbered_by_size(customers, cluster_file):
    clustering = cluster_file(customers)
    assert clustering.sizes.tolist() == [59, 40, 20]
    assert clustering.inertia == pytest.approx(KMeans(3, random_state=0).fit(clustering.prepared.X).inertia_)


def test_each_mean_stands_under_its_own_name_in_any_order(customers, cluster_file):
    profile = describe(cluster_file(customers, features=["age", "income"]))
    assert profile.means.loc[0, "age"] == pytest.approx(customers.age[20:80].mean())
    assert profile.means.loc[2, "income"] == pytest.approx(customers.income[:20].mean())


def test_a_name_passes_over_a_column_that_echoes_its_first():
    rng = np.random.default_rng(0)
    size = rng.normal(size=200) + np.repeat([0, 6], 100)
    frame = pd.DataFrame({"a": size, "b": size + rng.normal(0, 0.1, 200), "c": size + rng.normal(0, 4, 200)})
    for name in describe(clustered(frame, list(frame), 2)).names:
        assert sorted(part.split()[-1] for part in name.split(", ")) in (["a", "c"], ["b", "c"])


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
    years, incomes, *_ = heat_map(profile, ["a", "b", "c"])["data"][0]["text"]
    assert (years[-1], incomes[-1]) == (year, f"{customers.income.mean():,.0f}")
    across, up = make_plane(clustering.prepared.X, clustering.prepared.recipe.axes).axes
    assert "2000" in across["ticktext"]
    assert "100,000" in up["ticktext"]


def test_a_cluster_that_holds_most_rows_is_still_told_apart(cluster_file):
    text = "spend\n" + "\n".join(str(n % 7 + 0.5 + 100 * (n >= 90)) for n in range(100))
    assert (
        describe(cluster_file(text, 2)).sentences[0].startswith("90 rows, 90%, with 23% of spend: low spend")
    )
    assert describe(cluster_file(text, 1)).sentences == ("100 rows, 100%: close to the overall average.",)


def test_matching_finds_the_best_pairs_where_the_largest_overlap_misleads():
    labels, reference = np.repeat([[0, 0, 1], [0, 1, 0]], [5, 4, 4], axis=1)
    assert match_groups(labels, reference, 2).tolist() == [1, 0]


@pytest.mark.parametrize("n_columns", [1, 2, 5])
@pytest.mark.parametrize("k", [2, 5, 12])
def test_no_two_clusters_share_a_name_or_their_words(n_columns, k):
    frame = pd.DataFrame(
        np.random.default_rng(k).lognormal(size=(500, n_columns)), columns=[*"abcde"][:n_columns]
    )
    profile = describe(clustered(frame, list(frame), k))
    assert len(set(profile.names)) == len({sentence.split(": ")[1] for sentence in profile.sentences}) == k
    assert k > 5 or not any("(" in name for name in profile.names)


def test_a_skewed_amount_gets_medians_and_shares_and_describing_columns_appear():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"spend": rng.lognormal(5, 1.2, 400), "income": rng.normal(50_000, 9000, 400)})
    frame["replied"] = (frame.spend > 300).astype(int)
    clustering = clustered(frame, ["spend"], 3, ["income", "replied"])
    profile, groups = describe(clustering), frame.groupby(clustering.labels)
    table = profile.table(profile.names)[:3]
    np.testing.assert_allclose(table["spend (median)"], groups.spend.median())
    np.testing.assert_allclose(table["income"], groups.income.mean())
    np.testing.assert_allclose(table["replied (rate)"], groups.replied.mean())
    np.testing.assert_allclose(table["spend (share of total)"], groups.spend.sum() / frame.spend.sum())
    assert profile.separation.index[-1] == "income"
    assert profile.separation["income"] == pytest.approx(
        groups.income.transform("mean").var() / frame.income.var()
    )
    assert profile.table(profile.names, as_text=True)["income"][3] == f"{frame.income.mean():,.0f}"


def test_profiles_follow_the_labels_and_not_the_nearest_centres(customers):
    clustering = clustered(customers, ["income", "age"], 2)
    relabelled = replace(clustering, labels=np.arange(119) % 2)
    assert describe(relabelled).means.income[1] == pytest.approx(customers.income.dropna()[1::2].mean())


def test_a_cluster_across_the_180th_meridian_has_its_mean_there():
    frame = pd.DataFrame({"lat": [0.0, 1] * 4, "lon": [179, -179, 178, -178, 100, 101, 102, 103]})
    profile = describe(clustered(frame, ["lat", "lon"], 2))
    np.testing.assert_allclose(profile.means.lon.abs(), [180, 101.5])
    assert profile.names == ("East", "West")


def test_left_out_and_capped_rows_are_flagged(customers):
    customers.loc[3, "balance"] = 1e6
    clustering = clustered(customers, ["income", "balance"], 3, left_out=np.arange(120) == 7)
    results = pd.DataFrame(row_results(clustering, "abc"))
    assert results["flags"][[7, 30]].tolist() == ["left out", "not assigned: missing values"]
    assert results["flags"][3].startswith("capped: balance")
    assert results.index[results.cluster.isna()].tolist() == [7, 30]


def test_members_go_by_name_and_can_be_searched(customers):
    named, plain = (clustered(customers, ["income", "age"], 3, label=label) for label in ("id", None))
    assert row_names(named.dataset, np.array([3])) + row_names(plain.dataset, np.array([3])) == [
        "0004",
        "row 4",
    ]
    assert sorted(members(named, 2)) == list(range(20))
    assert members(named, 2)[0] == named.typical(1)[2]
    assert sorted(member_table(named, "abc", members(named, search="012"))["id"]) == ["0012", "0120"]
    assert member_table(plain, "abc", members(plain, search="row 40"))["row"].tolist() == [40]
    assert len(members(named, search="(")) == 0


def test_then_and_now_counts_who_moved_came_and_went():
    frame = pd.DataFrame({"id": [1.0, 2, 3, 4, 9], "x": [0.0, 1, 0, 10, 11]})
    later = clustered(frame, ["x"], 2, label="id")
    earlier = clustered(
        pd.DataFrame({"id": ["01", "02", "03", "04", "05"], "x": [0.0, 1, 9, 10, 11]}), ["x"], 2, label="id"
    )
    earlier = roster(replace(earlier, labels=np.array([0, 0, 1, 1, 1])))
    movement = then_and_now([2, 3], later, earlier)
    assert movement.table("ab")[["rows then", "rows now"]].to_numpy().tolist() == [[2, 3], [3, 2]]
    assert movement.moved.to_numpy().tolist() == [["03", 2, 1]]
    assert movement.flows("ab").to_numpy().tolist() == [[2, 0, 0], [1, 1, 1], [0, 1, 0]]
    assert movement.sentence.endswith("Of the 4 in both files, 1 (25%) changed cluster. New: 1. Gone: 1.")
    assert then_and_now([2, 3], later).people is None
    repeats = roster(clustered(frame.assign(id=[1, 1, 3, 4, 9]), ["x"], 2, label="id"))
    assert repeats.members.id.tolist() == ["3", "4", "9"]
    with pytest.raises(InputError, match="these 2 clusters"):
        then_and_now([5], later)


@pytest.mark.parametrize(("k", "first"), [(3, "1. Big spenders"), (12, "1")])
def test_the_heat_map_fits_the_page_at_any_k(customers, k, first):
    layout = heat_map(describe(clustered(customers, ["income", "age"], k)), ["Big spenders"] * k)["layout"]
    assert layout["width"] <= 900
    assert layout["xaxis"]["ticktext"][0] == first


@pytest.mark.parametrize(
    ("name", "adds_up"),
    [
        ("Total", True),
        ("order_total", True),
        ("TotalCharges", True),
        ("total phenols", False),
        ("Total_Bsmt_SF", False),
    ],
)
def test_a_share_of_the_total_is_told_only_of_an_amount(cluster_file, name, adds_up):
    text = f"{name}\n" + "\n".join(str(n % 7 + 0.5 + 100 * (n >= 50)) for n in range(100))
    assert (f"of {name}" in describe(cluster_file(text, 2)).descriptions[0].size) == adds_up
