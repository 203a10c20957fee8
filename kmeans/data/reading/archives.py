"""Refusing a zipped workbook that would take all the memory, before the library tries to load it."""

import io
import re
import struct
import zipfile

from kmeans.data.reading.options import MAX_UNPACKED_BYTES, ReadError

MAX_SHEET_CELLS = 30_000_000
_ODS_TAG = re.compile(rb"<table:(?:covered-)?(table(?:-row|-cell)?)(?=[\s/>])([^>]*)>")
_ODS_REPEATS = re.compile(rb"""-repeated=["'](\d{1,18})""")
_SHARED_CELL = re.compile(rb'\st="s"[^>]{0,200}>\s*<v>(\d{1,9})<')
_XLSB_EXTENT = re.compile(rb"\x94\x01\x10(.{16})", re.DOTALL)  # the first and last row, then column
_MOST_MB = f"more than {MAX_UNPACKED_BYTES // 2**20} MB"


def check_archive(data: bytes) -> bool:
    """Tells whether it is Excel's, whose merged cells the library can give."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        entries = archive.namelist()
        if "content.xml" not in entries and not any(entry.startswith("xl/") for entry in entries):
            raise ReadError(
                "This is a ZIP archive with no workbook in it. Unpack it, and use the file inside."
            )
        if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise ReadError(f"The workbook unpacks to {_MOST_MB}, which is the limit. Save the sheet as CSV.")
        # A sheet is loaded as a full rectangle, so one stray cell far away could take all the memory.
        measures = {
            r"xl/worksheets/[^/]+\.xml": _xlsx_area,
            r"xl/worksheets/[^/]+\.bin": _xlsb_area,
            r"content\.xml": _ods_area,
        }
        for pattern, area in measures.items():
            if any(
                area(archive, entry) > MAX_SHEET_CELLS for entry in entries if re.fullmatch(pattern, entry)
            ):
                raise ReadError(
                    f"A sheet spans more than {MAX_SHEET_CELLS:,} cells, which is the limit. Delete any "
                    "stray cells far from the table, or save the sheet as CSV."
                )
        if _shared_text(archive) > MAX_UNPACKED_BYTES:
            raise ReadError(f"The workbook's cells hold {_MOST_MB} of text, which is the limit.")
        return "content.xml" not in entries


def _xlsb_area(archive: zipfile.ZipFile, entry: str) -> int:
    with archive.open(entry) as stream:
        extent = _XLSB_EXTENT.search(stream.read(1000))
    _, last_row, _, last_column = struct.unpack("<4I", extent[1] if extent else bytes(16))
    return (last_row + 1) * (last_column + 1)


def _xlsx_area(archive: zipfile.ZipFile, entry: str) -> int:
    height = width = 0
    with archive.open(entry) as stream:
        while block := stream.read(2**22):
            # Cells that are merely formatted close at once, and are not loaded.
            if cells := re.findall(rb'c r="([A-Z]{1,3})(\d+)"[^>/]*>', block):
                letters = max({column for column, _ in cells}, key=lambda column: (len(column), column))
                width = max(width, sum((c - 64) * 26**i for i, c in enumerate(reversed(letters))))
                height = max(height, int(cells[-1][1]))
    return height * width


def _ods_area(archive: zipfile.ZipFile, entry: str) -> int:
    """Of the largest sheet. One tag may stand for any number of rows or cells."""
    largest = row = column = next_row = width = 0
    for tag in _ODS_TAG.finditer(archive.read(entry)):
        kind, attributes = tag.groups()
        repeats = int(found[1]) if (found := _ODS_REPEATS.search(attributes)) else 1
        if kind == b"table":
            next_row = width = 0
        elif kind == b"table-row":
            row = next_row = next_row + repeats
            column = 0
        else:
            column += repeats
            if b"value-type" in attributes:
                width = max(width, column)
                largest = max(largest, row * width)
    return largest


def _shared_text(archive: zipfile.ZipFile) -> int:
    """The bytes that long texts take once each cell has its own copy."""
    if "xl/sharedStrings.xml" not in archive.namelist():
        return 0
    lengths = [len(text) for text in archive.read("xl/sharedStrings.xml").split(b"</si>")]
    sheets = [entry for entry in archive.infolist() if entry.filename.startswith("xl/worksheets/")]
    most_cells = sum(entry.file_size for entry in sheets) // len('<c t="s"><v>0</v></c>')
    if max(lengths) * most_cells <= MAX_UNPACKED_BYTES:
        return 0
    used = (int(found[1]) for name in sheets for found in _SHARED_CELL.finditer(archive.read(name)))
    return sum(lengths[index] for index in used if index < len(lengths))
