"""Was my file read right, and which columns count?"""

from kmeans.ui import columns, reading, upload
from kmeans.ui.sidebar import sidebar

work = sidebar()
upload.bring_data()
reading.heading(work)
reading.assumptions(work)
columns.choose_roles(work)
columns.warnings(work)
columns.check_up(work)
if not work.dataset.table:
    reading.preview(work)
