"""`read_table` and `read_like`: the steps from a file to a Table."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from kmeans.data.judging import is_id_name
from kmeans.data.reading import notes as say
from kmeans.data.reading import questions as ask
from kmeans.data.reading.body import Body, data_rows, scan_body
from kmeans.data.reading.codes import Codes, find_codes, find_zeros
from kmeans.data.reading.grid import RaggedError, written
from kmeans.data.reading.layout import column_names
from kmeans.data.reading.numbers import Tally
from kmeans.data.reading.options import SPACES, ColumnOptions, ReadError, ReadOptions, check_size, folded
from kmeans.data.reading.settling import Settled, are_codes, settle
from kmeans.data.reading.source import Precedent, Source, load, naming, needs_squaring, open_source, square
from kmeans.data.reading.table import Table, strings
from kmeans.data.roles import Clues, Column, Holds, judge_columns
from kmeans.data.summary import Summary, summarise
from kmeans.progress import Progress, unwatched

File = str | os.PathLike[str] | BinaryIO

# Among words, "None", "unknown" or "-" may be an answer, so fewer spellings mean a gap.
_TEXT_GAPS = pa.array(["NA", "", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "?"], pa.large_string())
_ABBREVIATION = re.compile(r"(?!YES$|NO$|TRUE$|FALSE$|MALE$)[A-Z]{2,5}")


def read_table(source: File, options: ReadOptions | None = None, progress: Progress | None = None) -> Table:
    """Read delimited text, a workbook or a statistics package's file. Raises ReadError with the cause.

    `progress` is called between blocks of rows, on the calling thread. It may raise to stop the work.
    """
    return _read(load(source), options or ReadOptions(), progress or unwatched, None)


def read_like(
    source: File,
    pinned: ReadOptions,
    needed: Sequence[str],
    sheet: str | None = None,
    progress: Progress | None = None,
) -> Table:
    """Read a later file so that a cell of a pinned column gets the value that it would have got in the first."""
    columns = tuple(
        replace(c, missing=c.missing or (), na_is_text=bool(c.na_is_text)) for c in pinned.columns
    )
    options = ReadOptions(sheet=sheet, codes_missing=pinned.codes_missing, columns=columns)
    like = Precedent(pinned, frozenset(map(folded, needed)))
    return _read(load(source), options, progress or unwatched, like)


def _read(data: bytes, options: ReadOptions, progress: Progress, like: Precedent | None) -> Table:
    source = open_source(data, options, progress, like)
    own, grid, body = _own_options(source, like), source.grid, None
    with naming(source.assumed.sheet):
        if not needs_squaring(grid):
            try:
                body = scan_body(grid, own, progress)
            except RaggedError:
                body = None
        if body is None:
            try:
                source = square(source, progress)
            except RaggedError:
                if options.separator or grid.separator != "\t" or b" " in grid.data[grid.start :]:
                    raise
                return _read(
                    data, replace(options, separator=SPACES), progress, like
                )  # doubled tabs further down
            body = scan_body(source.grid, own, progress)
        decimal = (like.options.decimal or ".") if like else None
        settled = settle(body.scans, slice(0, body.n_rows), own, source.assumed, decimal)
        rows = data_rows(body, settled, source.assumed)
        if rows != slice(0, body.n_rows):
            settled = settle(body.scans, rows, own, source.assumed, decimal)
        if not (like or any(c.kind for c in own) or any(settled.readings[j].numbers for j in settled.values)):
            raise ReadError(
                "The table holds only text: no column is made of numbers, so there is nothing to cluster."
                + " If it has several columns, choose the separator."
                * (grid.width == 1 and grid.types is None)
            )
        return _assemble(source, body, settled, rows, own, options)


def _own_options(source: Source, like: Precedent | None) -> list[ColumnOptions]:
    """The options of each column, by position."""
    names, _ = column_names(source.layout.header, source.grid.width)
    exact = {column.name: column for column in source.assumed.columns}
    loose = {folded(name): exact[name] for name in exact.keys() - set(names)} if like else {}
    given = [exact.get(name) or loose.get(folded(name)) for name in names]
    return [replace(c, name=name) if c else ColumnOptions(name) for name, c in zip(names, given, strict=True)]


def _assemble(
    source: Source, body: Body, settled: Settled, rows: slice, own: list[ColumnOptions], options: ReadOptions
) -> Table:
    header, n_rows, names = source.layout.header, rows.stop - rows.start, [column.name for column in own]
    unused = {
        j
        for j in settled.values
        if not (settled.tallies[j].numbers or settled.tallies[j].gaps or own[j].kind)
    }
    dropped = {j for j in unused if not (header and header[j])}
    positions = [j for j in range(len(own)) if j not in dropped]
    check_size(n_rows, len(positions))
    # An ID is kept whole, with any letters or words among its numbers.
    wordy = {
        j for j in settled.values if settled.readings[j].words and not own[j].kind and is_id_name(names[j])
    }
    numeric = [j for j in positions if j in settled.values and j not in wordy]
    measured = {names[j]: settled.values[j] for j in numeric}
    summaries = summarise(measured)
    codes, zeros, applied = _codes(measured, summaries, [own[j] for j in numeric], options)
    masks = {name: np.isin(measured[name], found) for name, found in applied.items()}
    for name, mask in masks.items():
        measured[name][mask] = np.nan
    summaries |= summarise({name: measured[name] for name in masks})
    coded = {name: int(np.count_nonzero(mask)) for name, mask in masks.items()}

    text = _text_columns(source, body, [j for j in positions if names[j] not in measured], rows)
    regions = {j for j in text if own[j].na_is_text or (own[j].na_is_text is None and _na_is_text(text[j]))}
    gaps = {j: _TEXT_GAPS[1:] if j in regions else _TEXT_GAPS for j in text}
    series = {names[j]: _labels(text[j], gaps[j]) if j in text else measured[names[j]] for j in positions}
    unsure = {name for name, found in codes.items() if found.doubtful}
    told = {names[j] for j in numeric if own[j].kind}
    columns = judge_columns(series, Clues(summaries, applied, source.page.classes - told, unsure))
    series |= {
        name: _narrowed(measured[name]) for name, summary in summaries.items() if _fits_integers(summary)
    }

    made = [name for j, name in column_names(header, len(own))[1].items() if j not in dropped]
    notes = source.notes + say.about_shape(body.n_empty, len(dropped), made) + say.about_ends(body, rows)
    labels = {
        j for j, column in zip(positions, columns, strict=True) if _are_labels(column, settled.tallies.get(j))
    }
    notes += say.about_numbers(names, settled, set(numeric), labels) + say.about_codes(applied, coded)
    notes += say.about_text({names[j]: (cells, gaps[j]) for j, cells in text.items()})
    questions = ask.about_encoding(source.page.readings, options) + _doubts(
        settled, own, regions, labels, options
    )
    questions += ask.about_codes(columns, codes, () if options.zeros_missing else zeros, options)
    questions += ask.about_roles(columns)
    return Table(
        columns=columns,
        questions=tuple(questions),
        warnings=say.losses(body, rows, {names[j]: settled.readings[j].words for j in numeric}, coded),
        assumed=replace(
            source.assumed,
            footer_rows=body.n_rows - rows.stop,
            total_first=rows.start > 0,
            decimal=settled.decimal,
        ),
        sheets=source.page.sheets,
        ambiguous_decimal=settled.ambiguous,
        zeros=zeros,
        _frame=_frame(series),
        _notes=tuple(notes),
        _readings=tuple(
            ColumnOptions(names[j], "text", na_is_text=j in regions)
            if j in text
            else ColumnOptions(
                names[j], "numbers", applied.get(names[j], ()), settled.marks[j], settled.readings[j].unit
            )
            for j in positions
        ),
        _grid=source.grid,
        _rows=rows,
        _positions=tuple(positions),
    )


def _codes(
    measured: dict[str, np.ndarray],
    summaries: dict[str, Summary],
    own: list[ColumnOptions],
    options: ReadOptions,
) -> tuple[dict[str, Codes], tuple[str, ...], dict[str, tuple[float, ...]]]:
    """The codes and the suspect zeros in columns that leave them open, and all that counts as missing."""
    given = {column.name: column.missing for column in own if column.missing is not None}
    # A code that is plain in one column stays so for the others, whatever has been said of that column.
    found = find_codes(measured, summaries) if options.codes_missing else {}
    codes = {name: each for name, each in found.items() if name not in given}
    suspects = find_zeros(
        {name: v for name, v in measured.items() if summaries[name].low == 0 and name not in found}
    )
    zeros = tuple(name for name in suspects if name not in given)
    applied = {name: each.sure for name, each in codes.items()} | given
    applied |= dict.fromkeys(zeros if options.zeros_missing else (), (0.0,))
    return codes, zeros, {name: each for name, each in applied.items() if each}


def _are_labels(column: Column, tally: Tally | None) -> bool:
    """Numbered answers such as "1. Married" are classes, and no numbers in mixed units."""
    if column.numeric or column.holds is not Holds.CLASSES or tally is None:
        return False
    return not tally.known and tally.units.total() == tally.numbers


def _doubts(
    settled: Settled, own: list[ColumnOptions], regions: set[int], labels: set[int], options: ReadOptions
) -> list[ask.Question]:
    marks = {"1.234,5": {"decimal": ","}, "1,234.5": {"decimal": "."}}
    questions = ask.about_columns(
        "How are numbers written in {}?", (own[j].name for j in settled.unsure), options, marks
    )
    mixed = [
        own[j].name
        for j, found in settled.readings.items()
        if j not in settled.values
        and j not in labels
        and not own[j].kind
        and 0 < found.words.total() < found.numbers
        if not (settled.tallies[j].padded or are_codes(settled.tallies[j], found) or is_id_name(own[j].name))
    ]
    kinds = {"Numbers": {"kind": "numbers"}, "Text": {"kind": "text"}}
    text = "Words or other units stand among the numbers in {}. Read as numbers, with those cells missing?"
    questions += ask.about_columns(text, mixed, options, kinds)
    if any("NA" in settled.tallies[j].gaps for j in settled.values):
        names = [own[j].name for j in sorted(regions) if own[j].na_is_text is None]
        meanings = {"Missing": {"na_is_text": False}, "A name": {"na_is_text": True}}
        questions += ask.about_columns("Does “NA” stand for a missing value in {}?", names, options, meanings)
    return questions


def _text_columns(
    source: Source, body: Body, positions: list[int], rows: slice
) -> dict[int, pa.ChunkedArray]:
    text = {
        j: pa.chunked_array(map(written, body.scans[j].text))[rows] for j in positions if body.scans[j].text
    }
    late = [j for j in positions if j not in text]
    return text | dict(zip(late, source.grid.text(late, rows), strict=True))


def _na_is_text(cells: pa.ChunkedArray) -> bool:
    """Whether "NA" stands among other abbreviations, such as EUR and APAC."""
    levels = set(cells[:500].to_pylist()) - {"", "NA"}
    return 2 * sum(bool(_ABBREVIATION.fullmatch(level)) for level in levels) >= max(len(levels), 1) and bool(
        pc.any(pc.equal(cells, "NA")).as_py()
    )


def _labels(cells: pa.ChunkedArray, gaps: pa.Array) -> pd.Series:
    cells = pc.utf8_trim_whitespace(cells)
    return pd.Series(strings(pc.if_else(pc.is_in(cells, gaps), None, cells)), copy=False)


def _frame(columns: dict[str, Any]) -> pd.DataFrame:
    """A few columns are not copied. Many are stacked by type, since pandas is slow on each separate one."""
    if len(columns) <= 100:
        return pd.DataFrame(columns, copy=False)
    kinds = {name: cells.dtype.kind for name, cells in columns.items()}
    parts = [
        pd.DataFrame({name: columns[name] for name, kind in kinds.items() if kind not in "if"}, copy=False)
    ]
    for wanted in "if":
        if names := [name for name, kind in kinds.items() if kind == wanted]:
            parts.append(
                pd.DataFrame(np.array([columns[name] for name in names]).T, columns=names, copy=False)
            )
    frame = pd.concat([part for part in parts if part.shape[1]], axis=1)
    return frame.reindex(columns=list(columns))


def _fits_integers(summary: Summary) -> bool:
    return summary.whole and not summary.missing and max(-summary.low, summary.high) < 2**53


def _narrowed(values: np.ndarray) -> np.ndarray:
    """Whole numbers as integers, so that a year or a class is shown without a fraction."""
    for i in range(0, len(values), 2**15):  # in place, so that a large table is not held twice
        part = values[i : i + 2**15]
        part.view(np.int64)[:] = part.astype(np.int64)
    return values.view(np.int64)
