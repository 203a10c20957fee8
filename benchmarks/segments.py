"""What `analyze` gives for real tables with no setting changed.

python -m benchmarks.segments DATA [FOLDER ...]

Each further folder holds more tables, and is scored apart.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn import datasets
from sklearn.metrics import adjusted_rand_score

from benchmarks.timing import print_head, print_row
from kmeans import analyze, read_table


def faults(result):
    """Why a manager could not use these clusters, if there is a reason."""
    clusters = result.rows.filter(regex="cluster$").iloc[:, -1]
    sizes, n_rows = clusters.value_counts(), len(clusters)
    checks = {
        f"a cluster of {sizes.min()} in {n_rows}": sizes.min() < max(3, 0.02 * n_rows),
        "one cluster over 85%": sizes.max() > 0.85 * n_rows,
        f"{sizes.sum()} of {n_rows} assigned": sizes.sum() < 0.95 * n_rows,
    }
    return [fault for fault, found in checks.items() if found]


def is_invariant(result):
    """With the columns reversed, and each in another unit."""
    frame, columns = result.analysis.suggested.frame, list(result.analysis.features)
    degrees = [m.name for m in result.analysis.prepared.recipe.measures if m.treatment == "place"]
    units = [1 if name in degrees else (0.001, 2.54, 60)[place % 3] for place, name in enumerate(columns)]
    other = analyze(frame[columns] * units, columns=columns[::-1]).analysis.clustering.labels
    return adjusted_rand_score(result.analysis.clustering.labels, other) == 1


def judge(title, tables):
    passes, misses = [], []
    for path, per in tables:
        default, five = analyze(path, per=per), analyze(path, per=per, k=5)
        passes.append([not faults(default), not faults(five), is_invariant(default)])
        misses += [f"{path.name}, k = {r.k}: {', '.join(faults(r))}" for r in (default, five) if faults(r)]
        misses += [] if passes[-1][2] else [f"{path.name}: changes with the order or the units"]
    counts = np.sum(passes, axis=0)
    print_row(title, len(passes), *counts[:2], f"{counts[:2].mean() / len(passes):.1%}", counts[2])
    return misses


def labelled(data):
    for name in ("iris", "wine"):
        bunch = getattr(datasets, f"load_{name}")(as_frame=True)
        yield name, bunch.data, bunch.target
    for name, column in (("seeds_dataset.txt", -1), ("penguins.csv", 0)):
        table = read_table(data / "files" / name)
        frame = table.frame.dropna(subset=table.features)
        yield name, frame[table.features], frame.iloc[:, column]
    for path in sorted(data.glob("shapes/uci-*")):
        frame = pd.read_csv(path)
        yield path.name.split(".")[0], frame.filter(regex="^x"), frame.filter(regex="^labels").iloc[:, 0]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folders", nargs="*", type=Path)
    arguments = parser.parse_args()
    ours = [(path, None) for path in sorted(arguments.data.glob("files/*")) if path.name != "expected.csv"]
    ours += [(path, "CustomerID") for path in arguments.data.glob("transactions/*.csv")]
    print_head("Usable results", "Tables", "Count", "At the default k", "At k = 5", "Share", "Invariant")
    misses = judge("DATA", ours)
    for folder in arguments.folders:
        misses += judge(folder.name, [(path, None) for path in sorted(folder.glob("*.csv"))])
    print("", *misses, sep="\n")

    print_head("Adjusted Rand index with the known classes", "Table", "Automatic", "Standardise")
    scores = []
    for name, frame, classes in labelled(arguments.data):
        options = {"k": classes.nunique(), "columns": list(frame)}
        found = [analyze(frame, scaling=scaling, **options).rows.cluster for scaling in ("auto", "standard")]
        scores.append([adjusted_rand_score(classes, clusters) for clusters in found])
        print_row(name, *(f"{score:.3f}" for score in scores[-1]))
    print_row("Mean", *(f"{score:.3f}" for score in np.mean(scores, axis=0)))


if __name__ == "__main__":
    main()
