"""A photo repainted in its clusters' colours."""

import io

import numpy as np
import pandas as pd
from numba import uintp
from PIL import Image

from kmeans.core.compiled import chunk_rows, inlined, threaded
from kmeans.data.photos import CHANNELS, Photo, decode
from kmeans.results.clustering import Clustering

# Not powers of two, which would put neighbouring colours in the same few sets of the processor's cache.
_GREEN_STRIDE = 256 + 64
_RED_STRIDE = 256 * _GREEN_STRIDE + 13 * 64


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
def _nearest(red: int, green: int, blue: int, channels: np.ndarray) -> int:
    """The distance and the place share one integer, so that its minimum needs no branch."""
    least = np.int32(2**30)
    for place in range(channels.shape[1]):
        r, g, b = red - channels[0, place], green - channels[1, place], blue - channels[2, place]
        least = min(least, np.int32((r * r + g * g + b * b) << 8 | place))
    return int(least & 255)


@threaded
def _paint(
    thread: int,
    n_threads: int,
    pixels: np.ndarray,
    channels: np.ndarray,  # (3, k) the palette
    known: np.ndarray,  # each colour's place + 1, or 0 until it is met. Threads can only write the same.
    labels: np.ndarray,
) -> None:
    first, last = chunk_rows(thread, n_threads, len(pixels))
    for row in range(uintp(first), uintp(last)):
        red, green, blue = np.int32(pixels[row, 0]), np.int32(pixels[row, 1]), np.int32(pixels[row, 2])
        code = uintp(red * _RED_STRIDE + green * _GREEN_STRIDE + blue)
        if known[code] == 0:
            known[code] = _nearest(red, green, blue, channels) + 1
        labels[row] = known[code] - 1


def nearest_colors(pixels: np.ndarray, palette: np.ndarray) -> np.ndarray:
    """Each pixel's place in a palette of up to 255: (height, width). Each colour is measured only once."""
    flat = pixels.reshape(-1, pixels.shape[-1])
    flat.flags.writeable = False  # as Pillow's arrays are, so that the kernel compiles once
    labels = np.empty(len(flat), np.uint8)
    _paint(flat, palette.T.astype(np.int32, order="C"), np.zeros(256 * _RED_STRIDE, np.uint8), labels)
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
