"""Numbered exercises, their printable sheets, and marking."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import permutations

from kmeans.errors import InputError
from kmeans.exercises.notation import parse_number, plain
from kmeans.exercises.problems import Problem
from kmeans.exercises.working import WorkedStep, html_table, work, written, written_point

MAX_NUMBER, MAX_SHEETS = 999_999, 300
NAMES = "ABCDEFGH"

Answer = Sequence[str]  # as typed for one cluster in one round: its points, then its centre's x and y


def homework(number: int) -> Problem:
    """Small integers, no tie and no empty cluster. Centres move in 2 or 3 rounds, and one more confirms it."""
    rng = random.Random(number)  # Python promises that `random()` repeats in every version

    def below(limit: int) -> int:
        return int(rng.random() * limit)

    k = 2 + below(2)
    while True:
        points = tuple((Fraction(below(10)), Fraction(below(10))) for _ in NAMES[: 5 + k])
        centers = tuple(points[row] for row in sorted(below(len(points)) for _ in range(k)))
        if len(set(points)) == len(points) and len(set(centers)) == k:
            problem = Problem(tuple(NAMES[: len(points)]), points, centers)
            steps = work(problem)
            if 3 <= steps[-1].round <= 4 and not any(step.ties or step.empty for step in steps):
                return problem


def task_text(problem: Problem) -> str:
    starts = [problem.names[problem.points.index(center)] for center in problem.centers]
    return (
        f"Run k-means with k = {len(starts)}, starting from {', '.join(starts[:-1])} and {starts[-1]}. "
        "In each round, list each cluster's points and its new centre, in fractions or to two decimals. "
        "Stop after a round in which no point switches."
    )


@dataclass(frozen=True)
class Mark:
    outcome: str  # "right", "wrong", "unfinished" within a round, or "go on" to the next
    message: str


def mark(problem: Problem, rounds: Sequence[Sequence[Answer]]) -> Mark:
    """Name the first wrong step without giving its answer away. Clusters may come in any order."""
    steps = work(problem)
    truth = [*steps[1::2], steps[-1]]
    for number, answers in enumerate(rounds, 1):
        step = truth[min(number, len(truth)) - 1]
        if not any(cell.strip() for answer in answers for cell in answer):
            if number > len(truth):
                continue
            return Mark("unfinished", f"{'Right so far. ' if number > 1 else ''}Fill in round {number}.")
        try:
            fault = _fault(problem, step, answers, centers_needed=number < len(truth))
        except InputError as error:
            return Mark("wrong", f"Round {number}: {error}")
        if fault:
            return Mark(fault.outcome, f"Round {number}, {fault.message}")
    if len(rounds) < len(truth):
        return Mark("go on", f"Right so far. Go on with round {len(rounds) + 1}.")
    return Mark("right", f"All correct. The final inertia is {written(steps[-1].inertia)}.")


def _fault(
    problem: Problem, step: WorkedStep, answers: Sequence[Answer], centers_needed: bool
) -> Mark | None:
    groups = [
        [letter for letter in plain(answer[0]).upper().replace("AND", "") if letter.isalnum()]
        for answer in answers
    ]
    named = [name for group in groups for name in group]
    for name in dict.fromkeys([*named, *problem.names]):
        if name not in problem.names:
            raise InputError(f"there is no point {name}.")
        if named.count(name) != 1:
            raise InputError(f"{name} is in {'more than one' if name in named else 'no'} cluster.")
    cluster_of = dict(zip(problem.names, step.labels, strict=True))

    def misplaced(order: tuple[int, ...]) -> list[str]:
        return [
            name
            for group, cluster in zip(groups, order, strict=True)
            for name in group
            if cluster_of[name] != cluster
        ]

    order = min(permutations(range(len(groups))), key=lambda order: len(misplaced(order)))
    if wrong := misplaced(order):
        return Mark(
            "wrong", f"assign: {min(wrong)} is in the wrong cluster. Check its distance to each centre."
        )
    for group, cluster, answer in zip(groups, order, answers, strict=True):
        for axis, typed, value in zip("xy", answer[1:], step.centers[cluster], strict=True):
            if not typed.strip():
                if centers_needed:
                    return Mark("unfinished", f"assign is right. Now give the centre of {', '.join(group)}.")
            elif (miss := abs(parse_number(typed) - value)) > Fraction(1, 200):  # beyond rounding
                why = (
                    "is close: round to two decimals, or give a fraction"
                    if miss < 0.1
                    else "is not their mean"
                )
                return Mark("wrong", f"update: the {axis} of the centre of {', '.join(group)} {why}.")
    return None


_PRINT_STYLE = """
body { font: 12pt/1.4 system-ui, sans-serif; max-width: 17cm; margin: 1.5cm auto }
section { break-inside: avoid; margin-bottom: 1cm } .sheet { break-after: page }
table { border-collapse: collapse; width: 100%; margin: 3mm 0 } td, th { border: 1px solid #888; padding: 1.5mm 3mm }
th { text-align: left } svg { display: block; width: 6.5cm; margin: auto; font-size: 5px }
.key table { font-size: 10pt } .key :is(td, th) { padding: 1.5mm 2mm } .key span { white-space: nowrap }
@media print { body { margin: 0 auto } .sheet { margin: 0 } }
"""


def sheets_html(numbers: Iterable[int]) -> str:
    """One printed page for each student, with no answers."""
    pages = []
    for number in numbers:
        problem = homework(number)
        blanks = [[str(n), "<br>" * len(problem.centers), ""] for n in range(1, 5)]
        pages.append(
            f"<section class=sheet><h1>k-means homework {number}</h1><p>Name: {'_' * 40}</p>"
            f"<p>{task_text(problem)} You may not need every round.</p>"
            f"<p>To check your work in K-Means Lab, open By hand, then Homework, and type {number}.</p>"
            f"{html_table(problem.names, [map(written_point, problem.points)])}{_grid(problem)}"
            f"{html_table(['Round', 'Points in each cluster', 'New centres'], blanks)}</section>"
        )
    return _document("k-means homework", pages)


def key_html(numbers: Iterable[int]) -> str:
    pages = []
    for number in numbers:
        problem, rows = homework(number), []
        steps = work(problem)
        for step in [*steps[1::2], steps[-1]]:
            clusters = [
                f"{' '.join(n for n, label in zip(problem.names, step.labels, strict=True) if label == cluster)}"
                f" <span>→ {written_point(center)}</span>"
                for cluster, center in enumerate(step.centers)
            ]
            rows.append([str(step.round), *clusters, written(step.inertia)])
        head = ["Round", *(f"Cluster {n}" for n in range(1, len(problem.centers) + 1)), "Inertia"]
        pages.append(
            f"<section class=key><h2>Key to homework {number}</h2>{html_table(head, rows)}</section>"
        )
    return _document("k-means homework: key", pages)


def _grid(problem: Problem) -> str:
    marks = [
        f"<path d='M{10 * n} 0V90M0 {10 * n}H90' stroke='#bbb' stroke-width='.3'/>"
        f"<text x='{10 * n - 1.4}' y='98'>{n}</text><text x='-8' y='{92 - 10 * n}'>{n}</text>"
        for n in range(10)
    ]
    for name, (x, y) in zip(problem.names, problem.points, strict=True):
        marks.append(
            f"<circle cx='{10 * x}' cy='{90 - 10 * y}' r='1.6'/><text x='{10 * x + 2}' y='{88 - 10 * y}'>{name}</text>"
        )
    return (
        f"<svg viewBox='-10 -8 108 108' role='img' aria-label='The points on a grid'>{''.join(marks)}</svg>"
    )


def _document(title: str, sections: list[str]) -> str:
    head = f"<meta charset=utf-8><title>{title}</title><style>{_PRINT_STYLE}</style>"
    return f"<!doctype html><html lang=en>{head}<body>{''.join(sections)}</body></html>"
