"""`read_table` and its result."""

import os
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from typing import BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from kmeans.data.reading import notes as say
from kmeans.data.reading.codes import find_codes, find_zeros
from kmeans.data.reading.footer import TAIL_ROWS, count_footer
from kmeans.data.reading.grid import Grid, RaggedError
from kmeans.data.reading.layout import column_names
from kmeans.data.reading.numbers import ColumnScan, Tally
from kmeans.data.reading.options import SPACES, ReadError, ReadOptions, check_size
from kmeans.data.reading.source import Source, load, needs_squaring, open_source, square
from kmeans.data.reading.spelling import OTHER_MARK
from kmeans.data.reading.text import count_byte
from kmeans.data.roles import Column, Role, judge_columns
from kmeans.progress import Progress, unwatched

# Among words, "None", "unknown" or "-" may be an answer, so fewer spellings mean a gap.
_TEXT_GAPS = pa.array(["", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "?"], pa.large_string())


@dataclass(frozen=True, eq=False)
class Table:
    frame: pd.DataFrame
    columns: tuple[Column, ...]
    notes: list[str]  # plain text that quotes the file: escape it
    assumed: ReadOptions  # passing it back reads the same table
    sheets: tuple[str, ...]
    ambiguous_decimal: bool
    codes: dict[str, float]  # found, whether or not they count as missing
    zeros: tuple[str, ...]  # columns in which 0 may stand for missing
    _grid: Grid = field(repr=False)
    _positions: list[int] = field(repr=False)

    @property
    def features(self) -> list[str]:
        """The columns that are clustered by default."""
        return [column.name for column in self.columns if column.role is Role.FEATURE]

    @property
    def missing_codes(self) -> dict[str, float]:
        """The value that was counted as missing, in each column that has one."""
        return _missing_codes(self.codes, self.zeros, self.assumed)

    def cells(self) -> pd.DataFrame:
        """The rows and columns of `frame` as they were written. Each call parses the file again."""
        columns = map(_strings, self._grid.text(self._positions, len(self.frame)))
        return pd.DataFrame(dict(zip(self.frame.columns, columns, strict=True)), copy=False)


@dataclass(frozen=True)
class _Body:
    scans: list[ColumnScan]
    n_rows: int
    n_empty: int
    tail: list[list[str]]


@dataclass(frozen=True)
class _Numbers:
    tallies: dict[int, Tally]  # by position
    values: dict[int, np.ndarray]  # of the numeric columns
    marks: dict[int, str]
    decimal: str
    ambiguous: bool


def read_table(
    source: str | os.PathLike[str] | BinaryIO,
    options: ReadOptions | None = None,
    progress: Progress | None = None,
) -> Table:
    """Read delimited text or a workbook, whichever the content is. Raises ReadError with the cause.

    `progress` is called between blocks of rows, on the calling thread. It may raise to stop the work.
    """
    options = options or ReadOptions()
    opened, body = _read_body(load(source), options, progress or unwatched)
    n_footer = options.footer_rows
    numbers = _settle(body, body.n_rows, opened.assumed)
    if n_footer is None:
        # Notes below a short table can outnumber a column's words, so take any column with numbers.
        mostly = {
            j: body.scans[j].values(body.n_rows, numbers.decimal)
            for j, tally in numbers.tallies.items()
            if j not in numbers.values and tally.numbers > tally.words.total() / 2
        }
        n_footer = count_footer(body.tail, numbers.values | mostly, body.n_rows)
    n_rows = body.n_rows - n_footer
    if n_rows <= 0:
        raise ReadError("No rows of data are left above the rows at the foot.")
    if n_footer:
        numbers = _settle(body, n_rows, opened.assumed)
    return _assemble(opened, body, numbers, n_rows)


def _read_body(data: bytes, options: ReadOptions, progress: Progress) -> tuple[Source, _Body]:
    source = open_source(data, options, progress)
    if not needs_squaring(source.grid):
        try:
            return source, _scan(source, progress)
        except RaggedError:
            pass
    try:
        source = square(source, progress)
    except RaggedError:
        if (
            options.separator
            or source.grid.separator != "\t"
            or b" " in source.grid.data[source.grid.start :]
        ):
            raise
        spaced = replace(options, separator=SPACES)  # doubled tabs further down
        source = square(open_source(data, spaced, progress), progress)
    return source, _scan(source, progress)


def _ahead(blocks: Iterator[tuple[pa.RecordBatch, int]]) -> Iterator[tuple[pa.RecordBatch, int]]:
    """Split the next block on another core while this one is turned into numbers."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, blocks, None)
        while block := coming.result():
            coming = pool.submit(next, blocks, None)
            yield block


def _scan(source: Source, progress: Progress) -> _Body:
    grid = source.grid
    # At least the number of rows, however the lines end. Room that is never filled takes no memory.
    capacity = source.n_lines + count_byte(grid.data, b"\r")
    scans = [ColumnScan(min(capacity, len(grid.data) // grid.width + 1)) for _ in range(grid.width)]
    n_rows = n_empty = 0
    last: list[pa.RecordBatch] = []
    for block, empty in _ahead(grid.blocks()):
        progress()
        n_rows, n_empty = n_rows + len(block), n_empty + empty
        if len(block):
            last = [*last[-1:], block[-TAIL_ROWS:]]
            for scan, cells in zip(scans, block.columns, strict=True):
                scan.add(cells)
    if not n_rows:
        raise ReadError("The file has a header but no rows of data.")
    columns = [cells.to_pylist() for cells in pa.Table.from_batches(last)[-TAIL_ROWS:].columns]
    tail = [[(cell or "").strip() for cell in row] for row in zip(*columns, strict=True)]
    return _Body(scans, n_rows, n_empty, tail)


def _settle(body: _Body, n_rows: int, options: ReadOptions) -> _Numbers:
    """Read cells like 1.234 by the clear cells of their column, or else by the file's clear columns."""
    tallies = {j: scan.tally(n_rows) for j, scan in enumerate(body.scans) if not scan.text}
    numeric = {j: tally for j, tally in tallies.items() if tally.numeric}
    votes = Counter(tally.mark for tally in numeric.values() if tally.mark)
    open_marks = {mark for tally in numeric.values() if not tally.mark for mark in tally.doubtful}
    tied = votes["."] == votes[","]
    likelier = "," if options.separator == ";" and "," in open_marks else "."
    found = likelier if tied else votes.most_common(1)[0][0]
    forced = options.decimal == OTHER_MARK[found]
    decimal = options.decimal or found
    marks = {j: decimal if forced else tally.mark or decimal for j, tally in numeric.items()}
    values = {j: body.scans[j].values(n_rows, mark) for j, mark in marks.items()}
    return _Numbers(tallies, values, marks, decimal, ambiguous=tied and bool(open_marks))


def _assemble(source: Source, body: _Body, numbers: _Numbers, n_rows: int) -> Table:
    grid, header = source.grid, source.layout.header
    names, made = column_names(header, grid.width)
    unused = {j for j in numbers.values if not numbers.tallies[j].numbers and not numbers.tallies[j].gaps}
    dropped = {j for j in unused if not (header and header[j])}
    positions = [j for j in range(grid.width) if j not in dropped]
    check_size(n_rows, len(positions))
    measured = {names[j]: values for j, values in numbers.values.items() if numbers.tallies[j].numbers}
    if not measured:
        raise ReadError(
            "The table holds only text: no column is made of numbers, so there is nothing to cluster."
            + (" If it has several columns, choose the separator." if grid.width == 1 else "")
        )

    codes = find_codes(measured)
    notes = source.notes + say.about_shape(
        body.n_empty, len(dropped), [name for j, name in made.items() if j not in dropped]
    )
    notes += say.about_footer(body.tail, body.n_rows - n_rows)
    notes += say.about_numbers(names, numbers.tallies, numbers.marks, numbers.ambiguous)
    notes += say.about_codes(codes, measured, source.assumed.codes_missing)
    zeros = find_zeros({name: values for name, values in measured.items() if name not in codes})
    notes += say.about_zeros(zeros, source.assumed.zeros_missing)
    for name, code in _missing_codes(codes, zeros, source.assumed).items():
        measured[name][measured[name] == code] = np.nan

    text = _text_columns(grid, body, [j for j in positions if j not in numbers.values], n_rows)
    notes += say.about_text({names[j]: cells for j, cells in text.items()}, _TEXT_GAPS)
    frame = pd.DataFrame(
        {names[j]: _labels(text[j]) if j in text else _narrowed(numbers.values[j]) for j in positions},
        copy=False,
    )
    return Table(
        frame=frame,
        columns=judge_columns(frame, padded={names[j] for j in positions if body.scans[j].padded}),
        notes=notes,
        assumed=replace(source.assumed, footer_rows=body.n_rows - n_rows, decimal=numbers.decimal),
        sheets=source.sheets,
        ambiguous_decimal=numbers.ambiguous,
        codes=codes,
        zeros=zeros,
        _grid=grid,
        _positions=positions,
    )


def _missing_codes(codes: dict[str, float], zeros: tuple[str, ...], options: ReadOptions) -> dict[str, float]:
    return (codes if options.codes_missing else {}) | dict.fromkeys(
        zeros if options.zeros_missing else (), 0.0
    )


def _text_columns(grid: Grid, body: _Body, positions: list[int], n_rows: int) -> dict[int, pa.ChunkedArray]:
    kept = {j: body.scans[j].text for j in positions if body.scans[j].text}
    text = {j: pa.chunked_array(map(grid.written, blocks))[:n_rows] for j, blocks in kept.items()}
    if late := [j for j in positions if j not in kept]:
        text |= zip(late, grid.text(late, n_rows), strict=True)
    return text


def _strings(cells: pa.ChunkedArray) -> pd.api.extensions.ExtensionArray:
    return pd.array(cells, dtype=pd.StringDtype("pyarrow", na_value=np.nan), copy=False)


def _labels(cells: pa.ChunkedArray) -> pd.api.extensions.ExtensionArray:
    cells = pc.utf8_trim_whitespace(cells)
    return _strings(pc.if_else(pc.is_in(cells, _TEXT_GAPS), None, cells))


def _narrowed(values: np.ndarray) -> np.ndarray:
    """Whole numbers as integers, so that a year or a class is shown without a fraction."""
    parts = [values[i : i + 2**15] for i in range(0, len(values), 2**15)]
    if not all((part == np.rint(part)).all() and np.abs(part).max() < 2**53 for part in parts):
        return values
    for part in parts:  # in place, so that a large table is not held twice
        part.view(np.int64)[:] = part.astype(np.int64)
    return values.view(np.int64)
