"""Actions that follow one another before the server has answered the first."""

import io
import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.driving import download, enter, middle, open_page, open_tab, settle, upload

LEAVE_AND_CLICK = """async ([title, pause]) => {
  document.activeElement.blur();
  await new Promise((resume) => setTimeout(resume, pause));
  [...document.querySelectorAll('.st-key-menu a')].find((link) => link.textContent === title).click();
}"""
# Holds back the component's code, which Streamlit imports from a blob, until `release()`.
HOLD_BACK = """window.gate = new Promise((open) => (window.release = open));
window.Blob = class extends Blob {
  constructor(parts, options) {
    super(options?.type === 'text/javascript' ? ['window.held = true; await gate;', ...parts] : parts, options);
  }
};"""
PAUSES = [0, 5, 20, 60, 200]  # milliseconds, to land before, in and after the first action's run


def leave_for(page, title, pause):
    page.evaluate(LEAVE_AND_CLICK, [title, pause])
    page.wait_for_function("title => document.title.startsWith(title)", arg=title)
    settle(page)


def test_a_number_or_a_name_typed_just_before_a_page_change_is_kept(visit):
    page = visit("/?data=moons")
    for k, pause in enumerate(PAUSES, 4):
        page.get_by_label("Clusters (k)").fill(str(k))
        leave_for(page, "Results", pause)
        expect(page.get_by_label("Name of cluster")).to_have_count(k)
        assert page.url.endswith(f"/results?data=moons&k={k}")
        page.get_by_label("Name of cluster 1").fill(f"After {pause}")
        leave_for(page, "Watch", pause)
        open_page(page, "Results")
        expect(page.get_by_label("Name of cluster 1")).to_have_value(f"After {pause}")
        open_page(page, "Watch")


def test_back_and_a_reload_restore_earlier_settings(visit):
    page = visit("/?data=moons&k=2")
    open_page(page, "Results")
    enter(page, "Clusters (k)", 4)
    page.evaluate("history.go(-2)")
    expect(page.locator("[data-center]")).to_have_count(2)
    page.evaluate("history.go(2)")
    expect(page.get_by_label("Name of cluster")).to_have_count(4)
    page.reload()
    expect(page.get_by_label("Name of cluster")).to_have_count(4)


def test_a_file_that_is_still_being_read_follows_the_user_to_another_page(visit):
    table = pd.DataFrame(np.random.default_rng(0).random((150, 2000)).round(2)).add_prefix("c")
    page = visit("/data")
    with page.expect_response(lambda response: response.request.method == "PUT"):
        upload(page, "wide.csv", table.to_csv(index=False))
    leave_for(page, "Results", 200)
    expect(page.get_by_role("combobox", name="Dataset")).to_have_value("Your file: wide.csv")
    expect(page.get_by_label("Name of cluster")).to_have_count(3)


def test_the_menu_waits_for_a_file_that_is_still_on_its_way(visit, customers):
    page, held = visit("/data"), []
    page.route("**/upload_file/**", lambda route: held.append(route))
    upload(page, "customers.csv", customers.to_csv(index=False))
    link = page.get_by_role("link", name="Results")
    expect(link).to_have_css("pointer-events", "none")
    while not held:
        page.wait_for_timeout(50)
    held[0].continue_()
    link.click()
    expect(page.get_by_text("59 rows")).to_be_visible()


@pytest.mark.parametrize("link", ["/", "/results"])
def test_a_picture_that_changes_before_it_was_first_drawn_still_appears(visit, link):
    page = visit(link)
    page.add_init_script(HOLD_BACK)
    page.reload()
    page.wait_for_function("window.held")
    page.get_by_test_id("stNumberInputStepUp").first.click()
    page.wait_for_url("**k=4")
    page.wait_for_selector("[data-test-script-state=notRunning]")
    page.evaluate("release()")
    expect(page.locator("[data-center], .textpoint")).to_have_count(4)


def test_a_download_clicked_without_enter_is_of_what_is_on_screen(visit):
    page = visit("/results?data=iris&tab=download")
    for k in (4, 6, 2, 5):
        page.get_by_label("Clusters (k)").fill(str(k))
        assert pd.read_csv(io.BytesIO(download(page, "Rows as CSV"))).cluster.max() == k
    open_page(page, "Watch")
    for seed in (7, 8):
        page.get_by_label("Seed", exact=True).fill(str(seed))
        assert f"seed {seed}".encode() in download(page, "Animation for slides")
    open_page(page, "By hand")
    open_tab(page, "Sheets")
    for label, value, sheets in (("First homework number", 101, (101, 130)), ("Students", 5, (101, 105))):
        page.get_by_label(label).fill(str(value))
        numbers = re.findall(rb"<h1>k-means homework (\d+)", download(page, "Sheets"))
        assert (int(numbers[0]), int(numbers[-1])) == sheets


def test_the_click_that_leaves_a_field_plays_the_new_run_and_places_no_centre(visit):
    page = visit()
    page.get_by_label("Seed", exact=True).fill("2")
    page.get_by_label("Play").click()
    page.get_by_label("Speed").select_option("4")
    expect(page.locator(".km-caption")).to_contain_text("This start: 528.7")
    page.get_by_label("Clusters (k)").fill("4")
    page.mouse.click(*middle(page.locator(".km-overlay")))
    expect(page.locator("[data-center]")).to_have_count(4)
    settle(page)
    assert "centers" not in page.url


def test_a_stroke_just_before_a_page_change_counts_and_the_page_opens(visit):
    page = visit("/?data=drawn&k=1")
    for count, pause in enumerate(PAUSES, 1):
        page.get_by_role("button", name="Add").click()
        x, y = middle(page.locator(".km-overlay"))
        page.mouse.click(x + 20 * count, y)
        leave_for(page, "Learn", pause)
        expect(page.get_by_text("Learning without labels")).to_be_visible()
        open_page(page, "Watch")
        expect(page.locator(".km-plot .point")).to_have_count(count)


@pytest.mark.parametrize(
    ("link", "label"),
    [
        ("/results", "Name of cluster 2"),
        ("/by-hand?tab=homework", "Centre 2: y"),
        ("/by-hand", "Up to 30 points"),
    ],
)
def test_text_that_is_still_being_typed_survives_a_reload(visit, link, label):
    page = visit(link)
    page.get_by_label(label).fill("A(1, 2)")
    page.reload()
    expect(page.get_by_label(label)).to_have_value("A(1, 2)")
    open_page(page, "Watch")  # which sends it
    page.get_by_role("button", name="Save project").wait_for()
