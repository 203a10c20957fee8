"""The mixture and joined cells, as runs for the player."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from kmeans.charts.frames import Blend, Border, Curve, Frame, Reel, reel
from kmeans.charts.plane import Plane
from kmeans.charts.style import color
from kmeans.core.checks import as_points
from kmeans.core.fitting import nearest_centers
from kmeans.core.tracing import trace
from kmeans.methods.grouping import Joining
from kmeans.methods.joined import ROUNDS
from kmeans.methods.mixture import MixtureStep
from kmeans.wording import apart, counted, number

MOST_ROUNDS, MOST_JOINS = 18, 90  # that get frames of their own
SLOW_JOINS, QUICK = 5, 0.25  # the last joins take a whole step's time, and the others this share of it


def _thinned(count: int, most: int) -> np.ndarray:
    """Up to `most` of 1 to `count`: every one at first, then ever fewer, and always the last."""
    if count <= most:
        return np.arange(1, count + 1)
    return np.arange(most) + np.geomspace(1, count - most + 1, most).round().astype(int)


def _telling_rounds(likelihoods: np.ndarray) -> list[int]:
    """The first few, then rounds that lie evenly along the curve, so that a late turn is not skipped."""
    count = len(likelihoods)
    if count <= MOST_ROUNDS:
        return list(range(count))
    way = np.cumsum(np.abs(np.diff(likelihoods)) / (np.ptp(likelihoods) or 1) + 1 / count)
    later = 1 + way.searchsorted(np.linspace(way[2], way[-1], MOST_ROUNDS - 3))
    return sorted({0, 1, 2, *later.clip(max=count - 1).tolist()})


def mixture_reel(plane: Plane, X: np.ndarray, steps: Sequence[MixtureStep]) -> Reel:
    numbers = _telling_rounds(np.array([step.log_likelihood for step in steps]))
    shown, drawn, k = [steps[n] for n in numbers], as_points(X[plane.rows]), len(steps[0].means)
    opening = f"Start: {counted(k, 'round bell')}, on the centres that k-means found."
    frames = [Frame("start", 0, None, opening)]
    for place, (round_, step) in enumerate(zip(numbers, shown, strict=True)):
        if place:
            how = "moves to its weighted mean" if step.kind == "soft" else "moves, stretches and turns"
            change = "{} → {}".format(*apart(shown[place - 1].log_likelihood, step.log_likelihood))
            caption = f"Round {round_}, update: each bell {how}; log-likelihood {change}."
            frames.append(Frame("update", place, None, caption, point=(round_, step.log_likelihood)))
        following = numbers[place + 1] if place + 1 < len(numbers) else round_ + 1
        caption = (
            f"Round {following}, share: each point is shared among the bells, by how likely each makes it."
        )
        frames.append(
            Frame("assign", place + 1, None, caption, name="Share", point=(round_, step.log_likelihood))
        )
    shares = [step.rule.responsibilities(drawn) for step in shown]
    film = reel(
        plane, [step.means for step in shown], np.array([each.argmax(axis=1) for each in shares]), frames
    )
    likelihoods = [step.log_likelihood for step in shown]
    room = 0.08 * (np.ptp(likelihoods) or 1)
    curve = Curve(
        "Log-likelihood",
        "Round",
        (0, max(2, numbers[-1])),
        (min(likelihoods) - room, max(likelihoods) + room),
    )
    bells = plane.rounded(np.array([_bell_shapes(plane, step.covariances) for step in shown]))
    film = replace(
        film, cells=(), bells=bells, blends=[*map(_blend, shares)], curves=(curve,), title="Mixture"
    )
    return film.with_ending("Finished: each point goes to its likeliest bell.")


def _bell_shapes(plane: Plane, covariances: np.ndarray) -> np.ndarray:
    """(k, 4) the matrices that turn a circle into each bell's outline, one deviation out."""
    diagonal = covariances.shape[2] == 1
    flat = plane.basis.T @ (covariances * plane.basis if diagonal else covariances @ plane.basis)
    variances, vectors = np.linalg.eigh(flat)
    deviations = np.sqrt(variances.clip(variances[:, 1:] * 1e-3))  # on a line, a bell still has some height
    return (vectors * deviations[:, None] @ vectors.transpose(0, 2, 1)).reshape(-1, 4)


def _blend(shares: np.ndarray) -> Blend:
    inks = np.array([list(bytes.fromhex(color(cluster)[1:])) for cluster in range(shares.shape[1])])
    mixed, picks = np.unique((shares @ inks / 6).round().astype(np.uint8) * 6, axis=0, return_inverse=True)
    return Blend([f"#{ink.tobytes().hex()}" for ink in mixed], picks)


def joined_reel(plane: Plane, X: np.ndarray, joining: Joining) -> Reel:
    n_cells, drawn = len(joining.start), as_points(X[plane.rows])
    steps = trace(X[joining.rows], n_cells, joining.start, max_iter=ROUNDS).steps
    centers = [*(step.centers for step in steps[:-2] if step.kind != "assign"), joining.centers]
    frames = [Frame("start", 0, None, f"Start: {n_cells} centres, far more than there are groups.")]
    for step in steps[1:]:
        what = (
            "each point joins its nearest centre"
            if step.kind == "assign"
            else "each centre moves to its mean"
        )
        caption = f"Round {step.round}, {step.kind}: {what}; inertia {number(step.inertia)}."
        frames.append(
            Frame(step.kind, step.round, step.inertia, caption, pace=1 if step.round == 1 else 2 * QUICK)
        )
    frames[-1] = replace(
        frames[-1], caption=f"k-means has cut the points into {n_cells} small cells.", pace=1.5
    )
    film = reel(plane, centers, np.array([nearest_centers(drawn, place) for place in centers]), frames)
    joins = _join_frames(joining, frames[-1].round)
    tallest = max((frame.point[1] for frame in joins if frame.point), default=0)
    curve = Curve("Crowding at the border", "Joins", (0, max(2, len(joining.joins))), (0, 1.1 * tallest or 1))
    borders = _borders(film.places[-1], film.cells[-1]) if film.cells else ()
    film = replace(film, frames=[*frames, *joins], curves=(*film.curves, curve), borders=borders, dots=True)
    ending = f"Finished: {counted(joining.grouping.k, 'group')}, parted where the points thin out."
    return replace(film, title="Joined cells").with_ending(ending)


def _join_frames(joining: Joining, round_: int) -> list[Frame]:
    n_joins, n_cells, k = len(joining.joins), len(joining.centers), joining.grouping.k
    # A group keeps its colour as it grows, and those that are left have their clusters' colours.
    tints = np.arange(n_cells) + k
    tints[joining.groups_after(n_joins)] = joining.grouping.rule.assign(joining.centers)
    frames = []
    for done in (n_joins + 1 - _thinned(n_joins, MOST_JOINS))[::-1].tolist():
        caption = f"Join {done}: the most crowded border dissolves; {counted(n_cells - done, 'group')} left."
        pace, point = 1 if n_joins - done < SLOW_JOINS else QUICK, (done, float(joining.strengths[done - 1]))
        groups = tints[joining.groups_after(done)]
        frames.append(
            Frame("join", round_, None, caption, name="Join", point=point, curve=1, groups=groups, pace=pace)
        )
    return frames


def _borders(centers: np.ndarray, regions: Sequence[np.ndarray]) -> list[Border]:
    """Each side of a region, with the cell beyond it: the other centre that is nearest to its middle."""
    borders = []
    for cell, corners in enumerate(regions):
        for ends in np.stack([corners, np.roll(corners, 1, axis=0)], axis=1):
            gaps = np.square(centers - ends.mean(axis=0)).sum(axis=1)
            own, gaps[cell] = gaps[cell], np.inf
            if cell < (other := int(gaps.argmin())) and gaps[other] <= own * 1.01:
                borders.append(Border((cell, other), ends))
    return borders
