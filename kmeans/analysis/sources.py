"""Where a table comes from: a file, which may be a photo, a DataFrame, a drawing or a built-in example."""

import io
import os
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, BinaryIO, TypeAlias

import pandas as pd

from kmeans.analysis.cache import Cache
from kmeans.analysis.spec import Spec
from kmeans.data.dataset import Dataset, judged
from kmeans.data.examples import EXAMPLES, LEAST_BLOBS, MOST_BLOBS, Blobs
from kmeans.data.frames import plain_frame
from kmeans.data.photos import Photo, is_photo, read_photo
from kmeans.data.pictures import DIGITS, PHOTOS, sample_photo
from kmeans.data.reading import MAX_BYTES, ReadOptions, read_table
from kmeans.data.roles import judge_columns
from kmeans.errors import InputError
from kmeans.files import read_file
from kmeans.progress import Progress

if TYPE_CHECKING:
    from kmeans.analysis.model import Model

Given: TypeAlias = str | os.PathLike[str] | BinaryIO | pd.DataFrame
Points = tuple[tuple[float, float], ...]

MAX_DRAWN_POINTS = 5_000


class Memory:
    """What has been computed from one user's source. It goes when the source goes."""

    def __init__(self) -> None:
        self._caches: dict[Hashable, Cache] = {None: Cache(160_000_000)}

    def cache_for(self, large_stage: Hashable) -> Cache:
        return self._caches.setdefault(large_stage, Cache(20_000_000))


class SharedMemory(Memory):
    """Of the built-in examples, which a whole class shares."""

    def __init__(self) -> None:
        self.cache = Cache(max_bytes=96_000_000, max_entries=2_000)

    def cache_for(self, large_stage: Hashable) -> Cache:
        return self.cache


SHARED = SharedMemory()


@dataclass(frozen=True, eq=False)
class Saved:
    """The fit that a project holds. It stands for as long as the Spec is the one that it was made with."""

    spec: Spec
    model: "Model"


@dataclass(frozen=True, eq=False)
class _Own:
    name: str
    saved: Saved | None = field(default=None, kw_only=True, repr=False)
    memory: Memory = field(default_factory=Memory, init=False, repr=False)
    key = None  # its memory is its own

    @property
    def photo(self) -> Photo | None:
        return None


@dataclass(frozen=True, eq=False)
class File(_Own):
    content: bytes = field(repr=False)

    @cached_property
    def photo(self) -> Photo | None:
        return read_photo(self.content) if is_photo(self.content) else None

    def read(self, options: ReadOptions, progress: Progress) -> Dataset:
        if self.photo:
            return self.photo.dataset(self.name)
        table = read_table(io.BytesIO(self.content), options, progress)
        return judged(self.name, table.frame, table.columns, table)


@dataclass(frozen=True, eq=False)
class Frame(_Own):
    frame: pd.DataFrame = field(repr=False)  # as `plain_frame` gives it

    def read(self, options: ReadOptions, progress: Progress) -> Dataset:
        return judged(self.name, self.frame, judge_columns(self.frame))


@dataclass(frozen=True, eq=False)
class Drawing(_Own):
    points: Points = field(repr=False)

    def __post_init__(self) -> None:
        kept = [
            (round(x, 3), round(y, 3)) for x, y in self.points[:MAX_DRAWN_POINTS] if abs(x) + abs(y) < 1e6
        ]
        object.__setattr__(self, "points", tuple(kept))

    @cached_property
    def frame(self) -> pd.DataFrame:
        return pd.DataFrame(self.points, columns=["x", "y"], dtype=float)

    def read(self, options: ReadOptions, progress: Progress) -> Dataset:
        return Dataset(self.name, self.frame, ("x", "y"))


@dataclass(frozen=True)
class Example:
    id: str
    blobs: Blobs = field(default_factory=Blobs)
    saved, memory = None, SHARED

    def __post_init__(self) -> None:
        if self.id not in EXAMPLES:
            raise InputError(f"There is no built-in dataset {self.id!r:.40}.")
        if not all(
            low <= own <= high for low, own, high in zip(LEAST_BLOBS, self.blobs, MOST_BLOBS, strict=True)
        ):
            raise InputError(f"{self.blobs} is out of range.")

    @property
    def name(self) -> str:
        return EXAMPLES[self.id].name

    @property
    def key(self) -> Hashable:
        return self

    @property
    def photo(self) -> Photo | None:
        return sample_photo(self.id) if self.id in PHOTOS else None

    def read(self, options: ReadOptions, progress: Progress) -> Dataset:
        if self.photo:
            return self.photo.dataset(self.name)
        dataset = EXAMPLES[self.id].load(self.blobs)
        return replace(dataset, features=dataset.features[: EXAMPLES[self.id].n_features])


Source = File | Frame | Drawing | Example


def is_digits(source: Source) -> bool:
    return isinstance(source, Example) and source.id == DIGITS


def settled(source: Source) -> dict[str, Any]:
    """The fields of a Spec that pictures leave no choice in, since each centre must be a colour or a picture."""
    whole = {"roles": (), "columns": None, "per": None, "scaling": "none", "scalings": ()}
    return whole | {"method": "k-means"} if source.photo else whole if is_digits(source) else {}


def source_of(given: Given) -> File | Frame:
    if isinstance(given, pd.DataFrame):
        return Frame("DataFrame", plain_frame(given))
    return File(*read_file(given, MAX_BYTES))
