"""Weka's, SPSS's and Stata's files, as rows of cells under their names."""

import io
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from kmeans.data.reading.options import ReadError, check_size
from kmeans.data.reading.workbook import MAX_SHEET_CELLS

Dataset = tuple[Iterator[list[Any]], frozenset[str]]  # the rows, and the columns that are declared as classes

_SPSS = (b"$FL2", b"$FL3")
_STATA = re.compile(rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01")
_WEKA = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s*+%[^\r\n]*+)*+\s*@relation\s", re.IGNORECASE)
_WEKA_DATE = re.compile(r"""^(\s*@attribute\s+('.*?'|".*?"|\S+)\s+)date\b.*""", re.IGNORECASE | re.MULTILINE)


def is_binary_dataset(data: bytes) -> bool:
    return data.startswith(_SPSS) or bool(_STATA.match(data))


def is_weka(text: bytes) -> bool:
    return bool(_WEKA.match(text))


def read_binary_dataset(data: bytes) -> Dataset:
    import pyreadstat

    maker, read = ("SPSS", pyreadstat.read_sav) if data.startswith(_SPSS) else ("Stata", pyreadstat.read_dta)
    try:
        _, about = read(io.BytesIO(data), metadataonly=True, output_format="dict")
        _check_size(about.number_rows or 0, len(about.column_names))
        most = MAX_SHEET_CELLS // max(len(about.column_names), 1) + 1  # a file need not state its length
        columns, about = read(io.BytesIO(data), row_limit=most, output_format="dict")
    except ReadError:
        raise
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError) as error:
        raise ReadError(f"The {maker} file cannot be opened: {str(error).rstrip('.')}.") from error
    _check_size(max(map(len, columns.values()), default=0), len(columns))
    classes = {
        name
        for name, labels in about.variable_value_labels.items()
        if about.variable_measure.get(name) not in ("ordinal", "scale")
        and all(cell in labels for cell in set(columns[name]) if cell is not None and cell == cell)
    }
    return chain([list(columns)], map(list, zip(*columns.values(), strict=False))), frozenset(classes)


def read_weka(text: bytes) -> Dataset:
    import arff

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
    cause = getattr(error, "message", str(error)).replace(" at line %d", "").replace(" in line %d", "")
    return ReadError(f"The Weka file cannot be read: {cause[:200].rstrip('.,')}.")


def _check_size(n_rows: int, n_columns: int) -> None:
    check_size(n_rows, n_columns)
    if n_rows * n_columns > MAX_SHEET_CELLS:
        raise ReadError(f"The table has more than {MAX_SHEET_CELLS:,} cells, which is the limit.")
