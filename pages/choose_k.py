"""How many clusters are there, if any?"""

from kmeans.ui.views import choosing
from kmeans.ui.views.sidebar import sidebar

analysis = sidebar("k_max")
choice = analysis.choice
choosing.verdict(analysis, choice)
choosing.score_curves(analysis, choice)
choosing.neighbours(analysis, choice)
choosing.closer_look(analysis)
