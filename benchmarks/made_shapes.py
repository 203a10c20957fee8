"""Labelled sets of many shapes, drawn from a seed. A label of 0 marks noise."""

from collections.abc import Callable

import numpy as np

Groups = list[np.ndarray]
Generator = np.random.Generator


def arc(rng: Generator, n: int, radius: float, noise: float, turns: float = 1.0) -> np.ndarray:
    angles = 2 * np.pi * turns * rng.random(n)
    return radius * np.c_[np.cos(angles), np.sin(angles)] + rng.normal(0, noise, (n, 2))


def disc(rng: Generator, n: int, radius: float) -> np.ndarray:
    return arc(rng, n, radius, 0) * np.sqrt(rng.random((n, 1)))


def spirals(rng: Generator, n: int, arms: int, noise: float) -> Groups:
    along = np.linspace(1.5, 9, n)
    angles = [along + 2 * np.pi * arm / arms for arm in range(arms)]
    return [along[:, None] * np.c_[np.cos(a), np.sin(a)] + rng.normal(0, noise, (n, 2)) for a in angles]


def chain(rng: Generator) -> Groups:
    first, second = (np.c_[arc(rng, 500, 1, 0.07), rng.normal(0, 0.07, 500)] for _ in range(2))
    return [first, second[:, [0, 2, 1]] + (1, 0, 0)]


def waves(rng: Generator) -> Groups:
    x = rng.uniform(0, 10, (4, 600))
    return [np.c_[x[i], np.sin(x[i]) + 1.3 * i + rng.normal(0, 0.1, 600)] for i in range(4)]


def diamonds(rng: Generator) -> Groups:
    return [rng.uniform(-0.5, 0.5, (400, 2)) @ [[1, 1], [-1, 1]] + (2 * i, 0) for i in range(2)]


def bells(rng: Generator, k: int, n: int, n_features: int, apart: float, stretch: float = 1.0) -> Groups:
    """The nearest two means are `apart` deviations from each other, and each bell is turned at random."""
    means = rng.random((1, n_features))
    while len(means) < k:
        spots = rng.random((8, n_features))
        means = np.vstack([means, spots[np.linalg.norm(spots[:, None] - means, axis=2).min(axis=1).argmax()]])
    means *= apart / np.sort(np.linalg.norm(means[:, None] - means, axis=2), axis=None)[k]
    widths = np.geomspace(stretch**0.5, stretch**-0.5, n_features)
    turns = np.linalg.qr(rng.normal(size=(k, n_features, n_features)))[0]
    return [rng.normal(size=(n, n_features)) * widths @ turns[i] + means[i] for i in range(k)]


def moons(rng: Generator, first: int, second: int, noise: float) -> Groups:
    return [arc(rng, first, 1, noise, 0.5), (1, 0.5) - arc(rng, second, 1, noise, 0.5)]


def in_more_columns(rng: Generator, groups: Groups, n_features: int, noise: float) -> Groups:
    turn = np.linalg.qr(rng.normal(size=(n_features, 2)))[0].T
    return [group @ turn + rng.normal(0, noise, (len(group), n_features)) for group in groups]


SHAPES: dict[str, Callable[[Generator], Groups]] = {
    "sparse spirals": lambda rng: spirals(rng, 100, 3, 0.03),
    "thick spirals": lambda rng: spirals(rng, 700, 2, 0.3),
    "three rings": lambda rng: [arc(rng, 400, radius, 0.08) for radius in (1, 2, 3)],
    "thin rings": lambda rng: [arc(rng, 500, radius, 0.01) for radius in (1, 2)],
    "target": lambda rng: [disc(rng, 400, 0.5), arc(rng, 360, 1.6, 0.1)],
    "chain": chain,
    "waves": waves,
    "diamonds": diamonds,
    "uneven moons": lambda rng: moons(rng, 280, 100, 0.07),
    "moons in 20 columns": lambda rng: in_more_columns(rng, moons(rng, 300, 300, 0.03), 20, 0.04),
    "blobs in a ring": lambda rng: [
        arc(rng, 120, 4, 0.15, 0.8),
        *(rng.normal((x, 0), 0.55, (95, 2)) for x in (-1.4, 1.4)),
    ],
    "face": lambda rng: [
        arc(rng, 500, 4, 0.07),
        -arc(rng, 200, 2.3, 0.1, 0.5),
        *(rng.normal((x, 1.5), 0.2, (100, 2)) for x in (-1.3, 1.3)),
    ],
    "dense and sparse": lambda rng: [rng.normal(0, 0.3, (100, 2)), rng.normal((5, 0), 1.5, (100, 2))],
    "line and blob": lambda rng: [rng.normal(0, (3, 0.05), (200, 2)), rng.normal((0, 2), 0.4, (50, 2))],
    "ball and cup": lambda rng: [disc(rng, 90, 1), (0, 0.2) - arc(rng, 150, 2, 0.3, 0.5)],
    "seven in 3 columns": lambda rng: bells(rng, 7, 30, 3, 8),
    "thirty touching": lambda rng: bells(rng, 30, 100, 2, 4.5),
    "fifteen overlapping": lambda rng: bells(rng, 15, 300, 2, 3.6, 1.6),
    "stretched": lambda rng: bells(rng, 5, 150, 2, 6, 8),
    "stretched in 8 columns": lambda rng: bells(rng, 4, 200, 8, 5, 8),
    "round in 50 columns": lambda rng: bells(rng, 5, 80, 50, 7),
}
NOISY = ("target", "waves", "face", "stretched")  # these come once more, with noise and far outliers


def made_shapes(seed: int) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """Each set's rows and labels."""
    sets = {}
    for number, (name, make) in enumerate(SHAPES.items()):
        rng = np.random.default_rng([seed, number])
        groups = make(rng)
        X, labels = np.vstack(groups), np.repeat(np.arange(len(groups)) + 1, [len(group) for group in groups])
        sets[name] = X, labels
        if name in NOISY:
            noise = rng.uniform(X.min(axis=0), X.max(axis=0), (len(X) // 12, 2))
            far = X.mean(axis=0) + np.ptp(X, axis=0) * (
                arc(rng, 4, 1, 0).repeat(3, 0) + arc(rng, 12, 0.02, 0)
            )
            sets[f"{name}, with noise"] = np.vstack([X, noise, far]), np.pad(labels, (0, len(noise) + 12))
    return sets
