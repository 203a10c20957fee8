"""The other programs that tests run. `.ci/run` installs each."""

import os
import shutil

import pytest


def require(found, message):
    """A missing program skips its tests, except in CI, where a skip would go unseen."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(message)
    return found


def program(*names):
    """The path of the first of these that is installed."""
    return require(next(filter(None, map(shutil.which, names)), None), f"{names[0]} is not installed.")
