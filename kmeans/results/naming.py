"""Names that follow their clusters. A name belongs to a set of rows, not to a cluster's number."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kmeans.results.clustering import Clustering

MAX_LENGTH, MAX_NAMES = 80, 300
WITNESSES = 200  # rows that stand for a cluster
LIKENESS = 0.5  # the overlap, and the correlation, past which two clusters are the same one


@dataclass(frozen=True)
class Name:
    text: str
    scope: str  # what the rows are rows of: a sheet, say
    size: int
    rows: tuple[int, ...]  # a sample, counted from the foot, which no other reading of the head moves


def _foot(clustering: Clustering) -> int:
    table = clustering.dataset.table
    return len(clustering.dataset.frame) + ((table.assumed.footer_rows or 0) if table else 0)


def match_names(names: Sequence[Name], clustering: Clustering, scope: str) -> dict[int, Name]:
    """Each cluster's name, where it has one. The closest likeness wins, and then the newest name."""
    rows, sizes, n_rows = (
        clustering.prepared.rows,
        clustering.sizes if names else None,
        len(clustering.labels),
    )
    candidates = []
    for order, name in enumerate(names):
        if name.scope != scope or sizes is None or not name.rows:
            continue
        wanted = _foot(clustering) - np.array(name.rows, dtype=float)
        places = np.searchsorted(rows, wanted).clip(max=n_rows - 1)
        counts = np.bincount(clustering.labels[places[rows[places] == wanted]], minlength=clustering.k)
        cluster = int(counts.argmax())
        then, now = min(name.size / n_rows, 1), sizes[cluster] / n_rows
        both = min(now, then * counts[cluster] / len(wanted))
        overlap = both / (then + now - both)
        # Two large clusters overlap by chance alone.
        correlated = both - then * now > LIKENESS * np.sqrt(then * (1 - then) * now * (1 - now))
        if overlap > LIKENESS and (correlated or overlap > 0.95):
            candidates.append((overlap, order, cluster))
    return {cluster: names[order] for _, order, cluster in sorted(candidates)}


def renamed(
    names: Sequence[Name], clustering: Clustering, scope: str, cluster: int, text: str
) -> tuple[Name, ...]:
    """With one cluster named anew. No text takes its name away."""
    kept = list(names)
    while old := match_names(kept, clustering, scope).get(cluster):
        kept.remove(old)
    if text := text.strip()[:MAX_LENGTH]:
        members = clustering.prepared.rows[clustering.labels == cluster]
        sample = np.random.default_rng(0).choice(members, min(WITNESSES, len(members)), replace=False)
        kept.append(Name(text, scope, len(members), tuple((_foot(clustering) - sample).tolist())))
    return tuple(kept[-MAX_NAMES:])
