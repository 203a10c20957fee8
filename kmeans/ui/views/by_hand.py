"""The By hand page: a worked exercise, homework for a student, and sheets for a lecturer."""

from functools import partial

import pandas as pd
import streamlit as st

from kmeans.exercises import homework
from kmeans.exercises.problems import MAX_POINTS, PRESETS, STARTS, Problem, parse_problem
from kmeans.exercises.working import written_point
from kmeans.lessons.pictures import problem_picture, worked_show
from kmeans.ui.shell import components, controls, downloads, settings
from kmeans.ui.shell.desk import desk
from kmeans.ui.shell.text import say, table

_FIELDS = {"Cluster {}: points": "A, C", "Centre {}: x": "7/2", "Centre {}: y": "3.67"}


def worked_example() -> None:
    with st.sidebar:
        controls.select("exercise", "Exercise", {name: preset.title for name, preset in PRESETS.items()})
        name = settings.get("exercise")
        preset = PRESETS[name]
        label = f"Up to {MAX_POINTS} points, as A(2, 10) or pasted cells"
        points = st.text_area(
            label, height=150, max_chars=2_000, **controls.typed(f"points-{name}", preset.points)
        )
        typed, field = desk().pages.typed, f"kind-{name}"
        kind = typed[field] if typed.get(field) in STARTS else preset.start_kind
        st.selectbox("Start from", **controls.one_of(field, STARTS, kind, partial(typed.__setitem__, field)))
        start = st.text_input("Start", max_chars=500, **controls.typed(f"start-{name}", preset.start))
        decimals = controls.toggle("decimals", "Decimals, not fractions")
    components.player("worked", worked_show(parse_problem(points, kind, start), decimals))


def do_homework() -> None:
    number = settings.get("homework")
    problem = homework.homework(number)
    left, right = st.columns([2, 3], gap="medium")
    with left:
        controls.number("homework", "Homework number, from your sheet", on_change=_choose_homework)
        say(homework.task_text(problem))
        components.chart("homework-points", problem_picture(problem), "The points", 300)
        table(pd.DataFrame([map(written_point, problem.points)], columns=list(problem.names)))

    with right:
        _answer_sheet(number, problem)


def _first_sheet() -> int:
    return settings.get("first", settings.get("homework"))


def _choose_homework(number: int) -> None:
    settings.change(homework=number, first=_first_sheet())


def _answer_sheet(number: int, problem: Problem) -> None:
    """Not a form, whose unsent answers would be lost on leaving the page."""
    state, clusters, answers = st.session_state, range(1, len(problem.centers) + 1), desk().pages.typed

    def field_name(round_: int, cluster: int, field: int) -> str:
        return f"homework-{number}-{round_}-{cluster}-{field}"

    def typed(n_rounds: int) -> list[list[list[str]]]:
        return [
            [[answers.get(field_name(r + 1, c, f), "") for f in range(len(_FIELDS))] for c in clusters]
            for r in range(n_rounds)
        ]

    if state.get("check") or state.get("answers_seen") != (
        number,
        id(answers),
    ):  # or they have just come back
        state.answers_seen = number, id(answers)
        n_rounds = 1
        while homework.mark(problem, typed(n_rounds)).outcome == "go on":  # a right round opens the next
            n_rounds += 1
        if n_rounds > 1 or state.get("check"):
            state[f"checked-{number}"] = typed(n_rounds)

    checked = state.get(f"checked-{number}", [])
    last = len(checked) or 1
    for round_ in range(1, last + 1):
        with st.expander(f"Round {round_}" + (": right" if round_ < last else ""), round_ == last):
            for cluster in clusters:
                line = st.container(horizontal=True, wrap=False, vertical_alignment="bottom")
                for field, (label, example) in enumerate(_FIELDS.items()):
                    line.text_input(
                        label.format(cluster),
                        max_chars=40,
                        placeholder=f"such as {example}" if cluster == round_ == 1 else None,
                        **controls.typed(field_name(round_, cluster, field)),
                    )
    st.button("Check", key="check", type="primary")
    if checked == typed(last):
        mark = homework.mark(problem, checked)
        say(mark.message, tone={"right": "good", "wrong": "error"}.get(mark.outcome, "info"))


def class_sheets() -> None:
    first = _first_sheet()
    with st.container(horizontal=True):
        controls.number("first", "First homework number", first, width=200)
        controls.number("students", "Students", width=200)
    numbers = range(first, min(first + settings.get("students"), homework.MAX_NUMBER + 1))
    say(f"Homework {numbers[0]} to {numbers[-1]}: a different page for each student", tone="heading")
    say(
        "Open a file and print it. Students type their sheet's number on the Homework tab to check their work."
    )
    with st.container(horizontal=True):
        for label, write in (("Sheets", homework.sheets_html), ("Key", homework.key_html)):
            downloads.button(label, partial(write, numbers), f"homework-{label.lower()}.html", "text/html")
    problem = homework.homework(first)
    with st.container(border=True, width=620):
        say(f"Sheet {first}. {homework.task_text(problem)}")
        components.chart("sheet-points", problem_picture(problem), "The first sheet's points", 300)
