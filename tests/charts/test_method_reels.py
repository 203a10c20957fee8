import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from kmeans.analysis.analysis import Analysis
from kmeans.analysis.sources import Example
from kmeans.analysis.spec import Spec
from kmeans.charts.scenes import method_reel_of


def played(data, k, method):
    analysis = Analysis(Example(data), Spec(scaling="none", k=k, method=method))
    return analysis.clustering, method_reel_of(analysis)


@pytest.mark.parametrize("method", ["mixture", "joined"])
@pytest.mark.parametrize(("data", "k"), [("moons", 2), ("stretched", 3), ("wine", 3), ("outlier", 1)])
def test_a_method_plays_to_the_clusters_that_results_shows(data, k, method):
    clustering, film = played(data, k, method)
    assert adjusted_rand_score(film.last_labels(len(clustering.labels)), clustering.labels) == 1
    assert max(frame.place for frame in film.frames) == len(film.places) - 1


def test_the_likelihood_rises_and_each_bell_has_its_groups_spread():
    clustering, film = played("stretched", 3, "mixture")
    assert (np.diff([frame.point[1] for frame in film.frames[1:]]) > -1e-9).all()
    labels = film.last_labels(300)
    for group, bell in enumerate(film.bells[-1].reshape(-1, 2, 2)):
        np.testing.assert_allclose(bell @ bell, np.cov(clustering.prepared.X[labels == group].T), rtol=0.05)


def test_borders_dissolve_one_by_one():
    joins = [frame for frame in played("rings", 2, "joined")[1].frames if frame.kind == "join"]
    assert [len(set(frame.groups)) for frame in joins] == list(range(len(joins) + 1, 1, -1))
