"""How many clusters are there, if any?"""

from kmeans.ui.shell import controls
from kmeans.ui.views import choosing
from kmeans.ui.views.sidebar import sidebar

analysis = sidebar("k_max")
choosing.verdict(analysis)
controls.tabs(
    {
        "elbow": ("Elbow", lambda: choosing.picture_and_elbow(analysis)),
        "why": ("Why", lambda: choosing.reasons(analysis)),
        "closer": ("A closer look", lambda: choosing.closer_look(analysis)),
    }
)
