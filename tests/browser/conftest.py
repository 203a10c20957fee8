import pytest
from playwright.sync_api import expect, sync_playwright

from tests.driving import LAPTOP, find_browser, launch, settle
from tests.programs.finding import require

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def playwright():
    require(
        find_browser(), "No Chromium or Chrome was found. Install one, or set KMEANS_BROWSER to its path."
    )
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="session")
def browser(playwright):
    return launch(playwright)


@pytest.fixture(scope="session")
def usual_context(playwright, tmp_path_factory):
    """A page opens in half the time in a browser that has been there before."""
    return launch(playwright, tmp_path_factory.mktemp("profile"))


@pytest.fixture
def visit(browser, usual_context, address):
    """Opens a link in a new tab; with any option, in a new browser. No script may fail or ask another host."""
    contexts, faults = [], []

    def note(request):
        if not request.url.startswith(("http://127.0.0.1:", f"http://{LAPTOP}:", "file:", "blob:", "data:")):
            faults.append(request.url)

    def open_link(link="/", width=1280, height=720, stranger=False, **options):
        context = usual_context
        if stranger or options or (width, height) != (1280, 720):
            contexts.append(
                context := browser.new_context(viewport={"width": width, "height": height}, **options)
            )
        page = context.new_page()
        page.set_default_timeout(90_000)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("request", note)
        page.goto(address + link if link.startswith("/") else link)
        if not link.startswith("file:"):
            settle(page)
        return page

    yield open_link
    for opened in [*contexts, *usual_context.pages[1:]]:
        opened.close()
    usual_context.set_offline(False)
    assert not faults
