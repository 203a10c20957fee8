"""A text file's encoding and separator, and its rows one by one."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from charset_normalizer import from_bytes

from kmeans.data.reading.options import ENCODINGS, ONE_COLUMN, SPACES, ReadError
from kmeans.data.reading.spelling import is_number

NOT_TEXT = "This is a binary file, not a table. Save the data as CSV or as an Excel workbook."
_TOKEN = re.compile(r'"((?:[^"]|"")*)"(?![^ \t])|([^ \t]+)')
_END = "\0end"


def find_encoding(data: bytes) -> str:
    # Only text beyond ASCII tells encodings apart, so show the library the first stretch that has some.
    starts = range(0, len(data), 4096)
    start = 0 if data.isascii() else next(i for i in starts if not data[i : i + 4096].isascii())
    sample = data[_boundary(data, start, -2) : _boundary(data, start + 65536, 2)]
    known = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252", "cp1256"]
    match = from_bytes(
        sample, steps=1, chunk_size=4096, cp_isolation=known, preemptive_behaviour=False
    ).best()
    if match is None:
        raise ReadError(NOT_TEXT + " If it is text, choose its encoding.")
    return match.encoding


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
    if b"\0" in data:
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
    from clevercsv import Detector  # slow to import, and workbooks do without it

    lines = [line for line in islice(lines_of(data, start), 100) if line.strip()]
    if not lines:
        return ","
    if declared := re.match(r'"?sep=([,;\t|])', lines[0], re.IGNORECASE):
        return declared[1]
    if re.match(r'\s*(<[?!a-zA-Z][^,;\t]*>|\[?\s*\{\s*("|$)|\[\s*$|%PDF)', lines[0]):
        raise ReadError("This looks like JSON, XML, HTML or PDF, not a table. Save the data as CSV.")

    body = lines[len(lines) // 2 :] if len(lines) > 20 else lines  # below any titles
    unquoted = [re.sub(r'"[^"]*"', "", line) for line in body]
    found = [mark for mark in "\t;|," if 2 * sum(mark in line for line in unquoted) >= len(body)]
    if len(found) > 1:
        sample = "".join(
            line if len(line) < 300 else re.sub(r'"[^"]*"', "q", line)[:300] + "\n" for line in body
        )
        dialect = Detector().detect(sample, delimiters=found)
        # A mark that splits the rows into clean numbers as well as the comma does is the separator.
        choice = dialect.delimiter if dialect and dialect.delimiter in found else found[0]
        found = [max(found, key=lambda mark: (_evenness(lines, mark), mark != ",", mark == choice))]
    separator = found[0] if found else ONE_COLUMN

    if (
        separator in (",", ONE_COLUMN)
        and "," not in lines[0]
        and all(is_number(s.strip()) for s in lines[1:])
    ):
        return ONE_COLUMN  # a header over numbers like 1,5 or 1 234
    return SPACES if _is_aligned(body, separator) else separator


def _evenness(lines: list[str], separator: str) -> float:
    """The share of lines with the usual number of separators, to the nearest fifth."""
    counts = Counter(re.sub(r'"[^"]*"', "", line).count(separator) for line in lines)
    return round(5 * max(n for count, n in counts.items() if count) / len(lines)) if any(counts) else 0


def _is_aligned(lines: list[str], separator: str) -> bool:
    """Whether runs of white space split the lines into numbers better than the separator does."""
    if separator != ONE_COLUMN:
        rows = [line.split(separator) for line in lines[-20:]]
        even = len({len(row) for row in rows}) == 1
        if (even or separator != "\t") and any(
            is_number(cell) for row in rows[:-1] for cell in row[1:-1][:50]
        ):
            return False
        if separator != "," and even and any(is_number(cell) for row in rows for cell in row[:50]):
            return False
    rows = list(rows_of(lines, SPACES))
    width, n = Counter(map(len, rows)).most_common(1)[0]
    rows = [row for row in rows if len(row) == width]
    numbers = min(sum(map(is_number, row[:50])) for row in rows[-3:])
    if separator == ONE_COLUMN:
        return width > 1 and any(is_number(cell) for row in rows for cell in row)
    if separator == "\t":
        return width > 1 and n == len(lines) and not any(" " in line.strip() for line in lines)
    return numbers > 1 and n >= 0.8 * len(lines)
