"""Columns of dates, however they are written."""

import re
import warnings

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

ISO, DIGITS = "ISO8601", "%Y%m%d"
N_TRIED = 300  # different values on which a format is tried
MOST_STRAYS = 20_000  # different values in another format than the rest, which are slow to read
_NUMERIC = re.compile(r"\d{1,2}([-/.])\d{1,2}\1(\d\d|\d{4})( \d{1,2}:\d\d(:\d\d)?)?")


def date_format(column: pd.Series, known: str | None = None) -> str | None:
    """How a column's dates are written, or None if it holds none. `known` wins if it reads as many.

    Where 03/04 could be March or April, the reading that puts the dates closest together is taken.
    """
    if column.dtype.kind == "M":
        return known or ISO
    values = column.iloc[:: 1 + len(column) // 20_000].dropna().drop_duplicates()
    texts = _texts(values.iloc[:: 1 + len(values) // N_TRIED])
    if column.dtype.kind in "iuf":
        formats = [DIGITS] if texts.str.fullmatch(r"(19|20)\d{6}").all() else []
    else:
        formats = [found for text in texts.iloc[:: 1 + len(texts) // 4] for found in _formats(text)]

    def merit(written: str) -> tuple[int, bool, float]:
        days = _days(texts, written)
        days = days[np.isfinite(days)]
        return len(days), written == known, -np.ptp(days) if len(days) else 0

    best = max(dict.fromkeys([known, *formats] if known else formats), key=merit, default=None)
    return best if best and merit(best)[0] > 0.8 * len(texts) else None


def _formats(text: str) -> list[str]:
    if re.match(r"\d{4}-\d\d-\d\d", text):
        return [ISO]
    if match := _NUMERIC.fullmatch(text):  # pandas guesses no year of two digits
        mark, year, time, seconds = match.groups()
        rest = f"{mark}{'%y' if len(year) == 2 else '%Y'}{' %H:%M' if time else ''}{':%S' if seconds else ''}"
        return [f"%d{mark}%m{rest}", f"%m{mark}%d{rest}"]
    if not 6 <= len(text) <= 40:
        return []
    if match := re.fullmatch(r"\d{1,2}([- ])[A-Za-z]{3}\1\d\d", text):
        return [f"%d{match[1]}%b{match[1]}%y"]
    with warnings.catch_warnings(action="ignore"):  # that the day does not come where we asked
        guesses = [guess_datetime_format(text, dayfirst=first) for first in (False, True)]
    return [g for g in guesses if g and "%d" in g and "%Y" in g and not re.match(r"%Y.?%d", g)]


def _texts(values: pd.Series) -> pd.Series:
    texts = values.astype("str").str.strip()
    return texts.str.removesuffix(".0") if values.dtype.kind == "f" else texts


def _days(values: pd.Series, written: str, dayfirst: bool = False) -> np.ndarray:
    moments = pd.to_datetime(values, format=written, errors="coerce", utc=True, dayfirst=dayfirst)
    return (moments.dt.tz_localize(None).to_numpy("datetime64[s]") - np.datetime64(0, "s")) / np.timedelta64(
        1, "D"
    )


def as_days(column: pd.Series, written: str) -> np.ndarray:
    """Days since 1970, with the time as a fraction. NaN where there is no date."""
    codes, values = pd.factorize(column)
    if column.dtype.kind == "M":
        return np.append(_days(pd.Series(values), ISO), np.nan)[codes]
    texts = _texts(pd.Series(values))
    days = _days(texts, written)
    strays = (
        np.isnan(days) & texts.str.contains(r"\d+\W+\w+\W+\d\d").to_numpy()
    )  # as when midnight has no time
    if 0 < strays.sum() <= MOST_STRAYS:
        with warnings.catch_warnings(action="ignore"):
            days[strays] = _days(texts[strays], "mixed", dayfirst=written.startswith("%d"))
    return np.append(days, np.nan)[codes]


def written_day(day: float) -> str:
    return str(np.datetime64(int(np.floor(day)), "D"))
