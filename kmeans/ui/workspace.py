"""The current dataset, k and start, and everything that follows from them, computed once."""

from collections.abc import Callable, Hashable
from contextlib import nullcontext
from dataclasses import replace
from functools import cached_property
from typing import TypeVar

import streamlit as st

from kmeans.charts.frames import Reel, run_reel
from kmeans.charts.plane import Plane, make_plane
from kmeans.core.tracing import Run, trace
from kmeans.data.dataset import Dataset
from kmeans.data.examples import EXAMPLES, TEXTBOOK_ROWS, Blobs
from kmeans.data.preparing import Prepared, learn_recipe, prepare
from kmeans.errors import InputError
from kmeans.results.clustering import Clustering, best_clustering
from kmeans.ui import own_data, settings
from kmeans.ui.cache import Cache
from kmeans.ui.progress import Tick, working

T = TypeVar("T")

# Built-in data only. Whatever comes from a user's data is kept with that data, in their session.
SHARED = Cache(max_bytes=96_000_000, max_entries=2_000)


class Workspace:
    """Made afresh from the settings on each run. Bad input raises a ValueError for the frame to show."""

    def __init__(self) -> None:
        self.source: str = settings.get("data")
        if self.source == settings.DRAWN and not own_data.current(settings.DRAWN):
            own_data.keep(settings.DRAWN, own_data.drawn([]))
        self.own = own_data.current(self.source)
        self.upload_is_gone = self.source == settings.UPLOAD and not self.own
        if self.upload_is_gone:
            self.source = settings.SETTINGS["data"].default

        if self.own:
            self.dataset, self.k = self.own.dataset, settings.get("k", 3)
            self.scaling: str = settings.get(
                "scale", "standard" if self.source == settings.UPLOAD else "none"
            )
            origin: Hashable = (self.own.version, self.dataset.categories, self.own.fill_gaps)
        else:
            example, blobs = EXAMPLES[self.source], Blobs()
            if self.source == "blobs":
                blobs = Blobs(*map(settings.get, ["points", "groups", "spread", "data_seed"]))
            origin = (self.source, blobs)
            whole = _recall(SHARED, origin, lambda _: example.load(blobs), "Loading the data…")
            self.all_features = whole.features
            self.dataset = replace(whole, features=_chosen_columns(whole, example.n_features))
            self.k = settings.get("k", blobs.groups if self.source == "blobs" else example.k)
            self.scaling = settings.get("scale", example.scaling)
        self.key = (origin, self.dataset.features, self.scaling)
        self.seed: int = settings.get("seed")
        self.tol: float = settings.get("threshold") / 100
        self.max_iter: int = settings.get("rounds")

    def remember(self, key: tuple, compute: Callable[[Tick], T], doing: str = "Working…") -> T:
        """The result of `compute`, for the prepared data and whatever else `key` names."""
        held = (self.dataset.frame, self.dataset.table, self.prepared) if self.own else ()
        return _recall(self._results, (self.key, key), compute, doing, held)

    def remembers(self, key: tuple) -> bool:
        return (self.key, key) in self._results

    @property
    def _results(self) -> Cache:
        return self.own.results if self.own else SHARED

    @cached_property
    def prepared(self) -> Prepared:
        dataset, fill_gaps = self.dataset, self.own.fill_gaps if self.own else True
        if dataset.frame.empty:
            raise InputError("There are no points yet. Draw some on the Watch page.")

        def compute(_: Tick) -> Prepared:
            recipe = learn_recipe(
                dataset.frame, dataset.features, dataset.categories, self.scaling, fill_gaps
            )
            return prepare(dataset.frame, recipe)

        return _recall(self.own.matrices if self.own else SHARED, self.key, compute, "Preparing the columns…")

    @property
    def n_filled(self) -> int:
        return self.remember(("filled",), lambda _: self.prepared.n_filled)

    @cached_property
    def axis_names(self) -> list[str]:
        """The matrix's columns, or none while the data cannot be prepared."""
        try:
            return [axis.name for axis in self.prepared.recipe.axes]
        except ValueError:
            return []

    @cached_property
    def drawn_columns(self) -> tuple[int, int] | None:
        """None for principal components."""
        n_axes, x, y = len(self.axis_names), settings.get("x"), settings.get("y")
        if n_axes <= 2 or x is None or x >= n_axes:
            return None
        return x, y if y is not None and y != x and y < n_axes else (x + 1) % n_axes

    def plane(self, n_axes: int = 2) -> Plane:
        X, axes, columns = (
            self.prepared.X,
            self.prepared.recipe.axes,
            self.drawn_columns if n_axes == 2 else None,
        )
        return self.remember(("plane", columns, n_axes), lambda _: make_plane(X, axes, columns, n_axes))

    @cached_property
    def starts(self) -> dict[str, str]:
        """The ways of starting that are on offer, the one in force by default first."""
        centers, starts = settings.get("centers"), {}
        if centers is not None and centers.shape == (self.k, len(self.axis_names)):
            starts["placed"] = "Placed by you"
        if self.source == "three-blobs":
            starts["textbook"] = "Textbook"
        return starts | settings.STARTS

    @cached_property
    def start(self) -> str:
        if "placed" in self.starts:
            return "placed"
        textbook = "textbook" in self.starts and (self.k, self.seed) == (len(TEXTBOOK_ROWS), 0)
        chosen = settings.get("start", "textbook")
        return "random" if chosen == "textbook" and not textbook else chosen

    def run_key(self, start: str | None = None, seed: int | None = None) -> tuple:
        start = start or self.start
        given = settings.get("centers").tobytes() if start == "placed" else None
        return "run", self.k, start, self.seed if seed is None else seed, given, self.max_iter, self.tol

    def run(self, start: str | None = None, seed: int | None = None) -> Run:
        X, key = self.prepared.X, self.run_key(start, seed)
        start, seed = key[2:4]
        init = (
            settings.get("centers")
            if start == "placed"
            else X[TEXTBOOK_ROWS]
            if start == "textbook"
            else start
        )
        return self.remember(
            key, lambda tick: trace(X, self.k, init, seed, self.max_iter, self.tol, tick), "Running k-means…"
        )

    def reel(self, start: str | None = None, seed: int | None = None) -> Reel:
        plane, run, key = self.plane(), self.run(start, seed), self.run_key(start, seed)
        title = self.starts[key[2]] + (f", seed {key[3]}" if key[2] in settings.STARTS else "")
        return self.remember(
            ("reel", key, self.drawn_columns), lambda _: run_reel(plane, run, self.tol, title)
        )

    def clustering(self) -> Clustering:
        return self.remember(
            ("best", self.k),
            lambda tick: best_clustering(self.dataset, self.prepared, self.k, tick),
            "Finding the best fit…",
        )

    @property
    def names(self) -> list[str]:
        """The user's names for the best fit's clusters. Other data or another k has names of its own."""
        defaults = [f"Cluster {number}" for number in range(1, self.k + 1)]
        return st.session_state.get("names", {}).get((self.key, self.k), defaults)

    def rename(self, cluster: int, name: str) -> None:
        names = list(self.names)
        names[cluster] = name.strip() or f"Cluster {cluster + 1}"
        st.session_state.setdefault("names", {})[self.key, self.k] = names


def _recall(cache: Cache, key: Hashable, compute: Callable[[Tick], T], doing: str, held: tuple = ()) -> T:
    # A result is stored before its progress is cleared, which is a moment when Streamlit may stop the run.
    with nullcontext(lambda *_: None) if key in cache else working(doing) as tick:
        return cache.get(key, lambda: compute(tick), held)


def _chosen_columns(dataset: Dataset, n_at_first: int | None) -> tuple[str, ...]:
    chosen = settings.get("columns")
    if chosen and len(dataset.features) > 2 and all(0 <= index < len(dataset.features) for index in chosen):
        return tuple(dataset.features[index] for index in chosen)
    return dataset.features[:n_at_first]
