"""How the engine is compiled and spread over threads.

The loops (`shared`) are written once and run in two ways. For small data numba compiles them whole.
For large data Python runs them, and each pass over the rows (`threaded`) goes to a thread pool.
A pass cuts the rows into chunks by the data's shape alone, so both ways give the same bits on any
number of threads. numba's own `parallel=True` is not safe when two browser tabs fit at once.
"""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba.extending import overload, register_jitable

from kmeans.threads import N_THREADS, in_parallel

WORTH_A_THREAD = 100_000  # cells of data; below this, waking a thread costs more than it saves

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

# Kernels allocate nothing, so they can go without reference counts, which threads would fight over.
kernel: Decorator = numba.njit(cache=True, nogil=True, error_model="numpy", _nrt=False)
inlined: Decorator = register_jitable(forceinline=True, error_model="numpy", _nrt=False)
shared: Decorator = register_jitable(error_model="numpy")
whole: Decorator = numba.njit(cache=True, nogil=True, error_model="numpy")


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


def _drop_stale_code() -> None:
    """numba notices an edit to a kernel's own file, but not to a file whose code the kernel took in."""
    folder = Path(__file__).parent
    edited = max(source.stat().st_mtime for source in folder.glob("*.py"))
    for index in folder.parent.glob("*/__pycache__/*.nbi"):
        with suppress(OSError):  # another process got there first, or the folder is read-only
            if index.stat().st_mtime < edited:
                index.unlink()


_drop_stale_code()
