import io
import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.driving import choose, download, enter, middle, open_page, open_tab, settle

EIGHT_POINTS = "x,y\n2,10\n2,5\n8,4\n5,8\n7,5\n6,4\n1,2\n4,9\n"


def player(page):
    return page.locator("[data-player]")


def caption(page):
    return page.locator(".km-caption")


def last_caption(page):
    page.get_by_label("Last step").click()
    return caption(page).inner_text()


def test_keys_step_through_the_known_run_without_calling_the_server(visit):
    page = visit()
    expect(player(page)).to_have_attribute("data-kind", "start")
    page.context.set_offline(True)
    page.evaluate("() => { WebSocket.prototype.send = () => { throw new Error('The server was called.') } }")
    for step, inertia in enumerate(
        ["1,261", "958.9", "902.0", "843.8", "697.7", "348.6", "193.5", "157.5", "156.9", "156.4"], 1
    ):
        expect(page.locator(".km-next")).to_have_text("Assign" if step % 2 else "Update")
        page.keyboard.press("ArrowRight" if step % 3 else "PageDown")
        expect(caption(page)).to_contain_text(f" {inertia}.")
        assert page.locator(".km-curve .js-plotly-plot").evaluate("plot => plot.data[0].y.length") == step
    for key in ["PageUp"] * 4 + ["ArrowLeft"] * 3:
        page.keyboard.press(key)
    expect(caption(page)).to_have_text("Round 2, assign: 12 points switched; inertia 958.9 → 902.0.")
    expect(page.locator(".km-switched circle")).to_have_count(12)


def test_space_plays_to_the_end_and_a_clicker_works_from_inside_a_widget(visit):
    page = visit()
    page.get_by_label("Speed").select_option("4")
    caption(page).click()
    page.keyboard.press("Space")
    expect(caption(page)).to_contain_text("Converged")
    page.get_by_label("Seed", exact=True).click()
    page.keyboard.press("PageUp")
    expect(player(page)).to_have_attribute("data-step", "10")
    expect(page.get_by_label("Seed", exact=True)).to_have_value("0")


@pytest.mark.parametrize("link", ["/", "/?data=wine"])
def test_a_dragged_centre_restarts_the_run_and_the_link_restores_it(visit, link):
    page = visit(link)
    page.keyboard.press("ArrowRight")
    expect(player(page)).to_have_attribute("data-step", "1")
    x, y = middle(page.locator(".km-overlay"))
    page.mouse.move(*middle(page.locator("[data-center='2']")))
    page.mouse.down()
    page.mouse.move(x + 60, y + 90, steps=4)
    page.mouse.up()
    expect(player(page)).to_have_attribute("data-step", "0")
    assert "centers=" in page.url
    again = visit(page.url)
    assert middle(again.locator("[data-center='2']")) == pytest.approx((x + 60, y + 90), abs=8)
    assert last_caption(again) == last_caption(page)


def test_clicks_place_each_centre_in_turn_and_back_undoes_one(visit):
    page = visit()
    (x, y), links = middle(page.locator(".km-overlay")), []
    for cluster in range(3):
        page.mouse.click(x + 60 * cluster + 60, y + 130)
        settle(page)
        links.append(page.url)
    for cluster in range(3):
        assert middle(page.locator(f"[data-center='{cluster}']")) == pytest.approx(
            (x + 60 * cluster + 60, y + 130), abs=4
        )
    page.go_back()
    settle(page)
    assert page.url == links[1]
    assert middle(page.locator("[data-center='2']"))[1] < y
    for cluster in (1, 0):
        page.go_back()
        settle(page)
        expect(page.locator(".km-note")).to_contain_text(f"place centre {cluster + 1}.")
    page.mouse.click(x, y + 160)
    settle(page)
    assert middle(page.locator("[data-center='0']")) == pytest.approx((x, y + 160), abs=4)


def test_the_switches_draw_what_they_name(visit):
    page = visit("/?data=iris&k=2")
    last_caption(page)
    expect(page.locator(".km-regions path")).to_have_count(2)
    page.get_by_label("Lines to centres").check()
    expect(page.locator(".km-lines path")).to_have_count(2)
    page.get_by_label("True groups").check()
    expect(page.locator(".km-plot .legend")).to_contain_text("setosa")
    choose(page, "Dataset", "Wine")
    expect(page.locator(".km-note")).to_contain_text("projection")
    expect(page.get_by_label("Regions")).to_be_hidden()


def test_a_bad_start_is_set_against_the_best_fit(visit):
    assert last_caption(visit("/?start=random&seed=2")).endswith("This start: 528.7; best found: 156.4.")


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_it_fits_a_projector_with_equal_scales(visit, theme):
    page = visit("/?data=iris", color_scheme=theme)
    last_caption(page)
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollHeight - main.clientHeight") == 0
    x, y = page.locator(".km-plot .js-plotly-plot").evaluate(
        "p => [p._fullLayout.xaxis._m, -p._fullLayout.yaxis._m]"
    )
    assert x == pytest.approx(y, rel=0.01)


def test_it_works_on_a_phone_and_with_reduced_motion(visit):
    page = visit("/", 390, 760, has_touch=True, is_mobile=True, reduced_motion="reduce")
    page.locator(".km-next").tap()
    place = "() => document.querySelector('[data-center]').getAttribute('transform')"
    at_once = page.evaluate(f"() => {{ document.querySelector('.km-next').click(); return ({place})() }}")
    page.wait_for_timeout(900)
    assert page.evaluate(place) == at_once
    expect(player(page)).to_have_attribute("data-kind", "update")
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth - main.clientWidth") == 0


def test_a_small_screen_shows_what_matters_and_nothing_overlaps(visit):
    def edges(selector):
        script = (
            "all => all.map((each) => each.getBoundingClientRect()).map(({ top, bottom }) => [top, bottom])"
        )
        return page.locator(selector).evaluate_all(script)

    page = visit("/?data=outlier&k=12&start=partition", color_scheme="dark")
    expect(page.locator(".km-folded")).to_be_hidden()
    assert "are empty" in last_caption(page)
    assert edges(".km-caption")[0][1] <= edges(".km-curve")[0][0]

    page = visit("/?data=moons", 760, 390, color_scheme="dark")
    expect(page.get_by_text("Moons · Weakness: curved shapes")).to_be_in_viewport()
    expect(page.locator(".km-play")).to_be_in_viewport(ratio=1)
    page.set_viewport_size({"width": 390, "height": 760})
    open_page(page, "Learn")
    open_tab(page, "Algorithm")
    menu, stages = edges(".st-key-menu a"), edges(".km-panel li")
    assert menu[0][1] <= menu[-1][0]
    assert len(stages) == 5 and all(top < bottom <= edges(".km-transport")[0][0] for top, bottom in stages)

    def luminance(selector, part):
        written = page.locator(selector).evaluate(f"element => getComputedStyle(element).{part}")
        color = np.array(re.findall(r"\d+", written)[:3], float) / 255
        return ((color + 0.055) / 1.055) ** 2.4 @ [0.2126, 0.7152, 0.0722] + 0.05

    assert luminance("[role=tab][aria-selected=true] p", "color") > 4.5 * luminance(
        ".stApp", "backgroundColor"
    )


def test_a_pasted_exercise_matches_on_the_page(visit):
    page = visit("/data")
    page.get_by_role("button", name="Paste a table").click()
    page.get_by_label("Cells copied").fill(EIGHT_POINTS.replace(",", "\t"))
    page.get_by_role("button", name="Use this table").click()
    expect(page.get_by_text("Pasted table: 8 rows")).to_be_visible()
    open_page(page, "Watch")
    page.evaluate("history.pushState({}, '', '?data=upload&k=3&scale=none&centers=2_10~5_8~1_2')")
    page.evaluate("dispatchEvent(new Event('popstate'))")
    settle(page)
    for inertia in ["67.00", "37.00", "29.00", "23.25", "19.69", "14.33"]:
        page.keyboard.press("PageDown")
        expect(caption(page)).to_contain_text(f" {inertia}.")


def test_drawn_points_can_be_sprayed_erased_downloaded_and_used_elsewhere(visit):
    page = visit("/?data=drawn")
    x, y = middle(page.locator(".km-overlay"))

    def stroke(tool, across):
        page.get_by_role("button", name=tool, exact=True).click()
        page.mouse.click(x + across, y)
        settle(page)
        return len(pd.read_csv(io.BytesIO(download(page, "Points as CSV"))))

    sprayed = stroke("Spray", -150)
    assert sprayed >= 8
    assert [stroke("Add", 150), stroke("Erase", 150)] == [sprayed + 1, sprayed]
    enter(page, "Clusters (k)", 1)
    open_page(page, "Results")
    expect(page.get_by_text(f"{sprayed} rows, 100%")).to_be_visible()


def test_spray_at_an_edge_stays_in_sight(visit):
    page = visit("/?data=drawn")
    box = page.locator(".km-overlay").bounding_box()
    page.mouse.move(box["x"] + 2, box["y"] + 2)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] + 9, box["y"] - 9, steps=40)
    page.mouse.up()
    settle(page)
    points = pd.read_csv(io.BytesIO(download(page, "Points as CSV")))
    plot = page.locator(".km-plot .js-plotly-plot")
    for _ in range(2):
        across, up = plot.evaluate("({ _fullLayout: { xaxis, yaxis } }) => [xaxis.range, yaxis.range]")
        assert len(points) > 40 and points.x.between(*across).all() and points.y.between(*up).all()
        page.set_viewport_size({"width": 900, "height": 720})
        page.wait_for_function("document.querySelector('.km-plot .js-plotly-plot').layout.width < 500")


def test_a_cleared_canvas_can_be_drawn_on_whatever_the_tool_and_scaling_were(visit):
    page = visit("/?data=drawn&k=1")
    x, y = middle(page.locator(".km-overlay"))
    page.mouse.click(x, y)
    page.get_by_role("button", name="Erase").click()
    page.get_by_text("More settings").click()
    choose(page, "Scaling", "Standardise")
    page.get_by_role("button", name="Clear the points").click()
    expect(page.locator(".km-caption")).to_contain_text("Press and move to draw")
    page.mouse.click(x + 100, y)
    expect(page.get_by_role("combobox", name="Scaling")).to_have_value("None")
    settle(page)
    assert middle(page.locator("[data-center]")) == pytest.approx((x + 100, y), abs=90)


def test_the_downloaded_animation_plays_offline(visit, tmp_path):
    (tmp_path / "run.html").write_bytes(download(visit(), "Animation for slides"))
    page = visit((tmp_path / "run.html").as_uri(), offline=True)
    expect(player(page)).to_have_attribute("data-step", "0")
    for _ in range(3):
        page.keyboard.press("PageDown")
    expect(caption(page)).to_contain_text("12 points switched")
    expect(page.locator(".km-plot .point")).to_have_count(90)


def test_quick_clicks_and_taps_are_all_kept(visit):
    page = visit()
    x, y = middle(page.locator(".km-overlay"))
    for cluster, pause in enumerate((60, 250, 0)):
        page.mouse.click(x + 70 * cluster, y + 130)
        page.wait_for_timeout(pause)
    settle(page)
    again = visit(page.url)
    for cluster in range(3):
        assert middle(again.locator(f"[data-center='{cluster}']")) == pytest.approx(
            (x + 70 * cluster, y + 130), abs=12
        )

    page = visit("/?data=drawn")
    page.get_by_role("button", name="Add").click()
    for tap in range(7):
        page.mouse.click(x + 25 * tap, y)
        page.wait_for_timeout(90)
    settle(page)
    expect(page.locator(".km-plot .point")).to_have_count(7)


def test_k_is_kept_across_pages_and_through_back_and_forward(visit):
    page = visit("/?data=moons")
    page.get_by_label("Clusters (k)").fill("5")
    open_page(page, "Results")
    expect(page.get_by_label("Name of cluster")).to_have_count(5)
    open_tab(page, "Rows")
    open_page(page, "Compare")
    for move in (page.go_back, page.go_back, page.go_forward, page.go_forward):
        move()
        settle(page)
        expect(page.get_by_label("Clusters (k)")).to_have_value("5")
        expect(page.get_by_role("combobox", name="Dataset")).to_have_value("Moons")


def test_keys_drive_the_player_after_a_click_elsewhere_and_an_emptied_field_changes_nothing(visit):
    page = visit("/?k=4")
    choose(page, "Start", "Farthest")
    page.keyboard.press("ArrowRight")
    expect(player(page)).to_have_attribute("data-step", "1")
    page.get_by_test_id("stNumberInputStepUp").first.click()
    expect(page.locator("[data-center]")).to_have_count(5)
    page.keyboard.press("Space")
    expect(caption(page)).to_contain_text("Converged")
    enter(page, "Clusters (k)", "")
    expect(page.get_by_label("Clusters (k)")).to_have_value("5")


@pytest.mark.parametrize("link", ["/", "/?data=drawn&k=1"])
def test_the_keyboard_places_a_centre_or_draws_where_its_cross_is(visit, link):
    page = visit(link)
    page.get_by_label("Click on the plot").focus()
    for key in ["ArrowRight"] * 6 + ["ArrowUp"] * 4:
        page.keyboard.press(key)
    expect(player(page)).to_have_attribute("data-step", "0")
    box = page.locator(".km-overlay").bounding_box()
    spot = (box["x"] + 0.65 * box["width"], box["y"] + 0.4 * box["height"])
    assert middle(page.locator(".km-cursor")) == pytest.approx(spot, abs=2)
    page.keyboard.press("Enter")
    settle(page)
    spray = 90 if "drawn" in link else 4
    assert middle(page.locator("[data-center='0']")) == pytest.approx(spot, abs=spray)
    expect(page.locator(".km-cursor")).to_be_focused()


def test_the_last_step_offers_a_better_method_which_plays_in_the_same_player(visit):
    page = visit("/?data=moons")
    expect(page.locator(".km-offer")).to_be_hidden()
    last_caption(page)
    page.get_by_role("button", name="Better here: joined cells").click()
    expect(page.get_by_role("combobox", name="Method")).to_have_value("Joined cells")
    expect(caption(page)).to_contain_text("far more than there are groups")
    assert "2 groups left" in last_caption(page)
    assert page.locator(".km-plot .js-plotly-plot").evaluate("p => p.data.map(t => t.x.length)") == [120, 120]
    choose(page, "Method", "Mixture")
    assert "likeliest bell" in last_caption(page)
    expect(page.locator(".km-bells path")).to_have_count(4)
    expect(page.locator(".km-curve")).to_contain_text("Log-likelihood")


def test_mismatched_units_are_offered_scaling_and_not_another_method(visit):
    page = visit("/?data=units")
    last_caption(page)
    page.get_by_role("button", name="Better here: scale the columns").click()
    page.wait_for_url("**/?data=units&scale=standard")
    settle(page)
    last_caption(page)
    expect(page.locator(".km-offer")).to_be_hidden()
