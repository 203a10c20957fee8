"""Was my file read right, and which columns count?"""

from kmeans.ui.views import asking, columns, leaving, pictures, reading, upload
from kmeans.ui.views.sidebar import data_sidebar

analysis = data_sidebar()
upload.bring_data()
asking.questions(analysis)
reading.heading(analysis)
if photo := analysis.source.photo:
    pictures.photo_as_read(analysis, photo)
else:
    reading.assumptions(analysis)
    asking.check_up(analysis)
    asking.findings(analysis)
    columns.table_of_columns(analysis)
    leaving.row_choices(analysis)
