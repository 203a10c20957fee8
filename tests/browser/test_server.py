import io
import subprocess
import sys
import time
import tomllib
import zipfile
from contextlib import nullcontext

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.driving import LAPTOP, ROOT, STREAMLIT, download, enter, open_page, open_tab, serve, upload
from tests.programs import nginx

WATCHFUL_APP = """
import gc
from starlette.responses import PlainTextResponse
from starlette.routing import Route
import streamlit as st
from app import main
from kmeans.data.reading import Table
from kmeans.ui.shell import routes, server, sessions

def count_tables(request):
    return PlainTextResponse(str(sum(type(thing) is Table for thing in gc.get_objects())))

sessions.SWEEP_SECONDS = 0.5
app = st.App(main, routes=[*routes.routes(), Route("/tables", count_tables)], lifespan=server.lifespan)
"""
FORGETFUL_APP = """
import streamlit as st
from app import main
from kmeans.analysis.sources import SHARED
from kmeans.ui.shell import routes, server, sessions

SHARED.cache.max_entries = 1
app = st.App(main, routes=routes.routes(), lifespan=server.lifespan)
"""


def test_a_student_opens_a_deep_link_on_a_fresh_server_by_its_name_and_under_a_prefix(visit, customers):
    with serve((*STREAMLIT, "app.py"), "--server.baseUrlPath=class/lab") as (url, _):
        page = visit(f"{url.replace('127.0.0.1', LAPTOP)}/class/lab/results?data=moons&k=4")
        assert not page.evaluate("isSecureContext")
        expect(page.get_by_label("Name of cluster")).to_have_count(4)
        open_page(page, "Your data")
        upload(page, "customers.csv", customers.to_csv(index=False))
        expect(page.get_by_role("heading", name="customers.csv")).to_be_visible()
        open_page(page, "Watch")
        page.reload()
        expect(page.locator(".km-plot .point")).to_have_count(119)
        assert b"customers.csv" in download(page, "Animation for slides")


@pytest.mark.parametrize("layout", nginx.layouts())
def test_a_class_works_through_nginx_as_the_manual_sets_it_up(layout, visit, address, customers, tmp_path):
    location, target, flag = nginx.layouts()[layout]
    notes = [np.random.default_rng(row).bytes(8_000).hex() for row in customers.index]
    content = customers.assign(note=notes).to_csv(index=False)
    assert len(content) > 2**20  # which is all that nginx takes by default
    app = serve((*STREAMLIT, "app.py"), *flag.split()) if flag else nullcontext((address, None))
    with app as (url, _), nginx.proxy(tmp_path, url, location, target) as home:
        page = visit(f"{home}data")
        upload(page, "customers.csv", content)
        expect(page.get_by_role("heading", name="customers.csv")).to_be_visible()
        open_page(page, "Watch")
        page.reload()
        expect(page.locator(".km-plot .point")).to_have_count(119)
        assert page.url.startswith(f"{home}?data=upload")
        open_page(page, "Results")
        open_tab(page, "Download")
        assert pd.read_csv(io.BytesIO(download(page, "Rows as CSV"))).note.tolist() == notes


def test_the_wheels_command_starts_the_app_from_any_folder(visit, tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")
    assert "kmeans-lab = kmeans.cli:run" in next(tmp_path.glob("site/*/entry_points.txt")).read_text()
    config = tomllib.loads((tmp_path / "site/kmeans/_app/.streamlit/config.toml").read_text())
    assert (config["server"]["address"], config["browser"]["gatherUsageStats"]) == ("127.0.0.1", False)
    command = [sys.executable, "-c", "from kmeans.cli import main; main()"]
    with serve(command, cwd=tmp_path, env={"PYTHONPATH": str(tmp_path / "site")}) as (url, _):
        expect(visit(f"{url}/by-hand").locator("[data-center]")).to_have_count(3)


def test_a_closed_tabs_upload_and_downloads_are_freed(visit, customers, tmp_path):
    (tmp_path / "watchful.py").write_text(WATCHFUL_APP)
    command = (*STREAMLIT, tmp_path / "watchful.py")
    with serve(command, "--server.disconnectedSessionTTL=4", env={"PYTHONPATH": str(ROOT)}) as (url, _):
        page = visit(f"{url}/data")
        upload(page, "customers.csv", customers.to_csv(index=False))
        expect(page.get_by_role("heading", name="customers.csv")).to_be_visible()
        open_page(page, "Results")
        page.get_by_role("tab", name="Download").click()
        with page.expect_download() as started:
            page.get_by_role("button", name="Rows as CSV").click()
        ask, exported = page.context.request, started.value.url
        assert ask.get(f"{url}/tables").text() != "0" and ask.get(exported).ok
        assert "content-encoding" not in ask.get(exported).headers
        page.close()
        deadline = time.monotonic() + 30
        while ask.get(f"{url}/tables").text() != "0":
            assert time.monotonic() < deadline
            time.sleep(0.5)
        assert ask.get(exported).status == 404


def test_a_centre_can_be_placed_after_classmates_pushed_the_run_out_of_the_cache(visit, tmp_path):
    (tmp_path / "forgetful.py").write_text(FORGETFUL_APP)
    with serve((*STREAMLIT, tmp_path / "forgetful.py"), env={"PYTHONPATH": str(ROOT)}) as (url, _):
        page = visit(url)
        page.locator(".km-cursor").press("Enter")
        expect(page.get_by_role("combobox", name="Start")).to_have_value("Placed by you")


def test_a_download_waits_for_a_slow_browser_while_classmates_work(visit):
    page, classmate = visit("/results?data=iris&tab=download"), visit()
    page.evaluate("HTMLAnchorElement.prototype.click = function () { window.address = this.href }; 0")
    page.get_by_role("button", name="Rows as CSV").click()
    address = page.wait_for_function("window.address").json_value()
    for k in (4, 5, 6):
        enter(classmate, "Clusters (k)", k)
    assert len(page.context.request.get(address).text().splitlines()) == 151


def test_long_work_shows_progress_and_gives_way_to_another_page(visit):
    noise = pd.DataFrame(np.random.default_rng(0).random((60_000, 30))).add_prefix("c")
    page = visit("/data?k_max=60")
    upload(page, "noise.csv", noise.round(3).to_csv(index=False))
    expect(page.get_by_role("heading", name="noise.csv")).to_be_visible()
    page.get_by_role("link", name="Choose k").click()
    expect(page.locator(".st-key-progress").get_by_role("progressbar")).to_be_visible()
    open_page(page, "By hand")
    expect(page.locator("[data-center]")).to_have_count(3)
    expect(page.locator(".st-key-progress").get_by_role("progressbar")).to_have_count(0)
