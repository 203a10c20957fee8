"""The app in a real browser, beside a bare Streamlit page and a plain script.

python -m benchmarks.app [start] [redraw] [million] [downloads] [sizes]
"""

import io
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import median

import pandas as pd
from playwright.sync_api import sync_playwright
from sklearn import cluster
from sklearn.preprocessing import StandardScaler

import kmeans
from benchmarks.browsing import BARE, OURS, change_number, make_table, memory_trace, redraw_seconds
from benchmarks.timing import ms, print_head, print_row, timed
from tests.driving import download, launch, open_page, open_tab, serve, settle

SCRIPT = """import sys, pandas, sklearn.cluster, sklearn.preprocessing
X = sklearn.preprocessing.StandardScaler().fit_transform(pandas.read_csv(sys.argv[1]))
sklearn.cluster.KMeans(6, n_init=10).fit(X)"""
K, POINT = "Clusters (k)", ".js-plotly-plot .point"
REDRAWS = [  # link, points, control
    ("/", 90, K),
    ("/?data=wine", 178, "Seed"),
    ("/?data=blobs&points=2000", 2000, "Seed"),
    ("/data?data=blobs", 300, "Points"),
    ("/choose-k", 90, K),
    ("/choose-k", 90, "Try k up to"),
    ("/results?data=wine", 178, K),
    ("/results?data=wine&tab=profiles", 178, K),
    ("/results?data=wine&tab=rows", 178, K),
    ("/results?data=wine&tab=classes", 178, K),
    ("/compare?data=iris", 150, K),
    ("/compare?tab=two-starts", 90, "Seed"),
    ("/compare?tab=hundred", 90, K),
    ("/compare?tab=plus-plus", 90, "Seed"),
    ("/learn?tab=code", 90, K),
    ("/by-hand", 8, "Start"),
    ("/by-hand?tab=homework", 8, "Homework number, from your sheet"),
]
VALUES = range(4, 12)
OTHER_VALUES = {
    "Points": range(301, 309),
    "Start": [f"{first}, {second}, A1" for first in ("C1", "C2") for second in ("A2", "A3", "B1", "B2")],
}
SIZES = [
    (150, 2),
    (150, 10),
    (150, 500),
    (10_000, 2),
    (10_000, 10),
    (10_000, 500),
    (1_000_000, 2),
    (1_000_000, 10),
]


def new_page(browser):
    page = browser.new_context(viewport={"width": 1280, "height": 720}).new_page()
    page.set_default_timeout(90_000)
    return page


def start(browser):
    def first_picture(command, compiled=True):
        page = new_page(browser)
        with tempfile.TemporaryDirectory() as empty:
            began = time.perf_counter()
            with serve(command, env={} if compiled else {"NUMBA_CACHE_DIR": empty}) as (url, _):
                page.goto(url, wait_until="commit")
                page.wait_for_function(f"document.querySelector('{POINT}')")
                seconds = time.perf_counter() - began
        page.context.close()
        return seconds

    first_picture(OURS)
    runs = [(first_picture(BARE), first_picture(OURS), first_picture(OURS, False)) for _ in range(3)]
    bare, warm, cold = map(median, zip(*runs, strict=True))
    print_head("From the command to the first picture", "Bare page", "Ours", "Ours, compiling")
    print_row(f"{bare:.2f} s", f"{warm:.2f} s, {warm / bare:.2f}×", f"{cold:.2f} s, {cold / bare:.2f}×")


def redraw(browser):
    def opened(link):
        page = new_page(browser)
        page.goto(link)
        page.locator(f"{POINT}, .heatmaplayer image, code, canvas, td").first.wait_for()
        page.wait_for_timeout(1000)
        return page

    print_head(
        "Redraw after a change, to a value not seen before", "Page", "Control", "Ours", "Bare page", "Ratio"
    )
    for link, points, label in REDRAWS:
        with serve(OURS) as (url, _), serve(BARE) as (bare_url, _):
            page, bare_page = opened(url + link), opened(f"{bare_url}/?points={points}")
            turns = [
                (
                    change_number(page, label, value),
                    change_number(bare_page, K, k),
                )
                for value, k in zip(OTHER_VALUES.get(label, VALUES), VALUES, strict=True)
            ]
            for used in (page, bare_page):
                used.context.close()
        ours, bare = map(median, zip(*turns[1:], strict=True))
        print_row(f"`{link}`", label, ms(ours), ms(bare), f"{ours / bare:.1f}×")


def upload_file(page, path):
    page.locator("input[type=file]").set_input_files(path)
    page.wait_for_function(
        "name => document.querySelector('.km-heading')?.textContent.startsWith(name)", arg=path.name
    )


def warmed_page(browser, url):
    page = new_page(browser)
    page.goto(f"{url}/choose-k")
    settle(page)
    for title in ("Results", "Compare", "Your data"):
        open_page(page, title)
    return page


def million(browser):
    def script(path):
        cluster.KMeans(6, n_init=10).fit(StandardScaler().fit_transform(pd.read_csv(path)))

    def upload_to_results(page, path):
        upload_file(page, path)
        page.get_by_role("link", name="Results").click()
        page.wait_for_function(f"document.querySelector('.km-badge') && document.querySelector('{POINT}')")

    print_head(
        "Upload to Results, 1,000,000×10, with k chosen",
        "File",
        "Ours",
        "Script",
        "Script, already loaded",
        "Peak memory above idle",
    )
    for seed in (1, 2):
        with tempfile.TemporaryDirectory() as folder, serve(OURS) as (url, process):
            path = Path(folder) / "million.csv"
            make_table(1_000_000, 10, seed).to_csv(path, index=False)
            page = warmed_page(browser, url)
            with memory_trace(process) as samples:
                ours = timed(partial(upload_to_results, page, path))
            page.context.close()
            peak, size = max(samples) - samples[0], f"{path.stat().st_size / 1e6:.0f} MB"
            whole = timed(partial(subprocess.run, [sys.executable, "-c", SCRIPT, path], check=True))
            theirs = timed(partial(script, path))
            print_row(
                size,
                f"{ours:.1f} s",
                f"{whole:.1f} s",
                f"{theirs:.1f} s",
                f"{peak / 1e6:.0f} MB, {peak / 8e7:.1f} matrices",
            )


def downloads(browser):
    print_head("Rows as CSV, with negative numbers", "Rows × columns", "Upload", "Download", "Ratio")
    with tempfile.TemporaryDirectory() as folder, serve(OURS) as (url, _):
        page = warmed_page(browser, url)
        for n_rows, n_columns in [(15_499, 2_000), (200_000, 15), (2_000_000, 15)]:
            path = Path(folder) / f"{n_rows}.csv"
            (make_table(n_rows, n_columns) % 20 - 10).round(2).to_csv(path, index=False)
            open_page(page, "Your data")
            upload = timed(partial(upload_file, page, path))
            settle(page)
            open_page(page, "Results")
            open_tab(page, "Download")
            seconds = timed(partial(download, page, "Rows as CSV"))
            print_row(
                f"{n_rows:,}×{n_columns:,}", f"{upload:.1f} s", f"{seconds:.1f} s", f"{seconds / upload:.1f}×"
            )
    page.context.close()


def sizes(browser):
    views = [
        *[("link", name) for name in ("Watch", "Choose k", "Results")],
        *[("tab", name) for name in ("Profiles", "Rows")],
        ("link", "Compare"),
        *[("tab", name) for name in ("Two starts", "A hundred starts", "k-means++")],
    ]
    print_head("First visit to each view", "Rows × columns", "Upload", *(name for _, name in views))
    with tempfile.TemporaryDirectory() as folder, serve(OURS) as (url, _):
        page = warmed_page(browser, url)
        for n_rows, n_columns in SIZES:
            path = Path(folder) / "table.csv"
            make_table(n_rows, n_columns, 4).to_csv(path, index=False)
            page.goto(f"{url}/data")
            settle(page)
            seconds = [timed(partial(upload_file, page, path))]
            settle(page)
            for role, name in views:
                seconds.append(redraw_seconds(page, page.get_by_role(role, name=name).click))
            print_row(f"{n_rows:,}×{n_columns}", *(f"{value:.2f} s" for value in seconds))
    page.context.close()

    names = ["read_table", "trace", "KMeans.fit", "predict", "transform", "choose_k", "analyze"]
    print_head("Each public function, k = 6", "Rows × columns", *names)
    for n_rows, n_columns in SIZES:
        table, model = make_table(n_rows, n_columns, 4), kmeans.KMeans(6, random_state=0)
        content, X = table.to_csv(index=False).encode(), StandardScaler().fit_transform(table).copy()
        calls = [lambda content=content: kmeans.read_table(io.BytesIO(content)), partial(kmeans.trace, X, 6)]
        calls += [partial(call, X) for call in (model.fit, model.predict, model.transform, kmeans.choose_k)]
        calls += [lambda content=content: kmeans.analyze(io.BytesIO(content)).rows]
        print_row(f"{n_rows:,}×{n_columns}", *(ms(min(timed(call), timed(call))) for call in calls))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (start, redraw, million, downloads, sizes)}
    with sync_playwright() as playwright:
        chromium = launch(playwright)
        for name in sys.argv[1:] or parts:
            parts[name](chromium)
