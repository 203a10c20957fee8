import datetime
import gc
import io
import weakref
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
import xlsxwriter

from kmeans.data.reading import MAX_COLUMNS, MAX_ROWS, ReadError, ReadOptions, read_table

HEADER = "town,visits,sales\n"
BODY = "Évry,12,3.5\nLyon,40,8.25\nNice,7,1.5\nMetz,23,6.75\nPau,31,2.5\nAlbi,18,9.5\n"
CLEAN = HEADER + BODY
NUMBERS = [[12, 3.5], [40, 8.25], [7, 1.5], [23, 6.75], [31, 2.5], [18, 9.5]]


def read(content, **options):
    return read_table(
        io.BytesIO(content.encode() if isinstance(content, str) else content), ReadOptions(**options)
    )


def workbook(**sheets):
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True, "default_date_format": "yyyy-mm-dd"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for i, row in rows.items() if isinstance(rows, dict) else enumerate(rows):
                sheet.write_row(i, 0, row)
    return buffer.getvalue()


FORMS = {
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "Windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old Mac lines": CLEAN.replace("\n", "\r"),
    "European": CLEAN.replace(",", ";").replace(".", ","),
    "European, no header": BODY.replace(",", ";").replace(".", ","),
    "bars": CLEAN.replace(",", " | "),
    "runs of spaces": CLEAN.replace(",", "   "),
    "spaces and decimal commas": CLEAN.replace(",", " ").replace(".", ","),
    "doubled tabs": CLEAN.replace(",", "\t").replace("\t4", "\t\t4"),
    "space before quotes": CLEAN.replace(",", ", ").replace("8.25", '"8,25"'),
    "declared separator": "sep=;\n" + CLEAN.replace(",", ";"),
    "titles": "Sales report\nYear:,2024\n\n" + CLEAN,
    "title with commas": "Sales, by town, in euros\n\n" + CLEAN,
    "padded titles": "Sales report,,\nYear,2024,\n,,\n" + CLEAN,
    "comments": "# sales, visits, towns\n# by hand\n" + CLEAN,
    "title and no header": "Sales report\n" + BODY,
    "Persian years": "town,۱۴۰۱,۱۴۰۲\n" + BODY,
    "years under a merged cell": "town,Figures,\n,2022,2023\n" + BODY,
    "extremes at the foot": CLEAN + "Min,7,1.5\nMax,40,9.5\nMean,21.8,5.3\n",
    "years": "town,2019,2023\n" + BODY,
    "title and years": "Sales report\ntown,2022,2023\n" + BODY,
    "repeated headers": "town,x,x\n" + BODY,
    "R row names": "visits,sales\n" + BODY,
    "units": HEADER + ",per day,EUR\n" + BODY,
    "units under every name": HEADER + "text,count,k€\n" + BODY,
    "a rule under the header": HEADER + "----,----,----\n" + BODY,
    "full-width digits": CLEAN.replace("8.25", "８．２５"),
    "Windows currency": CLEAN.replace("5\n", "5 €\n").encode("cp1252"),
    "empty rows and columns": "".join(f",{line},,\n,,,,,\n\n" for line in CLEAN.splitlines()),
    "separator ends data rows": HEADER + BODY.replace("\n", ",\n"),
    "total": CLEAN + "Total,131,32\n",
    "unlabelled total": CLEAN + ",131,32\n",
    "total and notes": CLEAN + "All towns,131,32\n\nSource: a survey, 2024\n* provisional\n",
    "long note": CLEAN + "These figures, like the last, were rounded, checked, and signed\n",
}


@pytest.mark.parametrize("content", FORMS.values(), ids=FORMS)
def test_every_form_gives_the_clean_numbers(content):
    table = read(content)
    assert table.frame[table.features].to_numpy().tolist() == NUMBERS
    assert table.frame.iloc[0, 0] == "Évry"
    assert table.frame.columns.is_unique
    assert table.cells().shape == table.frame.shape
    again = read(content, **vars(table.assumed))
    pd.testing.assert_frame_equal(again.frame, table.frame)
    assert again.assumed == table.assumed


def test_a_clean_file_needs_no_note(tmp_path):
    path = tmp_path / "misnamed.xlsx"
    path.write_text(CLEAN, encoding="utf-8")
    assert read_table(path).notes == []


@pytest.mark.parametrize(
    "row", ["Sète,,", "Sète,NA,NA", "Total Energies,5,2.5", "Sète,4", "Sète,closed,closed"]
)
@pytest.mark.parametrize("first", [True, False])
def test_an_odd_first_or_last_row_is_still_data(row, first):
    table = read(HEADER + row + "\n" + BODY if first else CLEAN + row + "\n")
    assert table.frame.shape == (7, 3)


def test_dropped_rows_are_quoted_in_the_notes():
    notes = " ".join(read("My title\n" + HEADER + ",per day,EUR\n" + BODY + "Total,131,32\n").notes)
    assert all(text in notes for text in ("My title", "per day", "Total 131 32"))


def test_each_assumption_can_be_overridden():
    assert len(read(CLEAN + "Total,131,32\n", footer_rows=0).frame) == 7
    assert len(read(CLEAN, footer_rows=2).frame) == 4
    assert len(read(CLEAN, units_row=True).frame) == 5
    assert list(read(CLEAN, skip_rows=1, header=True).frame) == ["Évry", "12", "3.5"]
    assert read("город,x\nа,1\nб,5\n".encode("cp1251"), encoding="cp1251").frame.columns[0] == "город"
    assert read("1,5\n2,5\n7,25\n", separator="none").frame.iloc[:, 0].tolist() == [1.5, 2.5, 7.25]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x\n1,5\n2,25\n", [[1.5], [2.25]]),
        ("1 2\n3 4\n", [[1, 2], [3, 4]]),
        ("x,y\n1,2", [[1, 2]]),
        ("1,5;2,5\n3,5;4\n", [[1.5, 2.5], [3.5, 4]]),
        ("body weight\n70\n82\n", [[70], [82]]),
        ("x y\n100 200\n300 400\n", [[100, 200], [300, 400]]),
        ("0,1\n" + "0.5,7.5\n1.5,2.5\n" * 3, [[0.5, 7.5], [1.5, 2.5]] * 3),
        ("Year,2024\n\nx,y\n" + "1,7\n4,2\n" * 3, [[1, 7], [4, 2]] * 3),
    ],
)
def test_narrow_tables_are_read(text, expected):
    assert read(text).frame.to_numpy().tolist() == expected


@pytest.mark.parametrize("line", ["1,a|b,2", "1;a, b;2", "1\ta, b; c\t2", '1   2\t"a b"'])
def test_other_marks_inside_cells_are_not_separators(line):
    assert read((line + "\n") * 8).frame.select_dtypes("number").iloc[0].tolist() == [1, 2]


def test_a_wide_table_of_years_may_be_nearly_empty():
    years = ",".join(map(str, range(1940, 2024)))
    rows = "".join(f"land {i}{',' * 82}{i}.5,{i}.25,\n" for i in range(9))
    assert read(f"Source,Bank\n\ncountry,{years}\n{rows}").features == ["2021", "2022"]


def test_cells_keep_what_was_written():
    table = read('id,x,y\n0007,1.50,"$2,000.5"\n0042,,3\n')
    assert table.cells().to_numpy().tolist() == [["0007", "1.50", "$2,000.5"], ["0042", "", "3"]]


def test_a_late_accent_decides_the_encoding():
    table = read((HEADER + "Lyon,1,2\n" * 20_000 + "Orléans,3,4\n").encode("cp1252"))
    assert table.frame["town"].iloc[-1] == "Orléans"


def test_the_sheet_with_the_table_is_chosen_and_another_can_be():
    rows = [
        ["day", "x", "y"],
        [datetime.date(2024, 1, 5), 1.234, "2,5"],
        [datetime.date(2024, 1, 6), 7, "1,5"],
    ]
    content = workbook(About=[["Read me"]], Empty=[], Data=rows, Other=[["z"], [4]])
    table = read(content)
    assert (table.assumed.sheet, table.sheets) == ("Data", ("About", "Empty", "Data", "Other"))
    assert table.frame[table.features].to_numpy().tolist() == [[1.234, 2.5], [7, 1.5]]
    assert table.cells().iloc[0].tolist() == ["2024-01-05", "1.234", "2,5"]
    assert list(read(content, sheet="Other").frame) == ["z"]


REFUSED = {
    "empty": b"",
    "is empty": " \n\n",
    "no rows": HEADER,
    "only text": "a,b\nx,y\nz,w\n",
    "binary": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)),
    "damaged": workbook(Data=[[1]])[:300],
    "JSON": '[{"a": 1, "b": 2}]',
    "Row 8 has 4 cells": CLEAN + "Sète,1,200,5.5\nAgen,3,4\n",
    "never closed": 'x,note\n1,a\n2,"b\n3,c\n',
    "2,000 columns": (",".join("1" * (MAX_COLUMNS + 1)) + "\n") * 2,
    "2,000,000 rows": "1\n" * (MAX_ROWS + 2_000),
    "stray cells": workbook(Data={0: [1] * 100, 1_000_000: [1]}),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_names_the_cause(cause):
    with pytest.raises(ReadError, match=cause):
        read(REFUSED[cause])


def test_sizes_past_the_limits_are_refused(monkeypatch):
    monkeypatch.setattr("kmeans.data.reading.archives.MAX_UNPACKED_BYTES", 1_000)
    with pytest.raises(ReadError, match="unpacks"):
        read(workbook(Data=[[1]]))
    monkeypatch.setattr("kmeans.data.reading.source.MAX_BYTES", 10)
    with pytest.raises(ReadError, match="larger"):
        read(CLEAN)


def test_a_table_is_freed_without_the_garbage_collector():
    gc.disable()
    try:
        table = read(CLEAN)
        references = weakref.ref(table), weakref.ref(table.frame)
        del table
        assert [reference() for reference in references] == [None, None]
    finally:
        gc.enable()


@pytest.mark.parametrize("seed", range(4))
def test_a_damaged_file_gives_a_consistent_table_or_a_read_error(seed):
    rng = np.random.default_rng(seed)
    originals = [form if isinstance(form, bytes) else form.encode() for form in FORMS.values()]
    for original in originals:
        content = bytearray(original[: rng.integers(1, 2 * len(original))])
        for position in rng.integers(len(content), size=rng.integers(6)):
            content[position] = rng.choice(list(b',;\t\n\r" .-e09\xff'))
        with suppress(ReadError):
            table = read(bytes(content))
            assert table.cells().shape == table.frame.shape
            assert not np.isinf(table.frame[table.features].to_numpy(float)).any()


@pytest.mark.parametrize("form", ["plain", "aligned", "workbook"])
def test_a_long_reading_reports_progress_that_can_stop_it(form):
    rows = np.random.default_rng(0).random((6_000 if form == "workbook" else 12_000, 12)).tolist()
    separator = "," if form == "plain" else "  "
    text = "\n".join(separator.join(map(str, row)) for row in rows)
    content = workbook(Data=rows) if form == "workbook" else text.encode()
    calls = []

    def stop_at_the_second():
        calls.append(None)
        if len(calls) == 2:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        read_table(io.BytesIO(content), progress=stop_at_the_second)
    assert read_table(io.BytesIO(content), progress=lambda: None).frame.shape == (len(rows), 12)
