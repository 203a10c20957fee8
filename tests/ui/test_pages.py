import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from kmeans.analysis.analysis import Analysis
from kmeans.analysis.project import Pages
from kmeans.analysis.sources import SHARED, File
from kmeans.analysis.spec import Spec
from kmeans.data.examples import EXAMPLES, Blobs
from kmeans.data.scaling import SCALINGS
from kmeans.ui.shell import intake, settings
from kmeans.ui.shell.desk import Desk, Upload
from kmeans.ui.shell.mailbox import Mailbox

VIEWS = [
    *[(page, None) for page in ("watch", "your_data")],
    *[("choose_k", tab) for tab in ("elbow", "why", "closer")],
    *[("results", tab) for tab in ("clusters", "profiles", "rows", "classes", "download", "assign")],
    *[
        ("compare", tab)
        for tab in ("scikit-learn", "two-starts", "hundred", "plus-plus", "methods", "mini-batch")
    ],
    ("learn", "code"),
]
FIXED_VIEWS = [
    *[("learn", tab) for tab in ("idea", "algorithm", "formulas", "stopping", "weaknesses")],
    *[("by_hand", tab) for tab in ("worked", "homework", "sheets")],
]
FOLDS = ["More settings", "The centres", "Distributions"]
FILES = {
    "one column": "x\n" + "\n".join(str(n * n % 37 + 0.5) for n in range(40)),
    "nearly alike": "a,b\n" + "1.5,2\n" * 4 + "1.5,3\n1.5,4\n",
    "three rows": "a,b\n1.5,2\n3,4.5\n9,1\n",
    "duplicates": "a,b\n" + "1.5,2\n3,4.5\n7,7\n" * 10,
    "an outlier": "a\n0\n1\n10\n11\n1e12\n",
    "wide": pd.DataFrame(np.random.default_rng(0).normal(size=(25, 60))).add_prefix("c").to_csv(index=False),
}


def visit(page, tab=None, own=None, **query):
    app = AppTest.from_file(Path(__file__).parent / "entry.py", default_timeout=120)
    app.session_state.page = page
    for label in FOLDS:
        app.session_state[f"fold-{label}"] = True
    if own:
        app.session_state.desk = own
    app.session_state.mailbox = Mailbox(received=None)  # there is no browser to wait for
    app.query_params.update({name: str(value) for name, value in {**query, "tab": tab}.items() if value})
    app.run()
    assert not app.exception, (page, tab, query, app.exception[0].stack_trace)
    return app


def uploaded(text, spec=None):
    content = text.encode()
    return Desk(
        Pages(specs={"upload": spec or Spec()}), Upload("file.csv", content, File("file.csv", content))
    )


def widget(app, label):
    return next(w for w in [*app.number_input, *app.selectbox, *app.text_input] if w.label == label)


def errors(app):
    found = [re.search("km-error.*<p>(.*)</p>", element.proto.body) for element in app.get("html")]
    return [match[1] for match in found if match]


def random_settings(rng):
    choices = {
        "k": [1, 2, 3, 5, 12],
        "seed": range(50),
        "start": settings.STARTS,
        "scale": SCALINGS,
        "threshold": [0, 1, 50],
        "rounds": [1, 3, 100],
        "columns": ["0", "3_1", "0_1_2_3"],
        "x": [1, 2, 50],
        "y": [1, 3],
        "groups": [1, 12],
        "points": [20, 700],
        "k_max": [2, 6],
        "method": ["k-means", "mixture", "joined"],
        "versus": ["same", "own"],
        "picks": [1, 2, 50],
        "language": ["sklearn", "matlab"],
    }
    return {name: rng.choice(list(options)) for name, options in choices.items() if rng.random() < 0.6}


@pytest.mark.parametrize(
    ("seed", "name"), list(enumerate([*EXAMPLES, *FILES, "customers", "categories", "drawn"]))
)
def test_every_page_works_on_every_dataset_with_random_settings(seed, name, customers):
    rng, source, own = np.random.default_rng(seed), name, None
    if name == "drawn":
        own = Desk(Pages(drawing=(rng.random((40, 2)) * 10).tolist()))
    elif name not in EXAMPLES:
        spec = Spec(columns=("region",) if name == "categories" else None)
        source, own = "upload", uploaded(FILES.get(name, customers.to_csv(index=False)), spec)
    for page, tab in VIEWS:
        query = random_settings(rng)
        messages = errors(visit(page, tab, own, data=source, **query))
        assert all(re.match(r"k = \d+ is too many", message) for message in messages), (
            page,
            tab,
            query,
            messages,
        )
        assert own or not messages


@pytest.mark.parametrize(("page", "tab"), VIEWS + FIXED_VIEWS)
def test_bad_values_in_a_link_fall_back_to_the_defaults(page, tab):
    for bad in ("-1", "1e999", "99999999999", "nan", "<b>", "1_2~3"):
        app = visit(page, tab, **dict.fromkeys(set(settings.SETTINGS) - {"tab"}, bad))
        assert not errors(app)
        if (page, tab) not in FIXED_VIEWS:
            assert widget(app, "Dataset").value == "three-blobs"
            assert page == "your_data" or widget(app, "Clusters (k)").value == 3


def test_changing_k_or_the_seed_moves_on_from_the_textbook_start_and_keeps_the_data():
    app = visit("watch")
    assert widget(app, "Start").value == "textbook"
    widget(app, "Seed").set_value(4).run()
    assert widget(app, "Start").value == "random"
    widget(app, "Start").set_value("textbook").run()
    assert (widget(app, "Seed").value, widget(app, "Start").value) == (0, "textbook")


def test_too_few_distinct_rows_are_refused_and_an_empty_drawing_asks_for_points():
    own = uploaded("x\n1\n1\n1\n5\n5\n")
    for page in ("watch", "results", "compare"):
        assert errors(visit(page, own=own, data="upload", k=3)) == [
            "k = 3 is too many: the data has only 2 distinct rows."
        ]
    assert "Draw some" in errors(visit("results", data="drawn"))[0]
    assert not errors(visit("watch", data="drawn"))


def test_a_control_that_changes_neither_data_nor_fit_computes_neither(customers, monkeypatch):
    app = visit("results", own=uploaded(customers.to_csv(index=False)), data="upload")
    for name in ("prepare", "place_rows"):
        monkeypatch.setattr(f"kmeans.analysis.analysis.{name}", None)
    widget(app, "Name of cluster 1").set_value("Students").run()
    widget(app, "Axis across").set_value(1).run()
    assert not errors(app)
    assert widget(app, "Name of cluster 1").value == "Students"


def test_nothing_from_an_upload_enters_the_shared_cache(customers):
    own, before = uploaded(customers.to_csv(index=False)), SHARED.cache.n_bytes
    for page, tab in VIEWS:
        visit(page, tab, own, data="upload")
    assert SHARED.cache.n_bytes == before
    assert own.upload.source.memory.cache_for(None).n_bytes > 0


@pytest.mark.parametrize(("chosen", "shown"), [("iris", "upload"), ("moons", "moons")])
def test_choosing_another_dataset_drops_a_file_that_is_being_read(chosen, shown):
    app, content = visit("watch", data="iris"), FILES["three rows"].encode()
    request = intake.Request(Upload("file.csv", content, File("file.csv", content)), Spec(), dataset="iris")
    app.session_state.request = request
    widget(app, "Dataset").set_value(chosen).run()
    assert widget(app, "Dataset").value == shown
    assert request.dropped.is_set() == (shown == "moons")


def test_a_fault_of_ours_is_logged_and_not_blamed_on_the_user(monkeypatch, caplog):
    monkeypatch.setattr("kmeans.charts.scatter.clusters", lambda *_, **__: np.ones(2) + np.ones(3))
    app = visit("results")
    assert "fault in K-Means Lab" in errors(app)[0] and "broadcast" not in errors(app)[0]
    assert "Traceback" in caplog.text and "broadcast" in caplog.text
    assert len(app.get("page_link")) == 7


def words(app):
    return " ".join([*(element.proto.body for element in app.get("html")), *(m.value for m in app.markdown)])


def click(app, label):
    return next(button for button in app.button if label in button.label).click().run()


def test_choose_k_names_the_method_the_columns_left_out_and_a_k_past_its_range():
    assert "leaves out “petal length (cm)” and “petal width (cm)”" in words(visit("choose_k", data="iris"))
    assert "scale them" in words(visit("choose_k", data="units"))
    assert "**k = 14** · chosen" in words(visit("choose_k", "closer", k=14))
    app = click(visit("choose_k", data="rings"), "Use k = 2, by joined cells")
    assert "Suggested: k = 2, by joined cells · confident" in words(app)
    assert app.query_params["method"] in ("joined", ["joined"]) and not app.button


def test_results_follows_the_choice_for_a_file_and_is_one_click_from_k_means():
    own = uploaded(EXAMPLES["rings"].load(Blobs()).frame.to_csv(index=False))
    app = visit("results", own=own, data="upload")
    assert "The rows form 2 natural clusters. Found by joined cells" in words(
        app
    ) and "200 rows, 67%" in words(app)
    assert "200 rows, 67%" not in words(click(app, "Use plain k-means"))
    assert "Inertia" in words(visit("results", data="rings"))


def test_with_no_clusters_every_page_gives_the_same_k():
    own = uploaded(EXAMPLES["noise"].load(Blobs()).frame.to_csv(index=False))
    for page in ("results", "choose_k"):
        app = visit(page, own=own, data="upload")
        assert f"no natural clusters, so {widget(app, 'Clusters (k)').value} segments" in words(app)


def test_losing_a_tenth_of_the_rows_is_a_warning_that_names_the_cause(customers):
    customers.loc[:20, "age"] = np.nan
    app = visit(
        "your_data", own=uploaded(customers.to_csv(index=False), Spec(fill_gaps=False)), data="upload"
    )
    assert re.search("km-warning[^/]*Left unassigned: 23 rows with gaps in .*“age”", words(app))


def test_answering_a_question_about_a_role_settles_it():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"x": rng.random(60), "batch": np.arange(60) // 2 + 70_001})
    own = uploaded(frame.to_csv(index=False))
    assert "1 open question" in words(visit("results", own=own, data="upload"))
    assert "may be an ID" not in words(click(visit("your_data", own=own, data="upload"), "Cluster"))
    assert Analysis(own.upload.source, own.spec("upload")).features == ("x", "batch")


def test_every_fold_is_opened_by_these_tests():
    folds = {box.label: len(box.children) for view in VIEWS for box in visit(*view).expander}
    assert {label for label, n_inside in folds.items() if n_inside} == set(folds) - {"Preview"} == set(FOLDS)


def test_looking_at_a_file_waits_for_no_clusters(customers, monkeypatch):
    monkeypatch.setattr("kmeans.analysis.analysis.find_groups", None)
    app = visit("your_data", own=uploaded(customers.to_csv(index=False)), data="upload")
    assert "120 rows" in words(app) and not errors(app)
