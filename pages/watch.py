"""What does k-means do at each step?"""

from kmeans.ui import watch
from kmeans.ui.sidebar import RUN, sidebar

work = sidebar(*RUN)
show = watch.current_show(work)
watch.player(show)
watch.offers(work, show)
watch.add_best_fit(work)
