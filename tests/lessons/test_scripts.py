import re
import subprocess
import sys

import numpy as np
import pytest
from sklearn.datasets import load_iris

from kmeans import trace
from kmeans.lessons.experiments import fork_in_the_road
from kmeans.lessons.scripts import FILE_NAMES, Script
from tests.programs.finding import program

CASES = {
    "converged": (2, {}),
    "one column, cut short": (1, {"max_iter": 2}),
    "five columns, threshold": (5, {"tol": 0.02}),
}


def run_script(language, X, run, folder, listed=False):
    path = folder / FILE_NAMES[language]
    path.write_text(Script(X, run, fork_in_the_road(X, run)).text(language, listed))
    command = [program("octave"), "--no-gui", "--quiet"] if language == "matlab" else [sys.executable]
    return subprocess.check_output([*command, path.name], cwd=folder, text=True)


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("language", FILE_NAMES)
def test_a_script_runs_as_it_is_and_prints_the_inertia_that_watch_ends_on(language, case, tmp_path):
    n_features, options = CASES[case]
    X = np.random.default_rng(0).normal(size=(200, n_features))
    run = trace(X, 4, "random", **options)
    printed = run_script(language, X, run, tmp_path, listed=case == "converged")
    assert float(re.search("Inertia: (.*)", printed)[1]) == pytest.approx(run.steps[-1].inertia, rel=1e-9)
    assert "Note" not in printed
    assert language == "matlab" or "Plotly.newPlot" in (tmp_path / "kmeans.html").read_text("utf-8")


def test_a_script_says_when_an_empty_cluster_makes_it_differ(tmp_path):
    X = np.array([[0.0], [1], [10], [11]])
    printed = run_script("sklearn", X, trace(X, 3, [[0], [10], [100]]), tmp_path)
    assert "Note: Cluster 3 empties in round 1" in printed


@pytest.mark.parametrize("unit", [1e-3, 1e-40])
def test_octave_does_not_stop_early_on_small_units(unit, tmp_path):
    X = load_iris().data * unit
    run = trace(X, 3, "random")
    inertia = float(re.search("Inertia: (.*)", run_script("matlab", X, run, tmp_path))[1])
    assert inertia / run.steps[-1].inertia == pytest.approx(1)


def test_the_listing_of_large_data_runs_on_a_sample_and_needs_no_plotly(tmp_path):
    (tmp_path / "plotly.py").write_text("raise ImportError")
    X = np.random.default_rng(0).normal(size=(9_000, 5))
    printed = run_script("numpy", X, trace(X, 3), tmp_path, listed=True)
    assert re.search("Inertia: .*\nFor a plot too, install Plotly", printed)
    assert "# A sample of the 9,000 rows" in (tmp_path / FILE_NAMES["numpy"]).read_text()
