"""What reading a file gives."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import pyarrow as pa

from kmeans.data.reading.grid import Grid
from kmeans.data.reading.options import ColumnOptions, ReadOptions
from kmeans.data.reading.questions import Question
from kmeans.data.reading.workbook import RESTORED
from kmeans.data.roles import Column, Role


@dataclass(frozen=True, eq=False)
class Table:
    """Its sentences are plain text that quotes the file: escape them."""

    columns: tuple[Column, ...]
    questions: tuple[Question, ...]
    warnings: tuple[str, ...]
    assumed: ReadOptions  # passing it back reads the same table
    sheets: tuple[str, ...]
    ambiguous_decimal: bool
    zeros: tuple[str, ...]  # columns in which 0 may stand for missing
    _frame: pd.DataFrame = field(repr=False)
    _notes: tuple[str, ...] = field(repr=False)
    _readings: tuple[ColumnOptions, ...] = field(repr=False)
    _grid: Grid = field(repr=False)
    _rows: slice = field(repr=False)
    _positions: tuple[int, ...] = field(repr=False)

    @property
    def frame(self) -> pd.DataFrame:
        """Numbers as numbers. It shares the table's memory until the caller changes it."""
        return self._frame.copy(deep=False)

    @property
    def notes(self) -> list[str]:
        return list(self._notes)

    @property
    def features(self) -> list[str]:
        """The columns that are clustered by default."""
        return [column.name for column in self.columns if column.role is Role.FEATURE]

    def cells(self) -> pd.DataFrame:
        """The rows and columns of `frame` as they were written. Each call parses the file again."""
        columns = map(strings, self._grid.text(list(self._positions), self._rows))
        return pd.DataFrame(dict(zip(self._frame.columns, columns, strict=True)), copy=False)

    def cell_blocks(self) -> Iterator[pa.RecordBatch]:
        """The same a few rows at a time, which takes next to no memory. An empty cell is null."""
        first, end, done = self._rows.start, self._rows.stop, 0
        for block in self._grid.blocks():
            yield block.cells.select(self._positions)[max(0, first - done) : max(0, end - done)]
            done += len(block.cells)

    def stored(self) -> Iterator[list[object]]:
        """Each column of `cells()`, with the numbers, dates, times and booleans that a workbook held as such."""
        blocks = () if self._grid.types is None else self._grid.blocks()
        types = [block.types for block in blocks if block.types is not None]
        kinds = np.concatenate(types)[self._rows] if types else None
        for j, cells in zip(self._positions, self._grid.text(list(self._positions), self._rows), strict=True):
            if kinds is None:
                yield cells.to_pylist()
            else:
                yield [
                    RESTORED[k](cell) for k, cell in zip(kinds[:, j].tolist(), cells.to_pylist(), strict=True)
                ]

    def renamed(self, names: Mapping[str, str]) -> "Table":
        columns = tuple(replace(column, name=names.get(column.name, column.name)) for column in self.columns)
        return replace(self, columns=columns, _frame=self._frame.rename(columns=names))

    def pinned(self, names: Iterable[str]) -> ReadOptions:
        """How the file and these columns were read, for `read_like`."""
        wanted = set(names)
        columns = tuple(column for column in self._readings if column.name in wanted)
        return replace(self.assumed, zeros_missing=False, columns=columns)


def strings(cells: pa.ChunkedArray) -> pd.api.extensions.ExtensionArray:
    return pd.array(cells, dtype=pd.StringDtype("pyarrow", na_value=np.nan), copy=False)
