"""Then and now: how the clusters of a later file compare with the first."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from kmeans.errors import InputError
from kmeans.results.clustering import Clustering
from kmeans.results.profiles import numbered
from kmeans.wording import counted, share


@dataclass(frozen=True, eq=False)
class Roster:
    """Who was in which cluster, counting from 0."""

    column: str
    members: pd.DataFrame  # id and label, under a key that is the same in any file


def roster(clustering: Clustering, column: str | None = None) -> Roster | None:
    """By `column`, or the one that names the rows. A row whose ID is missing or repeated cannot be followed."""
    column, frame = column or clustering.dataset.label, clustering.dataset.frame
    if column is None or column not in frame:
        return None
    ids = frame[column].iloc[clustering.prepared.rows].astype("str").str.strip()
    ids = _shortened(ids, ids.str.endswith(".0"), r"^(\d+)\.0$")
    keys = _shortened(ids, ids.str.startswith("0"), r"^0+(\d+)$")  # one file's 007 is another's 7
    single = (ids.notna() & (ids != "") & ~keys.duplicated(keep=False)).to_numpy()
    if 2 * single.sum() < len(ids):
        return None
    return Roster(column, pd.DataFrame({"id": ids.array, "label": clustering.labels}, keys.array)[single])


def _shortened(ids: pd.Series, suspects: pd.Series, pattern: str) -> pd.Series:
    return ids.str.replace(pattern, r"\1", regex=True) if suspects.any() else ids


@dataclass(frozen=True, eq=False)
class Movement:
    then: np.ndarray  # (k,) sizes
    now: np.ndarray
    # Where rows have IDs, a line for each: id, then, now. Clusters count from 1, and are missing for the absent.
    people: pd.DataFrame | None

    def table(self, names: Sequence[str]) -> pd.DataFrame:
        """Each cluster's rows and share of the rows, then and now."""
        then, now = (sizes / max(1, sizes.sum()) for sizes in (self.then, self.now))
        sizes = {"rows then": self.then, "rows now": self.now, "share then": then, "share now": now}
        return pd.DataFrame({"cluster": np.arange(1, len(names) + 1), "name": list(names), **sizes})

    @property
    def moved(self) -> pd.DataFrame | None:
        """The lines of `people` who are in both files, in different clusters."""
        if self.people is None:
            return None
        return self.people[(self.people["then"] != self.people["now"]).fillna(False)]

    def flows(self, names: Sequence[str]) -> pd.DataFrame | None:
        """IDs counted by their cluster then (down, with "New") and now (across, with "Gone")."""
        if self.people is None:
            return None
        k = len(self.now)
        then, now = (self.people[when].fillna(k + 1).to_numpy(int) - 1 for when in ("then", "now"))
        counts = np.bincount(then * (k + 1) + now, minlength=(k + 1) ** 2).reshape(k + 1, -1)
        return pd.DataFrame(counts, [*numbered(names), "New"], [*numbered(names), "Gone"])

    @property
    def sentence(self) -> str:
        sizes = f"{counted(int(self.then.sum()), 'row')} then, and {self.now.sum():,} now."
        if self.people is None or (moved := self.moved) is None:
            return sizes
        n_new, n_gone = (int(self.people[when].isna().sum()) for when in ("then", "now"))
        if (n_both := len(self.people) - n_new - n_gone) == 0:
            return f"{sizes} No ID is in both files."
        return (
            f"{sizes} Of the {n_both:,} in both files, {len(moved):,} ({share(len(moved) / n_both)}) "
            f"changed cluster. New: {n_new:,}. Gone: {n_gone:,}."
        )


def then_and_now(sizes: Sequence[int], later: Clustering, earlier: Roster | None = None) -> Movement:
    if len(sizes) != later.k or (earlier and earlier.members["label"].max() >= later.k):
        raise InputError(
            f"The earlier sizes or members are not those of these {counted(later.k, 'cluster')}."
        )
    current = roster(later, earlier.column) if earlier else None
    if earlier is None or current is None:
        return Movement(np.array(sizes), later.sizes, None)
    return Movement(np.array(sizes), later.sizes, _people(earlier.members, current.members))


def _people(then: pd.DataFrame, now: pd.DataFrame) -> pd.DataFrame:
    """Those of then in their order, and after them the new."""
    places = pd.factorize(then.index.append(now.index))[0][len(then) :]
    ids = pd.concat([then["id"], now["id"][places >= len(then)]], ignore_index=True)
    clusters = np.zeros((2, len(ids)), np.int64)
    clusters[0, : len(then)], clusters[1, places] = then["label"] + 1, now["label"] + 1
    before, after = (pd.arrays.IntegerArray(numbers, numbers == 0) for numbers in clusters)
    return pd.DataFrame({"id": ids, "then": before, "now": after})
