from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from kmeans.analysis.analysis import Analysis
from kmeans.analysis.codec import from_json, to_json
from kmeans.analysis.spec import Spec
from kmeans.data.leaving import Condition, Leaving
from kmeans.data.reading import ReadOptions
from kmeans.data.roles import Role


def work_done(analysis, **changes):
    """What is computed for the run and the profile after a change."""
    done = []
    watcher = lambda doing: nullcontext(done.append(doing.split()[0]) or (lambda done=None: None))  # noqa: E731
    changed = Analysis(analysis.source, replace(analysis.spec, **changes), watcher)
    assert changed.run.steps and changed.profile.sentences
    return set(done)


def test_a_change_computes_only_the_stages_that_read_it(customers, analyse_file):
    analysis = analyse_file(customers)
    assert work_done(analysis) == {"Reading", "Grouping", "Preparing", "Running", "Finding", "Describing"}
    assert work_done(analysis) == set()
    assert work_done(analysis, seed=5) == {"Running"}
    assert work_done(analysis, k=4) == {"Running", "Finding", "Describing"}
    assert not {"Preparing", "Finding"} & work_done(analysis, roles=(("region", Role.IGNORED),))
    assert "Preparing" in work_done(analysis, scaling="robust")


@pytest.mark.parametrize("seed", range(5))
def test_whatever_was_cached_before_a_result_is_that_of_a_fresh_source(customers, analyse_file, seed):
    rng, used = np.random.default_rng(seed), analyse_file(customers)
    choices = {
        "k": [None, 2, 4],
        "scaling": ["none", "log"],
        "fill_gaps": [True, False],
        "columns": [None, ("age", "income"), ("income", "age")],
        "roles": [(), (("age", Role.IGNORED),), (("region", Role.FEATURE),)],
        "reading": [ReadOptions(), ReadOptions(footer_rows=7)],
        "seed": [0, 1],
        "start": ["random", "farthest"],
        "max_iter": [1, 50],
    }
    for name in rng.choice(list(choices), 25):
        used = used.changed(**{name: choices[name][rng.integers(len(choices[name]))]})
        fresh = Analysis(replace(used.source), used.spec)
        assert used.profile.sentences == fresh.profile.sentences
        assert np.array_equal(used.run.steps[-1].centers, fresh.run.steps[-1].centers)


def test_callers_at_the_same_time_share_one_result(customers, analyse_file):
    analysis = analyse_file(customers)
    with ThreadPoolExecutor(4) as pool:
        runs = list(pool.map(lambda _: analysis.changed().run, range(8)))
    assert all(run is runs[0] for run in runs)


def test_a_spec_comes_back_from_json(customers, analyse_file):
    spec = analyse_file(customers, categories=["age"], centers=((1.0, 2.5),)).renamed(0, "غنی").spec
    assert from_json(to_json(spec), Spec, "spec") == spec


def shoppers():
    rng, segment = np.random.default_rng(1), np.arange(200) % 5
    income, score = np.array([25, 25, 55, 88, 88])[segment], np.array([20, 80, 50, 18, 82])[segment]
    columns = {
        "Income": rng.normal(income, 7),
        "Score": rng.normal(score, 8),
        "Age": rng.normal(score / 2, 4),
    }
    return pd.DataFrame(columns).round(1).assign(Genre=rng.choice(["F", "M"], 200))


@pytest.mark.parametrize(
    "change",
    [
        {"roles": (("Genre", Role.IGNORED),)},
        {"columns": ("Score", "Income")},
        {"scaling": "robust"},
        {"reading": ReadOptions(footer_rows=13)},
        {"reading": ReadOptions(skip_rows=4, header=False)},
    ],
)
def test_names_follow_their_clusters_through_a_small_change(analyse_file, change):
    analysis, texts = analyse_file(shoppers(), 5), list("ABCDE")
    before = pd.Series(np.array(texts)[analysis.clustering.labels])
    for cluster, text in enumerate(texts):
        analysis = analysis.renamed(cluster, text)
    changed = analysis.changed(**change)
    after = np.array(changed.names)[changed.clustering.labels]
    first = 3 if change.get("reading", ReadOptions()).skip_rows else 0
    assert (before[first : first + len(after)] == after).mean() > 0.9


def test_a_name_waits_while_its_cluster_is_gone_and_a_blank_removes_it(analyse_file):
    named = analyse_file(shoppers(), 5).renamed(2, " Keen ")
    assert "Keen" not in named.changed(k=1).names
    assert named.changed(k=1).changed(k=5).names[2] == "Keen"
    assert named.renamed(2, "Other").renamed(2, "").spec.names == ()


def test_a_name_does_not_pass_to_a_large_cluster_of_other_rows(analyse_file):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(500, 2)) + 20 * (rng.random((500, 2)) < 0.15), columns=["a", "b"])
    named = analyse_file(frame, 2, features=["a"]).renamed(0, "Low a")
    assert "Low a" not in named.changed(columns=("b",)).names


def test_reading_again_drops_only_the_choices_that_no_longer_apply(customers, analyse_file):
    old, young = Condition("age", ">", 61), Condition("income", "<", 25_000)
    analysis = analyse_file(customers, leaving=Leaving((5,), (old, young)))
    assert analysis.read_as(ReadOptions().with_column("age", kind="text")).spec.leaving == Leaving(
        (5,), (young,)
    )
    assert analysis.read_as(ReadOptions(footer_rows=2)).spec.leaving == Leaving((), (old, young))
