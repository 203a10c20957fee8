"""Was my file read right, and which columns count?"""

from kmeans.ui.views import columns, reading, upload
from kmeans.ui.views.sidebar import sidebar

analysis = sidebar()
upload.bring_data()
reading.heading(analysis)
reading.assumptions(analysis)
columns.choose_roles(analysis)
columns.warnings(analysis)
columns.check_up(analysis)
if not analysis.dataset.table:
    reading.preview(analysis)
