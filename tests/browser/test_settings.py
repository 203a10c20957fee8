"""Choices stay where they were made."""

import io
import re

import pandas as pd
from playwright.sync_api import expect

from kmeans.analysis.model_file import model_json
from kmeans.data.reading import ReadOptions
from tests.driving import choose, download, enter, middle, open_page, open_tab, settle, upload, with_file


def test_each_dataset_keeps_its_settings(visit, customers):
    page = with_file(visit, customers.to_csv(index=False))
    open_page(page, "Results")
    enter(page, "Clusters (k)", 5)
    page.get_by_text("More settings").click()
    choose(page, "Scaling", "Robust")
    choose(page, "Dataset", "Moons")
    expect(page.get_by_label("Clusters (k)")).to_have_value("2")
    enter(page, "Clusters (k)", 7)
    for dataset, k, scaling in (("Your file", "5", "Robust"), ("Moons", "7", "None")):
        choose(page, "Dataset", dataset)
        expect(page.get_by_label("Clusters (k)")).to_have_value(k)
        expect(page.get_by_role("combobox", name="Scaling")).to_have_value(scaling)


def test_names_stay_when_roles_change_and_the_file_is_read_again(visit, customers):
    page = with_file(visit, customers.to_csv(index=False))
    open_page(page, "Results")
    enter(page, "Name of cluster 3", "Rich")
    for changes in ([("region", "ignored"), ("age", "ignored")], [("age", "feature")]):
        open_page(page, "Your data")
        for column, role in changes:
            page.get_by_label(f"Role of {column}").select_option(role)
        open_page(page, "Results")
        expect(page.get_by_label("Name of cluster 3")).to_have_value("Rich")
    open_page(page, "Your data")
    page.get_by_text("Preview, and how").click()
    enter(page, "Foot rows to skip", 25)
    expect(page.get_by_role("heading", name="95 rows")).to_be_visible()
    open_page(page, "Results")
    expect(page.get_by_label("Name of cluster 2")).to_have_value("Rich")


def test_checking_a_homework_leaves_the_sheets_alone(visit):
    page = visit("/by-hand?tab=sheets")
    open_tab(page, "Homework")
    enter(page, "Homework number, from your sheet", 17)
    open_tab(page, "Sheets")
    assert re.findall(rb"Key to homework (\d+)", download(page, "Key"))[::29] == [b"1", b"30"]
    expect(visit("/by-hand?tab=sheets&homework=17").get_by_text("Homework 17 to 46")).to_be_visible()


def test_clearing_drops_the_placed_centres_and_can_be_undone(visit):
    page = visit("/?data=drawn&k=1")
    x, y = middle(page.locator(".km-overlay"))
    for tool, across in (("Add", 0), ("Add", 60), ("Centres", -90)):
        page.get_by_role("button", name=tool, exact=True).click()
        page.mouse.click(x + across, y)
        settle(page)
    placed = page.url
    assert "centers" in placed
    page.get_by_role("button", name="Clear the points").click()
    expect(page.locator(".km-plot .point")).to_have_count(0)
    assert "centers" not in page.url
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".km-plot .point")).to_have_count(2)
    assert page.url == placed


def test_the_3d_switch_and_the_compared_column_outlast_a_change_of_tab(visit, customers):
    page = with_file(visit, customers.assign(member=["yes", "no"] * 60).to_csv(index=False))
    open_page(page, "Results")
    page.get_by_text("3-D").click()
    open_tab(page, "Classes")
    choose(page, "Compare the clusters with", "member")
    open_tab(page, "Clusters")
    expect(page.get_by_label("3-D")).to_be_checked()
    open_tab(page, "Classes")
    expect(page.get_by_role("combobox", name="Compare the clusters with")).to_have_value("member")


def test_an_assigned_file_can_be_cleared_and_goes_with_its_dataset(visit, customers):
    page = with_file(visit, customers.to_csv(index=False))
    open_page(page, "Results")
    open_tab(page, "Assign")
    upload(page, "bad.csv", "a\n1")
    expect(page.get_by_role("alert")).to_contain_text("lacks")
    page.get_by_role("button", name="Clear", exact=True).click()
    expect(page.get_by_role("alert")).to_have_count(0)
    upload(page, "next.csv", customers.to_csv(index=False))
    expect(page.get_by_role("heading", name="next.csv")).to_be_visible()
    open_page(page, "Your data")
    upload(page, "other.csv", customers.add_prefix("new ").to_csv(index=False))
    expect(page.get_by_role("heading", name="other.csv")).to_be_visible()
    open_page(page, "Results")
    open_tab(page, "Assign")
    expect(page.get_by_text("next.csv")).to_have_count(0)


def test_a_saved_model_reads_the_next_file_as_it_read_the_first(visit, customers, analyse_file):
    customers = customers.replace({"north": "Łódź"}).assign(branch=["a", "b"] * 60)
    customers.loc[3, "age"] = 999
    written, features = customers.to_csv(index=False).encode("cp1250"), ["income", "age", "region"]
    analysis = analyse_file(written, options=ReadOptions(encoding="cp1250"), features=features)
    model, expected = model_json(analysis.model), analysis.clustering.labels[[3, 3, 0, 25]] + 1
    later, book = (
        customers.iloc[[3, 3, 0, 25]].rename(columns={"age": "AGE"}).assign(branch="c"),
        io.BytesIO(),
    )
    with pd.ExcelWriter(book) as writer:
        customers.add_prefix("other ").to_excel(writer, sheet_name="Large", index=False)
        later.to_excel(writer, sheet_name="Small", index=False)

    page = visit("/results?tab=assign")
    upload(page, "bad.json", model.replace(b'"cp1250"', b"1252"), uploader=1)
    expect(page.get_by_role("alert")).to_contain_text("The model is damaged")
    upload(page, "model.json", model, uploader=1)
    expect(page.get_by_text("Using “model.json”")).to_be_visible()
    for name, content in (("a.csv", later.to_csv(index=False).encode("cp1250")), ("b.xlsx", book.getvalue())):
        upload(page, name, content)
        expect(page.get_by_role("heading", name=name)).to_be_visible()
        rows = pd.read_csv(io.BytesIO(download(page, "Rows as CSV")))
        assert rows.cluster.tolist() == expected.tolist()
        assert rows["flags"].str.contains("new category: branch").all()
