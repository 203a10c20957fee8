"""How well groups of any shape are found, and how fast, beside the installed peers.

python -m benchmarks.shapes [DATA_FOLDER] [--only accuracy,speed] [--each] [--no-peers]

Scores are adjusted Rand indices, without the rows labelled as noise, against the label column that fits best.
Every third set in DATA_FOLDER/shapes was held out while the rules were made.
"""

import argparse
from collections.abc import Callable
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn import cluster, metrics, mixture

from benchmarks.choosing import shaped
from benchmarks.made_shapes import made_shapes
from benchmarks.timing import ms, print_head, print_row, race
from kmeans.methods import METHODS, fit_method
from kmeans.selection import choose_method, find_groups

Sets = dict[str, tuple[np.ndarray, list[np.ndarray]]]  # each set's rows and label columns
Labeller = Callable[[np.ndarray, int], np.ndarray]  # from the rows and k, or the end of the range


def load(folder: Path | None) -> dict[str, Sets]:
    made = {name: (X, [labels]) for name, (X, labels) in made_shapes(seed=2).items()}
    if folder is None:
        return {"Made": made}
    public = []
    for path in sorted(folder.glob("shapes/*.csv.gz")):
        frame = pd.read_csv(path)
        columns = list(frame.filter(regex="^labels").to_numpy().T)
        public.append(
            (path.name.split(".")[0], (np.array(frame.filter(regex="^x"), float, order="C"), columns))
        )
    held_out = dict(public[2::3])
    seen = {name: data for name, data in public if name not in held_out}
    return {"Seen": seen, "Held out": held_out, "All public": dict(public), "Made": made}


def peers() -> tuple[dict[str, Labeller], dict[str, Labeller]]:
    """Those that are told k, and those that are not."""
    told: dict[str, Labeller] = {
        "scikit-learn's mixture": lambda X, k: mixture.GaussianMixture(k, random_state=0).fit_predict(X)
    }
    untold: dict[str, Labeller] = {
        "scikit-learn's HDBSCAN": lambda X, _: cluster.HDBSCAN(copy=True).fit_predict(X)
    }
    if find_spec("genieclust"):
        told["Genie"] = lambda X, k: import_module("genieclust").Genie(k).fit_predict(X)
    if find_spec("fast_hdbscan"):
        untold["fast_hdbscan"] = lambda X, _: import_module("fast_hdbscan").HDBSCAN().fit_predict(X)
        untold["PLSCAN"] = lambda X, _: import_module("fast_hdbscan").PLSCAN().fit_predict(X)
    return told, untold


def agreement(truth: np.ndarray, labels: np.ndarray) -> float:
    return metrics.adjusted_rand_score(truth[truth > 0], labels[truth > 0])


def score(X: np.ndarray, truths: list[np.ndarray], with_peers: bool) -> dict[str, float]:
    told, untold = peers() if with_peers else ({}, {})
    told = {
        "ours": lambda X, k: choose_method(X, k).labels,
        **{f"our {name} alone": lambda X, k, name=name: fit_method(X, k, name).labels for name in METHODS},
        **told,
    }
    top = max(10, *(int(truth.max()) + 5 for truth in truths))
    verdict = find_groups(X, top)
    untold = {
        "ours": lambda X, _: verdict.grouping(X).labels,
        "ours with no range": lambda X, _: find_groups(X).grouping(X).labels,
        **untold,
    }
    scores = {
        f"k given: {name}": max(agreement(truth, label(X, int(truth.max()))) for truth in truths)
        for name, label in told.items()
    }
    for name, label in untold.items():
        labels = label(X, top)
        scores[f"k not given: {name}"] = max(agreement(truth, labels) for truth in truths)
    return scores | {
        "Called no clusters": verdict.k == 1,
        "Called so with confidence": verdict.k == 1 and verdict.confidence == "clear",
    }


def judge(parts: dict[str, Sets], each: bool, with_peers: bool) -> None:
    sets = {name: data for part in parts.values() for name, data in part.items()}
    table = pd.DataFrame({name: score(*data, with_peers) for name, data in sets.items()}, dtype=float)
    print_head("Mean adjusted Rand index", "", *(f"{title} ({len(part)})" for title, part in parts.items()))
    for line, values in table.iterrows():
        cells = [values[list(part)] for part in parts.values()]
        print_row(
            line, *(f"{cell.mean():.3f}" if line.startswith("k ") else int(cell.sum()) for cell in cells)
        )
    if each:
        print_head("Each set", "Set", *table.index)
        for name, values in table.items():
            print_row(name, *(f"{value:.2f}" for value in values))


def time_methods(k: int = 5) -> None:
    told, untold = peers()
    shapely = {name: peer for name, peer in (told | untold).items() if name in ("Genie", "fast_hdbscan")}
    rivals = {"joined": shapely, "mixture": {name: told[name] for name in ["scikit-learn's mixture"]}}
    print_head("Speed", "Data", "Method", "Ours", "Quickest peer", "Its time", "Times as fast")
    for n_features in (2, 10):
        for kind in ("blobs", "uniform"):
            X = shaped(100_000, n_features, kind)
            for method, others in rivals.items():
                ours = race({method: partial(fit_method, X, k, method)})[method]
                theirs = race({name: partial(peer, X, k) for name, peer in others.items()}, 1)
                best = min(theirs, key=theirs.get, default=None)
                against = (best, ms(theirs[best]), f"{theirs[best] / ours:.1f}") if best else ("none", "", "")
                print_row(f"{len(X):,} × {n_features} {kind}", method, ms(ours), *against)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--only", default="accuracy,speed")
    parser.add_argument("--each", action="store_true", help="print every set's scores too")
    parser.add_argument("--no-peers", action="store_true", help="score only our own methods")
    options = parser.parse_args()
    parts = {
        "accuracy": lambda: judge(load(options.folder), options.each, not options.no_peers),
        "speed": time_methods,
    }
    for name in options.only.split(","):
        parts[name]()


if __name__ == "__main__":
    main()
