"""From a path or a file object to the head of its table and the grid below it."""

import codecs
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, BinaryIO

import numpy as np

from kmeans.data.reading import statistical, text, workbook
from kmeans.data.reading.grid import Grid, squared, written_out
from kmeans.data.reading.layout import Layout, column_names, find_layout
from kmeans.data.reading.options import (
    ENCODINGS,
    MAX_BYTES,
    MAX_ROWS,
    ONE_COLUMN,
    SEPARATORS,
    SPACES,
    ReadError,
    ReadOptions,
    check_size,
    folded,
)
from kmeans.errors import InputError
from kmeans.files import read_file
from kmeans.progress import Progress
from kmeans.wording import quoted

HEAD_ROWS, HEAD_CELLS = 150, 20_000
SPARE_LINES = 1_000  # titles, notes and empty lines, which do not count towards the limit on rows
_DECLARED: dict[str, Any] = {
    "skip_rows": 0,
    "header": True,
    "header_rows": 1,
    "units_row": False,
    "footer_rows": 0,
    "total_first": False,
}


@dataclass(frozen=True)
class Precedent:
    """How an earlier file was read, and which of its columns this one should have."""

    options: ReadOptions
    needed: frozenset[str]  # folded


@dataclass(frozen=True, eq=False)
class Page:
    """A text file, or one sheet, as UTF-8."""

    data: bytes
    options: ReadOptions  # the caller's, with what the format settles
    types: np.ndarray | None = None  # None for delimited text
    sheets: tuple[str, ...] = ()
    merged: bool = False
    classes: frozenset[str] = frozenset()  # columns that the file declares to be classes
    readings: dict[str, str] = field(default_factory=dict)  # a few words in each encoding, if that is a guess


@dataclass(frozen=True)
class Source:
    page: Page
    grid: Grid
    layout: Layout
    assumed: ReadOptions
    notes: list[str]


def load(source: str | os.PathLike[str] | BinaryIO) -> bytes:
    try:
        _, data = read_file(source, MAX_BYTES)
    except InputError as error:
        raise ReadError(str(error)) from None
    if not data:
        raise ReadError("The file is empty.")
    return data


def open_source(data: bytes, options: ReadOptions, progress: Progress, like: Precedent | None) -> Source:
    """The likeliest table, or given a precedent, the first that has most of the needed columns."""
    pages = _pages(data, options, progress, like)
    if like is None:
        return _laid_out(next(pages))
    earlier = like.options
    header = {name: getattr(earlier, name) for name in ("header", "header_rows", "units_row")}
    whole = header | {"skip_rows": earlier.skip_rows}
    best, most, refusal = None, -1, None
    for page in pages:
        for changes in ({}, header, whole, whole | {"separator": earlier.separator}):
            try:
                source = _laid_out(
                    replace(page, options=replace(page.options, **changes)), wary=not earlier.units_row
                )
            except ReadError as error:
                refusal = refusal or error
                continue
            names, _ = column_names(source.layout.header, source.grid.width)
            if (found := len(like.needed.intersection(map(folded, names)))) == len(like.needed):
                return source
            if found > most:
                best, most = source, found
    if best is None:
        raise refusal or ReadError("The file is empty.")
    return best


@contextmanager
def naming(sheet: str | None) -> Iterator[None]:
    """Makes a refusal say which sheet it is about."""
    try:
        yield
    except ReadError as error:
        if sheet is None:
            raise
        cause = str(error).replace("The file", "It").replace("The table", "It")
        raise ReadError(f"The sheet {quoted([sheet])} cannot be used. {cause}") from error


def _pages(data: bytes, options: ReadOptions, progress: Progress, like: Precedent | None) -> Iterator[Page]:
    plain = replace(options, sheet=None, encoding=None, separator=None)
    if workbook.is_workbook(data):
        sheets, names = workbook.open_sheets(data, options.sheet)
        sheets.sort(key=lambda sheet: not (like and folded(sheet.name) == folded(like.options.sheet or "")))
        for sheet in sheets:
            with naming(sheet.name):
                merges = workbook.merges_of(sheet, data)
                cells, types = workbook.as_text(workbook.sheet_rows(sheet, merges), progress)
            yield Page(cells, replace(plain, sheet=sheet.name), types, names, bool(merges))
        return
    readings: dict[str, str] = {}
    if statistical.is_binary_dataset(data):
        rows, classes = statistical.read_binary_dataset(data)
    else:
        encoding = options.encoding or text.unicode_encoding(data)
        if not encoding and like and not (like.options.encoding or "utf").lower().startswith("utf"):
            encoding = like.options.encoding
        if not encoding:
            readings = text.code_pages(data)
            encoding = next(iter(readings))
        data, plain = text.to_utf8(data, encoding), replace(plain, encoding=encoding)
        if not statistical.is_weka(data):
            yield Page(data, replace(plain, separator=options.separator), readings=readings)
            return
        rows, classes = statistical.read_weka(data)
    cells, types = workbook.as_text(rows, progress)
    unset = {name: value for name, value in _DECLARED.items() if getattr(options, name) is None}
    yield Page(cells, replace(plain, **unset), types, classes=classes, readings=readings)


def _laid_out(page: Page, wary: bool = False) -> Source:
    data, options, notes = page.data, page.options, []
    start = 3 * data.startswith(codecs.BOM_UTF8)
    separator = "," if page.types is not None else options.separator or text.find_separator(data, start)
    line_ends = [text.count_byte(data, end) for end in (b"\n", b"\r")]
    with naming(options.sheet):
        if max(line_ends) >= MAX_ROWS + SPARE_LINES:
            check_size(rows=text.count_rows(data) - SPARE_LINES)
        head, ends = _head(data, start, separator, options.skip_rows or 0)
        layout = find_layout(head, options, spread=not page.merged, wary=wary)
        check_size(columns=layout.width - 1)  # a separator may end each line
    if len(page.sheets) > 1:
        notes.append(f"Read the sheet {quoted([options.sheet])}, one of {len(page.sheets)}.")
    if options.encoding not in (None, "utf_8") and len(page.readings) < 2:
        notes.append(f"Read the text as {ENCODINGS.get(str(options.encoding), options.encoding)}.")
    if separator != ",":
        notes.append(f"Separator: {SEPARATORS.get(separator, separator).lower()}.")
    assumed = replace(
        options,
        separator=separator if page.types is None else None,
        skip_rows=layout.skip_rows,
        header=layout.header is not None,
        header_rows=layout.header_rows,
        units_row=layout.has_units,
    )
    types = None if page.types is None else page.types[layout.start :]
    grid = Grid(data, ends[layout.start], separator, layout.width, 1 + sum(line_ends), types)
    return Source(page, grid, layout, assumed, notes + layout.notes)


def _head(data: bytes, start: int, separator: str, skipped: int) -> tuple[list[list[str]], list[int]]:
    """The first rows, and the byte at which each of them and the next one begins."""
    position = start

    def lines() -> Iterator[str]:
        nonlocal position
        for line in text.lines_of(data, start):
            position += len(line.encode())
            yield line

    rows, starts, n_filled, n_cells = [], [start], 0, 0
    for row in islice(text.rows_of(lines(), separator), skipped + SPARE_LINES):
        check_size(columns=len(row) - 1 if any(row[-2:]) else 0)
        rows.append(row)
        starts.append(position)
        if len(rows) > skipped and any(row):
            n_filled, n_cells = n_filled + 1, n_cells + len(row) - row.count("")
        if n_filled >= HEAD_ROWS or (n_filled >= 16 and n_cells > HEAD_CELLS):
            break
    return rows, starts


def needs_squaring(grid: Grid) -> bool:
    """Whether Arrow cannot be trusted with the text as it is. It lets an open quote swallow the rest."""
    if grid.separator in (SPACES, ONE_COLUMN):
        return True
    if grid.types is not None:
        return False
    quotes = text.count_byte(grid.data, b'"', grid.start)
    return quotes % 2 == 1 or (grid.separator + ' "').encode() in grid.data[: 2**16]


def square(source: Source, progress: Progress) -> Source:
    """The source with its body written again as plain CSV, every row of one length."""
    grid, notes = source.grid, source.notes.copy()
    rows = text.rows_of(text.lines_of(grid.data, grid.start), grid.separator)
    data = written_out(squared(rows, grid.width, source.layout.start, notes), progress)
    return replace(source, grid=replace(grid, data=data, start=0, separator=","), notes=notes)
