"""The downloads as LibreOffice understands them: it opens each and saves it again, and we read what it saved."""

import datetime as dt
import subprocess

import numpy as np
import openpyxl
import pandas as pd

from kmeans import analyze
from kmeans.cli import main
from kmeans.results.exports import clustered_csv, to_csv
from kmeans.results.workbook import clustered_workbook
from tests.programs.finding import program

RISKY = ["=1+1", "@x", "-x", "+A1", "-2+3", " =1", "\t=1", '=HYPERLINK("a")']
HARMLESS = ["{=1+1}", 'a",=1+1', "a;=1+1", "a\n=1+1", "<r><t>b</t></r>", "_x0041_", "غنی €"]
CODES = ["007", "+1", "+49176239115", "12E3"]  # which only a workbook can mark as text
NOTES, NAMES = RISKY + HARMLESS + CODES, ["=1+1", "-x"]
DAYS = [dt.datetime(2024, 1, 1 + row) for row in range(len(NOTES))]
TABLE = pd.DataFrame(
    {
        "=2+2": np.random.default_rng(0).normal(size=len(NOTES)).round(2) - 0.005,
        "-y": [-1 - row**2 % 11 for row in range(len(NOTES))],
        "@note": NOTES,
        "id": [f"{row:04}" for row in range(len(NOTES))],
        "day": DAYS,
    }
)
# What its dialog offers for these files: commas, semicolons or tabs; quotes; UTF-8. Formulas are run.
AS_OFFERED = "Text - txt - csv (StarCalc):44/59/9,34,76,1"


def write_downloads(folder):
    """By the command line, and by the functions behind the app's buttons."""
    TABLE.to_csv(folder / "table.csv", index=False)
    with pd.ExcelWriter(
        folder / "table.xlsx", "xlsxwriter", engine_kwargs={"options": {"strings_to_formulas": False}}
    ) as book:
        TABLE.to_excel(book, sheet_name="=3+3", index=False)
        book.sheets["=3+3"].write_string(1 + NOTES.index("{=1+1}"), 2, "{=1+1}")
    for source, kind in [("table.csv", "csv"), ("table.xlsx", "xlsx")]:
        result = analyze(folder / source, k=2, method="k-means").rename(1, NAMES[0]).rename(2, NAMES[1])
        analysis = result.analysis
        (folder / f"app-{kind}-text.csv").write_bytes(clustered_csv(analysis.clustering, NAMES))
        (folder / f"app-{kind}-book.xlsx").write_bytes(
            clustered_workbook(analysis.clustering, analysis.profile, NAMES)
        )
        result.save(folder / "work.kmeans")
        for out in (f"cli-{kind}-text.csv", f"cli-{kind}-book.xlsx"):
            main(["assign", str(folder / "work.kmeans"), str(folder / source), "-o", str(folder / out)])
    (folder / "moved.csv").write_bytes(to_csv(pd.DataFrame({"=id": RISKY, "then": NAMES[0]})))
    (folder / "control.csv").write_text("=1+1\n")


def opened(folder, csv_filter=AS_OFFERED):
    """Each file's name → the workbook that LibreOffice made of it."""
    command = [program("soffice"), f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--headless"]
    for kind, flags in [("csv", [f"--infilter={csv_filter}"]), ("xlsx", [])]:
        files = [path for path in folder.glob(f"*.{kind}") if path.stem != "table"]
        saving = ["--convert-to", "xlsx", "--outdir", folder / "saved"]
        if files:
            subprocess.run([*command, *flags, *saving, *files], check=True, capture_output=True)
    return {path.stem: openpyxl.load_workbook(path) for path in (folder / "saved").iterdir()}


def test_text_stays_text_and_numbers_and_dates_keep_their_types(tmp_path):
    write_downloads(tmp_path)
    books = opened(tmp_path)
    assert books.pop("control").active["A1"].data_type == "f"  # so a formula would have been seen
    assert len(books) == 9
    for name, book in books.items():
        cells = [cell for sheet in book for row in sheet for cell in row]
        assert not [cell.value for cell in cells if cell.data_type in "fe" or cell.hyperlink], name
    assert next(books.pop("moved").active.values) == ("'=id", "then")
    for name, book in books.items():
        mark = "" if name.endswith("book") else "'"
        columns = {head: list(cells) for head, *cells in book.worksheets[0].iter_cols(values_only=True)}
        assert columns[f"{mark}=2+2"] == TABLE["=2+2"].round(3).tolist(), name
        assert columns[f"{mark}-y"] == TABLE["-y"].tolist(), name
        assert columns["day"] == DAYS, name
        assert set(columns["cluster"]) == {1, 2} and min(columns["distance"]) > 0, name
        assert set(columns["name"]) == {mark + each for each in NAMES}, name
        notes = columns[f"{mark}@note"]
        assert notes[: -len(CODES)] == [mark + text for text in RISKY] + HARMLESS, name
        if not mark:
            assert (notes[-len(CODES) :], columns["id"]) == (CODES, TABLE.id.tolist()), name
            assert book.sheetnames == ["Rows", "Clusters"]
            assert [cell.value for cell in book["Clusters"]["B"][1:3]] == NAMES


def test_a_file_with_decimal_commas_has_its_numbers_in_a_german_spreadsheet(tmp_path):
    TABLE.round({"=2+2": 3}).to_csv(tmp_path / "table.csv", index=False, sep=";", decimal=",")
    main(["cluster", str(tmp_path / "table.csv"), "-k", "2", "-o", str(tmp_path / "rows.csv")])
    sheet = opened(tmp_path, f"{AS_OFFERED},,1031")["rows"].active
    columns = {head: list(cells) for head, *cells in sheet.iter_cols(values_only=True)}
    assert columns["'=2+2"] == TABLE["=2+2"].round(3).tolist() and min(columns["distance"]) >= 0
