"""A 12-megapixel photo in 16 colours, against scikit-learn: `python -m benchmarks.photo [PHOTO ...]`.

Each entrant starts from the decoded pixels, and ends with a palette and every pixel's place in it.
With no photo given, the two built-in ones are enlarged, and given a camera's grain so that colours vary.
"""

import argparse
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image
from sklearn.cluster import KMeans

from benchmarks.timing import ms, print_head, print_row, race
from kmeans.data.photos import decode, sample_pixels
from kmeans.data.pictures import PHOTOS, sample_photo
from kmeans.methods import fit_method
from kmeans.results.painting import nearest_colors, palette_of

K, SIZE, GRAIN = 16, (4240, 2830), 3.0
SAMPLES = (1_000, 10_000, 100_000)  # the first is that of scikit-learn's own example
SEEDS = range(5)  # scikit-learn's error is the median over these

Painted = tuple[np.ndarray, np.ndarray]  # the palette, and each pixel's place in it


def ours(pixels: np.ndarray) -> Painted:
    palette = palette_of(fit_method(sample_pixels(pixels), K, "k-means").rule.centers)
    return palette, nearest_colors(pixels, palette).ravel()


def theirs(pixels: np.ndarray, n_sampled: int, seed: int = 0) -> Painted:
    """In float32 and with no shuffle of all the pixels, which is quicker than its example."""
    X = pixels.reshape(-1, 3).astype(np.float32)
    sample = X[np.random.default_rng(seed).integers(len(X), size=n_sampled)]
    model = KMeans(K, random_state=seed).fit(sample)
    return palette_of(model.cluster_centers_), model.predict(X)


def error(pixels: np.ndarray, palette: np.ndarray, labels: np.ndarray) -> float:
    """The mean squared distance in colour, over every pixel."""
    gaps = pixels.reshape(-1, 3).astype(np.int16) - palette[labels]
    return float(np.einsum("ij,ij", gaps, gaps, dtype=np.int64)) / len(gaps)


def photos(paths: list[Path]) -> Iterator[tuple[str, np.ndarray]]:
    for path in paths:
        yield path.name, np.asarray(decode(path.read_bytes()).convert("RGB"))
    for name in () if paths else PHOTOS:
        large = np.asarray(decode(sample_photo(name).content).resize(SIZE, Image.Resampling.BICUBIC))
        grain = GRAIN * np.random.default_rng(0).standard_normal(large.shape, np.float32)
        yield name, palette_of(large + grain)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", nargs="*", type=Path)
    columns = ["Photo", "Its sample", "scikit-learn", "Ours", "Times as fast", "Its error", "Our error"]
    paths = parser.parse_args().photos
    print_head(f"A photo in {K} colours", *columns)
    for name, pixels in photos(paths):
        rivals = {str(size): partial(theirs, pixels, size) for size in SAMPLES}
        seconds, own = race({"ours": partial(ours, pixels), **rivals}), error(pixels, *ours(pixels))
        for size, rival in rivals.items():
            its = np.median([error(pixels, *rival(seed)) for seed in SEEDS])
            times = ms(seconds[size]), ms(seconds["ours"]), f"{seconds[size] / seconds['ours']:.1f}"
            print_row(
                f"{name}, {pixels.size / 3e6:.0f} MP", f"{int(size):,}", *times, f"{its:.1f}", f"{own:.1f}"
            )


if __name__ == "__main__":
    main()
