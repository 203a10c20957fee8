"""Quality and speed of `KMeans` beside the peers that are installed.

python -m benchmarks.engine [DATA_FOLDER] [--only optima,truth,lloyd,others,methods,many,memory]
"""

import argparse
import tracemalloc
import warnings
from contextlib import suppress
from functools import partial
from pathlib import Path
from statistics import geometric_mean

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist
from sklearn import cluster
from sklearn.exceptions import ConvergenceWarning

from benchmarks.timing import ms, print_head, print_row, race, timed
from kmeans import KMeans
from kmeans.core.checks import as_points
from kmeans.core.starts import choose_start

SHAPES = [
    (150, 4, 3, "blobs"),
    (5_000, 2, 15, "blobs"),
    (100_000, 2, 100, "blobs"),
    (100_000, 8, 8, "blobs"),
    (1_000_000, 8, 8, "blobs"),
    (100_000, 16, 10, "uniform"),
    (50_000, 64, 20, "blobs"),
    (20_000, 256, 20, "blobs"),
]
OTHER_SHAPES = [
    (1_000, 10, 5, "skewed"),
    (10_000, 500, 8, "uniform"),
    (30_000, 3, 256, "uniform"),
    (20_000, 100, 200, "blobs"),
    (200_000, 30, 50, "skewed"),
    (1_000_000, 1, 5, "skewed"),
]
MANY_CLUSTERS = [
    (30_000, 3, 256, "uniform"),
    (20_000, 20, 256, "uniform"),
    (20_000, 100, 200, "blobs"),
    (10_000, 384, 256, "blobs"),
]

SEARCHERS = {
    "ours": lambda k, seed: KMeans(k, random_state=seed),
    "scikit-learn": lambda k, seed: cluster.KMeans(k, random_state=seed),
    "n_init=10": lambda k, seed: cluster.KMeans(k, n_init=10, random_state=seed),
}
with suppress(ImportError):
    from bkmeans import BKMeans

    SEARCHERS["bkmeans"] = lambda k, seed: BKMeans(n_clusters=k, random_state=seed)


def make_data(n_rows, n_features, k, kind):
    rng = np.random.default_rng(n_rows + n_features)
    if kind == "blobs":
        X = rng.uniform(-10, 10, (k, n_features))[rng.integers(k, size=n_rows)]
        X += rng.normal(size=X.shape)
    else:
        X = (rng.random if kind == "uniform" else rng.lognormal)(size=(n_rows, n_features))
    return X, X[rng.choice(n_rows, k, replace=False)]


def shape_name(n_rows, n_features, k, kind):
    return f"{n_rows:,}×{n_features}, k = {k}, {kind}"


def optima(folder, n_seeds=10):
    known = pd.read_csv(folder / "optima/best-known.csv")
    data = {name: pd.read_csv(folder / f"optima/{name}.csv").to_numpy() for name in set(known.dataset)}
    print_head(
        f"The {len(known)} published optima, {n_seeds} seeds each", "", "Reached", "Worst miss", "Total time"
    )
    for name, make in SEARCHERS.items():
        make(2, 0).fit(data["ruspini"])
        seconds, excess = 0.0, []
        for dataset, k, lowest in known.itertuples(index=False):
            for seed in range(n_seeds):
                model = make(k, seed)
                seconds += timed(partial(model.fit, data[dataset]))
                excess.append(model.inertia_ / lowest - 1)
        print_row(name, f"{np.mean(np.array(excess) < 1e-6):.1%}", f"{max(excess):.2%}", f"{seconds:.2f} s")


def finds_truth(centers, true_means):
    between = cdist(centers, true_means)
    return all(len(set(between.argmin(axis))) == len(centers) for axis in (0, 1))


def truth(folder, n_seeds=10):
    print_head("Finding the true clusters", "Set", *SEARCHERS, "Ratio")
    ratios = []
    for path in sorted((folder / "benchmarks").iterdir()):
        table = pd.read_csv(path)
        X, true_means = table.drop(columns="label").to_numpy(float), table.groupby("label").mean().to_numpy()
        cells, seconds = [], {}
        for name, make in SEARCHERS.items():
            seeds = range(3 if name != "ours" and len(X) > 50_000 else n_seeds)
            models = [make(len(true_means), seed) for seed in seeds]
            race({name: partial(make(2, 0).fit, X)}, 1)
            seconds[name] = np.median([timed(partial(model.fit, X)) for model in models])
            found = sum(finds_truth(model.cluster_centers_, true_means) for model in models)
            cells.append(f"{found} of {len(models)}, {ms(seconds[name])}")
        ratios.append(min(seconds["n_init=10"], seconds.get("bkmeans", np.inf)) / seconds["ours"])
        print_row(path.name.split(".")[0], *cells, f"{ratios[-1]:.1f}×")
    print(f"\nAgainst the quicker of n_init=10 and bkmeans: {geometric_mean(ratios):.1f}× (geometric mean)")


def lloyd_entrants(X, start):
    settings = {"n_clusters": len(start), "init": start, "n_init": 1, "tol": 0, "max_iter": 100}
    entrants = {
        "ours": lambda: KMeans(**settings, search=False).fit(X),
        "lloyd": lambda: cluster.KMeans(**settings).fit(X),
        "elkan": lambda: cluster.KMeans(**settings, algorithm="elkan").fit(X),
    }
    reference = entrants["lloyd"]()
    with suppress(ImportError):
        from sklearnex.cluster import KMeans as IntelKMeans

        entrants["intelex"] = lambda: IntelKMeans(**settings).fit(X)
    with suppress(ImportError):
        import faiss

        # faiss works in float32, converted off the clock, and is told how many rounds are needed.
        X32, start32 = X.astype(np.float32), start.astype(np.float32)
        every_row = {"max_points_per_centroid": len(X), "min_points_per_centroid": 1}
        entrants["faiss"] = lambda: faiss.Kmeans(
            X.shape[1], len(start), niter=reference.n_iter_, **every_row
        ).train(X32, init_centroids=start32)
    return entrants, reference


def lloyd(shapes):
    over_sklearn, over_all = [], []
    for shape in shapes:
        entrants, reference = lloyd_entrants(*make_data(*shape))
        if shape is shapes[0]:
            ratios = "Against scikit-learn", "Against the fastest"
            print_head("Plain Lloyd from one start", "Shape", "Rounds", *entrants, *ratios, "Same labels")
        same = np.array_equal(entrants["ours"]().labels_, reference.labels_)
        seconds = race(entrants, 3)
        ours, *peers = seconds.values()
        over_sklearn.append(min(peers[:2]) / ours)
        over_all.append(min(peers) / ours)
        ratios = f"{over_sklearn[-1]:.1f}×", f"{over_all[-1]:.1f}×"
        print_row(
            shape_name(*shape),
            reference.n_iter_,
            *map(ms, seconds.values()),
            *ratios,
            "yes" if same else "no",
        )
    print(f"\nGeometric means: {geometric_mean(over_sklearn):.1f}× and {geometric_mean(over_all):.1f}×")


def seed_centers(X, k):
    return choose_start(as_points(X), k, "k-means++", np.random.default_rng(0), greedy=True)


def methods(shapes):
    print_head("Speed against scikit-learn's", "Shape", "k-means++", "predict", "transform")
    for shape in shapes:
        X, start = make_data(*shape)
        ours, theirs = (
            model(len(start), init=start, n_init=1, max_iter=1, **extra).fit(X)
            for model, extra in ((KMeans, {"search": False}), (cluster.KMeans, {}))
        )
        pairs = [(partial(seed_centers, X, len(start)), partial(cluster.kmeans_plusplus, X, len(start)))]
        pairs += [
            [partial(getattr(model, name), X) for model in (ours, theirs)]
            for name in ("predict", "transform")
        ]
        times = [race({"ours": a, "theirs": b}, 3) for a, b in pairs]
        print_row(shape_name(*shape), *(f"{pair['theirs'] / pair['ours']:.1f}×" for pair in times))


def memory():
    print_head("Peak extra memory of a default fit", "Shape", "Used", "Data + 40 bytes a row")
    for shape in [SHAPES[4], SHAPES[2], SHAPES[7], OTHER_SHAPES[-1]]:
        X, start = make_data(*shape)
        KMeans(len(start), random_state=0).fit(X)
        tracemalloc.start()
        KMeans(len(start), random_state=0).fit(X)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        print_row(shape_name(*shape), f"{peak / 1e6:.1f} MB", f"{(X.nbytes + 40 * len(X)) / 1e6:.1f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help="holds optima/ and benchmarks/")
    parser.add_argument("--only", default="")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", ConvergenceWarning)
    parts = {"optima": partial(optima, arguments.folder), "truth": partial(truth, arguments.folder)}
    parts = parts if arguments.folder else {}
    parts |= {"lloyd": partial(lloyd, SHAPES), "others": partial(lloyd, OTHER_SHAPES)}
    parts |= {
        "methods": partial(methods, SHAPES + OTHER_SHAPES),
        "many": partial(methods, MANY_CLUSTERS),
        "memory": memory,
    }
    for name in arguments.only.split(",") if arguments.only else parts:
        parts[name]()
