"""Why does it work, when does it fail, and how do I code it?"""

from kmeans.ui.shell import controls
from kmeans.ui.views import learning
from kmeans.ui.views.sidebar import RUN, sidebar

controls.tabs(
    {
        "idea": ("The idea", learning.idea),
        "algorithm": ("The algorithm", learning.algorithm),
        "formulas": ("The formulas", learning.in_formulas),
        "stopping": ("Where it stops", learning.stopping),
        "weaknesses": ("Strengths and weaknesses", learning.strengths_and_weaknesses),
        "code": ("The same in code", lambda: learning.code(sidebar(*RUN))),
    }
)
