"""The reader's choices, its limits and its error."""

from dataclasses import dataclass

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
ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "utf_16_le": "UTF-16, little-endian",
    "utf_16_be": "UTF-16, big-endian",
    "cp1252": "Western European (Windows-1252)",
    "cp1256": "Arabic and Persian (Windows-1256)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "mac_roman": "Western European (Mac)",
    "cp932": "Japanese (Shift JIS)",
    "gb18030": "Simplified Chinese (GB 18030)",
    "cp950": "Traditional Chinese (Big5)",
    "cp949": "Korean (Windows-949)",
}


class ReadError(InputError):
    """A file cannot be read as a table. The message names the cause, in plain text."""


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

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise ReadError(f"The decimal mark must be a point or a comma, not {self.decimal!r}.")
        separator = self.separator or ","
        if separator not in SEPARATORS and not (len(separator.encode()) == 1 and separator not in '"\r\n\0'):
            raise ReadError(f"{separator!r} cannot be a separator.")
        if min(self.skip_rows or 0, self.footer_rows or 0) < 0:
            raise ReadError("The number of rows to leave out cannot be negative.")


def check_size(rows: int = 0, columns: int = 0) -> None:
    if rows > MAX_ROWS:
        raise ReadError(f"The table has more than {MAX_ROWS:,} rows, which is the limit.")
    if columns > MAX_COLUMNS:
        raise ReadError(f"The table has more than {MAX_COLUMNS:,} columns, which is the limit.")
