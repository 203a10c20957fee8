"""What the browser benchmarks share: the two servers, a stopwatch in the page, and files to upload."""

import threading
import time
from contextlib import contextmanager

import numpy as np
import pandas as pd
import psutil

from tests.driving import STREAMLIT, open_page, settle

OURS = (*STREAMLIT, "app.py")
BARE = (*STREAMLIT, "benchmarks/bare.py")  # run from the same folder, so with the same configuration
POINT = ".js-plotly-plot .point"

# From the next key press or click to the frame after the last change in sight.
STOPWATCH = """() => {
  window.watch = { began: 0, ended: 0 };
  for (const type of ["keydown", "pointerup"]) addEventListener(type, () => (watch.began ||= performance.now()), true);
  window.observer?.disconnect();
  window.observer = new MutationObserver((changes) => {
    const holder = "[data-testid=stElementContainer]";
    const within = (node) => (node.matches?.(holder) ? node : node.querySelector?.(holder));
    const touched = ({ target, addedNodes }) => target.closest?.(holder) ?? [...addedNodes].map(within);
    const targets = [...new Set(changes.flatMap(touched))];
    requestAnimationFrame(() => {
      if (targets.some((element) => element?.getBoundingClientRect().top < innerHeight - 20))
        setTimeout(() => (watch.ended = performance.now()));
    });
  });
  const main = document.querySelector("[data-testid=stMain]");
  observer.observe(main, { subtree: true, childList: true, characterData: true, attributeFilter: ["d", "style"] });
}"""
STOPPED = """() => watch.ended > watch.began && performance.now() - watch.ended > 700
  && document.querySelector("[data-test-script-state=notRunning]") && (watch.ended - watch.began) / 1000"""


def redraw_seconds(page, act):
    page.evaluate(STOPWATCH)
    act()
    return page.wait_for_function(STOPPED, polling=200, timeout=90_000).json_value()


def change(page, label, value):
    """Seconds to redraw after a field gets this value, or a list this option."""
    field = page.locator(f'input[aria-label="{label}"]')
    if field.get_attribute("role") != "combobox":
        field.fill(str(value))
        return redraw_seconds(page, lambda: field.press("Enter"))
    field.click()
    field.fill(value)
    page.wait_for_timeout(300)  # for the list to unfold
    return redraw_seconds(page, page.get_by_role("option", name=value).first.click)


def new_page(browser):
    page = browser.new_context(viewport={"width": 1280, "height": 720}).new_page()
    page.set_default_timeout(90_000)
    return page


def warmed_page(browser, url):
    page = new_page(browser)
    page.goto(f"{url}/choose-k")
    settle(page)
    for title in ("Results", "Compare", "Your data"):
        open_page(page, title)
    return page


def upload_file(page, path):
    page.locator("input[type=file]").set_input_files(path)
    page.wait_for_function(
        "name => document.querySelector('.km-heading')?.textContent.startsWith(name)", arg=path.name
    )


def make_table(n_rows, n_columns, seed=0):
    """Six groups that overlap a little, in columns of unlike units."""
    rng = np.random.default_rng(seed)
    X = (
        rng.normal(size=(n_rows, n_columns))
        + rng.uniform(-4, 4, (6, n_columns))[rng.integers(6, size=n_rows)]
    )
    return pd.DataFrame(X * rng.choice([1, 10, 100], n_columns)).add_prefix("m").round(5)


@contextmanager
def memory_trace(process):
    """Yields a list that fills with the server's resident bytes, every 20 ms."""
    samples, done = [psutil.Process(process.pid).memory_info().rss], threading.Event()

    def sample():
        while not done.is_set():
            samples.append(psutil.Process(process.pid).memory_info().rss)
            time.sleep(0.02)

    thread = threading.Thread(target=sample)
    thread.start()
    try:
        yield samples
    finally:
        done.set()
        thread.join()
