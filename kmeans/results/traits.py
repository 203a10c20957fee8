"""Each cluster in words: a description and a short name, and no two alike."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kmeans.data.transactions import ORDERS, RECENCY
from kmeans.results.summaries import Rates, Summary, named_as_amount
from kmeans.wording import counted, isolated, share

NOTABLE = 0.5  # deviations between a cluster and the other rows that are worth a mention
ECHO = 0.9  # the correlation from which a second column adds nothing to a name
GLANCE = 42  # letters in a cluster's name
LONGEST = 28  # letters of a column's name in a cluster's
_PLAINER = {
    f"low {RECENCY}": "recent",
    f"high {RECENCY}": "lapsed",
    f"lower {RECENCY}": "more recent",
    f"higher {RECENCY}": "less recent",
    f"high {ORDERS}": "frequent",
    f"low {ORDERS}": "occasional",
}
Traits = dict[int, str]  # a position among the summaries → "high", "very low", "higher", …


@dataclass(frozen=True)
class Description:
    size: str
    traits: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.size}: {'; '.join(self.traits)}." if self.traits else f"{self.size}."


def descriptions(
    summaries: Sequence[Summary], rates: Sequence[Rates], sizes: np.ndarray
) -> tuple[Description, ...]:
    clustered = [summary for summary in summaries if summary.clustered]
    amounts = [s for s in summaries if s.shares is not None and named_as_amount(s.name)]
    amount = max(amounts, key=lambda summary: summary.means[-1], default=None)  # one for all, to compare them
    told = []
    for cluster, traits in enumerate(_traits(clustered, sizes, 3)):
        parts: list[str] = []
        for column, word in traits.items():
            summary, texts = clustered[column], clustered[column].texts
            own = texts[cluster] if summary.medians is None else f"median {texts[cluster]}"
            parts.append(
                f"{word} {_named(summary.name)}, {own} against {texts[-1]}{'' if parts else ' overall'}"
            )
        for found, level in _marked_classes(rates, cluster):
            texts = found.texts(level)
            what = f"{_named(found.name)} is {isolated(found.levels[level])}"
            parts.append(f"{what} in {texts[cluster]}, against {texts[-1]}")
        size = f"{counted(sizes[cluster], 'row')}, {share(sizes[cluster] / sizes.sum())}"
        if amount and amount.shares is not None and len(sizes) > 1:
            size += f", with {share(amount.shares[cluster])} of {_named(amount.name)}"
        full = Description(size, tuple(parts or ["close to the overall average"]))
        told.append(full if sizes[cluster] else Description("No rows", ()))
    return tuple(told)


def short_names(
    summaries: Sequence[Summary], rates: Sequence[Rates], sizes: np.ndarray, sample: np.ndarray
) -> tuple[str, ...]:
    """By two traits each, or by one where long column names would make that too long to read at a glance.

    `sample` is as `unit_columns` gives it.
    """
    clustered = [summary for summary in summaries if summary.clustered]
    fuller, briefer = (
        _names_by(_traits(clustered, sizes, most, sample), clustered, rates, sizes) for most in (2, 1)
    )
    return fuller if max(map(len, fuller)) <= GLANCE else briefer


def _names_by(
    each: list[Traits], clustered: Sequence[Summary], rates: Sequence[Rates], sizes: np.ndarray
) -> tuple[str, ...]:
    names = []
    for cluster, traits in enumerate(each):
        parts = [_phrase(word, clustered[column]) for column, word in traits.items()]
        parts += [_cut(r.title(level)) for r, level in _marked_classes(rates, cluster) if r.clustered]
        name = ", ".join(parts[:3]) or ("average" if sizes[cluster] else "empty")
        names.append(name[0].upper() + name[1:])
    return tuple(f"{name} ({n})" if names.count(name) > 1 else name for n, name in enumerate(names, 1))


def _phrase(word: str, summary: Summary) -> str:
    very, _, plain = word.rpartition(" ")
    if summary.compass:
        how = "far " if very else "further " if plain.endswith("er") else ""
        return how + summary.compass[plain.startswith("high")]
    return f"{very} {_PLAINER.get(f'{plain} {summary.name}', f'{plain} {_cut(summary.name)}')}".strip()


def _cut(column: str) -> str:
    return isolated(column if len(column) <= LONGEST else column[: LONGEST - 1].rstrip() + "…")


def _named(column: str) -> str:
    """A name that ends in a digit would run into the numbers after it."""
    return f"“{isolated(column)}”" if column[-1:].isdigit() else isolated(column)


def _traits(
    summaries: Sequence[Summary], sizes: np.ndarray, most: int, sample: np.ndarray | None = None
) -> list[Traits]:
    """Each cluster's `most` notable columns, and whatever more it takes to tell it from the others."""
    contrast = np.reshape([summary.contrast for summary in summaries], (len(summaries), len(sizes))).T
    # A large cluster is near the overall mean because it makes up most of it.
    from_others = contrast / (1 - sizes / sizes.sum()).clip(1e-12)[:, None] * (sizes < sizes.sum())[:, None]
    traits = [_notable(line, most, sample) for line in from_others]
    for _ in range(len(sizes) if summaries else 0):
        alike = defaultdict(list)
        for cluster in np.flatnonzero(sizes):
            alike[frozenset(traits[cluster].items())].append(cluster)
        if len(alike) == np.count_nonzero(sizes):
            break
        for group in alike.values():
            _tell_apart([traits[cluster] for cluster in group], contrast[group])
    return traits


def _notable(contrast: np.ndarray, most: int, sample: np.ndarray | None) -> Traits:
    """Given a sample, a column that echoes one already named is passed over."""
    traits: Traits = {}
    for column in np.argsort(-np.abs(contrast), kind="stable").tolist():
        if len(traits) == most or abs(contrast[column]) < NOTABLE:
            break
        if sample is None or all(abs(sample[:, column] @ sample[:, named]) < ECHO for named in traits):
            traits[column] = "high" if contrast[column] > 0 else "low"
    return traits


def _tell_apart(group: list[Traits], contrast: np.ndarray) -> None:
    """Mark the one that stands out most, in the column where these clusters differ most."""
    differences = np.ptp(contrast, axis=0)
    differences[list(group[0])] *= 2  # a column that is named already makes for fewer words
    column = int(differences.argmax())
    line = contrast[:, column]
    if np.ptp(line) == 0:
        return
    cluster = int(np.abs(line).argmax())
    word, side = group[cluster].get(column), "high" if line[cluster] > line.mean() else "low"
    if word in (side, None):
        group[cluster][column] = f"very {side}" if word else f"{side}er"
    else:
        group[cluster][column] = f"extremely {side}"
    if word is None and len(group) == 2:
        group[1 - cluster][column] = "lower" if side == "high" else "higher"


def _marked_classes(rates: Sequence[Rates], cluster: int) -> list[tuple[Rates, int]]:
    """Classes that make up most of the cluster and much less of the whole: three clustered ones, or one other."""
    marked = []
    for found in rates:
        level = int(np.nan_to_num(found.rates[cluster]).argmax())
        own, usual = found.rates[[cluster, -1], level]
        if own > 0.5 and own - usual >= 0.2:
            marked.append((found, level, own - usual))
    marked.sort(key=lambda entry: -entry[2])
    return [(found, level) for found, level, _ in [m for m in marked if m[0].clustered][:3] or marked[:1]]
