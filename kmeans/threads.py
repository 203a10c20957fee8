"""Spreading work over the cores."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

T = TypeVar("T")
LONG_COLUMN = 20_000  # rows

_N_CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
N_THREADS = max(1, int(os.environ.get("NUMBA_NUM_THREADS") or _N_CORES))


def _start_pool() -> None:
    global _pool
    _pool = ThreadPoolExecutor(N_THREADS, thread_name_prefix="kmeans")


_pool: ThreadPoolExecutor
_start_pool()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_start_pool)


def in_parallel(task: Callable[..., Any], calls: list[tuple]) -> list[Any]:
    """Run `task(*call)` for each call. The caller takes back what no thread has begun, so this can nest."""
    futures = [_pool.submit(task, *call) for call in calls[1:]]
    results = [task(*call) for call in calls[:1]]
    for call, future in zip(calls[1:], futures, strict=True):
        results.append(task(*call) if future.cancel() else future.result())
    return results


def by_column(task: Callable[..., Any], calls: list[tuple], n_rows: int) -> list[Any]:
    """Work on a short column is mostly Python's, and threads would only queue for its lock."""
    return in_parallel(task, calls) if n_rows >= LONG_COLUMN else [task(*call) for call in calls]


def ahead(items: Iterator[T]) -> Iterator[T]:
    """Make the next item on another core while the caller works on this one."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, items, None)
        while (item := coming.result()) is not None:
            coming = pool.submit(next, items, None)
            yield item
