import os

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.driving import LAPTOP, find_browser, launch, serve, settle

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser():
    if not find_browser():
        message = "No Chromium or Chrome was found. Install one, or set KMEANS_BROWSER to its path."
        (pytest.fail if os.environ.get("CI") else pytest.skip)(message)
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(scope="session")
def address(browser):
    with serve() as (url, _):
        yield url


@pytest.fixture
def visit(browser, address):
    """Opens a link in a new browser. No script may fail, and no request may go to another host."""
    contexts, faults = [], []

    def note(request):
        if not request.url.startswith(("http://127.0.0.1:", f"http://{LAPTOP}:", "file:", "blob:", "data:")):
            faults.append(request.url)

    def open_link(link="/", width=1280, height=720, **options):
        contexts.append(browser.new_context(viewport={"width": width, "height": height}, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(90_000)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("request", note)
        page.goto(address + link if link.startswith("/") else link)
        if not link.startswith("file:"):
            settle(page)
        return page

    yield open_link
    for context in contexts:
        context.close()
    assert not faults
