"""Frozen dataclasses as JSON and back, checked against their types."""

from dataclasses import fields, is_dataclass
from typing import Any, TypeVar

import msgspec
import numpy as np

from kmeans.errors import InputError

T = TypeVar("T")


def to_json(value: object) -> bytes:
    return msgspec.json.encode(value, enc_hook=lambda array: array.tolist())


def from_json(content: bytes, kind: type[T], what: str) -> T:
    """`what` names the content in a refusal."""
    try:
        return msgspec.json.decode(content, type=kind, dec_hook=_array)
    except msgspec.ValidationError as error:
        raise InputError(f"The {what} is damaged: {str(error).replace('`', '').rstrip('.'):.300}.") from None
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InputError(f"The {what} is damaged, or is not JSON: {error}.") from None


def require_whole(content: bytes, decoded: object, what: str) -> None:
    """A key that is missing would silently take its default."""

    def check(written: Any, value: Any) -> None:
        if is_dataclass(value):
            for field in fields(value):
                if field.name not in written:
                    raise InputError(f"The {what} is damaged: it has no {field.name!r}.")
                check(written[field.name], getattr(value, field.name))
        elif isinstance(value, tuple):
            for pair in zip(written, value, strict=False):
                check(*pair)

    check(msgspec.json.decode(content), decoded)


class _Head(msgspec.Struct):
    format: Any = None
    version: Any = None


def version_of(content: bytes, what: str, newest: int) -> int:
    head = from_json(content, _Head, what) if not content.lstrip().startswith(b"[") else _Head()
    if head.format != format_name(what):
        raise InputError(f"This file is not a K-Means Lab {what}.")
    if type(head.version) is not int or not 1 <= head.version <= newest:
        raise InputError(
            f"The {what} has format version {head.version!r:.20}, and this release reads up to {newest}."
        )
    return head.version


def format_name(what: str) -> str:
    return f"kmeans-lab {what}"


def _array(kind: type, nested: object) -> np.ndarray:
    array = np.array(nested)
    if array.dtype.kind not in "iuf" or array.ndim == 0:
        raise ValueError("Expected an array of numbers")
    return array
