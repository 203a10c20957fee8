"""Leaving rows out of the clustering, and filling the gaps of those that stay."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import streamlit as st

from kmeans.analysis.analysis import Analysis
from kmeans.analysis.spec import Spec
from kmeans.analysis.stages import stage
from kmeans.data.leaving import TESTS, Condition, Leaving
from kmeans.errors import InputError
from kmeans.ui.shell import column_edits, controls, current
from kmeans.ui.shell.desk import UPLOAD
from kmeans.ui.shell.text import say
from kmeans.wording import counted, listed


def leave_out(rows: Sequence[int] = (), conditions: Sequence[Condition] = ()) -> None:
    def change(spec: Spec) -> Spec:
        old = spec.leaving
        both = Leaving(
            tuple(sorted({*old.rows, *rows})), tuple(dict.fromkeys([*old.conditions, *conditions]))
        )
        return replace(spec, leaving=both)

    column_edits.change_table(change)


def _put_back(condition: Condition | None) -> None:
    """None stands for the picked rows."""

    def change(spec: Spec) -> Spec:
        others = tuple(each for each in spec.leaving.conditions if each != condition)
        return replace(spec, leaving=Leaving(spec.leaving.rows if condition else (), others))

    column_edits.change_table(change)


def row_choices(analysis: Analysis) -> None:
    if current.dataset_name() != UPLOAD:
        return
    leaving = analysis.spec.leaving
    told: dict[Condition | None, str] = {each: f"rows where {each}" for each in leaving.conditions}
    if leaving.rows:
        told[None] = f"{'rows' if leaving.rows[1:] else 'row'} {listed(row + 1 for row in leaving.rows)}"
    for condition, words in told.items():
        with st.container(horizontal=True, vertical_alignment="center"):
            say(f"Left out: {words}.")
            st.button("Put back", f"back-{hash(condition)}", on_click=partial(_put_back, condition))
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        _gaps(analysis)
        with st.popover("Leave rows out", key="leaving", on_change="rerun") as box:
            if box.open:
                _new_condition(analysis)


@stage()
def _count_gaps(analysis: Analysis) -> int:
    return int(analysis.suggested.frame[list(analysis.features)].isna().to_numpy().sum())


def _gaps(analysis: Analysis) -> None:
    def choose(fill: bool) -> None:
        column_edits.change_table(lambda spec: replace(spec, fill_gaps=fill))

    if n_gaps := _count_gaps(analysis):
        titles = {True: "Fill with the median", False: "Leave those rows unassigned"}
        options = controls.one_of("gaps", titles, analysis.spec.fill_gaps, choose)
        st.radio(counted(n_gaps, "gap"), horizontal=True, **options)


def _new_condition(analysis: Analysis) -> None:
    frame, state = analysis.suggested.frame, st.session_state

    def add() -> None:
        try:
            condition = Condition(state.leave_column, state.leave_test, state.leave_value.strip())
            if condition.test != "missing" and frame[condition.column].dtype.kind in "iuf":
                condition = replace(condition, value=condition.number())
            if not (met := condition.mask(frame)).any():
                raise InputError(f"There is no row where {condition}.")
            if (met | analysis.spec.leaving.mask(frame)).all():
                raise InputError("That would leave no rows.")
        except InputError as error:
            state.leave_error = str(error)
        else:
            leave_out(conditions=[condition])
            state.leaving = False

    with st.form("leave", border=False, width=520):
        with st.container(horizontal=True):
            st.selectbox("Where", list(frame), key="leave_column")
            st.selectbox("Test", list(TESTS), format_func=TESTS.__getitem__, key="leave_test", width=150)
            st.text_input("Value", max_chars=200, key="leave_value", width=120)
        say(state.pop("leave_error", ""), tone="error")
        st.form_submit_button("Leave them out", type="primary", on_click=add)
    say("They stay in the downloads, marked. To pick single rows, see Results, then Rows.", tone="quiet")
