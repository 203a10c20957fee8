"""How much does the start matter, and does scikit-learn agree?"""

from kmeans.ui.shell import controls
from kmeans.ui.views import comparing
from kmeans.ui.views.sidebar import RUN, sidebar

controls.tabs(
    {
        "scikit-learn": ("scikit-learn", lambda: comparing.against_scikit_learn(sidebar(*RUN))),
        "two-starts": ("Two starts", lambda: comparing.two_starts(sidebar(*RUN, "second start"))),
        "hundred": ("A hundred starts", lambda: comparing.hundred_starts(sidebar("stopping"))),
        "plus-plus": ("k-means++", lambda: comparing.plus_plus(sidebar("seed"))),
    }
)
