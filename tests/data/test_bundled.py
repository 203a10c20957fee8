import subprocess
import sys

import numpy as np
import pytest
from sklearn import datasets

from kmeans.data.examples import EXAMPLES, Blobs
from tests.driving import ROOT


@pytest.mark.parametrize("name", ["iris", "wine", "digits"])
def test_a_classic_dataset_is_the_one_that_scikit_learn_loads(name):
    ours, theirs = EXAMPLES[name].load(Blobs()), getattr(datasets, f"load_{name}")()
    assert np.array_equal(ours.frame[list(ours.features)], theirs.data)
    assert list(ours.frame[ours.truth]) == [
        str(c).replace("_", " ") for c in theirs.target_names[theirs.target]
    ]
    assert name == "digits" or list(ours.features) == [c.replace("_", " ") for c in theirs.feature_names]


def test_no_built_in_dataset_waits_for_scikit_learn_to_load():
    program = "from kmeans.data.examples import *; [each.load(Blobs()) for each in EXAMPLES.values()]"
    program += "; import sys; print(*sys.modules)"
    assert (
        "sklearn" not in subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True).split()
    )
