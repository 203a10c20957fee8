"""Computing each stage once.

While a stage is computed, every field of the Spec that it reads is noted, through other stages too. Those
fields and their values are its cache key, so a change to any other field computes nothing again.
"""

from collections.abc import Callable, Hashable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, fields, replace
from threading import local
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar, cast

from kmeans.analysis.cache import Cache
from kmeans.analysis.spec import Spec
from kmeans.progress import Progress, unwatched

if TYPE_CHECKING:
    from kmeans.analysis.sources import Source

T = TypeVar("T")
Reads = dict[Any, Hashable]  # a field's name, or a `derived` → its value
Watcher = Callable[[str], AbstractContextManager[Progress]]  # told what long work begins


def nobody(doing: str) -> AbstractContextManager[Progress]:
    return nullcontext(unwatched)


class _Task(local):
    """The stage that a thread is computing."""

    reads: Reads | None = None
    progress: Progress = staticmethod(unwatched)


@dataclass(frozen=True)
class _Noting:
    _spec: Spec
    _reads: Reads

    def __getattr__(self, name: str) -> Hashable:
        return self._reads.setdefault(name, getattr(self._spec, name))


class Staged:
    """A source and a Spec, with the memory of what has been computed from them."""

    def __init__(self, source: "Source", spec: Spec | None = None, watcher: Watcher = nobody) -> None:
        self.source, self.watcher = source, watcher
        self._spec, self._task = spec or Spec(), _Task()
        self._held: dict[Hashable, Any] = {}  # so that nothing in use is lost to the cache's limit

    @property
    def spec(self) -> Spec:
        reads = self._task.reads
        return self._spec if reads is None else cast(Spec, _Noting(self._spec, reads))

    @property
    def progress(self) -> Progress:
        return self._task.progress

    def changed(self, **changes: Any) -> Self:
        self._note({field.name: getattr(self._spec, field.name) for field in fields(Spec)})
        return type(self)(self.source, replace(self._spec, **changes), self.watcher)

    def _note(self, reads: Reads) -> None:
        if self._task.reads is not None:
            self._task.reads.update(reads)

    @contextmanager
    def _noting(self, reads: Reads | None, progress: Progress) -> Iterator[None]:
        outer = self._task.reads, self._task.progress
        self._task.reads, self._task.progress = reads, progress
        try:
            yield
        finally:
            self._task.reads, self._task.progress = outer


class derived(Generic[T]):
    """A property that stages depend on by its value alone, however it came about."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self.compute, self.__doc__ = compute, compute.__doc__

    def __get__(self, analysis: Staged, _: object = None) -> T:
        if self not in analysis._held:
            with analysis._noting(None, analysis.progress):
                analysis._held[self] = self.compute(analysis)
        analysis._note({self: analysis._held[self]})
        return analysis._held[self]


class Stage(Generic[T]):
    """A function of an analysis and of hashable arguments. In the class's body, it reads as a property."""

    def __init__(self, compute: Callable[..., T], doing: str, large: bool) -> None:
        self.compute, self.doing, self.large, self.__doc__ = compute, doing, large, compute.__doc__
        self._known: frozenset[tuple] = frozenset()  # each set of inputs that it has been seen to read

    def __get__(self, analysis: Staged, _: object = None) -> T:
        return self(analysis)

    def __call__(self, analysis: Staged, *arguments: Hashable) -> T:
        if (self, arguments) not in analysis._held:
            found = self._find(analysis, arguments) or self._compute(analysis, arguments)
            analysis._held[self, arguments] = found
        value, reads = analysis._held[self, arguments]
        analysis._note(reads)
        return value

    def is_ready(self, analysis: Staged, *arguments: Hashable) -> bool:
        return self._find(analysis, arguments) is not None

    def _cache(self, analysis: Staged) -> Cache:
        return analysis.source.memory.cache_for(self if self.large else None)

    def _key(self, analysis: Staged, arguments: tuple, reads: Hashable) -> Hashable:
        return analysis.source.key, self, arguments, reads

    def _find(self, analysis: Staged, arguments: tuple) -> tuple[T, Reads] | None:
        cache = self._cache(analysis)
        with analysis._noting(None, analysis.progress):
            for inputs in self._known:
                reads = {
                    each: getattr(analysis._spec, each) if isinstance(each, str) else each.__get__(analysis)
                    for each in inputs
                }
                if found := cache.get(self._key(analysis, arguments, tuple(reads.items()))):
                    return found
        return None

    def _compute(self, analysis: Staged, arguments: tuple) -> tuple[T, Reads]:
        cache = self._cache(analysis)
        # The result is stored before the watcher is left, which is a moment when it may stop the work.
        with (
            analysis.watcher(self.doing) as progress,
            cache.turn(self._key(analysis, arguments, analysis._spec)),
        ):
            if found := self._find(analysis, arguments):
                return found
            reads: Reads = {}
            with analysis._noting(reads, progress):
                found = self.compute(analysis, *arguments), reads
            self._known |= {tuple(reads)}
            cache.put(self._key(analysis, arguments, tuple(reads.items())), found)
            return found


def stage(doing: str = "Working…", large: bool = False) -> Callable[[Callable[..., T]], Stage[T]]:
    """`large` is for a result the size of the data, which small ones must not push out of the cache."""
    return lambda compute: Stage(compute, doing, large)
