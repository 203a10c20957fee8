"""The user's rows with their clusters, and those as CSV."""

import io
from collections.abc import Sequence

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from kmeans.results.clustering import Clustering
from kmeans.results.profiles import beside
from kmeans.results.rows import row_results

_FORMULA = r"^\s*[=+\-@]|^[\t\r]"
_SIGNED_NUMBER = (
    r"^\s*[+-](\s*\p{Sc}?\s*[.,]?\p{Nd}[\p{Nd}.,٫٬'’\pZ]*([eE][+-]?\d+)?\s*(\p{Sc}|%|٪|\pL{1,8})?)?\s*$"
)


def clustered_csv(clustering: Clustering, names: Sequence[str]) -> bytes:
    """A file with decimal commas or semicolons keeps them, as its owner's Excel expects."""
    assumed = clustering.dataset.table.assumed if clustering.dataset.table else None
    decimal_comma = assumed is not None and assumed.decimal == ","
    semicolons = decimal_comma or (assumed is not None and assumed.separator == ";")
    results = row_results(clustering, names)
    if decimal_comma:
        text = pa.array(results["distance"], from_pandas=True).cast(pa.string())
        results["distance"] = pd.array(pc.replace_substring(text, ".", ","), dtype="str")
    return to_csv(beside(clustering.dataset.cells(), results), ";" if semicolons else ",")


def to_csv(frame: pd.DataFrame, separator: str = ",") -> bytes:
    """UTF-8 with the mark that Excel looks for. Text that would run as a formula gets a leading apostrophe."""
    columns = [pa.array(column) for _, column in frame.items()]
    header = _defused(pa.array(list(frame.columns))).to_pylist()
    out = io.BytesIO()
    out.write("\ufeff".encode())
    options = pa.csv.WriteOptions(delimiter=separator)
    pa.csv.write_csv(pa.table([_defused(column) for column in columns], names=header), out, options)
    return out.getvalue()


def _defused(cells: pa.Array) -> pa.Array:
    if not (pa.types.is_string(cells.type) or pa.types.is_large_string(cells.type)):
        return cells
    risky = pc.match_substring_regex(cells, _FORMULA)
    if pc.any(risky).as_py():
        risky = pc.and_not(risky, pc.match_substring_regex(cells, _SIGNED_NUMBER))
    return (
        pc.if_else(risky, pc.utf8_replace_slice(cells, 0, 0, "'"), cells) if pc.any(risky).as_py() else cells
    )
