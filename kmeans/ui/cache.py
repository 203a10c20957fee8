"""Remembering results, within a bound on bytes as well as entries."""

import sys
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import is_dataclass
from threading import Lock
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import numpy as np
import pandas as pd

T = TypeVar("T")


class Cache:
    """Drops the least recently used first. The newest entry always stays, whatever its size."""

    def __init__(self, max_bytes: int, max_entries: int = 500) -> None:
        self.max_bytes, self.max_entries, self.n_bytes = max_bytes, max_entries, 0
        self._entries: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()
        self._turns: WeakValueDictionary[Hashable, Lock] = WeakValueDictionary()
        self._lock = Lock()

    def __contains__(self, key: Hashable) -> bool:
        return key in self._entries

    def get(self, key: Hashable, compute: Callable[[], T], held_elsewhere: Iterable[object] = ()) -> T:
        """Callers that want one result at the same time take turns, so that it is computed once."""
        with self._lock:
            turn = self._turns.setdefault(key, Lock())
        with turn:
            with self._lock:
                if key in self._entries:
                    self._entries.move_to_end(key)
                    return self._entries[key][0]
            value = compute()
            self._put(key, value, size_of((key, value), {id(part) for part in held_elsewhere}))
            return value

    def _put(self, key: Hashable, value: object, size: int) -> None:
        with self._lock:
            self._entries[key] = value, size
            self.n_bytes += size
            while len(self._entries) > 1 and (
                self.n_bytes > self.max_bytes or len(self._entries) > self.max_entries
            ):
                self.n_bytes -= self._entries.popitem(last=False)[1][1]


def size_of(value: object, seen: set[int]) -> int:
    if id(value) in seen:
        return 0
    seen.add(id(value))
    if isinstance(value, np.ndarray):
        return value.nbytes + 128
    if isinstance(value, pd.DataFrame):
        return 8 * value.size + 2048
    parts: Iterable[object] = ()
    if isinstance(value, list | tuple):
        parts = value
    elif isinstance(value, dict):
        parts = value.values()
    elif is_dataclass(value):
        parts = vars(value).values()
    return sys.getsizeof(value) + sum(size_of(part, seen) for part in parts)
