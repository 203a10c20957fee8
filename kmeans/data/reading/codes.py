"""Numbers such as -200 and -999 that stand for a missing value."""

import re

import numpy as np

_NINES = re.compile(r"-?9+(\.9+)?")
_CODE = re.compile(r"-(1|9+(\.9+)?|([1-9])\3{2,}|[1-9]0{2,}|9+[78]|32768)|9{2,}(\.9+)?|9{2,}[78]")


def find_codes(columns: dict[str, np.ndarray]) -> dict[str, float]:
    """The code in each column that has one. A code that is plain in one column counts in the others too."""
    clear, likely = {}, {}
    for name, values in columns.items():
        for code in (float(np.fmin.reduce(values)), float(np.fmax.reduce(values))):
            written = f"{code:.12g}"
            if not _CODE.fullmatch(written):
                continue
            others = values[(values != code) & ~np.isnan(values)]
            if len(others) < 3 or (low := others.min()) == (high := others.max()):
                continue
            # A cap has values leading up to it, and a code stands apart.
            gap = low - code if code < low else code - high
            far = gap / (high - low)
            only_negative = code <= -9 and low >= 0
            if code > 0 > code - low or code < 0 < code - high:
                continue
            repeated = np.count_nonzero(values == code) > 1
            if repeated and (
                far > (3 if code > 0 else 1) or (only_negative and _stands_out(written, others))
            ):
                clear[name] = code
            elif only_negative or far > (1 if code > 0 else 0.5):
                likely[name] = code
    confirmed = {name: code for name, code in likely.items() if code in clear.values()} | clear
    return {name: confirmed[name] for name in columns if name in confirmed}


def _stands_out(written: str, others: np.ndarray) -> bool:
    """Whether a column's one negative value is a code, although the rest spread widely."""
    return bool(_NINES.fullmatch(written)) or len(np.unique(others[:1000])) >= 20
