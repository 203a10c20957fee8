"""Read a table as people really save it, and say what was assumed.

Bytes become a grid of text (`source`, from `text`, `workbook` or `statistical`), whose head is sorted into
titles, names and units (`layout`). The `body` is scanned block by block (`spelling`, `numbers`), and `settling`
decides what each column is. `reader` joins the steps, and turns what is left in doubt into `questions`.
"""

from kmeans.data.reading.options import (
    ENCODINGS,
    MAX_BYTES,
    MAX_COLUMNS,
    MAX_ROWS,
    MAX_UNPACKED_BYTES,
    SEPARATORS,
    ColumnOptions,
    ReadError,
    ReadOptions,
)
from kmeans.data.reading.questions import Answer, Question
from kmeans.data.reading.reader import read_like, read_table
from kmeans.data.reading.table import Table

__all__ = [
    "ENCODINGS",
    "MAX_BYTES",
    "MAX_COLUMNS",
    "MAX_ROWS",
    "MAX_UNPACKED_BYTES",
    "SEPARATORS",
    "Answer",
    "ColumnOptions",
    "Question",
    "ReadError",
    "ReadOptions",
    "Table",
    "read_like",
    "read_table",
]
