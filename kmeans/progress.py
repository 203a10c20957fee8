"""How long work reports on itself, and is stopped."""

from typing import Protocol


class Progress(Protocol):
    """Called now and then on the caller's thread, with the share done where that is known. May raise to stop."""

    def __call__(self, done: float | None = None, /) -> object: ...


def unwatched(done: float | None = None) -> None:
    pass


def stage(progress: Progress | None, start: float, end: float) -> Progress:
    """Report one stage's share done as the whole job's."""

    def report(done: float | None = None) -> None:
        if progress:
            progress(min(end, start + (done or 0) * (end - start)))

    return report
