"""Whether one row reads as names, units, a remark or data, beside the rows below it."""

import re
from collections import Counter
from itertools import islice, pairwise

from kmeans.data.reading.spelling import is_missing, is_number, is_word, value_of

Row = list[str]
JUDGED_COLUMNS = 60
_UNIT = re.compile(r"[(\[].*[)\]]|.*[%°/$€£²³µ].*|(in|per) .*|units?|[A-Z]{3}|[a-zA-Z]{1,3}|years?|count")


def numeric_columns(rows: list[Row]) -> list[int]:
    lower = rows[len(rows) // 3 :][:30] if len(rows) > 2 else rows[-1:]
    votes: Counter[int] = Counter()
    seen = set()
    for row in lower:
        present = list(islice((j for j, cell in enumerate(row) if not is_missing(cell)), JUDGED_COLUMNS))
        for j in present:
            if is_number(row[j]):
                votes[j] += 1
                seen.add(j)
            elif len(present) > 1:  # a lone word may be a title or a note
                votes[j] -= 1
    return sorted(j for j in seen if votes[j] >= 0)[:JUDGED_COLUMNS]


def _cells(row: Row, columns: list[int]) -> Row:
    return [row[j] for j in columns if j < len(row)]


def count_numbers(row: Row, numeric: list[int]) -> int:
    return sum(map(is_number, _cells(row, numeric)))


def count_words(row: Row, numeric: list[int]) -> int:
    return sum(map(is_word, _cells(row, numeric)))


def has_repeats(names: Row) -> bool:
    return len(set(filter(None, names))) < sum(map(bool, names))


def is_remark(row: Row) -> bool:
    return row[0].endswith(":") or row[0].startswith("# ")


def is_labels(row: Row, below: list[Row], numeric: list[int]) -> bool:
    """Words over the numeric columns, none of them a stock phrase for a gap."""
    cells = [cell for cell in _cells(row, numeric) if not is_missing(cell)]
    data = [other for other in below[:40] if count_numbers(other, numeric)]
    return bool(cells) and all(is_word(cell) and not any(cell in other for other in data) for cell in cells)


def is_names(row: Row, below: list[Row], numeric: list[int]) -> bool:
    return is_labels(row, below, numeric) and not has_repeats(_cells(row, numeric))


def _value(cell: str) -> float | None:
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return value_of(cell)


def is_header(row: Row, below: list[Row], numeric: list[int]) -> bool:
    words, numbers = count_words(row, numeric), count_numbers(row, numeric)
    if not numbers:
        return bool(words) or not numeric
    if words >= numbers:
        return True
    # Numbers head a table as years, positions or wavelengths: in order, and unlike the values below them.
    heading = [_value(cell) or 0 for cell in _cells(row, numeric) if is_number(cell)]
    years, rising = all(map(_is_year, heading)), heading in (sorted(heading), sorted(heading, reverse=True))
    if not (years or rising or words or not row[0]):
        return False
    labels, outside, strangers = [], 0, 0
    for j in numeric:
        if j < len(row) and is_number(row[j]) and (label := _value(row[j])) is not None:
            labels.append(label)
            values = [v for cells in below[:30] if j < len(cells) and (v := _value(cells[j])) is not None]
            low, high = min(values, default=label), max(values, default=label)
            fractions = row[j].isdigit() and 2 * sum(value % 1 != 0 for value in values) > len(values)
            outside += fractions or not low <= label <= high
            strangers += fractions or not low - (high - low) / 2 <= label <= high + (high - low) / 2
    n = len(labels)
    if n < numbers:
        return False
    steps = {b - a for a, b in pairwise(labels)}
    ordered = all(step > 0 for step in steps) or all(step < 0 for step in steps)
    if years and (ordered or len(set(labels)) < n):
        over_years = all(is_years(cells, numeric) for cells in below[:5])
        regular = steps in ({1}, {-1}, {5}, {10}) and (n > 2 or not over_years)
        return regular or bool(words) or (len(below) > 2 and strangers == n and not over_years)
    if words or (not row[0] and all(cells[0] for cells in below)):  # a corner cell over row names
        return (ordered and n > 2 and len(steps) == 1) or 2 * strangers > n
    if len(below) < 5 or not ordered:
        return False
    if steps == {1} and labels[0] in (0, 1):
        return n > 4 or (outside == n and n > 2) or (strangers == n and labels[0] == 0)
    return n > 3 and strangers == n and len(steps) == 1


def is_years(row: Row, numeric: list[int]) -> bool:
    return all(_is_year(_value(cell) or 0) for cell in _cells(row, numeric))


def _is_year(value: float) -> bool:
    return value % 1 == 0 and (1800 <= value <= 2100 or 1350 <= value <= 1450)  # or Persian and Islamic


def is_units(row: Row, below: list[Row], numeric: list[int], wary: bool = False) -> bool:
    if all(re.fullmatch(r"[-–:=]*", cell) for cell in row):  # a rule, or "no unit" throughout
        return True
    words = [cell for cell in _cells(row, numeric) if is_word(cell)]
    if not is_labels([cell if cell != "1" else "" for cell in row], below, numeric):  # 1 is a ratio's unit
        return False
    labels = [
        cell for j, cell in enumerate(row[:JUDGED_COLUMNS]) if j not in numeric and not is_missing(cell)
    ]
    return (not wary and (len(set(words)) > 1 or not labels)) or all(_UNIT.fullmatch(word) for word in words)
