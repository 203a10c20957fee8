"""The sheets of a workbook, as rows of text with each cell's type beside it."""

import datetime as dt
import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import count, islice
from typing import Any

import numpy as np
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from kmeans.data.reading import opendocument
from kmeans.data.reading.archives import check_archive
from kmeans.data.reading.grid import Stored, written_out
from kmeans.data.reading.opendocument import Merge
from kmeans.data.reading.options import ReadError, check_size
from kmeans.data.reading.spelling import is_number
from kmeans.progress import Progress
from kmeans.wording import quoted

_TYPES = {
    float: Stored.NUMBER,
    int: Stored.NUMBER,
    bool: Stored.BOOLEAN,
    dt.date: Stored.DATE,
    dt.datetime: Stored.MOMENT,
    dt.time: Stored.TIME,
    dt.timedelta: Stored.DURATION,
}


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def open_sheets(data: bytes, name: str | None) -> tuple[list[CalamineSheet], tuple[str, ...]]:
    """The named sheet, or else the visible ones, those with most numbers first; and all the names."""
    try:
        merging = not data.startswith(b"PK") or check_archive(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        names = tuple(sheet.name for sheet in sheets)
        if not names or name not in (None, *names):
            raise ReadError(
                f"The workbook has no sheet {quoted([name])}." if name else "The workbook is empty."
            )
        visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        chosen = [name] if name else visible or names
        loaded = [book.get_sheet_by_name(each, load_merged_cells=merging) for each in chosen]
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError) as error:
        raise ReadError(
            "The file cannot be opened as a workbook: it is damaged, password-protected or another kind of "
            "binary file."
        ) from error
    return sorted(loaded, key=_numbers_in, reverse=True), names


def sheet_rows(sheet: CalamineSheet, merges: list[Merge]) -> Iterator[list[Any]]:
    """A merged cell's value holds for each of its rows, and its columns too unless it is a lone title."""
    check_size(columns=sheet.width)
    left = sheet.start[1] if sheet.start else 0
    starting: dict[int, list[tuple[int, int, int]]] = {}
    for (top, first), (bottom, last) in merges:
        if 0 <= first - left < sheet.width:
            starting.setdefault(top, []).append((bottom, first - left, min(last - left + 1, sheet.width)))
    running: list[tuple[int, int, int, object]] = []
    for i, row in enumerate(_rows(sheet)):
        for bottom, first, end in starting.get(i, ()):
            lone = first == 0 and row.count("") >= len(row) - 1
            running.append((bottom, first, first + 1 if lone else end, row[first]))
        running = [merge for merge in running if merge[0] >= i]
        for _, first, end, value in running:
            row[first:end] = [value] * (end - first)
        yield row


def merges_of(sheet: CalamineSheet, data: bytes) -> list[Merge]:
    try:
        return sheet.merged_cell_ranges
    except CalamineError:  # it reads none from .ods
        return opendocument.merges(data, sheet.name)


def _rows(sheet: CalamineSheet) -> Iterator[list[Any]]:
    rows: Iterator[list[Any]] = sheet.iter_rows(preserve_errors=True) if sheet.height else iter(())
    for number in count(1):
        try:
            row = next(rows, None)
        except BaseException as error:  # a panic in the library is no Exception, and cannot be imported
            if type(error).__name__ not in ("OverflowError", "PanicException"):
                raise
            raise ReadError(
                f"Row {number:,} has a duration that is far too long. Format that cell as a number."
            ) from error
        if row is None:
            return
        yield row


def as_text(rows: Iterator[list[Any]], progress: Progress) -> tuple[bytes, np.ndarray]:
    """Rows of one length as comma-separated UTF-8, and their (rows, columns) of Stored."""
    types, width = bytearray(), 1

    def texts() -> Iterator[list[str]]:
        nonlocal width
        for row in rows:
            width = len(row)
            types.extend([_TYPES.get(type(cell), 0) for cell in row])
            yield [_written(cell) for cell in row]

    data = written_out(texts(), progress)
    return data, np.frombuffer(types, np.uint8).reshape(-1, width)


def _numbers_in(sheet: CalamineSheet) -> float:
    rows: list[list[Any]] = []
    with suppress(ReadError):
        rows.extend(islice((row for row in _rows(sheet) if any(row)), 50))
    numbers = sum(is_number(str(cell)) for row in rows for cell in row[:200])
    return numbers * sheet.height / max(len(rows), 1) * max(1, sheet.width / 200)


def _written(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0") if cell == cell else ""
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, dt.timedelta):
        minutes, seconds = divmod(abs(cell).total_seconds(), 60)
        clock = f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(".000")
        return "-" * (cell.days < 0) + clock
    return "" if cell is None else str(getattr(cell, "value", cell))  # an error such as #DIV/0! has a value


def _duration(text: str) -> dt.timedelta:
    hours, minutes, seconds = map(float, text.removeprefix("-").split(":"))
    return dt.timedelta(hours=hours, minutes=minutes, seconds=seconds) * (-1 if text[0] == "-" else 1)


RESTORED: dict[int, Callable[[str], object]] = {
    Stored.TEXT: str,
    Stored.NUMBER: lambda text: float(text) if text else "",
    Stored.BOOLEAN: lambda text: text == "TRUE",
    Stored.DATE: dt.date.fromisoformat,
    Stored.MOMENT: dt.datetime.fromisoformat,
    Stored.TIME: dt.time.fromisoformat,
    Stored.DURATION: _duration,
}
