"""Which columns are clustered, which describe the clusters and which are left out."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from kmeans.data import judging
from kmeans.data.judging import FEW_LEVELS, FEW_ROWS, MEASURED, SAMPLE, Holds, Judgement, Role
from kmeans.data.summary import Summary, summarise
from kmeans.wording import quoted

__all__ = ["FEW_ROWS", "Clues", "Column", "Holds", "Role", "judge_columns"]

MOST_COMPARED = 12  # columns that may restate each other, since each is set against each
_OUR_COLUMNS = ["cluster", "name", "distance", "flags"]  # that end a download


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
    unsure: Collection[str] = ()  # hold what may be a code for a gap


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
    judged = {}
    for j, (name, cells) in enumerate(data.items()):
        if missing[name] == len(cells):
            found = Judgement(Role.IGNORED, "empty")
        elif name in numbers:
            corner = name == "Column 1" and len(data) > 1 and "Column 2" not in data  # over row names
            found = judging.judge_numbers(
                "" if corner else name, numbers[name], summaries[name], first=j == 0
            )
        else:
            found = judging.judge_text(name, cells.dropna())
        if found is judging.CONSTANT and missing[name]:
            found = Judgement(Role.IGNORED, "only one value")
        elif found.role is not Role.IGNORED and 2 * missing[name] > len(cells):
            found = judging.MOSTLY_EMPTY
        elif found is MEASURED and name in clues.classes:
            found = judging.LABELLED
        elif found is MEASURED and name in clues.unsure:
            found = judging.MAYBE_CODED
        judged[name] = found
    if [name.removeprefix("k-means ") for name in list(data)[-4:]] == _OUR_COLUMNS:
        judged |= dict.fromkeys(list(data)[-3:], Judgement(Role.IGNORED, "from an earlier clustering"))
    judged |= _restated({name: numbers[name] for name in numbers if judged[name] is MEASURED})
    judged |= _last_resort({name: judged[name] for name in numbers})
    ids = {name: data[name] for name, found in judged.items() if found in (judging.ID, judging.NAMES)}
    if naming := _best_names(ids):
        judged[naming] = Judgement(Role.NAME, "names the rows", Holds.IDS)
    return tuple(
        Column(name, role, reason, name in numbers, missing[name], holds, clues.codes.get(name, ()), doubtful)
        for name, (role, reason, holds, doubtful) in judged.items()
    )


def _restated(measured: Mapping[str, np.ndarray]) -> dict[str, Judgement]:
    """Columns that put the rows in just the order of another: a price and its tax, a wage and its log.

    Each would count the same thing again. The one with the shortest name stays.
    """
    alike = defaultdict(list)
    for name, values in measured.items():  # the first rows' ups and downs rule out most pairs
        alike[(values[:24][1:] > values[:24][:-1]).tobytes()].append(name)
    restated = {}
    for names in (names for names in alike.values() if len(names) > 1):
        kept: dict[str, np.ndarray] = {}
        for name in sorted(names, key=lambda name: (len(name), name))[:MOST_COMPARED]:
            values = measured[name]
            ranks = np.unique(values[:: 1 + len(values) // SAMPLE], return_inverse=True)[1]
            is_trend = (np.diff(ranks) >= 0).all() or (np.diff(ranks) <= 0).all()  # any two are in one order
            if ranks.max() < FEW_LEVELS or is_trend:
                continue
            if first := next((other for other in kept if _in_one_order(kept[other], ranks)), None):
                restated[name] = Judgement(Role.IGNORED, f"restates {quoted([first])}", Holds.QUANTITIES)
            else:
                kept[name] = ranks
    return restated if len(measured) - len(restated) > 1 else {}  # points on a curve keep their plane


def _in_one_order(ranks: np.ndarray, others: np.ndarray) -> bool:
    """Rounding may tie some rows in either column, but one that ties most of them says less."""
    fewer, more = sorted((ranks.max(), others.max()))
    return bool(2 * fewer > more and (np.diff(others[np.lexsort((others, ranks))]) >= 0).all())


def _last_resort(numeric: Mapping[str, Judgement]) -> dict[str, Judgement]:
    """A weak sign must not leave a table of numbers with nothing to cluster."""
    if MEASURED not in numeric.values():
        for weak in judging.WEAK_SIGNS:
            if spare := [name for name, found in numeric.items() if found in weak]:
                return dict.fromkeys(spare, MEASURED._replace(reason="nothing else to cluster"))
    return {}


def _best_names(columns: Mapping[str, Any]) -> str | None:
    """Of the columns that tell nearly all rows apart, words before codes, then the most distinct."""
    scores = {}
    for name, cells in islice(columns.items(), 20):
        series = pd.Series(cells)
        distinct = min(part.nunique() / len(part) for part in (series.iloc[:SAMPLE], judging.spread(series)))
        if distinct > 0.9:
            scores[name] = (bool(series.iloc[:50].astype(str).str.contains("[0-9]").mean() < 0.5), distinct)
    return max(scores, key=scores.__getitem__, default=None)
