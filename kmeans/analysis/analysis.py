"""An Analysis: a source and a Spec, and each stage that follows from them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Self

from kmeans.analysis.model import Model
from kmeans.analysis.sources import File, Frame
from kmeans.analysis.stages import Staged, derived, stage
from kmeans.core.tracing import Run, trace
from kmeans.data.dataset import Dataset, per_id, with_words
from kmeans.data.examples import TEXTBOOK_ROWS
from kmeans.data.leaving import Leaving
from kmeans.data.preparing import Prepared, learn_recipe, prepare
from kmeans.data.reading import ReadOptions
from kmeans.data.roles import Role
from kmeans.errors import InputError
from kmeans.methods import Grouping, Method, fit_method
from kmeans.results.clustering import Clustering, Placement, place_rows
from kmeans.results.naming import match_names, renamed
from kmeans.results.profiles import Profile, describe
from kmeans.selection import Choice, Verdict, choose_k, choose_method, find_groups
from kmeans.selection.segments import Recommendation, recommend
from kmeans.selection.sweep import Sweep, sweep
from kmeans.wording import quoted


class Analysis(Staged):
    """Nothing is computed until it is asked for. Bad input raises InputError then."""

    # The table

    @stage("Reading the table…", large=True)
    def as_read(self) -> Dataset:
        return self.source.read(self.spec.reading, self.progress)

    @stage("Grouping the lines…", large=True)
    def suggested(self) -> Dataset:
        """The rows to cluster, with the roles that their columns get by default."""
        return per_id(self.as_read, self.spec.per) if self.spec.per else self.as_read

    @property
    def roles(self) -> dict[str, Role]:
        chosen, exact = dict(self.spec.roles), self.spec.columns
        roles = {name: chosen.get(name, role) for name, role in self._default_roles().items()}
        if exact is None:
            return roles
        if lacking := [name for name in exact if name not in roles]:
            raise InputError(f"There is no column {quoted(lacking)}. The columns are {quoted(roles, 12)}.")
        return _clustering_only(exact, roles)

    def _default_roles(self) -> dict[str, Role]:
        """A project stays with the columns that it was saved with, whatever would be suggested today."""
        roles, saved = self.suggested.roles, self.source.saved
        if (
            not saved
            or saved.spec.columns
            or (saved.spec.reading, saved.spec.per) != (self.spec.reading, self.spec.per)
        ):
            return roles
        return _clustering_only(saved.model.recipe.columns, roles)

    def columns_that(self, role: Role) -> tuple[str, ...]:
        return tuple(name for name, own in self.roles.items() if own is role)

    @derived
    def features(self) -> tuple[str, ...]:
        clustered = self.columns_that(Role.FEATURE)
        return clustered if self.spec.columns is None else self.spec.columns

    @stage("Reading the table…", large=True)
    def dataset(self) -> Dataset:
        data, describing = self.suggested, self.columns_that(Role.CATEGORY)
        return replace(
            data,
            frame=with_words(data.table, describing) if data.table else data.frame,
            features=self.features,
            categories=describing,
            label=next(iter(self.columns_that(Role.NAME)), None),
        )

    def read_as(self, reading: ReadOptions) -> Self:
        """Read in another way, and without the choices that speak of rows or columns which are then gone."""
        spec, plain = self.spec, self.changed(reading=reading, per=None)
        if not (spec.per or spec.leaving or spec.columns):
            return plain
        per = spec.per if spec.per and set(spec.per.columns) <= set(plain.as_read.frame) else None
        before, after = self.suggested.frame, plain.changed(per=per).suggested.frame

        def is_kept(name: str) -> bool:
            return (
                name in after
                and name in before
                and (after[name].dtype.kind in "iuf") == (before[name].dtype.kind in "iuf")
            )

        same_rows = len(after) == len(before) and reading.sheet == spec.reading.sheet
        conditions = tuple(condition for condition in spec.leaving.conditions if is_kept(condition.column))
        return plain.changed(
            per=per,
            leaving=Leaving(spec.leaving.rows if same_rows else (), conditions),
            columns=tuple(name for name in spec.columns or () if name in after) or None,
        )

    # The matrix

    @derived
    def _saved_model(self) -> Model | None:
        saved = self.source.saved
        return saved.model if saved and saved.spec.of_the_fit() == self.spec.of_the_fit() else None

    @stage("Preparing the columns…", large=True)
    def prepared(self) -> Prepared:
        frame, spec = self.suggested.frame, self.spec
        if frame.empty:
            raise InputError("There are no points yet. Draw some on the Watch page.")
        left_out = spec.leaving.mask(frame)
        if saved := self._saved_model:
            return prepare(frame, saved.recipe, left_out)
        recipe = learn_recipe(
            frame,
            self.features,
            categories=(),
            scaling=spec.scaling,
            fill_gaps=spec.fill_gaps,
            scalings=dict(spec.scalings),
            left_out=left_out,
        )
        return prepare(frame, recipe, left_out)

    # How many clusters, and by which method

    @stage("Looking for groups…")
    def verdict(self) -> Verdict:
        return find_groups(self.prepared.X, self.spec.k_max, progress=self.progress)

    @stage("Choosing k…")
    def recommendation(self) -> Recommendation:
        k, method = self.verdict.k, self.verdict.method
        labels = grouping_by(self, k, method).labels if k > 1 else None
        advice = recommend(self.prepared.X, k, labels, progress=self.progress)
        return replace(advice, faint=self.verdict.confidence == "weak")

    @stage("Trying each k…")
    def sweep(self) -> Sweep:
        return sweep(self.prepared.X, self.spec.k_max or self.verdict.k_max, 0, self.progress)

    @stage("Scoring each k…")
    def choice(self) -> Choice:
        return choose_k(self.prepared.X, self.spec.k_max, 0, self.progress, self.verdict, self.sweep)

    @derived
    def k(self) -> int:
        return self.spec.k or (self._saved_model or self.recommendation).k

    @derived
    def _settled_method(self) -> Method | None:
        """None where it takes a contest at this k to say, or the saved model says."""
        if self.spec.method or self.spec.k or self._saved_model:
            return self.spec.method
        return self.verdict.method if self.recommendation.natural else "k-means"

    # The clusters

    @stage("Finding the clusters…")
    def _placement(self) -> Placement:
        X = self.prepared.X
        if saved := self._saved_model:
            return saved.place(X)
        method = self._settled_method
        found = (
            grouping_by(self, self.k, method) if method else choose_method(X, self.k, progress=self.progress)
        )
        return replace(place_rows(X, found.rule, found.labels), cut_short=found.cut_short)

    @property
    def is_clustered(self) -> bool:
        """Whether asking for the clusters would cost nothing."""
        return vars(Analysis)["_placement"].is_ready(self)

    @property
    def clustering(self) -> Clustering:
        return Clustering(**vars(self._placement), dataset=self.dataset, prepared=self.prepared)

    @stage("Describing the clusters…")
    def profile(self) -> Profile:
        return describe(self.clustering)

    @property
    def _scope(self) -> str:
        """The rows that a cluster's name was given to: those of one sheet, grouped by one ID."""
        table, per = self.as_read.table, self.spec.per
        sheet = table.assumed.sheet if table else None
        return f"{sheet or ''}/{per.column if per else ''}"

    @derived
    def names(self) -> tuple[str, ...]:
        """The user's own. Failing those, a table's clusters go by their traits, and bare points by number."""
        given = match_names(self.spec.names, self.clustering, self._scope)
        numbers = [f"Cluster {cluster + 1}" for cluster in range(self.k)]
        defaults = self.profile.names if isinstance(self.source, File | Frame) else numbers
        return tuple(given[c].text if c in given else name for c, name in enumerate(defaults))

    def renamed(self, cluster: int, text: str) -> Self:
        return self.changed(names=renamed(self.spec.names, self.clustering, self._scope, cluster, text))

    @stage()
    def model(self) -> Model:
        return Model.of(self.clustering, self.names, self.as_read.table, self.spec.per)

    # The single run that Watch plays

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


def _clustering_only(names: Sequence[str], roles: dict[str, Role]) -> dict[str, Role]:
    others = {name: Role.IGNORED if role is Role.FEATURE else role for name, role in roles.items()}
    return others | {name: Role.FEATURE for name in names if name in roles}


@stage("Finding the clusters…")
def grouping_by(analysis: Analysis, k: int, method: Method) -> Grouping:
    return fit_method(analysis.prepared.X, k, method, progress=analysis.progress)
