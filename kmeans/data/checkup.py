"""What a user should know about the columns before trusting the clusters."""

import numpy as np
import pandas as pd

from kmeans.data.preparing import Prepared
from kmeans.wording import counted, isolated, share

N_BARS = 16


def histogram(column: pd.Series) -> list[int]:
    """Bar heights for a glance: bins for numbers, the commonest levels for text."""
    column = column.iloc[:: 1 + len(column) // 20_000]
    if column.dtype.kind not in "iuf":
        return column.value_counts().head(N_BARS).tolist()
    values = column.to_numpy(dtype=float)
    values = values[np.isfinite(values)] / 2  # halved, so that the range cannot overflow
    if len(values) == 0:
        return []
    bins = (values - values.min()) / (np.ptp(values) or 1) * (N_BARS - 1e-9)
    return np.bincount(bins.astype(int), minlength=N_BARS).tolist()


def imbalances(prepared: Prepared) -> list[str]:
    """Sentences on one column, or a few rows, that would decide the clusters alone."""
    X, recipe = prepared.X, prepared.recipe
    mean, by_column, by_row = np.einsum("ij->j", X) / len(X), np.zeros(X.shape[1]), np.empty(len(X))
    step = max(1, 100_000 // X.shape[1])
    for first in range(0, len(X), step):
        squares = np.square(X[first : first + step] - mean)
        by_column += np.einsum("ij->j", squares)
        by_row[first : first + step] = np.einsum("ij->i", squares)
    total, sentences = by_row.sum(), []
    if total == 0:
        return []

    widest = int(by_column.argmax())
    if len(recipe.columns) > 1 and by_column[widest] / total > (0.9 if len(recipe.columns) == 2 else 0.7):
        sentences.append(
            f"“{isolated(recipe.axes[widest].name)}” holds {share(by_column[widest] / total)} of the spread, "
            "so it would decide the clusters alone. Standardising gives each column an equal say."
        )
    # A row is an outlier if it lies much farther out than nearly all others; it matters if it rivals a column.
    far = by_row > 16 * np.quantile(by_row[:: 1 + len(X) // 50_000], 0.9, method="lower")
    if 0 < far.sum() <= max(2, 0.02 * len(X)) and by_row[far].sum() / total > min(
        0.2, 0.5 / len(recipe.columns)
    ):
        worst = int(by_row.argmax())
        column = recipe.axes[int(np.abs(X[worst] - mean).argmax())].name
        where = f"row {prepared.rows[worst] + 1:,}, in “{isolated(column)}”"
        sentences.append(
            f"{share(by_row[far].sum() / total)} of the spread comes from {counted(int(far.sum()), 'outlier')} "
            f"({'the farthest is ' if far.sum() > 1 else ''}{where}), and outliers can take "
            f"a cluster for themselves.{'' if recipe.scaling == 'log' else ' Log scaling pulls them in.'}"
        )
    return sentences
