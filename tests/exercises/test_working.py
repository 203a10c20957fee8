import re
from dataclasses import astuple
from fractions import Fraction as F

import pytest

from kmeans.exercises.problems import PRESETS, parse_points, parse_problem
from kmeans.exercises.working import Style, step_html, typed_places, work, written


def preset(name):
    return parse_problem(*astuple(PRESETS[name].typed))


def test_eight_points():
    steps = work(preset("eight-points"))
    assert [step.inertia for step in steps] == [67, 37, 29, F(93, 4), F(315, 16), F(43, 3), F(43, 3)]
    assert steps[-1].centers.tolist() == [[F(11, 3), 9], [7, F(13, 3)], [1.5, 3.5]]
    assert "(2 + 5 + 4) / 3 = 11/3" in step_html(preset("eight-points"), steps[-2])
    assert "= 3.667" in step_html(preset("eight-points"), steps[-2], Style(decimals=True))


def test_a_start_from_labels():
    last = work(preset("labels"))[-1]
    assert (sorted(last.centers.tolist()), last.inertia) == ([[F(2, 3), F(11, 3)], [5, 1]], F(16, 3))


def test_a_tie_goes_to_the_lowest_number_and_is_pointed_out():
    steps = work(preset("tie"))
    assert [step.centers.ravel().tolist() for step in steps[1::2]] == [
        [2.5, 16],
        [3, 18],
        [4.75, F(98, 5)],
        [7, 25],
    ]
    assert steps[-1].inertia == 150
    assert "P5 is a tie. It goes to the lowest cluster number, 1." in step_html(preset("tie"), steps[0])


def test_two_starts_are_both_stable():
    assert [work(preset(name))[-1].inertia for name in ("stable-1", "stable-2")] == [378, 348]


def test_an_empty_cluster_is_pointed_out_and_names_stay_text():
    problem = parse_problem("<i>(0) B(1)", "coordinates", "0, 100")
    html = step_html(problem, work(problem)[0])
    assert "Cluster 2 is empty" in html
    assert "<i>" not in html


@pytest.mark.parametrize(
    "text",
    [
        "A(1.5, 2) B(-3, 4)",
        "A = (3/2,2), B = (−3,4).",
        "A(1,5; 2)\nB(-3; 4)",
        "name\tx\ty\nA\t1,5\t2\nB\t-3\t4\n",
        "A=1.5,2 B=-3,4",
        "A,1.5,2\r\nB,-3,4",
        "A: 1.5, 2\nB: -3, 4",
        "A 1.5 2\n\nB -3 4",
        "A(۱٫۵، ۲) B(-۳، ۴)",
    ],
)
def test_points_are_read_as_people_type_them(text):
    assert parse_points(text) == (["A", "B"], [(1.5, 2), (-3, 4)])


@pytest.mark.parametrize(
    ("points", "kind", "start", "message"),
    [
        ("", "points", "A", "between 1 and 30"),
        (" ".join(map(str, range(31))), "coordinates", "1", "not 31"),
        ("A(1,2) B(3)", "points", "A", "B has 1 coordinate"),
        ("A(1,x)", "points", "A", "“x” is not a number"),
        ("A(1/0)", "points", "A", "“1/0” is not a number"),
        ("A(1,2) A(3,4)", "points", "A", "named A"),
        ("A(1,2) B(3,4", "points", "A", r"“B\(3,4” is not a point"),
        ("A(1,2) B(3,4)", "points", "Z", "No point is named Z"),
        ("A(1,2) B(3,4)", "labels", "1", "each of the 2 points"),
        ("A(1,2) B(3,4)", "coordinates", "1, 2", "as many coordinates"),
    ],
)
def test_bad_input_is_named(points, kind, start, message):
    with pytest.raises(ValueError, match=message):
        parse_problem(points, kind, start)


@pytest.mark.parametrize("text", ["1,2 3,4", "1,2; 3,4", "[[1,2],[3,4]]", "New York\t1\t2\nOslo\t3\t4"])
def test_pairs_are_points_in_the_plane_and_so_is_a_start_written_like_them(text):
    problem = parse_problem(text, "coordinates", text)
    assert problem.points == problem.centers == ((1, 2), (3, 4))


def test_on_a_line_a_comma_in_the_start_is_decimal():
    assert parse_problem("A=2, B=4, C=10", "coordinates", "1,5; 7,5").centers == ((1.5,), (7.5,))


@pytest.mark.parametrize("decimals", [False, True])
def test_decimal_input_gives_decimals_and_small_values_keep_their_digits(decimals):
    problem = parse_problem("0.001, 0.002, 0.004, 0.081", "coordinates", "0.001, 0.081")
    style, steps = Style(decimals, places=typed_places(problem)), work(problem)
    assert ">0.000009<" in step_html(problem, steps[0], style)
    assert written(F(197, 31250), style) == "0.006304"
    assert written(steps[1].centers[0, 0], style) == ("0.00233" if decimals else "7/3000")
    assert not any(re.search(r">0\.0+<", step_html(problem, step, style)) for step in steps)


def test_close_decimals_are_not_rounded_together():
    assert written(F(300_004, 300_000), Style(True, places=5)) == "1.0000133"


def test_plain_distances_stand_beside_the_squared_ones():
    problem = preset("eight-points")
    html = step_html(problem, work(problem)[0], Style(roots=True))
    assert "25<small class=km-root>(5)</small>" in html
    assert "13<small class=km-root>(3.606)</small>" in html
