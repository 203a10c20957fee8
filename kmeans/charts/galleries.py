"""Where rows are pixels or small pictures: what the player draws beside the points."""

from base64 import b64encode
from dataclasses import replace
from math import ceil, log2
from typing import Any

import numpy as np

from kmeans.analysis.analysis import Analysis
from kmeans.analysis.sources import is_digits
from kmeans.analysis.stages import stage
from kmeans.charts.frames import Painting, Show, Tiles
from kmeans.charts.plane import Plane
from kmeans.charts.scenes import plane_of
from kmeans.charts.style import titled
from kmeans.data.photos import Photo
from kmeans.data.pictures import DIGIT_SIDE, DIGITS_CREDIT, FULL_INK
from kmeans.results.painting import hex_codes, palette_of
from kmeans.wording import counted, rounded

UNSEEN = 2**16 - 1  # a transparent pixel's stand-in
SLOW_ROUNDS, QUICK_PACE = 5, 0.25  # a photo changes little in its many later rounds


def with_gallery(show: Show, analysis: Analysis, plane: Plane) -> Show:
    """The show of the analysis's k-means run, with its photo or its digits if it has any."""
    if photo := analysis.source.photo:
        (film,) = show.reels
        frames = [replace(f, pace=QUICK_PACE) if f.round > SLOW_ROUNDS else f for f in film.frames]
        palettes = [hex_codes(palette_of(centers)) for centers in _places(analysis)]
        return replace(
            show,
            axes=_brief_axes(show, plane),
            reels=[replace(film, frames=frames, palettes=palettes)],
            note=f"{photo.credit} Each point is a pixel in colour space.",
            painting=_painting(analysis, photo),
        )
    if is_digits(analysis.source):
        tiles = Tiles(DIGIT_SIDE, _packed(greys(_places(analysis))))
        return replace(show, axes=_brief_axes(show, plane), note=DIGITS_CREDIT, tiles=tiles)
    return show


def _brief_axes(show: Show, plane: Plane) -> dict[str, Any]:
    """The plot is small here, and a component's share would not fit along it."""
    parts = zip(show.axes.items(), plane.components, strict=False)
    return show.axes | {name: axis | titled(f"Component {part.number}") for (name, axis), part in parts}


def greys(ink: np.ndarray) -> np.ndarray:
    return palette_of(ink * 255 / FULL_INK)


def size_note(photo: Photo, k: int) -> str:
    """Before any compression, which is how the textbooks count."""
    n_pixels, bits = photo.width * photo.height, max(1, ceil(log2(k)))
    before, after = 3 * n_pixels, ceil(bits * n_pixels / 8) + 3 * k
    return f"{counted(bits, 'bit')} a pixel, not 24: {_size(after)} against {_size(before)}, uncompressed."


def _size(n_bytes: int) -> str:
    unit, name = (10**6, "MB") if n_bytes >= 10**6 else (1000, "kB") if n_bytes >= 1000 else (1, "bytes")
    return f"{rounded(n_bytes / unit)}\u00a0{name}"


def _places(analysis: Analysis) -> np.ndarray:
    return np.array([step.centers for step in analysis.run.steps if step.kind != "assign"])


def _packed(array: np.ndarray) -> str:
    return b64encode(array.tobytes()).decode()


def _drawn_colors(analysis: Analysis) -> np.ndarray:
    return analysis.prepared.X[plane_of(analysis, None).rows]


def _painting(analysis: Analysis, photo: Photo) -> Painting:
    height, width, _ = photo.preview.shape
    colors = hex_codes(palette_of(_drawn_colors(analysis)))
    return Painting(width, height, _stand_ins(analysis), colors, size_note(photo, analysis.k))


@stage("Preparing the photo…")
def _stand_ins(analysis: Analysis) -> str:
    """Each pixel follows the drawn point that is nearest in colour, so a step sends nothing more."""
    from scipy.spatial import KDTree

    assert analysis.source.photo
    preview = analysis.source.photo.preview
    pixels = preview.reshape(-1, preview.shape[-1])
    _, firsts, repeats = np.unique(pixels[:, :3] @ [2**16, 2**8, 1], return_index=True, return_inverse=True)
    rows = KDTree(_drawn_colors(analysis)).query(pixels[firsts, :3])[1][repeats]
    rows[(pixels[:, 3:] < 128).any(axis=1)] = UNSEEN
    return _packed(rows.astype("<u2"))
