import io

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from tests.driving import download, enter

# For each point that Plotly holds, whether the canvas is painted there. And the share of it that is painted.
PAINTED = """(plot) => {
  const { xaxis, yaxis } = plot._fullLayout;
  const canvas = plot.querySelector('canvas');
  const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
  const pixel = (axis, value, edge) => Math.floor(2 * (axis._offset + axis.d2p(value) - edge));
  const at = (x, y) => 4 * (pixel(yaxis, y, canvas.offsetTop) * canvas.width + pixel(xaxis, x, canvas.offsetLeft));
  const hit = plot.data.flatMap(({ x, y }) => x.filter((_, i) => data[at(x[i], y[i]) + 3] > 0));
  return [hit.length, data.filter((value, i) => i % 4 === 3 && value).length / (data.length / 4)];
}"""


def test_a_crowd_is_painted_where_its_points_are_and_still_answers_a_hover(visit):
    page = visit("/?data=blobs&points=2000&groups=4", device_scale_factor=2)
    page.get_by_label("Last step").click()
    expect(page.locator(".km-plot .point")).to_have_count(4)
    n_hit, share = page.locator(".km-plot .js-plotly-plot").evaluate(PAINTED)
    assert n_hit >= 2000 - 4
    assert share < 0.3

    page = visit("/results?data=blobs&points=2000&groups=4")
    box = page.locator(".textpoint").first.bounding_box()
    page.mouse.move(box["x"] + 15, box["y"] + 15, steps=3)
    expect(page.locator(".hovertext")).to_contain_text("Cluster 1row")


def test_a_chart_below_the_fold_is_up_to_date_when_it_comes_into_sight(visit):
    page = visit("/choose-k?tab=closer", height=420)
    chart = page.locator(".st-key-stability")
    for k in (4, 6):
        enter(page, "Clusters (k)", k)
        chart.scroll_into_view_if_needed()
        expect(chart.locator(".point")).to_have_count(k)
        page.locator(".st-key-menu").scroll_into_view_if_needed()


def test_a_saved_image_holds_the_whole_crowd(visit):
    page = visit("/results?data=blobs&points=2000&groups=4")
    image = Image.open(io.BytesIO(download(page, "Save as an image"))).convert("RGB")
    coloured = np.ptp(np.asarray(image), axis=2) > 60
    assert coloured.mean() > 0.02  # the four badges and markers alone would cover under 1%
