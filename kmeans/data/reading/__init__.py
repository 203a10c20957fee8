"""Read a table as people really save it, and say what was assumed.

Bytes become a grid of text (`text`, `workbook`, `grid`), whose head is sorted into titles, header and units
(`layout`). The body is turned into numbers block by block (`spelling`, `numbers`), and `table` then removes
the foot (`footer`) and missing-value codes (`codes`).
"""

from kmeans.data.reading.options import (
    ENCODINGS,
    MAX_BYTES,
    MAX_COLUMNS,
    MAX_ROWS,
    MAX_UNPACKED_BYTES,
    SEPARATORS,
    ReadError,
    ReadOptions,
)
from kmeans.data.reading.table import Table, read_table

__all__ = [
    "ENCODINGS",
    "MAX_BYTES",
    "MAX_COLUMNS",
    "MAX_ROWS",
    "MAX_UNPACKED_BYTES",
    "SEPARATORS",
    "ReadError",
    "ReadOptions",
    "Table",
    "read_table",
]
