"""The body of a table as rectangular UTF-8 text, which Arrow parses in blocks."""

import csv
import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from kmeans.data.reading.options import ReadError
from kmeans.data.reading.spelling import is_number
from kmeans.progress import Progress
from kmeans.wording import counted


class RaggedError(ReadError):
    """The rows differ in length."""


class Stored(IntEnum):
    """What a workbook or a statistics package holds in a cell, beside its text."""

    TEXT = 0
    NUMBER = 1
    BOOLEAN = 2
    DATE = 3
    MOMENT = 4
    TIME = 5
    DURATION = 6


@dataclass(frozen=True)
class Block:
    cells: pa.RecordBatch  # text, with nulls for empty cells
    kept: np.ndarray  # for each row of the file, whether it is here or was empty
    types: np.ndarray | None  # (rows, columns) of Stored


@dataclass(frozen=True, eq=False)
class Grid:
    data: bytes
    start: int  # the byte at which the body begins
    separator: str
    width: int
    n_lines: int  # at least the number of rows
    types: np.ndarray | None = None  # (rows, columns) of Stored

    def blocks(self) -> Iterator[Block]:
        done = 0
        names = [str(j) for j in range(self.width)]
        quoted = self.data.find(b'"', self.start) >= 0  # without quotes, rows are found faster
        try:
            for block in pyarrow.csv.open_csv(
                pa.BufferReader(pa.py_buffer(self.data)[self.start :]),
                # Work is done per column and block, so wide tables take larger blocks.
                pyarrow.csv.ReadOptions(
                    column_names=names, use_threads=False, block_size=max(2**21, self.width * 2**14)
                ),
                pyarrow.csv.ParseOptions(
                    delimiter=self.separator, newlines_in_values=quoted, ignore_empty_lines=False
                ),
                pyarrow.csv.ConvertOptions(
                    column_types=dict.fromkeys(names, pa.string()),
                    null_values=[""],
                    strings_can_be_null=True,
                    check_utf8=False,
                ),
            ):
                kept = _filled_rows(block)
                types = None if self.types is None else self.types[done : done + len(block)][kept]
                done += len(block)
                yield Block(block if kept.all() else block.filter(pa.array(kept)), kept, types)
        except pa.ArrowInvalid as error:
            raise RaggedError("The rows cannot be split into columns: a line may be far too long.") from error

    def text(self, columns: list[int], rows: slice) -> list[pa.ChunkedArray]:
        pieces: list[list[pa.Array]] = [[] for _ in columns]
        for block in self.blocks() if columns else ():
            for piece, j in zip(pieces, columns, strict=True):
                piece.append(written(block.cells.column(j)))
        return [pa.chunked_array(piece, pa.large_string())[rows] for piece in pieces]


def written(cells: pa.Array) -> pa.Array:
    """Cells in the layout that pandas keeps, so that they are not copied again."""
    return cells.fill_null("").cast(pa.large_string())


def _filled_rows(block: pa.RecordBatch) -> np.ndarray:
    empty = np.ones(len(block), dtype=bool)
    for j in range(block.num_columns):
        empty &= pc.utf8_is_space(block.column(j)).fill_null(True).to_numpy(zero_copy_only=False)
        if not empty.any():
            break
    return ~empty


def written_out(rows: Iterator[list[str]], progress: Progress) -> bytes:
    """Rows as comma-separated UTF-8."""
    buffer = io.BytesIO()
    stream = io.TextIOWrapper(buffer, encoding="utf-8", newline="", write_through=True)
    writer = csv.writer(stream)
    for row in rows:
        writer.writerow(row)
        writer.writerows(islice(rows, 2**15 // (len(row) + 1)))
        progress()
    return buffer.getvalue()


def squared(rows: Iterable[list[str]], width: int, first_row: int, notes: list[str]) -> Iterator[list[str]]:
    """Rows padded to one width. A row of data that is too long has shifted cells, and is refused."""
    short = []
    for number, row in enumerate(rows, first_row + 1):
        if len(row) != width:
            has_numbers = any(map(is_number, row[1:]))
            if len(row) < width and has_numbers:
                short.append(number)
            elif any(cell.strip() for cell in row[width:]):
                if has_numbers and sum(map(is_number, row)) > (row[0].count(" ") > 0 or ":" in row[0]):
                    raise RaggedError(
                        f"Row {number:,} has {len(row):,} cells, but the table is {width:,} wide. "
                        "Put quotes around cells that hold the separator, or choose another separator."
                    )
                row = [",".join(row)]  # a sentence
            row = row[:width] + [""] * (width - len(row))
        yield row
    if short:
        notes.append(
            f"Filled up {counted(len(short), 'short row')} with missing values at the end, "
            f"first at row {short[0]:,} of the file."
        )
