"""Retake the manual's pictures: python -m docs.pictures"""

import io
import time
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image
from playwright.sync_api import sync_playwright

from tests.driving import enter, launch, open_page, serve, settle, upload

IMAGES = Path(__file__).parent / "images"


def made_up_customers():
    rng = np.random.default_rng(0)
    segment = rng.choice(3, 240, p=[0.5, 0.3, 0.2])
    columns = {"Income": ([32, 58, 91], 8), "Age": ([27, 45, 38], 5), "Visits": ([22, 8, 14], 3)}
    table = pd.DataFrame(
        {name: rng.normal(np.take(means, segment), spread) for name, (means, spread) in columns.items()}
    )
    table = table.round(1).assign(Region=rng.choice(["North", "South"], 240))
    table.insert(0, "Customer ID", [f"{row:05}" for row in range(240)])
    table.loc[[5, 70], "Age"] = np.nan
    return "Customers, first quarter\n\n" + table.to_csv(index=False, sep=";", decimal=",")


def record(page):
    """Played at half speed, to catch more frames, and saved at about one and a half times."""
    page.get_by_label("Speed").select_option("0.5")
    frames, times = [page.screenshot()], [time.monotonic() - 3]
    page.get_by_label("Play").click()
    while page.get_by_label("Pause").count():
        times.append(time.monotonic())
        frames.append(page.screenshot())
    frames.append(page.screenshot())
    pictures = [
        Image.open(io.BytesIO(frame)).convert("RGB").resize((960, 540), Image.LANCZOS) for frame in frames
    ]
    palette = pictures[len(pictures) // 3].quantize(255, Image.Quantize.FASTOCTREE)
    first, *rest = (picture.quantize(palette=palette, dither=Image.Dither.NONE) for picture in pictures)
    durations = [*(np.diff(times) * 1000 / 3).clip(20), 30, 2500]
    first.save(IMAGES / "watch.gif", save_all=True, append_images=rest, duration=durations, loop=0)


with sync_playwright() as playwright, serve() as (url, _):
    IMAGES.mkdir(exist_ok=True)
    page = launch(playwright).new_page(viewport={"width": 1280, "height": 720})
    page.goto(url)
    settle(page)
    record(page)
    page.get_by_label("Step", exact=True).fill("5")
    page.screenshot(path=IMAGES / "watch.png")
    open_page(page, "Your data")
    upload(page, "customers.csv", made_up_customers())
    page.get_by_role("heading", name="customers.csv").wait_for()
    settle(page)
    page.wait_for_timeout(1000)
    page.screenshot(path=IMAGES / "your-data.png")
    open_page(page, "Choose k")
    page.screenshot(path=IMAGES / "choose-k.png")
    open_page(page, "Results")
    for cluster, name in enumerate(["Young regulars", "Occasional", "High earners"], 1):
        enter(page, f"Name of cluster {cluster}", name)
    page.screenshot(path=IMAGES / "results.png")
