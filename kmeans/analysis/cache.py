"""Remembering results, within a bound on bytes as well as entries."""

import sys
from collections import OrderedDict
from collections.abc import Hashable, Iterable
from dataclasses import is_dataclass
from threading import Lock
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
import pandas as pd


class Cache:
    """Drops the least recently used first. The newest entry always stays, whatever its size."""

    def __init__(self, max_bytes: int, max_entries: int = 500) -> None:
        self.max_bytes, self.max_entries, self.n_bytes = max_bytes, max_entries, 0
        self._entries: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()
        self._turns: WeakValueDictionary[Hashable, Lock] = WeakValueDictionary()
        self._lock = Lock()

    def get(self, key: Hashable) -> Any:
        """None if it is not there."""
        with self._lock:
            if key not in self._entries:
                return None
            self._entries.move_to_end(key)
            return self._entries[key][0]

    def put(self, key: Hashable, value: object) -> None:
        size = size_of((key, value), set())
        with self._lock:
            self.n_bytes += size - self._entries.pop(key, (None, 0))[1]
            self._entries[key] = value, size
            while len(self._entries) > 1 and (
                self.n_bytes > self.max_bytes or len(self._entries) > self.max_entries
            ):
                self.n_bytes -= self._entries.popitem(last=False)[1][1]

    def turn(self, key: Hashable) -> Lock:
        """Callers that want one result at the same time take turns, so that it is computed once."""
        with self._lock:
            return self._turns.setdefault(key, Lock())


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
