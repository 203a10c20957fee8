"""An exercise: a few named points and a start, as people type them."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from kmeans.errors import InputError
from kmeans.exercises.notation import parse_number, read_entries, words_of
from kmeans.wording import counted

MAX_POINTS, MAX_CLUSTERS, MAX_NAME = 30, 8, 24
MAX_POINTS_TEXT, MAX_START_TEXT = 2_000, 500
STARTS = {"points": "Named points", "coordinates": "Coordinates", "labels": "Labels"}

Point = tuple[Fraction, ...]


@dataclass(frozen=True)
class Problem:
    names: tuple[str, ...]
    points: tuple[Point, ...]
    centers: tuple[Point, ...]
    labels: tuple[int, ...] = ()  # where the start was given as groups, whose means are `centers`


@dataclass(frozen=True)
class Typed:
    """An exercise in the words that it was given in."""

    points: str
    start_kind: str
    start: str

    def __str__(self) -> str:
        """As a link holds it. Only the points can take more than one line."""
        return f"{self.start_kind}\n{self.start}\n{self.points}"

    @classmethod
    def from_link(cls, text: str) -> "Typed":
        kind, start, points = text.split("\n", 2)
        if kind not in STARTS or len(points) > MAX_POINTS_TEXT or len(start) > MAX_START_TEXT:
            raise ValueError(text)
        return cls(points, kind, start)


@dataclass(frozen=True)
class Preset:
    title: str
    typed: Typed


_SIXES = "6, 12, 18, 24, 30, 42, 48"
PRESETS = {
    "eight-points": Preset(
        "Eight points, k = 3",
        Typed("A1(2,10) A2(2,5) A3(8,4) B1(5,8) B2(7,5) B3(6,4) C1(1,2) C2(4,9)", "points", "A1, B1, C1"),
    ),
    "labels": Preset(
        "Six points, from labels", Typed("(1,4) (1,3) (0,4) (5,1) (6,2) (4,0)", "labels", "1,2,1,1,1,2")
    ),
    "tie": Preset("A line, with a tie", Typed("2, 4, 10, 12, 3, 20, 30, 11, 25", "coordinates", "2, 4")),
    "stable-1": Preset("Two answers: start 18, 45", Typed(_SIXES, "coordinates", "18, 45")),
    "stable-2": Preset("Two answers: start 15, 40", Typed(_SIXES, "coordinates", "15, 40")),
}


def parse_points(text: str, on_a_line: bool = False) -> tuple[list[str], list[Point]]:
    entries = read_entries(text, on_a_line=on_a_line)
    if not 0 < len(entries) <= MAX_POINTS:
        raise InputError(f"Give between 1 and {MAX_POINTS} points, not {len(entries)}.")
    names = [name or f"P{index}" for index, (name, _) in enumerate(entries, 1)]
    for name, (_, fields) in zip(names, entries, strict=True):
        if not any(fields):
            raise InputError(f"{name[:30]} has no coordinates.")
    points = [tuple(map(parse_number, fields)) for _, fields in entries]
    for name, point in zip(names, points, strict=True):
        if len(name) > MAX_NAME:
            raise InputError(f"The name “{name[:30]}” is longer than {MAX_NAME} letters.")
        if len(point) > 2 or len(point) != len(points[0]):
            first = "" if len(point) > 2 else f", but {names[0]} has {len(points[0])}"
            raise InputError(
                f"{name} has {counted(len(point), 'coordinate')}{first}. Give every point one, or every point two."
            )
        if names.count(name) > 1:
            raise InputError(f"Two points are named {name}.")
    if "k" in names and "j" not in names:
        raise InputError("Is k a point? The start sets the number of clusters, so remove k or rename it.")
    return names, points


def _named_rows(words: list[str], names: list[str]) -> list[int]:
    """A name may have two words, and may go by its last or in the other case, if that fits only one point."""
    rows = []
    while words:
        for size in (2, 1):
            said = " ".join(words[:size])
            loose = [name for name in names if f" {name.lower()}".endswith(f" {said.lower()}")]
            if said in names or len(loose) == 1:
                break
        else:
            raise InputError(f"No point is named {words[0][:30]}. The names are {', '.join(names)}.")
        rows.append(names.index(said if said in names else loose[0]))
        words = words[size:]
    return rows


def parse_problem(points_text: str, start_kind: str, start_text: str) -> Problem:
    names, points = parse_points(points_text)
    words, labels = words_of(start_text), []
    if not words:
        raise InputError("Give a start.")
    if start_kind == "points":
        centers = [points[row] for row in _named_rows(words, names)]
    elif start_kind == "labels":
        if len(words) != len(points):
            raise InputError(f"Give one label for each of the {len(points)} points, not {len(words)}.")
        groups = sorted(set(words), key=lambda word: (len(word), word))
        labels = [groups.index(word) for word in words]
        X = np.array(points, dtype=object)
        centers = [tuple(X[np.array(labels) == group].mean(axis=0)) for group in range(len(groups))]
    elif set(words) <= set(names) and not words[0].isdigit():
        raise InputError(
            f"{words[0]} is a name. Set “Start from” to “{STARTS['points']}”, or give coordinates."
        )
    else:
        _, centers = parse_points(start_text, on_a_line=len(points[0]) == 1)
        if len(centers[0]) != len(points[0]):
            example = "(2, 10) (5, 8)" if len(points[0]) == 2 else "2, 4"
            raise InputError(f"Each centre needs as many coordinates as a point, as in {example}.")
    if len(centers) > (most := min(MAX_CLUSTERS, len(set(points)))):
        raise InputError(f"The start has {len(centers)} centres, and these points allow {most} at most.")
    return Problem(tuple(names), tuple(points), tuple(centers), tuple(labels))
