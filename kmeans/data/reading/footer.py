"""Total rows at either end of a table, and notes at its foot."""

import re

import numpy as np

from kmeans.data.reading.spelling import is_missing, is_number, is_word

TAIL_ROWS = 50
TOTAL = re.compile(
    r"\W*((grand|sub|overall)[- ]?)?(totals?|totale|totaal|total général|sum|summe|gesamt(summe|ergebnis)?"
    r"|insgesamt|suma|somme|average|avg|mean|median|mittelwert|moyenne|promedio|итого|всего|合计|合計"
    r"|minimum|maximum|std|st(d|andard)?[. ]*dev(iation)?"
    r"|جمع|مجموع|المجموع|الإجمالي|میانگین)( کل)?\W*",
    re.IGNORECASE,
)
_NOTE = re.compile(r"[*#†©(`=_]|(data )?(sources?|notes?|quelle|fuente|fonte|منبع)\b|.*:( |$)", re.IGNORECASE)


def count_footer(tail: list[list[str]], numbers: dict[int, np.ndarray], n_rows: int, apart: int) -> int:
    """How many of the last rows are no data. The last `apart` of them stand below an empty line.

    `numbers` holds the numeric columns in full, by position.
    """
    count = 0
    for k in range(min(len(tail), n_rows - 1)):
        row, above = tail[-1 - k], tail[: -1 - k]
        index = n_rows - 1 - k
        lone = sum(map(bool, row)) == 1 and is_word(max(row)) and len(row) > 1
        sums = [(values[index], values[:index]) for values in numbers.values()]
        if (lone and k < apart) or _is_note(row, above, numbers) or is_total(row, above, sums):
            count = k + 1
        elif not lone or k > count + 2:  # a name with no figures is data, unless it stands below a total
            break
    return count


def _is_note(row: list[str], above: list[list[str]], numbers: dict[int, np.ndarray]) -> bool:
    """A note is a lone remark. A name with no measurements, or "NA" for them, is a row of data."""
    filled = [(j, cell) for j, cell in enumerate(row) if cell]
    j, first = filled[0] if filled else (0, "")
    if (
        not is_word(first)
        or len(filled) > 2
        or (len(filled) == 2 and len(row) < 3 and is_number(filled[1][1]))
    ):
        return False
    peers = [cells[j] for cells in above if any(is_number(cells[k]) for k in numbers)]
    if _NOTE.match(first) and 2 * sum(bool(_NOTE.match(cell)) for cell in peers) <= len(peers):
        return True
    if any(is_number(cell) or is_missing(cell) for _, cell in filled) or first in peers:
        return False
    if j in numbers:
        return (j == 0 and len(row) > 1) or " " in first
    return first.count(" ") > max([4, *(cell.count(" ") + 1 for cell in peers)])  # a sentence among names


def is_total(row: list[str], others: list[list[str]], sums: list[tuple[float, np.ndarray]]) -> bool:
    """`sums` holds, for each numeric column, this row's value and the values that it may add up."""
    labels = [(j, cell) for j, cell in enumerate(row[:60]) if is_word(cell)]
    if any(cells[j] == label for j, label in labels[:1] for cells in others):
        return False  # one of a column's categories
    if labels and TOTAL.fullmatch(labels[0][1]):
        return True
    if labels and (extreme := {"min": np.fmin, "max": np.fmax}.get(labels[0][1].lower())):  # or a first name
        return all(extreme.reduce(rest) == value for value, rest in sums)
    # Any other row must add up: in more columns, the fewer the rows and the less its label says.
    hinted = any(TOTAL.fullmatch(word) for _, label in labels for word in label.split())
    present = [(value, rest) for value, rest in sums if value and value == value]
    found = strong = 0
    for value, rest in present:
        if len(rest) > 200 and (rest[:200] >= 0).all() and rest[:200].sum() > value:
            continue  # spares adding up a long column
        total = rest.sum()
        total = np.nansum(rest) if np.isnan(total) else total
        if abs(total - value) <= 1e-3 * abs(total):
            parts = np.count_nonzero(rest > 0) + np.count_nonzero(rest < 0)
            if parts >= 8 and not (rest < 0).any():  # one match may be chance, unless in many digits
                strong += 1 + bool(np.isclose(total, value, rtol=1e-9) and len(f"{value:.12g}") > 3)
            found += bool(parts > 1 and len(rest) >= (2 if hinted else 4))
    return strong > 1 or found >= (1 if hinted else max(2, (len(present) + 1) // 2))
