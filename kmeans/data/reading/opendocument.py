"""The merged cells of an .ods file, which the workbook library does not give."""

import io
import zipfile
from contextlib import suppress
from xml.parsers import expat

Merge = tuple[tuple[int, int], tuple[int, int]]  # the first and the last cell's row and column


def merges(data: bytes, sheet: str) -> list[Merge]:
    found: list[Merge] = []
    inside, top, next_row, left = False, 0, 0, 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal inside, top, next_row, left

        def number(name: str) -> int:
            return int(attributes.get(f"table:number-{name}", 1))

        if tag == "table:table":
            inside, next_row = attributes.get("table:name") == sheet, 0
        elif inside and tag == "table:table-row":
            top, next_row, left = next_row, next_row + number("rows-repeated"), 0
        elif inside and tag in ("table:table-cell", "table:covered-table-cell"):
            height, width = number("rows-spanned"), number("columns-spanned")
            if max(height, width) > 1 and min(height, width) > 0:
                found.append(((top, left), (top + height - 1, left + width - 1)))
            left += number("columns-repeated")

    # The values have been read by now, so a flaw here costs only the merges after it.
    with suppress(zipfile.BadZipFile, KeyError, ValueError, expat.ExpatError):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            content = archive.read("content.xml")
        if b"-spanned" in content:  # parsing is slow, and most files have none
            parser = expat.ParserCreate()
            parser.StartElementHandler = start
            parser.Parse(content, True)
    return found
