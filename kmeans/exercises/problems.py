"""An exercise: a few named points and a start, as people type them."""

import re
import unicodedata
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from kmeans.errors import InputError

MAX_POINTS, MAX_CLUSTERS = 30, 8
STARTS = {"points": "Named points", "coordinates": "Coordinates", "labels": "Labels"}

Point = tuple[Fraction, ...]
Entry = tuple[str, list[str]]  # a point as typed: its name, if any, and its coordinates

_NUMBER = re.compile(r"[+-]?(\d{1,9}([.,]\d{0,9})?|[.,]\d{1,9})(/\d{1,6})?")


@dataclass(frozen=True)
class Problem:
    names: tuple[str, ...]
    points: tuple[Point, ...]
    centers: tuple[Point, ...]
    labels: tuple[int, ...] = ()  # where the start was given as groups, whose means are `centers`


@dataclass(frozen=True)
class Preset:
    title: str
    points: str
    start_kind: str
    start: str


PRESETS = {
    "eight-points": Preset(
        "Eight points, k = 3",
        "A1(2,10) A2(2,5) A3(8,4) B1(5,8) B2(7,5) B3(6,4) C1(1,2) C2(4,9)",
        "points",
        "A1, B1, C1",
    ),
    "labels": Preset(
        "Six points, from labels", "(1,4) (1,3) (0,4) (5,1) (6,2) (4,0)", "labels", "1,2,1,1,1,2"
    ),
    "tie": Preset("A line, with a tie", "2, 4, 10, 12, 3, 20, 30, 11, 25", "coordinates", "2, 4"),
    "stable-1": Preset("Two answers: start 18, 45", "6, 12, 18, 24, 30, 42, 48", "coordinates", "18, 45"),
    "stable-2": Preset("Two answers: start 15, 40", "6, 12, 18, 24, 30, 42, 48", "coordinates", "15, 40"),
}


def plain(text: str) -> str:
    """Any keyboard's digits, brackets, marks and minus signs as ASCII."""
    text = unicodedata.normalize("NFKC", text).translate(str.maketrans("−–٫،؛⁄[]{}", "--.,;/()()"))
    return re.sub(r"\s*/\s*", "/", re.sub(r"\d", lambda digit: str(int(digit[0])), text)).strip()


def parse_number(text: str) -> Fraction:
    """3.5, 3,5 or 7/2."""
    word = plain(text)
    top, _, bottom = word.replace(",", ".").partition("/")
    if not _NUMBER.fullmatch(word) or int(bottom or 1) == 0:
        raise InputError(
            f"“{text.strip()[:30]}” is not a number such as 3, 3.5 or 7/2 (nine digits at most)."
        )
    return Fraction(top) / int(bottom or 1)


def _fields(text: str) -> list[str]:
    """A comma parts numbers, unless something else already does: then it is a decimal mark."""
    text = text.strip(" ,;\t")
    if "\t" in text:
        return [field.strip() for field in text.split("\t") if field.strip()]
    others = re.split(r"\s*;\s*|,?\s+,?\s*", text)
    numbers = [field for field in others if re.match(r"[-+.\d]", field)]
    if len(numbers) > 1 and not any(re.search(r",.*[,.]|\..*,", field) for field in others):
        return others
    return re.split(r"[,;\s]+", text)


def _bracketed(text: str) -> list[Entry]:
    """A(2, 10) B(5, 8), or a list of lists."""
    pattern = r"([^\s,;()=:]*)[ \t=:]*\(([^()]*)\)"
    text = re.sub(r"(?s)^\((?=\s*\()(.*)\)$", r"\1", text)
    if stray := re.sub(pattern, "", text).strip(" ,;.\t\r\n"):
        raise InputError(f"“{stray[:30]}” is not a point such as A(2, 10).")
    return [(name, _fields(inside)) for name, inside in re.findall(pattern, text)]


def _one_line(text: str, on_a_line: bool) -> list[Entry]:
    """A=2, B=4; or 1,2 3,4 as points in the plane; or single values."""
    if "=" in text:
        _, *parts = re.split(r"([^\s,;=]+)\s*=", text)
        return [(name, _fields(value)) for name, value in zip(parts[::2], parts[1::2], strict=True)]
    pairs = [word.split(",") for word in re.split(r"[;\s]+", text)]
    if not on_a_line and len(pairs) > 1 and all(len(pair) == 2 and all(pair) for pair in pairs):
        return [("", pair) for pair in pairs]
    fields = _fields(text)
    return [("", [field]) for field in fields] if _NUMBER.fullmatch(fields[0]) else [_entry(fields)]


def _entry(fields: list[str]) -> Entry:
    named = len(fields) > 2 or (len(fields) == 2 and not _NUMBER.fullmatch(fields[0]))
    return (fields[0], fields[1:]) if named else ("", fields)


def parse_points(text: str, on_a_line: bool = False) -> tuple[list[str], list[Point]]:
    """Points in brackets; or a point to a line, as from a spreadsheet; or all on one line."""
    text = plain(text)
    if "(" in text:
        entries = _bracketed(text)
    elif len(text.splitlines()) == 1:
        entries = _one_line(text, on_a_line)
    else:
        lines = [_fields(re.sub("[=:]", " ", line)) for line in text.splitlines() if line.strip()]
        has_header = bool(lines) and not any(_NUMBER.fullmatch(field) for field in lines[0])
        entries = [_entry(fields) for fields in lines[has_header:]]
    if not 0 < len(entries) <= MAX_POINTS:
        raise InputError(f"Give between 1 and {MAX_POINTS} points, not {len(entries)}.")
    names = [name[:12] or f"P{index}" for index, (name, _) in enumerate(entries, 1)]
    points = [tuple(map(parse_number, fields)) for _, fields in entries]
    for name, point in zip(names, points, strict=True):
        if len(point) > 2 or len(point) != len(points[0]):
            raise InputError(
                f"{name} has {len(point)} coordinates. Give every point one, or every point two."
            )
        if names.count(name) > 1:
            raise InputError(f"Two points are named {name}.")
    return names, points


def parse_problem(points_text: str, start_kind: str, start_text: str) -> Problem:
    names, points = parse_points(points_text)
    words, labels = re.findall(r"[^\s,;]+", plain(start_text)), []
    if not words:
        raise InputError("Give a start.")
    if start_kind == "points":
        by_name = dict(zip(map(str.lower, names), points, strict=True)) | dict(
            zip(names, points, strict=True)
        )
        if unknown := [word for word in words if word not in by_name and word.lower() not in by_name]:
            raise InputError(f"No point is named {unknown[0][:30]}. The names are {', '.join(names)}.")
        centers = [by_name.get(word) or by_name[word.lower()] for word in words]
    elif start_kind == "labels":
        if len(words) != len(points):
            raise InputError(f"Give one label for each of the {len(points)} points, not {len(words)}.")
        groups = sorted(set(words), key=lambda word: (len(word), word))
        labels = [groups.index(word) for word in words]
        X = np.array(points, dtype=object)
        centers = [tuple(X[np.array(labels) == group].mean(axis=0)) for group in range(len(groups))]
    else:
        _, centers = parse_points(start_text, on_a_line=len(points[0]) == 1)
        if len(centers[0]) != len(points[0]):
            example = "(2, 10) (5, 8)" if len(points[0]) == 2 else "2, 4"
            raise InputError(f"Each centre needs as many coordinates as a point, as in {example}.")
    if len(centers) > (most := min(MAX_CLUSTERS, len(set(points)))):
        raise InputError(f"The start has {len(centers)} centres, and these points allow {most} at most.")
    return Problem(tuple(names), tuple(points), tuple(centers), tuple(labels))
