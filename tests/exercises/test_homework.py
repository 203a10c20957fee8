import numpy as np
import pytest

from kmeans import trace
from kmeans.exercises.homework import homework, key_html, mark, sheets_html
from kmeans.exercises.problems import parse_problem
from kmeans.exercises.working import work

PROBLEM = parse_problem("A(2,10) B(2,5) C(8,4) D(5,8) E(7,5) F(6,4) G(1,2) H(4,9)", "points", "A D G")


def answers(problem, write=str):
    steps = work(problem)
    return [
        [
            [" ".join(np.array(problem.names)[step.labels == cluster]), *map(write, center)]
            for cluster, center in enumerate(step.centers)
        ]
        for step in [*steps[1::2], steps[-1]]
    ]


def test_hundreds_of_exercises_are_small_short_and_free_of_ties():
    problems = [homework(number) for number in range(1, 401)]
    assert len(set(problems)) == len(problems)
    for problem in problems:
        X = np.array(problem.points, dtype=float)
        assert set(X.ravel()) <= set(range(10))
        run = trace(X, len(problem.centers), np.array(problem.centers, dtype=float))
        assert 3 <= run.steps[-1].round <= 4
        for step in run.steps[1::2]:
            squared = np.sort(((X[:, None] - step.centers) ** 2).sum(axis=2), axis=1)
            assert (squared[:, 1] - squared[:, 0]).min() > 1e-6
            assert not step.empty
        assert mark(problem, answers(problem)).outcome == "right"


def test_a_printed_number_keeps_its_exercise():
    assert homework(1).points == ((0, 6), (0, 1), (8, 0), (2, 9), (4, 1), (1, 2), (7, 1))


@pytest.mark.parametrize(
    "write", [str, lambda v: f"{float(v):.2f}", lambda v: f" {float(v):.3f} ".replace(".", ",")]
)
def test_any_way_of_writing_a_number_passes_in_any_cluster_order(write):
    rounds = [answer[::-1] if index % 2 else answer for index, answer in enumerate(answers(PROBLEM, write))]
    assert mark(PROBLEM, rounds).outcome == "right"


@pytest.mark.parametrize(
    ("cell", "typed", "message"),
    [
        ((2, 0, 1), "3.6", "Round 3, update: the x of the centre of A, D, H"),
        ((0, 0, 0), "a, z", "Round 1: there is no point Z"),
        ((1, 0, 0), "A", "Round 2: H is in no cluster"),
        ((0, 0, 2), "ten", "Round 1: “ten” is not a number"),
    ],
)
def test_the_first_wrong_step_is_named(cell, typed, message):
    rounds = answers(PROBLEM)
    rounds[3][0][1] = "99"
    rounds[cell[0]][cell[1]][cell[2]] = typed
    assert mark(PROBLEM, rounds).message.startswith(message)


def test_a_point_in_the_wrong_cluster_is_named():
    rounds = answers(PROBLEM)
    rounds[1] = rounds[0]
    assert mark(PROBLEM, rounds).message.startswith("Round 2, assign: H is in the wrong cluster")


def test_stopping_early_is_not_yet_right():
    assert mark(PROBLEM, answers(PROBLEM)[:2]).outcome == "go on"


def test_sheets_hold_no_answers_and_the_key_does():
    sheets, key = sheets_html(range(5, 35)), key_html(range(5, 35))
    assert sheets.count("<section") == key.count("<section") == 30
    assert "→" in key
    assert "→" not in sheets
