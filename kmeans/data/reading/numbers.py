"""Turn a column of text into numbers, one block of rows at a time, so that the text need not be kept."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kmeans.data.reading.spelling import (
    ASCII_DIGITS,
    OTHER_MARK,
    Form,
    is_missing,
    is_word,
    number_form,
)

EXACT = "e+000"  # ends a workbook's own numbers, whose point says nothing about the cells typed as text
_COMMON_GAPS = pa.array(["NA", "N/A", "NaN", "nan", "NULL", "null", "None"])
_DIGIT_LEADS = {chr(digit).encode()[:-1] for digit in ASCII_DIGITS}
_NULL = pa.scalar(None, pa.string())


@dataclass(frozen=True)
class Tally:
    """What the cells of a column hold."""

    numbers: int
    words: Counter[str]
    gaps: set[str]  # spellings of "missing"
    marks: Counter[str]  # cells that prove each decimal mark
    doubtful: set[str]  # marks seen in cells like 1.234
    grouped: bool
    units: set[str]
    too_long: bool  # mostly whole numbers with more digits than a float holds, as in some IDs

    @property
    def numeric(self) -> bool:
        """Numbers in one unit, with a few words at most, or a few stock phrases."""
        words = self.words.total()
        few = 4 * words <= self.numbers or (len(self.words) <= 3 and words < self.numbers)
        return few and not self.too_long and len({unit.lower().rstrip("s.") for unit in self.units}) <= 1

    @property
    def mark(self) -> str | None:
        return self.marks.most_common(1)[0][0] if self.marks else None


class ColumnScan:
    """Collects one column. `text` holds its blocks if it is plainly text, and is otherwise empty."""

    def __init__(self, capacity: int) -> None:
        self.text: list[pa.Array] = []
        self.padded = False  # written like 0042
        self._size = 0
        self._n_long = 0
        self._values = np.empty(capacity)
        self._kinds: dict[Form | str, int] = {"": 0}  # a form, or the text of a cell that is no number
        self._kind_of_row: list[tuple[int, np.ndarray]] = []  # (first row, kinds), for blocks that need it
        self._marks: Counter[str] = Counter()
        self._gaps: set[str] = set()

    def add(self, cells: pa.Array) -> None:
        if self.text or (self._size == 0 and _is_text(cells)):
            self.text.append(cells)
            return
        values = self._plain(cells)
        self._values[self._size : self._size + len(cells)] = (
            self._spelled(cells) if values is None else values
        )
        self._size += len(cells)

    def tally(self, n_rows: int) -> Tally:
        counts = np.zeros(len(self._kinds), dtype=np.int64)
        for start, kinds in self._kind_of_row:
            counts += np.bincount(kinds[: max(n_rows - start, 0)], minlength=len(counts))
        seen = {kind: n for kind, n in zip(self._kinds, counts.tolist(), strict=True) if n and kind}
        forms = [kind for kind in seen if isinstance(kind, Form)]
        others = {kind: n for kind, n in seen.items() if isinstance(kind, str)}
        marks = self._marks.copy()
        for form in forms:
            if form.mark and not form.doubtful:
                marks[form.mark] += seen[form]
        return Tally(
            numbers=n_rows - int(np.count_nonzero(np.isnan(self._values[:n_rows]))),
            words=Counter({word: n for word, n in others.items() if not is_missing(word)}),
            gaps=self._gaps | set(filter(is_missing, others)),
            marks=marks,
            doubtful={form.mark for form in forms if form.doubtful},
            grouped=any(form.grouped for form in forms),
            units={form.unit for form in forms if form.unit},
            too_long=2 * self._n_long > n_rows,
        )

    def values(self, n_rows: int, decimal: str) -> np.ndarray:
        values = self._values[:n_rows]
        grouping = OTHER_MARK[decimal]
        thousands = np.array([isinstance(k, Form) and k.doubtful and k.mark == grouping for k in self._kinds])
        if thousands.any():
            values = values.copy()
            for start, kinds in self._kind_of_row:
                block = values[start : start + len(kinds)]
                rows = thousands[kinds[: len(block)]]
                block[rows] = np.rint(block[rows] * 1000)
        return values

    def _kind(self, kind: Form | str) -> int:
        return self._kinds.setdefault(kind, len(self._kinds))

    def _keep(self, kinds: np.ndarray) -> None:
        self._kind_of_row.append((self._size, kinds.astype(np.min_scalar_type(len(self._kinds)))))

    def _plain(self, cells: pa.Array) -> np.ndarray | None:
        """The values of a block that holds only bare numbers and gaps, which Arrow converts directly."""
        data, offsets = _unpack(cells)
        gaps = []
        if b"N" in data or b"n" in data:
            is_gap = pc.is_in(cells, _COMMON_GAPS)
            gaps = cells.filter(is_gap).unique().to_pylist()
            cells = pc.if_else(is_gap, _NULL, cells)
            data, offsets = _unpack(cells)
        mark = "," if b"," in data else "." if b"." in data else ""
        if mark == ",":
            if b"." in data:
                return None
            data = data.replace(b",", b".")
            cells = _pack(data, offsets, cells.is_valid())
        try:
            if len(cells) > 1_000:
                cells[:8].cast(pa.float64())  # a cast that fails is slow, so fail on few cells
            values = cells.cast(pa.float64()).to_numpy(zero_copy_only=False)
        except pa.ArrowInvalid:
            return None
        if np.count_nonzero(np.isfinite(values)) + cells.null_count < len(cells):
            return None
        self._gaps.update(gaps)
        if not mark and data:
            lengths = np.diff(offsets)
            if self._size == 0:
                firsts = np.frombuffer(data, np.uint8)[offsets[:-1][lengths >= 4]]
                self.padded = bool((firsts == ord("0")).any())
            self._n_long += int(np.count_nonzero(lengths >= 16))
        elif mark and not (b"e" in data and EXACT.encode() in data):
            self._weigh(mark, np.frombuffer(data, np.uint8), offsets, values)
        return values

    def _weigh(self, mark: str, data: np.ndarray, offsets: np.ndarray, values: np.ndarray) -> None:
        """Count a plain block as proof of its mark, unless every mark in it could group thousands."""
        if not self._marks[mark]:
            size = np.abs(values)
            three_places = (np.diff(offsets) > 4) & (data.take(offsets[1:] - 4, mode="clip") == ord("."))
            doubtful = three_places & (size >= 1) & (size < 1000)
            if np.count_nonzero(doubtful) == np.count_nonzero(data == ord(".")):
                self._keep(doubtful * self._kind(Form(mark=mark, doubtful=True)))
                return
        self._marks[mark] += len(values)

    def _spelled(self, cells: pa.Array) -> np.ndarray:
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
        forms = [number_form(shape) for shape in shapes.dictionary.to_pylist()]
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
        rest = ~np.isfinite(values)
        words = cells.filter(pa.array(rest)).dictionary_encode()
        word_kinds = np.array([self._kind(word.strip()) for word in words.dictionary.to_pylist()], dtype=int)
        kinds[rest] = word_kinds[words.indices.to_numpy()]
        values[rest] = np.nan
        self._keep(kinds)
        return values


def _is_text(cells: pa.Array) -> bool:
    if not any(is_word(cell) for cell in cells[:4].to_pylist() if cell):
        return False
    sample = cells.take(np.arange(0, len(cells), 1 + len(cells) // 64)).drop_null().to_pylist()
    return len(sample) >= 8 and all(map(is_word, sample))


def _unpack(cells: pa.Array) -> tuple[bytes, np.ndarray]:
    """A string array as its cells' bytes, end to end, and the n + 1 offsets into them."""
    _, offsets, data = cells.buffers()
    bounds = np.frombuffer(offsets, np.int32, len(cells) + 1, 4 * cells.offset)
    return data[int(bounds[0]) : int(bounds[-1])].to_pybytes() if data else b"", bounds - bounds[0]


def _pack(data: bytes | np.ndarray, offsets: np.ndarray, valid: pa.Array | None = None) -> pa.Array:
    bitmap = None if valid is None else pc.and_(valid, valid).buffers()[1]  # the copy starts at bit 0
    buffers = [bitmap, pa.py_buffer(offsets.astype(np.int32)), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.string(), len(offsets) - 1, buffers)
