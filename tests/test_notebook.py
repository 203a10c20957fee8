import html
import inspect
import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd

from kmeans import analyze, trace
from kmeans.core import tracing


def shown(run):
    page = html.unescape(re.search('srcdoc="([^"]*)"', run._repr_html_())[1])
    assert "light-dark(" not in page
    return json.loads(re.search(r"Plotly\)\.load\((.*)\);</script>", page)[1])


def test_the_player_shows_the_run_of_the_data_as_it_then_was():
    X = np.array([[0.0, 0], [2, 0], [4, 1], [10, 1]])
    run = trace(X, 2, X[:2])
    assert [s.inertia for s in run.steps[1:]] == [s.inertia for s in tracing.trace(X, 2, X[:2]).steps[1:]]
    X[:] = 7
    show = shown(run)
    assert show["points"] == [[0, 2, 4, 10], [0, 0, 1, 1]]
    assert [frame["kind"] for frame in show["reels"][0]["frames"]] == [step.kind for step in run.steps]


def test_a_large_frame_is_drawn_by_a_sample_with_its_own_labels_and_names():
    frame = pd.DataFrame({"a </script>": np.repeat([0.0, 9], 3_000), "b": np.arange(6_000) / 6_000})
    show = shown(trace(frame, 2, [[0, 0], [9, 0]]))
    assert show["reels"][0]["switches"][0]["to"] == [int(x > 4) for x in show["points"][0]]
    assert show["note"].strip() == "5,000 of the 6,000 rows are drawn."
    assert show["axes"]["xaxis"]["title"]["text"] == "a &lt;/script&gt;"


def test_a_result_shows_its_summary_with_names_as_text(customers):
    result = analyze(customers, k=3, method="k-means").rename(1, "<img src=x>")
    page = result._repr_html_()
    assert "<img" not in page
    for words in ["3 clusters, by k-means", *result.names, *result.analysis.profile.sentences, *result.notes]:
        assert html.escape(words) in page


def test_trace_loads_no_charts_until_it_is_shown():
    program = "from kmeans import trace; import sys; print(*sys.modules)"
    loaded = subprocess.check_output(
        [sys.executable, "-c", program], cwd=Path(__file__).parent.parent, text=True
    )
    assert not {"kmeans.charts", "pandas", "plotly"} & set(loaded.split())


def test_help_shows_the_engines_own_parameters_and_they_reach_it():
    assert inspect.signature(trace).parameters == inspect.signature(tracing.trace).parameters
    assert trace(X=[0, 1, 5], k=2, tol=0.25).tol == 0.25
