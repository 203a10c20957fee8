"""Decide what each column is: numbers or text, in which unit, and with which decimal mark."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kmeans.data.reading.numbers import ColumnScan, Tally
from kmeans.data.reading.options import ColumnOptions, ReadOptions
from kmeans.data.reading.spelling import OTHER_MARK, is_sign, same_unit

_CODE = re.compile(r"[A-Za-z]{1,4}[-_]?\d{3,}\w*|… [A-Za-z]{1,2}")  # C536807 or 85123A, among plain numbers


class Reading(NamedTuple):
    """How a column's cells become numbers."""

    unit: str
    strangers: frozenset[str]  # other units, whose cells count as words
    words: Counter[str]
    numbers: int


@dataclass(frozen=True)
class Settled:
    tallies: dict[int, Tally]  # by position, for all but plain text
    readings: dict[int, Reading]  # of the same
    values: dict[int, np.ndarray]  # of the numeric columns
    marks: dict[int, str]
    decimal: str
    ambiguous: bool  # no cell proves the decimal mark
    unsure: list[int]  # columns whose values would be a thousand times off with the other mark


def settle(
    scans: Sequence[ColumnScan],
    rows: slice,
    own: Sequence[ColumnOptions],
    options: ReadOptions,
    pinned: str | None,
) -> Settled:
    """`pinned` is an earlier file's decimal mark. With it, the marks in `own` yield to cells that disprove them."""
    tallies = {j: scan.tally(rows) for j, scan in enumerate(scans) if not scan.text}
    readings = {j: _reading(tally, own[j]) for j, tally in tallies.items()}
    numeric = [
        j
        for j in tallies
        if own[j].kind == "numbers" or (not own[j].kind and _is_numeric(tallies[j], readings[j]))
    ]
    if any(readings[j].numbers and not tallies[j].padded for j in numeric):  # or else they are just aligned
        numeric = [j for j in numeric if own[j].kind or not tallies[j].padded]
    proven = {j: mark for j in numeric if (mark := tallies[j].mark)}
    votes = Counter(proven.values())
    doubtful = [j for j in numeric if tallies[j].doubtful and j not in proven]
    ambiguous, unsure = votes["."] == votes[","] and bool(doubtful), []
    if pinned:
        earlier = {j: own[j].decimal or pinned for j in numeric}
        switched = 2 * sum(not tallies[j].marks[earlier[j]] for j in proven) > len(proven)
        decimal = OTHER_MARK[pinned] if switched else pinned
        marks = {
            j: mark if tallies[j].marks[mark] else proven.get(j, OTHER_MARK[mark] if switched else mark)
            for j, mark in earlier.items()
        }
    else:
        found = "," if votes[","] > votes["."] else "."
        if ambiguous:
            seen = {mark for j in doubtful for mark in tallies[j].doubtful}
            found, sure = _likelier(
                seen, [scans[j].values(rows, ".") for j in doubtful[:20]], options.separator
            )
            unsure = [] if sure or options.decimal else [j for j in doubtful if not own[j].decimal]
        decimal = options.decimal or found
        marks = {
            j: own[j].decimal or (decimal if decimal != found else proven.get(j, decimal)) for j in numeric
        }
    values = {j: scans[j].values(rows, marks[j], readings[j].strangers) for j in numeric}
    return Settled(tallies, readings, values, marks, decimal, ambiguous, unsure)


def _likelier(seen: set[str], columns: list[np.ndarray], separator: str | None) -> tuple[str, bool]:
    """The decimal mark where every clue is like 1.234, and whether that is safe."""
    values = np.concatenate([column[:2_000] for column in columns])
    thousandths = np.rint(values[np.isfinite(values)] * 1000) % 1000
    marked = thousandths[thousandths > 0]
    # 433 beside 1.120: a writer of decimals pads both with zeros, or neither.
    bare, zeros = len(marked) < len(thousandths), bool((marked % 10 == 0).any())
    if separator == ";":
        if seen == {"."} and len(marked) >= 50 and not zeros:
            return ".", True
        return ",", seen == {"."} and bare and zeros
    return ".", separator == "," or (seen == {"."} and not bare)


def _reading(tally: Tally, own: ColumnOptions) -> Reading:
    unit, strangers = own.unit or "", frozenset[str]()
    if not tally.units:
        return Reading(unit, strangers, tally.words, tally.numbers)
    if own.unit is None:
        unit = tally.units.most_common(1)[0][0]
        # Any word is a unit if it follows most of the numbers.
        if (
            unit not in tally.known
            and 2 * sum(n for u, n in tally.units.items() if same_unit(u, unit)) <= tally.numbers
        ):
            unit = next((u for u, _ in tally.units.most_common() if u in tally.known), "")
    strangers = frozenset(u for u in tally.units if not (same_unit(u, unit) if unit else is_sign(u)))
    words = Counter({f"… {u}": tally.units[u] for u in sorted(strangers)})
    return Reading(unit, strangers, tally.words + words, tally.numbers - words.total())


def _is_numeric(tally: Tally, reading: Reading) -> bool:
    """Numbers in one unit, with a few words at most, or a few stock phrases."""
    if not reading.words:
        return not tally.too_long
    n_words = reading.words.total()
    few = 4 * n_words <= reading.numbers or (len(reading.words) <= 3 and n_words < reading.numbers)
    suffixed = tally.numbers - reading.numbers  # 1.2k among plain numbers is a value, and no gap
    mixed = reading.strangers & tally.known or suffixed > (
        0 if reading.unit else max(1, reading.numbers / 50)
    )
    return few and not mixed and not tally.too_long and not are_codes(tally, reading)


def are_codes(tally: Tally, reading: Reading) -> bool:
    plain = not (tally.marks or tally.doubtful or tally.grouped or reading.unit)
    return plain and sum(bool(_CODE.fullmatch(word)) for word in reading.words) > 1
