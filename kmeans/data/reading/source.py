"""From a path or a file object to the head of its table and the grid below it."""

import codecs
import io
import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from kmeans.data.reading.grid import Grid, squared, written_out
from kmeans.data.reading.layout import Layout, find_layout
from kmeans.data.reading.options import (
    ENCODINGS,
    MAX_BYTES,
    ONE_COLUMN,
    SEPARATORS,
    SPACES,
    ReadError,
    ReadOptions,
    check_size,
)
from kmeans.data.reading.text import count_byte, find_encoding, find_separator, lines_of, rows_of, to_utf8
from kmeans.data.reading.workbook import is_workbook, open_sheet
from kmeans.progress import Progress

HEAD_ROWS = 150
SPARE_LINES = 1_000  # titles, notes and empty lines, which do not count towards the limit on rows


@dataclass(frozen=True)
class Source:
    grid: Grid
    layout: Layout
    assumed: ReadOptions
    sheets: tuple[str, ...]
    n_lines: int
    notes: list[str]


def load(source: str | os.PathLike[str] | BinaryIO) -> bytes:
    if isinstance(source, str | os.PathLike):
        try:
            with Path(source).open("rb") as stream:
                return load(stream)
        except OSError as error:
            raise ReadError(f"The file cannot be opened: {error.strerror}.") from error
    size = 0
    if source.seekable():
        size = source.seek(0, os.SEEK_END)
        source.seek(0)
    if size <= MAX_BYTES:
        # A BytesIO shares its bytes with the result of getvalue.
        data = source.getvalue() if isinstance(source, io.BytesIO) else source.read(size or MAX_BYTES + 1)
        if not data:
            raise ReadError("The file is empty.")
        if len(data) <= MAX_BYTES:
            return data
    raise ReadError(f"The file is larger than {MAX_BYTES // 2**20} MB, which is the limit.")


def open_source(data: bytes, options: ReadOptions, progress: Progress) -> Source:
    sheets: tuple[str, ...] = ()
    notes, sheet, encoding, start = [], None, None, 0
    if is_workbook(data):
        rows, sheet, sheets = open_sheet(data, options.sheet)
        data, separator = written_out(rows, progress), ","
        if len(sheets) > 1:
            notes.append(f"Read the sheet “{sheet}”, one of {len(sheets)}.")
    else:
        encoding = options.encoding or find_encoding(data)
        data = to_utf8(data, encoding)
        start = 3 * data.startswith(codecs.BOM_UTF8)
    n_lines = 1 + (count_byte(data, b"\n") or count_byte(data, b"\r"))
    check_size(rows=n_lines - SPARE_LINES)
    if encoding:
        separator = options.separator or find_separator(data, start)
        if encoding != "utf_8":
            notes.append(f"Read the text as {ENCODINGS.get(encoding, encoding)}.")
        if separator != ",":
            notes.append(f"Separator: {SEPARATORS.get(separator, separator).lower()}.")

    head, ends = _head(data, start, separator, HEAD_ROWS + (options.skip_rows or 0))
    layout = find_layout(head, options)
    check_size(columns=layout.width - 1)  # a separator may end each line
    assumed = replace(
        options,
        sheet=sheet,
        encoding=encoding,
        separator=separator if encoding else None,
        skip_rows=layout.skip_rows,
        header=layout.header is not None,
        units_row=layout.units is not None,
    )
    grid = Grid(data, ends[layout.start], separator, layout.width, from_workbook=not encoding)
    return Source(grid, layout, assumed, sheets, n_lines, notes + layout.notes)


def _head(data: bytes, start: int, separator: str, n_rows: int) -> tuple[list[list[str]], list[int]]:
    """The first rows, and the byte at which each of them and the next one begins."""
    position = start

    def lines() -> Iterator[str]:
        nonlocal position
        for line in lines_of(data, start):
            position += len(line.encode())
            yield line

    rows, starts = [], [start]
    for row in islice(rows_of(lines(), separator), n_rows):
        check_size(columns=len(row) - 1 if any(row[-2:]) else 0)
        rows.append(row)
        starts.append(position)
    return rows, starts


def needs_squaring(grid: Grid) -> bool:
    """Whether Arrow cannot be trusted with the text as it is. It lets an open quote swallow the rest."""
    if grid.separator in (SPACES, ONE_COLUMN):
        return True
    quotes = count_byte(grid.data, b'"', grid.start)
    return quotes % 2 == 1 or (grid.separator + ' "').encode() in grid.data[: 2**16]


def square(source: Source, progress: Progress) -> Source:
    """The source with its body written again as plain CSV, every row of one length."""
    grid, notes = source.grid, source.notes.copy()
    rows = rows_of(lines_of(grid.data, grid.start), grid.separator)
    data = written_out(squared(rows, grid.width, source.layout.start, notes), progress)
    return replace(source, grid=replace(grid, data=data, start=0, separator=","), notes=notes)
