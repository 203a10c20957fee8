"""The steps of each run of a page. The user's next action can stop a run anywhere, so each can be repeated."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from types import CodeType

from kmeans.errors import InputError
from kmeans.ui.shell import column_edits, controls, edits, intake, keeper, keeping, settings
from kmeans.ui.shell.text import say

_log = logging.getLogger("kmeans")


@contextmanager
def _guarded() -> Iterator[None]:
    """Whatever fails, the menu and the rest of the page are still drawn."""
    try:
        yield
    except InputError as error:
        say(str(error), tone="error")
    except Exception:
        _log.exception("A page failed.")
        say(
            "This is a fault in K-Means Lab, not yours. Your work is kept, and the server's log has the details.",
            tone="error",
        )


def catch_up(page: str) -> None:
    """Apply what the user has done since the last run."""
    with _guarded():
        controls.report_changes()
    with _guarded():
        keeper.receive(lambda edit: (column_edits if "column" in edit else edits).apply(edit))
    settings.read_url(page)
    with _guarded():
        intake.finish_reading()
    settings.write_url()


def link(same_page: bool) -> dict[str, str]:
    return settings.link() if same_page else settings.link(tab=None)


def keep() -> None:
    with _guarded():
        keeper.send()


def draw(script: CodeType, shows_failures: bool) -> None:
    if keeper.is_awaited():
        say("Looking for your work in this browser…", tone="awaited")
        return
    if not shows_failures and (failure := intake.failure()):
        say(failure.message, tone="error")
    with _guarded():
        exec(script, {})
    with _guarded():
        keeping.controls()
