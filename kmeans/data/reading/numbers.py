"""Turn a column of text into numbers, one block of rows at a time, so that the text need not be kept."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kmeans.data.reading.grid import Block, Stored
from kmeans.data.reading.spelling import (
    ASCII_DIGITS,
    OTHER_MARK,
    Form,
    form_of,
    is_missing,
    is_word,
    number_form,
)

_COMMON_GAPS = pa.array(["NA", "N/A", "NaN", "nan", "NULL", "null", "None"])
_DIGIT_LEADS = {chr(digit).encode()[:-1] for digit in ASCII_DIGITS}
_NULL = pa.scalar(None, pa.string())
_NOTHING: Counter[str] = Counter()


class Tally(NamedTuple):
    """What the cells of a column hold."""

    numbers: int
    marks: Counter[str]  # cells that prove each decimal mark
    gaps: Collection[str]  # spellings of "missing"
    too_long: bool  # mostly whole numbers with more digits than a float holds, as in some IDs
    padded: bool  # whole numbers written like 0042
    words: Counter[str] = _NOTHING
    units: Counter[str] = _NOTHING
    known: frozenset[str] = frozenset()  # those of them that are surely units
    footnotes: frozenset[str] = frozenset()
    doubtful: frozenset[str] = frozenset()  # marks seen in cells like 1.234
    grouped: bool = False

    @property
    def mark(self) -> str | None:
        return max(self.marks, key=self.marks.__getitem__) if self.marks else None


class ColumnScan:
    """Collects one column. `text` holds its blocks if it is plainly text, and is otherwise empty."""

    def __init__(self, capacity: int, kind: str | None) -> None:
        self.text: list[pa.Array] = []
        self.kind = kind
        self.plain = kind != "text"  # so far, bare numbers and gaps
        self._size = self._n_long = self._n_padded = 0
        self._values = np.empty(capacity)
        self._kinds: dict[Form | str, int] = {"": 0}  # a form, or the text of a cell that is no number
        self._kind_of_row: list[tuple[int, np.ndarray]] = []  # (first row, kinds), for blocks that need it
        self._marks: Counter[str] = Counter()
        self._gaps: set[str] = set()

    def add(self, cells: pa.Array, stored: np.ndarray | None) -> None:
        """`stored` marks a workbook's own numbers, whose point says nothing about the cells typed as text."""
        if self.text or self.kind == "text" or (self._size == 0 and not self.kind and _is_text(cells)):
            self.text.append(cells)
            self.plain = False
        elif not _add_plain([self], [cells], None if stored is None else stored[None]):
            self.plain = False
            self._append(self._spelled(cells, stored))

    def tally(self, rows: slice) -> Tally:
        n_rows = rows.stop - rows.start
        numbers = n_rows - int(np.count_nonzero(np.isnan(self._values[rows])))
        tally = Tally(
            numbers,
            self._marks,
            self._gaps,
            2 * self._n_long > n_rows,
            self._n_padded > 0 and not self._marks,
        )
        if not self._kind_of_row:
            return tally
        counts = np.zeros(len(self._kinds), dtype=np.int64)
        for _, kinds in self._kinds_in(rows):
            counts += np.bincount(kinds, minlength=len(counts))
        seen = {kind: n for kind, n in zip(self._kinds, counts.tolist(), strict=True) if n and kind}
        forms = [kind for kind in seen if isinstance(kind, Form)]
        others = {kind: n for kind, n in seen.items() if isinstance(kind, str)}
        marks, units = self._marks.copy(), Counter[str]()
        for form in forms:
            if form.mark and not form.doubtful:
                marks[form.mark] += seen[form]
            if form.unit:
                units[form.unit] += seen[form]
        return tally._replace(
            marks=marks,
            gaps=self._gaps | set(filter(is_missing, others)),
            padded=tally.padded and not any(form.mark or (form.unit and form.known) for form in forms),
            words=Counter({word: n for word, n in others.items() if not is_missing(word)}),
            units=units,
            known=frozenset(form.unit for form in forms if form.unit and form.known),
            footnotes=frozenset(form.footnote for form in forms if form.footnote),
            doubtful=frozenset(form.mark for form in forms if form.doubtful),
            grouped=any(form.grouped for form in forms),
        )

    def values(self, rows: slice, decimal: str, strangers: Collection[str] = ()) -> np.ndarray:
        """The numbers, but for those in one of the units in `strangers`."""
        values, factors = self._values[rows], [1.0] * len(self._kinds)
        for kind, i in self._kinds.items():
            if isinstance(kind, Form):
                thousands = kind.doubtful and kind.mark == OTHER_MARK[decimal]
                factors[i] = np.nan if kind.unit in strangers else 1000 if thousands else 1
        if factors.count(1) < len(factors):
            values = values.copy()
            for start, kinds in self._kinds_in(rows):
                block, factor = values[start : start + len(kinds)], np.array(factors)[kinds]
                block[factor != 1] = np.rint(block * factor)[factor != 1]
        return values

    def _kinds_in(self, rows: slice) -> list[tuple[int, np.ndarray]]:
        return [
            (max(start - rows.start, 0), kinds[max(rows.start - start, 0) : max(rows.stop - start, 0)])
            for start, kinds in self._kind_of_row
        ]

    def _append(self, values: np.ndarray) -> None:
        self._values[self._size : self._size + len(values)] = values
        self._size += len(values)

    def _kind(self, kind: Form | str) -> int:
        return self._kinds.setdefault(kind, len(self._kinds))

    def _keep(self, kinds: np.ndarray) -> None:
        self._kind_of_row.append((self._size, kinds.astype(np.min_scalar_type(len(self._kinds)))))

    def _spelled(self, cells: pa.Array, stored: np.ndarray | None) -> np.ndarray:
        """The values of any block.

        With its digits masked, a column has few distinct shapes. Each shape is parsed once, and its template
        then picks out the bytes of the plain number from all the cells of that shape.
        """
        cells = cells.fill_null("")
        data, offsets = _unpack(cells)
        if not data.isascii() and any(lead in data for lead in _DIGIT_LEADS):
            for foreign, familiar in ASCII_DIGITS.items():
                cells = pc.replace_substring(cells, chr(foreign), chr(familiar))
            data, offsets = _unpack(cells)
        raw = np.frombuffer(data, np.uint8)
        digit = (raw >= ord("0")) & (raw <= ord("9"))
        leading = np.concatenate([[True], ~digit])
        leading[offsets] = True
        masked = np.where(digit & ~(leading[:-1] & (raw == ord("0"))), np.uint8(ord("2")), raw)
        shapes = _pack(masked, offsets).dictionary_encode()
        shape_of_row = shapes.indices.to_numpy()
        spellings = shapes.dictionary.to_pylist()
        forms = [number_form(shape) for shape in spellings]
        self._n_padded += any(
            shape.strip().isdigit() and shape.strip().startswith("02") for shape in spellings
        )
        is_number = np.array([form is not None for form in forms])[shape_of_row]

        templates = [
            form.template if form else " " * size
            for form, size in zip(forms, pc.binary_length(shapes.dictionary).to_pylist(), strict=True)
        ]
        template = np.frombuffer(_unpack(pa.array(templates).take(shapes.indices))[0], np.uint8)
        lengths = np.array([len(text) - text.count(" ") for text in templates])[shape_of_row]
        plain = np.where(digit, raw, template)[template != ord(" ")]
        numbers = _pack(plain, np.append(0, lengths.cumsum()), pa.array(is_number)).cast(pa.float64())
        signs = np.array([-1.0 if form and form.negative else 1.0 for form in forms])
        values = numbers.to_numpy(zero_copy_only=False) * signs[shape_of_row]

        kinds = np.array([self._kind(form._replace(template="")) if form else 0 for form in forms])[
            shape_of_row
        ]
        if stored is not None:
            kinds[stored] = 0
        rest = ~np.isfinite(values)
        words = cells.filter(pa.array(rest)).dictionary_encode()
        word_kinds = np.array([self._kind(word.strip()) for word in words.dictionary.to_pylist()], dtype=int)
        kinds[rest] = word_kinds[words.indices.to_numpy()]
        values[rest] = np.nan
        self._keep(kinds)
        return values


def add_block(scans: Sequence[ColumnScan], block: Block) -> None:
    """Short columns of bare numbers are converted many at a time, since each call has its cost."""
    columns, stored = block.cells.columns, None if block.types is None else block.types.T == Stored.NUMBER
    step = 2**14 // len(block.cells) + 1
    plain = [j for j, scan in enumerate(scans) if scan.plain] if step > 4 else []
    done: set[int] = set()
    for i in range(0, len(plain), step):
        batch = plain[i : i + step]
        if _add_plain(
            [scans[j] for j in batch], [columns[j] for j in batch], None if stored is None else stored[batch]
        ):
            done.update(batch)
    for j, scan in enumerate(scans):
        if j not in done:
            scan.add(columns[j], None if stored is None else stored[j])


def _add_plain(scans: list[ColumnScan], columns: list[pa.Array], stored: np.ndarray | None) -> bool:
    """Adds the columns if they hold only bare numbers and gaps, which Arrow converts directly."""
    cells = written = pa.concat_arrays(columns) if len(columns) > 1 else columns[0]
    data, offsets = _unpack(cells)
    if gappy := b"N" in data or b"n" in data:
        cells = pc.if_else(pc.is_in(cells, _COMMON_GAPS), _NULL, cells)
        data, offsets = _unpack(cells)
    mark = "," if b"," in data else "."
    if mark == ",":
        if b"." in data:
            return False
        data = data.replace(b",", b".")
        cells = _pack(data, offsets, cells.is_valid())
    try:
        if len(cells) > 1_000:
            cells[:8].cast(pa.float64())  # a cast that fails is slow, so fail on few cells
        values = cells.cast(pa.float64()).to_numpy(zero_copy_only=False).reshape(len(scans), -1)
    except pa.ArrowInvalid:
        return False
    finite = np.isfinite(values)
    if np.count_nonzero(finite) + cells.null_count < len(cells):
        return False
    if stored is not None and stored.any() and (finite & ~stored).any():
        return False
    if gappy:
        for gap in set(written.filter(cells.is_null()).unique().drop_null().to_pylist()):
            found = pc.equal(written, gap).fill_null(False).to_numpy(zero_copy_only=False)
            for i in np.flatnonzero(found.reshape(values.shape).any(axis=1)):
                scans[i]._gaps.add(gap)
    if data and (stored is None or not stored.any()):
        _weigh(scans, mark, data, offsets, values)
    for scan, column in zip(scans, values, strict=True):
        scan._append(column)
    return True


def _weigh(scans: list[ColumnScan], mark: str, data: bytes, offsets: np.ndarray, values: np.ndarray) -> None:
    """Counts a plain column as proof of its mark, unless every mark in it could group thousands."""
    n, raw = values.shape[1], np.frombuffer(data, np.uint8)
    bounds = offsets[::n].tolist()
    marked = [data.find(b".", start, end) >= 0 for start, end in pairwise(bounds)]
    if all(marked) and all(scan._marks[mark] for scan in scans):
        for scan in scans:
            scan._marks[mark] += n
        return
    lengths = np.diff(offsets).reshape(values.shape)
    if not all(marked):
        n_padded = (
            (lengths > 1) & (raw.take(offsets[:-1], mode="clip") == ord("0")).reshape(values.shape)
        ).sum(axis=1)
        for i, n_long in enumerate((lengths >= 16).sum(axis=1).tolist()):
            if not marked[i]:
                scans[i]._n_long += n_long
                scans[i]._n_padded += int(n_padded[i])
    doubtful = None
    for i, scan in enumerate(scans):
        if marked[i] and not scan._marks.get(mark):
            if doubtful is None:
                three_places = (raw.take(offsets[1:] - 4, mode="clip") == ord(".")).reshape(values.shape)
                doubtful = three_places & (lengths > 4) & (np.abs(values) >= 1) & (np.abs(values) < 1000)
            if (n_doubtful := np.count_nonzero(doubtful[i])) and n_doubtful == data.count(
                b".", bounds[i], bounds[i + 1]
            ):
                scan._keep(doubtful[i] * scan._kind(Form(mark=mark, doubtful=True)))
                continue
        if marked[i]:
            scan._marks[mark] = scan._marks.get(mark, 0) + n


def _is_text(cells: pa.Array) -> bool:
    if not any(is_word(cell) for cell in cells[:4].to_pylist() if cell):
        return False
    sample = cells.take(np.arange(0, len(cells), 1 + len(cells) // 64)).drop_null().to_pylist()
    if len(sample) < 8 or not all(map(is_word, sample)):
        return False
    units = Counter(form.unit for form in map(form_of, sample) if form)
    return 2 * max(units.values(), default=0) < len(sample)


def _unpack(cells: pa.Array) -> tuple[bytes, np.ndarray]:
    """A string array as its cells' bytes, end to end, and the n + 1 offsets into them."""
    _, offsets, data = cells.buffers()
    bounds = np.frombuffer(offsets, np.int32, len(cells) + 1, 4 * cells.offset)
    return data[int(bounds[0]) : int(bounds[-1])].to_pybytes() if data else b"", bounds - bounds[0]


def _pack(data: bytes | np.ndarray, offsets: np.ndarray, valid: pa.Array | None = None) -> pa.Array:
    bitmap = None if valid is None else pc.and_(valid, valid).buffers()[1]  # the copy starts at bit 0
    buffers = [bitmap, pa.py_buffer(offsets.astype(np.int32)), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.string(), len(offsets) - 1, buffers)
