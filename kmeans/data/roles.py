"""Which columns are clustered, which describe the clusters and which are left out."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from kmeans.data.summary import Summary, summarise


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


@dataclass(frozen=True)
class Column:
    name: str
    role: Role
    reason: str
    numeric: bool
    missing: int
    holds: Holds = Holds.OTHER
    codes: tuple[float, ...] = ()  # counted as missing
    doubtful: bool = False  # left out until the user says


@dataclass(frozen=True)
class Clues:
    """What the reader knows of the columns beyond their values."""

    summaries: Mapping[str, Summary] = field(default_factory=dict)
    codes: Mapping[str, tuple[float, ...]] = field(default_factory=dict)
    classes: Collection[str] = ()  # labelled as such by the file
    unsure: Collection[str] = ()  # swamped by what may be codes for a gap


class Verdict(NamedTuple):
    role: Role
    reason: str
    holds: Holds = Holds.OTHER
    doubtful: bool = False


FEW_LEVELS = 30
FEW_ROWS = 10  # below this, a pattern in the values is as likely to be chance
SAMPLE = 2_000

MEASURED = Verdict(Role.FEATURE, "a measurement", Holds.QUANTITIES)
SWAMPED = Verdict(Role.IGNORED, "may hold codes for no answer", Holds.QUANTITIES)
ID = Verdict(Role.IGNORED, "looks like an ID", Holds.IDS)
NAMES = Verdict(Role.IGNORED, "a name or an ID", Holds.IDS)
MAYBE_ID = Verdict(Role.IGNORED, "may be an ID or a rank", Holds.IDS, doubtful=True)
ROW_NUMBER = Verdict(Role.IGNORED, "numbers the rows", Holds.IDS)
DATE = Verdict(Role.IGNORED, "dates or times", Holds.DATES)
CONSTANT = Verdict(Role.IGNORED, "the same in every row")
ROUNDING = Verdict(Role.IGNORED, "the same but for rounding")
MOSTLY_EMPTY = Verdict(Role.IGNORED, "mostly empty")
CLASS_CODE = Verdict(Role.CATEGORY, "looks like a class code", Holds.CLASSES)
LABELLED = Verdict(Role.CATEGORY, "the file labels its values", Holds.CLASSES, doubtful=True)
TWO_VALUES = Verdict(Role.CATEGORY, "only two values", Holds.CLASSES)
YEAR = Verdict(Role.CATEGORY, "years", Holds.CLASSES)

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
_DATE = re.compile(
    r"\d{1,4}([-/.])\d{1,2}\1\d{1,4}([ T,].*)?|\d{1,2}:\d\d.*|\d{4}[-/ ]?[QMW]\d\d?|\d{4}[-/]\d\d"
    r"|(\d{1,2}[-. ]*)?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[-., ]+\d.*",
    re.IGNORECASE,
)


def judge_columns(frame: pd.DataFrame | Mapping[str, Any], clues: Clues | None = None) -> tuple[Column, ...]:
    """Give each column a role and a reason."""
    clues, data = clues or Clues(), {str(name): cells for name, cells in frame.items()}
    numbers = {
        name: np.asarray(cells, dtype=float) for name, cells in data.items() if cells.dtype.kind in "iuf"
    }
    summaries = clues.summaries or summarise(numbers)
    missing = {
        name: summaries[name].missing if name in numbers else int(data[name].isna().sum()) for name in data
    }
    verdicts = {}
    for j, (name, cells) in enumerate(data.items()):
        if missing[name] == len(cells):
            verdict = Verdict(Role.IGNORED, "empty")
        elif name in numbers:
            corner = name == "Column 1" and len(data) > 1 and "Column 2" not in data  # over row names
            verdict = _judge_numbers("" if corner else name, numbers[name], summaries[name], first=j == 0)
        else:
            verdict = _judge_text(_words(name), cells.dropna())
        if verdict is MEASURED:
            verdict = LABELLED if name in clues.classes else SWAMPED if name in clues.unsure else verdict
        if verdict is CONSTANT and missing[name]:
            verdict = Verdict(Role.IGNORED, "only one value")
        elif verdict.role is not Role.IGNORED and 2 * missing[name] > len(cells):
            verdict = MOSTLY_EMPTY
        verdicts[name] = verdict
    if [name.removeprefix("k-means ") for name in list(data)[-4:]] == [
        "cluster",
        "name",
        "distance",
        "flags",
    ]:
        verdicts |= dict.fromkeys(list(data)[-3:], Verdict(Role.IGNORED, "from an earlier clustering"))
    # A weak sign must not leave a table of numbers with nothing to cluster.
    for weak in ((TWO_VALUES, CLASS_CODE, LABELLED, YEAR, MOSTLY_EMPTY, MAYBE_ID, SWAMPED), (ROW_NUMBER,)):
        if MEASURED not in verdicts.values() and (
            spare := [name for name in numbers if verdicts[name] in weak]
        ):
            verdicts |= dict.fromkeys(spare, MEASURED._replace(reason="nothing else to cluster"))
            break
    if naming := _best_names(
        {name: data[name] for name, verdict in verdicts.items() if verdict in (ID, NAMES)}
    ):
        verdicts[naming] = Verdict(Role.NAME, "names the rows", Holds.IDS)
    return tuple(
        Column(
            name,
            v.role,
            v.reason,
            name in numbers,
            missing[name],
            v.holds,
            clues.codes.get(name, ()),
            v.doubtful,
        )
        for name, v in verdicts.items()
    )


def _words(name: str) -> str:
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", re.sub(r"\b[Nn][°º]|№", "#", name))
    return " ".join(re.findall(r"[^\W\d_]+|\d+|#", name)).lower()


def is_id_name(name: str) -> bool:
    return bool(_ID_NAME.search(_words(name)))


def _best_names(columns: Mapping[str, Any]) -> str | None:
    """Of the columns that tell nearly all rows apart, words before codes, then the most distinct."""
    scores = {}
    for name, cells in islice(columns.items(), 20):
        series = pd.Series(cells)
        distinct = min(part.nunique() / len(part) for part in (series.iloc[:SAMPLE], _spread(series)))
        if distinct > 0.9:
            scores[name] = (bool(series.iloc[:50].astype(str).str.contains("[0-9]").mean() < 0.5), distinct)
    return max(scores, key=scores.__getitem__, default=None)


def _spread(series: pd.Series) -> pd.Series:
    return series.iloc[:: 1 + len(series) // SAMPLE]


def _judge_numbers(name: str, values: np.ndarray, summary: Summary, first: bool) -> Verdict:
    low, high, n = summary.low, summary.high, len(values) - summary.missing
    if low == high:
        return CONSTANT
    size = max(-low, high)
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
        if _are_dates(words, levels):
            return DATE
        if _are_years(words, levels, repeats):
            return YEAR
        if verdict := _judge_handed_out(words, values, levels, len(levels) == len(sample), first):
            return verdict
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
) -> Verdict | None:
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
    if sample.nunique() == 1 and values.nunique() == 1:
        return CONSTANT
    first = sample.iloc[:100].tolist()
    if values.dtype.kind in "mM" or sum(bool(_DATE.fullmatch(cell)) for cell in first) > 0.8 * len(first):
        return DATE
    n_levels = sample.nunique()
    if n_levels <= FEW_LEVELS and len(sample) < len(values):
        n_levels = values.nunique()
    if n_levels <= FEW_LEVELS and n_levels <= 0.7 * len(values):
        return Verdict(Role.CATEGORY, f"{n_levels} categories", Holds.CLASSES)
    if sum(cell.count(" ") for cell in first) >= 3 * len(first):
        return Verdict(Role.IGNORED, "free text")
    if _ID_NAME.search(words):
        return ID
    if n_levels > 0.9 * len(sample):
        return NAMES
    if n_levels <= 2 * FEW_LEVELS and 5 * n_levels <= len(values):
        return Verdict(Role.CATEGORY, f"{values.nunique()} categories", Holds.CLASSES)
    if all(re.fullmatch(r"[A-Za-z_-]{0,8}\d[\w-]*", cell) for cell in first):
        return ID
    return Verdict(Role.IGNORED, "too many different values")
