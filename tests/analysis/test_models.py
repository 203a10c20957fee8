import io
import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from kmeans.analysis.model import surprises
from kmeans.analysis.model_file import load_model, model_json
from kmeans.analysis.sources import File, source_of
from kmeans.data.reading import ReadOptions
from kmeans.data.scaling import SCALINGS
from kmeans.errors import InputError
from kmeans.methods import METHODS
from kmeans.results.rows import row_results

WITH_REGION = ["income", "balance", "age", "region"]
VERSION_1 = (Path(__file__).parent / "model-v1.json").read_text()


def saved(analysis):
    return model_json(analysis.model)


def assign(content, table):
    written = table if isinstance(table, bytes) else table.to_csv(index=False).encode()
    return load_model(content).assign(File("next.csv", written))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("scaling", SCALINGS)
@pytest.mark.parametrize("fill_gaps", [True, False])
def test_a_saved_model_gives_the_original_labels_in_any_column_order(
    customers, analyse_file, scaling, fill_gaps, method
):
    analysis = analyse_file(customers, 3, scaling, fill_gaps, features=WITH_REGION, method=method)
    original, again = analysis.clustering, assign(saved(analysis), customers[customers.columns[::-1]])
    assert (again.method, again.prepared.rows.tolist()) == (method, original.prepared.rows.tolist())
    assert np.array_equal(again.labels, original.labels)
    assert np.array_equal(again.distances, original.distances)


def test_format_version_1_opens_whole(customers):
    old, model = json.loads(VERSION_1), load_model(VERSION_1.encode())
    for content in (VERSION_1.encode(), model_json(model)):
        assert assign(content, customers).sizes.tolist() == [59, 40, 20]
    new = json.loads(model_json(model))
    clusters = [tuple(cluster.values()) for cluster in old["clusters"]]
    assert clusters == list(zip(new["names"], new["centers"], new["limits"], strict=True))
    assert old["reading"].items() <= new["reading"].items()
    assert old["preparation"]["categories"] == new["recipe"]["categories"]
    for was, now in zip(old["preparation"]["measures"], new["recipe"]["measures"], strict=True):
        assert was.items() <= now.items()


@pytest.mark.parametrize("seed", range(6))
def test_a_row_gets_the_same_cluster_whatever_other_rows_are_there(customers, analyse_file, seed):
    rng = np.random.default_rng(seed)
    customers.loc[3, "age"], customers.loc[40:44, "balance"] = 999, -999
    analysis = analyse_file(customers, 4, rng.choice(list(SCALINGS)), features=WITH_REGION)
    expected = pd.Series(analysis.clustering.distances, analysis.prepared.rows)
    for size in (1, 2, 9, 40):
        rows = [3, 3, 41, 25][: seed % 5] + rng.choice(expected.index, size).tolist()
        later = customers.iloc[rows]
        assert assign(saved(analysis), later).distances.tolist() == expected[rows].tolist()
        assert analysis.model.assign(source_of(later)).distances.tolist() == expected[rows].tolist()


def test_the_next_file_is_read_in_the_first_ones_encoding_unless_it_is_unicode(customers, analyse_file):
    text = customers.replace({"north": "Łódź", "south": "Świdnik"}).to_csv(index=False)
    analysis = analyse_file(
        text.encode("cp1250"), options=ReadOptions(encoding="cp1250"), features=["age", "region"]
    )
    for encoding in ("cp1250", "utf-8", "utf-16"):
        again = assign(saved(analysis), text.encode(encoding))
        assert np.array_equal(again.labels, analysis.clustering.labels) and not again.prepared.unknown


def test_the_sheet_that_has_the_columns_is_taken_whatever_their_case(customers, analyse_file):
    analysis, book = analyse_file(customers), io.BytesIO()
    with pd.ExcelWriter(book) as writer:
        pd.DataFrame(np.ones((500, 6))).add_prefix("other").to_excel(writer, sheet_name="Large", index=False)
        customers.head(25).rename(columns=str.upper).to_excel(writer, sheet_name="Small", index=False)
    assert np.array_equal(assign(saved(analysis), book.getvalue()).labels, analysis.clustering.labels[:25])


def test_a_near_name_is_hinted_at_and_a_new_describing_class_is_flagged(customers, analyse_file):
    model = saved(analyse_file(customers))
    with pytest.raises(InputError, match=r"lacks “income”.*Rename “incomes”"):
        assign(model, customers.rename(columns={"income": "incomes"}))
    customers.loc[2, "region"] = "east"
    assert row_results(assign(model, customers), "ABC")["flags"][2] == "new category: region"


def test_new_categories_far_rows_and_missing_columns_are_reported(customers, analyse_file):
    model, later = saved(analyse_file(customers, features=WITH_REGION)), customers.head(10).copy()
    later.loc[2, "region"], later.loc[5, "income"] = "east", 900_000
    new_category, far = surprises(assign(model, later))
    assert new_category == "New categories in “region”, in 1 row: east."
    assert far.endswith("6.")
    with pytest.raises(ValueError, match="lacks “income” and “age”"):
        assign(model, later.drop(columns=["age", "income"]))


@pytest.mark.parametrize("code", [-999, 0])
def test_a_missing_value_code_is_remembered_for_a_file_that_uses_it_once(customers, analyse_file, code):
    customers.loc[40:48, "age"] = code
    original = analyse_file(customers, options=ReadOptions(zeros_missing=True))
    assigned = assign(saved(original), customers.iloc[35:41])
    assert assigned.prepared.gaps["age"].tolist() == [5]


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"reading"', "", "not JSON"),
        ('"kmeans-lab model"', '"other"', "not a K-Means Lab model"),
        ('"version": ', '"version": 7', "version 7"),
        ('"spread"', '"spead"', "spread"),
        ("[-0.88", "[1, -0.88", "damaged"),
        ('"log_unit": 21.3', '"log_unit": NaN', "damaged"),
        ('"log_unit": 21.3', '"log_unit": -1', "“balance” holds a number that cannot be used"),
        ('"Young"', "5", "Expected str, got int"),
        ('"utf_8"', "1252", "got int - at $.reading.encoding"),
        ('"utf_8"', '"klingon"', "no known encoding"),
        ('"skip_rows": 0', '"skip_rows": ""', "skip_rows"),
        ('"name": "balance"', '"name": "income"', "names one twice"),
        ('"Young"', r'"\ud800"', "damaged"),
        ('"fill_gaps": true', '"fill_gaps": "false"', "Expected bool, got str"),
    ],
)
def test_a_damaged_model_names_the_damage(version, old, new, message):
    text = json.dumps(json.loads(VERSION_1 if version == 1 else model_json(load_model(VERSION_1.encode()))))
    assert old in text
    with pytest.raises(InputError, match=re.escape(message)):
        load_model(text.replace(old, new).encode())


@pytest.mark.parametrize("branches", [["01", "02", "HQ", "WEB", "SHOP"], ["1", "2", "K"]])
def test_codes_and_words_in_a_category_keep_their_levels_in_any_part_of_the_file(analyse_file, branches):
    frame = pd.DataFrame({"x": np.arange(60) % 7 + 0.5, "branch": branches * (60 // len(branches))})
    original = analyse_file(
        frame,
        len(branches),
        options=ReadOptions().with_column("branch", kind="text"),
        features=["x", "branch"],
    )
    assert len(original.prepared.recipe.categories[0].levels) == len(branches)
    model, numbered = saved(original), frame.branch.str.isdigit()
    assert np.array_equal(assign(model, frame[numbered]).labels, original.clustering.labels[numbered])
    frame.loc[0, "branch"] = "NEW"
    assert surprises(assign(model, frame[numbered]))[0].endswith("in 1 row: NEW.")


def test_an_empty_or_mostly_empty_column_is_named(customers, analyse_file):
    model = saved(analyse_file(customers))
    assert (
        "“age” is empty in most rows" in surprises(assign(model, customers.assign(age=customers.age[:9])))[0]
    )
    with pytest.raises(ValueError, match="no values in “age”"):
        assign(model, customers.assign(age=np.nan))


def test_a_version_1_model_finds_its_columns_under_a_header_that_is_now_joined(customers):
    old = VERSION_1.replace('"skip_rows": 0', '"skip_rows": 1')
    text = ",money,money,person,person\n" + customers.to_csv(index=False)
    assert assign(old.encode(), text.encode()).sizes.tolist() == [59, 40, 20]
