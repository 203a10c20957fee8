"""What the user should settle or know before trusting the clusters, each with one click to act on it."""

from collections.abc import Callable, Mapping
from functools import partial

import streamlit as st

from kmeans.analysis import notes
from kmeans.analysis.analysis import Analysis
from kmeans.data.checkup import FarValues
from kmeans.data.reading import Answer, Question
from kmeans.data.transactions import Per
from kmeans.errors import InputError
from kmeans.ui.shell import column_edits, current, intake, settings
from kmeans.ui.shell.desk import UPLOAD
from kmeans.ui.shell.text import say, verbatim
from kmeans.ui.views.leaving import leave_out
from kmeans.wording import counted, quoted

Asked = tuple[str, Mapping[str, Callable[[], None]]]  # a question, and what each answer does

MUCH = 0.1  # of the rows, whose loss is a warning


def _ask(asked: list[Asked]) -> None:
    if not asked:
        return
    with st.container(key="questions"):
        for text, answers in asked:
            with st.container(horizontal=True, vertical_alignment="center"):
                say(text)
                for label, act in answers.items():
                    # By its words, so that a second click cannot answer the question that takes this one's place.
                    st.button(verbatim(label), f"answer-{hash((text, label))}", on_click=act)


def questions(analysis: Analysis) -> None:
    of_reading: list[Asked] = [
        (str(question), {answer.label: partial(_answer, question, answer) for answer in question.answers})
        for question in notes.open_questions(analysis)
    ]
    _ask([*of_reading, *_of_grouping(analysis)])


def _answer(question: Question, answer: Answer) -> None:
    if answer.options:
        intake.read_again(answer.options)
    if answer.role:
        column_edits.set_role(question.columns, answer.role)


def offer_grouping(analysis: Analysis) -> None:
    _ask(_of_grouping(analysis))


def _of_grouping(analysis: Analysis) -> list[Asked]:
    if current.dataset_name() != UPLOAD or analysis.spec.per or not (per := notes.offered_grouping(analysis)):
        return []
    text = f"These look like transactions, since {quoted([per.column])} repeats."
    return [(text, {"Make one row for each": partial(group_by, per)})]


def group_by(per: Per | None) -> None:
    column_edits.change_table(lambda spec: spec.grouped(per))
    settings.change(k=None)


def check_up(analysis: Analysis) -> None:
    table = analysis.as_read.table
    say(*table.warnings if table else (), tone="warning")
    try:
        prepared = analysis.prepared
    except InputError as error:  # the table of columns below is what the user needs to mend it
        say(str(error), tone="error")
        return
    n_rows, n_filled = len(analysis.suggested.frame), prepared.n_filled
    if n_filled or len(prepared.rows) < n_rows:
        filled = f", {n_filled:,} with filled and flagged gaps" if n_filled else ""
        lost = n_rows - len(prepared.rows) - len(prepared.left_out)
        sentence = (
            f"{counted(len(prepared.rows), 'row')} will be clustered{filled}. {notes.unassigned(analysis)}"
        )
        say(sentence, tone="warning" if lost > MUCH * n_rows else "quiet")


def findings(analysis: Analysis) -> None:
    try:
        found = notes.findings(analysis)
    except InputError:
        return
    say(*(finding for finding in found if isinstance(finding, str)), tone="warning")
    box = st.container(key="findings", gap="xxsmall")
    for finding in (finding for finding in found if not isinstance(finding, str)):
        with box.container(horizontal=True, wrap=False, vertical_alignment="center"):
            say(str(finding), tone="quiet")
            if isinstance(finding, FarValues) and current.dataset_name() == UPLOAD:
                label, key = (
                    f"Leave out {counted(len(finding.rows), 'row')}",
                    f"far-{hash(finding.condition)}",
                )
                st.button(
                    label, key, on_click=partial(leave_out, conditions=(finding.condition,)), type="tertiary"
                )
