import msgspec
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from kmeans.core.fitting import best_fit
from kmeans.data.checkup import far_values, repeated_columns
from kmeans.data.leaving import Condition, Leaving
from kmeans.data.preparing import Measure, Recipe, learn_recipe, prepare
from kmeans.errors import InputError


def automatic(frame, left_out=None, **options):
    return prepare(
        frame, learn_recipe(frame, list(frame), (), "auto", left_out=left_out, **options), left_out
    )


def awkward(seed=0, n=600):
    rng = np.random.default_rng(seed)
    columns = {
        "bell": rng.normal(size=n),
        "spend": rng.lognormal(5, 1.5, n),
        "debt": -rng.lognormal(5, 1.5, n),
        "profit": rng.standard_t(1.5, n),
        "zeros": rng.lognormal(3, 1, n) * (rng.random(n) < 0.3),
        "rare": 1.0 * (np.arange(n) % 150 == 0),
        "count": rng.negative_binomial(1, 0.1, n),
        "rating": rng.choice([1, 2, 3, 4, 5], n, p=[0.01, 0.01, 0.03, 0.1, 0.85]),
        "wild": np.append(rng.normal(size=n - 2), [1e9, -1e6]),
    }
    return pd.DataFrame(columns)


def test_each_column_gets_its_own_treatment_and_none_reaches_far():
    result = automatic(awkward())
    measures = {measure.name: measure for measure in result.recipe.measures}
    assert all(measures[name].title.startswith("Log") for name in ("spend", "debt", "zeros", "count"))
    assert [measures[name].title for name in ("rating", "rare", "wild")] == [
        *["Standardised"] * 2,
        "Standardised, capped",
    ]
    assert {598, 599} <= set(result.capped["wild"])
    assert np.abs(result.X).max() < 4.001
    assert result.X[:598, -1].std() > 0.9
    assert np.bincount(best_fit(result.X, 5).labels).min() >= 12


@pytest.mark.parametrize("n", [2, 3, 12, 40, 600, 30_000])
@pytest.mark.parametrize(("factor", "shift"), [(1.8, 32), (1e-9, 0), (1e60, 0), (-1, 100)])
def test_another_unit_or_order_gives_the_same_matrix(n, factor, shift):
    frame = awkward(n, n)
    changed = automatic((frame * factor + shift).iloc[:, ::-1])
    np.testing.assert_allclose(changed.X[:, ::-1] * np.sign(factor), automatic(frame).X, atol=1e-6)


def test_a_row_is_prepared_alike_alone_and_from_a_saved_recipe():
    frame = awkward().assign(lat=np.linspace(40, 50, 600), lon=np.linspace(0, 9, 600))
    whole = automatic(frame)
    recipe = msgspec.json.decode(msgspec.json.encode(whole.recipe), type=Recipe)
    for row in (0, 17, 598):
        assert np.array_equal(prepare(frame[row : row + 1], recipe).X[0], whole.X[row])


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(
    ("places", "sizes"),
    [
        ([0, 12], [900, 100]),
        ([0, 50], [97, 3]),
        ([0, 40, 50], [800, 100, 100]),
        ([0, 10, 50], [800, 150, 50]),
        ([0, 50, 80], [940, 30, 30]),
        ([0, 60], [4950, 50]),
        ([0, 20, 40, 60], [700, 100, 100, 100]),
    ],
)
def test_separate_groups_are_not_squashed(places, sizes, seed):
    truth = np.repeat(range(len(sizes)), sizes)
    values = np.array(places)[truth] + np.random.default_rng(seed).normal(size=len(truth))
    labels = best_fit(automatic(pd.DataFrame({"x": values})).X, len(sizes)).labels
    assert adjusted_rand_score(truth, labels) > 0.99


def test_one_column_can_have_another_scaling():
    frame = awkward()
    assert np.array_equal(automatic(frame, scalings={"spend": "none"}).X[:, 1], frame.spend)
    with pytest.raises(InputError, match="'square' is no known scaling"):
        automatic(frame, scalings={"spend": "square"})


@pytest.mark.parametrize("damage", [{"spread": 0}, {"log_unit": -1}, {"caps": (2, 1)}, {"middle": np.nan}])
def test_a_damaged_measure_is_refused(damage):
    with pytest.raises(InputError, match="“x”"):
        Measure("x", 0, **damage)


@pytest.mark.parametrize("names", [("Latitude", "Longitude"), ("pickup_lat", "pickup_lng"), ("纬度", "经度")])
@pytest.mark.parametrize("towns", [[(48, 11), (48, 11.95)], [(-17, 180), (-17, 178)], [(89.9, 0), (88, 90)]])
def test_towns_are_cut_neither_by_scaling_nor_by_the_180th_meridian(names, towns):
    truth = np.arange(400) % 2
    points = np.array(towns)[truth] + np.random.default_rng(0).uniform(-0.08, 0.08, (400, 2))
    points[:, 1] = (points[:, 1] + 180) % 360 - 180
    result = automatic(pd.DataFrame(points, columns=names))
    assert adjusted_rand_score(truth, best_fit(result.X, 2).labels) == 1
    assert result.X.var(axis=0).sum() == pytest.approx(2)
    assert len(result.recipe.axes) == len(result.recipe.sources) == 3


def test_distances_between_places_are_those_on_the_globe():
    result = automatic(pd.DataFrame({"lon": [-0.1278, 2.3522], "lat": [51.5074, 48.8566]}))
    km = np.linalg.norm(result.X[0] - result.X[1]) * result.recipe.places[0].spread
    assert km == pytest.approx(343.5, abs=1)  # London to Paris


@pytest.mark.parametrize(
    "columns",
    [
        {"lat": [100, 200], "long": [1, 2]},
        {"Breite": [10, 20], "Länge": [30, 40]},
        {"flat": [1, 2], "long": [1, 2]},
    ],
)
def test_other_columns_are_no_place(columns):
    assert automatic(pd.DataFrame(columns)).recipe.places == ()


def test_left_out_rows_teach_the_recipe_nothing():
    frame = awkward()
    mask = Leaving((0,), (Condition("spend", ">", 1000),)).mask(frame)
    assert mask.sum() == 1 + (frame.spend[1:] > 1000).sum()
    result = automatic(frame, mask)
    assert result.recipe == automatic(frame[~mask]).recipe
    assert (result.rows.tolist(), result.left_out.tolist()) == (
        list(frame.index[~mask]),
        list(frame.index[mask]),
    )
    with pytest.raises(InputError, match="Every row is left out"):
        automatic(frame, np.ones(600, bool))


@pytest.mark.parametrize(
    ("condition", "rows"),
    [
        (("n", "<=", "2"), [0, 1]),
        (("n", "!=", 2), [0]),
        (("n", "missing"), [2]),
        (("t", "=", "b"), [1]),
        (("t", "!=", "z"), [0, 1]),
    ],
)
def test_a_gap_meets_no_condition_but_missing(condition, rows):
    frame = pd.DataFrame({"n": [1, 2, np.nan], "t": ["a", "b", None]})
    assert np.flatnonzero(Condition(*condition).mask(frame)).tolist() == rows


@pytest.mark.parametrize(
    ("rows", "condition", "message"),
    [
        ((5,), ("n", "missing"), "Row 6"),
        ((), ("m", "missing"), "no such column"),
        ((), ("t", "<", 1), "does not hold numbers"),
        ((), ("n", "=", "many"), "“many” is not one"),
        ((), ("n", "~", 1), "no test"),
    ],
)
def test_an_impossible_leaving_is_refused(rows, condition, message):
    with pytest.raises(InputError, match=message):
        Leaving(rows, (Condition(*condition),)).mask(pd.DataFrame({"n": [1], "t": ["a"]}))


@pytest.mark.parametrize("scaling", ["auto", "none"])
def test_the_check_up_finds_a_birth_year_of_1893_and_a_repeated_column_but_no_long_tail(scaling):
    frame = awkward()[["bell", "spend"]].assign(
        born=1945 + np.arange(600) % 50, again=lambda f: 3 - 2 * f.bell
    )
    frame.loc[[9, 4], "born"] = 1893, 1900
    result = prepare(frame, learn_recipe(frame, list(frame), (), scaling))
    (far,), (repeated,) = far_values(frame, result), repeated_columns(result)
    assert (
        str(far)
        == "“born” has 2 values far below the rest: 1893 (row 10) and 1900 (row 5). The next lowest is 1945."
    )
    assert np.flatnonzero(far.condition.mask(frame)).tolist() == [4, 9]
    assert str(repeated).startswith("“bell” and “again” nearly repeat each other (correlation 1.00)")
