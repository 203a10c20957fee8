"""A latitude and a longitude as one place on the globe."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from kmeans.data.scaling import Measure
from kmeans.data.tails import MOST_VALUES, fewest_rows
from kmeans.errors import InputError
from kmeans.wording import words_in

RADIUS = 6371.0  # of the Earth, in km
# Many columns lie between −90 and 90, so here the values can only confirm what the names say.
_LATITUDE = re.compile(
    r"\b(lat|latt?itud(e|es|ine)?|breite(ngrad)?|breedtegraad|szerokość|enlem|широта|عرض)\b|[纬緯]度|위도"
)
_LONGITUDE = re.compile(
    r"\b(lon|lng|long|longt?itud(e|es|ine)?|l(ä|ae)nge(ngrad)?|lengtegraad|długość|boylam|долгота|طول)\b"
    r"|[经経經]度|경도"
)


@dataclass(frozen=True)
class Place:
    """Clustered as a point in space: so far north, east and up from a centre on the globe."""

    latitude: str
    longitude: str
    center: tuple[float, float]  # degrees
    spread: float  # km to one scaled unit
    reach: float  # km; a place that is farther from the centre counts as this far

    def __post_init__(self) -> None:
        on_earth = abs(self.center[0]) <= 90 and abs(self.center[1]) <= 360
        if not (on_earth and 1e-12 < self.spread < 1e6 and 0 < self.reach < 1e6):
            raise InputError(f"The place in “{self.latitude}” and “{self.longitude}” cannot be used.")

    def scale(self, latitudes: np.ndarray, longitudes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """(n, 3) coordinates, and which places were capped."""
        # Not a matrix product, whose rounding would depend on the number of rows.
        km = RADIUS * ((_on_globe(latitudes, longitudes)[:, None] * self._compass()).sum(axis=2) - [0, 0, 1])
        away = np.linalg.norm(km, axis=1, keepdims=True)
        return km * (self.reach / away.clip(self.reach)) / self.spread, away[:, 0] > self.reach

    def unscale(self, scaled: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Latitudes and longitudes. A mean of places lies underground, and gives the place above it."""
        return _degrees((scaled * self.spread / RADIUS + [0, 0, 1]) @ self._compass())

    def _compass(self) -> np.ndarray:
        """Unit vectors to the north, to the east and up."""
        latitude, longitude = self.center
        return _on_globe(np.array([latitude + 90, 0, latitude]), longitude + np.array([0, 90, 0]))

    @property
    def axes(self) -> list["PlaceAxis"]:
        names = f"{self.latitude} (km north)", f"{self.longitude} (km east)", f"{self.latitude} (km up)"
        return [
            PlaceAxis(name, 0, 0, self.spread, treatment="place", place=self, direction=direction)
            for direction, name in enumerate(names)
        ]


@dataclass(frozen=True, kw_only=True)
class PlaceAxis(Measure):
    """One of a place's three columns in the matrix."""

    place: Place
    direction: int  # north, east, up


def _on_globe(latitudes: np.ndarray, longitudes: np.ndarray) -> np.ndarray:
    north, east = np.radians(latitudes, dtype=float), np.radians(longitudes, dtype=float)
    return np.stack([np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)], axis=-1)


def _degrees(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    x, y, z = np.moveaxis(points, -1, 0)
    return np.degrees(np.arctan2(z, np.hypot(x, y))), np.degrees(np.arctan2(y, x))


def on_earth(latitudes: np.ndarray, longitudes: np.ndarray) -> np.ndarray:
    return (np.abs(latitudes) <= 90) & (longitudes >= -180) & (longitudes <= 360)


def find_places(columns: Mapping[str, np.ndarray]) -> tuple[Place, ...]:
    """Pairs of columns whose names differ only in saying latitude or longitude, and whose values fit."""
    words = {name: words_in(name) for name in sorted(columns)}
    latitudes, longitudes = (
        {pattern.sub("", text): name for name, text in words.items() if pattern.search(text)}
        for pattern in (_LATITUDE, _LONGITUDE)
    )
    pairs = [(name, longitudes[rest]) for rest, name in latitudes.items() if rest in longitudes]
    if not pairs and len(latitudes) == len(longitudes) == 1:  # "Lat (°N)" and "Lon (°E)"
        pairs = list(zip(latitudes.values(), longitudes.values(), strict=True))
    # Alone, these also mean width and length, as of a parcel.
    sizes = {"breite", "szerokość", "عرض"}
    pairs = [
        (north, east)
        for north, east in pairs
        if north != east and (not sizes & {*words[north].split()} or re.search("geo|جغراف", words[north]))
    ]
    places = (_learn_place(north, east, columns[north], columns[east]) for north, east in pairs)
    return tuple(place for place in places if place)


def _learn_place(north: str, east: str, latitudes: np.ndarray, longitudes: np.ndarray) -> Place | None:
    valid = on_earth(latitudes, longitudes)
    if valid.sum() <= 0.95 * np.isfinite(latitudes + longitudes).sum():
        return None
    step = 1 + valid.sum() // (5 * MOST_VALUES)
    latitudes, longitudes = latitudes[valid][::step], longitudes[valid][::step]
    points = _on_globe(latitudes, longitudes)
    middle = np.median(points, axis=0)
    latitude, longitude = _degrees(middle)
    unscaled = Place(north, east, (float(latitude), float(longitude)), spread=1.0, reach=4 * RADIUS)
    away = np.sort(np.linalg.norm(unscaled.scale(latitudes, longitudes)[0], axis=1))
    bulk = float(away[-fewest_rows(len(away))])
    capped = replace(unscaled, reach=3 * bulk) if bulk > 1e-6 else unscaled
    # The pair weighs as much as two standardised columns.
    spread = float(np.sqrt(capped.scale(latitudes, longitudes)[0].var(axis=0).sum() / 2))
    return replace(capped, spread=spread if spread > 1e-9 else 1.0)
