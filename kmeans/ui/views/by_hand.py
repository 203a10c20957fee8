"""The By hand page: a worked exercise, homework for a student, and sheets for a lecturer."""

from dataclasses import replace
from functools import partial
from secrets import token_hex

import pandas as pd
import streamlit as st

from kmeans.exercises import homework
from kmeans.exercises.problems import (
    MAX_POINTS,
    MAX_POINTS_TEXT,
    MAX_START_TEXT,
    PRESETS,
    STARTS,
    Problem,
    parse_problem,
)
from kmeans.exercises.working import Style, typed_places, written_point
from kmeans.lessons.pictures import problem_picture, worked_show
from kmeans.ui.shell import components, controls, downloads, settings
from kmeans.ui.shell.desk import desk
from kmeans.ui.shell.text import say, table

_FIELDS = {"Cluster {}: points": "A, C", "Centre {}: x": "7/2", "Centre {}: y": "3.67"}
_OF_AN_EXERCISE = ("typed", "decimals", "roots")
_ROUND = """
**In each round**

1. Find each point's squared distance to each centre.
2. Put the point with its nearest centre.
3. Move each centre to the mean of its points.

**Your answers**

Clusters may come in any order. Write `17/3`, `5 2/3` or `5.67`. A right round opens the next.
"""


def worked_example() -> None:
    own = settings.get("typed")
    given = own or PRESETS[settings.get("exercise")].typed
    with st.sidebar:
        chosen = str(own) if own else settings.get("exercise")
        st.selectbox("Exercise", **controls.one_of("exercise", _exercises(chosen), chosen, _choose_exercise))
        label = f"Up to {MAX_POINTS} points, as A(2, 10) or pasted cells"
        key = controls.mirror("exercise-points", given.points, partial(_edit, "points"))
        st.text_area(label, given.points, height=130, max_chars=MAX_POINTS_TEXT, key=key)
        choose_kind = partial(_edit, "start_kind")
        st.selectbox("Start from", **controls.one_of("exercise-kind", STARTS, given.start_kind, choose_kind))
        key = controls.mirror("exercise-start", given.start, partial(_edit, "start"))
        st.text_input("Start", given.start, max_chars=MAX_START_TEXT, key=key)
    problem = parse_problem(given.points, given.start_kind, given.start)
    with st.sidebar, st.container(gap="xsmall"):
        places = typed_places(problem)
        decimals = bool(settings.get("decimals", places))
        key = controls.mirror("decimals", decimals, lambda on: settings.change(decimals=int(on)))
        st.toggle("Decimals, not fractions", decimals, key=key)
        style = Style(decimals, controls.toggle("roots", "Plain distances too"), places)
        if own:
            query = {name: text for name, text in settings.link().items() if name in _OF_AN_EXERCISE}
            page = st.session_state.pages["by_hand"]
            st.page_link(page, label="Link to this exercise", icon=":material/link:", query_params=query)
    components.player("worked", worked_show(problem, style))


def _kept() -> dict[str, str]:
    """Each exercise that the user has typed → its name on the desk."""
    return {text: name for name, text in desk().pages.typed.items() if name.startswith("exercise-")}


def _exercises(chosen: str) -> dict[str, str]:
    """The presets by name, then the user's own by their text."""
    own = [text for text in [*_kept(), chosen] if text not in PRESETS]
    titles = {name: preset.title for name, preset in PRESETS.items()}
    return titles | {text: "Yours: " + ", ".join(text.splitlines()[2:])[:30] for text in own}


def _choose_exercise(chosen: str) -> None:
    if chosen in PRESETS:
        settings.change(exercise=chosen, typed=None)
    else:
        settings.change(exercise=None, typed=chosen)


def _edit(part: str, text: str) -> None:
    """The URL gets the exercise, so that it is a link. The desk keeps it for when the URL moves on."""
    before = settings.get("typed") or PRESETS[settings.get("exercise")].typed
    after = replace(before, **{part: text})
    desk().pages.typed[_kept().get(str(before), f"exercise-{token_hex(4)}")] = str(after)
    settings.change(typed=after)


def do_homework() -> None:
    number = settings.get("homework")
    problem = homework.homework(number)
    st.sidebar.markdown(_ROUND)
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
    with st.sidebar:
        controls.number("first", "First homework number", first)
        controls.number("students", "Students")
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
