"""A photo as a table: a sample of its pixels, each a point in colour space."""

import io
import re
import struct
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from PIL import ExifTags, Image

from kmeans.data.dataset import Dataset
from kmeans.errors import InputError

MAX_PIXELS = 60_000_000
N_SAMPLED = 20_000
N_COLORS = 8  # unless the user chooses
PREVIEW_SIDE = 640
CHANNELS = ("red", "green", "blue")

_SIGNATURE = re.compile(rb"\xff\xd8\xff|\x89PNG\r\n\x1a\n|RIFF....WEBP", re.DOTALL)
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_TOO_LARGE = f"A photo is limited to {MAX_PIXELS // 10**6} million pixels. Make this one smaller first."


@dataclass(frozen=True, eq=False)
class Photo:
    """The full-size pixels are not kept. `decode` gives them again."""

    content: bytes = field(repr=False)
    width: int
    height: int
    sample: np.ndarray  # (n_sampled, 3)
    preview: np.ndarray  # (height, width, 3), or 4 with transparency; its longer side is PREVIEW_SIDE
    k: int  # the number of colours to begin with
    credit: str = ""

    @property
    def frame(self) -> pd.DataFrame:
        return pd.DataFrame(self.sample, columns=list(CHANNELS), dtype=float)

    def dataset(self, name: str) -> Dataset:
        made = f"Each row is the colour of one of the photo's {self.width:,} × {self.height:,} pixels."
        return Dataset(name, self.frame, CHANNELS, remarks=tuple(filter(None, [made, self.credit])))


def is_photo(content: bytes) -> bool:
    return bool(_SIGNATURE.match(content))


def read_photo(content: bytes, credit: str = "") -> Photo:
    image = decode(content)
    sample = sample_pixels(np.asarray(image))
    scale = PREVIEW_SIDE / max(image.size)
    width, height = (max(1, round(side * scale)) for side in image.size)
    preview = image.resize(
        (width, height), Image.Resampling.BOX
    )  # which keeps a tiny picture's pixels square
    k = min(N_COLORS, len(np.unique(sample, axis=0)))
    return Photo(content, *image.size, sample, np.asarray(preview), k, credit)


def decode(content: bytes) -> Image.Image:
    """Upright, in RGB, or in RGBA if any of it is see-through. Of an animation, the first frame."""
    try:
        image: Image.Image = Image.open(io.BytesIO(content), formats=["JPEG", "PNG", "WEBP"])
        if image.width * image.height > MAX_PIXELS:
            raise InputError(f"It is {image.width:,} × {image.height:,} pixels. {_TOO_LARGE}")
        image.load()
        return _in_colour(_upright(image))
    except InputError:
        raise
    except Image.DecompressionBombError:
        raise InputError(_TOO_LARGE) from None
    except (OSError, SyntaxError, ValueError, EOFError):
        raise InputError("The photo is damaged or cut short. Use another copy of it.") from None


def _upright(image: Image.Image) -> Image.Image:
    """`ImageOps.exif_transpose` also rewrites every other tag, and so fails on a photo with one odd tag."""
    try:
        turn = _TURNS[image.getexif()[ExifTags.Base.Orientation]]
    except (LookupError, SyntaxError, ValueError, TypeError, struct.error):  # none, or none that can be read
        return image
    return image.transpose(turn)


def _in_colour(image: Image.Image) -> Image.Image:
    if image.mode not in ("RGB", "RGBA", "P"):
        image.info.pop("icc_profile", None)  # it describes inks or greys
    if image.mode == "I;16":  # Pillow would clip these greys, not scale them
        greys = np.asarray(image)
        alpha = np.where(greys == image.info.get("transparency", -1), np.uint8(0), np.uint8(255))
        image = Image.fromarray(np.dstack([(greys >> 8).astype(np.uint8), alpha]))
    if image.has_transparency_data:
        image = image.convert("RGBA")
        if image.getchannel("A").getextrema() != (255, 255):
            return image
    return image if image.mode == "RGB" else image.convert("RGB")


def sample_pixels(pixels: np.ndarray) -> np.ndarray:
    """One pixel from each of N_SAMPLED equal stretches of what can be seen, so that no part is missed."""
    flat = pixels.reshape(-1, pixels.shape[-1])
    if flat.shape[1] == 4:
        flat = flat.compress(flat[:, 3] > 0, axis=0)
    if not len(flat):
        raise InputError("The photo is wholly transparent, so it has no colours.")
    if len(flat) > N_SAMPLED:
        edges = np.arange(N_SAMPLED + 1) * len(flat) // N_SAMPLED
        flat = flat[np.random.RandomState(0).randint(edges[:-1], edges[1:])]
    return flat[:, :3].copy()
