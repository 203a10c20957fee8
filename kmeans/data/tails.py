"""Long tails and wild values in a sorted column.

Every rule here reads only differences between values, and ratios of those. So none depends on the unit.
"""

import numpy as np

MOST_VALUES = 20_000  # evenly spaced ones stand in for a longer column
SKETCH = 100  # and these few, in choosing a log
FEW_LEVELS = 10  # a rating or a small count has no tail
SKEWED, EVEN = 1.0, 0.25  # skewness that calls for a log, and that the log should leave
N_PIECES, TIGHTER = 5, 1.25
FENCES = {30: 2.5, 300: 3.5}  # rows → deviations. In a small table a single row pulls a centre further
SMALL_SHARE, SMALL_COUNT = 0.02, 3  # a cluster with fewer rows than either is a few outliers


def fewest_rows(n_rows: int) -> int:
    """That count as a group and not as outliers."""
    return max(1, min(SMALL_COUNT, n_rows // 3), int(np.ceil(SMALL_SHARE * n_rows)))


def sketch(ordered: np.ndarray, size: int) -> np.ndarray:
    """At most `size` evenly spaced quantiles."""
    if len(ordered) <= size:
        return ordered
    lower = ((np.arange(size // 2) + 0.5) * len(ordered) / size).astype(int)
    return ordered[np.concatenate([lower, -1 - lower[::-1]])]


def signed_log(values: np.ndarray, unit: float | np.ndarray) -> np.ndarray:
    """Defined at zero and below, and the same in any unit."""
    return np.sign(values) * np.log1p(np.abs(values) / unit)


def skewness(values: np.ndarray) -> np.ndarray:
    """Along the last axis; 0 where all are alike."""
    apart = values - values.mean(axis=-1, keepdims=True)
    apart /= np.abs(apart).max(axis=-1, keepdims=True).clip(1e-300)  # so that cubes cannot overflow
    squares = apart * apart
    return (squares * apart).mean(axis=-1) / (squares.mean(axis=-1) ** 1.5).clip(1e-300)


def choose_log(ordered: np.ndarray) -> tuple[float, float]:
    """The origin and unit of the mildest log that evens out a long tail, or zeros if there is none."""
    values = sketch(ordered, SKETCH)
    if np.count_nonzero(np.diff(values)) < FEW_LEVELS:
        return 0.0, 0.0
    lean = float(skewness(values))
    if abs(lean) < SKEWED and abs(lean := float(skewness(values[2:-2]))) < SKEWED:
        return 0.0, 0.0
    side = np.sign(lean)
    values = (side * values)[:: int(side)]  # the tail is now on the right
    lower, upper = values[[len(values) // 4, -1 - len(values) // 4]]
    origin = max(values[0], lower - 1.5 * (upper - lower))  # where the bulk begins
    values = values - origin
    values[np.abs(values) < 1e-9 * (upper - lower)] = 0  # but for rounding
    away = np.sort(np.abs(values[values != 0]))
    units = np.geomspace(4 * away[len(away) // 2], away[len(away) // 10], 8)
    logs = signed_log(values, units[:, None])
    even = skewness(logs) <= EVEN
    choice = int(even.argmax()) if even.any() else -1
    # Separate groups also make a column skewed, but a log fits them no better. The two fits are compared
    # in one unit, by way of the log's mean slope (G. Box and D. Cox, "An analysis of transformations", 1964).
    stretch = np.exp(np.log(units[choice] + away).mean())
    if TIGHTER * _error_in_pieces(logs[choice]) >= _error_in_pieces(values / stretch):
        return 0.0, 0.0
    return float(side * origin), float(units[choice])


def _error_in_pieces(ordered: np.ndarray) -> float:
    """The lowest inertia of `N_PIECES` clusters, which on a line can be found exactly."""
    ordered = ordered.clip(-1e6, 1e6)  # or one wild value would drown the others' sums in rounding
    sums, squares = (np.concatenate([[0], part.cumsum()]) for part in (ordered, ordered * ordered))
    counts = np.arange(len(sums)) - np.arange(len(sums))[:, None]  # [first, past the last]
    errors = squares - squares[:, None] - (sums - sums[:, None]) ** 2 / counts.clip(1)
    errors[counts < 0] = np.inf
    best = errors[0]
    for _ in range(N_PIECES - 1):
        best = (best[:, None] + errors).min(axis=0)
    return float(best[-1])


def fences(ordered: np.ndarray) -> tuple[float, float]:
    """The limits past which a value is wild. Too few rows to make a group ever lie past one."""
    n_few = min(fewest_rows(len(ordered)) - 1, len(ordered) // 8)
    bulk = ordered.clip(ordered[n_few], ordered[-1 - n_few])
    fence = np.interp(np.log(len(ordered)), np.log([*FENCES]), [*FENCES.values()])
    middle, reach = bulk.mean(), fence * (bulk if bulk[0] < bulk[-1] else ordered).std()
    steps = np.diff(ordered)
    steps = np.sort(steps[steps > 0])
    margin = 4.5 * steps[(len(steps) - 1) // 2] if len(steps) else 0.0  # no rating of 1 to 5 is wild
    low = -_past_any_group(-ordered[::-1], max(reach - middle, margin - bulk[0]))
    return low, _past_any_group(ordered, max(middle + reach, bulk[-1] + margin))


def _past_any_group(ordered: np.ndarray, fence: float) -> float:
    """A tail thins out from the fence onwards. Values that crowd together well beyond it are a group."""
    beyond = ordered[ordered.searchsorted(fence, "right") :]
    if len(beyond) >= max(10, 0.005 * len(ordered)):
        first, inner, last = beyond[[len(beyond) // 10, 4 * len(beyond) // 10, 9 * len(beyond) // 10]]
        if 0 < 2 * (inner - first) < first - fence:
            return float(last + 3 * (inner - first))
    return float(fence)
