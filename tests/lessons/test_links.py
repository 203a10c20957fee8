"""Each link of the lesson plans, and of the weaknesses, shows the point that it is there to make."""

import re
from dataclasses import dataclass
from html import unescape
from urllib.parse import parse_qsl, urlencode, urlsplit

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from kmeans.exercises.homework import homework, task_text
from kmeans.lessons.weaknesses import WEAKNESSES
from kmeans.ui.shell import components, current
from kmeans.ui.shell.desk import Desk
from tests.driving import ROOT
from tests.ui.test_pages import FILES, FIXED_VIEWS, errors, uploaded, visit, widget

LESSON_LINKS = re.findall(
    r"\]\(http://127.0.0.1:8501(/[^)]*)\)", (ROOT / "docs/classroom.md").read_text("utf-8")
)
pytestmark = pytest.mark.filterwarnings("ignore:Graph is not fully connected")


@dataclass
class Screen:
    app: object
    drawn: dict
    analysis: object

    @property
    def reels(self):
        return next(each.reels for each in self.drawn.values() if hasattr(each, "reels"))

    @property
    def ends(self):
        return [round(reel.frames[-1].inertia, 1) for reel in self.reels]

    @property
    def words(self):
        parts = [each.proto.body for each in self.app.get("html") if "<style>" not in each.proto.body]
        parts += [
            each.value for kind in ("markdown", "subheader", "latex", "code") for each in self.app.get(kind)
        ]
        reels = [reel for each in self.drawn.values() for reel in getattr(each, "reels", ())]
        parts += [f"{frame.caption} {frame.ending} {frame.panel}" for reel in reels for frame in reel.frames]
        return unescape(" ".join(parts))

    def says(self, *phrases):
        return all(phrase in self.words for phrase in phrases)

    @property
    def scores(self):
        return {name: float(score) for name, score in re.findall(r"<b>([^<]*)</b><span>(.*?)<", self.words)}

    @property
    def agreement(self):
        """With the true groups: of Watch's run, or of the method that the link names."""
        found = (
            self.analysis.run.steps[-1]
            if self.analysis.spec.method == "k-means"
            else self.analysis.clustering
        )
        return adjusted_rand_score(self.analysis.dataset.frame[self.analysis.dataset.truth], found.labels)


@pytest.fixture
def follow(monkeypatch):
    drawn, made, analysis = {}, [None], current.analysis
    monkeypatch.setattr(components, "_mount", lambda key, kind, content, *_: drawn.update({key: content}))
    monkeypatch.setattr(current, "analysis", lambda *given: made.append(analysis(*given)) or made[-1])

    def open_link(link, own=None):
        drawn.clear()
        url = urlsplit(link)
        app = visit(url.path[1:].replace("-", "_") or "watch", own=own, **dict(parse_qsl(url.query)))
        assert not errors(app)
        return Screen(app, drawn, made[-1])

    return open_link


def plus_plus_reaches_the_best_more_often(screen):
    ticks = " ".join(screen.drawn["strip"]["figure"]["layout"]["yaxis"]["ticktext"])
    counts = {start: int(count) for start, count in re.findall(r"<b>(.*?)</b><br>(\d+)", ticks)}
    return counts["k-means++"] > 1.5 * counts["Random points"]


def running_from_the_picks_ends_at_the_best(screen):
    for _ in range(2):
        screen.app.main.button[-1].click().run()
    picks = screen.drawn["picks"]["figure"]["data"][-1]
    screen.app.main.button[-1].click().run()
    query = screen.drawn["to-watch"]
    run = screen.analysis.changed(start=query["start"], seed=int(query["seed"])).run
    same_start = np.allclose(run.steps[0].centers[:, 0], picks["x"], atol=1e-3)
    return same_start and round(run.steps[-1].inertia, 1) == 156.4


def mini_batch_gets_close_on_little(screen):
    full, batched = screen.ends
    read = re.search(r"Points read: (\d+), against ([\d,]+)", screen.words)
    return full < batched < 1.03 * full and 3 * int(read[1]) < int(read[2].replace(",", ""))


def finders(screen):
    return {name for name, score in screen.scores.items() if score >= 0.9}


POINTS = {
    "/learn": lambda s: s.says("without labels", "Distance", "Inertia", "Why the mean") and len(s.drawn) > 4,
    "/learn?tab=algorithm": lambda s: len({frame.name for frame in s.reels[0].frames}) == 5,
    "/": lambda s: s.says("points switched", "Converged") and s.ends == [156.4],
    "/by-hand": lambda s: s.says("converged; inertia 43/3"),
    "/by-hand?exercise=tie": lambda s: s.says("P5 is a tie"),
    "/learn?tab=stopping": lambda s: s.says("ends at inertia 156.4", "ends at inertia 528.7"),
    "/?start=random&seed=2": lambda s: s.says("Converged", "This start: 528.7; best found: 156.4"),
    "/compare?tab=two-starts&start=random&seed=2": lambda s: s.ends == [528.7, 156.4],
    "/compare?tab=hundred&data=blobs&groups=7": plus_plus_reaches_the_best_more_often,
    "/compare?tab=plus-plus": running_from_the_picks_ends_at_the_best,
    "/learn?tab=weaknesses": lambda s: (
        {each.instead for each in WEAKNESSES} < {link.proto.label for link in s.app.get("page_link")}
    ),
    "/?data=moons": lambda s: s.agreement < 0.3,
    "/?data=units": lambda s: s.agreement < 0.1,
    "/choose-k?data=iris&columns=0_1_2_3": lambda s: s.says("k = 2") and s.analysis.k == 3,
    "/choose-k?data=noise": lambda s: s.analysis.verdict.k == 1 and s.says("No clear clusters"),
    "/results?data=wine": lambda s: s.says("proline") and sorted(s.analysis.clustering.sizes) == [51, 62, 65],
    "/compare?data=iris&versus=own": lambda s: s.words.count("inertia 37.050702") == 2,
    "/learn?tab=code": lambda s: s.says("def half_steps", "Watch ends at inertia 156.4392414"),
    "/by-hand?tab=sheets": lambda s: s.says("Homework 1 to 30") and len(s.app.get("download_button")) == 2,
    "/by-hand?tab=homework&homework=7": lambda s: s.says(task_text(homework(7))),
    "/learn?tab=formulas": lambda s: s.says(r"arg\,min", "J = 843.8", r"843.8 \to 697.7", r"697.7 \to 348.6"),
    "/by-hand?roots=1&typed=points%0AA+and+B%0AA+1+1%0AB+2+1%0AC+4+3%0AD+5+4": lambda s: (
        s.says("25<small class=km-root>(5)", "<mark>18</mark><small class=km-root>(4.243)")
        and s.ends == [1.5]
    ),
    "/?data=photo": lambda s: s.analysis.prepared.X.shape[1] == 3 and len(s.analysis.prepared.X) > 1_000,
    "/?data=digits": lambda s: s.analysis.prepared.X.shape[1] > 50 and s.analysis.k == 10,
    "/compare?tab=mini-batch&data=overlapping&seed=3": mini_batch_gets_close_on_little,
    "/?data=stretched&method=mixture": lambda s: s.agreement > 0.95,
    "/?data=moons&method=joined": lambda s: s.agreement == 1,
    "/compare?tab=methods&data=rings": lambda s: finders(s) == {"Joined cells", "DBSCAN", "Spectral"},
    "/compare?tab=methods&data=stretched": lambda s: {"Mixture"} <= finders(s) <= {"Mixture", "Joined cells"},
    "/compare?tab=methods&data=densities": lambda s: (
        "Mixture" in finders(s) and s.says("2 clusters, 31% noise")
    ),
    "/compare?tab=methods&data=wine": lambda s: (
        min(s.scores[m] for m in ("k-means", "Ward", "Spectral")) > 0.75
    ),
    "/compare?tab=methods&data=wine&scale=none": lambda s: (
        max(s.scores[m] for m in ("k-means", "Ward", "Spectral")) < 0.4
    ),
}


@pytest.mark.parametrize("link", LESSON_LINKS)
def test_a_lesson_link_shows_its_point(link, follow):
    assert POINTS[link](follow(link))


@pytest.mark.parametrize("weakness", WEAKNESSES, ids=lambda weakness: weakness.title)
def test_a_weakness_really_fails_and_its_remedy_really_mends(weakness, follow):
    if weakness.page == "choose_k":
        assert follow(f"/choose-k?{urlencode(weakness.remedy)}").analysis.verdict.k == 1
        return
    assert all(follow(f"/?{urlencode(query)}").agreement < 0.6 for query in weakness.examples.values())
    assert follow(f"/?{urlencode(weakness.remedy)}").agreement > 0.9


def test_a_view_without_a_dataset_has_no_empty_sidebar():
    for page, tab in [*FIXED_VIEWS, ("learn", "formulas")]:
        sidebar = visit(page, tab).sidebar
        has_glossary = any("Inertia" in each.proto.body for each in sidebar.get("html"))
        assert has_glossary or sidebar.markdown or sidebar.number_input or sidebar.selectbox, (page, tab)


@pytest.mark.parametrize("name", FILES)
def test_the_alternatives_work_on_awkward_files(name, follow):
    own = uploaded(FILES[name])
    assert len(follow("/compare?tab=methods&data=upload&k=3", own).drawn) >= 6
    assert len(follow("/compare?tab=mini-batch&data=upload&k=3&batch=1", own).reels) == 2


def test_each_its_own_way_has_only_controls_that_act_and_true_labels(follow):
    screen = follow("/compare?versus=own&n_init=50")
    assert not {"Seed", "Start"} & {each.label for each in [*screen.app.number_input, *screen.app.selectbox]}
    assert screen.says("· search ·", "· best of 50 ·")
    assert not re.search(r"rounds| 0(\.0+)? ms", screen.words)


def test_a_link_keeps_its_seed_on_the_plus_plus_tab_and_any_seed_can_be_chosen(follow):
    assert follow("/compare?tab=two-starts&seed2=0").ends[1] == 530.2
    app = follow("/compare?tab=plus-plus&seed=5").app
    assert widget(app, "Seed").value == 5
    for seed in (0, 1):
        assert widget(widget(app, "Seed").set_value(seed).run(), "Seed").value == seed


def test_a_typed_exercise_is_in_the_url_and_comes_back_after_another(follow):
    screen = follow("/by-hand?exercise=tie", Desk())
    screen.app.text_area[0].set_value("{0.1, 0.2, 0.4, 5}").run()
    typed = screen.app.query_params["typed"]
    assert "Link to this exercise" in [link.proto.label for link in screen.app.get("page_link")]
    widget(screen.app, "Exercise").set_value("tie").run()
    assert "typed" not in screen.app.query_params
    assert screen.app.text_area[0].value.startswith("2, 4, 10")
    for start in ("2, 3", "2, 5"):  # a second exercise, edited twice
        widget(screen.app, "Start").set_value(start).run()
    assert sum(title.startswith("Yours") for title in widget(screen.app, "Exercise").options) == 2
    widget(screen.app, "Exercise").set_value(typed).run()
    assert screen.app.query_params["typed"] == typed
    assert follow(f"/by-hand?{urlencode({'typed': typed})}").says("converged; inertia 0.0467.")
