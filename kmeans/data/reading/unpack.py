"""A script: an SPSS or Stata file on standard input becomes its pickled columns, or the cause of failure.

It runs in a process of its own, since a damaged file can crash the library and would take the server with it.
"""

import io
import pickle
import sys
from contextlib import suppress

import pyreadstat

MAX_MEMORY = (
    4 * 2**30
)  # a file may refer to one long text from every row, and the library copies it each time


def unpack(
    data: bytes, maker: str, most_rows: int, most_columns: int, most_cells: int, most_text: int
) -> tuple[dict[str, list[object]], set[str]] | str:
    """The columns, and the names of those whose values are all labelled classes."""
    read = pyreadstat.read_sav if maker == "SPSS" else pyreadstat.read_dta
    too_much_text = f"it unpacks to more than {most_text // 2**20} MB of text, which is the limit"
    try:
        _, about = read(io.BytesIO(data), metadataonly=True, output_format="dict")
        n_rows, n_columns = about.number_rows or 0, max(len(about.column_names), 1)
        for count, most, what in (
            (n_rows, most_rows, "rows"),
            (n_columns, most_columns, "columns"),
            (n_rows * n_columns, most_cells, "cells"),
        ):
            if count > most:
                return f"it has more than {most:,} {what}, which is the limit"
        # A file need not state its length.
        row_limit = min(most_rows, most_cells // n_columns) + 1
        columns, about = read(io.BytesIO(data), row_limit=row_limit, output_format="dict")
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
        return str(error).rstrip(".")
    except MemoryError:
        return too_much_text
    texts = (columns[name] for name, kind in about.readstat_variable_types.items() if kind == "string")
    if sum(len(cell or "") for column in texts for cell in column) > most_text:
        return too_much_text
    classes = {
        name
        for name, labels in about.variable_value_labels.items()
        if about.variable_measure.get(name) not in ("ordinal", "scale")
        and all(cell in labels for cell in set(columns[name]) if cell is not None and cell == cell)
    }
    return columns, classes


if __name__ == "__main__":
    with suppress(ImportError, ValueError, OSError):  # not every system can cap a process
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))
    pickle.dump(unpack(sys.stdin.buffer.read(), sys.argv[1], *map(int, sys.argv[2:])), sys.stdout.buffer)
