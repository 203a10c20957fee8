"""A few facts about each column of numbers, found for many short columns at once."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np


class Summary(NamedTuple):
    low: float
    high: float
    missing: int
    whole: bool
    varied: bool  # has more than two values


def summarise(columns: Mapping[str, np.ndarray]) -> dict[str, Summary]:
    arrays = list(columns.values())
    step = 1 + 2**16 // (1 + max(map(len, arrays), default=0))
    found: list[Summary] = []
    for i in range(0, len(arrays), step):
        values = np.array(arrays[i : i + step]) if step > 1 else arrays[i][None]  # (columns, rows)
        low, high = (extreme.reduce(values, axis=1, initial=np.nan) for extreme in (np.fmin, np.fmax))
        for part in (values[:, :200], values):  # the first rows mostly settle it
            whole = ~(part > np.floor(part)).any(axis=1)
            varied = ((part > low[:, None]) & (part < high[:, None])).any(axis=1)
            if varied.all() and not whole.any():
                break
        facts = low, high, np.count_nonzero(np.isnan(values), axis=1), whole, varied
        found += map(Summary._make, zip(*(fact.tolist() for fact in facts), strict=True))
    return dict(zip(columns, found, strict=True))
