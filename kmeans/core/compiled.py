"""How the engine is compiled and spread over threads.

The loops (`shared`) are written once and run in two ways. For small data numba compiles them whole.
For large data Python runs them, and each pass over the rows (`threaded`) goes to a thread pool.
A pass cuts the rows into chunks by the data's shape alone, so both ways give the same bits on any
number of threads. numba's own `parallel=True` is not safe when two browser tabs fit at once.

Every use of numba's private names for caching and compiling is in this file.
"""

import hashlib
import inspect
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from pathlib import Path
from typing import Any, ClassVar

import numba
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.extending import overload, register_jitable

from kmeans.threads import N_THREADS, in_parallel

WORTH_A_THREAD = 100_000  # cells of data; below this, waking a thread costs more than it saves

Function = Callable[..., Any]
Decorator = Callable[[Function], Function]
_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}

# numba notices an edit to a kernel's own file, but not to a file whose code the kernel took in.
_ENGINE = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))))
_kept: list[Any] = []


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


def _cached(function: Function, **options: Any) -> Function:
    """Compile on first use, and keep the machine code on disk for as long as the sources read the same."""
    compiled = numba.njit(nogil=True, **_OPTIONS, **options)(function)
    with suppress(RuntimeError, OSError):  # there is nowhere to write, so each process compiles
        cache, sources = FunctionCache(function), _ENGINE.copy()
        sources.update(Path(inspect.getfile(function)).read_bytes())
        cache._cache_file = _CacheFiles(cache.cache_path, cache._impl.filename_base, sources.digest())
        compiled._cache = cache
        _kept.append(compiled)
    return compiled


def cache_was_cold() -> bool:
    """Whether this process has had to compile code that the cache on disk can keep."""
    return any(compiled.stats.cache_misses for compiled in _kept)


class _PartLibrary(JITCodeLibrary):
    """Code that is only ever linked into its callers, so it is neither optimised nor turned to machine code."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        self._finalized = True

    def _get_module_for_linking(self) -> Any:
        """With all that it calls, each once. Callers go first, since the linker drops what is not called yet."""
        callees_first: dict[Any, None] = {}

        def visit(library: Any) -> None:
            for callee in library._linking_libraries if isinstance(library, _PartLibrary) else ():
                if callee not in callees_first:
                    visit(callee)
                    callees_first[callee] = None

        visit(self)
        module = super()._get_module_for_linking().clone()
        for callee in reversed(callees_first):
            module.link_in(JITCodeLibrary._get_module_for_linking(callee), preserve=True)
        return module


class _PartCompiler(Compiler):
    """Left to itself, numba hands LLVM a function again with every caller, and with every caller's caller."""

    made: ClassVar[dict[tuple, Any]] = {}  # numba would start afresh for each way of writing the call

    def compile_extra(self, function: Function) -> Any:
        state = self.state
        key = function, tuple(state.args), str(state.flags.fastmath)
        if key not in self.made:
            state.library = _PartLibrary(state.targetctx.codegen(), function.__qualname__)
            state.flags.no_compile = True
            # Callers look a function up by its entry point. Any built-in function will do, if it is a new one.
            self.made[key] = part = super().compile_extra(function)._replace(entry_point=[].copy)
            state.targetctx.insert_user_function(part.entry_point, part.fndesc, [part.library])
        return self.made[key]._replace(metadata={})  # the caller notes its timings there, once


_PART = _OPTIONS | {"pipeline_class": _PartCompiler}
_INLINED = _PART | {"forceinline": True, "_nrt": False}


def compile_as(function: Function, stand_in: Function, **options: Any) -> None:
    """Where compiled code calls `function`, it runs `stand_in`."""
    overload(function, _PART | options, strict=False)(lambda *arguments, **named: stand_in)


def _either(from_python: Function, from_compiled: Function, **options: Any) -> Any:
    """One name for both callers."""

    @wraps(from_python, updated=())
    def function(*arguments: Any, **named: Any) -> Any:
        return from_python(*arguments, **named)

    compile_as(function, from_compiled, **options)
    return function


shared: Decorator = register_jitable(**_PART)
inlined: Decorator = register_jitable(**_INLINED)


def whole(function: Function) -> Any:
    return _either(_cached(function), function)


def kernel(function: Function) -> Any:
    """Kernels allocate nothing, so they can go without reference counts, which threads would fight over."""
    return _either(_cached(function, _nrt=False), function, _nrt=False)


def reordered(function: Function) -> Function:
    """A kernel whose sums may be added in any order, which is fixed when it is compiled."""
    return _cached(function, _nrt=False, fastmath={"reassoc"})


def by_layout(dense: Function, sparse: Function, **options: Any) -> Function:
    """One name, for use inside kernels, that stands for `sparse` if any argument is a named tuple."""

    def choose(*kinds: Any) -> Function:
        return sparse if any(isinstance(kind, numba.types.BaseNamedTuple) for kind in kinds) else dense

    def either(*arguments: Any) -> Any:
        raise TypeError(f"{dense.__name__} runs only inside a kernel.")

    overload(either, _INLINED | options, strict=False)(choose)
    return either


def count_threads(X: Any) -> int:
    return min(N_THREADS, X.size // WORTH_A_THREAD + 1)


def threaded(function: Callable[..., None]) -> Any:
    """Compile `function(thread, n_threads, X, ...)`, and return one that is called as `(X, ...)`."""
    compiled = kernel(function)

    def spread(*arguments: Any) -> None:
        n_threads = count_threads(arguments[0])
        if n_threads == 1:
            compiled(0, 1, *arguments)
        else:
            in_parallel(compiled, [(thread, n_threads, *arguments) for thread in range(n_threads)])

    def alone(*arguments: Any) -> None:
        compiled(0, 1, *arguments)

    return _either(spread, alone, _nrt=False)


@shared
def count_chunks(n_rows: int, n_clusters: int) -> int:
    """Each chunk keeps sums of its own, so it needs many more rows than there are clusters."""
    n_chunks = min(16, n_rows // max(2048, 16 * n_clusters))
    return max(1, n_chunks - n_chunks % 2)


@inlined
def chunk_rows(chunk: int, n_chunks: int, n_rows: int) -> tuple[int, int]:
    return chunk * n_rows // n_chunks, (chunk + 1) * n_rows // n_chunks
