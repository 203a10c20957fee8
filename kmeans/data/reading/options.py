"""The reader's choices, its limits and its error."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from math import isfinite
from typing import Any, Literal

from kmeans.errors import InputError

MAX_BYTES = 200 * 2**20
MAX_UNPACKED_BYTES = 500 * 2**20
MAX_ROWS = 2_000_000
MAX_COLUMNS = 2_000

SPACES = " "
ONE_COLUMN = "none"
SEPARATORS = {
    ",": "Comma",
    ";": "Semicolon",
    "\t": "Tab",
    "|": "Vertical bar",
    SPACES: "Runs of spaces or tabs",
    ONE_COLUMN: "None (one column)",
}
CODE_PAGES = {
    "cp1252": "Western European (Windows-1252)",
    "cp1256": "Arabic and Persian (Windows-1256)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1257": "Baltic (Windows-1257)",
    "cp874": "Thai (Windows-874)",
    "mac_roman": "Western European (Mac)",
    "cp932": "Japanese (Shift JIS)",
    "gb18030": "Simplified Chinese (GB 18030)",
    "cp950": "Traditional Chinese (Big5)",
    "cp949": "Korean (Windows-949)",
}
ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "utf_16_le": "UTF-16, little-endian",
    "utf_16_be": "UTF-16, big-endian",
    **CODE_PAGES,
}


class ReadError(InputError):
    """A file cannot be read as a table. The message names the cause, in plain text."""


@dataclass(frozen=True)
class ColumnOptions:
    """How to read one column. None means "work it out"."""

    name: str
    kind: Literal["numbers", "text"] | None = None
    missing: tuple[float, ...] | None = None  # the numbers that stand for a gap
    decimal: str | None = None
    unit: str | None = None  # a number in another unit is a gap; "" allows only signs such as $ and %
    na_is_text: bool | None = None  # as where NA is North America

    def __post_init__(self) -> None:
        _check_decimal(self.decimal)
        if self.kind not in (None, "numbers", "text"):
            raise ReadError(f"A column is read as numbers or as text, not as {self.kind!r}.")
        if self.missing is not None:
            if not all(isinstance(code, int | float) and isfinite(code) for code in self.missing):
                raise ReadError(f"The codes for a missing value must be numbers, not {self.missing!r}.")
            object.__setattr__(self, "missing", tuple(map(float, self.missing)))


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. None means "work it out"."""

    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    skip_rows: int | None = None  # lines above the header, empty ones included
    header: bool | None = None
    units_row: bool | None = None
    footer_rows: int | None = None  # total rows and notes at the foot, empty ones not included
    decimal: str | None = None
    codes_missing: bool = True
    zeros_missing: bool = False
    header_rows: int | None = None  # how many rows are joined into the names
    total_first: bool | None = None  # the first row below the header is a total
    columns: tuple[ColumnOptions, ...] = ()

    def __post_init__(self) -> None:
        _check_decimal(self.decimal)
        object.__setattr__(self, "columns", tuple(self.columns))
        if self.header_rows is not None and self.header_rows < 1:
            raise ReadError("A header has at least one row.")
        separator = self.separator or ","
        if separator not in SEPARATORS and not (len(separator.encode()) == 1 and separator not in '"\r\n\0'):
            raise ReadError(f"{separator!r} cannot be a separator.")
        if not all(0 <= (n or 0) <= MAX_ROWS for n in (self.skip_rows, self.footer_rows)):
            raise ReadError(f"The number of rows to leave out cannot be negative, or over {MAX_ROWS:,}.")

    def with_column(self, name: str, **changes: Any) -> "ReadOptions":
        return self.with_columns({name: changes})

    def with_columns(self, changes: Mapping[str, Mapping[str, Any]]) -> "ReadOptions":
        columns = {column.name: column for column in self.columns}
        for name, fields in changes.items():
            columns[name] = replace(columns.get(name, ColumnOptions(name)), **fields)
        return replace(self, columns=tuple(columns.values()))


def folded(name: str) -> str:
    """A name as it is compared with those of another file."""
    return name.strip().casefold()


def _check_decimal(mark: str | None) -> None:
    if mark not in (None, ".", ","):
        raise ReadError(f"The decimal mark must be a point or a comma, not {mark!r}.")


def check_size(rows: int = 0, columns: int = 0) -> None:
    if rows > MAX_ROWS:
        raise ReadError(f"The table has more than {MAX_ROWS:,} rows, which is the limit.")
    if columns > MAX_COLUMNS:
        raise ReadError(f"The table has more than {MAX_COLUMNS:,} columns, which is the limit.")
