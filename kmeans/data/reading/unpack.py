"""A script: an SPSS or Stata file on standard input becomes its pickled columns, or the cause of failure.

It runs in a process of its own, since a damaged file can crash the library and would take the server with it.
"""

import io
import pickle
import sys

import pyreadstat


def unpack(data: bytes, maker: str, most_cells: int) -> tuple[dict[str, list[object]], set[str]] | str:
    """The columns, and the names of those whose values are all labelled classes."""
    read = pyreadstat.read_sav if maker == "SPSS" else pyreadstat.read_dta
    try:
        _, about = read(io.BytesIO(data), metadataonly=True, output_format="dict")
        most_rows = most_cells // max(len(about.column_names), 1)
        if (about.number_rows or 0) > most_rows:
            return f"it has more than {most_cells:,} cells, which is the limit"
        # A file need not state its length.
        columns, about = read(io.BytesIO(data), row_limit=most_rows + 1, output_format="dict")
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
        return str(error).rstrip(".")
    classes = {
        name
        for name, labels in about.variable_value_labels.items()
        if about.variable_measure.get(name) not in ("ordinal", "scale")
        and all(cell in labels for cell in set(columns[name]) if cell is not None and cell == cell)
    }
    return columns, classes


if __name__ == "__main__":
    pickle.dump(unpack(sys.stdin.buffer.read(), sys.argv[1], int(sys.argv[2])), sys.stdout.buffer)
