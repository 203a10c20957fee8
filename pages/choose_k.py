"""How many clusters are there, if any?"""

from kmeans.ui import choosing
from kmeans.ui.sidebar import sidebar

work = sidebar("k_max")
choice = choosing.sweep(work)
choosing.verdict(work, choice)
choosing.score_curves(work, choice)
choosing.neighbours(work, choice)
choosing.closer_look(work)
