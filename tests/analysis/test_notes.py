import numpy as np
import pandas as pd

from kmeans import analyze

N = 300


def bells(*names):
    return pd.DataFrame(np.random.default_rng(0).normal(size=(N, len(names))), columns=names)


def test_the_columns_with_filled_gaps_are_named_with_the_emptiest_first():
    frame = bells("a", "b", "c")
    frame.loc[:1, "a"] = frame.loc[:4, "c"] = np.nan
    assert "Gaps were filled with a typical value in 5 rows, in “c” and “a”." in analyze(frame, k=2).notes


def test_far_values_take_one_note_and_few_digits():
    frame = bells("a", "b")
    frame.loc[0, "a"], frame.loc[1, "b"] = 100 / 3, 20
    (note,) = (note for note in analyze(frame, k=2).notes if "far" in note)
    assert note.startswith("“a” has 1 value far above the rest: 33.3333 (row 1).")
    assert note.endswith("There are far values in “b” too.")


def test_standardising_is_not_advised_for_columns_that_are_standardised():
    frame = bells("seats").assign(engines=[1, 4] + [2] * (N - 2))
    (note,) = (note for note in analyze(frame, k=2).notes if "alone" in note)
    assert "hardly vary" in note and "Standardising" not in note
