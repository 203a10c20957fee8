import csv
import datetime as dt
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

from kmeans import analyze
from kmeans.data.dataset import Dataset
from kmeans.data.preparing import learn_recipe, prepare
from kmeans.data.reading import read_table
from kmeans.results.exports import clustered_csv, to_csv
from kmeans.results.profiles import describe
from kmeans.results.workbook import clustered_workbook, cut_cells
from tests.building import best_clustering

NAMES = ["Young", "Middle", "Rich"]


def csv_rows(clustering, names=NAMES, separator=","):
    content = clustered_csv(clustering, names)
    assert content.startswith(b"\xef\xbb\xbf")
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig")), delimiter=separator))


def workbook(clustering, names=NAMES):
    return openpyxl.load_workbook(io.BytesIO(clustered_workbook(clustering, describe(clustering), names)))


def test_every_row_comes_back_as_written_with_its_flags(customers, cluster_file):
    rows = csv_rows(cluster_file(customers))
    assert [row[:5] for row in rows] == list(csv.reader(io.StringIO(customers.to_csv(index=False))))
    assert rows[0][5:] == ["cluster", "name", "distance", "flags"]
    assert rows[1][5:7] == ["3", "Rich"]
    assert rows[26][8].startswith("filled: age")
    assert rows[31][5:] == ["", "", "", "not assigned: missing values"]


def test_the_pages_numbers_can_be_recomputed_from_the_export(customers, cluster_file):
    clustering = cluster_file(customers)
    export = pd.read_csv(io.BytesIO(clustered_csv(clustering, NAMES)))
    np.testing.assert_allclose(
        export.groupby("cluster")[["income", "balance", "age"]].mean(), describe(clustering).means
    )
    assert (export.distance**2).sum() == pytest.approx(clustering.inertia)


def test_a_european_file_keeps_its_semicolons_and_commas(customers, cluster_file):
    clustering = cluster_file(customers.to_csv(index=False, sep=";", decimal=","))
    row = csv_rows(clustering, separator=";")[21]
    assert row[2] == str(customers.balance[20]).replace(".", ",")
    assert float(row[7].replace(",", ".")) == clustering.distances[20]
    assert "." not in row[7]
    assert workbook(clustering)["Rows"]["C22"].value == customers.balance[20] < 0


@pytest.mark.parametrize("text", ["=1+1", "+cmd|' /C calc'!A0", "-2+3", "@SUM(A1)", " =1", "-A1"])
def test_no_text_runs_as_a_formula(customers, cluster_file, text):
    customers = customers.assign(note=text).rename(columns={"age": text})
    clustering = cluster_file(customers)
    head, first = csv_rows(clustering, [text] * 3)[:2]
    assert (head[3], first[5], first[7]) == (f"'{text.strip()}", f"'{text}", f"'{text}")
    book = workbook(clustering, [text] * 3)
    assert {cell.data_type for sheet in book for row in sheet for cell in row} == {"s", "n"}
    assert book["Rows"]["F2"].value == text


def test_a_workbook_keeps_leading_zeros_numbers_and_currency_signs(customers, cluster_file):
    book = workbook(
        cluster_file(customers.assign(income=customers.income.map("${:,.0f}".format, na_action="ignore")))
    )
    identifier, income = book["Rows"]["A2"], book["Rows"]["B2"]
    assert (identifier.value, income.value) == ("0001", customers.income[0])
    assert "$" in income.number_format
    assert [cell.value for cell in book["Clusters"][2]][:3] == ["1", "Young", 59]


def test_a_users_own_cluster_column_is_kept(customers, cluster_file):
    head = csv_rows(cluster_file(customers.rename(columns={"region": "Cluster"})))[0]
    assert head[4:6] == ["Cluster", "k-means cluster"]


def test_codes_that_look_like_numbers_stay_as_written_in_a_workbook(customers, cluster_file):
    codes = {"phone": ["+49176239115", "+49176239116"], "sku": ["67E15", "12E3"], "version": ["1.10", "1.1"]}
    rows = workbook(cluster_file(customers.assign(**{name: pair * 60 for name, pair in codes.items()})))[
        "Rows"
    ]
    assert [cell.value for cell in rows[2][5:8]] == ["+49176239115", "67E15", "1.10"]


def test_a_download_uploaded_again_is_clustered_on_the_same_columns(customers, cluster_file):
    first = cluster_file(customers)
    assert cluster_file(clustered_csv(first, NAMES).decode()).dataset.features == first.dataset.features


def test_signed_numbers_get_no_apostrophe():
    cells = ["-5", "-1,234.5", "+3e-2", "-5 €", "-۷", "-2 kg", "-", "", "-2-3", "=1"]
    written = to_csv(pd.DataFrame({"x": cells})).decode().replace('"', "").splitlines()[1:]
    assert written == [*cells[:-2], "'-2-3", "'=1"]


def test_a_workbooks_types_come_back(customers):
    cells = {
        "on": dt.datetime(2024, 1, 5, 8, 30),
        "at": dt.time(9, 15),
        "open": True,
        "for": dt.timedelta(hours=26),
    }
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["x", *cells])
    for x in customers.balance.dropna():
        book.active.append([x, *cells.values()])
    book.save(out)
    table = read_table(out)
    data = Dataset("book", table.frame, ("x",), table=table)
    clustering = best_clustering(
        data, prepare(data.frame, learn_recipe(data.frame, ("x",), (), "standard", True)), 3
    )
    assert [cell.value for cell in workbook(clustering)["Rows"][2][1:5]] == list(cells.values())


def test_a_code_for_missing_is_a_number_in_a_workbook(customers, cluster_file):
    customers.loc[:1, "income"] = -999
    clustering = cluster_file(customers.to_csv(index=False, sep=";", decimal=","))
    assert workbook(clustering)["Rows"]["B2"].value == -999


def test_cells_that_excel_would_cut_are_known_beforehand(customers, cluster_file):
    assert cut_cells(cluster_file(customers)) is None
    assert "1 cell short, in “note”" in cut_cells(
        cluster_file(customers.assign(note=["a" * 40_000] + ["b"] * 119))
    )


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("2024-01-05T08:30", dt.datetime(2024, 1, 5, 8, 30)),
        *((kept, kept) for kept in ["05/01/2024", "2024-02-30", "2024-01-05T08:30+02:00", "1900-02-01"]),
    ],
)
def test_only_a_date_that_a_cell_can_hold_for_certain_becomes_one(customers, cluster_file, written, expected):
    days = [written, *pd.date_range("2024-01-01", periods=119).strftime("%Y-%m-%d")]
    rows = workbook(cluster_file(customers.assign(day=days)))["Rows"]
    assert (rows["F2"].value, rows["F3"].value) == (expected, dt.datetime(2024, 1, 1))


def test_a_dataframes_dates_are_dates_in_a_workbook(customers):
    result = analyze(customers.assign(day=pd.Timestamp("2024-01-05")), k=3, method="k-means")
    assert workbook(result.analysis.clustering)["Rows"]["F2"].value == dt.datetime(2024, 1, 5)


def test_a_long_file_with_a_title_and_a_total_comes_back_row_for_row(analyse_file):
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(
        {"x": rng.choice([-9, 9], 40_000) + rng.random(40_000).round(3), "y": 1.5, "note": "n" * 150}
    )
    rows.loc[[0, 20_000, 39_999], "note"] = "=1+1"
    text = f"Sales\n\n{rows.to_csv(index=False)}Total,{rows.y.sum()},\n"
    analysis = analyse_file(text, k=2)
    assert len(list(analysis.dataset.cell_blocks())) > 2
    back = pd.read_csv(io.BytesIO(clustered_csv(analysis.clustering, analysis.names)))
    assert back.x.tolist() == pytest.approx(rows.x.tolist())
    assert back.note.tolist() == rows.note.str.replace("=", "'=").tolist()
    assert back.groupby(back.x > 0).cluster.nunique().tolist() == [1, 1]
