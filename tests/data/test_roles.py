import io

import numpy as np
import pandas as pd
import pytest

from kmeans.data.reading import read_table
from kmeans.data.roles import Role, judge_columns

N = 120
RNG = np.random.default_rng(0)
FEATURES = {
    "income": RNG.lognormal(10, 1, N),
    "children": RNG.integers(0, 4, N),
    "rating": RNG.integers(1, 6, N),
    "visits per month": RNG.integers(0, 6, N),
    "Year_Birth": RNG.integers(1950, 2000, N),
    "paid": RNG.choice(100_000, N, replace=False),
    "sorted price": np.sort(RNG.choice(5_000, N, replace=False)),
    "days per week": np.arange(N) * 5 % 8,
    "cups_day": np.resize([0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 2, 3, 4, 5, 6], N),
    "HR": 60 + np.arange(N) * 7 % 50,
    "total number": np.arange(N) * 7 % 55,
}
CATEGORIES = {
    "hour": np.resize([0, 0, 6, 12, 18, 0, 6, 12, 18, 23], N),
    "arrival_day_of_month": np.arange(N) * 3 % 31 + 1,
    "Mo_Sold": np.arange(N) * 5 % 12 + 1,
    "Week": np.arange(N) * 7 % 40 + 1,
    "Region": RNG.integers(1, 4, N),
    "year": RNG.integers(2007, 2010, N),
    "Column 8": np.repeat([1, 2, 3], N // 3),
    "subscribed": RNG.integers(0, 2, N),
    "colour": RNG.choice(["red", "green", "blue"], N),
    "member": RNG.random(N) < 0.5,
}
IGNORED = {
    "CustomerID": RNG.choice(10**6, N // 2, replace=False).repeat(2),
    "zip code": RNG.integers(10_000, 99_999, N // 2).repeat(2),
    "a": np.arange(N),
    "constant": np.full(N, 3.5),
    "sparse": np.where(np.arange(N) < 20, RNG.random(N), np.nan),
    "nothing": np.full(N, np.nan),
    "joined": pd.date_range("2024-01-01", periods=N).strftime("%d/%m/%Y"),
    "day": 20240100 + RNG.integers(1, 29, N),
    "arrival_date_num": 2016 + np.arange(N) * 7 % 90 / 45,
    "Flight number": np.arange(N) * 7 % 45 * 13,
    "teacher": np.concatenate([np.arange(1, 41), np.arange(80) // 2 + 1]),
    "remark": [f"called on day {i} about a bill" for i in range(N)],
}
NAMES = {"b": 5_000 + RNG.permutation(N)}
FRAME = pd.DataFrame(FEATURES | CATEGORIES | IGNORED | NAMES)


def roles(frame):
    return {column.name: column.role for column in judge_columns(frame)}


@pytest.mark.parametrize(
    ("names", "role"),
    [(FEATURES, Role.FEATURE), (CATEGORIES, Role.CATEGORY), (IGNORED, Role.IGNORED), (NAMES, Role.NAME)],
)
def test_each_kind_of_column_gets_its_role(names, role):
    assert {name for name, found in roles(FRAME).items() if found is role} == set(names)


@pytest.mark.parametrize("factor", [0.001, 2.54, 1000])
def test_roles_depend_on_neither_order_nor_unit(factor):
    changed = FRAME.assign(**{name: FRAME[name] * factor for name in FEATURES})
    assert roles(changed.sample(frac=1, axis=1, random_state=0)) == roles(FRAME)


def test_a_tiny_table_keeps_its_counting_column():
    assert set(roles(pd.DataFrame({"x": [1, 2, 3, 4], "y": [5, 5, 9, 9]})).values()) == {Role.FEATURE}


def test_a_table_of_flags_still_has_something_to_cluster():
    assert roles(FRAME[["a", "subscribed"]]) == {"a": Role.IGNORED, "subscribed": Role.FEATURE}


def test_a_column_that_only_restates_another_is_left_out_in_any_order():
    frame = FRAME[["income", "paid"]].assign(
        log_income=np.log(FRAME.income), vat_on_it=(0.002 * FRAME.income).round()
    )
    for order in (frame, frame.iloc[:, ::-1]):
        reasons = {c.name: c.reason for c in judge_columns(order) if c.role is not Role.FEATURE}
        assert reasons == dict.fromkeys(["log_income", "vat_on_it"], "restates “income”")


def test_points_on_a_curve_and_two_trends_keep_their_columns():
    curve = FRAME[["income"]].assign(root=FRAME.income**0.5)
    trends = FRAME[["income"]].assign(cases=FRAME.income.cumsum(), tests=FRAME.paid.cumsum() + 0.5)
    assert {*roles(curve).values(), *roles(trends).values()} == {Role.FEATURE}


def test_long_names_name_the_rows_and_are_no_free_text():
    frame = FRAME[["income"]].assign(Name=[f"Doe, Mrs Jane Mary {i}" for i in range(N)])
    assert roles(frame)["Name"] is Role.NAME


def test_gaps_are_counted():
    assert [column.missing for column in judge_columns(FRAME[["income", "sparse"]])] == [0, N - 20]


def test_leading_zeros_mark_an_id():
    assert read_table(io.BytesIO(b"shop,x\n00731,5\n04410,2\n90210,7\n")).features == ["x"]
