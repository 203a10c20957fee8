"""An analysis's picture and its run's frames, as stages."""

from kmeans.analysis.analysis import Analysis
from kmeans.analysis.spec import STARTS
from kmeans.analysis.stages import stage
from kmeans.charts.frames import Reel, run_reel
from kmeans.charts.plane import Plane, make_plane

Columns = tuple[int, int] | None  # the two that are drawn, or None for principal components


@stage()
def plane_of(analysis: Analysis, columns: Columns = None, n_axes: int = 2) -> Plane:
    return make_plane(analysis.prepared.X, analysis.prepared.recipe.axes, columns, n_axes)


@stage()
def reel_of(analysis: Analysis, columns: Columns = None) -> Reel:
    spec = analysis.spec
    title = f"{STARTS[spec.start]}, seed {spec.seed}" if spec.start in STARTS else "Textbook"
    title = "Placed by you" if analysis.placed_start else title
    return run_reel(plane_of(analysis, columns), analysis.run, spec.tol, title)
