"""The built-in datasets. Each has a seed of its own, so the start's seed never changes the data."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from kmeans.data.bundled import iris, wine
from kmeans.data.dataset import Dataset
from kmeans.data.pictures import digits, sample_photo

Pair = tuple[float, float]

TRUTH = "group"
TEXTBOOK_ROWS = [83, 80, 61]  # the classic start on the three blobs


class Blobs(NamedTuple):
    """The controls of the adjustable blobs."""

    points: int = 300
    groups: int = 4
    spread: float = 1.0
    seed: int = 0


LEAST_BLOBS, MOST_BLOBS = Blobs(20, 1, 0.1, 0), Blobs(20_000, 12, 5.0, 999_999)


@dataclass(frozen=True)
class Example:
    name: str
    k: int
    make: Callable[[Blobs], pd.DataFrame]
    scaling: str = "none"
    n_features: int | None = None  # how many of its columns are clustered at first; None for all

    def load(self, blobs: Blobs) -> Dataset:
        frame = self.make(blobs)
        truth = next((name for name in frame if frame[name].dtype.kind != "f"), None)
        features = tuple(name for name in frame if name != truth)
        return Dataset(self.name, frame, features, (truth,) if truth else (), truth)


def _table(groups: Sequence[np.ndarray], columns: Sequence[str] = ("x", "y")) -> pd.DataFrame:
    frame = pd.DataFrame(np.vstack(groups), columns=list(columns))
    return frame.assign(**{TRUTH: [chr(ord("A") + i) for i, group in enumerate(groups) for _ in group]})


def _normal(seed: int, *groups: tuple[int, Pair, Pair | float]) -> list[np.ndarray]:
    """Groups given as (size, mean, deviation). `RandomState` gives the same numbers in every NumPy."""
    rng = np.random.RandomState(seed)
    return [rng.standard_normal((size, 2)) * deviation + mean for size, mean, deviation in groups]


def _blobs(blobs: Blobs) -> pd.DataFrame:
    rng = np.random.RandomState(blobs.seed)
    means = rng.uniform(-10, 10, (1, 2))
    while len(means) < blobs.groups:  # the roomiest of a few spots, so that spread alone decides overlap
        spots = rng.uniform(-10, 10, (6, 2))
        room = np.linalg.norm(spots[:, None] - means, axis=2).min(axis=1)
        means = np.vstack([means, spots[room.argmax()]])
    groups = np.array_split(rng.standard_normal((blobs.points, 2)) * blobs.spread, blobs.groups)
    return _table([group + mean for group, mean in zip(groups, means, strict=True)])


def _arcs(*arcs: tuple[int, Pair, float, float, float]) -> pd.DataFrame:
    """Groups given as (size, middle, radius, first angle, last angle), with angles in half turns."""
    rng, groups = np.random.RandomState(0), []
    for size, middle, radius, first, last in arcs:
        angles = np.pi * np.linspace(first, last, size)
        groups.append(
            radius * np.c_[np.cos(angles), np.sin(angles)] + middle + rng.normal(0, 0.06, (size, 2))
        )
    return _table(groups)


def _stretched(_: Blobs) -> pd.DataFrame:
    bars = _normal(3, *[(100, (0, height), (3.2, 0.3)) for height in (-2.2, 0, 2.2)])
    cos, sin = np.cos(0.4), np.sin(0.4)
    return _table([bar @ [[cos, sin], [-sin, cos]] for bar in bars])


def _outlier(_: Blobs) -> pd.DataFrame:
    first, second = _normal(5, (12, (2, 2), 0.7), (12, (6.5, 2), 0.7))
    return _table([first, np.vstack([second, [[28, 17]]])])


def _units(_: Blobs) -> pd.DataFrame:
    short, tall = _normal(2, (100, (60, 5), (15, 0.9)), (100, (60, 13), (15, 0.9)))
    return _table([short, tall], ("girth (cm)", "height (m)"))


def _noise(_: Blobs) -> pd.DataFrame:
    return pd.DataFrame(np.random.RandomState(0).uniform(0, 10, (400, 2)), columns=["x", "y"])


EXAMPLES = {
    "three-blobs": Example(
        "Three blobs", 3, lambda _: _table(_normal(42, (30, (2, 2), 1), (30, (7, 7), 1), (30, (2, 8), 1)))
    ),
    "two-groups": Example(
        "Two groups", 2, lambda _: _table(_normal(7, (25, (2, 3), 0.9), (25, (7, 5), 0.9)))
    ),
    "overlapping": Example(
        "Three overlapping groups",
        3,
        lambda _: _table(_normal(1, (100, (1, 1), 0.75), (100, (-1, -1), 0.5), (100, (0, 0), 0.75))),
    ),
    "blobs": Example("Adjustable blobs", Blobs().groups, _blobs),
    "iris": Example("Iris", 3, lambda _: iris(), n_features=2),
    "wine": Example("Wine", 3, lambda _: wine(), scaling="standard"),
    "moons": Example("Moons", 2, lambda _: _arcs((120, (0, 0), 1, 0, 1), (120, (1, 0.5), 1, 1, 2))),
    "rings": Example("Rings", 2, lambda _: _arcs((200, (0, 0), 1.2, 0, 2), (100, (0, 0), 0.45, 0, 2))),
    "stretched": Example("Stretched blobs", 3, _stretched),
    "unequal": Example(
        "Unequal sizes",
        3,
        lambda _: _table(_normal(4, (400, (0, 0), 1.6), (25, (6, 1.3), 0.3), (25, (6, -1.3), 0.3))),
    ),
    "densities": Example(
        "Differing densities",
        3,
        lambda _: _table(_normal(6, (120, (-2.6, 0), 0.2), (120, (2.6, 0), 0.2), (120, (0, 0), 2))),
    ),
    "outlier": Example("An outlier", 2, _outlier),
    "units": Example("Mismatched units", 2, _units),
    "noise": Example("Uniform noise", 3, _noise),
    "photo": Example("Photo of a flower", 8, lambda _: sample_photo("photo").frame),
    "palace": Example("Photo of a palace", 16, lambda _: sample_photo("palace").frame),
    "digits": Example("Handwritten digits", 10, lambda _: digits()),
}
