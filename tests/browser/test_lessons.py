import re

import pytest
from playwright.sync_api import expect

from kmeans.exercises.homework import homework
from kmeans.exercises.working import work
from tests.driving import choose, download, enter, open_page, open_tab, settle
from tests.lessons.test_links import LESSON_LINKS

SUBJECTS = ".js-plotly-plot, [data-testid=stCode], .st-key-weaknesses, [data-testid=stFileUploader]"

UNNAMED = """() => [...document.querySelectorAll('button, a[href], input, select, textarea, [role=img]')]
  .filter((e) => e.checkVisibility() && !e.closest('[aria-hidden=true], [inert]'))
  .filter((e) => !(e.ariaLabel || e.getAttribute('aria-labelledby') || e.labels?.length || e.title))
  .filter((e) => e.role === 'img' || !e.textContent.trim())
  .map((e) => e.outerHTML.slice(0, 200))"""

# Arrow keys move within a group, and step a number.
UNREACHED = """() => [...document.querySelectorAll('button, a[href], input, select, textarea, summary, [role=tab]')]
  .filter((e) => e.checkVisibility({ visibilityProperty: true }) && !e.disabled)
  .filter((e) => !e.closest('[aria-hidden=true], [inert]') && !e.matches('[type=hidden], [type=file]'))
  .map((e) => e.closest('[role=tablist], [role=radiogroup], .stNumberInput, .stSelectbox') ?? e)
  .filter((e) => ![...window.reached].some((other) => e.contains(other)))
  .map((e) => e.outerHTML.slice(0, 200))"""

# Where on the screen the first trace's point nearest to `x` is.
PLACE = """(plot, x) => {
  const [{ xaxis, yaxis }, [trace], { left, top }] = [plot._fullLayout, plot.data, plot.getBoundingClientRect()];
  const gaps = trace.x.map((value) => Math.abs(value - x));
  const i = gaps.indexOf(Math.min(...gaps));
  return [left + xaxis._offset + xaxis.d2p(trace.x[i]), top + yaxis._offset + yaxis.d2p(trace.y[i])];
}"""


def tab_round(page):
    page.evaluate(
        "window.reached = new Set(); addEventListener('focusin', ({ target }) => reached.add(target))"
    )
    for _ in range(8):
        for _ in range(10):
            page.keyboard.press("Tab")
        if not (unreached := page.evaluate(UNREACHED)):
            break
    return unreached


def click_point(page, chart, x):
    page.mouse.move(*page.locator(f".st-key-{chart} .js-plotly-plot").evaluate(PLACE, x), steps=3)
    page.wait_for_timeout(200)
    page.mouse.down()
    page.mouse.up()
    settle(page)


def test_each_link_of_the_lesson_plan_opens_on_its_subject_with_every_control_named_and_in_reach(
    visit, address
):
    assert len(LESSON_LINKS) > 15
    page, views = visit(), set()
    for link in [*LESSON_LINKS, "/data", "/?data=drawn", "/results?tab=assign"]:
        page.goto(address + link)
        settle(page)
        expect(page.locator(SUBJECTS).first).to_be_visible()
        expect(page.locator(".km-error, [data-testid=stException]")).to_have_count(0)
        if "tab=" in link:
            expect(page.get_by_role("tab").first).to_have_attribute("aria-selected", "false")
        assert page.evaluate(UNNAMED) == [], link
        if (view := (link.partition("?")[0], *re.findall(r"tab=[\w-]+|typed|drawn", link))) not in views:
            views.add(view)
            assert tab_round(page) == [], link


def test_a_clicker_scrolls_a_page_that_has_no_player(visit):
    page = visit("/results?data=wine&tab=profiles")
    expect(page.get_by_text("Distributions")).not_to_be_in_viewport()
    page.keyboard.press("PageDown")
    expect(page.get_by_text("Distributions")).to_be_in_viewport()
    page.keyboard.press("PageUp")
    open_page(page, "Learn")
    open_tab(page, "Code")
    page.keyboard.press("PageDown")
    expect(page.locator(".st-key-menu")).not_to_be_in_viewport()


def test_clicking_a_k_chooses_it_for_the_whole_app(visit):
    page = visit("/choose-k")
    expect(page.get_by_role("heading", name="Suggested: k = 3")).to_be_visible()
    for curve, k in (("elbow", 5), ("scores", 2)):
        open_tab(page, {"elbow": "Elbow", "scores": "Why"}[curve])
        page.locator(f".st-key-{curve}").scroll_into_view_if_needed()
        settle(page)
        click_point(page, curve, k)
        expect(page.get_by_label("Clusters (k)")).to_have_value(str(k))
    open_page(page, "Results")
    expect(page.get_by_label("Name of cluster")).to_have_count(2)
    page.go_back()
    expect(page.get_by_role("heading", name="Suggested: k = 3")).to_be_visible()


def test_noise_has_no_clusters_but_can_still_be_split(visit):
    page = visit("/choose-k?data=noise&k=1")
    expect(page.get_by_role("heading", name="No clear clusters")).to_be_visible()
    page.get_by_role("button", name="segments anyway").click()
    settle(page)
    expect(page.get_by_label("Clusters (k)")).not_to_have_value("1")


def test_the_pseudocode_lights_up_and_a_weakness_opens_its_example(visit):
    page = visit("/learn?tab=algorithm")
    for stage in ("Pick", "Assign", "Move", "Compare", "Assign"):
        expect(page.locator(".km-panel [aria-current]")).to_contain_text(stage)
        page.keyboard.press("PageDown")
    page.get_by_role("tab", name="Pros and cons").click()
    page.get_by_role("link", name="Rings").hover()
    expect(page.get_by_role("link", name="Rings")).to_have_attribute("href", "/?data=rings")
    page.get_by_role("link", name="Rings").click()
    expect(page.locator(".km-plot .point")).to_have_count(300)


def test_compare_gives_the_known_figures_and_steps_two_starts_together(visit):
    page = visit("/compare?data=iris&versus=own")
    expect(page.get_by_text("inertia 37.050702")).to_have_count(2)
    page.get_by_role("tab", name="Two starts").click()
    page.locator(".km-next").click()
    expect(page.locator(".km-caption", has_text="Round 1, assign")).to_have_count(2)
    page.get_by_role("tab", name="k-means++").click()
    expect(page.get_by_role("heading", name="Pick 2")).to_be_visible()
    settle(page)
    page.keyboard.press("PageDown")
    expect(page.get_by_role("heading", name="Pick 3")).to_be_visible()
    for button in ("Pick", "Run k-means from here"):
        page.get_by_role("button", name=button).click()
    page.get_by_label("Last step").click()
    expect(page.locator(".km-caption")).to_contain_text("inertia stays 37.05")


@pytest.mark.parametrize("by_button", [True, False])
def test_a_bad_start_opens_on_the_watch_page(visit, by_button):
    page = visit("/compare?tab=hundred")
    if by_button:
        page.get_by_role("button", name="Show me a bad start").click()
    else:
        click_point(page, "strip", 1e9)
    page.get_by_label("Last step").click()
    expect(page.locator(".km-caption")).to_contain_text("best found: 156.4")
    page.go_back()
    expect(page.get_by_role("button", name="Show me a bad start")).to_be_visible()


def test_each_preset_ends_on_its_known_answer(visit):
    page = visit("/by-hand")
    known = {
        "Eight points": ("43/3", "(11/3, 9)"),
        "Six points": ("16/3", "(2/3, 11/3)"),
        "A line": ("150", "25"),
        "Two answers: start 18": ("378", "45"),
        "Two answers: start 15": ("348", "40"),
    }
    for title, (inertia, center) in known.items():
        choose(page, "Exercise", title)
        page.get_by_label("Last step").click()
        expect(page.locator(".km-caption")).to_contain_text(f"converged; inertia {inertia}.")
        expect(page.locator(".km-panel tr").first).to_contain_text(center)


def test_a_student_is_told_the_wrong_step_and_then_finishes(visit):
    page, problem = visit("/by-hand?tab=homework&homework=1"), homework(1)
    steps = work(problem)

    def answer(step, error=0):
        for cluster, center in enumerate(step.centers):
            names = [name for name, label in zip(problem.names, step.labels, strict=True) if label == cluster]
            for field, text in {
                "Cluster {}: points": " ".join(names),
                "Centre {}: x": center[0] + error,
                "Centre {}: y": center[1],
            }.items():
                page.get_by_label(field.format(cluster + 1)).nth(step.round - 1).fill(str(text))
        page.get_by_role("button", name="Check").click()
        settle(page)

    page.get_by_label("Cluster 2: points").fill("A, B")
    open_page(page, "Learn")
    page.go_back()
    expect(page.get_by_label("Cluster 2: points")).to_have_value("A, B")
    page.get_by_label("Centre 1: x").fill("7/2")
    for number, points, x in ((2, "", ""), (1, "A, B", "7/2")):  # each sheet keeps its own answers
        enter(page, "Homework number, from your sheet", number)
        expect(page.get_by_label("Cluster 2: points")).to_have_value(points)
        expect(page.get_by_label("Centre 1: x")).to_have_value(x)
    answer(steps[1], error=1)
    expect(page.get_by_role("alert")).to_contain_text("Round 1, update")
    for step in [*steps[1::2], steps[-1]]:
        answer(step)
    expect(page.get_by_text("All correct")).to_be_visible()
    page.get_by_role("tab", name="Sheets").click()
    assert (
        download(page, "Sheets").count(b"<h1>k-means homework")
        == download(page, "Key").count(b"Key to")
        == 30
    )
