"""Rows that the user leaves out of the clustering."""

import operator
from dataclasses import dataclass
from math import isfinite
from typing import Literal

import numpy as np
import pandas as pd

from kmeans.data.dataset import as_classes
from kmeans.errors import InputError
from kmeans.wording import counted, isolated, listed

Test = Literal["<", "<=", ">", ">=", "=", "!=", "missing"]
TESTS: dict[Test, str] = {
    "<": "is below",
    "<=": "is at most",
    ">": "is above",
    ">=": "is at least",
    "=": "is",
    "!=": "is not",
    "missing": "is missing",
}
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


@dataclass(frozen=True)
class Condition:
    """A gap meets no test but "missing"."""

    column: str
    test: Test
    value: float | str = ""

    def __post_init__(self) -> None:
        if self.test not in TESTS:
            raise InputError(f"“{self.test}” is no test. Use one of {listed(TESTS, 7)}.")
        if self.test in _ORDERS or not isinstance(self.value, str):
            self.number()

    def __str__(self) -> str:
        value = f"“{isolated(self.value)}”" if isinstance(self.value, str) else f"{self.value:.12g}"
        told = f"“{isolated(self.column)}” {TESTS[self.test]}"
        return told if self.test == "missing" else f"{told} {value}"

    def number(self) -> float:
        try:
            if isfinite(number := float(self.value)):
                return number
        except ValueError:
            pass
        raise InputError(f"“{self.column}” must be compared with a number, and “{self.value}” is not one.")

    def mask(self, frame: pd.DataFrame) -> np.ndarray:
        if self.column not in frame:
            raise InputError(f"Rows cannot be left out by “{self.column}”: there is no such column.")
        column = frame[self.column]
        known = column.notna().to_numpy()
        if self.test == "missing":
            return ~known
        if column.dtype.kind in "iuf":
            values = column.to_numpy(dtype=float, na_value=np.nan)
            if self.test in _ORDERS:
                return _ORDERS[self.test](values, self.number())
            same = values == self.number()
        elif self.test in _ORDERS:
            raise InputError(f"“{self.column}” does not hold numbers, so it can only be tested for a value.")
        else:
            same = np.asarray(as_classes(column) == as_classes(pd.Series([self.value]))[0])
        return same if self.test == "=" else known & ~same


@dataclass(frozen=True)
class Leaving:
    """A row is left out if it is picked, or meets any of the conditions."""

    rows: tuple[int, ...] = ()  # positions in the table, from 0
    conditions: tuple[Condition, ...] = ()

    def __post_init__(self) -> None:
        if min(self.rows, default=0) < 0:
            raise InputError("A row to leave out cannot come before the first.")

    def __bool__(self) -> bool:
        return bool(self.rows or self.conditions)

    def __str__(self) -> str:
        picked = [f"{counted(len(set(self.rows)), 'picked row')}"] if self.rows else []
        met = [f"rows where {' or '.join(map(str, self.conditions))}"] if self.conditions else []
        return f"Left out: {', and '.join(picked + met) or 'no rows'}."

    def mask(self, frame: pd.DataFrame) -> np.ndarray:
        """True for each row that is left out."""
        if (last := max(self.rows, default=-1)) >= len(frame):
            raise InputError(
                f"Row {last + 1:,} cannot be left out: the table has {counted(len(frame), 'row')}."
            )
        mask = np.zeros(len(frame), bool)
        mask[list(self.rows)] = True
        for condition in self.conditions:
            mask |= condition.mask(frame)
        return mask
