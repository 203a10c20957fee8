"""How the engine is compiled and spread over threads.

The loops (`shared`) are written once and run in two ways. For small data numba compiles them whole.
For large data Python runs them, and each pass over the rows (`threaded`) goes to a thread pool.
A pass cuts the rows into chunks by the data's shape alone, so both ways give the same bits on any
number of threads. numba's own `parallel=True` is not safe when two browser tabs fit at once.
"""

import hashlib
import inspect
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.extending import overload, register_jitable

from kmeans.threads import N_THREADS, in_parallel

WORTH_A_THREAD = 100_000  # cells of data; below this, waking a thread costs more than it saves

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

# numba notices an edit to a kernel's own file, but not to a file whose code the kernel took in.
_ENGINE = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))))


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


def _cached(**options: Any) -> Decorator:
    """Compile on first use, and keep the machine code on disk for as long as the sources read the same."""

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        compiled = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)(function)
        with suppress(RuntimeError, OSError):  # there is nowhere to write, so each process compiles
            cache, sources = FunctionCache(function), _ENGINE.copy()
            sources.update(Path(inspect.getfile(function)).read_bytes())
            cache._cache_file = _CacheFiles(cache.cache_path, cache._impl.filename_base, sources.digest())
            compiled._cache = cache
        return compiled

    return decorate


# Kernels allocate nothing, so they can go without reference counts, which threads would fight over.
kernel = _cached(_nrt=False)
reordered = _cached(_nrt=False, fastmath={"reassoc"})  # a kernel whose sums may be added in any order
whole = _cached()
inlined: Decorator = register_jitable(forceinline=True, error_model="numpy", _nrt=False)
shared: Decorator = register_jitable(error_model="numpy")


def threaded(function: Callable[..., None]) -> Callable[..., None]:
    """Compile `function(thread, n_threads, X, ...)`, and return one that is called as `(X, ...)`."""
    compiled = kernel(function)

    def spread(*arguments: Any) -> None:
        n_threads = min(N_THREADS, arguments[0].size // WORTH_A_THREAD + 1)
        if n_threads == 1:
            compiled(0, 1, *arguments)
        else:
            in_parallel(compiled, [(thread, n_threads, *arguments) for thread in range(n_threads)])

    def alone(*arguments: Any) -> None:
        compiled(0, 1, *arguments)

    overload(spread, strict=False)(lambda *arguments: alone)
    return spread


@shared
def count_chunks(n_rows: int, n_clusters: int) -> int:
    """Each chunk keeps sums of its own, so it needs many more rows than there are clusters."""
    n_chunks = min(16, n_rows // max(2048, 16 * n_clusters))
    return max(1, n_chunks - n_chunks % 2)


@inlined
def chunk_rows(chunk: int, n_chunks: int, n_rows: int) -> tuple[int, int]:
    return chunk * n_rows // n_chunks, (chunk + 1) * n_rows // n_chunks
