"""The flat view of the space that was clustered."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from kmeans.charts.style import literal, titled
from kmeans.data.preparing import Measure
from kmeans.selection.sampling import sample_rows
from kmeans.wording import as_in_column, may_be_years, share

MAX_DRAWN = 5_000


@dataclass(frozen=True, eq=False)
class Plane:
    rows: np.ndarray  # the rows of the matrix that are drawn
    points: np.ndarray  # (len(rows), 2), or 3 for a view in depth
    origin: np.ndarray  # (n_features,)
    basis: np.ndarray  # (n_features, 2), orthonormal; with one feature its second column is zero
    axes: list[dict[str, Any]]  # Plotly's settings for each
    note: str

    @property
    def exact(self) -> bool:
        """Whether distances in the picture are the true ones."""
        return len(self.basis) <= 2

    def project(self, X: np.ndarray) -> np.ndarray:
        return (X - self.origin) @ self.basis

    def move(self, center: np.ndarray, to: np.ndarray) -> np.ndarray:
        """Slide a centre so that it is drawn at `to`, keeping what the picture does not show."""
        return center + self.basis @ (to - self.project(center))

    def rounded(self, coordinates: np.ndarray, digits: int = 5) -> np.ndarray:
        """To far less than a pixel, which keeps payloads and links short."""
        span = np.ptp(self.points, axis=0).max() if len(self.points) else 0
        return np.round(coordinates, digits - 1 - int(np.floor(np.log10(span)))) if span else coordinates

    def framed(self, *others: np.ndarray, room: float = 0.06) -> dict[str, Any]:
        """Plotly's axes, to one scale, around the points and `others`."""
        everything = np.vstack([self.points, *others])
        low, high = everything.min(axis=0), everything.max(axis=0)
        margin = room * ((high - low).max() or max(1, abs(high).max()))
        x, y = ({**axis, "range": [low[i] - margin, high[i] + margin]} for i, axis in enumerate(self.axes))
        return {"xaxis": x, "yaxis": {**y, "scaleanchor": "x"}}


def make_plane(
    X: np.ndarray, measures: list[Measure], columns: tuple[int, ...] | None = None, n_axes: int = 2
) -> Plane:
    """On the given columns, or on principal components where there are more columns than axes."""
    rows, n_features = sample_rows(len(X), MAX_DRAWN), X.shape[1]
    drawn, notes = X[rows], []
    if columns is None and n_features > n_axes:
        origin = drawn.mean(axis=0)
        basis, shares = _principal_components(drawn - origin, n_axes)
        of_what = " of the spread" if n_axes == 2 else ""  # slanted titles have less room
        axes = [titled(f"Component {i} ({share(part)}{of_what})") for i, part in enumerate(shares, 1)]
        notes.append(f"A projection of {n_features} columns onto principal components.")
    else:
        columns = columns or tuple(range(n_features))
        origin, basis = np.zeros(n_features), np.zeros((n_features, n_axes))
        basis[columns, range(len(columns))] = 1
        span = np.ptp(drawn[:, columns], axis=0).max() if len(drawn) else 0
        axes = [_axis(measures[column], drawn[:, column], span) for column in columns]
        axes += [{"visible": False}] * (n_axes - len(columns))
        if n_features > n_axes:
            notes.append(f"A projection: {n_axes} of the {n_features} columns.")
    if len(rows) < len(X):
        notes.append(f"A sample of {len(rows):,} is drawn; centres and inertia use all {len(X):,} rows.")
    return Plane(rows, (drawn - origin) @ basis, origin, basis, axes, " ".join(notes))


def _principal_components(centred: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    from scipy.linalg import eigh

    scatter = centred.T @ centred
    variances, vectors = eigh(scatter, subset_by_index=[len(scatter) - count, len(scatter) - 1])
    vectors = vectors[:, ::-1]
    vectors *= np.sign(vectors[np.abs(vectors).argmax(axis=0), range(count)])  # the same way up every time
    return vectors, variances[::-1].clip(0) / (scatter.trace() or 1)


def _axis(measure: Measure, values: np.ndarray, span: float) -> dict[str, Any]:
    """Round numbers in the column's own units, placed where they fall after scaling."""
    axis = titled(literal(measure.name) + (" (log scale)" if measure.log_unit else ""))
    ends = measure.unscale(np.array([values.min(), values.max()])) if len(values) else (0, 0)
    if (measure.middle, measure.spread, measure.log_unit) == (0, 1, 0) or span == 0:
        return axis | {"separatethousands": not may_be_years(*ends)}
    if measure.log_unit:
        places = np.linspace(values.min(), values.max(), 2 + int(4 * np.ptp(values) / span))
        ticks = np.unique([float(f"{tick:.2g}") for tick in measure.unscale(places).round(12)])
    else:
        rough = span * measure.spread / 6
        power = 10 ** np.floor(np.log10(rough))
        step = power * next(size for size in (1, 2, 5, 10) if size * power >= rough)
        ticks = (np.round(measure.unscale(values.mean()) / step) + np.arange(-20, 21)) * step + 0.0
    labels = as_in_column((f"{tick:,.12g}" for tick in ticks), *ends)
    return {**axis, "tickvals": measure.scale(ticks), "ticktext": labels}


def voronoi_cells(centers: np.ndarray, reach: float) -> list[np.ndarray]:
    """Each centre's region as a polygon, true within `reach` of the centres. A repeated centre gets none."""
    from scipy.spatial import Voronoi

    middle = centers.mean(axis=0)
    _, firsts = np.unique(centers, axis=0, return_index=True)
    # Four far-off sites close every region, even for one centre or centres on a line.
    guards = 4 * np.array([[-1, -1], [-1, 1], [1, -1], [1, 1]])
    diagram = Voronoi(np.vstack([(centers[firsts] - middle) / reach, guards]))
    cells = [np.empty((0, 2))] * len(centers)
    for site, cluster in enumerate(firsts):
        corners = diagram.vertices[diagram.regions[diagram.point_region[site]]]
        around = corners - diagram.points[site]
        cells[cluster] = corners[np.argsort(np.arctan2(around[:, 1], around[:, 0]))] * reach + middle
    return cells
