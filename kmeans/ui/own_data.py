"""The data that a user brings: an upload or drawn points. It lives in their session and nowhere else."""

import io
from dataclasses import dataclass, field, replace
from typing import Any
from uuid import uuid4

import numpy as np
import pandas as pd
import streamlit as st

from kmeans.data.dataset import Dataset, with_words
from kmeans.data.reading import ReadOptions, read_table
from kmeans.data.roles import Role
from kmeans.progress import Progress
from kmeans.ui.cache import Cache

MAX_DRAWN_POINTS = 5_000
CACHE_BYTES = 160_000_000


@dataclass(frozen=True, eq=False)
class Own:
    dataset: Dataset
    fill_gaps: bool = True
    content: bytes = b""  # the file, to read again in another way
    options: ReadOptions | None = None  # what the user has overridden
    version: str = field(default_factory=lambda: uuid4().hex)  # stands for the table in cache keys
    matrices: Cache = field(default_factory=lambda: Cache(CACHE_BYTES // 4))
    results: Cache = field(default_factory=lambda: Cache(CACHE_BYTES))


def current(kind: str) -> Own | None:
    return st.session_state.get(f"own-{kind}")


def keep(kind: str, own: Own) -> None:
    st.session_state[f"own-{kind}"] = own


def read(
    name: str, content: bytes, options: ReadOptions | None = None, progress: Progress | None = None
) -> Own:
    table = read_table(io.BytesIO(content), options, progress)
    categories = tuple(column.name for column in table.columns if column.role is Role.CATEGORY)
    dataset = Dataset(name, with_words(table, categories), tuple(table.features), categories, table=table)
    return Own(dataset, content=content, options=options)


def reread(own: Own, options: ReadOptions, progress: Progress) -> Own:
    """The user's choice of columns carries over, if the file still has the same ones."""
    new, old = read(own.dataset.name, own.content, options, progress), own.dataset
    if _column_kinds(new.dataset) == _column_kinds(old):
        new = with_columns(new, features=old.features, categories=old.categories)
    return replace(new, fill_gaps=own.fill_gaps)


def _column_kinds(dataset: Dataset) -> list[tuple[str, bool]]:
    return [(name, dtype.kind in "iuf") for name, dtype in (dataset.table or dataset).frame.dtypes.items()]


def with_columns(own: Own, **roles: Any) -> Own:
    """With other `features` or `categories`."""
    columns: dict[str, Any] = {role: tuple(names) for role, names in roles.items()}
    if "categories" in columns and own.dataset.table:
        columns["frame"] = with_words(own.dataset.table, columns["categories"])
    return replace(own, dataset=replace(own.dataset, **columns))


def drawn(points: object) -> Own:
    xy = np.array(points, dtype=float).reshape(-1, 2)[:MAX_DRAWN_POINTS]
    frame = pd.DataFrame(xy[(np.abs(xy) < 1e6).all(axis=1)].round(3), columns=["x", "y"])
    return Own(Dataset("Drawn points", frame, ("x", "y")))
