"""How much does the start matter, does scikit-learn agree, and what else is there?"""

from kmeans.ui.shell import controls
from kmeans.ui.views import alternatives, comparing
from kmeans.ui.views.sidebar import RUN, sidebar

controls.tabs(
    {
        "scikit-learn": ("scikit-learn", comparing.against_scikit_learn),
        "two-starts": ("Two starts", lambda: comparing.two_starts(sidebar(*RUN, "second start"))),
        "hundred": ("A hundred starts", lambda: comparing.hundred_starts(sidebar("stopping"))),
        "plus-plus": ("k-means++", lambda: comparing.plus_plus(sidebar("picking seed"))),
        "methods": ("Other methods", lambda: alternatives.other_methods(sidebar())),
        "mini-batch": ("Mini-batch", lambda: alternatives.mini_batch(sidebar(*RUN))),
    }
)
