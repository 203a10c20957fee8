"""What are the clusters, and how do I take them away?"""

from kmeans.ui.shell import controls
from kmeans.ui.views import assigning, pictures, results, rows, take_away
from kmeans.ui.views.sidebar import sidebar

analysis = sidebar("method")
if photo := analysis.source.photo:
    pictures.photo_view(analysis, photo)
else:
    controls.tabs(
        {
            **pictures.digits_tab(analysis),
            "clusters": ("Clusters", lambda: results.overview(analysis)),
            "profiles": ("Profiles", lambda: results.profile_view(analysis)),
            "rows": ("Rows", lambda: rows.rows_view(analysis)),
            "classes": ("Classes", lambda: results.classes_view(analysis)),
            "download": ("Download", lambda: take_away.offers(analysis)),
            "assign": ("Assign another file", lambda: assigning.assign_another_file(analysis)),
        }
    )
