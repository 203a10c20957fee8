from dataclasses import replace

import msgspec
import numpy as np
import pandas as pd
import pytest

from kmeans.data.planning import plan_per, suggest_per
from kmeans.data.transactions import Per, group_rows
from kmeans.errors import InputError


def sales(seed=0):
    """400 orders of three lines each, by 60 customers."""
    rng = np.random.default_rng(seed)
    order, product = np.repeat(np.arange(400), 3), rng.integers(80, size=1200)
    customer = rng.choice(60, 400, p=rng.dirichlet(np.ones(60)))[order]
    columns = {
        "InvoiceNo": 500_000 + order,
        "StockCode": [f"P{code}" for code in product],
        "Quantity": rng.geometric(0.4, 1200),
        "InvoiceDate": pd.Timestamp("2023-01-01") + pd.to_timedelta(order * 21, "h"),
        "UnitPrice": rng.uniform(1, 30, 80).round(2)[product],
        "CustomerID": 12_000.0 + rng.choice(5000, 60, replace=False)[customer],
        "Country": np.array(["UK", "France", "Spain"])[customer % 3],
    }
    return pd.DataFrame(columns)


@pytest.mark.parametrize(
    "names",
    [
        list(sales()),
        ["Rechnung", "Artikel", "Menge", "Datum", "Einzelpreis", "Kundennummer", "Land"],
        ["lasku", "tuote", "määrä", "päivä", "hinta", "asiakas", "maa"],
    ],
)
@pytest.mark.parametrize(
    "as_id", [lambda ids: ids, lambda ids: ids.astype(int), lambda ids: ids.map("C{:.0f}".format)]
)
def test_the_columns_are_found_under_any_names(names, as_id):
    frame = sales().assign(CustomerID=lambda lines: as_id(lines.CustomerID)).set_axis(names, axis=1)
    per = suggest_per(frame)
    assert [per.order, per.quantity, per.date, per.price, per.column, *per.kept] == [names[0], *names[2:]]
    assert msgspec.json.decode(msgspec.json.encode(per), type=Per) == per


@pytest.mark.parametrize(
    "written", ["%Y-%m-%d %H:%M", "%d/%m/%Y %H:%M", "%m/%d/%Y", "%d.%m.%y", "%d %b %Y", "%Y/%m/%d", "%Y%m%d"]
)
def test_recency_orders_and_amount_are_those_of_a_plain_groupby(written):
    frame = sales()
    groups = frame.assign(amount=frame.Quantity * frame.UnitPrice).groupby("CustomerID", sort=False)
    last = groups.InvoiceDate.max().dt.normalize()
    dates = frame.InvoiceDate.dt.strftime(written)
    frame["InvoiceDate"] = dates.astype(int) if written == "%Y%m%d" else dates
    grouped = group_rows(frame, plan_per(frame, "CustomerID"))
    expected = np.column_stack([(last.max() - last).dt.days, groups.InvoiceNo.nunique(), groups.amount.sum()])
    np.testing.assert_allclose(grouped.frame[list(grouped.features)], expected)
    assert grouped.frame[grouped.label].tolist() == [f"{number:.0f}" for number in last.index]


def test_repeating_names_of_things_are_not_taken_for_customers():
    frame = sales()
    airports = frame.StockCode.str[1:].map(
        lambda code: "Field " + "".join("abcdefghij"[int(d)] for d in code)
    )
    assert suggest_per(frame[["InvoiceDate", "Quantity"]].assign(**{"Airport Name": airports})) is None
    assert suggest_per(frame[["InvoiceDate", "Quantity"]].assign(**{"Client Name": airports})) is not None


def test_cancellations_and_lines_with_no_id_are_accounted_for():
    lines = [
        ("a", "2024-01-01", 2, 10.0),
        ("a", "2024-01-09", -1, 10.0),
        ("b", "2024-01-05", -1, 3.0),
        (" ", "2024-01-11", 1, 7.0),
        ("c", "2024-01-10", 1, 5.0),
    ]
    frame = pd.DataFrame(lines, columns=["who", "when", "n", "price"])
    grouped = group_rows(frame, Per("who", "when", quantity="n", price="price", cancelled_by="n"))
    assert grouped.frame.to_numpy().tolist() == [["a", 10, 1, 10], ["b", 10, 0, -3], ["c", 1, 1, 5]]
    notes = " ".join(grouped.notes)
    assert "no “who”: 1 line, worth 7." in notes
    assert "2 lines, worth -13. They are taken off the totals" in notes


def test_a_line_total_is_not_multiplied_again():
    frame = sales().assign(Total=lambda lines: lines.Quantity * lines.UnitPrice)
    for lines in (frame, frame.drop(columns="UnitPrice")):
        grouped = group_rows(lines, suggest_per(lines))
        assert grouped.frame[grouped.features[2]].sum() == pytest.approx(frame.Total.sum())


def test_a_later_export_keeps_the_order_of_day_and_month_and_says_if_it_is_shorter():
    frame = sales().assign(InvoiceDate=lambda lines: lines.InvoiceDate.dt.strftime("%d/%m/%Y"))
    later = frame[:6].assign(InvoiceDate=["01/02/2024"] * 3 + ["01/03/2024"] * 3)
    notes = " ".join(group_rows(later, suggest_per(frame)).notes)
    assert "from 2024-02-01 to 2024-03-01" in notes
    assert "covers 30 days and the first covered 350" in notes


def test_one_mistyped_year_makes_nobody_look_lapsed():
    frame = sales()
    frame.loc[5, "InvoiceDate"] = pd.Timestamp("2203-01-01")
    assert group_rows(frame, suggest_per(frame)).frame["days since last"].median() < 200


def test_ordinary_tables_get_no_offer(customers):
    rng = np.random.default_rng(0)
    dated = {
        "joined": sales().InvoiceDate,
        "age": rng.integers(18, 80, 1200),
        "kg": rng.normal(70, 9, 1200).round(),
    }
    people = pd.DataFrame(dated).assign(zip=rng.integers(10_000, 10_050, 1200), city=sales().Country)
    assert suggest_per(customers) is suggest_per(people) is None
    assert suggest_per(people.assign(CustomerID=range(1200), plan=sales().StockCode)) is None


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda lines: lines.drop(columns="UnitPrice"), "lacks “UnitPrice”"),
        (lambda lines: lines.assign(InvoiceDate="soon"), "should hold dates"),
        (lambda lines: lines.assign(InvoiceDate=np.nan), "should hold dates"),
        (lambda lines: lines.assign(Quantity="two"), "should hold numbers"),
        (lambda lines: lines.assign(CustomerID=np.nan), "No line has a value"),
    ],
)
def test_an_export_that_does_not_fit_is_refused(change, message):
    with pytest.raises(InputError, match=message):
        group_rows(change(sales()), suggest_per(sales()))


@pytest.mark.parametrize("damage", [{"date_format": "%Q"}, {"price": None}, {"date": "CustomerID"}])
def test_a_damaged_plan_is_refused(damage):
    with pytest.raises(InputError):
        replace(suggest_per(sales()), **damage)


@pytest.mark.parametrize("n_lines", [1, 2, 50])
@pytest.mark.parametrize("column", list(sales()))
def test_any_column_can_be_grouped_by(column, n_lines):
    frame = sales()[:n_lines]
    assert len(group_rows(frame, plan_per(frame, column)).frame) == frame[column].nunique()
