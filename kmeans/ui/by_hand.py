"""The By hand page: a worked exercise, homework for a student, and sheets for a lecturer."""

from functools import partial

import pandas as pd
import streamlit as st

from kmeans.exercises import homework
from kmeans.exercises.problems import MAX_POINTS, PRESETS, STARTS, Problem, parse_problem
from kmeans.exercises.working import written_point
from kmeans.lessons.pictures import problem_picture, worked_show
from kmeans.ui import components, controls, downloads, settings
from kmeans.ui.text import say, table

_FIELDS = {"Cluster {}: points": "A, C", "Centre {}: x": "7/2", "Centre {}: y": "3.67"}


def worked_example() -> None:
    with st.sidebar:
        controls.select("exercise", "Exercise", {name: preset.title for name, preset in PRESETS.items()})
        name = settings.get("exercise")
        preset = PRESETS[name]
        label = f"Up to {MAX_POINTS} points, as A(2, 10) or pasted cells"
        points = st.text_area(label, preset.points, 150, 2_000, key=f"points-{name}", persist_state="session")
        index = list(STARTS).index(preset.start_kind)
        kind = st.selectbox(
            "Start from", STARTS, index, STARTS.__getitem__, key=f"kind-{name}", persist_state="session"
        )
        start = st.text_input("Start", preset.start, 500, key=f"start-{name}", persist_state="session")
        decimals = st.toggle("Decimals, not fractions", key="decimals", persist_state="session")
    components.player("worked", worked_show(parse_problem(points, kind, start), decimals))


def do_homework() -> None:
    number = settings.get("homework")
    problem = homework.homework(number)
    left, right = st.columns([2, 3], gap="medium")
    with left:
        controls.number("homework", "Homework number, from your sheet")
        say(homework.task_text(problem))
        components.chart("homework-points", problem_picture(problem), "The points", 300)
        table(pd.DataFrame([map(written_point, problem.points)], columns=list(problem.names)))

    with right:
        _answer_sheet(number, problem)


def _answer_sheet(number: int, problem: Problem) -> None:
    """Not a form, whose unsent answers would be lost on leaving the page."""
    state, clusters = st.session_state, range(1, len(problem.centers) + 1)
    answers = state.setdefault(f"answers-{number}", {})

    def typed(n_rounds: int) -> list[list[list[str]]]:
        return [
            [[answers.get((r + 1, c, f), "") for f in _FIELDS] for c in clusters] for r in range(n_rounds)
        ]

    if state.get("check"):
        n_rounds = 1
        while homework.mark(problem, typed(n_rounds)).outcome == "go on":  # a right round opens the next
            n_rounds += 1
        state[f"checked-{number}"] = typed(n_rounds)

    checked = state.get(f"checked-{number}", [])
    last = len(checked) or 1
    for round_ in range(1, last + 1):
        with st.expander(f"Round {round_}" + (": right" if round_ < last else ""), round_ == last):
            for cluster in clusters:
                line = st.container(horizontal=True, wrap=False, vertical_alignment="bottom")
                for field, example in _FIELDS.items():
                    cell = round_, cluster, field
                    answer, keep = answers.get(cell, ""), partial(answers.__setitem__, cell)
                    line.text_input(
                        field.format(cluster),
                        answer,
                        max_chars=40,
                        key=controls.mirror(f"answer-{cell}", answer, keep),
                        placeholder=f"such as {example}" if cluster == round_ == 1 else None,
                    )
    st.button("Check", key="check", type="primary")
    if checked == typed(last):
        mark = homework.mark(problem, checked)
        say(mark.message, tone={"right": "good", "wrong": "error"}.get(mark.outcome, "info"))


def class_sheets() -> None:
    with st.container(horizontal=True):
        controls.number("homework", "First homework number", width=200)
        count = st.number_input(
            "Students", 1, homework.MAX_SHEETS, 30, width=200, key="students", persist_state="session"
        )
    first = settings.get("homework")
    numbers = range(first, min(first + count, homework.MAX_NUMBER + 1))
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
