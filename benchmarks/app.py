"""The app in a real browser, beside a bare Streamlit page and a plain script.

python -m benchmarks.app [start] [million] [downloads]
"""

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

from benchmarks.browsing import (
    BARE,
    OURS,
    POINT,
    make_table,
    memory_trace,
    new_page,
    upload_file,
    warmed_page,
)
from benchmarks.timing import print_head, print_row, timed
from tests.driving import launch, open_page, open_tab, save, serve, settle

SCRIPT = """import sys, pandas, sklearn.cluster, sklearn.preprocessing
X = sklearn.preprocessing.StandardScaler().fit_transform(pandas.read_csv(sys.argv[1]))
sklearn.cluster.KMeans(6, n_init=10).fit(X)"""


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
            seconds = timed(partial(save, page, "Rows as CSV"))
            print_row(
                f"{n_rows:,}×{n_columns:,}", f"{upload:.1f} s", f"{seconds:.1f} s", f"{seconds / upload:.1f}×"
            )
    page.context.close()


if __name__ == "__main__":
    parts = {part.__name__: part for part in (start, million, downloads)}
    with sync_playwright() as playwright:
        chromium = launch(playwright)
        for name in sys.argv[1:] or parts:
            parts[name](chromium)
