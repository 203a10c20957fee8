"""The flat view of the space that was clustered."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from kmeans.charts.style import literal, titled
from kmeans.data.places import Place, PlaceAxis
from kmeans.data.scaling import Measure
from kmeans.selection.sampling import sample_rows
from kmeans.wording import as_in_column, isolated, listed, may_be_years, rounded, share

MAX_DRAWN = 5_000


@dataclass(frozen=True)
class Component:
    """A principal component, and what it is made of."""

    number: int
    share: float  # of the spread
    weights: tuple[tuple[str, float], ...]  # each column's, the heaviest first; their squares add up to 1

    def __str__(self) -> str:
        heavy = [
            (name, weight) for name, weight in self.weights if abs(weight) >= abs(self.weights[0][1]) / 2
        ]
        sides = {
            "rises": [isolated(name) for name, weight in heavy if weight > 0],
            "falls": [isolated(name) for name, weight in heavy if weight < 0],
        }
        told = [f"{verb} with {listed(names, 4)}" for verb, names in sides.items() if names]
        return f"Component {self.number} {', and '.join(told)}."


@dataclass(frozen=True, eq=False)
class Plane:
    rows: np.ndarray  # the rows of the matrix that are drawn
    points: np.ndarray  # (len(rows), 2), or 3 for a view in depth
    origin: np.ndarray  # (n_features,)
    basis: np.ndarray  # (n_features, 2), orthonormal; with one feature its second column is zero
    axes: list[dict[str, Any]]  # Plotly's settings for each
    note: str
    components: tuple[Component, ...] = ()  # where the axes are such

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


@dataclass(frozen=True, eq=False, kw_only=True)
class Map(Plane):
    """Places by longitude and latitude, with east to the right."""

    place: Place
    order: list[int]  # the matrix's north, east and up
    west: float  # the longitude at which the globe is cut open
    squeeze: float  # a degree of longitude, in degrees of latitude

    def project(self, X: np.ndarray) -> np.ndarray:
        latitudes, longitudes = self.place.unscale(X[..., self.order])
        return np.stack([((longitudes - self.west) % 360 + self.west) * self.squeeze, latitudes], axis=-1)

    def move(self, center: np.ndarray, to: np.ndarray) -> np.ndarray:
        return self.place.scale(to[1:], to[:1] / self.squeeze)[0][0, np.argsort(self.order)]


def _map(rows: np.ndarray, drawn: np.ndarray, axes: list[PlaceAxis], notes: list[str]) -> Map:
    place, order = axes[0].place, np.argsort([axis.direction for axis in axes]).tolist()
    latitudes, longitudes = place.unscale(drawn[:, order])
    around = np.sort(longitudes)
    gaps = np.diff(around, append=around[0] + 360)
    # The usual cut, at 180°, gives the map that people know, unless the places lie on both sides of it.
    west = around[gaps.argmax()] + gaps.max() / 2 if gaps.max() > gaps[-1] + 90 else -180.0
    squeeze = max(0.1, float(np.cos(np.radians(np.abs(latitudes).mean()))))
    frame = {"place": place, "order": order, "west": float(west), "squeeze": squeeze}
    blank = Map(rows, np.empty((0, 2)), np.zeros(3), np.eye(3)[:, order[1::-1]], [], " ".join(notes), **frame)
    points = blank.project(drawn)
    span = np.ptp(points, axis=0).max()
    across = _axis(Measure(place.longitude, 0, 0, 1 / squeeze), points[:, 0], span)
    if "tickvals" in across:
        across["ticktext"] = [
            f"{round(180 - (180 - tick / squeeze) % 360, 8):.10g}" for tick in across["tickvals"]
        ]
    return replace(blank, points=points, axes=[across, titled(literal(place.latitude))])


def make_plane(
    X: np.ndarray, measures: list[Measure], columns: tuple[int, ...] | None = None, n_axes: int = 2
) -> Plane:
    """On the given columns, or on principal components where there are more columns than axes.

    A place that is all there is becomes a map.
    """
    rows, n_features = sample_rows(len(X), MAX_DRAWN), X.shape[1]
    drawn, notes, components = X[rows], [], []
    if len(rows) < len(X):
        notes.append(f"A sample of {len(rows):,} is drawn; centres and inertia use all {len(X):,} rows.")
    halves = [measure for measure in measures if isinstance(measure, PlaceAxis)]
    if columns is None and n_axes == 2 and len(halves) == n_features == 3:
        return _map(rows, drawn, halves, notes)
    if columns is None and n_features > n_axes:
        origin = drawn.mean(axis=0)
        basis, shares = _principal_components(drawn - origin, n_axes)
        of_what = [" of the spread" * (n_axes == 2), "", ""]  # only a level title has the room
        axes = [titled(f"Component {i + 1} ({share(part)}{of_what[i]})") for i, part in enumerate(shares)]
        notes.insert(0, f"A projection of {n_features} columns onto principal components.")
        for number, (part, weights) in enumerate(zip(shares.tolist(), basis.T.tolist(), strict=True), 1):
            named = zip((measure.name for measure in measures), weights, strict=True)
            components.append(Component(number, part, tuple(sorted(named, key=lambda pair: -abs(pair[1])))))
    else:
        columns = columns or tuple(range(n_features))
        origin, basis = np.zeros(n_features), np.zeros((n_features, n_axes))
        basis[columns, range(len(columns))] = 1
        span = np.ptp(drawn[:, columns], axis=0).max() if len(drawn) else 0
        axes = [_axis(measures[column], drawn[:, column], span) for column in columns]
        axes += [{"visible": False}] * (n_axes - len(columns))
        if n_features > n_axes:
            notes.insert(0, f"A projection: {n_axes} of the {n_features} columns.")
    return Plane(rows, (drawn - origin) @ basis, origin, basis, axes, " ".join(notes), tuple(components))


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
        places = np.linspace(values.min(), values.max(), 1 + int(5 * np.ptp(values) / span))
        ticks = np.array([_round_near(measure, place, span / 25) for place in places])
    else:
        rough = span * measure.spread / 6
        power = 10 ** np.floor(np.log10(rough))
        step = power * next(size for size in (1, 2, 5, 10) if size * power >= rough)
        ticks = (np.round(measure.unscale(values.mean()) / step) + np.arange(-20, 21)) * step + 0.0
    labels = as_in_column((rounded(tick, 12) for tick in ticks), *ends)
    return {**axis, "tickvals": measure.scale(ticks), "ticktext": labels}


def _round_near(measure: Measure, place: float, leeway: float) -> float:
    """The roundest value that is drawn within `leeway` of `place`."""
    low, value, high = measure.unscale(place + np.array([-leeway, 0, leeway])).tolist()
    if low <= 0 <= high:
        return 0.0
    options = (float(f"{value:.{digits}g}") for digits in range(1, 13))
    return next((option for option in options if low <= option <= high), value)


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
