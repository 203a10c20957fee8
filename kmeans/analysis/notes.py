"""What an analysis assumed and chose, in sentences."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from kmeans.analysis.analysis import Analysis
from kmeans.analysis.sources import settled
from kmeans.analysis.stages import stage
from kmeans.data.checkup import FarValues, Repeated, far_values, imbalances, repeated_columns
from kmeans.data.planning import suggest_per
from kmeans.data.preparing import Prepared
from kmeans.data.reading import Question, Table
from kmeans.data.scaling import SCALINGS
from kmeans.data.transactions import Per
from kmeans.results.rows import row_names
from kmeans.wording import counted, quoted

METHOD_WORDS = {"k-means": "k-means", "mixture": "a mixture", "joined": "joined cells"}
CUT_SHORT = "k-means stopped at its limit of rounds, with a few rows still switching."
MOST_FINDINGS = 3  # of each kind


@stage()
def offered_grouping(analysis: Analysis) -> Per | None:
    return suggest_per(analysis.as_read.frame)


@stage("Checking the columns…")
def findings(analysis: Analysis) -> list[Repeated | FarValues | str]:
    if settled(analysis.source):  # there is nothing to act on
        return []
    prepared = analysis.prepared
    dataset = analysis.dataset
    far = [
        replace(found, names=tuple(row_names(dataset, np.array(found.rows[:4]))))
        for found in far_values(dataset.frame, prepared)[:MOST_FINDINGS]
    ]
    return [*imbalances(prepared), *far, *repeated_columns(prepared)[:MOST_FINDINGS]]


def open_questions(analysis: Analysis) -> list[Question]:
    """One about columns' roles is settled once the user has given them roles, or has chosen the columns."""
    table, spec = analysis.as_read.table, analysis.spec

    def is_settled(question: Question) -> bool:
        decided = spec.per or spec.columns is not None or set(question.columns) <= set(dict(spec.roles))
        return bool(decided) and not any(answer.options for answer in question.answers)

    return [question for question in (table.questions if table else ()) if not is_settled(question)]


def doubts(table: Table | None, questions: Sequence[Question]) -> list[str]:
    """For a reader who has no buttons: each question with its answers."""

    def asked(question: Question) -> str:
        codes = [a.options.encoding if a.options and not question.columns else None for a in question.answers]
        named = len(set(codes)) == len(codes) and all(codes)
        answers = [
            f"{code}: {a.label}" if named else a.label
            for code, a in zip(codes, question.answers, strict=True)
        ]
        return f"{question} ({' / '.join(answers)})"

    return [*map(asked, questions), *(table.warnings if table else ())]


def table_notes(analysis: Analysis) -> list[str]:
    """On reading, grouping and leaving out."""
    leaving = analysis.spec.leaving
    asked = doubts(analysis.as_read.table, open_questions(analysis))
    return [*asked, *analysis.suggested.notes, *([str(leaving)] if leaving else [])]


def unassigned(analysis: Analysis) -> str:
    """How many rows have no cluster for their gaps, if any."""
    prepared = analysis.prepared
    count = len(analysis.suggested.frame) - len(prepared.rows) - len(prepared.left_out)
    cause = (
        "with no measurement at all" if prepared.recipe.fill_gaps else f"with gaps in {quoted(prepared.gaps)}"
    )
    return f"Left unassigned: {counted(count, 'row')} {cause}." if count else ""


def method_note(analysis: Analysis) -> str:
    """Says so where the app has chosen another method than k-means."""
    method = analysis.clustering.method
    if analysis.spec.method or method == "k-means":
        return ""
    return f"Found by {METHOD_WORDS[method]}, which follows these groups better than k-means."


def _filled(prepared: Prepared) -> str:
    if not prepared.n_filled:
        return ""
    names = sorted(prepared.gaps, key=lambda name: -len(prepared.gaps[name]))
    return (
        f"Gaps were filled with a typical value in {counted(prepared.n_filled, 'row')}, in {quoted(names)}."
    )


def _in_brief(found: Sequence[Repeated | FarValues | str]) -> list[str]:
    """The farthest values in full, and other columns that have some by name."""
    far = [each for each in found if isinstance(each, FarValues)]
    others = dict.fromkeys(each.column for each in far if each.column != far[0].column)
    also = f" There are far values in {quoted(others)} too." if others else ""
    return [*(f"{each}{also}" for each in far[:1]), *(str(each) for each in found if each not in far)]


def all_notes(analysis: Analysis) -> list[str]:
    spec, prepared = analysis.spec, analysis.prepared
    per = None if spec.per else offered_grouping(analysis)
    logged = [measure.name for measure in prepared.recipe.measures if measure.treatment == "tail"]
    notes = [
        *table_notes(analysis),
        f"These look like transactions. To cluster one row for each, set per to “{per.column}”."
        if per
        else "",
        f"Clustered on {quoted(prepared.recipe.columns, 12)}. Scaling: {SCALINGS[spec.scaling].lower()}.",
        f"Long tails were shortened by a log in {quoted(logged)}." if logged else "",
        _filled(prepared),
        unassigned(analysis),
        *_in_brief(findings(analysis)),
        "" if spec.k else analysis.recommendation.sentence,
        method_note(analysis),
        CUT_SHORT if analysis.clustering.cut_short else "",
    ]
    return list(filter(None, notes))
