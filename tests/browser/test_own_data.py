import io
import json
import re
from functools import partial

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from tests.driving import choose, download, enter, open_page, open_tab, settle, upload, with_file

MARKUP = "![x](http://127.0.0.1:1/x.png) <img src=x> <b>%{x}</b> $a$"


def test_from_upload_to_animation_to_downloads_to_next_months_file(visit, customers):
    page = with_file(visit, "Customer report;;\n\n" + customers.to_csv(index=False, sep=";", decimal=","))
    expect(page.get_by_text("119 rows will be clustered, 1 with filled")).to_be_visible()
    open_page(page, "Watch")
    page.get_by_label("Last step").click()
    expect(page.locator(".km-caption")).to_contain_text("Converged")
    expect(page.locator(".km-plot .point")).to_have_count(119)

    open_page(page, "Results")
    enter(page, "Name of cluster 3", "Rich")
    open_tab(page, "Download")
    export = pd.read_csv(io.BytesIO(download(page, "Rows as CSV")), sep=";", decimal=",", dtype={"id": str})
    pd.testing.assert_frame_equal(export[customers.columns], customers)
    assert export.name[:20].tolist() == ["Rich"] * 20
    assert export.cluster.value_counts().to_dict() == {1: 59, 2: 40, 3: 20}
    assert pd.read_excel(io.BytesIO(download(page, "Rows for Excel")), engine="openpyxl").cluster.equals(
        export.cluster
    )
    model = download(page, "Model")
    assert json.loads(model)["version"] == 2

    page = visit("/results?tab=assign")
    upload(page, "next.csv", customers.to_csv(index=False))
    expect(page.get_by_role("alert")).to_contain_text("“next.csv” could not be used. The file lacks “x”")
    upload(page, "model.json", model, uploader=1)
    expect(page.get_by_text("Using “model.json”: 3 clusters")).to_be_visible()
    expect(page.get_by_role("alert")).to_have_count(0)
    for uploader, name, content, cause in [
        (1, "cut.json", model[:90], "damaged"),
        (0, "a.csv", "a\n1", "lacks"),
    ]:
        upload(page, name, content, uploader)
        expect(page.get_by_role("alert")).to_contain_text(name)
        settle(page)
        expect(page.get_by_role("alert")).to_contain_text(cause)
    assert pd.read_csv(io.BytesIO(download(page, "Rows as CSV"))).cluster.equals(export.cluster)


def test_a_bad_file_loses_nothing_and_a_new_file_starts_with_fresh_names(visit, customers):
    page = with_file(visit, customers.to_csv(index=False))
    open_page(page, "Watch")
    enter(page, "Clusters (k)", 4)
    open_page(page, "Results")
    enter(page, "Name of cluster 1", "Students")
    open_page(page, "Your data")
    upload(page, "empty.csv", "a,b\n")
    expect(page.get_by_role("alert")).to_contain_text("“empty.csv” could not be read")
    open_page(page, "Results")
    expect(page.get_by_label("Name of cluster 1")).to_have_value("Students")

    open_page(page, "Your data")
    expect(page.get_by_role("alert")).to_have_count(0)
    upload(page, "tiny.csv", "a,b\n1.5,2\n3,4.5\n9,1\n")
    expect(page.get_by_role("heading", name="tiny.csv")).to_be_visible()
    open_page(page, "Results")
    enter(page, "Clusters (k)", 4)
    expect(page.get_by_role("alert")).to_contain_text("k = 4 is too many: the data has only 3 distinct rows")
    enter(page, "Clusters (k)", 2)
    expect(page.get_by_label("Name of cluster 1")).to_have_value(re.compile("Low"))


def test_pasted_cells_and_a_second_try_with_other_settings_become_the_dataset(visit):
    page = visit("/data")
    page.get_by_role("button", name="Paste a table").click()
    page.get_by_label("Cells copied").fill("a\tb\n1.5\t2\n3\t4.5\n9\t1")
    page.get_by_role("button", name="Use this table").click()
    expect(page.get_by_role("heading", name="Pasted table: 3 rows, 2 columns")).to_be_visible()
    expect(page.get_by_label("Cells copied")).to_be_hidden()

    upload(page, "odd.csv", "tags,all;x\na,b;1\nc,d;2\n" + "e,f\n" * 5)
    page.get_by_text("Try other settings").click()
    choose(page, "Separator", "Semicolon")
    page.get_by_role("button", name="Read it again").click()
    expect(page.get_by_role("heading", name="odd.csv")).to_be_visible()


def test_a_question_is_answered_with_one_click_and_any_guess_is_put_right_in_the_table(visit, customers):
    customers.loc[40:48, "age"] = -999
    text = customers.rename(columns={"income": "średnia płaca"}).to_csv(index=False)
    page = with_file(visit, text.encode("cp1250"))
    page.get_by_role("button", name="średnia").click()
    expect(page.get_by_label("Role of średnia płaca")).to_have_value("feature")
    expect(page.get_by_text("Which encoding")).to_have_count(0)
    expect(page.get_by_text("10 with filled")).to_be_visible()
    enter(page, "Missing codes of age", "many")
    expect(page.get_by_role("alert")).to_contain_text("Missing codes are numbers")
    expect(page.get_by_label("Missing codes of age")).to_have_value("-999")
    enter(page, "Missing codes of age", "")
    expect(page.get_by_text(", 1 with filled")).to_be_visible()
    page.get_by_text("Leave those rows unassigned").click()
    expect(page.get_by_text("118 rows will be clustered")).to_be_visible()
    page.get_by_label("Scaling of balance").select_option("robust")
    page.get_by_label("Reading of id").select_option("numbers")
    page.get_by_label("Role of region").select_option("feature")
    open_page(page, "Watch")
    expect(page.locator(".km-note")).to_contain_text("6 columns")
    page.reload()
    open_page(page, "Your data")
    expect(page.get_by_label("Scaling of balance")).to_have_value("robust")
    expect(page.get_by_label("Reading of id")).to_have_value("numbers")


def test_two_thousand_columns_can_be_searched_and_given_a_role_on_a_phone(visit):
    table = pd.DataFrame(np.random.default_rng(0).random((30, 2000)).round(2)).add_prefix("c")
    page = with_file(partial(visit, width=390), table.to_csv(index=False))
    enter(page, "Find columns", "c199")
    expect(page.locator(".km-columns tbody tr")).to_have_count(11)
    choose(page, "Role of all 11", "Leave out")
    expect(page.get_by_label("Role of c1995")).to_have_value("ignored")
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth - main.clientWidth") == 0


def test_transactions_become_customers_who_can_be_found_left_out_and_followed(visit, orders):
    page = with_file(visit, orders.to_csv(index=False), "orders.csv")
    page.get_by_role("button", name="Make one row for each").click()
    expect(page.get_by_role("heading", name="orders.csv: 60 rows")).to_be_visible()
    page.get_by_role("button", name="Leave rows out").click()
    choose(page, "Where", "orders")
    choose(page, "Test", "is above")
    page.get_by_label("Value", exact=True).fill("11")
    page.get_by_role("button", name="Leave them out").click()
    expect(page.get_by_text("Left out: rows where “orders” is above 11")).to_be_visible()
    open_page(page, "Results")
    open_tab(page, "Rows")
    enter(page, "Find by name", "c1007")
    expect(page.get_by_text("1 row, the most typical")).to_be_visible()
    page.get_by_test_id("stDataFrame").first.click(position={"x": 16, "y": 52})
    page.get_by_role("button", name="Leave out 1 row").click()
    expect(page.get_by_text("0 rows, the most typical")).to_be_visible()
    open_tab(page, "Download")
    rows = pd.read_csv(io.BytesIO(download(page, "Rows as CSV")))
    assert (rows["flags"] == "left out").equals((rows.orders > 11) | (rows.Customer == "C1007"))
    open_tab(page, "Assign")
    upload(page, "later.csv", orders.iloc[::3].to_csv(index=False))
    expect(page.get_by_role("heading", name="Who moved where")).to_be_visible()


def test_a_second_tab_sees_nothing_of_the_upload_and_leaves_the_first_alone(visit, customers):
    page = with_file(visit, customers.to_csv(index=False))
    other = page.context.new_page()
    other.goto(page.url)
    expect(other.get_by_text("Upload it again")).to_be_visible()
    assert "income" not in other.content()
    upload(other, "tiny.csv", "a,b\n1.5,2\n3,4.5\n9,1\n")
    expect(other.get_by_role("heading", name="tiny.csv")).to_be_visible()
    open_page(other, "Results")
    enter(other, "Clusters (k)", 2)
    open_page(page, "Results")
    expect(page.get_by_text("59 rows")).to_be_visible()


def test_users_text_stays_text_on_every_page_and_in_the_report(visit, customers, tmp_path):
    customers = customers.rename(columns={"income": MARKUP, "region": f"{MARKUP}!"}).replace("north", MARKUP)
    page = with_file(visit, customers.drop(columns="age").to_csv(index=False), "<img src=x>**a**.csv")

    def check(page):
        page.wait_for_timeout(400)
        assert (
            page.locator("img[src$=x], img[src$='x.png'], .katex, svg a, .km-plot tspan[style*=bold]").count()
            == 0
        )

    page.get_by_text("Preview, and how").click()
    expect(page.locator(".km-preview td", has_text=MARKUP).first).to_be_visible()
    expect(page.locator(".km-columns td", has_text=MARKUP)).to_have_count(2)
    for title in ("Your data", "Watch", "Choose k", "Compare", "Results"):
        open_page(page, title)
        check(page)
    expect(page.locator(".xtitle")).to_contain_text("![x](http://127.0.0.1:1/x.png) <img src")
    enter(page, "Name of cluster 1", "<b>%{x}</b> $a$")
    for tab in ("Profiles", "Rows", "Classes", "Download"):
        open_tab(page, tab)
        check(page)
    (tmp_path / "report.html").write_bytes(download(page, "Report"))
    report = visit((tmp_path / "report.html").as_uri(), offline=True)
    expect(report.locator(".xtick", has_text="1. <b>%{x}</b> $a$")).to_be_visible()
    expect(report.locator("h2:text('Profiles') + p + figure .heatmaplayer image")).to_have_count(1)
    expect(report.locator(".grid .gtitle")).to_have_count(report.locator(".grid figure").count())
    expect(report.locator("li").first).to_contain_text(MARKUP)
    check(report)


def test_a_second_file_and_another_sheet_leave_no_stale_choices(visit, customers):
    page, book = with_file(visit, customers.to_csv(index=False)), io.BytesIO()
    with pd.ExcelWriter(book) as writer:
        customers.to_excel(writer, sheet_name="Long", index=False)
        customers.head(40).add_prefix("new ").to_excel(writer, sheet_name="Short", index=False)
    upload(page, "book.xlsx", book.getvalue())
    expect(page.get_by_role("combobox", name="Dataset")).to_have_value("Your file: book.xlsx")
    open_page(page, "Results")
    page.get_by_text("More settings").click()
    choose(page, "Axis across", "age")
    enter(page, "Clusters (k)", 7)
    open_page(page, "Your data")
    choose(page, "Sheet", "Short")
    page.get_by_text("Preview, and how").click()
    enter(page, "Foot rows to skip", 5)
    expect(page.get_by_role("heading", name="book.xlsx: 35 rows")).to_be_visible()
    assert page.url.endswith("/data?data=upload&k=7")


def test_large_downloads_that_differ_in_one_row_are_not_taken_for_each_other(visit):
    rows = pd.DataFrame(np.random.default_rng(0).random((50_000, 2)), columns=["x", "y"]).assign(note="none")
    pages = {}
    for owner in ("mine", "your"):
        rows.loc[12_000, "note"] = owner
        page = pages[owner] = with_file(visit, rows.to_csv(index=False))
        open_page(page, "Results")
        open_tab(page, "Download")
    for owner, page in pages.items():
        assert download(page, "Rows as CSV").count(owner.encode()) == 1
