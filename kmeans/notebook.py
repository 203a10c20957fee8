"""`trace`, with a result that a notebook shows as the player. The charts load only when one is shown."""

from dataclasses import dataclass, field, replace
from functools import wraps
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kmeans.core import tracing
from kmeans.core.checks import as_points
from kmeans.wording import counted, number

MAX_KEPT = 5_000  # rows, which is as many as the player draws


@dataclass(frozen=True, eq=False, repr=False)
class PlayableRun(tracing.Run):
    """A run with its own copy of the rows to draw, so that later changes to the data leave it true."""

    _rows: np.ndarray = field(kw_only=True)
    _points: np.ndarray = field(kw_only=True)
    _columns: tuple[str, ...] = field(kw_only=True)

    def __repr__(self) -> str:
        last = self.steps[-1]
        clusters, steps = counted(len(last.centers), "cluster"), counted(len(self.steps), "step")
        return f"<Run: {clusters}, {steps}, inertia {number(last.inertia)}, {self.stop}>"

    def _repr_html_(self) -> str:
        from kmeans.charts import frames, offline
        from kmeans.charts.plane import make_plane
        from kmeans.data.scaling import Measure

        plane = make_plane(self._points, [Measure(name, 0) for name in self._columns])
        n_drawn, n_rows = len(plane.rows), self._history.n_rows
        some = f" {n_drawn:,} of the {n_rows:,} rows are drawn." if n_drawn < n_rows else ""
        plane = replace(plane, rows=self._rows[plane.rows], note=plane.note + some)
        show = frames.show(plane, [frames.run_reel(plane, self, self.tol)])
        return offline.embedded("a run", show, repr(self))


@wraps(tracing.trace, assigned=["__doc__"])
def trace(X: ArrayLike, *arguments: Any, **options: Any) -> PlayableRun:
    points = as_points(X)
    run = tracing.trace(points, *arguments, **options)
    rows = np.sort(np.random.default_rng(0).choice(len(points), min(len(points), MAX_KEPT), replace=False))
    columns = getattr(X, "columns", [f"Column {n}" for n in range(1, points.shape[1] + 1)])
    return PlayableRun(**vars(run), _rows=rows, _points=points[rows], _columns=tuple(map(str, columns)))
