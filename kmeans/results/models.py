"""A clustering saved as JSON, and used on another file."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, BinaryIO

import numpy as np

from kmeans.core.checks import as_centers
from kmeans.data.dataset import Dataset, with_words
from kmeans.data.preparing import SCALINGS, Category, Measure, Recipe, prepare
from kmeans.data.reading import ReadOptions, Table, read_table
from kmeans.errors import InputError
from kmeans.progress import Progress
from kmeans.results.clustering import Clustering, assign_rows
from kmeans.wording import counted, listed, quoted

FORMAT, VERSION = "kmeans-lab model", 1
MAX_BYTES = 20_000_000


@dataclass(frozen=True, eq=False)
class Model:
    names: tuple[str, ...]
    centers: np.ndarray
    limits: np.ndarray
    recipe: Recipe
    reading: ReadOptions  # how the original file was read
    codes: dict[str, float]  # column → the value that stood for missing there

    @classmethod
    def of(cls, clustering: Clustering, names: Sequence[str]) -> "Model":
        table, recipe = clustering.dataset.table, clustering.prepared.recipe
        reading = (
            replace(table.assumed, zeros_missing=False) if table else ReadOptions()
        )  # `codes` says where
        codes = table.missing_codes if table else {}
        used = {name: float(code) for name, code in codes.items() if name in recipe.columns}
        return cls(tuple(names), clustering.centers, clustering.limits, recipe, reading, used)

    def to_json(self) -> str:
        clusters = [
            {"name": name, "center": center.tolist(), "far_beyond": float(limit)}
            for name, center, limit in zip(self.names, self.centers, self.limits, strict=True)
        ]
        parts = {
            "preparation": asdict(self.recipe),
            "reading": {
                name: value for name, value in asdict(self.reading).items() if name != "zeros_missing"
            },
            "missing_codes": self.codes,
        }
        return json.dumps({"format": FORMAT, "version": VERSION, "clusters": clusters, **parts}, indent=1)

    def assign(
        self, source: BinaryIO, name: str, sheet: str | None = None, progress: Progress | None = None
    ) -> Clustering:
        """Read a file, prepare it as the original was, and give each row its nearest centre."""
        table = self._read(source, sheet, progress)
        frame = with_words(table, [category.name for category in self.recipe.categories])
        for column, code in self.codes.items():  # one use of a code is too few for the reader to notice
            if column in frame:
                frame[column] = frame[column].mask(frame[column] == code)
        if empty := [
            column for column in self.recipe.columns if column in frame and frame[column].isna().all()
        ]:
            raise InputError(f"The file has no values in {quoted(empty)}, which the clusters were made from.")
        dataset = Dataset(name, frame, tuple(self.recipe.columns), table=table)
        return assign_rows(dataset, prepare(frame, self.recipe), self.centers, self.limits)

    def _read(self, source: BinaryIO, sheet: str | None, progress: Progress | None) -> Table:
        """A file is judged afresh. The original's settings decide only what it leaves open."""

        def read(options: ReadOptions) -> Table:
            source.seek(0)
            return read_table(source, options, progress)

        options = ReadOptions(sheet=sheet, codes_missing=self.reading.codes_missing)
        table = read(options)
        if table.ambiguous_decimal and self.reading.decimal not in (None, table.assumed.decimal):
            table = read(replace(options, decimal=self.reading.decimal))
        other_sheet = (
            not sheet and self.reading.sheet in table.sheets and self.reading.sheet != table.assumed.sheet
        )
        if other_sheet or not set(self.recipe.columns) <= set(table.frame):
            try:
                return read(replace(self.reading, sheet=sheet or self.reading.sheet, footer_rows=None))
            except ValueError:
                pass  # `prepare` names the missing columns, which is the clearer message
        return table


def load_model(content: bytes) -> Model:
    if len(content) > MAX_BYTES:
        raise InputError(f"A saved model is at most {MAX_BYTES // 10**6} MB, so this is not one.")
    try:
        saved = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(f"The model is damaged, or is not JSON: {error}.") from None
    if not isinstance(saved, dict) or saved.get("format") != FORMAT:
        raise InputError("This JSON file is not a K-Means Lab model.")
    if saved.get("version") != VERSION:
        raise InputError(
            f"The model has format version {saved.get('version')!r}; this release reads {VERSION}."
        )
    try:
        return _parse(saved)
    except KeyError as error:
        raise InputError(f"The model is damaged: it has no {error}.") from None
    except (TypeError, ValueError, AttributeError, OverflowError) as error:
        raise InputError(f"The model is damaged: {str(error).rstrip('.')}.") from None


def _parse(saved: dict[str, Any]) -> Model:
    preparation, clusters = saved["preparation"], saved["clusters"]
    measures = tuple(
        Measure(
            _text(m["name"]),
            _real(m["median"]),
            _real(m["middle"]),
            _positive(m["spread"]),
            _real(m["log_unit"], 0),
        )
        for m in preparation["measures"]
    )
    categories = tuple(
        Category(_text(c["name"]), tuple(map(_text, c["levels"])), _positive(c["weight"]))
        for c in preparation["categories"]
    )
    if any(not c.levels or len(set(c.levels)) < len(c.levels) for c in categories):
        raise InputError("a category has no levels, or one twice")
    if preparation["scaling"] not in SCALINGS:
        raise InputError(f"{preparation['scaling']!r} is no known scaling")
    recipe = Recipe(preparation["scaling"], bool(preparation["fill_gaps"]), measures, categories)
    centers = [[_real(value) for value in cluster["center"]] for cluster in clusters]
    if not centers or any(len(center) != len(recipe.axes) for center in centers):
        raise InputError(f"it needs centres of {counted(len(recipe.axes), 'number')} each")
    return Model(
        tuple(_text(cluster["name"]) for cluster in clusters),
        as_centers(centers, len(centers), len(recipe.axes)),
        np.array([_real(cluster["far_beyond"], 0) for cluster in clusters]),
        recipe,
        ReadOptions(**saved["reading"]),
        {name: _real(code) for name, code in saved["missing_codes"].items()},
    )


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{value!r:.40} stands where a name should")
    return value


def _real(value: object, lowest: float = -1e300) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not lowest <= value < 1e300:
        raise TypeError(f"{value!r:.40} is not a usable number there")
    return float(value)


def _positive(value: object) -> float:
    return _real(value, 1e-300)


def surprises(assigned: Clustering) -> list[str]:
    """Sentences on what in a new file the model has not seen before."""
    sentences = []
    for column, rows in assigned.prepared.unknown.items():
        levels = assigned.dataset.frame[column].iloc[rows].unique()
        sentences.append(f"New categories in “{column}”, in {counted(len(rows), 'row')}: {listed(levels)}.")
    for column, rows in assigned.prepared.gaps.items():
        if 2 * len(rows) > len(assigned.dataset.frame):
            sentences.append(f"“{column}” is empty in most rows, so their clusters are less sure.")
    far = assigned.prepared.rows[assigned.far] + 1
    if len(far):
        sentences.append(f"{counted(len(far), 'row')} far from every centre: row {listed(far)}.")
    return sentences
