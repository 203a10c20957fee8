"""Weka's, SPSS's and Stata's files, as rows of cells under their names."""

import pickle
import re
import subprocess
import sys
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from kmeans.data.reading.archives import MAX_SHEET_CELLS
from kmeans.data.reading.options import MAX_COLUMNS, MAX_ROWS, MAX_UNPACKED_BYTES, ReadError, check_size

Dataset = tuple[Iterator[list[Any]], frozenset[str]]  # the rows, and the columns that are declared as classes

_SPSS = (b"$FL2", b"$FL3")
_STATA = re.compile(rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01")
_WEKA = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s*+%[^\r\n]*+)*+\s*@relation\s", re.IGNORECASE)
_WEKA_COLUMN = re.compile(rb"[\r\n][ \t]*+@attribute", re.IGNORECASE)
_WEKA_ROW = re.compile(rb"[\r\n][ \t]*+[^\s%@]")
_WEKA_DATE = re.compile(r"""^(\s*@attribute\s+('.*?'|".*?"|\S+)\s+)date\b.*""", re.IGNORECASE | re.MULTILINE)


def is_binary_dataset(data: bytes) -> bool:
    return data.startswith(_SPSS) or bool(_STATA.match(data))


def is_weka(text: bytes) -> bool:
    return bool(_WEKA.match(text))


def read_binary_dataset(data: bytes) -> Dataset:
    maker, script = "SPSS" if data.startswith(_SPSS) else "Stata", Path(__file__).with_name("unpack.py")
    limits = MAX_ROWS, MAX_COLUMNS, MAX_SHEET_CELLS, MAX_UNPACKED_BYTES
    command = [sys.executable, "-P", str(script), maker, *map(str, limits)]
    try:
        found = pickle.loads(
            subprocess.run(command, input=data, capture_output=True, check=True, timeout=120).stdout
        )
    except subprocess.SubprocessError as error:
        raise ReadError(f"The {maker} file cannot be opened: it is damaged.") from error
    if isinstance(found, str):
        raise ReadError(f"The {maker} file cannot be opened: {found}.")
    columns, classes = found
    _check_size(max(map(len, columns.values()), default=0), len(columns))
    return chain([list(columns)], map(list, zip(*columns.values(), strict=False))), frozenset(classes)


def read_weka(text: bytes) -> Dataset:
    import arff

    # Lines are counted first, since the library is slow to reach a limit, most of all on sparse rows.
    columns, lines = islice(_WEKA_COLUMN.finditer(text), MAX_COLUMNS + 1), _WEKA_ROW.finditer(text)
    _check_size(sum(1 for _ in islice(lines, MAX_ROWS + 1)), sum(1 for _ in columns))
    try:  # the library has no type for dates, which are text here in any case
        found = arff.loads(
            _WEKA_DATE.sub(r"\1string", "\n".join(text.decode("utf-8-sig").splitlines())),
            return_type=arff.DENSE_GEN,
        )
    except (arff.ArffException, ValueError, IndexError) as error:
        raise _damaged(error) from error
    names = [name for name, _ in found["attributes"]]

    def rows() -> Iterator[list[Any]]:
        yield names
        try:
            for n_rows, row in enumerate(found["data"], 1):
                _check_size(n_rows, len(names))
                yield row
        except ReadError:
            raise
        except (arff.ArffException, ValueError, IndexError, OverflowError) as error:
            raise _damaged(error) from error

    return rows(), frozenset(name for name, kind in found["attributes"] if isinstance(kind, list))


def _damaged(error: Exception) -> ReadError:
    cause = (
        (getattr(error, "message", None) or str(error)).replace(" at line %d", "").replace(" in line %d", "")
    )
    return ReadError(f"The Weka file cannot be read: {cause[:200].rstrip('.,')}.")


def _check_size(n_rows: int, n_columns: int) -> None:
    check_size(n_rows, n_columns)
    if n_rows * n_columns > MAX_SHEET_CELLS:
        raise ReadError(f"The table has more than {MAX_SHEET_CELLS:,} cells, which is the limit.")
