"""A class on one laptop: thirty browsers on loopback, against the app and then doing the same against bare pages.

python -m benchmarks.classroom [--students 30] [--seconds 300] [--pause 10]
"""

import argparse
import asyncio
import random
import re
import tempfile
import time
import zipfile
from collections import defaultdict, namedtuple
from pathlib import Path

import numpy as np
import psutil
from playwright.async_api import TimeoutError as TimedOut
from playwright.async_api import async_playwright

from benchmarks.browsing import OURS, STOPPED, STOPWATCH, make_table, memory_trace
from benchmarks.timing import print_head, print_row
from tests.driving import STREAMLIT, launch, serve

PAGES = ["Watch", "Choose k", "Results", "Compare", "Your data", "Learn"]
DATASETS = ["three-blobs", "iris", "wine", "moons", "overlapping"]
BARE_PAGES = (*STREAMLIT, "benchmarks/bare_pages.py")
MENU = ":is(.st-key-menu, [data-testid=stSidebarNav]) a"

# Notes whose file and column names the server sends this browser, whether or not they reach the screen.
LISTENER = """window.heardOf = new Set(JSON.parse(sessionStorage.heardOf ?? "[]"));
addEventListener("pagehide", () => (sessionStorage.heardOf = JSON.stringify([...heardOf])));
window.WebSocket = class extends WebSocket {
  constructor(...given) {
    super(...given);
    this.addEventListener("message", ({ data }) => {
      for (const [, owner] of new TextDecoder("latin1").decode(data).matchAll(/student(\\d+)_/g)) heardOf.add(+owner);
    });
  }
};"""
FINDINGS = """() => [[...heardOf],
  [...document.querySelectorAll(".km-error, [data-testid=stException]")].map((error) => error.textContent)]"""

Outcome = namedtuple("Outcome", "log cores memory")


class Student:
    """Every fifth uploads a file whose names are theirs alone. The first one's has a million rows."""

    def __init__(self, number, page, log):
        self.number, self.page, self.log, self.rng = number, page, log, random.Random(number)
        self.title = "Watch"

    async def arrive(self, url):
        await self.page.add_init_script(LISTENER)
        self.page.set_default_timeout(180_000)
        self.page.on("pageerror", lambda error: self.log["errors"].append(str(error)))
        await self.page.goto(f"{url}/?data={self.rng.choice(DATASETS)}&k=3")
        await self.page.wait_for_selector(".js-plotly-plot .point")

    async def attend(self, deadline, pause, file):
        await asyncio.sleep(self.rng.uniform(0, 1.5 * pause))
        if file:
            await self.open("Your data")
            await self.page.locator("input[type=file]").set_input_files(file)
            await self.page.get_by_text(f"{file.name}:").wait_for()
            await self.open("Results")
        while time.monotonic() < deadline:
            lot = self.rng.random()
            if lot < 0.05:
                await self.reload()
            elif lot < 0.3 and (self.title == "Watch" or file) and self.title != "Learn":
                await self.download(file)
            elif lot > 0.75 or self.title in ("Your data", "Learn"):
                await self.open(self.rng.choice([title for title in PAGES if title != self.title]))
            else:
                await self.change_k()
            await self.check(has_file=bool(file))
            await asyncio.sleep(pause * self.rng.uniform(0.5, 1.5))

    async def timed(self, kind, act):
        await self.page.evaluate(STOPWATCH)
        await act()
        try:
            stopped = await self.page.wait_for_function(STOPPED, polling=500, timeout=60_000)
            self.log[kind].append(await stopped.json_value())
        except TimedOut:
            self.log["errors"].append(f"One of the {kind} on {self.title} drew nothing in a minute.")

    async def open(self, title):
        self.title = title
        await self.timed("page changes", self.page.locator(MENU, has_text=title).click)

    async def reload(self):
        began = time.monotonic()
        await self.page.reload()
        await self.page.wait_for_selector(".js-plotly-plot .point, .km-columns td")
        self.log["reloads"].append(time.monotonic() - began)

    async def download(self, file):
        """The project for those who have a file, and for the others Watch's animation."""
        began = time.monotonic()
        async with self.page.expect_download() as started:
            await self.page.get_by_role("button", name="Save project" if file else "Animation").click()
        download = await started.value
        if failure := await download.failure():
            self.log["errors"].append(f"A download failed: {failure}")
            return
        path = await download.path()
        self.log["downloads"].append(time.monotonic() - began)
        if strangers := owners_of(path) - {self.number}:
            self.log["leaks"].append((self.number, strangers))

    async def change_k(self):
        field = self.page.locator("input[aria-label='Clusters (k)']")
        now = int(await field.input_value())  # an upload or a reload may have changed it
        await field.fill(str(self.rng.choice([k for k in range(2, 9) if k != now])))
        await self.timed("redraws", lambda: field.press("Enter"))

    async def check(self, has_file):
        owners, errors = await self.page.evaluate(FINDINGS)
        assert (self.number in owners) == has_file, "The listener cannot be trusted to hear of a leak."
        if strangers := set(owners) - {self.number}:
            self.log["leaks"].append((self.number, strangers))
        self.log["errors"] += errors


def owners_of(path):
    """The students whose names are in a download, or at the top of a file in it."""
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as project:
            content = b"".join(project.open(name).read(100_000) for name in project.namelist())
    else:
        with path.open("rb") as file:
            content = file.read(10_000_000)
    return {int(owner) for owner in re.findall(rb"student(\d+)_", content)}


def cpu_seconds(server):
    """So far, of the server and of the browsers with their driver."""
    used = {child.pid: sum(child.cpu_times()[:2]) for child in psutil.Process().children(recursive=True)}
    return np.array([used.pop(server.pid), sum(used.values())])


async def hold_class(command, n_students, seconds, pause, files):
    log = defaultdict(list)
    async with async_playwright() as playwright:
        browser = await launch(playwright)
        with serve(command) as (url, process):
            students = []
            for number in range(n_students):
                context = await browser.new_context(viewport={"width": 1280, "height": 720})
                students.append(Student(number, await context.new_page(), log))
                await students[-1].arrive(url)
            before = cpu_seconds(process)
            with memory_trace(process) as samples:
                began = time.monotonic()
                deadline = began + seconds
                lesson = asyncio.gather(*(s.attend(deadline, pause, files.get(s.number)) for s in students))
                await asyncio.wait_for(lesson, seconds + 240)
            cores = "{:.2f}, {:.2f}".format(*(cpu_seconds(process) - before) / (time.monotonic() - began))
        await browser.close()
    return Outcome(log, cores, " → ".join(f"{max(part) / 1e6:.0f}" for part in np.array_split(samples, 5)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=30)
    parser.add_argument("--seconds", type=int, default=300)
    parser.add_argument("--pause", type=float, default=10, help="mean seconds between one student's actions")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        files = {number: Path(folder) / f"student{number}_.csv" for number in range(0, arguments.students, 5)}
        for number, path in files.items():
            table = make_table(1_000_000, 10) if number == 0 else make_table(400, 5, number)
            table.add_prefix(path.stem).to_csv(path, index=False)
        ours, bare = (
            asyncio.run(hold_class(command, arguments.students, arguments.seconds, arguments.pause, files))
            for command in (OURS, BARE_PAGES)
        )
    title = f"{arguments.students} browsers for {arguments.seconds} s, pausing about {arguments.pause:g} s"
    print_head(title, "Median, 95th percentile (count)", "Ours", "Bare pages", "Ratios")
    for kind in ("redraws", "page changes", "downloads", "reloads"):
        if all(times := [ours.log[kind], bare.log[kind]]):
            marks = np.array([np.percentile(each, [50, 95]) for each in times])
            cells = (f"{a:.2f} s, {b:.2f} s ({len(each)})" for (a, b), each in zip(marks, times, strict=True))
            print_row(kind.capitalize(), *cells, "{:.1f}×, {:.1f}×".format(*marks[0] / marks[1]))
    print_row("Errors, leaks", *(f"{len(c.log['errors'])}, {len(c.log['leaks'])}" for c in (ours, bare)), "")
    print_row("Cores used by the server, the browsers", ours.cores, bare.cores, "")
    print_row("Peak MB in each fifth of the time", ours.memory, bare.memory, "")
    print(f"\nThe bare pages' errors: {set(bare.log['errors']) or 'none'}")
    if ours.log["errors"] or ours.log["leaks"]:
        raise SystemExit(f"Errors: {ours.log['errors']}\nLeaks: {ours.log['leaks']}")


if __name__ == "__main__":
    main()
