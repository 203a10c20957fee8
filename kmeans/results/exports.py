"""The user's rows with their clusters, and those as CSV."""

import io
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from kmeans.results.clustering import Clustering
from kmeans.results.profiles import beside
from kmeans.results.rows import row_results
from kmeans.threads import ahead

_FORMULA = r"^\s*[=+\-@]|^[\t\r]"
# Plain ranges, since a class such as \pL is slow to compile, and that is done for every column.
_DIGIT, _MONEY = "0-9٠-٩۰-۹０-９", "$¢-¥₠-₿﷼"
_SIGNED_NUMBER = (
    rf"^\s*[+-](\s*[{_MONEY}]?\s*[.,]?[{_DIGIT}][{_DIGIT}.,٫٬'’ \xa0\x{{202f}}\x{{2009}}]*([eE][+-]?\d+)?\s*"
    rf"([{_MONEY}%٪°]|°?[A-Za-z\xc0-\x{{1fff}}\x{{3040}}-\x{{d7ff}}]+)?|\s*[{_MONEY}])?\s*$"
)
_RISKY_START = np.isin(np.arange(256), list(b"=+-@ \t\r\n\f"))


def clustered_csv(clustering: Clustering, names: Sequence[str]) -> bytes:
    """A file with decimal commas or semicolons keeps them, as its owner's Excel expects."""
    assumed = clustering.dataset.table.assumed if clustering.dataset.table else None
    decimal_comma = assumed is not None and assumed.decimal == ","
    semicolons = decimal_comma or (assumed is not None and assumed.separator == ";")
    results = row_results(clustering, names)
    if decimal_comma:
        text = pa.array(results["distance"], from_pandas=True).cast(pa.string())
        results["distance"] = pd.array(pc.replace_substring(text, ".", ","), dtype="str")
    ours, frame = pa.table(pd.DataFrame(results)), clustering.dataset.frame

    def blocks() -> Iterator[list[pa.Array]]:
        done = 0
        for cells in ahead(iter(clustering.dataset.cell_blocks())):
            yield [*cells.columns, *ours.slice(done, len(cells)).columns]
            done += len(cells)

    header = beside(frame.iloc[:0], dict.fromkeys(results, ())).columns
    return _written(list(header), blocks(), ";" if semicolons else ",")


def to_csv(frame: pd.DataFrame) -> bytes:
    return _written(list(frame.columns), [[pa.array(column) for _, column in frame.items()]], ",")


def _written(header: list[str], blocks: Iterable[list[pa.Array]], separator: str) -> bytes:
    """UTF-8 with the mark that Excel looks for. Text that would run as a formula gets a leading apostrophe."""
    names, out = _defused(pa.array(header)).to_pylist(), io.BytesIO()
    out.write("\ufeff".encode())
    tables = (pa.table([_defused(column) for column in block], names=names) for block in blocks)
    for number, table in enumerate(ahead(tables)):
        pa.csv.write_csv(table, out, pa.csv.WriteOptions(include_header=not number, delimiter=separator))
    return out.getvalue()


def _defused(cells: pa.Array) -> pa.Array:
    if not (pa.types.is_string(cells.type) or pa.types.is_large_string(cells.type)):
        return cells
    cells = (cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells).cast(pa.large_string())
    _, offsets, data = cells.buffers()
    if not data or not data.size:
        return cells
    starts = np.frombuffer(offsets, np.int64, len(cells), 8 * cells.offset)
    rows = np.flatnonzero(_RISKY_START[np.frombuffer(data, np.uint8).take(starts, mode="clip")])
    for pattern, wanted in ((r"^-\d+([.,]\d+)?$", False), (_SIGNED_NUMBER, False), (_FORMULA, True)):
        if len(rows):
            found = pc.match_substring_regex(cells.take(rows), pattern).fill_null(not wanted)
            rows = rows[found.to_numpy(zero_copy_only=False) == wanted]
    if not len(rows):
        return cells
    risky = np.bincount(rows, minlength=len(cells)) > 0
    return pc.if_else(risky, pc.utf8_replace_slice(cells, 0, 0, "'"), cells)
