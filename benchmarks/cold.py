"""The wait for a first fit in a new process, with nothing compiled and then with the cache filled.

python -m benchmarks.cold
"""

import os
import subprocess
import sys
import tempfile

import numpy as np

from benchmarks.timing import print_head, print_row

PROGRAM = """
import time
marks = [time.perf_counter()]
import numpy as np
from {module} import KMeans
for shape, dtype in [((150, 4), "f8"), ((150, 4), "f4"), ((25_000, 8), "f4")]:
    KMeans(3, random_state=0).fit(np.random.default_rng(0).random(shape, dtype))
    marks.append(time.perf_counter())
print(*np.diff(marks))
"""


def waits(module, cache):
    command, environment = [sys.executable, "-c", PROGRAM.format(module=module)], {"NUMBA_CACHE_DIR": cache}
    return [float(word) for word in subprocess.check_output(command, env=os.environ | environment).split()]


def one_turn():
    with tempfile.TemporaryDirectory() as cache:
        return [waits(module, cache) for module in ("sklearn.cluster", "kmeans", "kmeans")]


if __name__ == "__main__":
    columns = "Import and first fit", "Then float32, 150×4", "Then float32, 25,000×8", "Over scikit-learn's"
    print_head("Seconds in a new process, as the median of five turns", "", *columns)
    medians = np.median([one_turn() for _ in range(5)], axis=0)
    for name, seconds in zip(("scikit-learn", "ours, nothing cached", "ours, cached"), medians, strict=True):
        print_row(name, *(f"{wait:.2f}" for wait in seconds), f"{seconds[0] / medians[0, 0]:.1f}×")
