"""Choices stay where they were made."""

import re

from playwright.sync_api import expect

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


def test_names_stay_when_the_file_is_read_again(visit, customers):
    page = with_file(visit, customers.to_csv(index=False))
    open_page(page, "Results")
    enter(page, "Name of cluster 3", "Rich")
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
    upload(page, "bad.csv", "a\n1", uploader=1)
    expect(page.get_by_role("alert")).to_contain_text("lacks")
    page.get_by_role("button", name="Clear", exact=True).click()
    expect(page.get_by_role("alert")).to_have_count(0)
    upload(page, "next.csv", customers.to_csv(index=False), uploader=1)
    expect(page.get_by_role("heading", name="next.csv")).to_be_visible()
    open_page(page, "Your data")
    upload(page, "other.csv", customers.add_prefix("new ").to_csv(index=False))
    expect(page.get_by_role("heading", name="other.csv")).to_be_visible()
    open_page(page, "Results")
    open_tab(page, "Assign")
    expect(page.get_by_text("next.csv")).to_have_count(0)
