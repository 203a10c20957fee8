"""An exercise worked through by the textbook listing, in exact fractions."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from html import escape
from math import floor, isqrt, log10

import numpy as np

from kmeans.core.textbook import half_steps
from kmeans.exercises.problems import Point, Problem


@dataclass(frozen=True, eq=False)
class WorkedStep:
    kind: str  # "assign" or "update"
    round: int
    centers: np.ndarray  # (k, n_features) of fractions
    labels: np.ndarray
    inertia: Fraction
    squared: np.ndarray  # (n_points, k) distances to `centers`

    @property
    def ties(self) -> list[int]:
        """The points with more than one nearest centre."""
        nearest = self.squared == self.squared.min(axis=1, keepdims=True)
        return np.flatnonzero(nearest.sum(axis=1) > 1).tolist() if self.kind == "assign" else []

    @property
    def empty(self) -> tuple[int, ...]:
        return tuple(cluster for cluster in range(len(self.centers)) if cluster not in self.labels)


def work(problem: Problem) -> list[WorkedStep]:
    X, start = np.array(problem.points, dtype=object), np.array(problem.centers, dtype=object)
    return [
        WorkedStep(kind, index // 2 + 1, centers, labels, inertia, ((X[:, None] - centers) ** 2).sum(axis=2))
        for index, (kind, centers, labels, inertia) in enumerate(half_steps(X, start))
    ]


@dataclass(frozen=True)
class Style:
    """How the working is written."""

    decimals: bool = False  # round what would otherwise be a fraction
    roots: bool = False  # give plain distances beside the squared ones
    places: int = 0  # the most that any of the exercise's own numbers has


EXACT = Style()


def _places(value: Fraction) -> int | None:
    """Where its decimal ends, if it does within what squaring a typed number can need."""
    return next((places for places in range(19) if 10**places % value.denominator == 0), None)


def typed_places(problem: Problem) -> int:
    given = problem.points if problem.labels else problem.points + problem.centers
    return max(_places(value) or 0 for point in given for value in point)


def written(value: Fraction, style: Style = EXACT) -> str:
    """A short decimal if that is exact. Otherwise a fraction, or rounded to three digits or more."""
    places = _places(value)
    if places is None or places > max(4, 2 * style.places + 2 * (not style.decimals)):
        if not style.decimals:
            return str(value)
        places = max(3, style.places + 2, 2 - floor(log10(abs(value))))
    return f"{Decimal(f'{round(value * 10**places)}e-{places}'):f}"


def _root(squared: Fraction, style: Style) -> str:
    scale = 10**30
    root = Fraction(isqrt(squared.numerator * squared.denominator * scale**2), squared.denominator * scale)
    return written(root, replace(style, decimals=True))


def written_point(point: Iterable[Fraction], style: Style = EXACT) -> str:
    parts = [written(value, style) for value in point]
    return parts[0] if len(parts) == 1 else f"({', '.join(parts)})"


def html_table(head: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    """From cells that are already HTML."""
    body = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
    return f"<table><tr>{''.join(f'<th>{cell}</th>' for cell in head)}</tr>{body}</table>"


def start_html(problem: Problem, style: Style = EXACT) -> str:
    points = [
        (escape(name), written_point(p, style)) for name, p in zip(problem.names, problem.points, strict=True)
    ]
    if problem.labels:
        return _means_html(problem, np.array(problem.labels), problem.centers, style)
    centers = [(str(number), written_point(c, style)) for number, c in enumerate(problem.centers, 1)]
    return html_table(["Centre", "Starts at"], centers) + html_table(["Point", "At"], points)


def step_html(problem: Problem, step: WorkedStep, style: Style = EXACT) -> str:
    """The arithmetic of one half-step, and the rules that it needed."""
    if step.kind == "update":
        return _means_html(problem, step.labels, [tuple(center) for center in step.centers], style)
    head = [
        f"to {number}<br><small>at {written_point(c, style)}</small>"
        for number, c in enumerate(step.centers, 1)
    ]
    rows = []
    for name, point, squared, label in zip(
        problem.names, problem.points, step.squared, step.labels, strict=True
    ):
        cells = [written(value, style) for value in squared]
        cells[label] = f"<mark>{cells[label]}</mark>"
        if style.roots:
            cells = [
                f"{cell}<small class=km-root>({_root(value, style)})</small>"
                for cell, value in zip(cells, squared, strict=True)
            ]
        rows.append(
            [f"{escape(name)} <small>= {written_point(point, style)}</small>", *cells, str(label + 1)]
        )
    notes = [
        f"{escape(problem.names[point])} is a tie. It goes to the lowest cluster number, {step.labels[point] + 1}."
        for point in step.ties
    ]
    notes += [f"Cluster {cluster + 1} is empty. Its centre stays put." for cluster in step.empty]
    corner = "Squared distance" + "<small class=km-root>(plain)</small>" * style.roots
    table = html_table([corner, *head, "Joins"], rows)
    return "".join(f"<p role='note'>{note}</p>" for note in notes) + table


def _means_html(problem: Problem, labels: np.ndarray, centers: Iterable[Point], style: Style) -> str:
    rows = []
    for cluster, center in enumerate(centers):
        members = np.flatnonzero(labels == cluster)
        sums = [
            f"({' + '.join(written(problem.points[m][axis], style) for m in members).replace('+ -', '− ')})"
            f" / {len(members)} = {written(value, style)}"
            for axis, value in enumerate(center)
        ]
        names = ", ".join(escape(problem.names[member]) for member in members)
        working = (
            f"<small>{names}</small><br>{'<br>'.join(sums)}" if len(members) else "Empty, so it stays put"
        )
        rows.append([str(cluster + 1), working, f"<mark>{written_point(center, style)}</mark>"])
    return html_table(["Cluster", "Mean of its points", "Centre"], rows)
