"""What are the clusters, and how do I take them away?"""

from kmeans.ui import controls, results, take_away
from kmeans.ui.sidebar import sidebar

work = sidebar()
controls.tabs(
    {
        "clusters": ("Clusters", lambda: results.overview(work)),
        "profiles": ("Profiles", lambda: results.profile_view(work)),
        "rows": ("Rows", lambda: results.rows_view(work)),
        "classes": ("Classes", lambda: results.classes_view(work)),
        "download": ("Download", lambda: take_away.offers(work)),
        "assign": ("Assign another file", lambda: take_away.assign_another_file(work)),
    }
)
