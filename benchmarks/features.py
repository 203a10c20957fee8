"""Each feature through Python, the command line and the page, on small and large tables, narrow and wide.

python -m benchmarks.features [python] [command] [page]
"""

import subprocess
import sys
import tempfile
from collections import defaultdict
from functools import partial
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.browsing import OURS, change, make_table, redraw_seconds, upload_file, warmed_page
from benchmarks.timing import print_head, print_row, timed
from kmeans import analyze, load
from kmeans.charts.scenes import report_of
from kmeans.results import exports, workbook
from tests.driving import launch, open_tab, save, serve, settle

SIZES = [(150, 3), (150, 500), (10_000, 3), (10_000, 500), (1_000_000, 3), (1_000_000, 20)]
COMMAND = [sys.executable, "-c", "from kmeans.cli import run; run()"]
# What an analyst would write for the same job: k by silhouette, then the rows with their clusters.
SCRIPT = """import sys, pandas
from sklearn import cluster, metrics, preprocessing
table = pandas.read_csv(sys.argv[1])
X = preprocessing.scale(table.select_dtypes("number"))
fits = [cluster.KMeans(k).fit_predict(X) for k in range(2, 11)]
best = max(fits, key=lambda labels: metrics.silhouette_score(X, labels, sample_size=5000))
table.assign(cluster=best).to_csv(sys.argv[2], index=False)"""


def write_table(folder, n_rows, n_columns):
    """With a name for each row, and a customer who has about five of them."""
    table, rng = make_table(n_rows, n_columns, 4).round(3), np.random.default_rng(0)
    table.insert(0, "id", [f"R{row}" for row in range(n_rows)])
    table["shop"] = np.char.add("S", rng.integers(n_rows // 5, size=n_rows).astype(str))
    table.to_csv(path := folder / f"{n_rows}x{n_columns}.csv", index=False)
    return path


def python(paths):
    analyze(paths[0], method="mixture").choice  # noqa: B018 (loading the code is the command line's cost)
    for path in paths:
        results, project = [], path.with_suffix(".kmeans")
        yield "`analyze`", timed(lambda path=path, results=results: results.append(analyze(path)))
        (result,) = results
        clustering = result.analysis.clustering
        for name in ("profiles", "notes", "rows", "choice"):
            yield f"`.{name}`", timed(partial(getattr, result, name))
        yield "Report", timed(partial(report_of, result.analysis))
        yield "Rows as CSV", timed(partial(exports.clustered_csv, clustering, result.names))
        book = partial(workbook.clustered_workbook, clustering, result.analysis.profile, result.names)
        yield "Rows for Excel", timed(book) if workbook.fits_workbook(clustering) else None
        yield "`.save`", timed(partial(result.save, project))
        yield "`load(…).rows`", timed(lambda project=project: load(project).rows)
        yield "`.assign`", timed(partial(result.assign, path))
        for method in ("mixture", "joined"):
            yield f'`method="{method}"`', timed(partial(analyze, path, k=6, method=method))
        yield "`per=`", timed(partial(analyze, path, per="shop"))


def command(paths):
    def run(*words):
        return timed(partial(subprocess.run, words, check=True, capture_output=True))

    for path in paths:
        rows, report, project = (path.with_suffix(ending) for ending in (".out", ".html", ".kmeans"))
        yield "`cluster -o`", run(*COMMAND, "cluster", path, "-o", rows)
        yield "A scikit-learn script for the same", run(sys.executable, "-c", SCRIPT, path, rows)
        yield (
            "`cluster --report --save`",
            run(*COMMAND, "cluster", path, "--report", report, "--save", project),
        )
        yield "`assign -o`", run(*COMMAND, "assign", project, path, "-o", rows)


def page(paths):
    with sync_playwright() as playwright, serve(OURS) as (url, _):
        browser = launch(playwright)
        for path in paths:
            tab = warmed_page(browser, url)
            yield from _walk(tab, path)
            tab.context.close()


def _walk(page, path):
    def click(role, name):
        return name, redraw_seconds(page, page.get_by_role(role, name=name, exact=True).click)

    def reload():
        page.reload()
        page.get_by_role("button", name="Rows as CSV").wait_for()

    yield "Upload", timed(partial(upload_file, page, path))
    settle(page)
    yield click("link", "Results")
    yield from (click("tab", name) for name in ("Profiles", "Rows"))
    open_tab(page, "Download")
    for name in ("Report", "Rows as CSV", "Project"):
        yield f"Download: {name}", timed(partial(save, page, name))
    yield "Reload", timed(reload)
    settle(page)
    yield click("link", "Choose k")
    yield from (click("tab", name) for name in ("Why", "A closer look"))
    yield click("link", "Compare")
    yield from (click("tab", name) for name in ("A hundred starts", "Other methods", "Mini-batch"))
    yield click("link", "Watch")
    for method in ("Mixture", "Joined cells"):
        yield f"Watch: {method}", change(page, "Method", method)


def main():
    parts = {part.__name__: part for part in (python, command, page)}
    with tempfile.TemporaryDirectory() as folder:
        paths = [write_table(Path(folder), *size) for size in SIZES]
        for name in sys.argv[1:] or parts:
            lines = defaultdict(list)
            for feature, seconds in parts[name](paths):
                lines[feature].append("refused" if seconds is None else f"{seconds:.2f}")
            print_head("Seconds, of one run", name, *(f"{rows:,}×{columns}" for rows, columns in SIZES))
            for feature, cells in lines.items():
                print_row(feature, *cells)


if __name__ == "__main__":
    main()
