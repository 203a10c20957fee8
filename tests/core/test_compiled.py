import gc
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numba
import numpy as np
import pytest
from numba.core.event import install_recorder

import kmeans
from kmeans.core import compiled

PROBE = """
from kmeans.core.compiled import kernel
from kmeans.core.machine.lanes import WIDTH

@kernel
def width(extra):
    return WIDTH + extra

print(width(0), "loaded" if width.__wrapped__.stats.cache_hits else "compiled")
"""


@pytest.fixture
def install(tmp_path):
    """A copy of the engine, beside a program whose kernel takes in a value from `lanes.py`."""
    source, unwanted = Path(kmeans.__file__).parent, shutil.ignore_patterns("__pycache__")
    shutil.copytree(source / "core", tmp_path / "kmeans/core", ignore=unwanted)
    for module in source.glob("*.py"):
        shutil.copy(module, tmp_path / "kmeans")
    (tmp_path / "probe.py").write_text(PROBE)
    return tmp_path


def run(install, program="import probe", **settings):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(install / "cache")} | settings
    command = [sys.executable, "-B", "-c", program]
    return subprocess.check_output(command, cwd=install, env=environment, text=True).strip()


def test_it_runs_with_nowhere_to_write(install):
    # A file in a folder's place stops even the superuser.
    for blocked in ("cache", "home", "__pycache__", "kmeans/core/__pycache__"):
        (install / blocked).touch()
    home = dict.fromkeys(["HOME", "XDG_CACHE_HOME"], str(install / "home"))
    assert run(install, "import kmeans.core.fitting, probe", **home) == "16 compiled"
    assert not list(install.rglob("*.nbi"))


def test_a_cut_cache_file_is_compiled_again_and_mended(install):
    run(install)
    for pattern, share in [("*.nbi", 0), ("*.nbi", 0.5), ("*.nbc", 0.5)]:
        (path,) = install.rglob(pattern)
        os.truncate(path, int(share * path.stat().st_size))
        assert run(install) == "16 compiled"
    assert run(install) == "16 loaded"


def test_the_cache_follows_what_the_sources_say_and_not_their_dates(install):
    run(install)
    lanes, (code,) = install / "kmeans/core/machine/lanes.py", install.rglob("*.nbc")
    old_code = code.read_bytes()
    lanes.touch()
    assert run(install) == "16 loaded"

    lanes.write_bytes(lanes.read_bytes().replace(b"WIDTH = 16", b"WIDTH = 32"))
    os.utime(lanes, (0, 0))
    assert run(install) == "32 compiled"
    code.write_bytes(old_code)  # as if that process had ended between writing the index and the code
    assert run(install) == "32 compiled"


NESTED = """
import numpy as np
from kmeans.core.compiled import cache_was_cold, whole

@whole
def inner(size):
    return np.zeros(size)

@whole
def outer(size):
    return len(inner(size))

print(outer(1), inner(2), cache_was_cold())
"""


def test_a_function_still_returns_arrays_when_its_caller_was_loaded_from_the_cache_first(install):
    (install / "nested.py").write_text(NESTED)
    assert [run(install, "import nested") for _ in range(2)] == ["1 [0. 0.] True", "1 [0. 0.] False"]


def test_after_compiling_ahead_no_float64_fit_waits_for_the_compiler():
    program = """
import numpy as np
from numba.core.event import install_recorder
from kmeans.warming import as_points, best_fit, compile_engine, trace

compile_engine()
with install_recorder("numba:compiler_lock") as waits:  # taken to load from the cache, too
    for shape, k in [((150, 4), 3), ((900, 200), 12), ((40_000, 3), 8), ((2000, 400), 60)]:
        X = as_points(np.random.default_rng(0).normal(size=shape) + np.arange(shape[0])[:, None] % k * 3)
        best_fit(X, k), trace(X, k, max_iter=2)
print(len(waits.buffer))
"""
    root = Path(kmeans.__file__).parents[1]
    assert subprocess.check_output([sys.executable, "-c", program], cwd=root, text=True).strip() == "0"


@pytest.fixture
def uncached(monkeypatch):
    monkeypatch.setattr(compiled, "_cached", lambda function, **options: numba.njit(**options)(function))


def test_a_function_is_lowered_once_for_every_caller_and_kind_of_index(uncached):
    @compiled.kernel
    def cell(values, index):
        return values[index]

    @compiled.whole
    def cells(values):
        spare = np.zeros((2, 3), np.int32)
        return cell(values, spare[1, 2]) + cell(values, numba.uintp(1)) + cell(values, index=2)

    with install_recorder("numba:run_pass") as passes:
        assert (cells(np.array([1.0, 2, 4])), cell(np.ones(1), 0)) == (7, 1)
    begun = [event.data for _, event in passes.buffer if event.is_start]
    lowered = [data["qualname"].split(".")[-1] for data in begun if "native_lowering" in data["name"]]
    assert lowered.count("cell") == lowered.count("cells") == 1


def test_other_peoples_compiled_code_allocates_as_numba_does(uncached):
    assert compiled.whole(lambda: np.zeros(2, np.int16))().tolist() == [0, 0]
    assert numba.njit(lambda: np.zeros((2, 1), dtype="int16"))().dtype == np.int16


def test_garbage_is_collected_again_after_compiling_fails(uncached):
    with pytest.raises(numba.TypingError):
        compiled.kernel(lambda number: number.missing)(1)
    assert gc.isenabled()
