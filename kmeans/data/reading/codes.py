"""Numbers such as -200 and -999 that stand for a missing value."""

import re

import numpy as np

_NINES = re.compile(r"-9+(\.9+)?")
_CODE = re.compile(
    r"-(1|9+(\.9+)?|[1-9]0{2,}|9+[78]|32768|88|77)|9{2,}(\.9+)?|9{2,}[78]|-?(7{3,}|8{3,})|.*e\+[23]\d"
)


def find_codes(columns: dict[str, np.ndarray]) -> dict[str, float]:
    """The code in each column that has one. A code that is plain in one column counts in the others too."""
    clear, likely = {}, {}
    for name, values in columns.items():
        for side, code in ((-1, float(np.fmin.reduce(values))), (1, float(np.fmax.reduce(values)))):
            written = f"{code:.12g}"
            if side * code < 0 or not _CODE.fullmatch(written):
                continue
            others = values[(values != code) & ~np.isnan(values)]
            if len(others) < 3 or (low := others.min()) == (high := others.max()):
                continue
            # A cap has values leading up to it, and a code stands apart.
            gap = max(low - code, code - high) / (high - low)
            only_negative = code <= -9 and low >= 0
            far = gap > (3 if code > 0 else 1) or (
                only_negative and (gap > 0.25 or _NINES.fullmatch(written))
            )
            if far and np.count_nonzero(values == code) > 1:
                clear[name] = code
            elif only_negative or gap > (1 if code > 0 else 0.5):
                likely[name] = code
    confirmed = {name: code for name, code in likely.items() if code in clear.values()} | clear
    return {name: confirmed[name] for name in columns if name in confirmed}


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
