import numpy as np
import pytest

from kmeans.core import compiled, plus_plus
from kmeans.core.checks import NO_WEIGHTS, as_points


def picks_and_errors(X, weights, draws, monkeypatch, narrow):
    """The rows that are picked, and the bits of the errors that each was drawn by."""
    seen, draw_rows = [], plus_plus._draw_rows

    def noting(weights, nearest, blocks, *rest):
        seen.append(nearest.tobytes() + blocks.tobytes())
        draw_rows(weights, nearest, blocks, *rest)

    with monkeypatch.context() as patch:
        patch.setattr(plus_plus, "_is_narrow", lambda *given: narrow)
        patch.setattr(plus_plus, "_draw_rows", noting)
        return plus_plus.plus_plus_rows(X, weights, draws).tolist(), seen


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize(("n_features", "n_candidates"), [(1, 1), (3, 8), (8, 4), (13, 2), (16, 5), (31, 11)])
def test_candidates_side_by_side_give_the_bits_of_candidates_in_turn(
    n_features, n_candidates, dtype, monkeypatch
):
    monkeypatch.setattr(compiled, "WORTH_A_THREAD", 500)
    monkeypatch.setattr(compiled, "N_THREADS", 3)
    rng = np.random.default_rng(n_features)
    X, draws = as_points(rng.normal(size=(700, n_features)).astype(dtype)), rng.random((12, n_candidates))
    for weights in (NO_WEIGHTS, rng.random(700)):
        case = X, weights, draws, monkeypatch
        assert picks_and_errors(*case, narrow=True) == picks_and_errors(*case, narrow=False)
