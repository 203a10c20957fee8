import io
import struct
import zlib

import numpy as np
import pytest
from PIL import Image, ImageOps

from kmeans import analyze, load
from kmeans.charts.galleries import size_note
from kmeans.data.photos import N_SAMPLED, decode, read_photo
from kmeans.data.pictures import sample_photo
from kmeans.errors import InputError
from kmeans.results.painting import encoded, full_size_png, nearest_colors, palette_of, palette_table

RED, BLUE = (250, 10, 10), (10, 10, 250)


def flag():
    """40 wide and 20 high: red on the left three quarters, and blue on the right."""
    image = Image.new("RGB", (40, 20), RED)
    image.paste(BLUE, (30, 0, 40, 20))
    return image


def repaint(content, **options):
    analysis = analyze(io.BytesIO(content), **options).analysis
    png = full_size_png(analysis.source.photo, palette_of(analysis.clustering.centers))
    return analysis, Image.open(io.BytesIO(png))


def png_of_size(width, height):
    """A small file that only claims to be so large."""
    content = encoded(flag())
    head = b"IHDR" + struct.pack(">II", width, height) + content[24:29]
    return content[:12] + head + struct.pack(">I", zlib.crc32(head)) + content[33:]


def test_a_picture_of_few_colours_comes_back_as_it_was():
    analysis, image = repaint(encoded(flag()))
    assert (analysis.k, analysis.spec.scaling, analysis.clustering.method) == (2, "none", "k-means")
    assert image.mode == "P" and image.convert("RGB").tobytes() == flag().tobytes()
    assert palette_table(analysis.clustering).to_numpy().tolist() == [
        [1, "#fa0a0a", *RED, 0.75],
        [2, "#0a0afa", *BLUE, 0.25],
    ]


@pytest.mark.parametrize("kind", ["jpeg", "png", "webp"])
def test_a_photo_is_turned_upright_and_its_details_are_not_passed_on(kind):
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x010F: "Maker"})  # to be turned a quarter clockwise
    _, image = repaint(encoded(flag(), kind, exif=exif), k=2)
    assert image.size == (20, 40) and not image.getexif()
    assert np.asarray(image.convert("RGB"))[[0, -1], 10] == pytest.approx(np.array([RED, BLUE]), abs=25)


def test_each_orientation_is_read_as_pillow_reads_it():
    image, exif = Image.fromarray(np.arange(18, dtype=np.uint8).reshape(2, 3, 3)), Image.Exif()
    for orientation in range(10):
        exif[0x0112] = orientation
        content = encoded(image, exif=exif)
        assert np.array_equal(decode(content), ImageOps.exif_transpose(Image.open(io.BytesIO(content))))


@pytest.mark.parametrize("mode", ["RGBA", "P"])
def test_transparent_pixels_take_no_part_and_stay_transparent(mode):
    image = flag().convert("RGBA")
    image.paste((0, 255, 0, 0), (0, 0, 20, 20))
    image.paste((*RED, 90), (20, 0, 22, 20))
    analysis, painted = repaint(encoded(image if mode == "RGBA" else image.quantize(4)))
    assert analysis.clustering.sizes.tolist() == [200, 200]
    assert np.array_equal(np.asarray(painted)[:, 20:], np.asarray(image)[:, 20:])
    assert not np.asarray(painted)[:, :20, 3].any()


@pytest.mark.parametrize(
    ("image", "kind", "color"),
    [
        (Image.new("L", (9, 9), 70), "jpeg", (70, 70, 70)),
        (Image.new("1", (9, 9), 1), "png", (255, 255, 255)),
        (Image.new("LA", (9, 9), (70, 255)), "png", (70, 70, 70)),
        (Image.new("I;16", (9, 9), 70 * 257), "png", (70, 70, 70)),
        (Image.new("CMYK", (9, 9), (0, 255, 255, 0)), "jpeg", (255, 0, 0)),
        (Image.new("RGB", (3000, 1), RED), "png", RED),
    ],
)
def test_every_kind_of_pixel_is_read_as_a_colour(image, kind, color):
    _, painted = repaint(encoded(image, kind))
    assert painted.convert("RGB").getcolors() == [(image.width * image.height, color)]


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize(
    ("content", "message"),
    [
        (png_of_size(10_000, 6_001), "10,000 × 6,001 pixels. A photo is limited to 60 million"),
        (png_of_size(10_000, 10_000), "limited to 60 million"),
        (png_of_size(60_000, 60_000), "limited to 60 million"),
        (encoded(Image.new("RGBA", (9, 9))), "wholly transparent"),
        (encoded(flag(), "jpeg")[:-30], "damaged or cut short"),
        (encoded(flag(), "webp")[:30], "damaged or cut short"),
    ],
    ids=range(6),
)
def test_a_photo_that_cannot_be_used_is_refused(content, message):
    with pytest.raises(InputError, match=message):
        analyze(io.BytesIO(content))


@pytest.mark.filterwarnings("ignore::UserWarning", "ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize("kind", ["jpeg", "png", "webp"])
def test_a_damaged_photo_is_read_or_refused(kind):
    exif, rng, n_refused = Image.Exif(), np.random.default_rng(0), 0
    exif.update({0x0112: 6, 0x010F: "Maker", 0x011A: 72.0})
    whole = np.frombuffer(encoded(flag(), kind, exif=exif), np.uint8)
    for _ in range(300):
        content = whole.copy()
        content[rng.integers(12, min(len(whole), 300), size=2)] = rng.integers(16, size=2)
        try:
            assert decode(content.tobytes()).mode in ("RGB", "RGBA")
        except InputError:
            n_refused += 1
    assert 0 < n_refused < 300


def test_the_sample_has_each_part_of_the_photo_in_proportion():
    sample = read_photo(
        encoded(flag().resize((1000, 800), Image.Resampling.NEAREST).rotate(90, expand=True))
    ).sample
    assert len(sample) == N_SAMPLED and (sample == BLUE).all(axis=1).mean() == 0.25


@pytest.mark.parametrize("k", [1, 7, 100])
def test_every_pixel_gets_its_nearest_colour_and_a_tie_the_first(k):
    rng = np.random.default_rng(k)
    pixels, palette = (rng.integers(16, size=shape, dtype=np.uint8) * 17 for shape in [(200, 200, 3), (k, 3)])
    apart = ((pixels[:, :, None].astype(np.int32) - palette) ** 2).sum(axis=-1)
    assert np.array_equal(nearest_colors(pixels, palette), apart.argmin(axis=-1))


def test_a_project_holds_the_photo_and_its_colours(tmp_path):
    first = analyze(io.BytesIO(sample_photo("photo").content))
    first.save(tmp_path / "work.kmeans")
    again = load(tmp_path / "work.kmeans")
    assert again.analysis.source.photo.content == sample_photo("photo").content
    assert again.k == 8 and again.rows.equals(first.rows)


def test_the_size_is_counted_as_the_textbooks_count_it():
    photo = read_photo(encoded(Image.new("RGB", (240, 180))))  # 1,036,800 bits, and 43,248 at k = 2
    assert size_note(photo, 2) == "1 bit a pixel, not 24: 5.41\u00a0kB against 130\u00a0kB, uncompressed."
    assert size_note(photo, 10).startswith("4 bits a pixel, not 24: 21.6\u00a0kB")
