import io

import numpy as np
import pandas as pd
import pytest

from kmeans.data.reading import ReadOptions, read_table

NAN = np.nan


def read_columns(options=None, separator="\t", **columns):
    text = pd.DataFrame({"name": [f"row {i}" for i in range(len(columns["x"]))], **columns})
    return read_table(io.BytesIO(text.to_csv(index=False, sep=separator).encode()), options)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,5", "2,25", "-3"], [1.5, 2.25, -3]),
        (["1,234.5", "12,345,678", "1,000"], [1234.5, 12345678, 1000]),
        (["1.234,5", "12.345.678", "1.000"], [1234.5, 12345678, 1000]),
        (["1 234,5", "12\xa0345", "7\u202f000"], [1234.5, 12345, 7000]),
        (["1'234.50", "2’000", "3"], [1234.5, 2000, 3]),
        (["12,34,567", "1,00,000", "5"], [1234567, 100000, 5]),
        (["$1.50 ", "-$2", "$-3", "($4.25)", "$ (5)"], [1.5, -2, -3, -4.25, -5]),
        (["12 EUR", "3,5 EUR", "4-"], [12, 3.5, -4]),
        (["Rs. 100", "Rs. 2.5", "Rs. 7"], [100, 2.5, 7]),
        (["5%", "12.5 %", "−3%"], [5, 12.5, -3]),
        (["۱۲٬۳۴۵٫۵ تومان", "٤٢", "\u200e-۷"], [12345.5, 42, -7]),
        (["1e3", "2,5E-2", " +4 "], [1000, 0.025, 4]),
        (["0,123", "1,234", "2"], [0.123, 1.234, 2]),
        (["1", "NA", "n/a", "-", "?", "#DIV/0!", "2"], [1, NAN, NAN, NAN, NAN, NAN, 2]),
        (["1", "inf", "2", "-Infinity", "3", "1e999", "4"], [1, NAN, 2, NAN, 3, NAN, 4]),
    ],
)
@pytest.mark.parametrize("separator", ["\t", ",", ";"])
def test_spelled_numbers_are_read_with_a_note(cells, expected, separator):
    table = read_columns(x=cells, separator=separator)
    np.testing.assert_array_equal(table.frame["x"], expected)
    assert [note for note in table.notes if not note.startswith("Separator")]
    assert table.cells()["x"].tolist() == cells


@pytest.mark.parametrize(
    "cells",
    [
        ["C101", "C102", "C103"],
        ["1.2.2024", "3.4.2024", "5.6.2024"],
        ["10-20", "20-30", "30-40"],
        ["5 kg", "300 g", "2 kg"],
        ["$5", "€6", "£7"],
        ["900719925474099301", "900719925474099302", "900719925474099303"],
    ],
)
def test_cells_that_are_not_numbers_of_one_unit_stay_text(cells):
    assert read_columns(x=cells, y=[1, 5, 2]).frame["x"].tolist() == cells


def test_a_few_words_count_as_missing_and_are_reported():
    table = read_columns(x=["1", "2", "refused", "4", "5", "6"])
    assert table.frame["x"].isna().sum() == 1
    assert any("refused" in note for note in table.notes)


def test_an_ambiguous_number_is_flagged_and_can_be_switched():
    cells = ["1.234", "22.500", "7"]
    guessed, switched = read_columns(x=cells), read_columns(ReadOptions(decimal=","), x=cells)
    assert guessed.frame["x"].tolist() == [1.234, 22.5, 7]
    assert switched.frame["x"].tolist() == [1234, 22500, 7]
    assert guessed.ambiguous_decimal and switched.ambiguous_decimal


def test_a_clear_column_decides_for_an_ambiguous_one():
    table = read_columns(x=["1.234", "22.500", "7"], y=["0,5", "1,25", "3"])
    assert table.frame["x"].tolist() == [1234, 22500, 7]
    assert not table.ambiguous_decimal


def test_the_end_of_a_long_file_still_decides_how_its_start_is_read():
    padding = "p" * 100
    text = "x;y;z\n" + f"1.234;007;{padding}\n" * 30_000 + "2,5;8;p\n" + "3;some words;p\n" * 40_000
    frame = read_table(io.BytesIO(text.encode())).frame
    assert frame.iloc[[0, 29_999, 30_000], :2].to_numpy().tolist() == [
        [1234, "007"],
        [1234, "007"],
        [2.5, "8"],
    ]


def test_a_repeated_far_code_is_missing_unless_switched_off():
    columns = {"x": [12.5, -999, 14, 11, -999, 13], "y": [-5, 3, -999, 2, 900, 1]}
    table, kept = read_columns(**columns), read_columns(ReadOptions(codes_missing=False), **columns)
    assert table.frame[["x", "y"]].isna().sum().tolist() == [2, 1]
    assert [column.codes for column in table.columns] == [(), (-999,), (-999,)]
    assert kept.frame["x"].tolist() == columns["x"]


@pytest.mark.parametrize(
    "values",
    [
        [0, 0, 0, 0, 510, 520, 505],
        [10, 400, 850, 990, 999, 999, 999],
        [-200, -200, -150, -20, 30, 180],
        [-1, -1, 0, 1, 1, 0],
    ],
)
def test_zeros_caps_and_real_negatives_are_not_codes(values):
    assert read_columns(x=values).frame["x"].tolist() == values


@pytest.mark.parametrize("seed", range(25))
def test_any_mix_of_conventions_gives_the_clean_numbers(seed):
    rng = np.random.default_rng(seed)
    values = (rng.normal(size=(rng.integers(6, 40), 3)) * 10.0 ** rng.integers(0, 7, 3)).round(2)
    marks = str(rng.choice([",.", ".,", " ,", "'.", "٬٫"]))
    pattern = str(rng.choice(["{:,.2f}", "{:.2f}", "${:,.2f}", "{:,.2f} €", "{:.2f}%"]))
    columns = [[pattern.format(v).translate(str.maketrans(",.", marks)) for v in c] for c in values.T]
    table = read_columns(separator=str(rng.choice(list(",;\t|"))), **dict(zip("xyz", columns, strict=True)))
    np.testing.assert_array_equal(table.frame[list("xyz")], values)


def test_zeros_that_stand_apart_are_pointed_out_and_count_as_missing_only_on_request():
    counts = np.arange(60) % 10
    columns = {"x": [0] * 4 + list(range(70, 126)), "spike": [0] * 30 + list(range(1, 31)), "counts": counts}
    kept, table = read_columns(**columns), read_columns(ReadOptions(zeros_missing=True), **columns)
    assert [question.columns for question in kept.questions] == [("x", "spike")]
    assert kept.frame[list(columns)].isna().sum().tolist() == [0, 0, 0]
    assert table.frame[list(columns)].isna().sum().tolist() == [4, 30, 0]
    assert read_columns(x=columns["spike"], counts=counts).zeros == ()
