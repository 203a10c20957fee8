"""The user's rows with their clusters, as an Excel workbook."""

import io
import re
from collections.abc import Sequence
from functools import cache

import pandas as pd

from kmeans.data.roles import Role
from kmeans.results.clustering import Clustering
from kmeans.results.profiles import Profile, beside
from kmeans.results.rows import row_results

MAX_WORKBOOK_CELLS = 2_000_000  # a workbook is built in memory, at some 200 bytes and 5 µs a cell

# As a number, a spreadsheet would lose part of these. The second kind matters only in codes and names.
_KEEP_AS_TEXT = re.compile(r"\s*([+-]?(0\d|\d{16})|\+\d{8,}\s*$)")
_KEEP_IN_CODES = re.compile(r"\s*(\+|\d+[eE]\d|\d+\.\d+0\s*$)")
_AROUND_DIGITS = re.compile(r"[-−+(\s]*([^\d\"]*?)[-−+]?[.,]?\d(?:.*\d)?([^\d\"]*?)[-)\s]*")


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
