"""What does k-means do at each step?"""

from kmeans.ui.views import watch
from kmeans.ui.views.sidebar import RUN, sidebar

analysis = sidebar("method", *RUN)
show = watch.current_show(analysis)
watch.player(show)
watch.offers(analysis, show)
watch.add_best_fit(analysis)
