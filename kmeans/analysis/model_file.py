"""A model as JSON, in every version of the format."""

from dataclasses import dataclass

import numpy as np

from kmeans.analysis.codec import format_name, from_json, to_json, version_of
from kmeans.analysis.model import Model
from kmeans.data.preparing import Recipe
from kmeans.data.reading import ReadOptions
from kmeans.errors import InputError

VERSION = 2
MAX_BYTES = 20_000_000


def model_json(model: Model) -> bytes:
    return to_json({"format": format_name("model"), "version": VERSION, **vars(model)})


def load_model(content: bytes) -> Model:
    if len(content) > MAX_BYTES:
        raise InputError(f"A saved model is at most {MAX_BYTES // 10**6} MB, so this is not one.")
    if version_of(content, "model", VERSION) == VERSION:
        return from_json(content, Model, "model")
    old = from_json(content, _Version1, "model")
    try:
        return old.migrated()
    except InputError as error:
        raise InputError(f"The model is damaged: {str(error).rstrip('.')}.") from None


@dataclass(frozen=True)
class _Cluster1:
    name: str
    center: tuple[float, ...]
    far_beyond: float


@dataclass(frozen=True)
class _Version1:
    clusters: tuple[_Cluster1, ...]
    preparation: Recipe
    reading: ReadOptions
    missing_codes: dict[str, float]

    def migrated(self) -> Model:
        even = len({len(cluster.center) for cluster in self.clusters}) == 1
        return Model(
            names=tuple(cluster.name for cluster in self.clusters),
            centers=np.array([cluster.center for cluster in self.clusters if even]),
            limits=np.array([cluster.far_beyond for cluster in self.clusters]),
            recipe=self.preparation,
            reading=self.reading,
        )
