"""The user's rows with their clusters, as files for a spreadsheet."""

import io
import re
from collections.abc import Sequence
from functools import cache

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from kmeans.data.roles import Role
from kmeans.results.clustering import Clustering
from kmeans.results.profiles import Profile, beside

MAX_WORKBOOK_CELLS = 2_000_000  # a workbook is built in memory, at some 200 bytes and 5 µs a cell

_FORMULA = r"^\s*[=+\-@]|^[\t\r]"
_SIGNED_NUMBER = (
    r"^\s*[+-](\s*\p{Sc}?\s*[.,]?\p{Nd}[\p{Nd}.,٫٬'’\pZ]*([eE][+-]?\d+)?\s*(\p{Sc}|%|٪|\pL{1,8})?)?\s*$"
)
# As a number, a spreadsheet would lose part of these. The second kind matters only in codes and names.
_KEEP_AS_TEXT = re.compile(r"\s*([+-]?(0\d|\d{16})|\+\d{8,}\s*$)")
_KEEP_IN_CODES = re.compile(r"\s*(\+|\d+[eE]\d|\d+\.\d+0\s*$)")
_AROUND_DIGITS = re.compile(r"[-−+(\s]*([^\d\"]*?)[-−+]?[.,]?\d(?:.*\d)?([^\d\"]*?)[-)\s]*")


def row_results(clustering: Clustering, names: Sequence[str]) -> dict[str, object]:
    """Cluster, name, distance and flags for every row of the table, blank where it took no part."""
    n_rows, rows = len(clustering.dataset.frame), clustering.prepared.rows
    labels, distance = np.full(n_rows, -1), np.full(n_rows, np.nan)
    labels[rows], distance[rows] = clustering.labels, clustering.distances
    return {
        "cluster": pd.arrays.IntegerArray(labels + 1, labels < 0),
        "name": pd.array([*names, ""], dtype="str").take(labels),
        "distance": distance,
        "flags": _flags(clustering, labels >= 0),
    }


def _flags(clustering: Clustering, assigned: np.ndarray) -> np.ndarray:
    prepared, flags = clustering.prepared, np.full(len(assigned), "", dtype=object)

    def add(rows: np.ndarray, flag: str) -> None:
        flags[rows] += np.where(flags[rows] == "", flag, f"; {flag}").astype(object)

    add(np.flatnonzero(~assigned), "not assigned: missing values")
    for column, rows in prepared.gaps.items():
        add(rows[assigned[rows]], f"filled: {column}")
    for column, rows in prepared.unknown.items():
        add(rows, f"new category: {column}")
    add(prepared.rows[clustering.far], "far from its centre")
    return flags


def clustered_csv(clustering: Clustering, names: Sequence[str]) -> bytes:
    """A file with decimal commas or semicolons keeps them, as its owner's Excel expects."""
    assumed = clustering.dataset.table.assumed if clustering.dataset.table else None
    decimal_comma = assumed is not None and assumed.decimal == ","
    semicolons = decimal_comma or (assumed is not None and assumed.separator == ";")
    results = row_results(clustering, names)
    if decimal_comma:
        text = pa.array(results["distance"], from_pandas=True).cast(pa.string())
        results["distance"] = pd.array(pc.replace_substring(text, ".", ","), dtype="str")
    return to_csv(beside(clustering.dataset.cells(), results), ";" if semicolons else ",")


def to_csv(frame: pd.DataFrame, separator: str = ",") -> bytes:
    """UTF-8 with the mark that Excel looks for. Text that would run as a formula gets a leading apostrophe."""
    columns = [pa.array(column) for _, column in frame.items()]
    header = _defused(pa.array(list(frame.columns))).to_pylist()
    out = io.BytesIO()
    out.write("\ufeff".encode())
    options = pa.csv.WriteOptions(delimiter=separator)
    pa.csv.write_csv(pa.table([_defused(column) for column in columns], names=header), out, options)
    return out.getvalue()


def _defused(cells: pa.Array) -> pa.Array:
    if not (pa.types.is_string(cells.type) or pa.types.is_large_string(cells.type)):
        return cells
    risky = pc.match_substring_regex(cells, _FORMULA)
    if pc.any(risky).as_py():
        risky = pc.and_not(risky, pc.match_substring_regex(cells, _SIGNED_NUMBER))
    return (
        pc.if_else(risky, pc.utf8_replace_slice(cells, 0, 0, "'"), cells) if pc.any(risky).as_py() else cells
    )


def fits_workbook(clustering: Clustering) -> bool:
    n_rows, n_columns = clustering.dataset.frame.shape
    return n_rows * (n_columns + 4) <= MAX_WORKBOOK_CELLS


def clustered_workbook(clustering: Clustering, profile: Profile, names: Sequence[str]) -> bytes:
    """The rows on one sheet and the clusters on another. No cell is ever written as a formula or a link."""
    import xlsxwriter

    out = io.BytesIO()
    book = xlsxwriter.Workbook(out, {"in_memory": True})
    bold, results = book.add_format({"bold": True}), row_results(clustering, names)
    summary = beside(profile.table(names), {"description": [*profile.sentences, ""]})
    sheets = {
        "Rows": (beside(clustering.dataset.cells(), results), beside(clustering.dataset.frame, results)),
        "Clusters": (summary, summary),
    }

    judged = clustering.dataset.table.columns if clustering.dataset.table else ()
    codes = {column.name for column in judged if column.role is not Role.FEATURE} | set(
        clustering.dataset.categories
    )

    @cache
    def marked(before: str, after: str) -> object:
        return book.add_format({"num_format": f'"{before}"General"{after}"'}) if before or after else None

    for title, (cells, values) in sheets.items():
        sheet = book.add_worksheet(title)
        sheet.freeze_panes(1, 0)
        for column, name in enumerate(cells.columns):
            sheet.write_string(0, column, name, bold)
            sheet.set_column(column, column, min(40, max(12, len(name) + 2)))
            for row, (cell, value) in enumerate(
                zip(cells[name].tolist(), values[name].tolist(), strict=True), 1
            ):
                if not isinstance(cell, str):
                    if not pd.isna(cell):
                        sheet.write_number(row, column, cell)
                elif (number := _as_number(cell, value, name in codes)) is not None:
                    marks = _AROUND_DIGITS.fullmatch(cell)  # a currency or percent sign stays, as a format
                    sheet.write_number(row, column, number, marked(*marks.groups()) if marks else None)
                elif cell:
                    sheet.write_string(row, column, cell)
    book.close()
    return out.getvalue()


def _as_number(cell: str, value: object, is_code: bool) -> float | None:
    if (
        not isinstance(value, int | float)
        or _KEEP_AS_TEXT.match(cell)
        or (is_code and _KEEP_IN_CODES.match(cell))
    ):
        return None
    if value == value:
        return value
    return float(cell) if re.fullmatch(r"-?\d+(\.\d+)?", cell) else None  # a code for missing
