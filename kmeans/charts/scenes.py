"""An analysis's picture, its run's frames and its report, as stages."""

from kmeans.analysis.analysis import Analysis
from kmeans.analysis.notes import METHOD_WORDS, table_notes
from kmeans.analysis.spec import STARTS
from kmeans.analysis.stages import stage
from kmeans.charts.evidence import Evidence, gather_evidence
from kmeans.charts.frames import Reel, run_reel
from kmeans.charts.method_reels import joined_reel, mixture_reel
from kmeans.charts.plane import Plane, make_plane
from kmeans.methods.grouping import trace_joined, trace_mixture
from kmeans.selection.stability import refit_by
from kmeans.selection.wording import reasons

Columns = tuple[int, int] | None  # the two that are drawn, or None for principal components


@stage()
def plane_of(analysis: Analysis, columns: Columns = None, n_axes: int = 2) -> Plane:
    return make_plane(analysis.prepared.X, analysis.prepared.recipe.axes, columns, n_axes)


@stage("Weighing the evidence…")
def evidence_of(analysis: Analysis) -> Evidence:
    clustering, verdict = analysis.clustering, " ".join(reasons(analysis.verdict))
    how = METHOD_WORDS[clustering.method], refit_by(clustering.method)
    return gather_evidence(
        clustering, analysis.recommendation, table_notes(analysis), verdict, *how, analysis.progress
    )


def report_of(analysis: Analysis, columns: Columns = None) -> str:
    from kmeans.charts.report import report_html

    plane = plane_of(analysis, columns)
    return report_html(analysis.clustering, analysis.profile, analysis.names, plane, evidence_of(analysis))


@stage("Running the method…")
def method_reel_of(analysis: Analysis, columns: Columns = None) -> Reel:
    """Of the mixture or of joined cells."""
    plane, X, k = plane_of(analysis, columns), analysis.prepared.X, analysis.k
    if analysis.spec.method == "joined":
        return joined_reel(plane, X, trace_joined(X, k, progress=analysis.progress))
    centers = analysis.changed(method="k-means").clustering.centers
    return mixture_reel(plane, X, trace_mixture(X, centers, progress=analysis.progress))


@stage()
def reel_of(analysis: Analysis, columns: Columns = None) -> Reel:
    spec = analysis.spec
    title = f"{STARTS[spec.start]}, seed {spec.seed}" if spec.start in STARTS else "Textbook"
    title = "Placed by you" if analysis.placed_start else title
    return run_reel(plane_of(analysis, columns), analysis.run, spec.tol, title)
