"""What sets each cluster apart, in the file's own units."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from kmeans.data.checkup import unit_columns
from kmeans.results.clustering import Clustering
from kmeans.results.summaries import Rates, Summary, rates_of, summaries_of
from kmeans.results.traits import Description, descriptions, short_names
from kmeans.wording import share

MAX_CLASSES = 100
FEW_CODES = 12  # whole numbers with no more levels may be codes, whose mean would say nothing
MAX_LEVELS_SHOWN = 8


@dataclass(frozen=True, eq=False)
class Profile:
    sizes: np.ndarray
    summaries: tuple[Summary, ...]  # the clustered columns of numbers, then the describing ones
    rates: tuple[Rates, ...]
    descriptions: tuple[Description, ...]
    names: tuple[str, ...]  # suggestions

    @property
    def sentences(self) -> tuple[str, ...]:
        return tuple(map(str, self.descriptions))

    @property
    def means(self) -> pd.DataFrame:
        """(k, n_measures) for the clustered columns."""
        means = {summary.name: summary.means[:-1] for summary in self.summaries if summary.clustered}
        return pd.DataFrame(means, index=range(len(self.sizes)))

    @property
    def shares(self) -> pd.DataFrame:
        """(k, n_amounts) each cluster's share of the totals, the largest total first."""
        amounts = sorted((s for s in self.summaries if s.shares is not None), key=lambda s: -s.means[-1])
        return pd.DataFrame({summary.name: summary.shares for summary in amounts})

    @property
    def separation(self) -> pd.Series:
        """For each column, from the highest down, the share of its variation that lies between the clusters."""
        columns: list[Summary | Rates] = [*self.summaries, *self.rates]
        shares = pd.Series({column.name: column.separation for column in columns}, dtype=float)
        return shares.sort_values(ascending=False, kind="stable")

    def table(self, names: Sequence[str], as_text: bool = False) -> pd.DataFrame:
        """One row for each cluster and one for all: typical values, rates and shares of totals.

        `as_text` rounds them for reading.
        """
        columns: dict[str, object] = {s.title: s.texts if as_text else s.typical for s in self.summaries}
        for found in self.rates:
            for level in found.shown(MAX_LEVELS_SHOWN):
                columns[f"{found.title(level)} (rate)"] = (
                    found.texts(level) if as_text else found.rates[:, level]
                )
        for name, shares in self.shares.items():
            columns[f"{name} (share of total)"] = [
                share(part) if as_text else part for part in (*shares, 1.0)
            ]
        clusters, sizes = (
            [*map(str, range(1, len(names) + 1)), "All"],
            np.append(self.sizes, self.sizes.sum()),
        )
        ours = {"cluster": clusters, "name": [*names, ""], "rows": sizes}
        return beside(pd.DataFrame(columns, index=range(len(sizes))), ours, first=True)


def beside(table: pd.DataFrame, ours: Mapping[str, object], first: bool = False) -> pd.DataFrame:
    """Add columns of ours to the user's, under other names where the user has taken them."""
    taken, added = {str(name).lower() for name in table.columns}, {}
    for name, values in ours.items():
        while name.lower() in taken:
            name = f"k-means {name}"
        added[name] = values
    parts = [pd.DataFrame(added, index=table.index), table]
    return pd.concat(parts if first else parts[::-1], axis=1)


def numbered(names: Sequence[str]) -> list[str]:
    """Each cluster's name, after its number unless the name is only that."""
    return [name if name == f"Cluster {n}" else f"{n}. {name}" for n, name in enumerate(names, 1)]


def describe(clustering: Clustering) -> Profile:
    dataset, sizes = clustering.dataset, clustering.sizes
    measures, classes = [m.name for m in clustering.prepared.recipe.measures], class_columns(clustering)
    describing = [
        name
        for name in dataset.categories
        if name not in (*measures, *classes) and dataset.frame[name].dtype.kind in "iuf"
    ]
    summaries = summaries_of(clustering, describing)
    rates = tuple(found for name in classes if (found := rates_of(clustering, name)).levels)
    words = (
        descriptions(summaries, rates, sizes),
        short_names(summaries, rates, sizes, unit_columns(clustering.prepared)),
    )
    return Profile(sizes, summaries, rates, *words)


def class_columns(clustering: Clustering) -> list[str]:
    """The describing and clustered columns that hold classes."""
    dataset, recipe = clustering.dataset, clustering.prepared.recipe
    sure = [*(category.name for category in recipe.categories), dataset.truth]

    def holds_classes(name: str) -> bool:
        column = dataset.frame[name]
        if name in sure or column.dtype.kind not in "iuf":
            return 0 < column.nunique() <= MAX_CLASSES
        if column.iloc[:1000].nunique() > FEW_CODES:
            return False
        levels = column.dropna().unique()
        return len(levels) == 2 or (0 < len(levels) <= FEW_CODES and bool((levels == levels.round()).all()))

    names = dict.fromkeys([*dataset.categories, *(category.name for category in recipe.categories)])
    measures = {measure.name for measure in recipe.measures}
    return [name for name in names if name not in measures and holds_classes(name)]
