import time

import pandas as pd
import pytest

from kmeans import cli
from kmeans.cli import main


@pytest.fixture(autouse=True)
def folder(customers, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    customers.to_csv("customers.csv", index=False)


def run(line):
    main(line.split())


def test_cluster_writes_rows_a_report_and_a_project_that_assign_uses(tmp_path, capsys):
    run("cluster customers.csv -k 3 -o rows.csv --report report.html --save work.kmeans")
    assert "59 rows" in capsys.readouterr().out
    assert "<h1>" in (tmp_path / "report.html").read_text("utf-8")
    run("assign work.kmeans customers.csv -o again.xlsx")
    assert pd.read_excel("again.xlsx", engine="openpyxl").cluster.equals(pd.read_csv("rows.csv").cluster)


@pytest.mark.parametrize("line", ["--help", "cluster --help", "assign -h"])
def test_each_command_has_help(line, capsys):
    with pytest.raises(SystemExit) as stopped:
        run(line)
    assert stopped.value.code == 0
    assert capsys.readouterr().out.startswith("usage: kmeans-lab")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("cluster absent.csv", "cannot be opened: No such file"),
        ("cluster customers.csv -k 0", "k must be"),
        ("cluster customers.csv -o nowhere/rows.csv", "cannot be written"),
        ("cluster customers.csv -o ./customers.csv", "would be overwritten"),
        ("assign customers.csv absent.csv", "not JSON"),
    ],
)
def test_a_failure_is_a_plain_message_and_loses_nothing(line, message, tmp_path):
    before = (tmp_path / "customers.csv").read_bytes()
    with pytest.raises(SystemExit, match=f"kmeans-lab: .*{message}"):
        run(line)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]


def test_long_work_says_what_it_is_doing(monkeypatch, capsys):
    monkeypatch.setattr(cli, "DELAY", 0.01)
    with cli._working("Reading the table…"):
        time.sleep(0.5)
    assert capsys.readouterr().err == "Reading the table…\n"


def test_a_files_words_cannot_steer_the_terminal(customers, capsys):
    customers.rename(columns={"income": "in\x1b[2Jcome"}).to_csv("odd.csv", index=False)
    run("cluster odd.csv -k 3")
    assert "\x1b" not in "".join(capsys.readouterr())
