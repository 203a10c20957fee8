"""A photo repainted in its clusters' colours."""

import io

import numpy as np
import pandas as pd
from numba import uintp
from PIL import Image

from kmeans.core.checks import as_points
from kmeans.core.compiled import chunk_rows, inlined, threaded
from kmeans.core.fitting import nearest_centers
from kmeans.data.photos import CHANNELS, Photo, decode
from kmeans.results.clustering import Clustering


def palette_of(centers: np.ndarray) -> np.ndarray:
    """The nearest colours that a screen can show. A dragged centre may lie outside them."""
    return centers.round().clip(0, 255).astype(np.uint8)


def hex_codes(palette: np.ndarray) -> list[str]:
    return [f"#{color.tobytes().hex()}" for color in palette]


def palette_table(clustering: Clustering) -> pd.DataFrame:
    palette, sizes = palette_of(clustering.centers), clustering.sizes
    named = {"cluster": np.arange(1, clustering.k + 1), "hex": hex_codes(palette)}
    channels = dict(zip(CHANNELS, palette.T, strict=True))
    return pd.DataFrame({**named, **channels, "share": (sizes / sizes.sum()).round(4)})


@inlined
def _code(pixels: np.ndarray, row: int) -> int:
    line = uintp(row)
    return uintp(np.int64(pixels[line, 0]) << 16 | np.int64(pixels[line, 1]) << 8 | np.int64(pixels[line, 2]))


@threaded
def _mark_colors(thread: int, n_threads: int, pixels: np.ndarray, table: np.ndarray) -> None:
    first, last = chunk_rows(thread, n_threads, len(pixels))
    for row in range(first, last):
        code = _code(pixels, row)
        if not table[code]:  # threads share lines that are only read, and fight over those that are written
            table[code] = 1


@threaded
def _look_up(thread: int, n_threads: int, pixels: np.ndarray, table: np.ndarray, labels: np.ndarray) -> None:
    first, last = chunk_rows(thread, n_threads, len(pixels))
    for row in range(first, last):
        labels[uintp(row)] = table[_code(pixels, row)]


def nearest_colors(pixels: np.ndarray, palette: np.ndarray) -> np.ndarray:
    """Each pixel's place in the palette: (height, width). Colours repeat, so each is measured only once."""
    flat = pixels.reshape(-1, pixels.shape[-1]).view()
    flat.flags.writeable = False  # as Pillow's arrays are, so that the kernels compile once
    table, labels = np.zeros(2**24, np.uint8), np.empty(len(flat), np.uint8)
    _mark_colors(flat, table)
    codes = np.flatnonzero(table.view(bool))
    colors = codes.astype(">u4").view(np.uint8).reshape(-1, 4)[:, 1:]
    table[codes] = nearest_centers(as_points(colors.astype(float)), palette.astype(float))
    _look_up(flat, table, labels)
    return labels.reshape(pixels.shape[:2])


def repainted(pixels: np.ndarray, palette: np.ndarray) -> Image.Image:
    """An indexed picture, unless there is transparency to keep."""
    image = Image.fromarray(nearest_colors(pixels, palette))
    image.putpalette(palette.tobytes())
    if pixels.shape[-1] == 4:
        image = image.convert("RGB")
        image.putalpha(Image.fromarray(pixels[..., 3]))
    return image


def full_size_png(photo: Photo, palette: np.ndarray) -> bytes:
    """With the photo's colour profile, and none of its other details, such as where it was taken."""
    original = decode(photo.content)
    return encoded(repainted(np.asarray(original), palette), icc_profile=original.info.get("icc_profile"))


def encoded(image: Image.Image, kind: str = "png", **options: object) -> bytes:
    image.save(out := io.BytesIO(), kind, **options)
    return out.getvalue()
