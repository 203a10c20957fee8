"""How many clusters are there, if any?"""

from kmeans.ui.shell import controls
from kmeans.ui.views import choosing
from kmeans.ui.views.sidebar import sidebar

analysis = sidebar("k_max")
choosing.verdict(analysis)
choosing.picture_and_elbow(analysis)
controls.folded("Why, and the scores for each k", lambda: choosing.reasons(analysis))
controls.folded("A closer look at the chosen k", lambda: choosing.closer_look(analysis))
