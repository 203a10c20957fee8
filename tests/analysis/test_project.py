import io
import json
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from kmeans import load
from kmeans.analysis import model_file, project
from kmeans.analysis.analysis import Analysis
from kmeans.analysis.project import Pages, load_project, project_bytes
from kmeans.analysis.sources import Drawing, Example, source_of
from kmeans.analysis.spec import Spec
from kmeans.data.dataset import Dataset
from kmeans.data.examples import Blobs
from kmeans.data.roles import Role
from kmeans.errors import InputError


def reopened(content):
    opened = load_project(content)
    return Analysis(opened.source, opened.spec)


def rewritten(content, name, change):
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as new:
        for entry in old.namelist():
            if (part := change(old.read(entry)) if entry == name else old.read(entry)) is not None:
                new.writestr(entry, part)
    return out.getvalue()


@pytest.mark.parametrize("kind", ["file", "frame", "drawing", "example"])
def test_every_kind_of_source_opens_as_it_was(customers, analyse_file, kind):
    source = {
        "file": analyse_file(customers).source,
        "frame": source_of(customers.assign(day=pd.Timestamp("2020-01-02"))),
        "drawing": Drawing("Drawn points", np.random.default_rng(0).random((30, 2)).tolist()),
        "example": Example("blobs", Blobs(50, 2)),
    }[kind]
    analysis, pages = Analysis(source, Spec(k=4)).renamed(1, "غنی"), Pages({"seed": "3"}, typed={"a": "7/2"})
    content = project_bytes(analysis, pages)
    again = reopened(content)
    assert (again.spec, again.names, load_project(content).pages) == (analysis.spec, analysis.names, pages)
    assert np.array_equal(again.clustering.labels, analysis.clustering.labels)
    pd.testing.assert_frame_equal(again.dataset.frame, analysis.dataset.frame)


def test_the_saved_fit_stands_until_a_choice_changes(customers, analyse_file):
    analysis = analyse_file(customers)
    reverse = lambda text: json.dumps((model := json.loads(text)) | {"centers": model["centers"][::-1]})  # noqa: E731
    again = reopened(rewritten(project_bytes(analysis), "model.json", reverse))
    assert again.changed(seed=4).renamed(0, "A").clustering.sizes.tolist() == [20, 40, 59]
    assert again.changed(scaling="robust").clustering.sizes.tolist() == [59, 40, 20]


def test_work_with_no_clusters_yet_can_be_saved(analyse_file):
    analysis = analyse_file("x\n1\n1\n5\n", k=3)
    assert reopened(project_bytes(analysis)).changed(k=2).clustering.sizes.tolist() == [2, 1]


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("source", lambda part: None, "a part of it is missing"),
        ("project.json", lambda part: part[:50], "not JSON"),
        ("project.json", lambda part: part.replace(b'"version":1', b'"version":2'), "version 2"),
        ("project.json", lambda part: part.replace(b'"k":3', b'"k":-3'), "k must be"),
        ("project.json", lambda part: part.replace(b'"file"', b'"pickle"'), "damaged.*kind"),
        ("project.json", lambda part: part.replace(b'"file"', b'"frame"'), "its table cannot be read"),
        ("project.json", lambda part: b" " * (project.LIMITS["project.json"] + 1), "more than 20 MB"),
        ("model.json", lambda part: b"{}", "not a K-Means Lab model"),
    ],
)
def test_a_damaged_or_oversized_project_is_refused_by_its_cause(
    customers, analyse_file, name, change, message
):
    with pytest.raises(InputError, match=message):
        load_project(rewritten(project_bytes(analyse_file(customers)), name, change))


def test_any_cut_or_flipped_byte_is_refused_or_harmless(customers, analyse_file):
    analysis, rng, n_refused = analyse_file(customers), np.random.default_rng(0), 0
    content = project_bytes(analysis)
    for place in [*rng.integers(len(content), size=150), *range(len(content) - 200, len(content))]:
        for damaged in (
            content[:place],
            content[:place] + bytes([content[place] ^ 85]) + content[place + 1 :],
        ):
            try:
                opened = load_project(damaged)
            except InputError:
                n_refused += 1
            else:
                assert (opened.source.content, opened.spec) == (analysis.source.content, analysis.spec)
    assert n_refused > 400


def test_a_project_cannot_ask_for_endless_points():
    with pytest.raises(InputError, match="out of range"):
        replace(Example("blobs"), blobs=Blobs(10**12))


def parquet_of(cells):
    out = io.BytesIO()
    pq.write_table(pa.table({"a": cells}), out, store_schema=False)
    return out.getvalue()


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (pa.DictionaryArray.from_arrays(np.zeros(20_000, np.int32), ["x" * 100_000]), "1,000 MB of text"),
        (np.zeros(2_000_001, np.int8), "2,000,000 rows"),
        ([[1, 2], [3]], "its table cannot be read"),
    ],
    ids=["one text, repeated", "rows", "lists"],
)
def test_a_small_project_cannot_unpack_to_a_vast_table(customers, cells, message):
    content = project_bytes(Analysis(source_of(customers), Spec(k=3)))
    with pytest.raises(InputError, match=message):
        load_project(rewritten(content, "source", lambda part: parquet_of(cells)))


def test_a_projects_drawing_is_limited():
    content = project_bytes(
        Analysis(Drawing("Drawn points", [(-123456.789, -123456.789)] * 5_000), Spec(k=1))
    )
    assert len(load_project(content).source.points) == 5_000
    with pytest.raises(InputError, match="drawing is over 1 MB"):
        load_project(rewritten(content, "source", lambda part: b"[" + b"[1,2]," * 200_000 + b"[1,2]]"))


def test_an_oversized_project_or_model_is_refused_unread(tmp_path):
    for name, size, message in [
        ("a.kmeans", project.MAX_BYTES, "239 MB"),
        ("a.json", model_file.MAX_BYTES, "20 MB"),
    ]:
        with (tmp_path / name).open("wb") as file:
            file.truncate(size + 1)
        with pytest.raises(InputError, match=message):
            load(tmp_path / name)


def test_nothing_is_saved_that_could_not_be_opened(customers, monkeypatch):
    analysis = Analysis(source_of(customers), Spec(k=3, method="k-means"))
    monkeypatch.setattr(model_file, "MAX_BYTES", 100)
    with pytest.raises(InputError, match="Save the project instead"):
        model_file.model_json(analysis.model)
    assert reopened(project_bytes(analysis)).clustering.sizes.tolist() == [59, 40, 20]
    monkeypatch.setattr(project, "MAX_TEXT_BYTES", 100)
    with pytest.raises(InputError, match="of text"):
        project_bytes(analysis)


def test_a_project_keeps_its_columns_when_others_would_be_suggested_today(
    customers, analyse_file, monkeypatch
):
    with monkeypatch.context() as then:
        roles = Dataset.roles.fget
        then.setattr(
            Dataset,
            "roles",
            property(lambda data: roles(data) | {"age": Role.IGNORED, "region": Role.FEATURE}),
        )
        saved = analyse_file(customers.to_csv(index=False))
        content, features = project_bytes(saved), saved.features
    opened = reopened(content)
    assert "region" in features and "age" not in features
    assert opened.features == features
    assert opened.changed(k=5).prepared.recipe.columns == opened.prepared.recipe.columns
