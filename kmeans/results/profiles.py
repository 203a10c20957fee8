"""What sets each cluster apart, in the file's own units."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from kmeans.results.clustering import Clustering
from kmeans.threads import in_parallel
from kmeans.wording import apart, as_in_column, counted, isolated, share

NOTABLE = 0.5  # deviations between a cluster's mean and the other rows' that are worth a mention
MAX_CLASSES = 100


@dataclass(frozen=True, eq=False)
class Profile:
    """Means count only the values that the file holds: a filled gap is not one."""

    sizes: np.ndarray
    means: pd.DataFrame  # (k, n_measures)
    overall: pd.Series
    contrast: pd.DataFrame  # (means − overall) in overall standard deviations
    sentences: tuple[str, ...]

    def table(self, names: Sequence[str]) -> pd.DataFrame:
        """One row for each cluster and one for all."""
        sizes = np.append(self.sizes, self.sizes.sum())
        means = pd.DataFrame(np.vstack([self.means, self.overall]), columns=self.means.columns)
        clusters = [*map(str, range(1, len(names) + 1)), "All"]
        return beside(means, {"cluster": clusters, "name": [*names, ""], "rows": sizes}, first=True)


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
    names, sizes = [measure.name for measure in clustering.prepared.recipe.measures], clustering.sizes
    labels = clustering.labels.astype(np.intp)

    def summarise(name: str) -> np.ndarray:
        values, groups, counts = clustering.values(name), labels, sizes
        if name in clustering.prepared.gaps:
            known = np.isfinite(values)
            values, groups = values[known], labels[known]
            counts = np.bincount(groups, minlength=clustering.k)
        with np.errstate(invalid="ignore"):
            means = np.bincount(groups, values, clustering.k) / counts
        return np.append(means, [values.mean(), values.std()] if len(values) else [np.nan, np.nan])

    columns = np.reshape(in_parallel(summarise, [(name,) for name in names]), (len(names), clustering.k + 2))
    means, overall, deviation = columns[:, :-2].T, columns[:, -2], columns[:, -1]
    contrast = np.nan_to_num((means - overall) / np.where(deviation > 0, deviation, np.inf))
    tables = {name: clustering.cross_table(name) for name in class_columns(clustering)}
    sentences = []
    for cluster, size in enumerate(sizes):
        # A large cluster is near the overall mean because it makes up most of it.
        from_others = contrast[cluster] / ((1 - size / sizes.sum()) or np.inf)
        traits = _numeric_traits(names, means[cluster], overall, from_others)
        told = "; ".join(traits + _class_trait(tables, cluster)) or "close to the overall average"
        sentences.append(
            f"{counted(size, 'row')}, {share(size / sizes.sum())}: {told}." if size else "No rows."
        )
    means_table, contrast_table = (pd.DataFrame(values, columns=names) for values in (means, contrast))
    return Profile(sizes, means_table, pd.Series(overall, names), contrast_table, tuple(sentences))


def class_columns(clustering: Clustering) -> list[str]:
    dataset = clustering.dataset
    names = dict.fromkeys([*dataset.categories, *(c.name for c in clustering.prepared.recipe.categories)])
    return [name for name in names if 0 < dataset.frame[name].nunique() <= MAX_CLASSES]


def _named(column: str) -> str:
    """A name that ends in a digit would run into the numbers after it."""
    return f"“{isolated(column)}”" if column[-1:].isdigit() else isolated(column)


def _numeric_traits(
    names: list[str], means: np.ndarray, overall: np.ndarray, contrast: np.ndarray
) -> list[str]:
    traits: list[str] = []
    for column in np.argsort(-np.abs(contrast), kind="stable")[:3]:
        if abs(contrast[column]) >= NOTABLE:
            centred = abs(overall[column]) < 1e-9 * abs(means[column])  # zero but for rounding
            pair = means[column], 0.0 if centred else overall[column]
            own, usual = as_in_column(apart(*pair, 3), min(pair), max(pair))
            level = f"{'high' if contrast[column] > 0 else 'low'} {_named(names[column])}"
            traits.append(f"{level}, {own} against {usual}{'' if traits else ' overall'}")
    return traits


def _class_trait(tables: dict[str, pd.DataFrame], cluster: int) -> list[str]:
    """The one class, if any, that makes up most of the cluster and much less of the whole."""
    traits = []
    for name, table in tables.items():
        counts = table.to_numpy()
        if counts[cluster].any():
            top = counts[cluster].argmax()
            own, usual = counts[cluster, top] / counts[cluster].sum(), counts[:, top].sum() / counts.sum()
            if own > 0.5 and own - usual >= 0.2:
                level = f"{_named(name)} is {isolated(table.columns[top])}"
                traits.append((own - usual, f"{level} in {share(own)}, against {share(usual)}"))
    return [max(traits)[1]] if traits else []
