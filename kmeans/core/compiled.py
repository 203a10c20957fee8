"""How the engine is compiled and spread over threads.

The loops (`shared`) are written once and run in two ways. For small data numba compiles them whole.
For large data Python runs them, and each pass over the rows (`threaded`) goes to a thread pool.
A pass cuts the rows into chunks by the data's shape alone, so both ways give the same bits on any
number of threads. numba's own `parallel=True` is not safe when two browser tabs fit at once.
"""

from contextlib import suppress
from functools import wraps
from typing import Any

import numba

from kmeans.core.machine.caching import cache_for
from kmeans.core.machine.parts import Function, Style, entry_compiler, link, make_style
from kmeans.threads import N_THREADS, in_parallel

WORTH_A_THREAD = 100_000  # cells of data; below this, waking a thread costs more than it saves

# Code that allocates nothing can go without reference counts, which threads would fight over.
_ALLOCATING, _KERNEL, _INLINED = make_style(allocates=True), make_style(), make_style(inline=True)
_kept: list[Any] = []


def _cached(function: Function, **options: Any) -> Function:
    """Compile on first use, and keep the machine code on disk."""
    compiled = numba.njit(**options)(function)
    with suppress(RuntimeError, OSError):  # there is nowhere to write, so each process compiles
        compiled._cache = cache_for(function)
        _kept.append(compiled)
    return compiled


def cache_was_cold() -> bool:
    """Whether this process has had to compile code that the cache on disk can keep."""
    return any(compiled.stats.cache_misses for compiled in _kept)


def compile_as(function: Function, stand_in: Function) -> None:
    """Where compiled code calls `function`, it runs `stand_in`."""
    link(function, lambda kinds: stand_in, _ALLOCATING)


def shared(function: Function) -> Function:
    """Plain Python when Python calls it, and compiled when compiled code does."""
    compile_as(function, function)
    return function


def inlined(function: Function) -> Function:
    """A piece of a kernel."""
    link(function, lambda kinds: function, _INLINED)
    return function


def _for_both_callers(function: Function, style: Style) -> Any:
    compiled = _cached(function, pipeline_class=entry_compiler(style))

    @wraps(compiled, updated=())
    def either(*arguments: Any, **named: Any) -> Any:
        return compiled(*arguments, **named)

    link(either, lambda kinds: function, style)
    return either


def whole(function: Function) -> Any:
    """Compiled, whoever calls it."""
    return _for_both_callers(function, _ALLOCATING)


def kernel(function: Function) -> Any:
    """Compiled, whoever calls it, and makes no arrays."""
    return _for_both_callers(function, _KERNEL)


def reordered(function: Function) -> Function:
    """A kernel whose sums may be added in any order, which is fixed when it is compiled."""
    return _cached(
        function, nogil=True, error_model="numpy", no_cfunc_wrapper=True, _nrt=False, fastmath={"reassoc"}
    )


def by_layout(dense: Function, sparse: Function, fastmath: set[str] | None = None) -> Function:
    """One name, for use inside kernels, that stands for `sparse` if any argument is a named tuple."""

    def choose(kinds: tuple) -> Function:
        return sparse if any(isinstance(kind, numba.types.BaseNamedTuple) for kind in kinds) else dense

    def either(*arguments: Any) -> Any:
        raise TypeError(f"{dense.__name__} runs only inside a kernel.")

    link(either, choose, make_style(inline=True, fastmath=fastmath) if fastmath else _INLINED)
    return either


def count_threads(X: Any) -> int:
    return min(N_THREADS, X.size // WORTH_A_THREAD + 1)


def threaded(function: Function) -> Any:
    """Compile `function(thread, n_threads, X, ...)`, and return one that is called as `(X, ...)`."""
    compiled = _cached(function, pipeline_class=entry_compiler(_KERNEL))

    def spread(*arguments: Any) -> None:
        n_threads = count_threads(arguments[0])
        if n_threads == 1:
            compiled(0, 1, *arguments)
        else:
            in_parallel(compiled, [(thread, n_threads, *arguments) for thread in range(n_threads)])

    link(spread, lambda kinds: function, _KERNEL, leading=(0, 1))
    return spread


@shared
def count_chunks(n_rows: int, n_clusters: int) -> int:
    """Each chunk keeps sums of its own, so it needs many more rows than there are clusters."""
    n_chunks = min(16, n_rows // max(2048, 16 * n_clusters))
    return max(1, n_chunks - n_chunks % 2)


@inlined
def chunk_rows(chunk: int, n_chunks: int, n_rows: int) -> tuple[int, int]:
    return chunk * n_rows // n_chunks, (chunk + 1) * n_rows // n_chunks
