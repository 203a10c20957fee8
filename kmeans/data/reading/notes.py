"""Sentences about every row that was left out and every value that was changed."""

from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kmeans.data.reading.footer import TOTAL
from kmeans.data.reading.numbers import EXACT, Tally
from kmeans.data.reading.spelling import OTHER_MARK
from kmeans.wording import counted, quoted

_TOTALS = pa.array(["Total", "TOTAL", "total", "Subtotal", "Grand Total", "Sum"], pa.large_string())


def about_shape(empty_rows: int, empty_columns: int, made_names: list[str]) -> list[str]:
    notes = [
        f"Left out {counted(n, noun)}."
        for n, noun in ((empty_rows, "empty row"), (empty_columns, "empty column"))
        if n
    ]
    if made_names:
        notes.append(f"Named the columns whose header is empty or repeated: {quoted(made_names)}.")
    return notes


def about_footer(tail: list[list[str]], n_footer: int) -> list[str]:
    if not n_footer:
        return []
    rows = [" ".join(filter(None, row)).replace(EXACT, "") for row in tail[-n_footer:]]
    return [f"Left out {counted(n_footer, 'row')} of totals or notes at the foot: {quoted(rows)}."]


def about_numbers(
    names: list[str], tallies: dict[int, Tally], marks: dict[int, str], ambiguous: bool
) -> list[str]:
    """`marks` holds the decimal mark of each numeric column."""
    shared: dict[str, list[str]] = {}  # a sentence, with the columns for which it holds
    words: Counter[str] = Counter()
    wordy, gaps = [], set()
    for j, tally in tallies.items():
        said = []
        if j in marks:
            said = _about_column(tally, marks[j], ambiguous)
            gaps |= tally.gaps
            if tally.words:
                words += tally.words
                wordy.append(names[j])
        elif tally.numbers > tally.words.total():
            cause = (
                "the numbers are too long to hold exactly" if tally.too_long else "many cells are not numbers"
            )
            if len(tally.units) > 1:
                cause = f"units differ ({quoted(sorted(tally.units))})"
            said = [f"Kept as text, because {cause}, in"]
        for sentence in said:
            shared.setdefault(sentence, []).append(names[j])
    notes = [f"{sentence} {quoted(columns)}." for sentence, columns in shared.items()]
    if gaps:
        notes.append(f"Counted {quoted(sorted(gaps), 8)} as missing among numbers.")
    if words:
        notes.append(
            f"Counted {counted(words.total(), 'cell')} of text as missing in {quoted(wordy, 8)}: "
            f"{quoted([word for word, _ in words.most_common()], 8)}."
        )
    return notes


def _about_column(tally: Tally, mark: str, ambiguous: bool) -> list[str]:
    said = []
    if ambiguous and not tally.mark:
        for seen in sorted(tally.doubtful):
            reading = "a decimal number" if seen == mark else "a whole number with a thousands mark"
            said.append(f"A number like 1{seen}234 is ambiguous here. Read it as {reading} in")
    if len(+tally.marks) > 1:
        said.append("Read both points and commas as decimal marks in")
    elif tally.marks[","] or (mark == "," and "," in tally.doubtful):
        said.append("Read the comma as the decimal mark in")
    if tally.grouped or OTHER_MARK[mark] in tally.doubtful:
        said.append("Removed thousands marks in")
    if tally.units:
        said.append(f"Removed {quoted(sorted(tally.units))} and kept the number as written in")
    return said


def about_codes(codes: dict[str, float], columns: dict[str, np.ndarray], applied: bool) -> list[str]:
    notes = []
    for code in dict.fromkeys(codes.values()):
        names = [name for name in codes if codes[name] == code]
        cells = counted(sum(int(np.count_nonzero(columns[name] == code)) for name in names), "cell")
        outcome = "counts as missing" if applied else "may stand for missing, but is kept as a number"
        notes.append(
            f"{code:.12g} lies far outside the other values and {outcome}: {cells} in {quoted(names)}."
        )
    return notes


def about_zeros(names: tuple[str, ...], applied: bool) -> list[str]:
    said = "Counted 0 as missing" if applied else "0 may stand for no reading"
    return [f"{said} in {quoted(names, 8)}."] if names else []


def about_text(columns: dict[str, pa.ChunkedArray], gaps: pa.Array) -> list[str]:
    found: dict[str, list[str]] = {}
    for name, cells in columns.items():
        marked = cells.filter(pc.is_in(cells, pa.concat_arrays([gaps, _TOTALS]))).unique().to_pylist()
        for cell in filter(None, marked):
            total = TOTAL.fullmatch(cell)
            said = (
                f"Kept rows that may be totals, marked “{cell}” in"
                if total
                else f"Counted “{cell}” as missing in"
            )
            found.setdefault(said, []).append(name)
        # Two stray quotation marks join the rows between them into one cell.
        if pc.any(pc.match_substring(cells, "\n")).as_py():
            found.setdefault("Quoted cells run over several lines in", []).append(name)
    return [f"{said} {quoted(names)}." for said, names in found.items()]
