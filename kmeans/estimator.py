"""scikit-learn's interface over the engine."""

import warnings
from collections.abc import Callable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, ClusterMixin, TransformerMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_array, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from kmeans.core.checks import (
    NO_WEIGHTS,
    as_centers,
    as_count,
    as_points,
    as_sparse_points,
    as_tolerance,
    distinct_rows,
    take_rows,
)
from kmeans.core.distances import distances_to_many
from kmeans.core.fitting import fit, inertia_of, nearest_centers
from kmeans.core.sparse import Points, Sparse
from kmeans.errors import InputError

_NEVER_DRAWN = np.random.default_rng(0)  # seeding a generator takes as long as plain Lloyd on Iris


class KMeans(ClassNamePrefixFeaturesOutMixin, TransformerMixin, ClusterMixin, BaseEstimator):
    """k-means that searches for the best clustering, with scikit-learn's names.

    Parameters
    ----------
    n_clusters : the number of clusters.
    init : "k-means++", "random", "partition", "farthest", an array of centres, or a function
        `(X, n_clusters, random_state)` that returns one.
    n_init : how many starts to try, keeping the best. "auto" is 1, which the search makes enough.
    max_iter : the most rounds in the final run of Lloyd's loop. A fit that they cut short warns.
    tol : that run stops once a round lowers inertia by less than this fraction.
    random_state : a seed, a `Generator` or a `RandomState`. It fixes the answer on any number of threads.
    search : False gives plain Lloyd from the start.
    verbose, copy_x, algorithm : taken as scikit-learn takes them, to no effect. X is never changed.

    Attributes
    ----------
    cluster_centers_, labels_, inertia_, n_iter_, n_features_in_, feature_names_in_
    """

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        init: str | ArrayLike | Callable[..., ArrayLike] = "k-means++",
        n_init: int | str = "auto",
        max_iter: int = 300,
        tol: float = 0.0,
        verbose: int = 0,
        random_state: Any = None,
        copy_x: bool = True,
        algorithm: str = "lloyd",
        search: bool = True,
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.verbose = verbose
        self.random_state = random_state
        self.copy_x = copy_x
        self.algorithm = algorithm
        self.search = search

    def fit(self, X: ArrayLike, y: Any = None, sample_weight: ArrayLike | None = None) -> Self:
        n_clusters, max_iter = as_count(self.n_clusters, "n_clusters"), as_count(self.max_iter, "max_iter")
        n_init, tol = 1 if self.n_init == "auto" else as_count(self.n_init, "n_init"), as_tolerance(self.tol)
        points = self._read(X, reset=True)
        if points.shape[0] < n_clusters:
            raise InputError(f"n_samples={points.shape[0]} should be >= n_clusters={n_clusters}.")
        weights = _read_weights(sample_weight, points.shape[0])
        counted = points
        if len(weights) and not weights.all():
            counted, weights = take_rows(points, np.flatnonzero(weights)), weights[weights > 0]
        if (n_distinct := len(distinct_rows(counted, n_clusters))) < n_clusters:
            message = f"n_clusters={n_clusters}, but the data has only {n_distinct} distinct rows."
            warnings.warn(message, ConvergenceWarning, stacklevel=2)

        rng, effort = self._generator(), float(bool(self.search))
        fits = (
            fit(counted, n_clusters, rng, self._start(counted, rng), weights, effort, max_iter, tol)
            for _ in range(n_init)
        )
        best = min(fits, key=lambda candidate: candidate.inertia)
        if best.cut_short:
            message = f"The fit stopped at max_iter={max_iter} with rows still switching. Raise max_iter."
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        self.cluster_centers_, self.inertia_, self.n_iter_ = best.centers, best.inertia, best.n_iter
        self.labels_ = best.labels if counted is points else nearest_centers(points, best.centers)
        self._n_features_out = n_clusters
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The nearest centre of each row."""
        return nearest_centers(self._read(X), self._centers())

    def transform(self, X: ArrayLike) -> np.ndarray:
        """The distance from each row to each centre."""
        return distances_to_many(self._read(X), self._centers())

    def score(self, X: ArrayLike, y: Any = None, sample_weight: ArrayLike | None = None) -> float:
        """Minus the inertia of X about the fitted centres, so that higher is better."""
        points, centers = self._read(X), self._centers()
        weights = _read_weights(sample_weight, points.shape[0])
        return -inertia_of(points, weights, centers, nearest_centers(points, centers))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags

    def _read(self, X: Any, reset: bool = False) -> Points:
        if not reset and not hasattr(self, "cluster_centers_"):
            check_is_fitted(self, "cluster_centers_")
        # scikit-learn's checks take longer than a small fit, and a plain array needs few of them.
        plain = type(X) is np.ndarray and X.ndim == 2 and X.size > 0 and X.dtype.kind == "f"
        if plain and not hasattr(self, "feature_names_in_") and (reset or X.shape[1] == self.n_features_in_):
            self.n_features_in_: int = X.shape[1]
        else:
            _refuse_dates(X)
            X = np.ma.filled(X.astype(float), np.nan) if isinstance(X, np.ma.MaskedArray) else X
            floats = [np.float64, np.float32]
            X = validate_data(self, X, reset=reset, accept_sparse=True, dtype=floats, ensure_all_finite=False)
        return as_sparse_points(X, "X") if hasattr(X, "tocsr") else as_points(X, "X")

    def _centers(self) -> np.ndarray:
        """Users assign to `cluster_centers_`, and the kernels trust what they are given."""
        return as_centers(self.cluster_centers_, len(self.cluster_centers_), self.n_features_in_)

    def _generator(self) -> np.random.Generator:
        seed = self.random_state
        if not self.search and isinstance(self.init, np.ndarray):
            return _NEVER_DRAWN
        if seed is None or isinstance(seed, np.random.RandomState):  # these follow `np.random.seed`
            seed = check_random_state(seed).randint(2**31)
        return np.random.default_rng(seed)

    def _start(self, X: Points, rng: np.random.Generator) -> str | np.ndarray:
        init = self.init
        if callable(init):
            init = init(
                X.to_scipy() if isinstance(X, Sparse) else X,
                self.n_clusters,
                random_state=np.random.RandomState(rng.integers(2**31)),
            )
        init = init.toarray() if hasattr(init, "toarray") else init
        return init if isinstance(init, str) else as_centers(init, self.n_clusters, X.shape[1])


def _refuse_dates(X: Any) -> None:
    """scikit-learn may take them for numbers."""
    dtypes = np.ravel(getattr(X, "dtypes", getattr(X, "dtype", [])))
    if any(getattr(dtype, "kind", None) in ("m", "M") for dtype in dtypes):
        raise InputError("X holds dates or durations. Turn them into numbers first.")


def _read_weights(sample_weight: Any, n_rows: int) -> np.ndarray:
    if sample_weight is None:
        return NO_WEIGHTS
    if np.isscalar(sample_weight):
        sample_weight = np.full(n_rows, sample_weight)
    weights = check_array(
        sample_weight, ensure_2d=False, dtype=np.float64, order="C", copy=True, input_name="sample_weight"
    )
    if weights.shape != (n_rows,):
        raise InputError(f"sample_weight has shape {weights.shape}, but X has {n_rows} rows.")
    if weights.min() < 0:
        raise InputError(f"sample_weight must not be negative, but holds {weights.min():g}.")
    if not (weights.max() == 0 or 1e-15 < weights.max() < 1e15):
        raise InputError(
            f"sample_weight reaches {weights.max():g}. Scale it so that the largest is nearer 1."
        )
    if not weights.any():
        raise InputError("Every sample weight is zero: at least one row must count.")
    return weights
