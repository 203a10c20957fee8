"""Timing side by side, and printing the result."""

import os
import platform
import time
from collections.abc import Callable
from statistics import median


def race(entrants: dict[str, Callable[[], object]], repeats: int = 5) -> dict[str, float]:
    """Each entrant's median seconds, after a run to warm up."""
    seconds = {}
    for name, run in entrants.items():
        time.sleep(0.3)  # OpenMP and BLAS threads spin for a while after their work, and would slow the next
        brief = timed(run) < 0.02
        seconds[name] = median(timed(run) for _ in range(repeats * (5 if brief else 1)))
    return seconds


def timed(run: Callable[[], object]) -> float:
    started = time.perf_counter()
    run()
    return time.perf_counter() - started


def print_head(title: str, *columns: str) -> None:
    print(f"\n{title} ({os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()})\n")
    print_row(*columns)
    print_row(*["---"] * len(columns))


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def ms(seconds: float) -> str:
    return f"{seconds * 1000:,.{2 if seconds < 0.001 else 1 if seconds < 0.1 else 0}f} ms"
