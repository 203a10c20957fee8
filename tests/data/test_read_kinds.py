"""Kinds of file that were once misread, the questions that doubt raises, and later files read like a first."""

import csv
import datetime as dt
import io
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import xlsxwriter

from kmeans.data.reading import ColumnOptions, ReadError, ReadOptions, read_like, read_table
from kmeans.data.roles import Holds, Role

N = 40
RNG = np.random.default_rng(1)
X, RATINGS = RNG.uniform(10, 90, N).round(1), RNG.permutation(np.arange(N) % 5 + 1)
NAN = np.nan


def file(content):
    if isinstance(content, dict):
        content = pd.DataFrame(content).to_csv(index=False)
    return io.BytesIO(content.encode() if isinstance(content, str) else content)


def read(content, options=None):
    return read_table(file(content), options)


def workbook(sheets, merges=()):
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for merge in merges:
                sheet.merge_range(merge, "")
            for i, row in enumerate(rows):
                for j, cell in enumerate(row):
                    value, style = cell if isinstance(cell, tuple) else (cell, "General")
                    sheet.write(i, j, value, book.add_format({"num_format": style}))
    return out.getvalue()


SPELLINGS = [
    lambda v: f"{v:.2f}",
    lambda v: f"{v:,.2f}",
    lambda v: f"{v:,.2f} €" if v else "- €",
    lambda v: f"{v:.2f} кг",
    lambda v: f"{v:.2f}公斤",
    lambda v: f"{v:.2f}" + ["", " b", " p"][int(abs(v)) % 3],
    lambda v: f"{abs(v):.2f}{'-' if v < 0 else '+'}",
]
HEADS = [
    ([["id", "a", "b", "c"]], ["a", "b", "c"]),
    ([["id", "In", "", "Out"], ["", "a", "b", "a"]], ["In a", "In b", "Out a"]),
    ([["id", "p", "p", "p"], ["id", "q", "q", "r"], ["id", "a", "b", "a"]], ["p q a", "p q b", "p r a"]),
    ([["id", "2022", "2022", "2023"], ["id", "H1", "H2", "H1"]], ["2022 H1", "2022 H2", "2023 H1"]),
    ([["id", "In", "In", "Out"], ["", "2022", "2023", "2022"]], ["In 2022", "In 2023", "Out 2022"]),
    ([["id", "a", "b", "c"], ["Who", "Tea?", "Jam?", "Egg?"], ["{0}", "{A}", "{B}", "{C}"]], ["a", "b", "c"]),
]


@pytest.mark.parametrize("seed", range(120))
def test_random_tables_in_mixed_forms_are_read_back(seed):
    rng = np.random.default_rng(seed)

    def pick(options):
        return options[rng.integers(len(options))]

    n = rng.integers(12, 60)
    values = (rng.uniform(pick([-1, 0]), 2, (n, 3)) * 10.0 ** rng.integers(1, 6, 3)).round(2)
    values[rng.integers(n), rng.integers(3)] = 0
    spell, marks = [pick(SPELLINGS) for _ in range(3)], str.maketrans(",.", pick([",.", ".,"]))
    label, (head, names) = pick(["{:04}", "row {}", "a\nb\nc\n{}"]), pick(HEADS)

    def row(name, numbers):
        return [name, *(f(v).translate(marks) for f, v in zip(spell, numbers, strict=True))]

    body, total = [row(label.format(i), v) for i, v in enumerate(values)], [row("Σ", values.sum(axis=0))]
    body = pick([body, total + body, body + total, [*body, [], ["Made by us"]]])
    out = io.StringIO()
    csv.writer(out, delimiter=pick(",;\t|")).writerows(pick([[], [["Report"], []]]) + head + body)
    content = out.getvalue().encode(pick(["utf-8", "utf-8-sig", "utf-16"]))
    table = read(content)
    assert table.features == names
    np.testing.assert_array_equal(table.frame[names], values)
    assert table.frame["id"].tolist() == [label.format(i) for i in range(n)]
    for again in (read(content, table.assumed), read_like(file(content), table.pinned(names), names)):
        pd.testing.assert_frame_equal(again.frame, table.frame)


@pytest.mark.parametrize(
    ("values", "asked"),
    [
        ([9, 19, 29, 99] * 10, False),
        ([-1, -1, *(X[2:] / 300 - 0.15)], False),
        ([999, 999, *X[2:]], True),
        ([-100, -100, *X[2:]], True),
    ],
)
def test_a_value_that_may_be_real_stays_and_in_doubt_its_column_waits(values, asked):
    table = read({"x": X, "v": values})
    np.testing.assert_allclose(table.frame["v"], values)
    assert (table.features, bool(table.questions)) == (["x"] if asked else ["x", "v"], asked)
    for question in table.questions:
        assert "not clustered" in question.text
        assert all(read({"x": X, "v": values}, a.options).features == ["x", "v"] for a in question.answers)


def test_a_doubtful_code_in_the_only_measurement_is_asked_about_and_clustered():
    table = read({"v": [999, 999, *X[2:]], "member": [0, 1] * 20})
    assert table.features == ["v"]
    assert [question.text for question in table.questions] == ["Does 999 stand for a missing value in “v”?"]


def test_a_gap_in_the_numbering_of_classes_raises_no_question():
    assert read({"x": X, "StoreID": [1, 2, 3, 4, 7] * 8}).questions == ()


def test_numbered_answers_are_classes_and_raise_no_question():
    table = read({"x": X, "status": ["1. Single", "2. Married", "3. Widowed", "2. Married"] * 10})
    assert (table.columns[1].role, table.questions, table.notes) == (Role.CATEGORY, (), [])


def test_a_merged_cell_of_an_ods_file_holds_for_each_of_its_rows():
    def cell(value, more=""):
        kind = "string" if isinstance(value, str) else "float"
        typed = f'office:value-type="{kind}"' + f' office:value="{value}"' * (kind == "float")
        return f"<table:table-cell {typed} {more}><text:p>{value}</text:p></table:table-cell>"

    def sheet(name, rows):
        above = '<table:table-row table:number-rows-repeated="2"><table:table-cell/></table:table-row>'
        beside = '<table:table-cell table:number-columns-repeated="2"/>'
        lines = "".join(f"<table:table-row>{beside}{row}</table:table-row>" for row in rows)
        return f'<table:table table:name="{name}">{above}{lines}</table:table>'

    tall, covered = 'table:number-rows-spanned="2"', "<table:covered-table-cell/>"
    rows = [cell("a") + cell("b"), cell(5, tall) + cell(1), covered + cell(8), cell(7) + cell(3), cell(2)]
    other = sheet("other", [cell("a") + cell("b", tall), cell("c") + covered])
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    body = f"<office:body><office:spreadsheet>{other}{sheet('data', rows)}</office:spreadsheet></office:body>"
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", f"<office:document-content {spaces}>{body}</office:document-content>")
    frame = read(out.getvalue()).frame
    np.testing.assert_array_equal(frame[["a", "b"]], [[5, 1], [5, 8], [7, 3], [2, NAN]])


def test_codes_off_a_scale_keep_their_columns_out_until_answered():
    content = {"x": X, "p": [98, 99, 99, 99, 99, *RATINGS[5:]], "q": [99, *RATINGS[1:]]}
    table = read(content)
    (question,) = table.questions
    assert (table.features, question.columns) == (["x"], ("p", "q"))
    missing, real = (read(content, answer.options) for answer in question.answers)
    assert [column.codes for column in missing.columns] == [(), (98, 99), (99,)]
    assert "“p”" in missing.warnings[0]
    assert (missing.frame["p"].max(), real.frame["p"].max()) == (5, 99)
    assert missing.features == real.features == ["x", "p", "q"]
    assert missing.questions == real.questions == ()


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        ("gbk", "收入"),
        ("cp932", "売上"),
        ("cp949", "매출"),
        ("cp1251", "доход"),
        ("cp1253", "έσοδα"),
        ("cp1250", "płaca"),
        ("cp1254", "satış"),
    ],
)
def test_a_file_that_is_not_unicode_shows_its_words_in_each_encoding(encoding, name):
    content = f"{name},y\n1,5\n7,2\n".encode(encoding)
    (question,) = read(content).questions
    (right,) = (answer for answer in question.answers if answer.label == name)
    table = read(content, right.options)
    assert (table.features, table.questions) == ([name, "y"], ())
    for later in (content, f"{name},y\n1,5\n".encode()):
        assert name in read_like(file(later), table.pinned([name]), [name]).frame


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("Police", np.sort(RNG.choice(np.arange(10**5, 10**6), N, replace=False))),
        ("N° client", RNG.choice(10**4, N, replace=False)),
        ("", np.sort(RNG.choice(900, N, replace=False))),
        ("Rk", [1, 2, 2, *range(3, N)]),
        ("ward", [f"{i % 12 + 1:02}" for i in range(N)]),
        ("sum", [1, 1 - 1e-16, 1 + 2e-16, 1] * 10),
        ("Beleg", [f"{'C' * (i % 15 == 0)}{53000 + i // 2}" for i in range(N)]),
    ],
)
def test_what_was_not_measured_is_not_clustered(name, values):
    table = read({name: values, "x": X})
    assert (table.features, table.questions, table.columns[0].missing) == (["x"], (), 0)


def test_a_column_that_may_be_an_id_stays_out_and_is_asked_about():
    table = read({"Police": RNG.choice(np.arange(10**5, 10**6), N, replace=False), "x": X})
    assert table.features == ["x"]
    assert [answer.role for answer in table.questions[0].answers] == [Role.IGNORED, Role.FEATURE]


def test_columns_say_what_they_hold():
    days = pd.date_range("2024-01-01", periods=N)
    names, count = [f"{a}{b}" for a in "ABCDE" for b in "abcdefgh"], [0, 0, 0, 0, 0, 1, 2, 3, 9, 4] * 4
    table = read({"id": range(N), "who": names, "on": days, "sex": count, "area": ["NA", "EUR"] * 20})
    assert [c.holds for c in table.columns] == [
        Holds.IDS,
        Holds.IDS,
        Holds.DATES,
        Holds.QUANTITIES,
        Holds.CLASSES,
    ]
    assert [c.name for c in table.columns if c.role is Role.NAME] == ["who"]
    assert table.frame["area"].tolist() == ["NA", "EUR"] * 20


def test_a_row_that_equals_one_columns_sum_by_chance_is_data():
    assert len(read({"state": list("abcdefghijk"), "cases": [20, *[1, 3] * 5], "x": X[:11]}).frame) == 11


def test_points_group_thousands_in_a_semicolon_file():
    table = read("a;b\n9.558;433\n1.120;35.468\n779;1.625\n")
    assert (table.frame["a"].tolist(), table.questions) == ([9558, 1120, 779], ())


def test_numbers_with_a_suffix_are_not_erased():
    table = read({"x": X, "views": ["1.2k", "3k", *range(100, 138)]})
    assert (table.frame["views"][0], table.questions[0].columns) == ("1.2k", ("views",))


def test_a_wide_table_keeps_each_columns_type_place_and_gaps():
    kinds = [X, RATINGS, ["a", "b"] * 20, [NAN, *X[1:]]]
    frame = pd.DataFrame({f"c{j}": kinds[j % 4 if j < 8 else j % 2 * 3] for j in range(600)})
    pd.testing.assert_frame_equal(read(frame.to_csv(index=False, na_rep="NA")).frame, frame)


def test_a_column_can_be_read_otherwise():
    content = "a,b,c\n01,5 kg,1.50\n02,300 g,2\n03,7 kg,4\n"
    options = read(content).questions[0].answers[0].options.with_column("a", kind="numbers", missing=(3,))
    frame = read(content, options.with_column("c", kind="text").with_column("absent", kind="text")).frame
    np.testing.assert_array_equal(frame[["a", "b"]], [[1, 5], [2, NAN], [NAN, 7]])
    assert frame["c"].tolist() == ["1.50", "2", "4"]


def test_odd_cells_are_no_reason_to_refuse_or_drop():
    assert read("<T>\t<X>\na\t1\nb\t4\n").features == ["<X>"]
    assert read("<T>,<X>\na,1\nb,4\nZenith Trading Ltd,\n").frame.shape == (3, 2)
    assert read(f'note,x\n"{"a b, " * 60_000}",1\nb,4\n').frame["x"].tolist() == [1, 4]
    assert len(read({"note": ["a\n" * 900] * 2_400, "x": X.repeat(60)}).frame) == 2_400


def test_changing_what_a_table_gives_leaves_it_as_it_was():
    table = read("x;y\n1;5\n7;2\n")
    frame = table.frame
    frame.iloc[0, 0] = 99
    table.notes.clear()
    assert (table.frame.iloc[0, 0], len(table.notes)) == (1, 1)


def test_a_workbook_keeps_merged_cells_and_types():
    day, span = dt.date(2024, 1, 5), dt.timedelta(hours=26)
    rows = [
        ["shop", "Sales", None, "on", "open", "for", "note"],
        [None, "Q1", "Q2"],
        ["a", 1.5, 2, (day, "yyyy-mm-dd"), True, (span, "[h]:mm"), "gain 1.5e+000 V"],
        ["b", None, 7, (day, "yyyy-mm-dd"), False, (span, "[h]:mm"), "x"],
    ]
    table = read(workbook({"S": rows}, ["B1:C1", "B3:B4"]))
    assert list(table.frame)[:4] == ["shop", "Sales Q1", "Sales Q2", "on"]
    assert table.frame["Sales Q1"].tolist() == [1.5, 1.5]
    assert [cells[0] for cells in table.stored()] == ["a", 1.5, 2, day, True, span, "gain 1.5e+000 V"]


@pytest.mark.parametrize("rows", [[["x"], [(1e12, "[h]:mm")]], [["x"], ["a"], ["b"]], [["x"]], []])
def test_a_refusal_names_the_sheet_and_no_separator(rows):
    with pytest.raises(ReadError, match="“Costs”") as refusal:
        read(workbook({"Costs": rows}))
    assert "separator" not in str(refusal.value)


@pytest.mark.parametrize("write", [pyreadstat.write_sav, pyreadstat.write_dta])
def test_spss_and_stata_files_are_read(write, tmp_path):
    frame = pd.DataFrame({"x": [NAN, *X[1:]], "party": RATINGS})
    write(frame, tmp_path / "file", variable_value_labels={"party": dict(enumerate("abcde", 1))})
    table = read_table(tmp_path / "file")
    np.testing.assert_array_equal(table.frame, frame)
    assert (table.features, table.questions[0].columns) == (["x"], ("party",))
    with pytest.raises(ReadError, match="cannot be opened"):
        read((tmp_path / "file").read_bytes()[:200])


def test_a_weka_file_is_read():
    head = "% é\n@relation r\n@attribute 'a b' real\n@attribute s string\n@attribute d date yyyy\n@data\n"
    np.testing.assert_array_equal(read(head + "1.5,'é f',2020\n?,g,2021\n").frame["a b"], [1.5, NAN])
    with pytest.raises(ReadError, match="Weka"):
        read(head + "1,2\n")


FIRST = "Fee;size;level\n1,5;3 Stück;a\n-999;4 Stück;01\n2,25;9 Stück;b\n-999;5 Stück;a\n4;7 Stück;b\n3;1 Stück;a\n"


@pytest.mark.parametrize(
    ("later", "fee", "size"),
    [
        ("Fee;size;level\n1.234;2 Stück;01\n", [1234], [2]),
        ("Fee;size;level\n-999;2 kg;01\n", [NAN], [NAN]),
        ("Fee;size;level\n;none yet;01\n", [NAN], [NAN]),
        ("Fee;size;level\nwaived;refused;01\n2;3;01\n4;5;01\n", [NAN, 2, 4], [NAN, 3, 5]),
        ("Title\n\n fee ,size,level\n1.234,05,01\n2.5,-999,01\n", [1.234, 2.5], [5, -999]),
    ],
)
def test_a_later_file_is_read_as_the_first_was(later, fee, size):
    names = ["Fee", "size", "level"]
    frame = read_like(file(later), read(FIRST).pinned(names), names).frame
    np.testing.assert_array_equal(frame.iloc[:, :2].T, [fee, size])
    assert set(frame["level"]) == {"01"}


def test_the_sheet_and_the_header_with_the_needed_columns_are_found():
    pinned = ReadOptions(skip_rows=0, header=True, columns=(ColumnOptions("Age", "numbers", ()),))
    content = workbook({"Big": [["z"], *([v] for v in X)], "Small": [["age"], [31]]})
    assert read_like(file(content), pinned, ["Age"]).frame["age"].tolist() == [31]
    assert list(read_like(file(content), pinned, ["other"]).frame) == ["z"]
    assert list(read_like(file("7,3\n1,2\n"), replace(pinned, columns=()), ["7"]).frame) == ["7", "3"]
