"""Starting the app on loopback and driving it in a browser, for the tests and the benchmarks."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path

ROOT = Path(__file__).parent.parent
STREAMLIT = [sys.executable, "-m", "streamlit", "run"]
# Streamlit fetches each kind of element's code on first use, and shows a skeleton in its place until then.
AT_REST = """() => document.querySelector('[data-test-script-state=notRunning] .st-key-menu')
  && !document.querySelector('[data-testid=stSkeleton], .km-awaited')
  && document.documentElement.dataset.keeping === '0'
  && document.getAnimations().every(({ playState }) => playState !== 'running')
  && [...document.querySelectorAll('[data-testid=stBidiComponentRegular]')]
    .filter((host) => !host.closest('.st-key-hidden') && host.getBoundingClientRect().top < innerHeight)
    .every((host) => host.querySelector('.main-svg, .km-columns'))"""
LAPTOP = "laptop.test"  # loopback, under a name that the browser trusts no more than a local network's


def find_browser():
    names = [os.environ.get("KMEANS_BROWSER", "chromium"), "chromium-browser", "google-chrome", "chrome"]
    names += ["/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"]
    return next(filter(None, map(shutil.which, names)), None)


def launch(playwright, profile=None):
    """With a `profile` folder, the one context of a browser that keeps its compiled scripts there."""
    flags = [
        "--disable-background-networking",
        "--no-proxy-server",
        f"--host-resolver-rules=MAP {LAPTOP} 127.0.0.1",
    ]
    start = (
        partial(playwright.chromium.launch_persistent_context, profile)
        if profile
        else playwright.chromium.launch
    )
    return start(executable_path=find_browser(), args=flags)


@contextmanager
def serve(command=(*STREAMLIT, "app.py"), *flags, cwd=ROOT, env=None, log=None, port=0):
    """Yields the server's address and its process."""
    port = port or free_port()
    private = ["--server.address=127.0.0.1", "--server.headless=true", "--browser.gatherUsageStats=false"]
    process = subprocess.Popen(
        [*command, f"--server.port={port}", *private, *flags],
        cwd=cwd,
        env=os.environ | (env or {}),
        stdout=subprocess.DEVNULL,
        stderr=log,
    )
    try:
        wait_for_port(port, process)
        yield f"http://127.0.0.1:{port}", process
    finally:
        process.kill()
        process.wait()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for_port(port, process):
    deadline = time.monotonic() + 60
    while not _listening(port):
        assert process.poll() is None and time.monotonic() < deadline, "The server did not start."
        time.sleep(0.02)


def _listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def settle(page):
    """Wait until the server has finished, nothing is loading or unfolding, and every chart in sight is drawn."""
    for _ in range(2):
        page.wait_for_timeout(150)
        page.wait_for_function(AT_REST)


def open_page(page, title):
    page.locator(".st-key-menu").get_by_role("link", name=title).click()
    page.wait_for_function("title => document.title.startsWith(title)", arg=title)
    settle(page)


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()
    settle(page)


def upload(page, name, content, uploader=0):
    file = {
        "name": name,
        "mimeType": "text/csv",
        "buffer": content.encode() if isinstance(content, str) else content,
    }
    page.locator("input[type=file]").nth(uploader).set_input_files(file)


def with_file(visit, text, name="customers.csv"):
    page = visit("/data")
    upload(page, name, text)
    page.get_by_role("heading", name=name).wait_for()
    settle(page)
    return page


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def enter(page, label, value):
    field = page.get_by_label(label, exact=True)
    field.fill(str(value))
    field.press("Enter")
    settle(page)


def choose(page, label, option):
    page.wait_for_function(AT_REST)  # a list closes if its box is still unfolding
    page.get_by_role("combobox", name=label).click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type(option)
    page.get_by_role("option", name=option).first.click()
    settle(page)


def save(page, label):
    with page.expect_download() as started:
        page.get_by_role("button", name=label).last.click()
    return Path(started.value.path())


def download(page, label):
    return save(page, label).read_bytes()
