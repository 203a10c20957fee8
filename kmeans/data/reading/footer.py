"""Total rows and notes at the foot of a table."""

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


def count_footer(tail: list[list[str]], numbers: dict[int, np.ndarray], n_rows: int) -> int:
    """How many of the last rows are no data. `numbers` holds each numeric column in full, by position."""
    count = 0
    while count < min(len(tail), n_rows - 1):
        row, above = tail[-1 - count], tail[: -1 - count]
        if not (_is_note(row, above, numbers) or _is_total(row, above, numbers, n_rows - 1 - count)):
            break
        count += 1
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
        return len(row) > 1 or " " in first
    return first.count(" ") > max((cell.count(" ") for cell in peers), default=0) + 1


def _is_total(row: list[str], above: list[list[str]], numbers: dict[int, np.ndarray], index: int) -> bool:
    labels = [(j, cell) for j, cell in enumerate(row) if is_word(cell)]
    if any(cells[j] == label for j, label in labels[:1] for cells in above):
        return False  # one of a column's categories
    if labels and TOTAL.fullmatch(labels[0][1]):
        return True
    if labels and (extreme := {"min": np.fmin, "max": np.fmax}.get(labels[0][1].lower())):  # or a first name
        return all(extreme.reduce(values[:index]) == values[index] for values in numbers.values())
    # Any other row must add up, and in more columns the less its label says.
    hinted = any(TOTAL.fullmatch(word) for _, label in labels for word in label.split())
    present = [values for values in numbers.values() if not np.isnan(values[index]) and values[index]]
    needed = 1 if hinted else max(2, (len(present) + 1) // 2)
    if index < (2 if hinted else 4):
        return False
    sums = 0
    for tried, values in enumerate(present):
        if sums >= needed or sums + len(present) - tried < needed:
            break
        total = values[:index].sum()
        total = np.nansum(values[:index]) if np.isnan(total) else total
        if abs(total - values[index]) <= 1e-3 * abs(total):
            sums += int(np.count_nonzero(np.nan_to_num(values[:index])) > 1)
    return sums >= needed
