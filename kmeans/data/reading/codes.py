"""Numbers such as -200 and -999 that stand for a missing value."""

import re
from collections import Counter
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from kmeans.data.summary import Summary

_UNMISTAKABLE = re.compile(r"-(9{2,}(\.9+)?|9{2,}[78]|7{3,}|8{3,}|3276[78])|.*e\+[23]\d")
_CODE = re.compile(
    rf"{_UNMISTAKABLE.pattern}|-(1|[1-9]0{{2,}}|9\.9+)|-?([789]|9+[678]|9{{2,}}(\.9+)?|7{{2,}}|8{{2,}})"
)


class Codes(NamedTuple):
    sure: tuple[float, ...]
    doubtful: tuple[float, ...]


class _Outlier(NamedTuple):
    code: float
    gap: float  # to the other values, in their ranges
    suspect: bool


def find_codes(columns: dict[str, np.ndarray], summaries: dict[str, Summary]) -> dict[str, Codes]:
    """A code is sure if nobody would measure it, or if it stands apart in several columns alike."""
    found = {
        name: outliers
        for name, values in columns.items()
        if (
            outliers := _outliers(values, summaries[name].low, -1)
            + _outliers(values, summaries[name].high, 1)
        )
    }
    every = [outlier for outliers in found.values() for outlier in outliers]
    seen, far = Counter(o.code for o in every), Counter(o.code for o in every if o.gap > 3)
    sure = {o.code for o in every if o.suspect and _UNMISTAKABLE.fullmatch(f"{o.code:.12g}")}
    sure |= {code for code in far if code < -100 and far[code] > 1 and seen[code] > 2}
    codes = {}
    for name, outliers in found.items():
        doubts = [o for o in outliers if o.suspect and o.code not in sure]
        counted = tuple(sorted(o.code for o in outliers if o.code in sure))
        if counted or doubts:
            codes[name] = Codes(counted, tuple(sorted(o.code for o in doubts)))
    return codes


def _is_code(value: float, side: int) -> bool:
    return side * value > 0 and _CODE.fullmatch(f"{value:.12g}") is not None


def _outliers(values: np.ndarray, extreme: float, side: int) -> list[_Outlier]:
    """The values at one end that look like codes and stand apart. A cap has values leading up to it."""
    if not _is_code(extreme, side):
        return []
    levels, counts = (each[::-side] for each in np.unique(values[~np.isnan(values)], return_counts=True))
    for n in range(len(list(takewhile(lambda level: _is_code(level, side), levels[:-2][:4]))), 0, -1):
        nearest, others = levels[n - 1], levels[n:]
        if counts[n:].sum() < 3:
            continue
        low, high, repeated = others.min(), others.max(), counts[:n].sum() > 1
        gap = abs(nearest - others[0]) / (high - low)
        scale = low in (0, 1) and 2 < len(others) <= 11 and bool((np.abs(np.diff(others)) == 1).all())
        if side > 0:
            priced = 2 * np.count_nonzero(np.floor(others) % 10 == 9) > len(others)  # 9, 19, 29 and 99
            suspect = (gap > 3 and (repeated or scale) and not priced) or (
                scale and repeated and low == 1 and gap >= 0.75
            )
            apart = gap > 1
        elif nearest == -1:  # a whole loss, or the next step of a scale
            suspect = apart = repeated and low >= 0 and len(others) > 2 and (low > 0 or high > 20)
        else:
            nines = bool(_UNMISTAKABLE.fullmatch(f"{nearest:.12g}"))
            suspect = (
                gap > 3
                if nines and not repeated
                else repeated and (gap > 1 or (low >= 0 and (nines or gap > 0.25)))
            )
            apart = low >= 0 or gap > 0.5
        if suspect or apart:
            return [_Outlier(code, gap, bool(suspect)) for code in levels[:n].tolist()]
    return []


def find_zeros(columns: dict[str, np.ndarray]) -> tuple[str, ...]:
    """The columns in which 0 may stand for no reading. Only the user can tell whether it does."""
    apart, commonest = set(), set()
    for name, values in columns.items():
        sample = values[:: 1 + len(values) // 20_000]
        n_zeros = np.count_nonzero(sample == 0)
        if n_zeros < 3 or (sample < 0).any():
            continue
        levels, counts = np.unique(sample[sample > 0], return_counts=True)
        if len(levels) >= 8:
            if levels[0] > max(0.25 * np.ptp(levels), 4 * np.median(np.diff(levels))):
                apart.add(name)
            elif n_zeros > 2 * counts.max():
                commonest.add(name)
    return tuple(name for name in columns if name in apart or (apart and name in commonest))
