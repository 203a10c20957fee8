"""The built-in pictures, which come with scikit-learn: two photos, and handwritten digits."""

from functools import cache

import numpy as np
import pandas as pd

from kmeans.data.bundled import bundled
from kmeans.data.photos import Photo, read_photo

PHOTOS = {"photo": ("flower.jpg", "vultilion"), "palace": ("china.jpg", "danielbuechele")}  # file, owner

DIGITS = "digits"
DIGIT_SIDE, FULL_INK = 8, 16
DIGITS_CREDIT = "Digits: E. Alpaydin and C. Kaynak, UCI Machine Learning Repository."


@cache
def sample_photo(name: str) -> Photo:
    file, owner = PHOTOS[name]
    content = bundled(f"images/{file}").read_bytes()
    return read_photo(content, f"Photo: {owner} on Flickr, CC BY 2.0.")


def digits() -> pd.DataFrame:
    """One row for each small picture: the ink in its 64 squares, and the digit that was meant."""
    cells, places = np.loadtxt(bundled("data/digits.csv.gz"), delimiter=","), range(1, DIGIT_SIDE + 1)
    squares = [f"ink {down}.{across}" for down in places for across in places]
    return pd.DataFrame(cells[:, :-1], columns=squares).assign(digit=cells[:, -1].astype(int).astype(str))
