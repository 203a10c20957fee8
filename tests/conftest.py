import numpy as np
import pandas as pd
import pytest

from kmeans.data.preparing import learn_recipe, prepare
from kmeans.results.clustering import best_clustering
from kmeans.ui import own_data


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
def cluster_file():
    """From a frame or a file's text to its clustering, as the app does it."""

    def run(source, k=3, scaling="standard", fill_gaps=True, options=None, **roles):
        text = source if isinstance(source, str) else source.to_csv(index=False)
        data = own_data.with_columns(own_data.read("file.csv", text.encode(), options), **roles).dataset
        recipe = learn_recipe(data.frame, data.features, data.categories, scaling, fill_gaps)
        return best_clustering(data, prepare(data.frame, recipe), k)

    return run
