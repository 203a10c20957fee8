"""How much does the start matter, and does scikit-learn agree?"""

from kmeans.ui import comparing, controls
from kmeans.ui.sidebar import sidebar

work = sidebar(with_start=True)
controls.tabs(
    {
        "scikit-learn": ("scikit-learn", lambda: comparing.against_scikit_learn(work)),
        "two-starts": ("Two starts", lambda: comparing.two_starts(work)),
        "hundred": ("A hundred starts", lambda: comparing.hundred_starts(work)),
        "plus-plus": ("k-means++", lambda: comparing.plus_plus(work)),
    }
)
