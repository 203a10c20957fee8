"""Each kind of control, beside a bare Streamlit page with one number field and one chart of as many points.

python -m benchmarks.redraws [TEXT ...]   # only the rows whose link or control holds some TEXT
"""

import sys
from statistics import median

from playwright.sync_api import sync_playwright

from benchmarks.browsing import BARE, OURS, change, new_page
from benchmarks.timing import ms, print_head, print_row
from tests.driving import launch, serve, settle

K, NUMBERS = "Clusters (k)", range(4, 12)
SMALL = ["Two groups", "Wine", "Moons", "Rings", "Stretched", "Unequal", "Differing", "Uniform"]
STARTS = [f"{first}, {second}, A1" for first in ("C1", "C2") for second in ("A2", "A3", "B1", "B2")]
# The link, the points drawn, the control, and its values. The first value warms up and is not counted.
REDRAWS = [
    ("/", 90, K, NUMBERS),
    ("/", 300, "Dataset", SMALL),
    ("/", 150, "Dataset", ["Two groups", "Iris"]),
    ("/", 1797, "Dataset", ["Two groups", "Handwritten digits"]),
    ("/", 5000, "Dataset", ["Two groups", "Photo of a flower", "Photo of a palace"]),
    ("/?data=moons", 240, "Start", ["Farthest", "k-means++", "Random partition"]),
    ("/?data=moons", 240, "Method", ["Mixture", "Joined cells"]),
    ("/?data=stretched&method=mixture", 300, K, NUMBERS),
    ("/?data=wine", 178, "Seed", NUMBERS),
    ("/?data=blobs&points=2000", 2000, "Seed", NUMBERS),
    ("/?data=photo", 5000, K, range(9, 17)),
    ("/data?data=blobs", 300, "Points", range(301, 309)),
    ("/choose-k", 90, K, NUMBERS),
    ("/choose-k", 90, "Try k up to", range(2, 10)),
    ("/choose-k?tab=why", 90, K, NUMBERS),
    ("/choose-k?tab=closer", 270, K, NUMBERS),
    ("/choose-k", 300, "Dataset", SMALL),
    ("/results?data=wine", 178, K, NUMBERS),
    ("/results?data=wine", 178, "Name of cluster 1", "abcdefgh"),
    ("/results?data=wine&tab=profiles", 178, K, NUMBERS),
    ("/results?data=wine&tab=rows", 178, K, NUMBERS),
    ("/results?data=wine&tab=classes", 178, K, NUMBERS),
    ("/compare?data=iris", 150, K, NUMBERS),
    ("/compare?tab=two-starts", 90, "Seed", NUMBERS),
    ("/compare?tab=hundred", 90, K, NUMBERS),
    ("/compare?tab=plus-plus", 90, "Seed", NUMBERS),
    ("/compare?tab=methods", 540, K, NUMBERS),
    ("/compare?tab=mini-batch", 180, "Points in a batch", range(11, 19)),
    ("/learn?tab=code", 90, K, NUMBERS),
    ("/by-hand", 8, "Start", STARTS),
    ("/by-hand?tab=homework", 8, "Homework number, from your sheet", NUMBERS),
]


def measure(browser, bare_url, link, points, label, values):
    """A new server each time, so that nothing is cached. The two pages take turns."""
    page, bare = new_page(browser), new_page(browser)
    with serve(OURS) as (url, _):
        page.goto(url + link)
        bare.goto(f"{bare_url}/?points={points}")
        settle(page)
        bare.locator(".js-plotly-plot").wait_for()
        page.wait_for_timeout(1000)
        turns = [
            (change(page, label, value), change(bare, K, k))
            for value, k in zip(values, NUMBERS, strict=False)
        ]
    for used in (page, bare):
        used.context.close()
    return map(median, zip(*turns[1:], strict=True))


def main():
    print_head("Redraw after a change to a new value", "Page", "Control", "Ours", "Bare page", "Ratio")
    with sync_playwright() as playwright, serve(BARE) as (bare_url, _):
        browser = launch(playwright)
        for link, points, label, values in REDRAWS:
            control = f"{label}: {' or '.join(values[1:])}" if len(values) < 4 else label
            if any(text in f"{link} {control}" for text in sys.argv[1:] or [""]):
                ours, bare = measure(browser, bare_url, link, points, label, values)
                print_row(f"`{link}`", control, ms(ours), ms(bare), f"{ours / bare:.1f}×")


if __name__ == "__main__":
    main()
