"""The file behind lesson 10's figure of choices holds what the package computes today."""

from itertools import product

import pandas as pd
import pytest
from build_choices import FILE, SETTINGS, accuracies

STORED = pd.read_csv(FILE, index_col=list(SETTINGS))
# Between them, these take every value of every setting.
SAMPLE = [
    ("iris", "none", True, 0),
    ("iris", "forward", False, 1),
    ("glass", "forward", True, 2),
    ("pima", "information", False, 3),
    ("waveform", "none", True, 4),
]


def test_every_setting_is_stored():
    assert STORED.index.tolist() == list(product(*SETTINGS.values()))
    assert STORED.notna().all(axis=None)


@pytest.mark.parametrize("setting", SAMPLE, ids=str)
def test_the_file_is_current(setting):
    fresh = pytest.approx(accuracies(*setting).to_dict(), abs=0.00051)
    assert STORED.loc[setting].to_dict() == fresh, "Run: python tools/build_choices.py"
