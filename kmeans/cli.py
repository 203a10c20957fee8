"""The `kmeans-lab` command: the app, or `cluster` and `assign` with no browser."""

import argparse
import atexit
import gc
import os
import re
import runpy
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from threading import Timer
from typing import TYPE_CHECKING

from kmeans.errors import InputError
from kmeans.files import write_file
from kmeans.progress import Progress

if TYPE_CHECKING:  # the libraries load only once there is work for them
    from kmeans.results.clustering import Clustering

DELAY = 1.0  # seconds before work counts as long


def main(arguments: Sequence[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else list(arguments)
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help")):
        return _start_app(arguments)
    options = _parser().parse_args(arguments)
    try:
        _protect_inputs(options)
        options.run(options)
    except InputError as error:
        sys.exit(_printable(f"kmeans-lab: {error}"))
    except KeyboardInterrupt:
        sys.exit(130)


def run() -> None:
    """The installed command."""
    if sys.argv[1:2] in (["cluster"], ["assign"]):
        # On a small file, a fifth of the time would go on looking for garbage among the libraries.
        gc.set_threshold(1_000_000)
        atexit.register(gc.freeze)
    main()


def _start_app(flags: list[str]) -> None:
    package = Path(__file__).parent
    folder = package / "_app" if (package / "_app").is_dir() else package.parent  # a wheel, or a checkout
    sys.argv = ["streamlit", "run", str(folder / "app.py"), *flags]
    runpy.run_module("streamlit", run_name="__main__")


def _parser() -> argparse.ArgumentParser:
    about = "With no command, starts the app. It takes the flags of `streamlit run`, such as --server.port."
    parser = argparse.ArgumentParser(prog="kmeans-lab", description=about)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    about = "Cluster a table, as the app would. Whatever is not given is chosen for you."
    cluster = commands.add_parser("cluster", help="find the clusters of a table", description=about)
    cluster.add_argument("file", help="a CSV, text, Excel, Weka, SPSS or Stata file")
    cluster.add_argument("-k", type=int, help="the number of clusters")
    cluster.add_argument("--columns", nargs="+", metavar="NAME", help="the columns to cluster on")
    cluster.add_argument("--scaling", help="auto, standard, robust, log or none")
    cluster.add_argument("--method", help="k-means, mixture or joined")
    cluster.add_argument("--per", metavar="ID", help="make one row for each value of this column")
    cluster.add_argument("--encoding", help="such as cp1250, for a file that is not Unicode")
    cluster.add_argument("--separator", help="the character between cells")
    cluster.add_argument("--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark")
    cluster.add_argument("--report", metavar="FILE", help="write a report, as one HTML page")
    cluster.add_argument("--save", metavar="FILE", help="write the project, or the model alone to a .json")
    cluster.set_defaults(run=_cluster)

    about = "Give each row of another table its cluster."
    assign = commands.add_parser("assign", help="use saved clusters on another table", description=about)
    assign.add_argument("saved", help="a project or a saved model")
    assign.add_argument("file", help="the table to assign")
    assign.set_defaults(run=_assign)

    for command in (cluster, assign):
        command.add_argument("--sheet", help="a workbook's sheet")
        command.add_argument("-o", "--output", metavar="FILE", help="write the rows, as CSV or to an .xlsx")
    return parser


def _protect_inputs(options: argparse.Namespace) -> None:
    taken = {os.path.realpath(path) for name in ("file", "saved") if (path := vars(options).get(name))}
    for path in filter(None, map(vars(options).get, ("output", "report", "save"))):
        if os.path.realpath(path) in taken:
            raise InputError(f"“{path}” is named twice, and would be overwritten. Choose another name.")
        taken.add(os.path.realpath(path))


def _cluster(options: argparse.Namespace) -> None:
    from kmeans.charts.scenes import report_of
    from kmeans.data.reading import ReadOptions
    from kmeans.interface import analyze

    reading = ReadOptions(
        **{name: vars(options)[name] for name in ("sheet", "encoding", "separator", "decimal")}
    )
    choices = {name: vars(options)[name] for name in ("k", "columns", "scaling", "method", "per")}
    result = analyze(options.file, **choices, reading=reading, watcher=_working)
    _tell(*result.notes)
    if options.output:
        _write_rows(options.output, result.analysis.clustering, result.names)
    if options.report:
        with _working("Writing the report…"):
            write_file(options.report, report_of(result.analysis).encode())
    if options.save:
        with _working("Saving the project…"):
            result.save(options.save)
    print(_printable(repr(result)))


def _assign(options: argparse.Namespace) -> None:
    from kmeans.analysis.model import surprises
    from kmeans.analysis.notes import doubts
    from kmeans.analysis.sources import source_of
    from kmeans.interface import Result, load
    from kmeans.results.movement import roster, then_and_now
    from kmeans.wording import counted

    saved = load(options.saved, _working)
    model = saved.model
    with _working("Assigning the rows…") as progress:
        clustering = model.assign(source_of(options.file), options.sheet, progress)
    table = clustering.dataset.table
    _tell(*doubts(table, table.questions if table else ()), *clustering.dataset.notes, *surprises(clustering))
    if options.output:
        _write_rows(options.output, clustering, model.names)
    for cluster, (name, size) in enumerate(zip(model.names, clustering.sizes, strict=True)):
        then = f", against {model.sizes[cluster]:,} then" if model.sizes else ""
        print(_printable(f"{cluster + 1}. {name}: {counted(size, 'row')}{then}"))
    if model.sizes and isinstance(saved, Result):
        print(then_and_now(model.sizes, clustering, roster(saved.analysis.clustering)).sentence)


def _write_rows(path: str, clustering: "Clustering", names: Sequence[str]) -> None:
    from kmeans.results import exports, profiles, workbook

    with _working("Writing the rows…"):
        if Path(path).suffix.lower() != ".xlsx":
            write_file(path, exports.clustered_csv(clustering, names))
        elif workbook.fits_workbook(clustering):
            _tell(*filter(None, [workbook.cut_cells(clustering)]))
            write_file(path, workbook.clustered_workbook(clustering, profiles.describe(clustering), names))
        else:
            raise InputError(f"A workbook is limited to {workbook.MAX_WORKBOOK_CELLS:,} cells. Write a CSV.")


@contextmanager
def _working(doing: str) -> Iterator[Progress]:
    """Long work says what it is doing, and on a terminal how far it has come."""
    timer = Timer(DELAY, _tell, [doing])

    def report(done: float | None = None) -> None:
        if done is not None and timer.finished.is_set() and sys.stderr.isatty():
            print(f"{done:4.0%}", end="\r", file=sys.stderr, flush=True)

    timer.start()
    try:
        yield report
    finally:
        timer.cancel()


def _tell(*lines: str) -> None:
    for line in lines:
        print(_printable(line), file=sys.stderr, flush=True)


def _printable(text: str) -> str:
    """A file's own words must not steer the terminal, nor fail on one that lacks their letters."""
    encoding = sys.stdout.encoding or "utf-8"
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", text).encode(encoding, "replace").decode(encoding)
