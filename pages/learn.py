"""Why does it work, when does it fail, and how do I code it?"""

from kmeans.ui.shell import controls
from kmeans.ui.views import learning
from kmeans.ui.views.sidebar import RUN, sidebar

controls.tabs(
    {
        "idea": ("Idea", learning.idea),
        "algorithm": ("Algorithm", learning.algorithm),
        "formulas": ("Formulas", learning.in_formulas),
        "stopping": ("Where it stops", learning.stopping),
        "weaknesses": ("Pros and cons", learning.strengths_and_weaknesses),
        "code": ("Code", lambda: learning.code(sidebar(*RUN))),
    }
)
