"""Write the accuracies behind lesson 10's figure of families, selectors and discretisers.

python tools/build_choices.py
"""

from itertools import product
from pathlib import Path

import pandas as pd

import bayesviz as bv
from bayesviz.naive.compare import cross_validate

FILE = Path(__file__).parents[1] / "notebooks" / "results" / "choices.csv"
FAMILIES = ["literal", "multivariate", "pooled", "shared mixture", "mixture", "combined"]
SETTINGS = {
    "data": ["iris", "glass", "pima", "waveform"],
    "selector": ["none", "information", "forward"],
    "discretise": [True, False],
    "shuffle": [0, 1, 2, 3, 4],
}


def accuracies(data: str, selector: str, discretise: bool, shuffle: int) -> pd.Series:
    """Each family's ten-fold accuracy in per cent, and plain naive Bayes's on the same folds."""
    selection, bins = None if selector == "none" else selector, "mdl" if discretise else None
    models = {name: bv.IGNBC(name, selector=selection, discretizer=bins) for name in FAMILIES}
    methods = models | {"NBC": bv.NaiveBayes()}
    return cross_validate(*bv.load_dataset(data), methods, seed=shuffle).accuracy


if __name__ == "__main__":
    table = pd.DataFrame({setting: accuracies(*setting) for setting in product(*SETTINGS.values())})
    table.T.rename_axis(list(SETTINGS)).to_csv(FILE, float_format="%.3f", lineterminator="\n")
