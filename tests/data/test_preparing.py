import numpy as np
import pandas as pd
import pytest
from sklearn.preprocessing import RobustScaler, StandardScaler

from kmeans.data.checkup import histogram, imbalances
from kmeans.data.preparing import SCALINGS, learn_recipe, prepare


def prepared(frame, scaling="standard", **options):
    return prepare(frame, learn_recipe(frame, list(frame), (), scaling, **options))


def skewed(seed=0):
    return pd.DataFrame(np.random.default_rng(seed).lognormal(size=(300, 3)), columns=list("abc"))


@pytest.mark.parametrize(("scaling", "scaler"), [("standard", StandardScaler), ("robust", RobustScaler)])
def test_scalings_are_scikit_learns(scaling, scaler):
    np.testing.assert_allclose(prepared(skewed(), scaling).X, scaler().fit_transform(skewed()), atol=1e-12)


@pytest.mark.parametrize("scaling", SCALINGS)
def test_scaling_can_be_undone_on_negative_zero_and_constant_values(scaling):
    frame = pd.DataFrame({"a": [-50.0, 0, 0, 0, 0, 0, 900], "b": [0.1] * 7})
    result = prepared(frame, scaling)
    for values, axis in zip(result.X.T, result.recipe.axes, strict=True):
        np.testing.assert_allclose(axis.unscale(values), frame[axis.name], atol=1e-9)


@pytest.mark.parametrize("scaling", ["standard", "robust", "log"])
@pytest.mark.parametrize("seed", range(3))
def test_an_id_another_order_or_another_unit_leaves_the_clusters(cluster_file, scaling, seed):
    frame = skewed(seed)
    changed = frame.assign(b=frame.b * 2540, customer_id=np.arange(300) + 1000)[
        ["c", "customer_id", "b", "a"]
    ]
    assert np.array_equal(cluster_file(frame, 5, scaling).labels, cluster_file(changed, 5, scaling).labels)


def test_gaps_are_filled_or_left_out_and_an_empty_row_never_takes_part():
    frame = pd.DataFrame({"a": [1, 2, np.nan, 9, np.nan], "b": [1, 1, 3, 4, np.nan]})
    filled = prepared(frame, "none")
    assert (filled.rows.tolist(), filled.X[2].tolist(), filled.n_filled) == ([0, 1, 2, 3], [2, 3], 1)
    assert prepared(frame, fill_gaps=False).rows.tolist() == [0, 1, 3]


@pytest.mark.parametrize("n_levels", [2, 25])
def test_a_category_weighs_as_much_as_one_column(n_levels):
    frame = skewed().assign(kind=[f"level {row % n_levels}" for row in range(300)])
    assert prepared(frame).X[:, 3:].var(axis=0).sum() == pytest.approx(1)


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({}, "No column"),
        ({"a": [np.nan, np.nan]}, "“a” has no numbers"),
        ({"a": [1e200, 1]}, r"“a” reaches 1e\+200"),
        ({"a": [str(row) for row in range(500)]}, "500 different values"),
    ],
)
def test_unusable_columns_are_named(columns, message):
    with pytest.raises(ValueError, match=message):
        prepared(pd.DataFrame(columns))


def test_a_ruling_column_or_outlier_is_pointed_out_and_plain_data_is_not():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 3)), columns=list("abc"))
    assert imbalances(prepared(frame)) == []
    assert "“b” holds over 99%" in imbalances(prepared(frame.assign(b=frame.b * 1000), "none"))[0]
    frame.loc[6, "c"] = 500
    assert "1 outlier (row 7, in “c”)" in imbalances(prepared(frame))[0]


@pytest.mark.parametrize("values", [[1, 2, 2, np.nan], [5, 5, 5], [-1e308, 0, 1e308], ["a", "b", "a"]])
def test_a_histogram_counts_every_value(values):
    assert sum(histogram(pd.Series(values))) == 3


@pytest.mark.parametrize(
    "name", ["ACCOUNTID", "employeeid", "CUSTNO", "Customer", "Kundennummer", "paid", "amount"]
)
def test_unrepeated_whole_numbers_are_left_out_only_under_an_ids_name(cluster_file, name):
    frame = skewed().assign(**{name: np.random.default_rng(0).choice(900_000, 300, replace=False)})
    assert (name in cluster_file(frame).dataset.features) == (name in ("paid", "amount"))
