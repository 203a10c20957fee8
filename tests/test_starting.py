"""It must start wherever it is installed, and keep to itself."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.driving import ROOT

STRANGE_ORIGIN = """
from streamlit import net_util
from streamlit.web.server.server_util import is_url_from_allowed_origins
asked = []
net_util._make_blocking_http_get = lambda url, timeout: asked.append(url)
net_util.get_internal_ip = lambda: None
{}
print(is_url_from_allowed_origins("http://stranger.test"), bool(asked))
"""
NUDGE = """
from streamlit.web import skills
{}
print(skills.nudge_suppression_reason(".") == "")
"""


def with_and_without_the_app(program, folder):
    env = os.environ | {"HOME": str(folder), "PYTHONPATH": str(ROOT), "STREAMLIT_SERVER_HEADLESS": "false"}
    programs = [program.format(line) for line in ("import kmeans.ui.shell.server", "")]
    return [
        subprocess.check_output([sys.executable, "-c", p], cwd=folder, env=env, text=True).strip()
        for p in programs
    ]


def test_a_strange_origin_is_refused_without_asking_an_outside_service(tmp_path):
    assert with_and_without_the_app(STRANGE_ORIGIN, tmp_path) == ["False False", "False True"]


def test_an_editors_folder_brings_no_toast(tmp_path):
    (tmp_path / ".cursor").mkdir()
    assert with_and_without_the_app(NUDGE, tmp_path) == ["False", "True"]


@pytest.mark.skipif(not shutil.which("make"), reason="make is not installed")
def test_make_refuses_an_old_python_and_replaces_the_environment_that_it_left(tmp_path):
    shutil.copy(ROOT / "Makefile", tmp_path)
    (tmp_path / "requirements.txt").touch()
    (old := tmp_path / ".venv/bin/python").parent.mkdir(parents=True)
    old.write_text(f'#!/bin/sh\nexec "{sys.executable}" -c "import sys; sys.version_info = (3, 9); $2"\n')
    old.chmod(0o755)

    def make(python):
        return subprocess.run(
            ["make", ".venv/.app", f"PYTHON={python}"], cwd=tmp_path, capture_output=True, text=True
        )

    refused = make(old)
    assert refused.returncode and "needs Python 3.11 or later" in refused.stderr
    assert make(sys.executable).returncode == 0
    assert (tmp_path / ".venv/pyvenv.cfg").exists()


EVERY_PAGE = """
from kmeans import analyze
from kmeans.charts.scenes import method_reel_of, reel_of, report_of
from kmeans.core.compiled import cache_was_cold
from kmeans.results.painting import encoded, full_size_png
from PIL import Image
import io, numpy as np, pandas as pd
photo = analyze(io.BytesIO(encoded(Image.linear_gradient("L")))).analysis.source.photo
full_size_png(photo, np.eye(3, dtype=np.uint8))
for shape in [(150, 2), (12_000, 8)]:
    analysis = analyze(pd.DataFrame(np.random.default_rng(0).normal(size=shape))).analysis
    analysis.choice, reel_of(analysis), report_of(analysis), analysis.clustering.borderline(3)
    [method_reel_of(analysis.changed(method=method)) for method in ("mixture", "joined")]
print(cache_was_cold())
"""


def test_after_compiling_ahead_nothing_is_left_to_compile(tmp_path):
    env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    subprocess.run([sys.executable, "-m", "kmeans.warming"], cwd=ROOT, env=env, check=True)
    assert (
        subprocess.check_output([sys.executable, "-c", EVERY_PAGE], cwd=ROOT, env=env, text=True) == "False\n"
    )
