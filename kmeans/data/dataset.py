"""What every page works on, whether built in, uploaded, pasted or drawn."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import pandas as pd

if TYPE_CHECKING:
    from kmeans.data.reading import Table


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    frame: pd.DataFrame
    features: tuple[str, ...]  # the columns that are clustered
    categories: tuple[str, ...] = ()  # columns of classes: they describe clusters, unless also features
    truth: str | None = None  # the column of true groups, where they are known
    table: "Table | None" = None  # the file behind it

    def cells(self) -> pd.DataFrame:
        """Every cell as text, as its file wrote it."""
        return self.table.cells() if self.table else self.frame.astype(str)


def as_classes(column: pd.Series) -> pd.Categorical:
    """A column's values as named classes, alike whether a file's 3 was read as 3, 3.0 or text."""
    codes, levels = pd.factorize(column, sort=True)
    names = [
        repr(level).removesuffix(".0") if isinstance(level, float) else str(level)
        for level in levels.tolist()
    ]
    return pd.Categorical.from_codes(codes, pd.Index(names, dtype="str"))
