"""An Analysis: a source and a Spec, and each stage that follows from them."""

from dataclasses import replace
from typing import Self

from kmeans.analysis.model import Model
from kmeans.analysis.stages import Staged, derived, stage
from kmeans.core.tracing import Run, trace
from kmeans.data.dataset import Dataset, with_words
from kmeans.data.examples import TEXTBOOK_ROWS
from kmeans.data.preparing import Prepared, learn_recipe, prepare
from kmeans.data.roles import Role
from kmeans.errors import InputError
from kmeans.results.clustering import Clustering, Placement, best_placement, place_rows
from kmeans.results.naming import match_names, renamed
from kmeans.results.profiles import Profile, describe
from kmeans.selection.choice import Choice, choose_k
from kmeans.wording import quoted


class Analysis(Staged):
    """Nothing is computed until it is asked for. Bad input raises InputError then."""

    @stage("Reading the table…", large=True)
    def as_read(self) -> Dataset:
        """With the roles that the source itself suggests."""
        return self.source.read(self.spec.reading, self.progress)

    @property
    def roles(self) -> dict[str, Role]:
        suggested, chosen, exact = self.as_read.roles, dict(self.spec.roles), self.spec.columns
        roles = {name: chosen.get(name, role) for name, role in suggested.items()}
        if exact is None:
            return roles
        if lacking := [name for name in exact if name not in roles]:
            raise InputError(f"There is no column {quoted(lacking)}. The columns are {quoted(roles, 12)}.")
        others = {name: Role.IGNORED if role is Role.FEATURE else role for name, role in roles.items()}
        return others | dict.fromkeys(exact, Role.FEATURE)

    @derived
    def features(self) -> tuple[str, ...]:
        clustered = tuple(name for name, role in self.roles.items() if role is Role.FEATURE)
        return clustered if self.spec.columns is None else self.spec.columns

    @derived
    def describing(self) -> tuple[str, ...]:
        return tuple(name for name, role in self.roles.items() if role is Role.CATEGORY)

    @stage("Reading the table…", large=True)
    def dataset(self) -> Dataset:
        data = self.as_read
        frame = with_words(data.table, self.describing) if data.table else data.frame
        return replace(data, frame=frame, features=self.features, categories=self.describing)

    @derived
    def _saved_model(self) -> Model | None:
        saved = self.source.saved
        return saved.model if saved and saved.spec.of_the_fit() == self.spec.of_the_fit() else None

    @stage("Preparing the columns…", large=True)
    def prepared(self) -> Prepared:
        frame = self.as_read.frame
        if frame.empty:
            raise InputError("There are no points yet. Draw some on the Watch page.")
        if saved := self._saved_model:
            return prepare(frame, saved.recipe)
        return prepare(frame, learn_recipe(frame, self.features, (), self.spec.scaling, self.spec.fill_gaps))

    @stage("Trying each k…")
    def choice(self) -> Choice:
        return choose_k(self.prepared.X, self.spec.k_max, progress=self.progress)

    @derived
    def k(self) -> int:
        return self.spec.k or 3

    @derived
    def placed_start(self) -> tuple[tuple[float, ...], ...] | None:
        """The Spec's centres, if they fit this k and these columns."""
        centers = self.spec.centers
        fits = centers and (len(centers), *{*map(len, centers)}) == (self.k, self.prepared.X.shape[1])
        return centers if fits else None

    @stage("Running k-means…")
    def run(self) -> Run:
        X, spec = self.prepared.X, self.spec
        start = self.placed_start or (X[TEXTBOOK_ROWS] if spec.start == "textbook" else spec.start)
        return trace(X, self.k, start, spec.seed, spec.max_iter, spec.tol, self.progress)

    @stage("Finding the clusters…")
    def _placement(self) -> Placement:
        if saved := self._saved_model:
            return place_rows(self.prepared.X, saved.centers, saved.limits)
        return best_placement(self.prepared.X, self.k, self.progress)

    @property
    def is_clustered(self) -> bool:
        """Whether asking for the clusters would cost nothing."""
        return vars(Analysis)["_placement"].is_ready(self)

    @property
    def clustering(self) -> Clustering:
        return Clustering(self.dataset, self.prepared, **vars(self._placement))

    @stage("Describing the clusters…")
    def profile(self) -> Profile:
        return describe(self.clustering)

    @property
    def _scope(self) -> str:
        table = self.as_read.table
        return (table.assumed.sheet if table else None) or ""

    @derived
    def names(self) -> tuple[str, ...]:
        given = match_names(self.spec.names, self.clustering, self._scope)
        return tuple(given[c].text if c in given else f"Cluster {c + 1}" for c in range(self.k))

    def renamed(self, cluster: int, text: str) -> Self:
        return self.changed(names=renamed(self.spec.names, self.clustering, self._scope, cluster, text))

    @stage()
    def model(self) -> Model:
        return Model.of(self.clustering, self.names)
