"""Every choice that decides an analysis. None leaves a choice to the app."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from kmeans.data.leaving import Leaving
from kmeans.data.reading import ReadOptions
from kmeans.data.roles import Role
from kmeans.data.scaling import SCALINGS
from kmeans.data.transactions import Per
from kmeans.errors import InputError
from kmeans.methods import METHODS, Method
from kmeans.results.naming import Name
from kmeans.wording import quoted

STARTS = {
    "random": "Random points",
    "k-means++": "k-means++",
    "partition": "Random partition",
    "farthest": "Farthest point",
}
MAX_K, MAX_RANGE = 100, 64


@dataclass(frozen=True)
class Spec:
    reading: ReadOptions = field(default_factory=ReadOptions)
    roles: tuple[tuple[str, Role], ...] = ()  # where they differ from the source's own
    columns: tuple[str, ...] | None = None  # cluster on exactly these, in this order
    per: Per | None = None  # one row for each ID, which the fields below then speak of
    leaving: Leaving = field(default_factory=Leaving)
    scaling: str = "auto"
    scalings: tuple[tuple[str, str], ...] = ()  # of single columns
    fill_gaps: bool = True
    k: int | None = None
    k_max: int | None = None
    method: Method | None = None
    names: tuple[Name, ...] = ()

    # The single run that Watch plays. The clusters do not depend on it.
    start: str = "random"
    seed: int = 0
    centers: tuple[tuple[float, ...], ...] | None = None  # a placed start, in scaled units
    max_iter: int = 100
    tol: float = 0.0

    def __post_init__(self) -> None:
        _require_one_of("The scaling", self.scaling, SCALINGS)
        _require_one_of("The method", self.method or "k-means", METHODS)
        _require_one_of("The start", self.start, [*STARTS, "textbook"])
        if self.k is not None and (type(self.k) is not int or not 1 <= self.k <= MAX_K):
            raise InputError(f"k must be a whole number from 1 to {MAX_K}, not {self.k!r}.")
        if not 1 <= (self.k_max or 1) <= MAX_RANGE:
            raise InputError(f"The range of k must end between 1 and {MAX_RANGE}, not at {self.k_max}.")

    def with_role(self, names: Iterable[str], role: Role) -> "Spec":
        roles, columns = dict.fromkeys(names, role), self.columns
        if columns is not None:
            others = [name for name in columns if name not in roles]
            columns = tuple(dict.fromkeys([*columns, *roles]) if role is Role.FEATURE else others)
        return replace(self, roles=tuple((dict(self.roles) | roles).items()), columns=columns)

    def grouped(self, per: Per | None) -> "Spec":
        """The rows are then other rows, so those that were left out are forgotten."""
        return replace(self, per=per, leaving=Leaving(), columns=None, roles=())

    def of_the_fit(self) -> "Spec":
        """Without what cannot change the clusters."""
        return replace(self, **{name: getattr(Spec, name) for name in _NOT_OF_THE_FIT})


_NOT_OF_THE_FIT = ("names", "start", "seed", "centers", "max_iter", "tol")


def _require_one_of(what: str, value: object, options: Iterable[str]) -> None:
    if value not in list(options):
        raise InputError(f"{what} must be one of {quoted(options, 9)}, not {value!r:.40}.")
