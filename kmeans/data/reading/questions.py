"""What only the user can settle, each with the answers that settle it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from kmeans.data.reading.codes import Codes
from kmeans.data.reading.options import ReadOptions
from kmeans.data.roles import Column, Holds, Role
from kmeans.wording import isolated, listed, quoted


@dataclass(frozen=True)
class Answer:
    label: str  # may quote the file: escape it
    options: ReadOptions | None = None  # read the file again with these
    role: Role | None = None  # give this to the question's columns


@dataclass(frozen=True)
class Question:
    text: str
    columns: tuple[str, ...]
    answers: tuple[Answer, ...]

    def __str__(self) -> str:
        return self.text


def about_encoding(readings: Mapping[str, str], options: ReadOptions) -> list[Question]:
    answers = tuple(
        Answer(isolated(words), replace(options, encoding=name)) for name, words in readings.items()
    )
    text = "The file is not Unicode, so its letters may be wrong. Which encoding reads right?"
    return [Question(text, (), answers)] if len(answers) > 1 else []


def about_columns(
    text: str, names: Iterable[str], options: ReadOptions, answers: Mapping[str, Mapping[str, Any]]
) -> list[Question]:
    """A question whose answers each change the columns alike. Their names go where the text has {}."""
    if not (names := tuple(names)):
        return []
    made = (
        Answer(label, options.with_columns(dict.fromkeys(names, fields))) for label, fields in answers.items()
    )
    return [Question(text.format(quoted(names)), names, tuple(made))]


def about_codes(
    columns: Sequence[Column], codes: Mapping[str, Codes], zeros: Sequence[str], options: ReadOptions
) -> list[Question]:
    """Among IDs or classes, a code is one more label and does no harm."""
    labels = {
        column.name
        for column in columns
        if column.holds in (Holds.IDS, Holds.CLASSES) and not column.doubtful
    }
    far = {name: found.doubtful for name, found in codes.items() if found.doubtful and name not in labels}
    questions = []
    nought: dict[str, tuple[float, ...]] = dict.fromkeys(zeros, (0.0,))
    for doubts in [each for each in (far, nought) if each]:
        sure = {name: codes[name].sure if name in codes else () for name in doubts}
        missing = options.with_columns({name: {"missing": sure[name] + doubts[name]} for name in doubts})
        real = options.with_columns({name: {"missing": sure[name]} for name in doubts})
        values = sorted({code for found in doubts.values() for code in found})
        verb = "Do" if len(values) > 1 else "Does"
        text = f"{verb} {listed(f'{code:.12g}' for code in values)} stand for a missing value in {quoted(doubts)}?"
        if doubts is far and any(column.doubtful and column.name in doubts for column in columns):
            text += f" Until you say, {'it is' if len(doubts) == 1 else 'they are'} not clustered."
        questions.append(Question(text, tuple(doubts), (Answer("Missing", missing), Answer("Real", real))))
    return questions


def about_roles(columns: Sequence[Column]) -> list[Question]:
    doubts = {
        Holds.IDS: ("may be an ID or a rank", Answer("Leave out", role=Role.IGNORED)),
        Holds.CLASSES: ("may be codes for classes", Answer("Describe the clusters", role=Role.CATEGORY)),
        Holds.OTHER: ("may differ only by rounding", Answer("Leave out", role=Role.IGNORED)),
    }
    return [
        Question(
            f"{quoted(names)} {doubt}. Cluster on {'it' if len(names) == 1 else 'them'} all the same?",
            names,
            (answer, Answer("Cluster", role=Role.FEATURE)),
        )
        for holds, (doubt, answer) in doubts.items()
        if (names := tuple(column.name for column in columns if column.doubtful and column.holds is holds))
    ]
