"""A text file's encoding and separator, and its rows one by one."""

import codecs
import csv
import io
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np
from charset_normalizer import from_bytes

from kmeans.data.reading.options import ENCODINGS, ONE_COLUMN, SPACES, ReadError
from kmeans.data.reading.spelling import is_number

NOT_TEXT = "This is a binary file, not a table. Save the data as CSV or as an Excel workbook."
_TOKEN = re.compile(r'"((?:[^"]|"")*)"(?![^ \t])|([^ \t]+)')
_UNPRINTABLE = re.compile(rb"[\x01-\x08\x0e-\x19\xee]")  # control and private-use characters
_END = "\0end"


def find_encoding(data: bytes) -> str:
    # Only text beyond ASCII tells encodings apart, so show the library the first stretch that has some.
    starts = range(0, len(data), 4096)
    start = 0 if data.isascii() else next(i for i in starts if not data[i : i + 4096].isascii())
    sample = data[_boundary(data, start, -2) : _boundary(data, start + 65536, 2)]
    known = ["utf_16", "utf_16_le", "utf_16_be"] if b"\0" in sample else ["utf_8", "cp1252", "cp1256"]
    # Tables are full of symbols, which the library scores as noise, so no score rules an encoding out.
    matches = from_bytes(
        sample, steps=1, chunk_size=4096, threshold=math.inf, cp_isolation=known, preemptive_behaviour=False
    )
    encodings = [match.encoding for match in matches]  # best first
    if not encodings:
        raise ReadError(NOT_TEXT)
    return "utf_8" if "utf_8" in encodings else encodings[0]


def _boundary(data: bytes, position: int, step: int) -> int:
    """A nearby even position that splits no character."""
    for _ in range(2048):
        if position <= 0 or data[position - 1 : position + 1].isascii():
            break
        position += step
    return position


def wrong_encoding(encoding: str) -> ReadError:
    return ReadError(f"The file is not valid {ENCODINGS.get(encoding, encoding)}. Choose another encoding.")


def to_utf8(data: bytes, encoding: str) -> bytes:
    """The same object if it is UTF-8 already. Other text is converted a piece at a time."""
    try:
        pieces = codecs.iterdecode((data[i : i + 2**20] for i in range(0, len(data), 2**20)), encoding)
        if codecs.lookup(encoding).name != "utf-8":
            data = b"".join(piece.encode() for piece in pieces)
        elif not data.isascii():
            for _ in pieces:
                pass
    except (UnicodeError, LookupError) as error:
        raise wrong_encoding(encoding) from error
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
    raise ReadError("A quotation mark is opened and never closed, or a cell is far too long.")


def _tightened(lines: Iterable[str], separator: str) -> Iterator[str]:
    """Lines without a space between a separator and an opening quote, then a marker for the end."""
    loose = re.compile(rf'("[^"]*")|({re.escape(separator)}) +("[^"]*")')
    for line in lines:
        yield loose.sub(r"\1\2\3", line) if separator + ' "' in line else line
    yield _END


def find_separator(data: bytes, start: int) -> str:
    lines = [line for line in islice(lines_of(data, start), 100) if line.strip()]
    if not lines:
        return ","
    if declared := re.match(r'"?sep=([,;\t|])', lines[0], re.IGNORECASE):
        return declared[1]
    if re.match(r'\s*(<[?!a-zA-Z][^,;\t]*>|\[?\s*\{\s*("|$)|\[\s*$|%PDF)', lines[0]):
        raise ReadError("This looks like JSON, XML, HTML or PDF, not a table. Save the data as CSV.")

    uneven = " " not in lines[0] or len({line.count(" ") for line in lines}) > 1
    if "," not in lines[0] and uneven and lines[1:] and all(is_number(line.strip()) for line in lines[1:]):
        return ONE_COLUMN  # a header over numbers like 1,5 or 1 234

    # Quoted cells hide their separators, and the start of a line says as much as all of it.
    lines = [re.sub(r'"[^"]*"', _placeholder, line[:20_000].rstrip("\r\n")) for line in lines]
    body = lines[len(lines) // 2 :] if len(lines) > 20 else lines  # below any titles
    scores = {
        mark: _score(lines, body, mark) for mark in "\t;|," if 2 * sum(mark in s for s in body) >= len(body)
    }
    best = [mark for mark, score in scores.items() if score == max(scores.values())] or [ONE_COLUMN]
    separator = best[0]
    if len(best) > 1:
        from clevercsv import Detector  # slow to import, and seldom needed

        dialect = Detector().detect("\n".join(line[:300] for line in body), delimiters=best)
        separator = dialect.delimiter if dialect and dialect.delimiter in best else separator
    return SPACES if _is_aligned(body, separator) else separator


def _placeholder(quoted: re.Match[str]) -> str:
    return "0" if is_number(quoted[0][1:-1]) else "q"


def _has_numbers(lines: list[str], separator: str) -> bool:
    return any(is_number(cell) for line in lines for cell in line.split(separator, 50)[:50])


def _score(lines: list[str], body: list[str], mark: str) -> tuple[bool, int, bool]:
    """A separator sets numbers apart, occurs equally often in most lines, and is not just inside numbers."""
    counts = Counter(line.count(mark) for line in lines)
    evenness = round(5 * max(n for count, n in counts.items() if count) / len(lines))
    between_digits = mark == "," and not any(re.search(r"(?<!\d),|,(?!\d)", line) for line in lines)
    return _has_numbers(body, mark), evenness, not between_digits


def _is_aligned(lines: list[str], separator: str) -> bool:
    """Whether runs of white space split the lines into numbers better than the separator does."""
    rows = list(rows_of((line[:2_000] for line in lines), SPACES))
    width, n_even = Counter(map(len, rows)).most_common(1)[0]
    numbers = max(sum(map(is_number, row[:50])) for row in [row for row in rows if len(row) == width][-3:])
    if width < 2 or not numbers:
        return False
    if separator == ONE_COLUMN:
        return True
    if not _has_numbers(lines, separator):
        return n_even >= 0.8 * len(lines)
    if separator == "\t":  # tabs that are doubled, or mixed with spaces
        uneven = len({line.count("\t") for line in lines}) > 1
        return uneven and n_even == len(lines) and (numbers == width or not any(" " in s for s in lines))
    # Commas that only ever stand inside numbers are decimal commas.
    cells = [cell for row in rows[-5:] for cell in row if "," in cell]
    return separator == "," and numbers > 1 and n_even >= 0.8 * len(lines) and all(map(is_number, cells))


def count_byte(data: bytes, byte: bytes, start: int = 0) -> int:
    """Like bytes.count, several times faster."""
    if data.find(byte, start) < 0:
        return 0
    array = np.frombuffer(data, np.uint8)
    return sum(int(np.count_nonzero(array[i : i + 2**18] == byte[0])) for i in range(start, len(data), 2**18))
