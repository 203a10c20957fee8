import io
import struct
import zipfile

import pytest

from kmeans.data.reading import ReadError, read_table

ODS_ROWS = (
    '<table:table table:name="a"><table:table-row table:number-rows-repeated="90000"><table:table-cell '
    'office:value-type="float" office:value="1" table:number-columns-repeated="1000"/></table:table-row></table:table>'
)
ARCHIVES = {
    "ods": ({"content.xml": ODS_ROWS}, "spans more than 30,000,000 cells"),
    "xlsb": (
        {"xl/worksheets/sheet1.bin": b"\x81\x01\x00\x94\x01\x10" + struct.pack("<4I", 0, 999_999, 0, 16_000)},
        "spans more than 30,000,000 cells",
    ),
    "xlsx": (
        {
            "xl/sharedStrings.xml": f"<si><t>{'x' * 30_000}</t></si>",
            "xl/worksheets/sheet1.xml": '<c t="s"><v>0</v></c>' * 20_000,
        },
        "more than 500 MB of text",
    ),
    "zip": ({"table.csv": "a,b\n1,2\n"}, "Unpack it"),
}


@pytest.mark.parametrize("kind", ARCHIVES)
def test_a_small_archive_that_is_no_table_of_a_fair_size_is_refused_with_its_cause(kind):
    (entries, cause), file = ARCHIVES[kind], io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    with pytest.raises(ReadError, match=cause):
        read_table(io.BytesIO(file.getvalue()))
