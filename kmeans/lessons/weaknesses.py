"""Where k-means is good, and where it fails, with a live example of each failure."""

from typing import NamedTuple

from kmeans.lessons.pictures import BAD_SEED

STRENGTHS = [
    ("Fast", "Each round is one pass over the points, so millions of rows are fine."),
    ("Easy to explain", "Each cluster is summed up by its mean."),
    ("Easy to reuse", "A new point simply joins the nearest centre."),
]


Query = dict[str, object]


class Weakness(NamedTuple):
    title: str
    why: str
    examples: dict[str, Query]  # a link's words → its settings on the Watch page
    instead: str
    remedy: Query  # the settings that show it
    page: str = "watch"  # where they do


WEAKNESSES = [
    Weakness(
        "Curved shapes",
        "Its borders are always straight.",
        {"Moons": {"data": "moons"}, "Rings": {"data": "rings"}},
        "Join small cells",
        {"data": "moons", "method": "joined"},
    ),
    Weakness(
        "Long, thin groups",
        "It expects round groups.",
        {"Stretched": {"data": "stretched"}},
        "A mixture of tilted bells",
        {"data": "stretched", "method": "mixture"},
    ),
    Weakness(
        "Unequal sizes",
        "It would rather split a big group.",
        {"Unequal": {"data": "unequal"}},
        "Join the big group's cells",
        {"data": "unequal", "method": "joined"},
    ),
    Weakness(
        "Differing densities",
        "A border lies halfway, however tight a group.",
        {"Densities": {"data": "densities"}},
        "A mixture of unequal bells",
        {"data": "densities", "method": "mixture"},
    ),
    Weakness(
        "Outliers",
        "Squaring gives one far point a huge say.",
        {"An outlier": {"data": "outlier"}},
        "Give it a cluster of its own",
        {"data": "outlier", "k": 3, "start": "farthest"},
    ),
    Weakness(
        "Mismatched units",
        "The column with the biggest numbers decides.",
        {"Unscaled": {"data": "units"}},
        "Standardise first",
        {"data": "units", "scale": "standard", "start": "farthest"},
    ),
    Weakness(
        "No clusters at all",
        "It finds k groups in anything.",
        {"Noise": {"data": "noise"}},
        "Test for groups first",
        {"data": "noise"},
        "choose_k",
    ),
    Weakness(
        "A bad start",
        "It only ever goes downhill.",
        {"A bad start": {"start": "random", "seed": BAD_SEED}},
        "Start by k-means++",
        {"start": "k-means++", "seed": BAD_SEED},
    ),
]
