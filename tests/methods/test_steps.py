import numpy as np
import pytest
from sklearn import datasets
from sklearn.mixture import GaussianMixture

from kmeans import trace
from kmeans.core.checks import as_points
from kmeans.core.fitting import best_fit, nearest_centers
from kmeans.methods import fit_method, joined, mixture
from kmeans.methods.grouping import trace_joined, trace_mixture

IRIS = as_points(datasets.load_iris().data)
MOONS = as_points(datasets.make_moons(400, noise=0.06, random_state=0)[0])


def same_groups(first, second):
    return len(set(zip(first, second, strict=True))) == len(set(first)) == len(set(second))


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(("X", "kind"), [(IRIS, "full"), (MOONS, "full"), (IRIS, "diag")])
def test_the_mixture_matches_scikit_learn_from_the_same_start(monkeypatch, X, kind):
    monkeypatch.setattr(mixture, "FLOOR", 1e-12)
    monkeypatch.setattr(mixture, "WIDE", 40 if kind == "full" else 1)
    steps = trace_mixture(X, best_fit(X, 3).centers)
    start, last = steps[mixture.SOFT_ROUNDS], steps[-1]
    theirs = GaussianMixture(
        3,
        covariance_type=kind,
        weights_init=start.weights,
        means_init=start.means,
        precisions_init=np.linalg.inv(start.covariances) if kind == "full" else 1 / start.covariances[..., 0],
        reg_covar=0,
        tol=0,
        max_iter=sum(step.kind == "full" for step in steps),
    ).fit(X)
    assert last.weights == pytest.approx(theirs.weights_, abs=1e-6)
    assert last.means == pytest.approx(theirs.means_, abs=1e-6)
    assert last.covariances.squeeze() == pytest.approx(theirs.covariances_, abs=1e-6)
    assert last.log_likelihood == pytest.approx(theirs.score(X))
    assert last.rule.responsibilities(X) == pytest.approx(theirs.predict_proba(X), abs=1e-5)


def test_the_mixture_grows_from_k_means_to_the_fitted_groups_as_the_likelihood_rises():
    best = best_fit(IRIS, 3)
    steps = trace_mixture(IRIS, best.centers)
    assert [step.kind for step in steps[:4]] == ["start", "soft", "soft", "full"]
    assert (steps[0].rule.assign(IRIS) == best.labels).all()
    assert (np.diff([step.log_likelihood for step in steps[:12]]) > 0).all()
    assert same_groups(steps[-1].rule.assign(IRIS), fit_method(IRIS, 3, "mixture").labels)


def test_a_start_with_an_empty_cluster_still_gives_steps():
    steps = trace_mixture([0, 1, 10, 11], [0.5, 10.5, 1000])
    assert steps[-1].rule.assign([0, 1, 10, 11]).tolist() == [0, 0, 1, 1]


def test_trace_shows_the_cells_settle():
    record = trace_joined(MOONS, 2)
    run = trace(MOONS[record.rows], len(record.start), record.start, max_iter=joined.ROUNDS)
    assert run.steps[-1].centers == pytest.approx(record.centers)


def test_each_join_takes_one_group_into_another_until_the_fitted_groups_are_left():
    record = trace_joined(MOONS, 2)
    groups = np.arange(len(record.centers))
    for done, (joining, taking) in enumerate(record.joins, 1):
        assert {joining, taking} <= set(groups)
        groups[groups == joining] = taking
        assert (record.groups_after(done) == groups).all()
    assert same_groups(groups[nearest_centers(MOONS, record.centers)], fit_method(MOONS, 2, "joined").labels)
    inside = groups[record.borders[:, 0]] == groups[record.borders[:, 1]]
    assert record.weights[~inside].sum() < 0.01 * record.weights[inside].sum()
