import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import silhouette_score

from kmeans.charts import scatter
from kmeans.charts.assets import stylesheet
from kmeans.charts.evidence import gather_evidence
from kmeans.charts.plane import make_plane
from kmeans.charts.report import report_html
from kmeans.data.dataset import Dataset
from kmeans.data.preparing import learn_recipe, prepare
from kmeans.results.profiles import describe
from kmeans.selection.segments import recommend
from tests.building import best_clustering


def report(frame, features, k, natural_k=1, describing=(), label=None, notes=()):
    prepared = prepare(frame, learn_recipe(frame, features, describing, "auto"))
    clustering = best_clustering(
        Dataset("file", frame, tuple(features), describing, label=label), prepared, k
    )
    profile, evidence = (
        describe(clustering),
        gather_evidence(clustering, recommend(prepared.X, natural_k), notes),
    )
    page = report_html(
        clustering, profile, profile.names, make_plane(prepared.X, prepared.recipe.axes), evidence
    )
    return page, clustering, evidence


def shown(page):
    return page[page.index("<main") : page.index("</main>")]


def test_the_evidence_is_right_and_the_report_cites_it(customers):
    page, clustering, evidence = report(customers, ["income", "balance", "age"], 3, 3, ("region",), "id")
    X = clustering.prepared.X
    assert evidence.silhouettes[-1] == pytest.approx(silhouette_score(X, clustering.labels))
    assert evidence.explained == pytest.approx(1 - clustering.inertia / (len(X) * X.var(axis=0).sum()))
    for words in [
        "fall into natural clusters",
        f"{evidence.silhouettes[-1]:.2f}",
        "119 of 120",
        "Most typical: 00",
    ]:
        assert words in shown(page)
    assert "k = 5, which was set by hand" in shown(report(customers, ["income", "age"], 5, 3)[0])


def test_users_text_stays_text(customers):
    markup = "</script><img src=x>"
    frame = customers.assign(id=markup + customers.id, region=markup).rename(columns={"age": markup})
    page = report(frame, ["income", markup], 3, describing=("region",), label="id", notes=[markup])[0]
    assert markup not in page
    assert "&lt;img src=x&gt;" in shown(page)


@pytest.mark.parametrize(
    ("columns", "k"),
    [
        ({"a": [1.0]}, 1),
        ({"a": [1.0, 1], "b": [2, 2]}, 1),
        ({"a": [1.0, 2]}, 2),
        ({"a": list("xyxyzz")}, 3),
        ({"lat": [5, 5], "lon": [7, 7]}, 1),
    ],
)
def test_the_smallest_tables_get_a_report(columns, k):
    text = shown(report(pd.DataFrame(columns), list(columns), k)[0])
    assert text.count("<h3>") == k
    assert "nan" not in text


def test_offline_files_choose_their_colours_without_light_dark():
    assert "light-dark" not in stylesheet("offline")


def plane_of(frame):
    prepared = prepare(frame, learn_recipe(frame, list(frame), (), "auto"))
    return make_plane(prepared.X, prepared.recipe.axes), prepared.X


@pytest.mark.parametrize("longitudes", [[-120, -10, 30, 140], [170, 178, -178, -172]])
def test_a_place_is_drawn_as_a_map_with_east_to_the_right(longitudes):
    plane, X = plane_of(pd.DataFrame({"lon": longitudes, "lat": [40, -10, 5, -30]}))
    np.testing.assert_allclose(plane.points[:, 1], [40, -10, 5, -30])
    np.testing.assert_allclose(np.diff(plane.points[:, 0]) / plane.squeeze, np.diff(longitudes) % 360)
    np.testing.assert_allclose(plane.move(X[0], plane.points[2]), X[2], atol=1e-9)
    assert all(abs(float(text)) <= 180 for text in plane.axes[0]["ticktext"])


def test_a_component_says_what_it_is_made_of():
    a, b = np.random.default_rng(0).normal(size=(2, 300))
    first, second = plane_of(pd.DataFrame({"a": a, "b": b, "c": 0.1 * b - a, "d": a}))[0].components
    assert str(first) in (
        "Component 1 rises with a and d, and falls with c.",
        "Component 1 rises with d and a, and falls with c.",
    )
    assert str(second) == "Component 2 rises with b."


@pytest.mark.parametrize("origin", [0, 1990, -1e6])
def test_ticks_on_a_log_axis_keep_apart(origin):
    plane, X = plane_of(pd.DataFrame({"a": origin + np.random.default_rng(0).lognormal(0, 2, 500)}))
    assert len(plane.axes[0]["tickvals"]) > 3
    assert np.diff(plane.axes[0]["tickvals"]).min() > np.ptp(X) / 10


def test_a_badge_steps_off_a_small_cluster_but_stays_on_a_large_one():
    points = np.vstack([np.random.default_rng(0).normal(size=(200, 2)), [[5, 5]] * 10])
    plane, X = plane_of(pd.DataFrame(points, columns=["x", "y"]))
    labels = np.repeat([0, 1], [200, 10])
    centers = np.array([X[:200].mean(axis=0), X[-1]])
    badges = scatter.clusters(plane, labels, centers, "ab", ["name"] * 210)["data"][-1]
    moved = np.hypot(badges["x"] - centers[:, 0], badges["y"] - centers[:, 1])
    assert moved[0] < 0.001 and moved[1] > 0.3
