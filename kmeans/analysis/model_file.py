"""A model as JSON, in every version of the format."""

from dataclasses import replace

import numpy as np
from msgspec import Struct

from kmeans.analysis.codec import format_name, from_json, require_whole, to_json, version_of
from kmeans.analysis.model import Model, kinds_of
from kmeans.data.preparing import Category, Recipe
from kmeans.data.reading import ReadOptions
from kmeans.data.scaling import Measure
from kmeans.errors import InputError

VERSION = 2
MAX_BYTES = 20_000_000


def model_json(model: Model) -> bytes:
    content = to_json({"format": format_name("model"), "version": VERSION, **vars(model)})
    if len(content) > MAX_BYTES:  # it could not be opened again
        raise InputError(f"A saved model is at most {MAX_BYTES // 10**6} MB. Save the project instead.")
    return content


def load_model(content: bytes) -> Model:
    if len(content) > MAX_BYTES:
        raise InputError(f"A saved model is at most {MAX_BYTES // 10**6} MB, so this is not one.")
    is_current = version_of(content, "model", VERSION) == VERSION
    saved = from_json(content, Model, "model") if is_current else from_json(content, _Version1, "model")
    if isinstance(saved, Model):
        require_whole(content, saved, "model")
        return saved
    try:
        return saved.migrated()
    except InputError as error:
        raise InputError(f"The model is damaged: {str(error).rstrip('.')}.") from None


class _Cluster1(Struct):
    name: str
    center: tuple[float, ...]
    far_beyond: float


class _Measure1(Struct):
    name: str
    median: float
    middle: float
    spread: float
    log_unit: float


class _Preparation1(Struct):
    scaling: str
    fill_gaps: bool
    measures: tuple[_Measure1, ...]
    categories: tuple[Category, ...]


class _Version1(Struct):
    clusters: tuple[_Cluster1, ...]
    preparation: _Preparation1
    reading: ReadOptions
    missing_codes: dict[str, float]

    def migrated(self) -> Model:
        old, even = self.preparation, len({len(cluster.center) for cluster in self.clusters}) == 1
        measures = tuple(Measure(m.name, m.median, m.middle, m.spread, m.log_unit) for m in old.measures)
        recipe = Recipe(old.scaling, old.fill_gaps, measures, old.categories)
        return Model(
            names=tuple(cluster.name for cluster in self.clusters),
            centers=np.array([cluster.center for cluster in self.clusters if even]),
            limits=np.array([cluster.far_beyond for cluster in self.clusters]),
            recipe=recipe,
            reading=replace(self.reading, header_rows=1, columns=kinds_of(recipe, self.missing_codes)),
        )
