import numpy as np

from kmeans.analysis.cache import Cache


def test_the_least_recently_used_goes_when_bytes_run_out():
    cache = Cache(max_bytes=2_500_000)
    for key in "abac":
        cache.get(key) or cache.put(key, {"nested": [np.zeros(1_000_000, np.uint8)]})
    assert [cache.get(key) is not None for key in "abc"] == [True, False, True]


def test_entries_are_bounded():
    cache = Cache(max_bytes=10**9, max_entries=2)
    for number, key in enumerate("aabc"):
        cache.put(key, number)
    assert [cache.get(key) for key in "abc"] == [None, 2, 3]
