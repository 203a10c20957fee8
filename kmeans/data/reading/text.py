"""A text file's encoding and separator, and its rows one by one."""

import codecs
import csv
import io
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

import numpy as np
from charset_normalizer import from_bytes

from kmeans.data.reading.options import CODE_PAGES, ENCODINGS, MAX_BYTES, ONE_COLUMN, SPACES, ReadError
from kmeans.data.reading.spelling import form_of, is_number

NOT_TEXT = "This is a binary file, not a table. Save the data as CSV or as an Excel workbook."
_TOKEN = re.compile(r'"((?:[^"]|"")*)"(?![^ \t])|([^ \t]+)')
_UNPRINTABLE = re.compile(rb"[\x01-\x08\x0e-\x19\xee]")  # control and private-use characters
_RARE = "\t;|"  # unlike commas and spaces, these seldom stand inside a number or a name
_END = "\0end"
_CELL = re.compile(rb'[^\x00-\x1f,;"]{1,200}')
_MARKUP = re.compile(r'\s*(<[?!]|<[a-z][^,;\t|]*>\s*$|<(?i:html|table)\b|\[?\s*\{\s*("|$)|\[\s*$|%PDF)')

csv.field_size_limit(MAX_BYTES)


def unicode_encoding(data: bytes) -> str | None:
    """The kind of Unicode that a file is in, if any."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf_16"
    if 10 * (start := data[:4096]).count(0) > len(start):  # half of each digit and separator
        return "utf_16_le" if start[1::2].count(0) > start[::2].count(0) else "utf_16_be"
    return "utf_8" if data.isascii() or data.startswith(codecs.BOM_UTF8) or _decodes(data, "utf_8") else None


def code_pages(data: bytes) -> dict[str, str]:
    """A few of the file's words in each encoding that it could be in. The first is only a guess."""
    blocks = (data[i : i + 2**14] for i in range(0, len(data), 2**14))
    lines = (
        line
        for block in blocks
        if not block.isascii()
        for line in block.splitlines()[: -1 if len(block) == 2**14 else None]
    )
    found = (cell.strip() for line in lines for cell in _CELL.findall(line) if not cell.isascii())
    cells = list(dict.fromkeys(islice(found, 500)))
    words = [word for cell in cells for word in re.findall(rb"[A-Za-z\x80-\xff][@-~\x80-\xff]+", cell)]
    matches = from_bytes(
        b" ".join(words[:200]), threshold=math.inf, cp_isolation=list(CODE_PAGES), preemptive_behaviour=False
    )
    noise = {name: round(match.chaos, 1) for match in matches for name in match.could_be_from_charset}
    readings = {}
    for name in sorted(CODE_PAGES, key=lambda name: noise.get(name, math.inf)):
        if _decodes(data, name):
            readings[name] = [cell.decode(name, "ignore") for cell in cells]
    if not readings:
        raise ReadError(NOT_TEXT)
    return _told_apart(readings)


def _told_apart(readings: dict[str, list[str]]) -> dict[str, str]:
    """Shows the cells on which the encodings differ most, and of encodings that agree, only the first."""
    distinct = {tuple(cells): name for name, cells in reversed(readings.items())}
    variety = [len(set(cell)) for cell in zip(*distinct, strict=True)]
    shown = sorted(sorted(range(len(variety)), key=lambda i: -variety[i])[:3])
    return {
        name: ", ".join(_excerpt(cells[i]) for i in shown) or CODE_PAGES[name]
        for name, cells in readings.items()
        if name in distinct.values()
    }


def _excerpt(cell: str) -> str:
    first = next((i for i, letter in enumerate(cell) if not letter.isascii()), 0)
    return cell if len(cell) <= 20 else cell[max(0, first - 8) :][:20]


def _pieces(data: bytes, encoding: str) -> Iterator[str]:
    return codecs.iterdecode((data[i : i + 2**20] for i in range(0, len(data), 2**20)), encoding)


def _decodes(data: bytes, encoding: str) -> bool:
    try:
        return all(_pieces(data, encoding))
    except UnicodeError:
        return False


def to_utf8(data: bytes, encoding: str) -> bytes:
    """The same object if it is UTF-8 already. Other text is converted a piece at a time."""
    try:
        if codecs.lookup(encoding).name != "utf-8":
            "".encode(encoding)  # refuses codecs that are not for text
            data = b"".join(piece.encode() for piece in _pieces(data, encoding))
        elif not data.isascii():
            all(_pieces(data, encoding))
    except (ValueError, LookupError) as error:
        if b"\0\0" in data[:4096]:
            raise ReadError(NOT_TEXT) from error
        name = ENCODINGS.get(encoding, encoding)
        raise ReadError(f"The file is not valid {name}. Choose another encoding.") from error
    if b"\0" in data or len(_UNPRINTABLE.findall(data[:4096])) > min(len(data), 4096) / 50 + 1:
        raise ReadError(NOT_TEXT)
    return data


def lines_of(data: bytes, start: int = 0) -> Iterator[str]:
    stream = io.BytesIO(data)
    stream.seek(start)
    return io.TextIOWrapper(stream, encoding="utf-8", newline="")


def rows_of(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    if separator == SPACES:
        for line in lines:
            yield [quoted.replace('""', '"') or bare for quoted, bare in _TOKEN.findall(line.rstrip("\r\n"))]
        return
    reader = csv.reader(
        _tightened(lines, separator), delimiter="\x1f" if separator == ONE_COLUMN else separator
    )
    try:
        for row in reader:
            if row == [_END]:
                return
            if row and row[-1].endswith(_END):
                break
            yield row
    except csv.Error:
        pass
    raise ReadError("A quotation mark is opened and never closed.")


def _tightened(lines: Iterable[str], separator: str) -> Iterator[str]:
    """Lines without a space between a separator and an opening quote, then a marker for the end."""
    loose = re.compile(rf'("[^"]*")|({re.escape(separator)}) +("[^"]*")')
    for line in lines:
        yield loose.sub(r"\1\2\3", line) if separator + ' "' in line else line
    yield _END


def find_separator(data: bytes, start: int) -> str:
    """The separator under which the first rows look most like a table. Of equals, the rarest in prose."""
    lines: list[str] = []
    size = 0
    for line in islice(filter(str.strip, lines_of(data, start)), 150):
        lines.append(line)
        if (size := size + len(line)) > 2**16 and len(lines) > 5:
            break
    if not lines:
        return ","
    if declared := re.match(r'"?sep=([,;\t|])', lines[0], re.IGNORECASE):
        return declared[1]
    if _MARKUP.match(lines[0][:1000]):
        raise ReadError("This looks like JSON, XML, HTML or PDF, not a table. Save the data as CSV.")
    text = "".join(lines)
    candidates = [mark for mark in "\t;|," if mark in text] + [SPACES] * (" " in text or "\t" in text)
    return max([*candidates, ONE_COLUMN], key=lambda separator: _tidiness(lines, separator))


def _tidiness(lines: list[str], separator: str) -> tuple[float, ...]:
    """Whether numbers stand apart, whether a header fits, how even the rows are, and how much is numbers."""
    rows: list[list[str]] = []
    with suppress(ReadError):  # the sample may end inside a quoted cell
        rows.extend(rows_of(lines, separator))
    if not rows:
        return ()
    width = Counter(map(len, rows[len(rows) // 2 :])).most_common(1)[0][0]
    if width == 1 and separator != ONE_COLUMN:
        return ()

    def has_number(row: list[str]) -> bool:
        return len(row) == width and any(map(form_of, row[:30] + row[30:][-30:]))

    top = next((i for i, row in enumerate(rows) if has_number(row)), None)
    full = [row for row in rows if len(row) == width]
    judged = full[:: 1 + len(full) // 6]
    if top is None or (
        2 * sum(map(has_number, judged)) < len(judged) and (width == 1 or len(full) < 0.9 * len(rows))
    ):
        return False, width > 1, len(full) / len(rows)
    fitting = (width, width + 1, width - 1 if width > 2 else width)  # R leaves out the cell over row names
    numbers = sum(len(cell) + 1 for row in judged for cell in row[:30] if is_number(cell))
    return (
        True,
        not top or any(len(row) in fitting for row in rows[:top]) or separator in _RARE,
        sum(len(row) == width for row in rows[top:]) / len(rows[top:]),
        separator in _RARE,
        numbers / sum(len(cell) + 1 for row in judged for cell in row[:30]),
    )


def count_rows(data: bytes) -> int:
    """The lines that end outside quotation marks."""
    array, end = np.frombuffer(data, np.uint8), ord("\n" if b"\n" in data else "\r")
    count, quoted = 1, False
    for i in range(0, len(data), 2**20):
        inside = np.logical_xor.accumulate(array[i : i + 2**20] == ord('"')) ^ quoted
        count, quoted = count + int(np.count_nonzero(array[i : i + 2**20][~inside] == end)), inside[-1]
    return count


def count_byte(data: bytes, byte: bytes, start: int = 0) -> int:
    """Like bytes.count, several times faster."""
    if data.find(byte, start) < 0:
        return 0
    array = np.frombuffer(data, np.uint8)
    return sum(int(np.count_nonzero(array[i : i + 2**18] == byte[0])) for i in range(start, len(data), 2**18))
