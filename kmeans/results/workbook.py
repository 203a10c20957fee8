"""The user's rows with their clusters, as an Excel workbook."""

import datetime as dt
import io
import re
from collections.abc import Sequence
from functools import cache
from math import isfinite

import pandas as pd

from kmeans.data.reading.spelling import is_number, value_of
from kmeans.data.roles import Holds, Role
from kmeans.results.clustering import Clustering
from kmeans.results.profiles import Profile, beside
from kmeans.results.rows import row_results
from kmeans.wording import counted, quoted

MAX_WORKBOOK_CELLS = 2_000_000  # a workbook is built in memory, at some 200 bytes and 5 µs a cell
MAX_CELL_LENGTH = 32_767  # Excel's
_TIME_FORMATS = {
    dt.date: "yyyy-mm-dd",
    dt.datetime: "yyyy-mm-dd hh:mm:ss",
    dt.time: "hh:mm:ss",
    dt.timedelta: "[h]:mm:ss",
}

# As a number, a spreadsheet would lose part of these. The second kind matters only in codes and names.
_KEEP_AS_TEXT = re.compile(r"\s*([+-]?(0\d|\d{16})|\+\d{8,}\s*$)")
_KEEP_IN_CODES = re.compile(r"\s*(\+|\d+[eE]\d|\d+\.\d+0\s*$)")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d(\.\d{1,3})?)?)?", re.ASCII)
_FIRST_DAY = 1900, 3  # Excel has none before 1900, and until March counts them otherwise than LibreOffice
_AROUND_DIGITS = re.compile(r"[-−+(\s]*([^\d\"]*?)[-−+]?[.,]?\d(?:.*\d)?([^\d\"]*?)[-)\s]*")


def fits_workbook(clustering: Clustering) -> bool:
    n_rows, n_columns = clustering.dataset.frame.shape
    return n_rows * (n_columns + 4) <= MAX_WORKBOOK_CELLS


def cut_cells(clustering: Clustering) -> str | None:
    """A sentence on the cells that a workbook would cut short, if there are any. It parses the file again."""
    counts = {
        name: int((cells.str.len() > MAX_CELL_LENGTH).sum())
        for name, cells in clustering.dataset.cells().items()
    }
    if not any(counts.values()):
        return None
    return (
        f"Excel holds {MAX_CELL_LENGTH:,} characters in a cell, "
        f"so the workbook cuts {counted(sum(counts.values()), 'cell')} "
        f"short, in {quoted(filter(counts.get, counts))}. The CSV keeps every character."
    )


def clustered_workbook(clustering: Clustering, profile: Profile, names: Sequence[str]) -> bytes:
    """The rows on one sheet and the clusters on another. No cell is ever written as a formula or a link."""
    import xlsxwriter

    out, dataset, table = io.BytesIO(), clustering.dataset, clustering.dataset.table
    book = xlsxwriter.Workbook(out, {"in_memory": True})
    bold, styled = book.add_format({"bold": True}), cache(lambda code: book.add_format({"num_format": code}))
    rows = beside(dataset.frame, row_results(clustering, names))
    summary = beside(profile.table(names), {"description": [*profile.sentences, ""]})
    written = table.stored() if table else (cells.tolist() for _, cells in dataset.cells().items())
    codes = {c.name for c in (table.columns if table else ()) if c.role is not Role.FEATURE} | set(
        dataset.categories
    )
    dates = (
        {c.name for c in table.columns if c.holds is Holds.DATES}
        if table
        else {name for name, column in dataset.frame.items() if column.dtype.kind == "M"}
    )
    decimal = (table.assumed.decimal if table else None) or "."

    for title, frame, originals in (("Rows", rows, written), ("Clusters", summary, iter(()))):
        sheet = book.add_worksheet(title)
        sheet.freeze_panes(1, 0)
        for column, (name, series) in enumerate(frame.items()):
            sheet.write_string(0, column, name, bold)
            sheet.set_column(column, column, min(40, max(12, len(name) + 2)))
            values = series.tolist()
            for row, (cell, value) in enumerate(zip(next(originals, values), values, strict=True), 1):
                if name in dates and isinstance(cell, str):
                    cell = _as_date(cell) or cell
                if isinstance(cell, bool):
                    sheet.write_boolean(row, column, cell)
                elif type(cell) in _TIME_FORMATS and _in_calendar(cell):
                    sheet.write_datetime(row, column, cell, styled(_TIME_FORMATS[type(cell)]))
                elif isinstance(cell, int | float) and isfinite(cell):
                    sheet.write_number(row, column, cell)
                elif (
                    isinstance(cell, str)
                    and (number := _as_number(cell, value, name in codes, decimal)) is not None
                ):
                    marks = _AROUND_DIGITS.fullmatch(cell)  # a currency or percent sign stays, as a format
                    style = (
                        styled('"{}"General"{}"'.format(*marks.groups()))
                        if marks and any(marks.groups())
                        else None
                    )
                    sheet.write_number(row, column, number, style)
                elif not pd.isna(cell) and cell != "":
                    sheet.write_string(row, column, str(cell))
    book.close()
    return out.getvalue()


def _in_calendar(cell: object) -> bool:
    return not isinstance(cell, dt.date) or (cell.year, cell.month) >= _FIRST_DAY


def _as_date(cell: str) -> dt.date | None:
    """Only the one spelling that means the same everywhere, and with no time zone, which a cell cannot hold."""
    if not (found := _ISO_DATE.fullmatch(cell)):
        return None
    try:
        moment = dt.datetime.fromisoformat(cell)
    except ValueError:
        return None
    return (moment if found[1] else moment.date()) if _in_calendar(moment) else None


def _as_number(cell: str, value: object, is_code: bool, decimal: str) -> float | None:
    if (
        _KEEP_AS_TEXT.match(cell)
        or (is_code and _KEEP_IN_CODES.match(cell))
        or not isinstance(value, int | float)
    ):
        return None
    if value != value and is_number(cell):  # a code for missing
        value = value_of(cell, decimal)
    return value if value is not None and isfinite(value) else None
