import io
import re
import subprocess
from unicodedata import normalize

import numpy as np
import pytest
from PIL import Image

from kmeans import analyze, trace
from kmeans.charts.scenes import report_of
from kmeans.exercises.homework import key_html, sheets_html
from tests.programs.finding import program
from tests.programs.firefox import RIGHT, start

A4, LETTER = (21, 29.7), (21.59, 27.94)
MARKUP = "</script><img src=x>&lt;<!--"


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    with start(tmp_path_factory.mktemp("firefox")) as tab:
        yield tab


@pytest.fixture
def tab(firefox):
    """No script may fail."""
    firefox.faults.clear()
    firefox.resize(1280, 720)
    yield firefox
    assert not firefox.faults


def show(tab, path, html):
    path.write_text(html, "utf-8")
    tab.open(path.as_uri())


def printed_pages(pdf):
    text = subprocess.check_output([program("pdftotext"), "-layout", "-", "-"], input=pdf).decode()
    return normalize("NFKC", text).split("\f")[:-1]  # which takes ligatures apart


def pixels_of(picture):
    return np.asarray(Image.open(io.BytesIO(picture)).convert("RGB"), int)


def test_the_player_steps_draws_and_takes_a_drag(tab, address):
    tab.open(address)
    tab.settle()
    for inertia in ("1,261", "958.9", "902.0"):
        tab.press(RIGHT)
        tab.find(".km-caption", f" {inertia}.")
    tab.settle()
    colours = pixels_of(tab.screenshot())[120:580, 350:920]
    for channel in range(3):  # an orange, a green and a blue cluster
        assert ((np.ptp(colours, axis=-1) > 100) & (colours.argmax(axis=-1) == channel)).sum() > 500
    tab.click("[data-center]", drag={"x": 60, "y": 40})
    tab.wait_for("location.search.includes('centers=')")


def test_an_upload_survives_a_reload_and_its_animation_plays_from_a_file(tab, address, customers, tmp_path):
    path = tmp_path / "<img src=x>.csv"
    customers.drop(columns="age").rename(columns={"income": MARKUP}).to_csv(path, index=False)
    tab.open(f"{address}/data")
    tab.settle()
    tab.upload(path)
    tab.find("[role=heading]", path.name)
    tab.click(".st-key-menu a", "Watch")
    tab.find(".xtitle", MARKUP)
    tab.settle()
    tab.reload()
    tab.find(".xtitle", MARKUP)
    tab.settle()
    assert tab.count(".km-plot .point") == 119

    tab.open(tab.download("Animation for slides", "k-means.html").as_uri())
    tab.find(".xtitle", MARKUP)
    assert tab.count("img") == 0 and tab.evaluate("document.title") == f"k-means: {path.name}"
    tab.press(" ")
    tab.find(".km-caption", "Converged")


def test_a_notebooks_player_shows_names_as_text(tab, customers, tmp_path):
    frame = customers[["income", "age"]].dropna().rename(columns={"income": MARKUP})
    show(tab, tmp_path / "notebook.html", f"<meta charset=utf-8>{trace(frame, 3)._repr_html_()}")
    assert tab.count("img") == 0
    inner = tab.frame()
    inner.find(".xtitle", MARKUP)
    assert inner.count("img") == 0


def test_each_homework_sheet_prints_on_one_page_and_no_key_is_split(tab, tmp_path):
    numbers = range(
        2, 7
    )  # the first has three clusters, and so the tallest sheet; Letter is the shorter paper
    show(tab, tmp_path / "sheets.html", sheets_html(numbers))
    for number, page in zip(numbers, printed_pages(tab.pdf(*LETTER)), strict=True):
        assert page.split()[:3] == ["k-means", "homework", str(number)] and page.split()[-1] == "4"
    show(tab, tmp_path / "key.html", key_html(numbers))
    for page in printed_pages(tab.pdf(*LETTER)):
        assert page.split()[0] == "Key"
        assert all(line.count("(") == line.count(")") for line in page.splitlines())


def test_a_report_prints_each_section_whole_from_a_narrow_dark_window(tab, customers, tmp_path):
    tab.resize(850, 400)
    show(
        tab, tmp_path / "report.html", report_of(analyze(customers.dropna(), k=6, method="k-means").analysis)
    )
    tab.find(".main-svg")
    assert tab.evaluate("matchMedia('(prefers-color-scheme: dark)').matches")
    pdf = tab.pdf(*A4)
    pages = printed_pages(pdf)
    assert any(re.search(r"(1 +2 +3 +4 +5 +6\s+){3}", page) for page in pages)  # no box plot is cut off
    for heading, end in {
        "Profiles": r"region: \w+",
        "What separates the clusters": r"income +\d+%",
        "Why 6 clusters": "The test for natural clusters",
        "How sound they are": "within them",
    }.items():
        assert any(re.search(f"{heading}.*{end}", page, re.S) for page in pages), heading
    # Every word that is there must show, and not be in the dark theme's white.
    words = subprocess.check_output([program("pdftotext"), "-bbox", "-", "-"], input=pdf).decode()
    for number, page in enumerate(words.split("<page")[1:], 1):
        one = ["-f", str(number), "-singlefile", "-r", "144", "-png", "-"]
        paper = pixels_of(subprocess.check_output([program("pdftoppm"), *one], input=pdf))
        for *box, word in re.findall(r'xMin="(.*?)" yMin="(.*?)" xMax="(.*?)" yMax="(.*?)">(\w.*?)<', page):
            left, top, right, bottom = (round(2 * float(edge)) for edge in box)
            assert paper[top:bottom, left:right].min() < 200, word
