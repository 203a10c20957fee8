"""Then and now: how the clusters of a later file compare with the first."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from kmeans.errors import InputError
from kmeans.results.clustering import Clustering
from kmeans.results.profiles import numbered
from kmeans.wording import counted, share


@dataclass(frozen=True)
class Roster:
    """Who was in which cluster, counting from 0."""

    column: str
    ids: tuple[str, ...]
    labels: tuple[int, ...]

    def __post_init__(self) -> None:
        if not len(self.labels) == len(self.ids) == len(set(self.ids)) or min(self.labels, default=0) < 0:
            raise InputError("The list of members needs one cluster for each ID, and no ID twice.")


def roster(clustering: Clustering, column: str | None = None) -> Roster | None:
    """By `column`, or the one that names the rows. A row whose ID is missing or repeated cannot be followed."""
    column, frame = column or clustering.dataset.label, clustering.dataset.frame
    if column is None or column not in frame:
        return None
    ids = frame[column].iloc[clustering.prepared.rows].astype("str").str.strip()
    ids = ids.str.replace(r"^(\d+)\.0$", r"\1", regex=True)
    single = (ids.notna() & (ids != "") & ~_keys(ids).duplicated(keep=False)).to_numpy()
    if 2 * single.sum() < len(ids):
        return None
    return Roster(column, tuple(ids[single].tolist()), tuple(clustering.labels[single].tolist()))


def _keys(ids: Sequence[str] | pd.Series) -> pd.Index:
    """One file's 007 is another's 7."""
    return pd.Index(ids, dtype="str").str.replace(r"^0+(\d+)$", r"\1", regex=True)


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
    if len(sizes) != later.k or (earlier and max(earlier.labels, default=0) >= later.k):
        raise InputError(
            f"The earlier sizes or members are not those of these {counted(later.k, 'cluster')}."
        )
    current = roster(later, earlier.column) if earlier else None
    if earlier is None or current is None:
        return Movement(np.array(sizes), later.sizes, None)
    then, now = (
        pd.DataFrame(
            {"key": _keys(found.ids), "id": found.ids, when: pd.array(found.labels, dtype="Int64") + 1}
        )
        for when, found in (("then", earlier), ("now", current))
    )
    people = then.merge(now, "outer", "key", suffixes=("", " now"))
    people["id"] = people["id"].fillna(people["id now"])
    return Movement(np.array(sizes), later.sizes, people[["id", "then", "now"]])
