import random
from contextlib import suppress
from fractions import Fraction as F

import pytest

from kmeans.errors import InputError
from kmeans.exercises.homework import homework, task_text
from kmeans.exercises.notation import parse_number
from kmeans.exercises.problems import Typed, parse_points, parse_problem


@pytest.mark.parametrize(
    "text",
    [
        "{2, -4.5, 10}",
        "D = {2,-4.5,10}.",
        "{2, -4.5,\n10}",
        "[2 -4.5 10]",
        "x = 2, -4.5, 10",
        "2, −4.5 and 10.",
        "2; -4,5; 10",
        "2\t-4,5\t10",
        "2, -4 1/2, 10",
        "2 -4½ 10",
        "A: 2, B: -4.5, C: 10",
        "A: 2, B: -4.5\nC: 10",
        "A 2, B -4.5, C 10",
        "Town A = 2; Town B = -4.5; Town C = 10",
        "A\t2\nB\t-4,5\nC\t10",
        "age\n2\n-4.5\n10",
        "Point Value\nA 2\nB –4.5\nC 10",
    ],
)
def test_values_on_a_line(text):
    assert parse_points(text)[1] == [(2,), (-4.5,), (10,)]


@pytest.mark.parametrize(
    "text",
    [
        "Medicine A (1,1) Medicine B (2,1) Medicine C (4,3.5)",
        "Medicine Weight pH\nMedicine A 1 1\nMedicine B 2 1\nMedicine C 4 3.5",
        "{(1,1), (2,1), and (4, 3 1/2)}",
        "{{1,1},{2,1},{4,3.5}}",
        "[1 1; 2 1; 4 3.5]",
        "1, 1; 2, 1; 4, 3.5",
        "x 1 2 4\ny 1 1 3.5",
        "Subject A B\n1 1 1\n2 2 1\n3 4 3.5",
        "A 1,1\nB 2,1\nC 4,3.5",
        "A,1,1\nB,2,1\nC,4,3.5",
        "P x1 x2\nA 1 1\nB 2 1\nC 4 3.5",
        "w (kg)\th (m)\n1\t1\n2\t1\n4\t3,5",
    ],
)
def test_points_in_the_plane(text):
    assert parse_points(text)[1] == [(1, 1), (2, 1), (4, 3.5)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A —1.5\nB 2\nC 3\nD 4", "Is the dash in “—1.5” a minus"),
        ("A l.5\nB 2\nC 3", "“l.5” is not a number"),
        ("A two\nB 2\nC 3", "“two” is not a number"),
        ("A-1\nB 2\nC 3", "“A-1” is not a number"),
        ("1O\n2\n3", "“1O” is not a number"),
        ("2, 4, 10,12, 3", "Is “10,12” one number or two"),
        ("{2, 4, 10,12, 3}", "Is “10,12” one number or two"),
        ("2 4 10,12 3", "Is “10,12” one number or two"),
        ("A(1, 2,5) B(3, 4)", "Is “2,5” one number or two"),
        ("A 1,5\nB 2,5\nC 4,0", r"Is “1,5” one number or two\? Write A 1\.5 or A\(1, 5\)"),
        ("A = 2\nB = -4,5", "Is “-4,5” one number or two"),
        ("Town A: 1,5; Town B: 2,5", "Is “1,5” one number or two"),
        ("1 2, 3 4, 5 6", "Is “1 2” one number or two"),
        ("1 5 2/3 9", "Is “5 2/3” one number or two"),
        ("1,500; 2,500; 900", "Is “1,500” one number or two"),
        ("1,000,000\n2,000,000", "Is “000” part of a larger number"),
        ("2, 4, 10\n12, 3, 20", "P1 has 3 coordinates"),
        ("2, 4,\n10, 12", "go on"),
        ("7, A=2, B=4", "“7” has no name"),
        ("A=2, B=4, k=2", "Is k a point"),
        ("A(1,2) B 3 4 C(5,6)", "is not a point"),
        ("1, 10², 5", "no power"),
    ],
)
def test_what_could_be_another_exercise_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        parse_points(text)


@pytest.mark.parametrize("start", ["Medicine A and Medicine C", "A & C", "{a, c}."])
def test_a_start_names_its_points_as_a_book_does(start):
    problem = parse_problem("Medicine A (1,1), Medicine B (2,1), Medicine C (4,3)", "points", start)
    assert (problem.names[1], problem.centers) == ("Medicine B", ((1, 1), (4, 3)))


@pytest.mark.parametrize("start", ["2 and 4", "{2, 4}", "(2, 4)", "m1 = 2, m2 = 4", "(2) (4)"])
def test_a_start_on_a_line(start):
    assert parse_problem("{2, 4, 10}", "coordinates", start).centers == ((2,), (4,))


def test_a_sheet_can_be_typed_in_with_its_own_start():
    for problem in map(homework, range(1, 9)):
        points = " ".join(f"{n} ({x}, {y})" for n, (x, y) in zip(problem.names, problem.points, strict=True))
        start = task_text(problem).split("starting from ")[1].split(".")[0]
        assert parse_problem(points, "points", start) == problem


def test_mixed_numbers():
    assert [*map(parse_number, ["5 2/3", "-5 2/3", "5⅔", "5 ⅔"])] == [F(17, 3), F(-17, 3), F(17, 3), F(17, 3)]


def test_any_text_is_read_or_refused_and_survives_a_link():
    rng = random.Random(0)
    pieces = [*"12 ,;\n\t(){}=:/.-", "A", "x", "y", " and ", "1/2", "0", ", ", "½"]
    for _ in range(4000):
        points, start = ("".join(rng.choices(pieces, k=rng.randint(0, 9))) for _ in range(2))
        typed = Typed(points, rng.choice(["points", "labels", "coordinates"]), start.replace("\n", ""))
        assert Typed.from_link(str(typed)) == typed
        for text in (points, "1, 2"):
            with suppress(InputError):
                assert parse_problem(text, typed.start_kind, typed.start).centers
