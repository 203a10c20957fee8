"""Was my file read right, and which columns count?"""

from kmeans.ui import upload
from kmeans.ui.sidebar import sidebar

upload.apply_override()
work = sidebar()
upload.bring_data()
upload.heading(work)
upload.reading(work)
upload.choose_columns(work)
upload.warnings(work)
upload.check_up(work)
if not work.dataset.table:
    upload.preview(work)
