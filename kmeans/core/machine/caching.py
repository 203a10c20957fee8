"""Machine code on disk, kept for as long as the sources read the same."""

import hashlib
import inspect
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from numba.core.caching import FunctionCache, IndexDataCacheFile

# numba notices an edit to a kernel's own file, but not to a file whose code the kernel took in.
_ENGINE = hashlib.sha256(b"".join(map(Path.read_bytes, sorted(Path(__file__).parents[1].rglob("*.py")))))


class _CacheFiles(IndexDataCacheFile):
    """A file that cannot be read counts as missing. Unpickling a damaged one may raise anything."""

    def _load_index(self) -> dict:
        with suppress(Exception):
            return super()._load_index()
        return {}

    def load(self, key: tuple) -> Any:
        with suppress(Exception):
            made_for, code = super().load(key)
            # The index is written first, so it may point to older code, or to another process's.
            if made_for == (self._source_stamp, key):
                return code
        return None

    def save(self, key: tuple, code: Any) -> None:
        with suppress(OSError):  # a full disk
            super().save(key, ((self._source_stamp, key), code))


def cache_for(function: Callable[..., Any]) -> FunctionCache:
    """Raises RuntimeError or OSError if there is nowhere to write."""
    cache, sources = FunctionCache(function), _ENGINE.copy()
    sources.update(Path(inspect.getfile(function)).read_bytes())
    cache._cache_file = _CacheFiles(cache.cache_path, cache._impl.filename_base, sources.digest())
    return cache
