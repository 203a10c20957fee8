from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from kmeans.analysis.analysis import Analysis
from kmeans.analysis.sources import File
from kmeans.analysis.spec import Spec
from kmeans.data.reading import ReadOptions
from kmeans.data.roles import Role
from tests.driving import serve


@pytest.fixture(scope="session")
def address():
    with serve() as (url, _):
        yield url


@pytest.fixture
def customers():
    """Three segments of 60, 40 and 20 rows, with padded IDs, a category, a gap and a row of gaps."""
    rng, segment = np.random.default_rng(0), np.repeat([0, 1, 2], [20, 60, 40])
    frame = pd.DataFrame(
        {
            "id": [f"{row:04}" for row in range(1, 121)],
            "income": (np.array([90_000, 30_000, 55_000])[segment] + rng.normal(0, 3000, 120)).round(),
            "balance": (np.array([5, -20, 40])[segment] + rng.normal(0, 3, 120)).round(1),
            "age": (np.array([60, 25, 40])[segment] + rng.normal(0, 2, 120)).round(1),
            "region": np.array(["north", "south", "west"])[segment],
        }
    )
    frame.loc[25, "age"] = np.nan
    frame.loc[30, ["income", "balance", "age"]] = np.nan
    return frame


@pytest.fixture
def orders():
    """Invoice lines of 60 customers, who have from 1 to 12 orders each."""
    rng = np.random.default_rng(0)
    buyers = np.repeat(np.arange(60), 1 + np.arange(60) % 12)
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(365, size=len(buyers)), "D")
    frame = pd.DataFrame({"Invoice": 50_000 + np.arange(len(buyers)), "Date": days.strftime("%Y-%m-%d")})
    frame = frame.assign(Customer=[f"C{1000 + buyer}" for buyer in buyers]).loc[frame.index.repeat(2)]
    return frame.assign(
        Quantity=rng.integers(1, 9, len(frame)), Price=rng.lognormal(2, 0.5, len(frame)).round(2)
    )


@pytest.fixture
def analyse_file():
    """From a frame or a file's text to its analysis, as the app makes it."""

    def run(
        source, k=3, scaling="standard", fill_gaps=True, options=None, features=None, categories=(), **more
    ):
        text = source if isinstance(source, str | bytes) else source.to_csv(index=False)
        more.setdefault("method", "k-means")
        spec = Spec(options or ReadOptions(), k=k, scaling=scaling, fill_gaps=fill_gaps, **more)
        spec = replace(spec.with_role(categories, Role.CATEGORY), columns=features and tuple(features))
        return Analysis(File("file.csv", text.encode() if isinstance(text, str) else text), spec)

    return run


@pytest.fixture
def cluster_file(analyse_file):
    return lambda *given, **options: analyse_file(*given, **options).clustering
