"""What every page works on, whether built in, uploaded, pasted or drawn."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from kmeans.data.reading import Table
from kmeans.data.reading.spelling import is_missing
from kmeans.data.roles import Column, Role
from kmeans.data.transactions import Per, group_rows


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    frame: pd.DataFrame
    features: tuple[str, ...]  # the columns that are clustered
    categories: tuple[str, ...] = ()  # the columns that describe the clusters
    truth: str | None = None  # the column of true groups, where they are known
    table: Table | None = None  # the file behind it
    label: str | None = None  # the column that names the rows
    remarks: tuple[str, ...] = ()  # on how it was made from another table

    @property
    def roles(self) -> dict[str, Role]:
        roles = dict.fromkeys(self.frame, Role.IGNORED) | dict.fromkeys(self.categories, Role.CATEGORY)
        roles |= {self.label: Role.NAME} if self.label else {}
        return roles | dict.fromkeys(self.features, Role.FEATURE)

    @property
    def notes(self) -> list[str]:
        return [*(self.table.notes if self.table else ()), *self.remarks]

    def cells(self) -> pd.DataFrame:
        """Every cell as text, as its file wrote it."""
        return self.table.cells() if self.table else self.frame.astype(str)

    def cell_blocks(self) -> Iterable[pa.RecordBatch | pa.Table]:
        return (
            self.table.cell_blocks()
            if self.table
            else [pa.Table.from_pandas(self.cells(), preserve_index=False)]
        )


def judged(name: str, frame: pd.DataFrame, columns: Sequence[Column], table: Table | None = None) -> Dataset:
    """With the roles that its columns were given."""

    def named(role: Role) -> tuple[str, ...]:
        return tuple(column.name for column in columns if column.role is role)

    label = next(iter(named(Role.NAME)), None)
    return Dataset(name, frame, named(Role.FEATURE), named(Role.CATEGORY), table=table, label=label)


def per_id(lines: Dataset, per: Per) -> Dataset:
    """One row for each ID among the lines of transactions."""
    made = group_rows(lines.frame, per)
    remarks = (*lines.notes, *made.notes)
    return Dataset(lines.name, made.frame, made.features, made.describing, label=made.label, remarks=remarks)


def as_classes(column: pd.Series) -> pd.Categorical:
    """A column's values as named classes, alike whether a file's 03 was read as 3, 3.0 or text."""
    codes, levels = pd.factorize(column, sort=True)
    merged, names = pd.factorize(pd.Index([_level_name(level) for level in levels.tolist()], dtype="str"))
    return pd.Categorical.from_codes(np.append(merged, -1)[codes], names)


def _level_name(level: object) -> str:
    return re.sub(r"^(-?)0*(\d+)(\.0)?$", r"\1\2", str(level))


def with_words(table: Table, categories: Iterable[str]) -> pd.DataFrame:
    """The table's frame. Among numbers a word is a gap, but among categories (1, 2, K) it is a level."""
    frame = table.frame.copy(deep=False)
    gappy = [
        name for name in categories if name in frame and frame[name].dtype.kind == "f" and frame[name].hasnans
    ]
    cells = table.cells() if gappy else frame
    for name in gappy:
        written = cells[name][frame[name].isna()].str.strip()
        words = [word for word in written.unique() if not is_missing(word) and re.search(r"[^\W\d]", word)]
        if words:
            frame[name] = frame[name].astype("str").fillna(written[written.isin(words)])
    return frame
