import io

import numpy as np
import pandas as pd
from PIL import Image
from playwright.sync_api import expect

from kmeans import trace
from kmeans.results.painting import encoded
from tests.driving import choose, download, enter, open_page, settle, upload

PIXELS = (
    "c => [...new Set(new Uint32Array(c.getContext('2d').getImageData(0, 0, c.width, c.height).data.buffer))]"
)


def painted(page):
    """The photo's colours, as CSS writes them."""
    pixels = np.array(page.locator(".km-painting canvas").evaluate(PIXELS), "<u4")
    return {f"#{pixel.tobytes()[:3].hex()}" if pixel else "transparent" for pixel in pixels}


def palette(page):
    return set(page.locator(".km-palette span").evaluate_all("all => all.map(({ title }) => title)"))


def test_an_uploaded_photo_is_repainted_kept_and_taken_away(visit):
    down, across = np.mgrid[:60, :90]
    pixels = np.dstack([4 * down, 2 * across, down + across, 255 * (across > 9)]).astype(np.uint8)
    page = visit("/data")
    upload(page, "slope.png", encoded(Image.fromarray(pixels)))
    page.get_by_role("heading", name="slope.png").wait_for()
    open_page(page, "Watch")
    enter(page, "Clusters (k)", 4)
    page.reload()
    settle(page)
    assert len(painted(page)) > 1000
    palettes = []
    for _ in range(2):
        page.keyboard.press("PageDown")
        palettes.append(palette(page))
        assert painted(page) == palettes[-1] | {"transparent"}
    assert palettes[0] != palettes[1] and len(palettes[1]) == 4
    page.get_by_label("Original").check()
    assert len(painted(page)) > 1000

    open_page(page, "Results")
    project, png = download(page, "Save project"), download(page, "Full-size PNG")
    result = np.asarray(Image.open(io.BytesIO(png)))
    assert np.array_equal(result[..., 3], pixels[..., 3])
    listed = pd.read_csv(io.BytesIO(download(page, "Palette as CSV")))["hex"]
    assert {f"#{pixel.tobytes().hex()}" for pixel in result[..., :3].reshape(-1, 3)} == set(listed)

    other = visit("/data")
    upload(other, "slope.kmeans", project)
    other.get_by_role("heading", name="slope.png").wait_for()
    open_page(other, "Results")
    assert download(other, "Full-size PNG") == png


def test_the_digits_begin_as_one_blur_and_sharpen(visit):
    page = visit("/?data=digits")
    greys = "all => all.map(c => [...c.getContext('2d').getImageData(0, 0, 8, 8).data].filter((_, i) => i % 4 == 0))"
    first = np.array(page.locator(".km-tiles canvas").evaluate_all(greys))
    page.get_by_label("Last step").click()
    last = np.array(page.locator(".km-tiles canvas").evaluate_all(greys))
    assert first.shape == (10, 64) and last.std(axis=0).mean() > 5 * first.std(axis=0).mean()
    choose(page, "Dataset", "Moons")
    expect(page.locator(".km-tiles")).to_have_count(0)
    page.get_by_role("link", name="Results").click()
    choose(page, "Dataset", "Handwritten digits")
    expect(page.locator(".km-digits img")).to_have_count(110)


def test_of_two_players_on_a_page_keys_drive_the_one_that_has_the_focus(visit, tmp_path):
    X = np.random.default_rng(0).normal(size=(60, 2))
    (tmp_path / "two.html").write_text(
        "<input>" + trace(X, 3)._repr_html_() + trace(X, 4)._repr_html_(), "utf-8"
    )
    page = visit((tmp_path / "two.html").as_uri(), 1280, 1300, offline=True)
    players = [page.frame_locator("iframe").nth(n).locator("[data-player]") for n in range(2)]
    for target, presses in [
        (players[0].locator(".km-caption"), 1),
        (players[1].locator(".km-caption"), 2),
        (page.locator("input"), 1),
    ]:
        target.click()
        for _ in range(presses):
            page.keyboard.press("ArrowRight")
    for player, step in zip(players, "12", strict=True):
        expect(player).to_have_attribute("data-step", step)
