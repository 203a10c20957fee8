"""Which columns are clustered, which describe the clusters and which are left out."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np
import pandas as pd


class Role(StrEnum):
    FEATURE = "feature"
    CATEGORY = "category"  # describes the clusters, and is not clustered by default
    NAME = "name"
    IGNORED = "ignored"


@dataclass(frozen=True)
class Column:
    name: str
    role: Role
    reason: str
    numeric: bool
    missing: int


Verdict = tuple[Role, str]

FEW_LEVELS = 30
FEW_ROWS = 10  # below this, a pattern in the values is as likely to be chance
SAMPLE = 2_000

MEASURED = (Role.FEATURE, "a measurement")
ID = (Role.IGNORED, "looks like an ID")
ROW_NUMBER = (Role.IGNORED, "numbers the rows")
DATE = (Role.IGNORED, "dates or times")
CONSTANT = (Role.IGNORED, "the same in every row")
MOSTLY_EMPTY = (Role.IGNORED, "mostly empty")
CLASS_CODE = (Role.CATEGORY, "looks like a class code")
TWO_VALUES = (Role.CATEGORY, "only two values")
YEAR = (Role.CATEGORY, "years")

# These match a name that has been split into lower-case words.
_ID_NAME = re.compile(
    r"^(id|شناسه|کد|شماره)\b|\b(id|uid|uuid|guid|code|zip|zipcode|postcode|plz|fips|sku|isbn|ean|ssn|key"
    r"|phone|telephone)( \d+)?$|^(cust|customer|client|user|order|product|item|store|member|patient|row)id$"
    r"|\b(account|card|customer|invoice|order|phone|serial|ticket) (no|nr|num|number)$"
)
_COUNTER_NAME = re.compile(r"^(|#|unnamed \d+|index|idx|obs|row|rownames|ردیف)$|\b(no|nr|num|number)$")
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
_DATE = re.compile(
    r"\d{1,4}([-/.])\d{1,2}\1\d{1,4}([ T,].*)?|\d{1,2}:\d\d.*|\d{4}[-/ ]?[QMW]\d\d?|\d{4}[-/]\d\d"
    r"|(\d{1,2}[-. ]*)?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[-., ]+\d.*",
    re.IGNORECASE,
)


def judge_columns(frame: pd.DataFrame, padded: Collection[str] = ()) -> tuple[Column, ...]:
    """Give each column a role and a reason. `padded` names those written with leading zeros."""
    columns = [_judge(str(name), series, name in padded) for name, series in frame.items()]
    endings = [str(name).removeprefix("k-means ") for name in frame.columns[-4:]]
    if endings == ["cluster", "name", "distance", "flags"]:  # one of our own downloads
        columns[-3:] = [
            replace(c, role=Role.IGNORED, reason="from an earlier clustering") for c in columns[-3:]
        ]
    # A weak sign must not leave a table of numbers with nothing to cluster.
    for doubtful in ((TWO_VALUES, CLASS_CODE, YEAR, MOSTLY_EMPTY), (ROW_NUMBER,)):
        if any(column.role is Role.FEATURE for column in columns):
            break
        columns = [
            replace(column, role=Role.FEATURE, reason="nothing else to cluster")
            if column.numeric and (column.role, column.reason) in doubtful
            else column
            for column in columns
        ]
    return tuple(columns)


def _judge(name: str, series: pd.Series, padded: bool) -> Column:
    words = " ".join(re.findall(r"[^\W\d_]+|\d+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).lower()
    numeric = series.dtype.kind in "iuf"
    if numeric:
        values = series.to_numpy(dtype=float, na_value=np.nan)
        known = np.isfinite(values)
        present = values if known.all() else values[known]
        constant = len(present) > 0 and present.min() == present.max()
    else:
        present = series.dropna()
        constant = len(present) > 0 and _spread(present).nunique() == 1 and present.nunique() == 1
    if len(present) == 0:
        verdict = (Role.IGNORED, "empty")
    elif constant:
        verdict = CONSTANT if len(present) == len(series) else (Role.IGNORED, "only one value")
    elif 2 * len(present) < len(series):
        verdict = MOSTLY_EMPTY
    else:
        verdict = _judge_numbers(words, present, padded) if numeric else _judge_text(words, present)
    return Column(name, *verdict, numeric=numeric, missing=len(series) - len(present))


def _spread(series: pd.Series) -> pd.Series:
    return series.iloc[:: 1 + len(series) // SAMPLE]


def _judge_numbers(words: str, values: np.ndarray, padded: bool) -> Verdict:
    n = len(values)
    sample = values[:: 1 + n // SAMPLE]
    levels = np.unique(sample)
    if len(levels) <= FEW_LEVELS and n > len(sample):
        levels = np.unique(values)
    whole = bool((levels == np.rint(levels)).all())
    repeats = len(levels) <= FEW_LEVELS and 2 * len(levels) <= n

    if whole and (padded or _ID_NAME.search(words)):
        return CLASS_CODE if repeats else ID
    if whole and _are_dates(words, levels):
        return DATE
    if whole and len(levels) == len(sample) and (verdict := _judge_unique(words, values)):
        return verdict
    if whole and _are_years(words, levels, repeats):
        return YEAR
    numbered = 5 * len(levels) <= len(sample) and levels[0] in (0, 1) and levels[-1] <= len(levels)
    if whole and (repeats or numbered) and _CLASS_NAME.search(words) and not _COUNT_NAME.search(words):
        return CLASS_CODE
    if n >= FEW_ROWS and len(levels) == 2:
        return TWO_VALUES
    if n >= FEW_ROWS and repeats and _are_unnamed_classes(words, values, levels):
        return CLASS_CODE
    return MEASURED


def _judge_unique(words: str, values: np.ndarray) -> Verdict | None:
    """Whole numbers that never repeat, though they fill their range, were handed out and not measured."""
    n, span = len(values), np.ptp(values) + 1
    named = _COUNTER_NAME.search(words) or _KEY_NAME.search(words)
    steps = np.diff(values)
    if n >= 3 * FEW_ROWS and steps[0] > 1 and (steps == steps[0]).all():
        return YEAR if _YEAR_NAME.search(words) else ROW_NUMBER
    if span > 2 * n and not named:
        return None
    if (steps == 1).all() and (n >= FEW_ROWS or named or (words == "column 1" and n > 4)):
        return YEAR if _YEAR_NAME.search(words) else ROW_NUMBER
    if n >= (FEW_ROWS if named else 30) and np.diff(np.sort(values)).all():
        return ID
    return None


def _are_dates(words: str, levels: np.ndarray) -> bool:
    if levels[0] >= 1900_01_01 and levels[-1] <= 2100_12_31:
        month, day = levels // 100 % 100, levels % 100
        if ((month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)).all():
            return True
    return bool(_DATE_NAME.search(words) and " to " not in words and levels[0] > 10_000)  # serial dates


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


def _judge_text(words: str, values: pd.Series) -> Verdict:
    sample = _spread(values).astype(str)
    first = sample.iloc[:100].tolist()
    if values.dtype.kind in "mM" or sum(bool(_DATE.fullmatch(cell)) for cell in first) > 0.8 * len(first):
        return DATE
    n_levels = sample.nunique()
    if n_levels <= FEW_LEVELS and len(sample) < len(values):
        n_levels = values.nunique()
    if n_levels <= FEW_LEVELS and n_levels <= 0.7 * len(values):
        return Role.CATEGORY, f"{n_levels} categories"
    if sum(cell.count(" ") for cell in first) >= 3 * len(first):
        return Role.IGNORED, "free text"
    if _ID_NAME.search(words):
        return ID
    if n_levels > 0.9 * len(sample):
        return Role.IGNORED, "a name or an ID"
    if n_levels <= 2 * FEW_LEVELS and 5 * n_levels <= len(values):
        return Role.CATEGORY, f"{values.nunique()} categories"
    return Role.IGNORED, "too many different values"
