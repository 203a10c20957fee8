"""The sheet of a workbook that holds the table, as rows of text."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from kmeans.data.reading.numbers import EXACT
from kmeans.data.reading.options import MAX_UNPACKED_BYTES, ReadError, check_size
from kmeans.data.reading.spelling import is_number

MAX_SHEET_CELLS = 30_000_000


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def open_sheet(data: bytes, name: str | None) -> tuple[Iterator[list[str]], str, tuple[str, ...]]:
    """The rows of the named sheet, or of the one with most numbers; its name; and all the names."""
    try:
        if data.startswith(b"PK"):
            _check_archive(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        names = tuple(sheet.name for sheet in sheets)
        if not names or name not in (None, *names):
            raise ReadError(f"The workbook has no sheet “{name}”." if name else "The workbook is empty.")
        visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        candidates = [name] if name else visible or names
        sheet = max(
            (book.get_sheet_by_name(each, load_merged_cells=False) for each in candidates), key=_numbers_in
        )
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError) as error:
        raise ReadError(
            "The file cannot be opened as a workbook: it is damaged, password-protected or another kind of "
            "binary file."
        ) from error
    check_size(columns=sheet.width)
    rows = sheet.iter_rows(preserve_errors=True) if sheet.height else ()
    return ([_written(cell) for cell in row] for row in rows), sheet.name, names


def _check_archive(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise ReadError(
                f"The workbook unpacks to more than {MAX_UNPACKED_BYTES // 2**20} MB, which is the limit. "
                "Save the sheet as CSV."
            )
        # A sheet is loaded as a full rectangle, so one stray cell far away could take all the memory.
        for entry in archive.namelist():
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", entry) and _area(archive, entry) > MAX_SHEET_CELLS:
                raise ReadError(
                    f"A sheet spans more than {MAX_SHEET_CELLS:,} cells, which is the limit. Delete any "
                    "stray cells far from the table, or save the sheet as CSV."
                )


def _area(archive: zipfile.ZipFile, entry: str) -> int:
    height = width = 0
    with archive.open(entry) as stream:
        while block := stream.read(2**22):
            # Cells that are merely formatted close at once, and are not loaded.
            if cells := re.findall(rb'c r="([A-Z]{1,3})(\d+)"[^>/]*>', block):
                letters = max({column for column, _ in cells}, key=lambda column: (len(column), column))
                width = max(width, sum((c - 64) * 26**i for i, c in enumerate(reversed(letters))))
                height = max(height, int(cells[-1][1]))
    return height * width


def _numbers_in(sheet: CalamineSheet) -> float:
    rows = sheet.to_python(nrows=50)
    return sum(is_number(str(cell)) for row in rows for cell in row) * sheet.height / max(len(rows), 1)


def _written(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        text = repr(cell).removesuffix(".0")
        return text + EXACT if "." in text and "e" not in text else text
    return str(getattr(cell, "value", cell))  # an error such as #DIV/0! has a value
