"""The current run as a script that stands alone, in NumPy, scikit-learn or MATLAB."""

import inspect
from dataclasses import dataclass
from math import frexp

import numpy as np

from kmeans.core.textbook import half_steps
from kmeans.core.tracing import Run, Stop
from kmeans.selection.sampling import sample_rows

MAX_CELLS, LISTED_CELLS = 500_000, 2_500  # of data in a script, and in one that is shown on the page
LANGUAGES = {"numpy": "NumPy", "sklearn": "scikit-learn", "matlab": "MATLAB / Octave"}
FILE_NAMES = {"numpy": "kmeans_numpy.py", "sklearn": "kmeans_sklearn.py", "matlab": "kmeans_example.m"}

_PYTHON_PLOT = """
try:
    import plotly.graph_objects as go
except ImportError:
    print("For a plot too, install Plotly.")
else:
    flat = lambda A: dict(x=A[:, 0], y=A[:, 1] if A.shape[1] > 1 else 0 * A[:, 0], mode="markers")
    figure = go.Figure()
    figure.add_scatter(**flat(X), marker_color=labels, name="points")
    figure.add_scatter(**flat(centers), marker=dict(symbol="x", size=16), name="centres")
    figure.update_yaxes(scaleanchor="x")
    figure.write_html("kmeans.html", config={{"showSendToCloud": False}})
    print("The plot is in kmeans.html")
"""

_TEMPLATES = {
    "numpy": """{imports}import numpy as np


{listing}

{sampled}X = np.array({X})
start = np.array({start})

for kind, centers, labels, inertia in {steps}:
    print(kind, inertia)
print(f"Inertia: {{inertia:.10g}}")
"""
    + _PYTHON_PLOT,
    "sklearn": """import numpy as np
from sklearn.cluster import KMeans

{sampled}X = np.array({X})
start = np.array({start})

model = KMeans(
    n_clusters={k},  # k: how many clusters to make
    init=start,  # leave this out, and it picks starts by k-means++
    n_init=1,  # how many starts to try; it keeps the one with the lowest inertia
    random_state=0,  # the seed for those starts, so that a run can be repeated
    tol=0,
    max_iter={max_iter},
).fit(X)
centers, labels = model.cluster_centers_, model.labels_
print(f"Inertia: {{model.inertia_:.10g}}")
{note}"""
    + _PYTHON_PLOT,
    "matlab": """% Needs MATLAB's Statistics and Machine Learning Toolbox, or Octave's statistics package.
if exist('OCTAVE_VERSION', 'builtin'), pkg load statistics; end

{sampled}X = {X};
start = {start};

scale = 2 ^ {power};  % Octave stops once inertia falls by under 0.001, whatever the units
[~, centers] = kmeans(scale * X, {k}, 'Start', scale * start, 'MaxIter', {max_iter}, 'EmptyAction', 'singleton');
centers = centers / scale;
[squared, labels] = min(pdist2(X, centers) .^ 2, [], 2);
fprintf('Inertia: %.10g\\n', sum(squared));
{note}
X(:, end + 1) = 0; centers(:, end + 1) = 0;  % so that one column can be drawn too
scatter(X(:, 1), X(:, 2), 25, labels, 'filled'); hold on
plot(centers(:, 1), centers(:, 2), 'kx', 'MarkerSize', 15, 'LineWidth', 3); axis equal
""",
}


@dataclass(frozen=True, eq=False)
class Script:
    X: np.ndarray  # as clustered, after any scaling
    run: Run
    caveat: str | None  # why a library may end elsewhere

    @property
    def listed_rows(self) -> np.ndarray:
        return sample_rows(
            len(self.X), max(2 * len(self.run.steps[0].centers), LISTED_CELLS // self.X.shape[1])
        )

    def text(self, language: str, listed: bool = False) -> str:
        """A script that is `listed` on the page has its data on one line, and only a sample of large data."""
        X = self.X[self.listed_rows] if listed else self.X
        start, n_updates = self.run.steps[0].centers, self.run.steps[-1].round - 1
        converged, matlab = self.run.stop is Stop.CONVERGED, language == "matlab"
        max_iter = max(300, n_updates + 1) if converged else n_updates
        note = f"disp('Note: {self.caveat}')\n" if matlab else f'print("Note: {self.caveat}")\n'
        return _TEMPLATES[language].format(
            imports="from collections.abc import Iterator\n"
            + ("\n" if converged else "from itertools import islice\n\n"),
            listing=inspect.getsource(half_steps),
            steps="half_steps(X, start)"
            if converged
            else f"islice(half_steps(X, start), {2 * n_updates + 1})",
            sampled=f"{'%' if matlab else '#'} A sample of the {len(self.X):,} rows\n"
            * (len(X) < len(self.X)),
            X=_matrix(X, matlab, listed),
            start=_matrix(start, matlab, listed),
            power=_power(self.run.steps[-1].inertia),
            k=len(start),
            max_iter=max_iter,
            note=note if self.caveat else "",
        )


def _power(inertia: float) -> int:
    """Scaling by a power of two rounds nothing. This one leaves a fall of 0.001 below the last digit."""
    return max(0, 25 - frexp(inertia)[1] // 2)


def _matrix(values: np.ndarray, matlab: bool, on_one_line: bool) -> str:
    rows = [", ".join(map(repr, row)) for row in values.tolist()]
    rows = [f"{row};" if matlab else f"[{row}]," for row in rows]
    return (
        f"[{' '.join(rows)[:-1]}]" if on_one_line else "[\n" + "".join(f"    {row}\n" for row in rows) + "]"
    )
