"""The current run as a script that stands alone, in NumPy, scikit-learn or MATLAB."""

import inspect
from dataclasses import dataclass

import numpy as np

from kmeans.core.textbook import half_steps
from kmeans.core.tracing import Run, Stop

MAX_CELLS = 500_000  # a script holds its own data
LANGUAGES = {"numpy": "NumPy", "sklearn": "scikit-learn", "matlab": "MATLAB / Octave"}
FILE_NAMES = {"numpy": "kmeans_numpy.py", "sklearn": "kmeans_sklearn.py", "matlab": "kmeans_example.m"}

_PYTHON_PLOT = """
flat = lambda A: dict(x=A[:, 0], y=A[:, 1] if A.shape[1] > 1 else 0 * A[:, 0])
figure = go.Figure()
figure.add_scatter(**flat(X), mode="markers", marker_color=labels, name="points")
figure.add_scatter(**flat(centers), mode="markers", marker=dict(symbol="x", size=16), name="centres")
figure.update_yaxes(scaleanchor="x")
figure.write_html("kmeans.html", config={{"showSendToCloud": False}})
print("The plot is in kmeans.html")
"""

_TEMPLATES = {
    "numpy": """{imports}import numpy as np
import plotly.graph_objects as go


{listing}

X = np.array({X})
start = np.array({start})

for kind, centers, labels, inertia in {steps}:
    print(kind, inertia)
print(f"Inertia: {{inertia:.10g}}")
"""
    + _PYTHON_PLOT,
    "sklearn": """import numpy as np
import plotly.graph_objects as go
from sklearn.cluster import KMeans

X = np.array({X})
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

X = {X};
start = {start};

[~, centers] = kmeans(X, {k}, 'Start', start, 'MaxIter', {max_iter}, 'EmptyAction', 'singleton');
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

    def text(self, language: str, abridged: bool = False) -> str:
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
            X=_matrix(self.X, matlab, abridged),
            start=_matrix(start, matlab, abridged),
            k=len(start),
            max_iter=max_iter,
            note=note if self.caveat else "",
        )


def _matrix(values: np.ndarray, matlab: bool, abridged: bool) -> str:
    if abridged:
        first = ", ".join(f"{value:.4g}" for value in values[0, :4]) + (
            ", ..." if values.shape[1] > 4 else ""
        )
        return f"[{first}; ...]" if matlab else f"[[{first}], ...]"
    lines = [", ".join(map(repr, row)) for row in values.tolist()]
    return "[\n" + "".join(f"    {line}\n" if matlab else f"    [{line}],\n" for line in lines) + "]"
