"""What is the arithmetic, and did I get my homework right?"""

from kmeans.ui.shell import controls
from kmeans.ui.views import by_hand

controls.tabs(
    {
        "worked": ("Worked example", by_hand.worked_example),
        "homework": ("Homework", by_hand.do_homework),
        "sheets": ("Sheets for a class", by_hand.class_sheets),
    }
)
