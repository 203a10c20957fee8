import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from kmeans.analysis.model import Model, surprises
from kmeans.analysis.model_file import load_model, model_json
from kmeans.analysis.sources import File
from kmeans.data.preparing import SCALINGS
from kmeans.data.reading import ReadOptions

NAMES = ["Young", "Mitte ü", "غنی"]
WITH_REGION = ["income", "balance", "age", "region"]


def saved(clustering):
    return model_json(Model.of(clustering, NAMES))


def assign(content, frame):
    return load_model(content).assign(File("next.csv", frame.to_csv(index=False).encode()))


@pytest.mark.parametrize("scaling", SCALINGS)
@pytest.mark.parametrize("fill_gaps", [True, False])
def test_a_saved_model_gives_the_original_labels_in_any_column_order(
    customers, cluster_file, scaling, fill_gaps
):
    original = cluster_file(customers, 3, scaling, fill_gaps, features=WITH_REGION)
    again = assign(saved(original), customers[customers.columns[::-1]])
    assert np.array_equal(again.prepared.rows, original.prepared.rows)
    assert np.array_equal(again.labels, original.labels)
    assert np.array_equal(again.distances, original.distances)


def test_format_version_1_opens_whole(customers):
    content = (Path(__file__).parent / "model-v1.json").read_bytes()
    assert list(load_model(content).names) == NAMES
    assert assign(content, customers).sizes.tolist() == [59, 40, 20]
    assert json.loads(load_model(content).to_json()) == json.loads(content)


def test_new_categories_far_rows_and_missing_columns_are_reported(customers, cluster_file):
    model, later = saved(cluster_file(customers, features=WITH_REGION)), customers.head(10).copy()
    later.loc[2, "region"], later.loc[5, "income"] = "east", 900_000
    new_category, far = surprises(assign(model, later))
    assert new_category == "New categories in “region”, in 1 row: east."
    assert far.endswith("6.")
    with pytest.raises(ValueError, match="lacks “income” and “age”"):
        assign(model, later.drop(columns=["age", "income"]))


@pytest.mark.parametrize("code", [-999, 0])
def test_a_missing_value_code_is_remembered_for_a_file_that_uses_it_once(customers, cluster_file, code):
    customers.loc[40:48, "age"] = code
    original = cluster_file(customers, options=ReadOptions(zeros_missing=True))
    assigned = assign(saved(original), customers.iloc[35:41])
    assert assigned.prepared.gaps["age"].tolist() == [5]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:200], "not JSON"),
        (lambda text: "[]", "not a K-Means Lab model"),
        (lambda text: text.replace('"version": 1', '"version": 7'), "version 7"),
        (lambda text: text.replace('"spread"', '"spead"'), "no 'spread'"),
        (lambda text: text.replace('"center": [', '"center": [1,'), "centres of 3 numbers"),
        (lambda text: text.replace('"log_unit": 0.0', '"log_unit": NaN'), "nan is not a usable number"),
        (lambda text: text.replace('"Young"', "5"), "5 stands where a name should"),
    ],
)
def test_a_damaged_model_names_the_damage(customers, cluster_file, damage, message):
    with pytest.raises(ValueError, match=message):
        load_model(damage(saved(cluster_file(customers)).decode()).encode())


@pytest.mark.parametrize("branches", [["01", "02", "HQ", "WEB", "SHOP"], ["1", "2", "K"]])
def test_codes_and_words_in_a_category_keep_their_levels_in_any_part_of_the_file(cluster_file, branches):
    frame = pd.DataFrame({"x": np.arange(60) % 7 + 0.5, "branch": branches * (60 // len(branches))})
    original = cluster_file(frame, len(branches), features=["x", "branch"], categories=["branch"])
    assert len(original.prepared.recipe.categories[0].levels) == len(branches)
    model, numbered = model_json(Model.of(original, branches)), frame.branch.str.isdigit()
    assert np.array_equal(assign(model, frame[numbered]).labels, original.labels[numbered])
    frame.loc[0, "branch"] = "NEW"
    assert surprises(assign(model, frame[numbered]))[0].endswith("in 1 row: NEW.")


def test_an_empty_or_mostly_empty_column_is_named(customers, cluster_file):
    model = saved(cluster_file(customers))
    assert (
        "“age” is empty in most rows" in surprises(assign(model, customers.assign(age=customers.age[:9])))[0]
    )
    with pytest.raises(ValueError, match="no values in “age”"):
        assign(model, customers.assign(age=np.nan))
