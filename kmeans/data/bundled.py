"""The data files that come with scikit-learn, read without importing it, which takes a second."""

from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd

_IRIS = [f"{part} {way} (cm)" for part in ("sepal", "petal") for way in ("length", "width")]
_WINE = [
    *("alcohol", "malic acid", "ash", "alcalinity of ash", "magnesium", "total phenols", "flavanoids"),
    *("nonflavanoid phenols", "proanthocyanins", "color intensity", "hue", "od280/od315 of diluted wines"),
    "proline",
]


def bundled(name: str) -> Path:
    package = find_spec("sklearn")
    assert package and package.origin
    return Path(package.origin).parent / "datasets" / name


def iris() -> pd.DataFrame:
    return _with_classes("iris.csv", _IRIS, "species")


def wine() -> pd.DataFrame:
    return _with_classes("wine_data.csv", _WINE, "cultivar")


def _with_classes(file: str, columns: list[str], classes: str) -> pd.DataFrame:
    """The first line holds two counts and the classes' names. Each other line ends in its class's number."""
    head, *lines = bundled(f"data/{file}").read_text("utf-8").splitlines()
    cells, names = np.loadtxt(lines, delimiter=","), np.array(head.replace("_", " ").split(",")[2:])
    return pd.DataFrame(cells[:, :-1], columns=columns).assign(**{classes: names[cells[:, -1].astype(int)]})
