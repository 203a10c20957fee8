"""How many clusters are there, if any?"""

from kmeans.ui.views import choosing
from kmeans.ui.views.sidebar import sidebar

analysis = sidebar("k_max")
choosing.verdict(analysis)
choosing.picture_and_elbow(analysis)
choosing.reasons(analysis)
choosing.segments_and_scores(analysis)
choosing.neighbours(analysis)
choosing.closer_look(analysis)
