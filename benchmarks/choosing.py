"""How often `choose_k` is right, and its speed beside the usual scikit-learn loop.

python -m benchmarks.choosing [DATA_FOLDER] [--only named,random,others,speed,large] [--cases N] [--seed N]
"""

import argparse
import tracemalloc
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from time import perf_counter

import numpy as np
import pandas as pd
from sklearn import cluster, datasets, metrics

from benchmarks.timing import ms, print_head, print_row, race, timed
from kmeans.selection import choose_k, find_groups

Case = tuple[str, np.ndarray, int]  # a name, the rows and the true k
CLOUDS = ("uniform", "Gaussian", "correlated", "log-normal", "exponential")


def standardised(X: np.ndarray) -> np.ndarray:
    return (X - X.mean(axis=0)) / X.std(axis=0)


def named_cases(folder: Path | None) -> Iterator[Case]:
    rng = np.random.RandomState(42)
    yield "three blobs", np.vstack([rng.randn(30, 2) + shift for shift in [(2, 2), (7, 7), (2, 8)]]), 3
    yield "Iris", datasets.load_iris().data, 2
    yield "Wine", standardised(datasets.load_wine().data), 3
    if folder is None:
        return
    yield "Ruspini", pd.read_csv(folder / "optima/ruspini.csv").to_numpy(), 4
    for name, file, k in [("Old Faithful", "faithful.csv", 2), ("Mall", "Mall_Customers.csv", 5)]:
        yield name, standardised(pd.read_csv(folder / "files" / file).iloc[:, -2:].to_numpy()), k
    for path in sorted(folder.glob("benchmarks/*.csv")):
        frame = pd.read_csv(path)
        yield path.stem, frame.drop(columns="label").to_numpy(float), frame["label"].nunique()


def blobs(
    rng: np.random.Generator, n_rows: int, n_features: int, k: int, noise: Callable | None = None
) -> np.ndarray:
    """The nearest centres are 6 to 9 deviations apart; sizes are within 5 to 1, and 20 rows or more."""
    centers, side = np.zeros((1, n_features)), 3.0
    while len(centers) < k:
        center, side = rng.uniform(-side, side, n_features), side * 1.02
        if np.linalg.norm(centers - center, axis=1).min() >= 6:
            centers = np.vstack([centers, center])
    nearest = np.sort(np.linalg.norm(centers[:, None] - centers, axis=2), axis=None)[k]
    centers *= rng.choice([6, rng.uniform(6, 9)]) / nearest
    shares = 5 ** rng.random(k)
    sizes = np.ceil(shares * max(n_rows / shares.sum(), 20 / shares.min())).astype(int)
    draw = noise or rng.standard_normal
    return np.vstack([center + draw((size, n_features)) for center, size in zip(centers, sizes, strict=True)])


def cloud(rng: np.random.Generator, n_rows: int, n_features: int, kind: str) -> np.ndarray:
    shape = (n_rows, n_features)
    if kind == "uniform":
        return rng.random(shape)
    if kind == "log-normal":
        return rng.lognormal(0, rng.uniform(0.4, 1.2), shape)
    if kind == "exponential":
        return rng.exponential(size=shape)
    X = rng.standard_normal(shape)
    return X @ rng.standard_normal((n_features, n_features)) if kind == "correlated" else X


def random_shape(rng: np.random.Generator) -> tuple[int, int]:
    return int(150 * 20 ** rng.random()), int(rng.integers(1, 11))


def random_cases(n_cases: int, seed: int) -> Iterator[Case]:
    for number in range(n_cases):
        rng = np.random.default_rng([seed, number])
        if number % 2:
            kind = CLOUDS[number // 2 % len(CLOUDS)]
            yield kind, cloud(rng, *random_shape(rng), kind), 1
        else:
            k = int(rng.integers(2, 10))
            yield "blobs", blobs(rng, *random_shape(rng), k), k


def other_cases(n_cases: int, seed: int) -> Iterator[Case]:
    """Shapes that break the assumptions of k-means, or of a test of density."""
    for number in range(n_cases // 20):
        rng = np.random.default_rng([seed, number, 1])
        (n, d), k = random_shape(rng), int(rng.integers(2, 8))

        def scaled(shape: tuple, rng: np.random.Generator = rng) -> np.ndarray:
            return rng.standard_normal(shape) * rng.uniform(0.3, 1)

        def stretched(shape: tuple, rng: np.random.Generator = rng) -> np.ndarray:
            turn = np.linalg.qr(rng.standard_normal((shape[1], shape[1])))[0]
            return rng.standard_normal(shape) * rng.uniform(0.3, 1.2, shape[1]) @ turn

        yield "blobs of unequal spread", blobs(rng, n, d, k, scaled), k
        yield "stretched blobs", blobs(rng, n, d, k, stretched), k
        yield "square blobs", blobs(rng, n, d, k, partial(rng.uniform, -1.7, 1.7)), k
        yield (
            "heavy-tailed blobs",
            blobs(rng, n, d, k, lambda shape, rng=rng: rng.standard_t(5, shape) * 0.77),
            k,
        )
        yield "blobs 4.5 deviations apart", blobs(rng, n, d, k, partial(rng.normal, 0, 4 / 3)), k
        yield "rounded blobs", blobs(rng, n, d, k).round(), k
        yield "blobs in 50 columns", blobs(rng, n, 50, k), k
        yield "blobs, each row 5 times", blobs(rng, n // 5, d, k).repeat(5, axis=0), k
        yield "rounded cloud", rng.normal(0, rng.uniform(0.7, 3), (n, d)).round(), 1
        yield "ratings from 1 to 5", rng.integers(1, 6, (n, d)).astype(float), 1
        yield "counts", rng.poisson(rng.uniform(1, 5), (n, d)).astype(float), 1
        yield "heavy-tailed cloud", rng.standard_t(3, (n, d)), 1
        yield "cloud in 100 columns", rng.standard_normal((n // 3, 100)), 1
        yield "cloud of 20 to 60 rows", cloud(rng, int(rng.integers(20, 61)), d, CLOUDS[number % 5]), 1
        yield "cloud, each row 5 times", cloud(rng, n // 5, d, CLOUDS[number % 5]).repeat(5, axis=0), 1
        yield "cloud and an outlier", np.vstack([rng.standard_normal((n, d)), np.full(d, 100)]), 1


def judge_named(folder: Path | None) -> None:
    print_head("Named sets", "Set", "True k", "No k_max", "k_max = truth + 5", "Method", "Confidence")
    for name, X, k in named_cases(folder):
        free, narrow = find_groups(X), find_groups(X, k + 5)
        print_row(name, k, free.k, narrow.k, free.method, free.confidence)


def judge_random(title: str, cases: Iterator[Case]) -> None:
    right: Counter[str] = Counter()
    plain: Counter[str] = Counter()
    tried: Counter[str] = Counter()
    for name, X, k in cases:
        choice = find_groups(X, max(10, k + 5))
        for line in (name, "~ all", f"~ called {choice.confidence}"):
            tried[line] += 1
            right[line] += choice.k == k
            plain[line] += choice.method == "k-means"
    print_head(title, "Cases", "Right k", "Kept k-means", "Tried")
    for line in sorted(tried):
        print_row(line.removeprefix("~ "), right[line], plain[line], tried[line])


def usual_loop(X: np.ndarray) -> None:
    for k in range(1, 11):
        labels = cluster.KMeans(k, n_init=10, random_state=0).fit(X).labels_
        if k > 1:
            metrics.silhouette_score(X, labels, sample_size=5000, random_state=0)


def shaped(n_rows: int, n_features: int, kind: str) -> np.ndarray:
    rng = np.random.default_rng(0)
    return blobs(rng, n_rows, n_features, 5) if kind == "blobs" else cloud(rng, n_rows, n_features, kind)


def time_sweeps() -> None:
    print_head("A sweep to k = 10", "Data", "find_groups", "choose_k", "scikit-learn loop", "Times as fast")
    for n_rows, n_features in [(150, 2), (500, 4), (100_000, 2), (100_000, 10)]:
        for kind in ("blobs", "uniform"):
            X = shaped(n_rows, n_features, kind)
            entrants = {
                "verdict": partial(find_groups, X),
                "ours": partial(choose_k, X),
                "usual": partial(usual_loop, X),
            }
            verdict, ours, usual = race(entrants, 5 if n_rows < 1000 else 1).values()
            print_row(
                f"{len(X):,} × {n_features} {kind}", ms(verdict), ms(ours), ms(usual), f"{usual / ours:.1f}"
            )


def time_large() -> None:
    print_head(
        "Large data", "Data", "k", "find_groups", "choose_k", "Longest wait for progress", "Extra memory"
    )
    for n_rows, n_features in [(10_000, 500), (1_000_000, 10)]:
        for kind in ("blobs", "uniform"):
            X, times = shaped(n_rows, n_features, kind), [perf_counter()]
            k = choose_k(X, progress=lambda done, times=times: times.append(perf_counter())).k
            times.append(perf_counter())
            tracemalloc.start()
            choose_k(X)
            memory = f"{tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB"
            tracemalloc.stop()
            name = f"{len(X):,} × {n_features} {kind}"
            print_row(
                name,
                k,
                ms(timed(partial(find_groups, X))),
                ms(times[-1] - times[0]),
                ms(np.diff(times).max()),
                memory,
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--only", default="named,random,others,speed,large")
    parser.add_argument("--cases", type=int, default=400)
    parser.add_argument("--seed", type=int, default=2)
    options = parser.parse_args()
    parts = {
        "named": lambda: judge_named(options.folder),
        "random": lambda: judge_random("Random cases", random_cases(options.cases, options.seed)),
        "others": lambda: judge_random("Awkward cases", other_cases(options.cases, options.seed)),
        "speed": time_sweeps,
        "large": time_large,
    }
    choose_k(shaped(150, 2, "blobs"))  # loads the compiled code
    for name in options.only.split(","):
        parts[name]()


if __name__ == "__main__":
    main()
