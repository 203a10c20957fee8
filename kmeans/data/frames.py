"""A caller's DataFrame, in the few types that a table read from a file has."""

import numpy as np
import pandas as pd

from kmeans.data.reading.layout import column_names
from kmeans.data.reading.options import check_size
from kmeans.errors import InputError


def plain_frame(frame: pd.DataFrame) -> pd.DataFrame:
    """Unique names over columns of numbers, dates or text, with rows counted from 0."""
    if frame.empty:
        raise InputError(f"The DataFrame has no {'columns' if len(frame) else 'rows'}.")
    check_size(*frame.shape)
    header = [" ".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in frame.columns]
    names, _ = column_names(header, len(header))
    columns = (_plain(column.reset_index(drop=True).infer_objects()) for _, column in frame.items())
    return pd.DataFrame(dict(zip(names, columns, strict=True)), copy=False)


def _plain(column: pd.Series) -> pd.Series:
    kind = column.dtype.kind
    if kind in "iu" and not column.hasnans:
        return column.astype(np.uint64 if kind == "u" else np.int64)
    if kind in "iuf" or pd.api.types.infer_dtype(column) in (
        "integer",
        "mixed-integer-float",
        "floating",
        "decimal",
    ):
        values = column.to_numpy(float, na_value=np.nan)
        return pd.Series(np.where(np.isfinite(values), values, np.nan))
    return column if kind == "M" else column.astype("str")
