"""Embedding-like and sparse data, beside the peers that are installed.

python -m benchmarks.wide [--only lloyd,default,sparse]
"""

import argparse
import tracemalloc
import warnings
from contextlib import suppress
from functools import partial

import numpy as np
from scipy import sparse
from sklearn import cluster
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfTransformer

from benchmarks.timing import ms, print_head, print_row, race, timed
from kmeans import KMeans

SHAPES = [(50_000, 384, 256), (30_000, 768, 64)]
ROUNDS = 25


def embeddings(n_rows, n_features, n_topics=500):
    """Unit vectors about overlapping topics of uneven size, with a falling spectrum and a shared direction."""
    rng = np.random.default_rng(n_features)
    topics = rng.choice(n_topics, n_rows, p=rng.dirichlet(np.ones(n_topics)))
    X = rng.normal(size=(n_topics, n_features))[topics] + 1.5 * rng.normal(size=(n_rows, n_features))
    X = (X / np.arange(1, n_features + 1) ** 0.4 + 0.1).astype(np.float32)
    X = X @ np.linalg.qr(rng.normal(size=(n_features, n_features)))[0].astype(np.float32)
    return X / np.linalg.norm(X, axis=1, keepdims=True)


def documents(n_rows=20_000, n_words=50_000, n_topics=20, length=125):
    """TF-IDF of texts whose words follow Zipf's law, a third of them in their topic's own order."""
    rng = np.random.default_rng(0)
    chances = 1 / np.arange(10, n_words + 10)
    rows = np.repeat(np.arange(n_rows), length)
    ranks = rng.choice(n_words, len(rows), p=chances / chances.sum())
    orders = np.array([rng.permutation(n_words) for _ in range(n_topics + 1)])
    words = orders[np.where(rng.random(len(rows)) < 1 / 3, rows % n_topics, -1), ranks]
    counts = sparse.csr_matrix((np.ones(len(rows)), (rows, words)), (n_rows, n_words))
    return TfidfTransformer().fit_transform(counts)


def lloyd_entrants(X, start):
    settings = {"n_clusters": len(start), "init": start, "n_init": 1, "tol": 0, "max_iter": ROUNDS}
    return {
        "ours": lambda: KMeans(**settings, search=False).fit(X),
        "scikit-learn": lambda: cluster.KMeans(**settings).fit(X),
    }


def lloyd():
    for shape in SHAPES:
        n_rows, n_features, k = shape
        X = embeddings(n_rows, n_features)
        entrants = lloyd_entrants(X, X[:k])
        ours, theirs = (run() for run in entrants.values())
        with suppress(ImportError):
            import faiss

            model = faiss.Kmeans(n_features, k, niter=ours.n_iter_, max_points_per_centroid=n_rows)
            entrants["faiss"] = partial(model.train, X, init_centroids=X[:k])
        with suppress(ImportError):
            from superkmeans import SuperKMeans

            # It picks its own random rows to start from, and a model trains only once.
            every_row = {
                "sampling_fraction": 1.0,
                "max_points_per_cluster": n_rows,
                "early_termination": False,
            }
            make = partial(SuperKMeans, k, n_features, hierarchical=False, iters=ours.n_iter_, **every_row)
            entrants["superkmeans"] = lambda make=make, X=X: make().train(X)
        if shape is SHAPES[0]:
            columns = "Shape", "Rounds", *entrants, "Against the fastest", "Inertia against scikit-learn's"
            print_head("Plain Lloyd on float32 embeddings", *columns)
        seconds = list(race(entrants, 3).values())
        ratios = f"{min(seconds[1:]) / seconds[0]:.1f}×", f"{ours.inertia_ / theirs.inertia_ - 1:+.3%}"
        print_row(f"{n_rows:,}×{n_features}, k = {k}", ours.n_iter_, *map(ms, seconds), *ratios)


def default_row(X, k, n_seeds=3):
    seconds, inertias = [], []
    for make in (KMeans, cluster.KMeans):
        make(k, random_state=0).fit(X)
        models = [make(k, random_state=seed) for seed in range(n_seeds)]
        seconds.append(np.mean([timed(partial(model.fit, X)) for model in models]))
        inertias.append(np.mean([model.inertia_ for model in models]))
    ratios = f"{seconds[1] / seconds[0]:.1f}×", f"{inertias[0] / inertias[1] - 1:+.2%}"
    print_row(f"{X.shape[0]:,}×{X.shape[1]:,}, k = {k}", *map(ms, seconds), *ratios)


def default():
    print_head("The default fit on float32 embeddings", "Shape", "ours", "scikit-learn", "Speed", "Inertia")
    for n_rows, n_features, k in SHAPES:
        default_row(embeddings(n_rows, n_features), k)


def sparse_rows():
    X = documents()
    size = f"{(X.data.nbytes + X.indices.nbytes) / 1e6:.0f} MB"
    print_head(
        f"Plain Lloyd on TF-IDF of {size}", "k", "Rounds", "ours", "scikit-learn", "Speed", "Our memory"
    )
    for k in (8, 20, 100):
        entrants = lloyd_entrants(X, X[:k].toarray())
        ours, theirs = race(entrants, 3).values()
        tracemalloc.start()
        n_rounds = entrants["ours"]().n_iter_
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        print_row(k, n_rounds, ms(ours), ms(theirs), f"{theirs / ours:.1f}×", f"{peak / 1e6:.0f} MB")
    print_head("The default fit on it", "Shape", "ours", "scikit-learn", "Speed", "Inertia")
    for k in (8, 20):
        default_row(X, k)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="lloyd,default,sparse")
    warnings.simplefilter("ignore", ConvergenceWarning)
    for name in parser.parse_args().only.split(","):
        {"lloyd": lloyd, "default": default, "sparse": sparse_rows}[name]()
