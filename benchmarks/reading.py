"""The reader's targets: `python -m benchmarks.reading [DATA_FOLDER]`.

With a folder, its `files/` and `misreads/` are checked against `expected.csv`, and its `forms/` against `clean.csv`.
"""

import argparse
import csv
import io
import multiprocessing
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pyarrow as pa
import pyarrow.csv

from kmeans.data.reading import Table, read_table

N_ROWS, N_COLUMNS = 1_000_000, 10


def report(label: str, passed: bool, detail: str = "") -> bool:
    print(f"{'ok  ' if passed else 'FAIL'} {label:52} {detail}")
    return passed


def check_files(folder: Path) -> list[bool]:
    results, asked = [], []
    with (folder / "files/expected.csv").open(encoding="utf-8") as stream:
        for expected in csv.DictReader(stream):
            table = read_table(folder / "files" / expected["file"])
            frame, header = table.frame, expected["header"] == "yes"
            column = frame[expected["column"]] if header else frame.iloc[:, int(expected["column"])]
            barred = {
                frame.columns[int(name)] if name.isdigit() else name
                for name in filter(None, expected["never_a_feature"].split("|"))
            }
            passed = (
                len(frame) == int(expected["rows"])
                and table.assumed.header == header
                and column.count() == int(expected["column_count"])
                and bool(np.isclose(column.sum(), float(expected["column_sum"]), rtol=1e-9))
                and not barred & set(table.features)
            )
            results.append(
                report(expected["file"], passed, f"{len(frame):,} rows, {len(table.questions)} questions")
            )
            asked.append(bool(table.questions))
    clean = pd.read_csv(folder / "forms/clean.csv").select_dtypes("number").to_numpy()
    for path in sorted((folder / "forms").iterdir()):
        table = read_table(path)
        results.append(report(path.name, np.array_equal(table.frame[table.features].to_numpy(), clean)))
        asked.append(bool(table.questions))
    return [
        *results,
        report("Files with a question", 5 * sum(asked) <= len(asked), f"{sum(asked)} of {len(asked)}"),
    ]


def is_right(table: Table, expected: dict[str, str]) -> bool:
    features, sums = table.frame[table.features], [float(s) for s in expected["feature_sums"].split("|")]
    return (
        features.shape == (int(expected["rows"]), len(sums))
        and bool(np.allclose(features.sum(), sums))
        and features.isna().sum().sum() == int(expected["feature_gaps"])
        and expected["feature_names"] in ("", "|".join(table.features))
    )


def check_misreads(folder: Path) -> list[bool]:
    """Where a question is allowed, one of its answers must give the right table."""
    results = []
    with (folder / "misreads/expected.csv").open(encoding="utf-8") as stream:
        for expected in csv.DictReader(stream):
            path = folder / "misreads" / expected["file"]
            table = read_table(path)
            answers = [a for q in table.questions for a in q.answers if a.options and expected["may_ask"]]
            passed = any(
                is_right(t, expected) for t in (table, *(read_table(path, a.options) for a in answers))
            )
            results.append(report(path.name, passed, f"{len(table.questions)} questions"))
    return results


def clean_file(n_rows: int, n_columns: int = N_COLUMNS) -> bytes:
    values = np.random.default_rng(0).normal(50, 10, (n_columns, n_rows)).round(7)
    buffer = io.BytesIO()
    pyarrow.csv.write_csv(pa.table({f"x{j}": column for j, column in enumerate(values)}), buffer)
    return buffer.getvalue()


def seconds(read: Callable[[io.BytesIO], object], data: bytes) -> float:
    times = []
    for _ in range(3):
        start = time.perf_counter()
        read(io.BytesIO(data))
        times.append(time.perf_counter() - start)
    return min(times)


def _peak_while_reading(path: Path) -> int:
    data = path.read_bytes()
    read_table(io.BytesIO(clean_file(100)))  # imports and first-use costs
    process, done = psutil.Process(), threading.Event()
    samples = [process.memory_info().rss]

    def watch() -> None:
        while not done.wait(0.001):
            samples.append(process.memory_info().rss)

    watcher = threading.Thread(target=watch)
    watcher.start()
    read_table(io.BytesIO(data))
    done.set()
    watcher.join()
    return max(samples) - samples[0]


def megabytes(data: bytes) -> float:
    """The peak memory beyond the file's own bytes, in a fresh process."""
    with tempfile.TemporaryDirectory() as folder, multiprocessing.get_context("spawn").Pool(1) as pool:
        path = Path(folder) / "table.csv"
        path.write_bytes(data)
        return pool.apply(_peak_while_reading, (path,)) / 1e6


def check_targets() -> list[bool]:
    large, small = clean_file(N_ROWS), clean_file(N_ROWS // 10)
    commas = large.translate(bytes.maketrans(b",.", b";,"))
    ours, pandas = seconds(read_table, large), seconds(pd.read_csv, large)
    wide = clean_file(200, 2_000)
    ratios = [
        (
            "200 x 2,000 against pandas.read_csv",
            seconds(read_table, wide),
            seconds(pd.read_csv, wide),
            "s",
            3,
        ),
        (f"Clean {len(large) / 1e6:.0f} MB against pandas.read_csv", ours, pandas, "s", 2),
        ("Decimal commas against the same", seconds(read_table, commas), pandas, "s", 4),
        ("Ten times the rows: time", ours, seconds(read_table, small), "s", 12),
        ("Ten times the rows: memory", megabytes(large), megabytes(small), "MB", 12),
    ]
    results = [
        report(label, a <= limit * b, f"{a:.2f} / {b:.2f} {unit} = {a / b:.1f} (at most {limit})")
        for label, a, b, unit, limit in ratios
    ]
    for shape in ((200, 5), (5_000, 2_000)):
        data = clean_file(*shape)
        ours, pandas = seconds(read_table, data), seconds(pd.read_csv, data)
        print(f"     {shape[0]:,} x {shape[1]:,}: {1e3 * ours:,.0f} ms (pandas {1e3 * pandas:,.0f} ms)")
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help="a folder with files/, forms/ and misreads/")
    folder = parser.parse_args().folder
    results = check_files(folder) + check_misreads(folder) if folder else []
    sys.exit(not all(results + check_targets()))


if __name__ == "__main__":
    main()
