"""Sentences about every row that was left out and every value that was changed."""

from collections import Counter
from collections.abc import Collection

import pyarrow as pa
import pyarrow.compute as pc

from kmeans.data.reading.body import Body
from kmeans.data.reading.footer import TOTAL
from kmeans.data.reading.numbers import Tally
from kmeans.data.reading.settling import Settled, are_codes
from kmeans.data.reading.spelling import OTHER_MARK
from kmeans.wording import counted, listed, quoted, share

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


def about_ends(body: Body, rows: slice) -> list[str]:
    ends = {"the top": body.head[: rows.start], "the foot": body.tail[::-1][: body.n_rows - rows.stop][::-1]}
    sizes = rows.start, body.n_rows - rows.stop
    return [
        f"Left out {counted(n, 'row')} of totals or notes at {end}: {quoted(' '.join(filter(None, r)) for r in found)}."
        for n, (end, found) in zip(sizes, ends.items(), strict=True)
        if n
    ]


def losses(body: Body, rows: slice, words: dict[str, Counter[str]], coded: dict[str, int]) -> tuple[str, ...]:
    """Warnings for more than a tenth of the rows, or of a column's cells."""
    n_rows, warnings = rows.stop - rows.start, []
    if (lost := body.n_rows - n_rows) > 0.1 * body.n_rows:
        warnings.append(f"Left out {lost:,} of {counted(body.n_rows, 'row')}, as totals or notes.")
    causes = {
        "words or other units": {name: found.total() for name, found in words.items() if found},
        "codes": coded,
    }
    for cause, counts in causes.items():
        if names := [
            name
            for name, n in counts.items()
            if n and n + coded.get(name, 0) * (counts is not coded) > 0.1 * n_rows
        ]:
            most = "up to " * (len(names) > 1) + share(max(counts[name] for name in names) / n_rows)
            warnings.append(f"In {quoted(names)}, {most} of the cells are {cause}, and count as missing.")
    return tuple(warnings)


def about_numbers(
    names: list[str], settled: Settled, numeric: Collection[int], labels: Collection[int]
) -> list[str]:
    shared: dict[str, list[str]] = {}  # a sentence, with the columns for which it holds
    words: Counter[str] = Counter()
    wordy, gaps = [], set[str]()
    for j, tally in settled.tallies.items():
        said, reading = [], settled.readings[j]
        if j in numeric:
            said = _about_column(tally, settled.marks[j], reading.strangers)
            gaps.update(tally.gaps)
            if reading.words:
                words += reading.words
                wordy.append(names[j])
        elif tally.numbers > tally.words.total() and j not in labels:
            cause = (
                "the numbers are too long to hold exactly" if tally.too_long else "some cells are not numbers"
            )
            if tally.padded or are_codes(tally, reading):
                cause = "codes have leading zeros or letters"
            elif len(tally.units) > 1:
                cause = f"units differ ({quoted(unit for unit, _ in tally.units.most_common())})"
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


def _about_column(tally: Tally, mark: str, strangers: Collection[str]) -> list[str]:
    said = []
    if len(tally.marks) > 1:
        said.append("Read both points and commas as decimal marks in")
    elif tally.marks[","] or (mark == "," and "," in tally.doubtful):
        said.append("Read the comma as the decimal mark in")
    if tally.grouped or OTHER_MARK[mark] in tally.doubtful:
        said.append("Removed thousands marks in")
    if removed := [unit for unit in tally.units if unit not in strangers] + sorted(tally.footnotes):
        said.append(f"Removed {quoted(removed)} and kept the number as written in")
    return said


def about_codes(codes: dict[str, tuple[float, ...]], counts: dict[str, int]) -> list[str]:
    shared: dict[tuple[float, ...], list[str]] = {}
    for name in filter(counts.get, codes):
        shared.setdefault(codes[name], []).append(name)
    return [
        f"Counted {listed(f'{code:.12g}' for code in found)} as missing: "
        f"{counted(sum(counts[name] for name in names), 'cell')} in {quoted(names)}."
        for found, names in shared.items()
    ]


def about_text(columns: dict[str, tuple[pa.ChunkedArray, pa.Array]]) -> list[str]:
    """Each column's cells come with its spellings of a gap."""
    found: dict[str, list[str]] = {}
    for name, (cells, gaps) in columns.items():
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
