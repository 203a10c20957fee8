"""Reading and writing whole files, with failures put in the user's terms."""

import io
import os
from pathlib import Path
from typing import BinaryIO
from uuid import uuid4

from kmeans.errors import InputError


def read_file(source: str | os.PathLike[str] | BinaryIO, limit: int) -> tuple[str, bytes]:
    """The file's name and all its bytes."""
    if isinstance(source, str | os.PathLike):
        try:
            with Path(source).open("rb") as stream:
                return read_file(stream, limit)
        except OSError as error:
            raise InputError(f"“{source}” cannot be opened: {error.strerror}.") from None
    if isinstance(source, io.TextIOBase) or not hasattr(source, "read"):
        raise InputError(f"Give a path or a file opened as binary, not {type(source).__name__}.")
    size = 0
    if source.seekable():
        size = source.seek(0, os.SEEK_END)
        source.seek(0)
    if size > limit or len(content := source.read(size or limit + 1)) > limit:
        raise InputError(f"The file is larger than {limit // 2**20} MB, which is the limit.")
    return Path(str(getattr(source, "name", "Table"))).name.encode(errors="replace").decode(), content


def write_file(path: str | os.PathLike[str], content: bytes) -> None:
    """An earlier file of that name stays whole until the new one is."""
    target = Path(path)
    draft = target.resolve().with_name(f".{uuid4().hex}.part")
    try:
        if target.exists() and not target.is_file():  # a pipe or a device is written to, not replaced
            target.write_bytes(content)
            return
        draft.write_bytes(content)
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target.resolve())
    except OSError as error:
        raise InputError(f"“{path}” cannot be written: {error.strerror}.") from None
    finally:
        if draft.exists():
            draft.unlink()
