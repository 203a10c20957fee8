"""What one column holds, judged by its values and then by its name."""

import re
from enum import StrEnum
from typing import NamedTuple

import numpy as np
import pandas as pd

from kmeans.data.summary import Summary


class Role(StrEnum):
    FEATURE = "feature"
    CATEGORY = "category"  # describes the clusters, and is not clustered by default
    NAME = "name"  # names the rows
    IGNORED = "ignored"


class Holds(StrEnum):
    QUANTITIES = "quantities"
    CLASSES = "classes"
    IDS = "ids"  # or names, which may repeat
    DATES = "dates"
    OTHER = "other"


class Judgement(NamedTuple):
    role: Role
    reason: str
    holds: Holds = Holds.OTHER
    doubtful: bool = False


FEW_LEVELS = 30
FEW_ROWS = 10  # below this, a pattern in the values is as likely to be chance
SAMPLE = 2_000

MEASURED = Judgement(Role.FEATURE, "a measurement", Holds.QUANTITIES)
MAYBE_CODED = Judgement(Role.IGNORED, "may hold a code for a gap", Holds.QUANTITIES, doubtful=True)
ID = Judgement(Role.IGNORED, "looks like an ID", Holds.IDS)
NAMES = Judgement(Role.IGNORED, "a name or an ID", Holds.IDS)
MAYBE_ID = Judgement(Role.IGNORED, "may be an ID or a rank", Holds.IDS, doubtful=True)
ROW_NUMBER = Judgement(Role.IGNORED, "numbers the rows", Holds.IDS)
DATE = Judgement(Role.IGNORED, "dates or times", Holds.DATES)
CONSTANT = Judgement(Role.IGNORED, "the same in every row")
ROUNDING = Judgement(Role.IGNORED, "the same but for rounding")
MOSTLY_EMPTY = Judgement(Role.IGNORED, "mostly empty")
CLASS_CODE = Judgement(Role.CATEGORY, "looks like a class code", Holds.CLASSES)
LABELLED = Judgement(Role.CATEGORY, "the file labels its values", Holds.CLASSES, doubtful=True)
TWO_VALUES = Judgement(Role.CATEGORY, "only two values", Holds.CLASSES)
YEAR = Judgement(Role.CATEGORY, "years", Holds.CLASSES)
CALENDAR = Judgement(Role.CATEGORY, "part of a date or time", Holds.CLASSES)
# The columns to fall back on where none is measured, the likeliest first.
WEAK_SIGNS = (
    (MAYBE_CODED,),
    (TWO_VALUES, CLASS_CODE, LABELLED, YEAR, CALENDAR, MOSTLY_EMPTY, MAYBE_ID),
    (ROW_NUMBER,),
)

# These match a name that has been split into lower-case words.
_ID_NAME = re.compile(
    r"^(id|شناسه|کد|شماره)\b|\b(id|uid|uuid|guid|code|zip|zipcode|postcode|plz|fips|sku|isbn|ean|ssn|key"
    r"|phone|telephone)( \d+)?$|^(cust|customer|client|user|order|product|item|store|member|patient|row)id$"
    r"|\b(account|card|customer|invoice|order|phone|serial|ticket) (no|nr|num|number|#)$"
)
_COUNTER_NAME = re.compile(
    r"^(|#|unnamed \d+|index|idx|obs|row|rownames|ردیف)$|\b(no|nr|num|number)$|#$|^# (?!of )"
)
# Signs of an ID that count only where no value repeats: CUSTNO, employeeid, Customer. Not paid or acid.
_KEY_NAME = re.compile(
    r"^(customer|client|account|user|member|patient|student|employee|respondent|ref|reference|invoice|kunde)$"
    r"|[a-z]{3}(no|nr|nummer|num)$|(?<!pa)(?<!\bac)(?<!lip)(?<!flu)(?<!liqu)(?<!sol)(?<!\bb)(?<!\ba)(?<!o)id$"
)
_UNNAMED = re.compile(r"(column )?\d+")
_CLASS_NAME = re.compile(
    r"\b(class|label|target|cluster|segment|group|category|type|kind|species|variety|cultivar|channel|region"
    r"|zone|district|state|country|city|origin|gender|sex|status|race|ethnicity|occupation|department|branch"
    r"|store|brand|colou?r|season|month|weekday|quarter|outcome)( \d+)?$"
)
_COUNT_NAME = re.compile(r"\b(per|by|in|of|n|num|number|count|total|last|this|rating|score)\b")
_YEAR_NAME = re.compile(r"\b(year|yr|jahr|année|año|ano|anno|سال)\b")
_AGE_NAME = re.compile(r"\b(birth|born|built|founded)\b")
_DATE_NAME = re.compile(r"\b(date|datetime|timestamp|epoch|datum|تاریخ)\b")
_NUMBER_NAME = re.compile(r"\b(no|nr|number)$")
# The last values of the cycles that each word may count.
_CYCLES = {
    "minute": (59,),
    "hour": (23, 24),
    "hr": (23, 24),
    "day": (6, 7, 28, 29, 30, 31, 365, 366),
    "week": (52, 53),
    "month": (11, 12),
    "mnth": (11, 12),
    "mo": (11, 12),
}
_DATE = re.compile(
    r"\d{1,4}([-/.])\d{1,2}\1\d{1,4}([ T,].*)?|\d{1,2}:\d\d.*|\d{4}[-/ ]?[QMW]\d\d?|\d{4}[-/]\d\d"
    r"|(\d{1,2}[-. ]*)?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[-., ]+\d.*",
    re.IGNORECASE,
)


def _words(name: str) -> str:
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", re.sub(r"\b[Nn][°º]|№", "#", name))
    return " ".join(re.findall(r"[^\W\d_]+|\d+|#", name)).lower()


def is_id_name(name: str) -> bool:
    return bool(_ID_NAME.search(_words(name)))


def spread(series: pd.Series) -> pd.Series:
    return series.iloc[:: 1 + len(series) // SAMPLE]


def judge_numbers(name: str, values: np.ndarray, summary: Summary, first: bool) -> Judgement:
    low, high, n = summary.low, summary.high, len(values) - summary.missing
    if low == high:
        return CONSTANT
    size = max(-low, high)
    if low >= 1900 and _DATE_NAME.search(words := _words(name)) and " to " not in words:
        return DATE  # serial days, seconds, or years with a fraction
    if not summary.whole:
        if high - low <= min(1e-6 * size, 1e-3) or high - low <= 1e-14 * size:
            return ROUNDING
        # Shares that add up to 99.9 or 100.1, or a difference that should be 0.
        near = (low <= 0 <= high and size < 1e-12) or any(
            0.98 * s <= low <= s <= high <= 1.02 * s for s in (1, 100)
        )
        if near and n >= FEW_ROWS and (size < 1e-12 or len(np.unique(values[:SAMPLE])) <= 7):
            return ROUNDING._replace(doubtful=True)
        if summary.varied and not _UNNAMED.fullmatch(name.lower()):
            return MEASURED
    values, words = values[~np.isnan(values)] if summary.missing else values, _words(name)
    sample = values[:: 1 + n // SAMPLE]
    levels, counts = np.unique(sample, return_counts=True)
    if len(levels) <= FEW_LEVELS and n > len(sample):
        levels, counts = np.unique(values, return_counts=True)
    repeats = len(levels) <= FEW_LEVELS and 2 * len(levels) <= n
    if summary.whole:
        if _ID_NAME.search(words):
            return CLASS_CODE if repeats else ID
        if _are_dates(levels):
            return DATE
        if _are_years(words, levels, repeats):
            return YEAR
        if n >= FEW_ROWS and _are_calendar(words, sample, levels):
            return CALENDAR
        if judgement := _judge_handed_out(words, values, levels, len(levels) == len(sample), first):
            return judgement
        if (
            len(levels) > FEW_LEVELS
            and _NUMBER_NAME.search(words)
            and not _COUNT_NAME.search(words.removesuffix("number"))
        ):
            return MAYBE_ID  # of a flight or a shirt
        numbered = 5 * len(levels) <= len(sample) and low in (0, 1) and high <= len(levels)
        counted = low == 0 and len(levels) > 3 and 5 * counts[-1] <= counts[0]  # many zeros, and a thin tail
        if (
            (repeats or numbered)
            and not counted
            and _CLASS_NAME.search(words)
            and not _COUNT_NAME.search(words)
        ):
            return CLASS_CODE
    if n >= FEW_ROWS and not summary.varied:
        return TWO_VALUES
    if n >= FEW_ROWS and repeats and _are_unnamed_classes(words, values, levels):
        return CLASS_CODE
    return MEASURED


def _judge_handed_out(
    words: str, values: np.ndarray, levels: np.ndarray, unique: bool, first: bool
) -> Judgement | None:
    """Whole numbers that count up, fill their range or are all of one length were not measured."""
    n, low, high, steps = len(values), levels[0], levels[-1], np.diff(values)
    named, least = _COUNTER_NAME.search(words) or _KEY_NAME.search(words), steps.min()
    if least == steps.max() and (least == 1 or (least > 1 and n >= 3 * FEW_ROWS)):
        if n >= FEW_ROWS or named or (words == "column 1" and n > 4):
            return YEAR if _YEAR_NAME.search(words) else ID if _KEY_NAME.search(words) else ROW_NUMBER
        return None
    if n < FEW_ROWS or low < 0:
        return None
    if least >= 0 and low <= 1 and values[n // 3] > low and (steps == 1).sum() >= 0.8 * (steps > 0).sum():
        if 2 * high > n and high >= FEW_ROWS:
            return ROW_NUMBER  # a rank with ties
        if high > FEW_LEVELS:
            return MAYBE_ID  # of groups of rows
    records = np.maximum.accumulate(values[:SAMPLE])
    if records[0] <= 1 and records[-1] > FEW_LEVELS and np.diff(records).max() == 1:
        return MAYBE_ID  # each newcomer took the next number
    if unique and (named or (n >= 30 and high - low < 2 * n)) and np.diff(np.sort(values)).all():
        return ID
    digits = len(f"{low:.0f}")
    coded = digits >= 5 and digits == len(f"{high:.0f}") and (levels % 10 > 0).mean() > 0.5
    if least > 0 and (first or coded):
        return ID if first and coded else MAYBE_ID
    if coded and unique:
        return MAYBE_ID if digits >= (6 if first else 9) else None
    crowded = 2 * len(levels) < min(n, SAMPLE) and high < 1.5 * low
    return MAYBE_ID if coded and (named or crowded or high - low < 2 * len(levels)) else None


def _are_dates(levels: np.ndarray) -> bool:
    """Written like 20240131."""
    if levels[0] < 1900_01_01 or levels[-1] > 2100_12_31:
        return False
    month, day = levels // 100 % 100, levels % 100
    return bool(((month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)).all())


def _are_calendar(words: str, sample: np.ndarray, levels: np.ndarray) -> bool:
    """An hour or a day says when a row was measured. Under a longer name, it must run through its whole cycle."""
    if 4 * sample.mean() < levels[-1]:  # it thins out like a count
        return False
    if words in _CYCLES:
        return bool(levels[0] >= 0 and levels[-1] <= _CYCLES[words][-1])
    ends = [end for word in words.split() for end in _CYCLES.get(word, ())]
    is_rate = re.search(r"\b(per|a|each|last|this|days|hours|times)\b", words)  # such as days per week
    return bool(levels[-1] in ends and levels[0] in (0, 1) and len(levels) > 0.8 * levels[-1] and not is_rate)


def _are_years(words: str, levels: np.ndarray, repeats: bool) -> bool:
    if _AGE_NAME.search(words):  # a year of birth measures age
        return False
    if _YEAR_NAME.search(words):
        return bool(levels[0] >= 1300 and levels[-1] <= 2100)
    return bool(repeats and levels[0] >= 1950 and levels[-1] <= 2050 and (np.diff(levels) == 1).all())


def _are_unnamed_classes(words: str, values: np.ndarray, levels: np.ndarray) -> bool:
    """Labelled data sets list one class after another, numbered evenly, under no telling name."""
    if not (_UNNAMED.fullmatch(words) or words == "y") or len(values) < 5 * len(levels):
        return False
    steps = np.diff(levels)
    return bool(np.allclose(steps / steps[0], 1)) and np.count_nonzero(np.diff(values)) == len(steps)


def judge_text(name: str, values: pd.Series) -> Judgement:
    sample = spread(values).astype(str)
    if sample.nunique() == 1 and values.nunique() == 1:
        return CONSTANT
    first = sample.iloc[:100].tolist()
    if values.dtype.kind in "mM" or sum(bool(_DATE.fullmatch(cell)) for cell in first) > 0.8 * len(first):
        return DATE
    n_levels = sample.nunique()
    if n_levels <= FEW_LEVELS and len(sample) < len(values):
        n_levels = values.nunique()
    if n_levels <= FEW_LEVELS and n_levels <= 0.7 * len(values):
        return Judgement(Role.CATEGORY, f"{n_levels} categories", Holds.CLASSES)
    if sum(cell.count(" ") for cell in first) >= 3 * len(first) and "name" not in _words(name).split():
        return Judgement(Role.IGNORED, "free text")
    if is_id_name(name):
        return ID
    if n_levels > 0.9 * len(sample):
        return NAMES
    if n_levels <= 2 * FEW_LEVELS and 5 * n_levels <= len(values):
        return Judgement(Role.CATEGORY, f"{values.nunique()} categories", Holds.CLASSES)
    if all(re.fullmatch(r"[A-Za-z_-]{0,8}\d[\w-]*", cell) for cell in first):
        return ID
    return Judgement(Role.IGNORED, "too many different values")
