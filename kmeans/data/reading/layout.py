"""Sort the first rows of a file into titles, header, units and data."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice, pairwise
from statistics import median_low

from kmeans.data.reading.numbers import EXACT
from kmeans.data.reading.options import ReadError, ReadOptions
from kmeans.data.reading.spelling import ASCII_DIGITS, is_missing, is_number, is_word
from kmeans.wording import counted, quoted

Row = list[str]
JUDGED_COLUMNS = 60
_UNIT = re.compile(r"[(\[].*[)\]]|.*[%°/$€£²³µ].*|(in|per) .*|units?|[A-Z]{3}|[a-zA-Z]{1,3}|years?|count")


@dataclass(frozen=True)
class Layout:
    skip_rows: int
    header: Row | None  # one cell a column
    units: Row | None
    start: int  # the first row of the body
    width: int
    notes: list[str]


def find_layout(rows: list[Row], options: ReadOptions) -> Layout:
    rows = [[cell.strip().removesuffix(EXACT) for cell in row] for row in rows]
    filled = [i for i in range(options.skip_rows or 0, len(rows)) if any(rows[i])]
    if not filled:
        raise ReadError(
            "No rows are left below the skipped lines." if options.skip_rows else "The file is empty."
        )
    numeric = _numeric_columns([rows[i] for i in filled])
    if options.skip_rows is None:
        filled = filled[_count_titles([rows[i] for i in filled], numeric, filled) :]
    skip_rows = filled[0] if options.skip_rows is None else options.skip_rows
    table = [rows[i] for i in filled]

    has_header = _is_header(table[0], table[1:], numeric) if options.header is None else options.header
    header = table.pop(0) if has_header else None
    has_units = options.units_row
    if has_units is None:
        has_units = has_header and len(table) > 1 and _is_units(table[0], table[1:], numeric)
    units = table.pop(0) if has_units and table else None
    if not table:
        raise ReadError("The file has a header but no rows of data.")

    data = [row for row in table if _numbers(row, numeric)] or table
    width = Counter(map(len, data)).most_common(1)[0][0]
    if header is None:
        width = max(width, len(table[0]))
    else:
        if len(header) == width - 1 and any(len(row) == width and row[-1] for row in data):
            header = _over_row_names(header, data)
        width = max(width if not any(any(row[len(header) :]) for row in data) else 0, len(header))
        header = header + [""] * (width - len(header))

    notes = []
    if titles := [" ".join(filter(None, row)) for row in rows[:skip_rows] if any(row)]:
        notes.append(f"Skipped {counted(len(titles), 'line')} above the table: {quoted(titles)}.")
    if header is None:
        notes.append("There is no header: the first row is data, and the columns are numbered.")
    elif numbered := [cell for cell in header if is_number(cell)]:
        notes.append(f"The first row is taken as the header, though it holds numbers: {quoted(numbered)}.")
    if units is not None:
        notes.append(f"Left out a row of units: {quoted([cell for cell in units if cell])}.")
    n_head = len(filled) - len(table)
    return Layout(skip_rows, header, units, filled[n_head - 1] + 1 if n_head else filled[0], width, notes)


def _over_row_names(header: Row, data: list[Row]) -> Row:
    """R writes no header cell above its row names. Those are unique; other short headers lack their end."""
    first = [row[0] for row in data]
    names = len(set(first)) == len(first) and all(cell.isdigit() or is_word(cell) for cell in first)
    return ["", *header] if names else [*header, ""]


def _numeric_columns(rows: list[Row]) -> list[int]:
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


def _numbers(row: Row, numeric: list[int]) -> int:
    return sum(map(is_number, _cells(row, numeric)))


def _words(row: Row, numeric: list[int]) -> int:
    return sum(map(is_word, _cells(row, numeric)))


def _count_titles(rows: list[Row], numeric: list[int], positions: list[int]) -> int:
    """How many rows come before the table. `positions` counts empty rows too, which `rows` lacks."""
    first = _first_with_numbers(rows, numeric, positions)
    if not first:
        return 0
    fills = [sum(map(bool, row)) for row in rows[: first + 1]]
    if (max(fills[:first]) < fills[first] - 1 or not rows[first][0]) and _is_header(
        rows[first], rows[first + 1 :], numeric
    ):
        return first  # years as headers

    # The header is the first of the fullest rows above the data. The cell over row names may be empty.
    spans = [fills[i] + (not rows[i][0]) for i in range(first)]
    widest = min(max(spans), len(rows[first]))
    if widest <= 1:
        return first - 1 if fills[first] == 1 else first
    header, *others = (i for i in range(first) if spans[i] >= widest)
    for i in others:
        apart = positions[i] - positions[header] > i - header
        remark = _is_remark(rows[header]) or _numbers(rows[header], numeric) or spans[header] > spans[i]
        if apart or remark or len(others) > 1 or not _is_units(rows[i], rows[first:], numeric):
            header = i if _is_names(rows[i], rows[first:], numeric) else header
    return header


def _first_with_numbers(rows: list[Row], numeric: list[int], positions: list[int]) -> int:
    """The first row of data, or a header that is made of numbers."""
    data = [i for i, row in enumerate(rows) if _numbers(row, numeric) > _words(row, numeric)]
    if not data:
        return 0
    usual = median_low(sum(map(bool, rows[i])) for i in data[len(data) // 2 :])
    full = [i for i in data if sum(map(bool, rows[i])) >= usual]
    first = full[0]
    # In a narrow table a title such as "Year, 2024" looks like data, but a header soon follows it.
    if len(full) > 4 and first + 1 not in data:
        later = next(i for i in full if i > first)
        named = any(_is_names(row, rows[later:], numeric) for row in rows[first + 1 : later])
        if named and usual <= 2 and not any(sum(map(bool, row)) >= usual for row in rows[:first]):
            first = later
    # Rows of data with gaps may come before the first full one.
    while first - 1 in data and not _is_remark(above := rows[first - 1]) and len(above) == len(rows[first]):
        if (
            _is_header(rows[first], rows[first + 1 :], numeric)
            and positions[first] - positions[first - 1] > 1
        ):
            break
        first -= 1
    return first


def _is_remark(row: Row) -> bool:
    return row[0].endswith(":") or row[0].startswith("# ")


def _is_names(row: Row, below: list[Row], numeric: list[int]) -> bool:
    """Different words over all the numeric columns, none of them a stock phrase for a gap."""
    cells = [cell for cell in _cells(row, numeric) if cell]
    distinct = len(set(cells)) == len(cells) > 0
    return distinct and all(is_word(cell) and not any(cell in other for other in below) for cell in cells)


def _value(cell: str) -> float | None:
    try:
        return float(cell.translate(ASCII_DIGITS).replace(",", "."))
    except ValueError:
        return None


def _is_header(row: Row, below: list[Row], numeric: list[int]) -> bool:
    words, numbers = _words(row, numeric), _numbers(row, numeric)
    if not numbers:
        return bool(words) or not numeric
    if words >= numbers:
        return True
    # Numbers head a table as years, positions or wavelengths: in order, and unlike the values below them.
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
    if ordered and all(map(_is_year, labels)):
        over_years = all(
            _is_year(_value(cell) or 0) for cells in below[:5] for cell in _cells(cells, numeric)
        )
        regular = steps in ({1}, {-1}, {5}, {10}) and (n > 2 or not over_years)
        return regular or bool(words) or (len(below) > 2 and strangers == n and not over_years)
    if words or (not row[0] and all(cells[0] for cells in below)):  # a corner cell over row names
        return (ordered and n > 2 and len(steps) == 1) or 2 * strangers > n
    if len(below) < 5 or not ordered:
        return False
    if steps == {1} and labels[0] in (0, 1):
        return n > 4 or (outside == n and n > 2) or (strangers == n and labels[0] == 0)
    return n > 3 and strangers == n and len(steps) == 1


def _is_year(value: float) -> bool:
    return value % 1 == 0 and (1800 <= value <= 2100 or 1350 <= value <= 1450)  # or Persian and Islamic


def _is_units(row: Row, below: list[Row], numeric: list[int]) -> bool:
    if all(re.fullmatch(r"[-–:=]*", cell) for cell in row):  # a rule, or "no unit" throughout
        return True
    words = [cell for cell in _cells(row, numeric) if is_word(cell)]
    if not words or any(is_number(cell) and cell != "1" for cell in _cells(row, numeric)):
        return False
    labels = [
        cell for j, cell in enumerate(row[:JUDGED_COLUMNS]) if j not in numeric and not is_missing(cell)
    ]
    if any(word in cells for word in words for cells in below):  # a stock phrase for a gap
        return False
    return len(set(words)) > 1 or not labels or all(_UNIT.fullmatch(word) for word in words)


def column_names(header: Row | None, width: int) -> tuple[list[str], dict[int, str]]:
    """Unique names, and those of them, by position, that stand for an empty or a repeated header."""
    written = [" ".join(cell.split()) for cell in header or [""] * width]
    names, made, taken, seen = [], {}, set(written), set()
    for j, cell in enumerate(written):
        name, copy = cell or f"Column {j + 1}", 1
        if not cell or cell in seen:
            stem = name
            while name in taken:
                copy += 1
                name = f"{stem} ({copy})"
            made[j] = name
        taken.add(name)
        seen.add(name)
        names.append(name)
    return names, made if header else {}
