"""Work survives a reload, a cut connection and a restart, in the tab that made it and nowhere else."""

import io
import time
from urllib.parse import urlsplit

import pandas as pd
from playwright.sync_api import expect

from kmeans import analyze, load
from kmeans.cli import main
from tests.browser.cable import Cable
from tests.driving import (
    ROOT,
    STREAMLIT,
    choose,
    download,
    enter,
    middle,
    open_page,
    open_tab,
    serve,
    settle,
    upload,
)

RECORDS = """async (age) => {
  const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
  const database = await done(indexedDB.open("kmeans-lab"));
  const store = (name) => database.transaction(name, "readwrite").objectStore(name);
  for (const key of age ? await done(store("work").getAllKeys()) : []) {
    const record = await done(store("work").get(key));
    await done(store("work").put({ ...record, used: record.used - age }, key));
  }
  return [await done(store("work").count()), await done(store("files").count())];
}"""
IMPATIENT_APP = """
import streamlit as st
from app import main
from kmeans.ui.shell import routes, server, sessions

sessions.SWEEP_SECONDS = 0.2
app = st.App(main, routes=routes.routes(), lifespan=server.lifespan)
"""


def name_a_cluster(page, customers):
    upload(page, "customers.csv", customers.to_csv(index=False))
    expect(page.get_by_role("heading", name="customers.csv")).to_be_visible()
    open_page(page, "Results")
    enter(page, "Clusters (k)", 4)
    enter(page, "Name of cluster 2", "Regulars")


def do_some_of_everything(page, customers):
    open_page(page, "By hand")
    enter(page, "Start", "A1, C2")
    open_tab(page, "Homework")
    enter(page, "Centre 1: x", "7/2")
    open_page(page, "Watch")
    choose(page, "Dataset", "Draw your own")
    page.get_by_role("button", name="Add").click()
    x, y = middle(page.locator(".km-overlay"))
    for tap in range(4):
        page.mouse.click(x + 40 * tap, y)
    open_page(page, "Your data")
    name_a_cluster(page, customers)


def check_everything(page):
    expect(page.get_by_label("Name of cluster 2")).to_have_value("Regulars")
    expect(page.get_by_label("Name of cluster")).to_have_count(4)
    open_page(page, "Watch")
    choose(page, "Dataset", "Draw your own")
    expect(page.locator(".km-plot .point")).to_have_count(4)
    open_page(page, "By hand")
    expect(page.get_by_label("Start", exact=True)).to_have_value("A1, C2")
    open_tab(page, "Homework")
    expect(page.get_by_label("Centre 1: x")).to_have_value("7/2")


def connection(page, state):
    page.wait_for_selector(f"[data-test-connection-state={state}]", state="attached")


def test_all_work_survives_a_reload_and_comes_back_from_a_project_in_another_browser(visit, customers):
    page = visit()
    do_some_of_everything(page, customers)
    project = download(page, "Save project")
    page.reload()
    check_everything(page)

    other = visit("/data", stranger=True)
    upload(other, "cut.kmeans", project[:-40])
    expect(other.get_by_role("alert")).to_contain_text("damaged or cut short")
    upload(other, "work.kmeans", project)
    expect(other.get_by_role("heading", name="customers.csv")).to_be_visible()
    open_page(other, "Results")
    other.reload()
    check_everything(other)
    assert load(io.BytesIO(project)).names[1] == "Regulars"


def test_all_work_survives_a_restart_and_the_first_click_after_it_downloads(visit, customers):
    with serve() as (url, _):
        page = visit(url)
        do_some_of_everything(page, customers)
        open_tab(page, "Download")
        before = download(page, "Rows as CSV")
    connection(page, "PINGING_SERVER")
    with serve(port=urlsplit(url).port):
        connection(page, "CONNECTED")
        assert download(page, "Rows as CSV") == before
        open_tab(page, "Clusters")
        check_everything(page)


def test_work_survives_a_cut_that_outlasts_its_session(visit, customers, tmp_path):
    (tmp_path / "impatient.py").write_text(IMPATIENT_APP)
    command, flag = (*STREAMLIT, tmp_path / "impatient.py"), "--server.disconnectedSessionTTL=1"
    with serve(command, flag, env={"PYTHONPATH": str(ROOT)}) as (url, _), Cable(url) as cable:
        page = visit(f"{cable.url}/data")
        name_a_cluster(page, customers)
        session = page.evaluate("kmeansKeeper.token")
        cable.cut()
        connection(page, "PINGING_SERVER")
        time.sleep(2.5)
        cable.mend()
        page.wait_for_function("old => kmeansKeeper.token !== old", arg=session)
        settle(page)
        expect(page.get_by_label("Name of cluster 2")).to_have_value("Regulars")
        open_tab(page, "Download")
        assert b"Regulars" in download(page, "Rows as CSV")


def test_a_stroke_made_while_the_connection_is_down_counts(visit, address):
    with Cable(address) as cable:
        page = visit(f"{cable.url}/?data=drawn&k=1")
        page.get_by_role("button", name="Add").click()
        x, y = middle(page.locator(".km-overlay"))
        page.mouse.click(x, y)
        settle(page)
        cable.cut()
        connection(page, "PINGING_SERVER")
        page.mouse.click(x + 50, y)
        page.mouse.click(x + 90, y)
        cable.mend()
        expect(page.locator(".km-plot .point")).to_have_count(3)
        assert len(pd.read_csv(io.BytesIO(download(page, "Points as CSV")))) == 3


def test_a_duplicated_tab_works_on_a_copy(visit, customers):
    page = visit("/data")
    name_a_cluster(page, customers)
    with page.expect_popup() as opened:  # which copies the tab's storage, as duplicating does
        page.evaluate("window.open(location.href)")
    expect(opened.value.get_by_label("Name of cluster 2")).to_have_value("Regulars")
    enter(opened.value, "Name of cluster 2", "Others")
    page.reload()
    expect(page.get_by_label("Name of cluster 2")).to_have_value("Regulars")


def test_forget_and_a_day_unused_leave_nothing_in_the_browser(visit, customers, address):
    page = visit("/data", stranger=True)
    name_a_cluster(page, customers)
    assert page.evaluate(RECORDS) == [1, 1]
    page.get_by_role("button", name="Forget").click()
    page.get_by_role("button", name="Forget my work").click()
    expect(page.get_by_role("combobox", name="Dataset")).to_have_value("Three blobs")
    settle(page)
    assert page.evaluate(RECORDS) == [0, 0]

    open_page(page, "Your data")
    name_a_cluster(page, customers)
    for hours, left in ((23, [1, 1]), (2, [0, 0])):
        page.evaluate(RECORDS, hours * 3_600_000)
        other = page.context.new_page()
        other.goto(address)
        settle(other)
        assert other.evaluate(RECORDS) == left


def test_a_browser_that_cannot_keep_the_work_says_so_at_once(visit, customers):
    page = visit("/data")
    page.add_init_script(
        "IDBObjectStore.prototype.put = () => { throw new DOMException('', 'QuotaExceededError') }"
    )
    page.reload()
    settle(page)
    expect(page.get_by_role("alert")).to_have_count(0)
    upload(page, "customers.csv", customers.to_csv(index=False))
    expect(page.get_by_role("alert")).to_contain_text("cannot keep your work")


def test_the_app_python_and_the_command_line_give_the_same_rows(visit, tmp_path):
    from sklearn.datasets import load_wine

    file, out = tmp_path / "wine.csv", tmp_path / "rows.csv"
    load_wine(as_frame=True).frame.to_csv(file, index=False)
    page = visit("/data")
    upload(page, file.name, file.read_bytes())
    expect(page.get_by_role("heading", name="wine.csv")).to_be_visible()
    open_page(page, "Results")
    open_tab(page, "Download")
    main(["cluster", str(file), "-o", str(out)])
    assert download(page, "Rows as CSV") == out.read_bytes()
    written, rows = pd.read_csv(out, keep_default_na=False), analyze(file).rows
    pd.testing.assert_frame_equal(written, rows, check_dtype=False)
