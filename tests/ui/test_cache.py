import numpy as np

from kmeans.ui.cache import Cache


def test_the_least_recently_used_goes_when_bytes_run_out():
    cache = Cache(max_bytes=2_500_000)
    for key in "abac":
        cache.get(key, lambda: {"nested": [np.zeros(1_000_000, np.uint8)]})
    assert [key in cache for key in "abc"] == [True, False, True]


def test_entries_are_bounded_and_a_hit_computes_nothing():
    cache = Cache(max_bytes=10**9, max_entries=2)
    assert [cache.get(key, lambda key=key, n=n: (key, n)) for n, key in enumerate("aabca")] == [
        ("a", 0), ("a", 0), ("b", 2), ("c", 3), ("a", 4),
    ]  # fmt: skip
