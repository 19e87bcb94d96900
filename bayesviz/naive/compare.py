"""Cross-validate naive Bayes, TAN and IG-NBC on the same folds, beside the paper's figures.

>>> METHODS
('NBC', 'TAN', 'literal IG-NBC', 'IG-NBC', 'IG-NBC + tree')
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from tqdm import tqdm

from ._support.base import check_choice
from ._support.folds import Split
from ._support.table import read_labels
from ._support.trials import MODELS, Methods, Trial, right_answers, splits, trials_of

__all__ = ["METHODS", "compare", "cross_validate", "paper_table", "stratified_folds"]

METHODS = tuple(MODELS)

# Table 1 of Huang Youping and Shi Zhongzhi: NBC, TAN, IG-NBC, and IG-NBC with a tree (TA-IMNBC).
_PAPER = {
    "anneal": (96.24, 96.24, 96.32, 96.34),
    "glass": (68.65, 67.78, 82.75, 83.96),
    "iris": (91.35, 93.62, 92.00, 92.05),
    "letter": (74.50, 85.83, 85.60, 85.77),
    "mushroom": (94.0, 96.45, 93.41, 93.81),
    "pima": (75.51, 75.52, 75.52, 75.52),
    "postop": (69.88, 70.01, 70.00, 70.00),
    "segment": (91.16, 95.56, 93.55, 94.05),
    "vote": (90.21, 91.95, 87.78, 88.45),
    "waveform": (76.04, 78.10, 86.33, 87.52),
}


def paper_table() -> pd.DataFrame:
    """Give the accuracies, in per cent, that the paper reports in its Table 1.

    >>> paper_table().loc["glass"].to_dict()
    {'NBC': 68.65, 'TAN': 67.78, 'IG-NBC': 82.75, 'IG-NBC + tree': 83.96}
    """
    columns = ["NBC", "TAN", "IG-NBC", "IG-NBC + tree"]
    return pd.DataFrame(_PAPER.values(), pd.Index(list(_PAPER), name="dataset"), columns)


def stratified_folds(y: Any, folds: int = 10, seed: int = 0) -> list[Split]:
    """Give the (train, test) rows that `cross_validate` uses; scikit-learn takes them as `cv`.

    A class may have fewer rows than there are folds.

    >>> [len(test) for train, test in stratified_folds(list("aaaabb"), folds=2)]
    [3, 3]
    """
    return splits(read_labels(y, len(y)), folds, 1, seed)


def cross_validate(
    X: Any,
    y: Any,
    methods: Methods = METHODS,
    *,
    folds: int = 10,
    repeats: int = 1,
    seed: int = 0,
    jobs: int = 1,
    progress: bool = False,
) -> pd.DataFrame:
    """Give each method's accuracy, and its standard deviation between folds, in per cent.

    `methods` is some of `METHODS`, or a mapping from names to any classifiers. All that a method
    learns, it learns inside the training fold. Repeat r is shuffled by `seed + r`.

    >>> cross_validate([[1], [2]] * 10, ["a", "b"] * 10, ["NBC", "TAN"]).to_dict("index")
    {'NBC': {'accuracy': 100.0, 'spread': 0.0}, 'TAN': {'accuracy': 100.0, 'spread': 0.0}}
    """
    table = compare(
        {"": (X, y)}, methods, folds=folds, repeats=repeats, seed=seed, jobs=jobs, progress=progress
    )
    return table.set_index("method")[["accuracy", "spread"]]


def compare(
    datasets: Mapping[str, tuple[Any, Any]],
    methods: Methods = METHODS,
    *,
    folds: int = 10,
    repeats: int = 1,
    seed: int = 0,
    jobs: int = 1,
    progress: bool = False,
) -> pd.DataFrame:
    """Run `cross_validate` on each named (X, y), and add the paper's figure for that name.

    The paper has one IG-NBC without a tree, whose figure stands beside both of ours.

    >>> from sklearn.datasets import load_iris
    >>> table = compare({"iris": load_iris(return_X_y=True)}, ["NBC"])
    >>> list(table), table.paper.tolist()
    (['dataset', 'method', 'accuracy', 'spread', 'paper'], [91.35])
    """
    methods = [methods] if isinstance(methods, str) else methods
    if not isinstance(methods, Mapping):
        for method in methods:
            check_choice("method, unless given as {name: classifier},", method, METHODS)
    if not (methods and isinstance(datasets, Mapping) and datasets):
        raise ValueError("Give at least one method, and at least one data set as {name: (X, y)}.")
    if jobs == 0:
        raise ValueError("jobs must be 1 or more, or -1 for every core.")
    trials: list[Trial] = []  # every set is checked before any is run
    for name, (X, y) in datasets.items():
        try:
            trials += trials_of(X, y, folds, repeats, seed)
        except ValueError as error:
            raise ValueError(f"{name}: {error}" if name else str(error)) from None

    run = Parallel(jobs, return_as="generator")
    results = run(delayed(right_answers)(methods, trial) for trial in trials)
    bar = tqdm(results, total=len(trials), unit="fold", disable=not progress, leave=False)
    hits = np.reshape(list(bar), (len(datasets), repeats * folds, len(methods)))
    sizes = np.reshape([len(trial.test) for trial in trials], (len(datasets), repeats * folds, 1))
    accuracy = 100 * (hits.sum(axis=1) / sizes.sum(axis=1))
    spread = 100 * (hits / sizes).std(axis=1, ddof=1)
    paper, rows = paper_table().stack(), []
    for i, name in enumerate(datasets):
        for j, method in enumerate(methods):
            reported = paper.get((name, str(method).removeprefix("literal ")), np.nan)
            rows.append((name, method, accuracy[i, j], spread[i, j], reported))
    return pd.DataFrame(rows, columns=["dataset", "method", "accuracy", "spread", "paper"])
