"""One pass over the rows below the header, and which of them are data."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pyarrow as pa

from kmeans.data.reading.footer import TAIL_ROWS, count_footer, is_total
from kmeans.data.reading.grid import Grid
from kmeans.data.reading.numbers import ColumnScan, add_block
from kmeans.data.reading.options import MAX_ROWS, ColumnOptions, ReadError, ReadOptions, check_size
from kmeans.data.reading.rows import JUDGED_COLUMNS
from kmeans.data.reading.settling import Settled
from kmeans.data.reading.source import SPARE_LINES
from kmeans.progress import Progress
from kmeans.threads import ahead


@dataclass(frozen=True)
class Body:
    scans: list[ColumnScan]
    n_rows: int
    n_empty: int
    apart: int  # how many rows follow the last empty one, if empty rows are rare
    head: list[list[str]]  # the first and last rows, as far as they are judged
    tail: list[list[str]]


def scan_body(grid: Grid, own: Sequence[ColumnOptions], progress: Progress) -> Body:
    # Room that is never filled takes no memory.
    capacity = min(grid.n_lines, len(grid.data) // grid.width + 1, MAX_ROWS + SPARE_LINES)
    scans = [ColumnScan(capacity, column.kind) for column in own]
    n_rows, kept = 0, []
    first: list[pa.RecordBatch] = []
    last: list[pa.RecordBatch] = []
    for block in ahead(grid.blocks()):
        progress()
        n_rows += len(block.cells)
        check_size(rows=n_rows - SPARE_LINES)
        kept.append(block.kept)
        if len(block.cells):
            judged = block.cells.select(range(min(grid.width, 2 * JUDGED_COLUMNS)))
            first, last = first or [judged[:TAIL_ROWS]], [*last[-1:], judged[-TAIL_ROWS:]]
            add_block(scans, block)
    if not n_rows:
        raise ReadError("The table has a header but no rows of data.")
    filled = np.concatenate(kept)
    gaps = np.flatnonzero(~np.trim_zeros(filled))
    apart = len(np.trim_zeros(filled)) - 1 - int(gaps[-1]) if 0 < len(gaps) <= 4 else 0
    return Body(
        scans, n_rows, len(filled) - n_rows, apart if 2 * apart < n_rows else 0, _rows(first), _rows(last)
    )


def _rows(batches: list[pa.RecordBatch]) -> list[list[str]]:
    columns = [cells.to_pylist() for cells in pa.Table.from_batches(batches)[-TAIL_ROWS:].columns]
    return [[(cell or "").strip() for cell in row] for row in zip(*columns, strict=True)]


def data_rows(body: Body, settled: Settled, options: ReadOptions) -> slice:
    """The rows between a total at the top and any totals and notes at the foot."""
    # Notes below a short table can outnumber a column's words, so take any column with numbers.
    mostly = (j for j, found in settled.readings.items() if 2 * found.numbers > found.words.total())
    numbers = {
        j: settled.values[j]
        if j in settled.values
        else body.scans[j].values(slice(0, body.n_rows), settled.decimal)
        for j in islice(mostly, JUDGED_COLUMNS)
        if j < len(body.tail[0])
    }
    n_footer = options.footer_rows
    if n_footer is None:
        n_footer = count_footer(body.tail, numbers, body.n_rows, body.apart) if numbers else 0
    stop, total = body.n_rows - n_footer, options.total_first
    if total is None:
        sums = [(values[0], values[1:stop]) for values in numbers.values()]
        total = stop > 2 and bool(sums) and is_total(body.head[0], body.head[1:stop], sums)
    if stop <= total:
        raise ReadError("No rows of data are left above the rows at the foot.")
    return slice(int(total), stop)
