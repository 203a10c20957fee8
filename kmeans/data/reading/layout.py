"""Sort the first rows of a file into titles, header, units and data."""

from collections import Counter
from dataclasses import dataclass
from itertools import zip_longest
from statistics import median_low

from kmeans.data.reading.options import ReadError, ReadOptions
from kmeans.data.reading.rows import (
    JUDGED_COLUMNS,
    Row,
    count_numbers,
    count_words,
    has_repeats,
    is_header,
    is_labels,
    is_names,
    is_remark,
    is_units,
    is_years,
    numeric_columns,
)
from kmeans.data.reading.spelling import form_of, is_number, is_word
from kmeans.wording import counted, quoted

HEADER_ROWS = 4


@dataclass(frozen=True)
class Layout:
    skip_rows: int
    header: Row | None  # one cell a column
    header_rows: int | None
    has_units: bool
    start: int  # the first row of the body
    width: int
    notes: list[str]


def find_layout(rows: list[Row], options: ReadOptions, *, spread: bool, wary: bool) -> Layout:
    """`spread` is whether a label in a header of several rows also stands over the empty cells after it.

    `wary` is whether a row of words below the names is data unless they look like units.
    """
    rows = [list(map(str.strip, row)) for row in rows]
    filled = [i for i in range(options.skip_rows or 0, len(rows)) if any(rows[i])]
    if not filled:
        raise ReadError(
            "No rows are left below the skipped lines." if options.skip_rows else "The file is empty."
        )
    table = [rows[i] for i in filled]
    _drop_units(table)
    numeric = numeric_columns(table)
    top = names = 0
    if options.skip_rows is None:
        top = names = _find_names(table, numeric, filled)
        while top and names - top < HEADER_ROWS - 1 and filled[top] - filled[top - 1] == 1:
            if options.header is False or not _heads(table[top - 1], table[top : names + 1]):
                break
            top -= 1
    skip_rows = filled[top] if options.skip_rows is None else options.skip_rows

    end = top
    if options.header is not False and options.header_rows:
        end = top + options.header_rows
    elif options.header is not False:
        end = names + 1
        while (
            not options.units_row
            and end - top < HEADER_ROWS
            and _continues(table[top:end], table[end:], numeric)
        ):
            end += 1
        if end == top + 1 and not options.header and not is_header(table[top], table[end:], numeric):
            end = top
    head, table = table[top:end], table[end:]
    header = _joined(head, spread) if head else None
    units = [table.pop(0)] if options.units_row and table else []
    while head and options.units_row is not False and len(table) > 1 and len(units) < HEADER_ROWS:
        if not is_units(table[0], table[1:], numeric, wary):
            break
        units.append(table.pop(0))
    if not table:
        raise ReadError("The table has a header but no rows of data.")

    data = [row for row in table if count_numbers(row, numeric)] or table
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
    elif len(head) > 1:
        notes.append(f"Joined {len(head)} rows of the header into names.")
    elif numbered := [cell for cell in header if cell[:1].isdigit() and is_number(cell)]:
        notes.append(f"The first row is taken as the header, though it holds numbers: {quoted(numbered)}.")
    notes += [f"Left out a row of units or labels: {quoted(filter(None, row))}." for row in units]
    n_head = len(filled) - len(table)
    start = filled[n_head - 1] + 1 if head or units else filled[n_head]
    return Layout(skip_rows, header, len(head) or None, bool(units), start, width, notes)


def _drop_units(rows: list[Row]) -> None:
    """Leaves just the number where a word follows it all down a column, so that it is seen as data."""
    sample = [row[:JUDGED_COLUMNS] for row in rows[len(rows) // 2 :][:5]]
    for j, cells in enumerate(zip_longest(*sample, fillvalue="")):
        units = Counter(form.unit for form in map(form_of, cells) if form and not form.known)
        for unit in (unit for unit, n in units.items() if n > 2):
            for row in rows:
                if j < len(row) and row[j].endswith(unit) and is_number(number := row[j].removesuffix(unit)):
                    row[j] = number.strip()


def _joined(head: list[Row], spread: bool = True) -> Row:
    """One name for each column. A label reaches to the right until it, or one above it, is followed by another."""
    if len(head) == 1:
        return head[0]
    names, labels = [], [""] * len(head)
    for cells in zip_longest(*head, fillvalue=""):
        reaching = spread and any(cells)
        for level, cell in enumerate(cells):
            reaching = reaching and not cell
            labels[level] = labels[level] if reaching else cell
        names.append(" ".join(dict.fromkeys(filter(None, labels))))
    return names


def _heads(row: Row, head: list[Row]) -> bool:
    """Whether a row above the names groups them or fills their gaps, and is no title."""
    names = _joined(head)
    if len(row) < len(head[0]) - 1 or not any(row[1:]) or is_remark(row):
        return False
    fills_gaps = any(above and not name for above, name in zip(row, names, strict=False))
    groups = len(set(row) - {""}) > 1 and (not row[0] or has_repeats(row) or row[0] == names[0])
    return (
        has_repeats(names)
        or groups
        or (fills_gaps and any(map(is_word, row[1:])))
        or (has_repeats(row) and not row[0])
    )


def _continues(head: list[Row], below: list[Row], numeric: list[int]) -> bool:
    """Whether the names still repeat or have gaps, and the next row is more of them."""
    if len(below) < 2:
        return False
    own = [any(row[j] for row in head if j < len(row)) for j in numeric if j < len(below[0]) and below[0][j]]
    lacking = has_repeats(_joined(head)) or not all(own)
    return lacking and is_labels(below[0], below[1:], numeric)


def _over_row_names(header: Row, data: list[Row]) -> Row:
    """R writes no header cell above its row names. Those are unique; other short headers lack their end."""
    first = [row[0] for row in data]
    names = len(set(first)) == len(first) and all(cell.isdigit() or is_word(cell) for cell in first)
    return ["", *header] if names else [*header, ""]


def _find_names(rows: list[Row], numeric: list[int], positions: list[int]) -> int:
    """The row with most of the names, or else the first of data. `positions` counts empty rows too."""
    first = _first_with_numbers(rows, numeric, positions)
    if not first:
        return 0
    fills = [sum(map(bool, row)) for row in rows[: first + 1]]
    incomplete = max(fills[:first]) < fills[first] - 1 or not rows[first][0] or has_repeats(rows[first - 1])
    if (incomplete or has_repeats(rows[first])) and is_header(rows[first], rows[first + 1 :], numeric):
        return first  # years as headers

    # The header is the first of the fullest rows above the data. The cell over row names may be empty.
    spans = [fills[i] + (not rows[i][0]) for i in range(first)]
    widest = min(max(spans), len(rows[first]))
    if widest <= 1:
        return first - 1 if fills[first] == 1 else first
    header, *others = (i for i in range(first) if spans[i] >= widest)
    for i in others:
        apart = positions[i] - positions[header] > i - header
        remark = is_remark(rows[header]) or count_numbers(rows[header], numeric) or spans[header] > spans[i]
        if apart or remark or len(others) >= HEADER_ROWS or not is_units(rows[i], rows[first:], numeric):
            header = i if is_names(rows[i], rows[first:], numeric) else header
    return header


def _first_with_numbers(rows: list[Row], numeric: list[int], positions: list[int]) -> int:
    """The first row of data, or a header that is made of numbers."""
    data = [i for i, row in enumerate(rows) if count_numbers(row, numeric) > count_words(row, numeric)]
    if not data:
        return 0
    usual = median_low(sum(map(bool, rows[i])) for i in data[len(data) // 2 :])
    full = [i for i in data if sum(map(bool, rows[i])) >= usual]
    first = full[0]
    # In a narrow table a title such as "Year, 2024" looks like data, but a header soon follows it.
    if len(full) > 4 and first + 1 not in data:
        later = next(i for i in full if i > first)
        named = any(is_labels(row, rows[later:], numeric) for row in rows[first + 1 : later])
        years = is_years(rows[first], numeric)  # over quarters
        if named and (usual <= 2 or years) and not any(sum(map(bool, row)) >= usual for row in rows[:first]):
            first = later
    # Rows of data with gaps may come before the first full one.
    while first - 1 in data and not is_remark(above := rows[first - 1]) and len(above) == len(rows[first]):
        if is_header(rows[first], rows[first + 1 :], numeric) and positions[first] - positions[first - 1] > 1:
            break
        first -= 1
    return first


def column_names(header: Row | None, width: int) -> tuple[list[str], dict[int, str]]:
    """Unique names, and those of them, by position, that stand for an empty or a repeated header."""
    written = [" ".join(cell.split()) for cell in header or [""] * width]
    if all(written) and len(set(written)) == len(written):
        return written, {}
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
