import re
import shutil
import subprocess
import sys

import numpy as np
import pytest

from kmeans import trace
from kmeans.lessons.experiments import fork_in_the_road
from kmeans.lessons.scripts import FILE_NAMES, Script

CASES = {
    "converged": (2, {}),
    "one column, cut short": (1, {"max_iter": 2}),
    "five columns, threshold": (5, {"tol": 0.02}),
}


def run_script(language, X, run, folder):
    path = folder / FILE_NAMES[language]
    path.write_text(Script(X, run, fork_in_the_road(X, run)).text(language))
    command = ["octave", "--no-gui", "--quiet"] if language == "matlab" else [sys.executable]
    return subprocess.check_output([*command, path.name], cwd=folder, text=True)


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("language", FILE_NAMES)
def test_a_script_runs_as_it_is_and_prints_the_inertia_that_watch_ends_on(language, case, tmp_path):
    if language == "matlab" and not shutil.which("octave"):
        pytest.skip("Octave is not installed")
    n_features, options = CASES[case]
    X = np.random.default_rng(0).normal(size=(200, n_features))
    run = trace(X, 4, "random", **options)
    printed = run_script(language, X, run, tmp_path)
    assert float(re.search("Inertia: (.*)", printed)[1]) == pytest.approx(run.steps[-1].inertia, rel=1e-9)
    assert "Note" not in printed
    assert language == "matlab" or "Plotly.newPlot" in (tmp_path / "kmeans.html").read_text("utf-8")


def test_a_script_says_when_an_empty_cluster_makes_it_differ(tmp_path):
    X = np.array([[0.0], [1], [10], [11]])
    printed = run_script("sklearn", X, trace(X, 3, [[0], [10], [100]]), tmp_path)
    assert "Note: Cluster 3 empties in round 1" in printed
