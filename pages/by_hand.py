"""What is the arithmetic, and did I get my homework right?"""

from kmeans.ui import by_hand, controls

controls.tabs(
    {
        "worked": ("Worked example", by_hand.worked_example),
        "homework": ("Homework", by_hand.do_homework),
        "sheets": ("Sheets for a class", by_hand.class_sheets),
    }
)
