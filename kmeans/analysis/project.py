"""A project file: a ZIP archive of a Spec, the source's bytes and the fitted model. It holds no code."""

import io
import zipfile
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from kmeans.analysis import model_file
from kmeans.analysis.analysis import Analysis
from kmeans.analysis.codec import format_name, from_json, to_json, version_of
from kmeans.analysis.sources import Drawing, Example, File, Frame, Points, Saved, Source
from kmeans.analysis.spec import Spec
from kmeans.data.frames import plain_frame
from kmeans.data.preparing import MAX_CELLS
from kmeans.data.reading import MAX_BYTES as MAX_SOURCE_BYTES
from kmeans.data.reading.options import check_size
from kmeans.errors import InputError

VERSION = 1
MANIFEST, SOURCE, MODEL = "project.json", "source", "model.json"
LIMITS = {MANIFEST: 20 * 2**20, SOURCE: MAX_SOURCE_BYTES, MODEL: model_file.MAX_BYTES}  # unpacked
MAX_BYTES = sum(LIMITS.values())
MAX_TEXT_BYTES = (
    1000 * 2**20
)  # in a DataFrame. Parquet stores a repeated text once, so a tiny file can hold any amount
MAX_JSON_BYTES = 2**20  # of a drawing or an example

Kind = Literal["file", "frame", "drawing", "example"]


@dataclass
class Pages:
    """What the app's pages show, beyond the one analysis."""

    link: dict[str, str] = field(default_factory=dict)  # the settings on screen
    settings: dict[str, dict[str, str]] = field(default_factory=dict)  # dataset → its own, as last seen
    specs: dict[str, Spec] = field(default_factory=dict)  # dataset → the choices that no link holds
    typed: dict[str, str] = field(default_factory=dict)  # exercises and homework answers
    drawing: Points = ()

    def under(self, newer: "Pages") -> "Pages":
        both = {name: vars(self)[name] | vars(newer)[name] for name in ("settings", "specs", "typed")}
        return Pages(**both, drawing=newer.drawing or self.drawing)


@dataclass(frozen=True, eq=False)
class Project:
    source: Source
    spec: Spec
    pages: Pages


@dataclass(frozen=True)
class _Manifest:
    kind: Kind
    name: str
    spec: Spec
    pages: Pages


def project_bytes(analysis: Analysis, pages: Pages | None = None) -> bytes:
    kind, content = _packed(analysis.source)
    if len(content) > LIMITS[SOURCE]:
        raise InputError(
            f"A project holds at most {LIMITS[SOURCE] // 2**20} MB of data. Save the model instead."
        )
    manifest = _Manifest(kind, analysis.source.name, analysis.spec, pages or Pages())
    parts = {MANIFEST: to_json({"format": format_name("project"), "version": VERSION, **vars(manifest)})}
    with suppress(InputError):  # work with no clusters yet, or with too large a model, is worth saving too
        parts[MODEL] = model_file.model_json(analysis.model)
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, part in {**parts, SOURCE: content}.items():
            archive.writestr(name, part)
    return out.getvalue()


def _packed(source: Source) -> tuple[Kind, bytes]:
    match source:
        case File():
            return "file", source.content
        case Frame():
            texts = (column for _, column in source.frame.items() if column.dtype == "str")
            _check_table(
                len(source.frame),
                source.frame.shape[1],
                sum(_text_bytes(pa.array(column)) for column in texts),
            )
            return "frame", source.frame.to_parquet(index=False)
        case Drawing():
            return "drawing", to_json(source.points)
        case Example():
            return "example", to_json(source)


def is_project(name: str, content: bytes) -> bool:
    """By its first entry or its name, so that a damaged one is not taken for a table."""
    named = name.lower().endswith(".kmeans")
    return named or (content.startswith(b"PK") and content.startswith(MANIFEST.encode(), 30))


def load_project(content: bytes) -> Project:
    if len(content) > MAX_BYTES:
        raise InputError(f"A project is at most {MAX_BYTES // 2**20} MB, so this is not one.")
    parts = _unzipped(content)
    version_of(parts[MANIFEST], "project", VERSION)
    manifest = from_json(parts[MANIFEST], _Manifest, "project")
    saved = Saved(manifest.spec, model_file.load_model(parts[MODEL])) if MODEL in parts else None
    return Project(_source(manifest, parts[SOURCE], saved), manifest.spec, manifest.pages)


def _unzipped(content: bytes) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            entries = {entry.filename: entry for entry in archive.infolist() if entry.filename in LIMITS}
            if not {MANIFEST, SOURCE} <= set(entries):
                raise InputError("This archive is not a K-Means Lab project, or a part of it is missing.")
            for name, entry in entries.items():
                if entry.file_size > LIMITS[name]:
                    raise InputError(
                        f"The project's {name} unpacks to more than {LIMITS[name] // 2**20} MB, which is the limit."
                    )
                if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise zipfile.BadZipFile
            # Asking for the stated size bounds the memory, even where that size is untrue.
            return {name: archive.open(entry).read(entry.file_size + 1) for name, entry in entries.items()}
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, ValueError):
        raise InputError("The project is damaged or cut short. Use another copy of it.") from None


def _source(manifest: _Manifest, content: bytes, saved: Saved | None) -> Source:
    if manifest.kind in ("drawing", "example") and len(content) > MAX_JSON_BYTES:
        raise InputError(
            f"The project's {manifest.kind} is over {MAX_JSON_BYTES // 2**20} MB, which is the limit."
        )
    match manifest.kind:
        case "file":
            return File(manifest.name, content, saved=saved)
        case "frame":
            return Frame(manifest.name, _from_parquet(content), saved=saved)
        case "drawing":
            return Drawing(manifest.name, from_json(content, Points, "project"))
        case "example":
            return from_json(content, Example, "project")


def _from_parquet(content: bytes) -> pd.DataFrame:
    try:
        about = pq.read_metadata(pa.BufferReader(content))
        _check_table(about.num_rows, about.num_columns)
        if not all(map(_is_plain, about.schema.to_arrow_schema().types)):
            raise pa.ArrowInvalid
        texts = [j for j, column in enumerate(about.schema) if column.physical_type == "BYTE_ARRAY"]
        groups = [about.row_group(i) for i in range(about.num_row_groups)]
        shape = sum(group.num_rows for group in groups), about.num_columns
        stored = sum(group.column(j).total_uncompressed_size for group in groups for j in texts)
        _check_table(*shape, stored - 8 * shape[0] * len(texts))  # less each cell's length and index
        # As dictionaries, repeated texts can be measured before they are written out.
        coded = pq.ParquetFile(pa.BufferReader(content), read_dictionary=texts)
        columns = coded.read([about.schema.names[j] for j in texts]).columns
        _check_table(*shape, sum(_text_bytes(chunk) for column in columns for chunk in column.chunks))
        del columns
        return plain_frame(pq.ParquetFile(pa.BufferReader(content)).read().to_pandas(ignore_metadata=True))
    except (pa.ArrowException, OSError):
        raise InputError("The project is damaged: its table cannot be read.") from None


def _is_plain(kind: pa.DataType) -> bool:
    """As `plain_frame` leaves a column. A list, say, could be of any size."""
    return pa.types.is_primitive(kind) or kind in (pa.string(), pa.large_string())


def _text_bytes(cells: pa.Array) -> int:
    if isinstance(cells, pa.DictionaryArray):
        return pc.sum(pc.binary_length(cells.dictionary).take(cells.indices)).as_py() or 0
    return pc.sum(pc.binary_length(cells)).as_py() or 0


def _check_table(n_rows: int, n_columns: int, text_bytes: int = 0) -> None:
    check_size(n_rows, n_columns)
    if n_rows * n_columns > MAX_CELLS:
        raise InputError(f"The project's table has more than {MAX_CELLS:,} cells, which is the limit.")
    if text_bytes > MAX_TEXT_BYTES:
        raise InputError(
            f"The project's table has more than {MAX_TEXT_BYTES // 2**20:,} MB of text, which is the limit."
        )
