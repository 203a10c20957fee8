"""The limits on Weka's, SPSS's and Stata's files."""

import io

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from kmeans.data.reading import ReadError, read_table, statistical

LIMITS = {
    "MAX_ROWS": "5 rows",
    "MAX_COLUMNS": "5 columns",
    "MAX_SHEET_CELLS": "5 cells",
    "MAX_UNPACKED_BYTES": "MB of text",
}


@pytest.mark.parametrize(
    ("write", "limit"), list(zip([pyreadstat.write_sav, pyreadstat.write_dta] * 2, LIMITS, strict=True))
)
def test_an_spss_or_stata_file_past_a_limit_is_refused(write, limit, tmp_path, monkeypatch):
    write(pd.DataFrame(np.eye(6)).add_prefix("c").assign(word="ab"), tmp_path / "file")
    monkeypatch.setattr(statistical, limit, 5)
    with pytest.raises(ReadError, match=f"file cannot be opened: .*{LIMITS[limit]}, which is the limit"):
        read_table(tmp_path / "file")


@pytest.mark.parametrize(
    ("n_rows", "n_columns", "message"),
    [(2_000_001, 1, "2,000,000 rows"), (1, 2_001, "2,000 columns"), (15_001, 2_000, "30,000,000 cells")],
)
def test_a_weka_file_past_a_limit_is_refused_before_it_is_parsed(n_rows, n_columns, message, monkeypatch):
    monkeypatch.delattr("arff.loads")
    head = "".join(f"@attribute a{n} real\n" for n in range(n_columns))
    with pytest.raises(ReadError, match=message):
        read_table(io.BytesIO(f"@relation r\n{head}@data\n".encode() + b"{0 1}\n" * n_rows))


def test_a_weka_files_comments_and_empty_lines_are_not_counted(monkeypatch):
    monkeypatch.setattr(statistical, "MAX_SHEET_CELLS", 2)
    content = "\ufeff% a\r\n@relation r\r\n@ATTRIBUTE a real\r\n\r\n@data\r\n % b\r\n1.5\r\n \r\n7\r\n"
    assert read_table(io.BytesIO(content.encode())).frame.a.tolist() == [1.5, 7]
