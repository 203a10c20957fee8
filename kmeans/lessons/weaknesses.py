"""Where k-means is good, and where it fails, with a live example of each failure."""

from typing import NamedTuple

from kmeans.lessons.pictures import BAD_SEED

STRENGTHS = [
    ("Fast", "Each round is one pass over the points, so millions of rows are fine."),
    ("Easy to explain", "Each cluster is summed up by its mean."),
    ("Easy to reuse", "A new point simply joins the nearest centre."),
]


class Weakness(NamedTuple):
    title: str
    why: str
    instead: str
    examples: dict[str, dict[str, object]]  # a link's words → its settings on the Watch page


WEAKNESSES = [
    Weakness(
        "Curved shapes",
        "Its borders are always straight.",
        "DBSCAN or spectral clustering",
        {"Moons": {"data": "moons"}, "Rings": {"data": "rings"}},
    ),
    Weakness(
        "Long, thin groups",
        "It expects round groups.",
        "A Gaussian mixture",
        {"Stretched": {"data": "stretched"}},
    ),
    Weakness(
        "Unequal sizes",
        "Splitting a big group saves more than parting two small ones.",
        "A Gaussian mixture or HDBSCAN",
        {"Unequal": {"data": "unequal"}},
    ),
    Weakness(
        "Outliers",
        "Squaring gives one far point a huge say.",
        "k-medoids, or remove the outlier",
        {"An outlier": {"data": "outlier"}},
    ),
    Weakness(
        "Mismatched units",
        "The column with the biggest numbers decides.",
        "Standardise first",
        {
            "Unscaled": {"data": "units"},
            "Scaled": {"data": "units", "scale": "standard", "start": "farthest"},
        },
    ),
    Weakness(
        "No clusters at all",
        "It finds k groups in anything.",
        "Test first, on Choose k",
        {"Noise": {"data": "noise"}},
    ),
    Weakness(
        "A bad start",
        "It only ever goes downhill.",
        "k-means++ with restarts, or a search",
        {"A bad start": {"start": "random", "seed": BAD_SEED}},
    ),
]
