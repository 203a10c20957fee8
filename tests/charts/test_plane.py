import numpy as np
import pytest
from scipy.spatial import Delaunay
from sklearn.decomposition import PCA

from kmeans import trace
from kmeans.charts.captions import captions, ending
from kmeans.charts.plane import make_plane, voronoi_cells
from kmeans.charts.style import COLORS
from kmeans.data.preparing import Measure

PLAIN = [Measure(name, 0) for name in "abcd"]


@pytest.mark.parametrize(
    "centers",
    [
        [(0, 0)],
        [(0, 0), (1, 0)],
        [(0, 0), (1, 1), (2, 2)],
        [(1, 1), (0, 0), (1, 1)],
        np.random.default_rng(0).random((30, 2)),
    ],
)
def test_each_point_lies_in_the_region_of_its_nearest_centre(centers):
    centers, points = np.array(centers, dtype=float), np.random.default_rng(1).uniform(-5, 5, (300, 2))
    cells, nearest = voronoi_cells(centers, 40), ((points[:, None] - centers) ** 2).sum(axis=2).argmin(axis=1)
    for cluster, cell in enumerate(cells):
        inside = Delaunay(cell).find_simplex(points) >= 0 if len(cell) else np.zeros(300, bool)
        assert np.array_equal(inside, nearest == cluster)


def test_the_projection_is_principal_components_and_a_moved_centre_lands_where_it_is_put():
    X = np.random.default_rng(0).normal(size=(100, 4)) * [1, 5, 2, 3]
    plane = make_plane(X, PLAIN)
    np.testing.assert_allclose(np.abs(plane.points), np.abs(PCA(2).fit_transform(X)), atol=1e-10)
    np.testing.assert_allclose(plane.project(plane.move(X[0], np.array([3, 4]))), [3, 4])
    assert not plane.exact


def test_large_data_is_sampled_and_says_so():
    plane = make_plane(np.random.default_rng(0).random((6000, 2)), PLAIN)
    assert len(plane.points) == 5000
    assert "all 6,000 rows" in plane.note


@pytest.mark.parametrize("log_unit", [0, 40])
def test_ticks_of_a_scaled_axis_are_in_the_original_units(log_unit):
    measure = Measure("income", 0, 1.5, 0.5, log_unit)
    axis = make_plane(measure.scale(np.arange(1.0, 200)[:, None]), [measure]).axes[0]
    labelled = [float(text.replace(",", "")) for text in axis["ticktext"]]
    np.testing.assert_allclose(measure.unscale(axis["tickvals"]), labelled, atol=1e-9)


def test_the_last_caption_gives_the_reason_the_empty_cluster_and_a_better_fit():
    run = trace([0, 1, 10, 11], 3, [0, 10, 100])
    assert "Cluster 3 is empty, so its centre stays put" in captions(run)[-1]
    assert (
        ending(run, best=0.5) == "Converged: nothing can change now. This start: 1.000; best found: 0.5000."
    )
    assert "did not converge" in ending(trace([0, 2, 4, 10], 2, [0, 2], max_iter=1))


@pytest.mark.parametrize("color", COLORS)
def test_each_colour_has_a_contrast_of_three_on_both_themes(color):
    channels = np.array(list(bytes.fromhex(color[1:]))) / 255
    luminance = ((channels + 0.055) / 1.055) ** 2.4 @ [0.2126, 0.7152, 0.0722]
    assert min(1.05 / (luminance + 0.05), (luminance + 0.05) / 0.06) >= 3
