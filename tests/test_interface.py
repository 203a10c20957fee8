import io

import numpy as np
import pandas as pd
import pytest

from kmeans import analyze, load
from kmeans.core.fitting import fit
from kmeans.data.examples import EXAMPLES, Blobs
from kmeans.errors import InputError

OURS = ["cluster", "name", "distance", "flags"]


def test_a_path_a_binary_file_and_a_data_frame_give_the_same_rows(customers, tmp_path):
    customers.to_csv(path := tmp_path / "customers.csv", index=False)
    rows = analyze(path, k=3).rows
    assert rows.cluster.value_counts().to_dict() == {1: 59, 2: 40, 3: 20}
    assert rows.cluster.isna().tolist() == [row == 30 for row in range(120)]
    for source in (str(path), io.BytesIO(path.read_bytes()), customers):
        pd.testing.assert_frame_equal(analyze(source, k=3).rows[OURS], rows[OURS])


def test_a_data_frame_keeps_its_index_and_types_and_is_left_as_it_was(customers):
    frame = customers.astype({"income": "Int64", "region": "category"}).set_index("id").assign(on=True)
    frame.columns = [0, ("a", "b"), "age", "age", "on"]
    before, result = frame.copy(), analyze(frame, k=np.int64(3), columns=[0, "age"])
    pd.testing.assert_frame_equal(result.rows.iloc[:, :-4], before, check_column_type=False)
    pd.testing.assert_frame_equal(frame, before)
    frame.iloc[:, 2] = 0.0
    assert result.assign(before).cluster.equals(result.rows.cluster)


@pytest.mark.parametrize("name", ["work.kmeans", "model.json", "no-suffix"])
def test_what_was_saved_assigns_as_the_result_does(customers, tmp_path, name):
    result = analyze(customers, k=3).rename(3, "Rich")
    result.save(tmp_path / name)
    later = load(tmp_path / name).assign(customers.head(5))
    pd.testing.assert_frame_equal(later, result.rows.head(5))
    assert set(later.name) == {"Rich"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"k": 0}, "k must be a whole number from 1 to 100, not 0"),
        ({"k": 2.5}, "not 2.5"),
        ({"columns": ["Age"]}, "no column “Age”. The columns are “id”"),
        ({"columns": []}, "No column is chosen"),
        ({"scaling": "z"}, "scaling must be one of"),
    ],
)
def test_a_bad_option_is_named(customers, options, message):
    with pytest.raises(InputError, match=message):
        analyze(customers, **options)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("absent.csv", "No such file"),
        (io.StringIO("a\n1"), "binary"),
        (pd.DataFrame(), "no rows"),
        (5, "int"),
    ],
)
def test_a_bad_source_is_named(source, message):
    with pytest.raises(InputError, match=message):
        analyze(source)


def test_with_no_options_the_result_says_what_it_chose(customers):
    result = analyze(customers)
    assert (result.k, result.method, result.choice.k) == (3, "k-means", 3)
    assert "The rows form 3 natural clusters." in result.notes


@pytest.mark.parametrize("k", [None, 2])
def test_another_method_is_chosen_where_it_is_clearly_better_and_is_named(k):
    moons = EXAMPLES["moons"].load(Blobs()).frame
    result = analyze(moons, k=k)
    assert result.rows.groupby("group").cluster.nunique().tolist() == [1, 1]
    assert result.method == "joined" and any("joined cells" in note for note in result.notes)
    assert analyze(moons, k=k, method="k-means").rows.groupby("group").cluster.nunique().max() > 1


def test_a_question_is_in_the_notes_with_its_answers(customers):
    text = customers.rename(columns={"income": "доход"}).to_csv(index=False)
    notes = analyze(io.BytesIO(text.encode("cp1251"))).notes
    assert "Which encoding" in notes[0] and "cp1251: доход" in notes[0]


@pytest.mark.parametrize("name", ["work.kmeans", "model.json"])
def test_transactions_are_grouped_in_the_result_and_in_what_it_saves(orders, tmp_path, name):
    orders.to_csv(path := tmp_path / "orders.csv", index=False)
    assert analyze(path, k=2).analysis.features == ("Quantity", "Price")
    assert any("per to “Customer”" in note for note in analyze(path, k=2).notes)
    result = analyze(path, per="Customer")
    assert result.rows.amount.sum() == pytest.approx((orders.Quantity * orders.Price).sum())
    result.save(tmp_path / name)
    for later in (path, orders):
        assert load(tmp_path / name).assign(later).cluster.equals(result.rows.cluster)


@pytest.mark.parametrize("seed", range(4))
def test_reordering_columns_or_changing_a_unit_leaves_the_clusters_alone(seed):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.lognormal(0, [0.2, 0.5, 1, 1.5], (300, 4))).add_prefix("m")
    other = (frame * rng.choice([0.001, 2.54, 1000], 4))[frame.columns[rng.permutation(4)]]
    for k in (None, 5):
        assert analyze(frame, k=k).rows.cluster.equals(analyze(other, k=k).rows.cluster)


def test_a_fit_that_stops_at_its_limit_says_so(customers, monkeypatch):
    def hasty(X, k, seed, progress):
        return fit(X, k, np.random.default_rng(seed), np.array(X[:k]), effort=0, max_iter=1)

    options = {"k": 5, "method": "k-means"}
    assert not any("limit" in note for note in analyze(customers, **options).notes)
    monkeypatch.setattr("kmeans.methods.grouping.best_fit", hasty)
    assert any("stopped at its limit" in note for note in analyze(customers, **options).notes)
