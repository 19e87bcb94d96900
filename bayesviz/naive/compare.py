"""Cross-validate naive Bayes, TAN and IG-NBC on the same folds, beside the paper's figures.

>>> METHODS
('NBC', 'TAN', 'literal IG-NBC', 'IG-NBC', 'IG-NBC + tree')
"""

from collections.abc import Callable, Mapping, Sequence
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.base import clone
from tqdm import tqdm

from ._support.base import Classifier, check_choice, fit_table, predict_table, transform_table
from ._support.folds import deal
from ._support.table import Labels, Table, as_frame, read_columns, read_labels, take
from .bayes import TAN, NaiveBayes
from .discretize import MDLDiscretizer
from .ignbc import IGNBC, fit_together

__all__ = ["METHODS", "compare", "cross_validate", "paper_table", "stratified_folds"]

_MODELS: dict[str, Callable[[], Any]] = {
    "NBC": NaiveBayes,
    "TAN": TAN,
    "literal IG-NBC": lambda: IGNBC("literal"),
    "IG-NBC": IGNBC,
    "IG-NBC + tree": lambda: IGNBC(tree=True),
}
METHODS = tuple(_MODELS)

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


def stratified_folds(y: Any, folds: int = 10, seed: int = 0) -> list[tuple[np.ndarray, np.ndarray]]:
    """Give the (train, test) rows that `cross_validate` uses; scikit-learn takes them as `cv`.

    A class may have fewer rows than there are folds.

    >>> [len(test) for train, test in stratified_folds(list("aaaabb"), folds=2)]
    [3, 3]
    """
    return _splits(read_labels(y, len(y)), folds, 1, seed)


def cross_validate(
    X: Any,
    y: Any,
    methods: Sequence[str] | Mapping[str, Any] = METHODS,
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
    methods: Sequence[str] | Mapping[str, Any] = METHODS,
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
    tasks = []  # every set is checked before any is run
    for name, (X, y) in datasets.items():
        try:
            frame = as_frame(X)
            table, labels = read_columns(frame), read_labels(y, len(frame))
            if len(labels.classes) < 2:
                raise ValueError("Every row has the same class. Choose another target.")
            if len(frame) > 20 and len(labels.classes) > len(frame) / 2:
                raise ValueError(
                    f"The target takes {len(labels.classes)} values in {len(frame)} rows, so it "
                    "looks like a measurement or a name. Choose another target."
                )
            splits = _splits(labels, folds, repeats, seed)
        except ValueError as error:
            raise ValueError(f"{name}: {error}" if name else str(error)) from None
        tasks += [(name, frame, table, labels, *split) for split in splits]

    run = Parallel(jobs, return_as="generator")
    results = run(delayed(_run_fold)(methods, *task[1:]) for task in tasks)
    bar = tqdm(results, total=len(tasks), unit="fold", disable=not progress, leave=False)
    hits = np.reshape(list(bar), (len(datasets), repeats * folds, -1))
    sizes = np.reshape([len(task[-1]) for task in tasks], (len(datasets), -1, 1))
    accuracy, spread = hits.sum(axis=1) / sizes.sum(axis=1), (hits / sizes).std(axis=1, ddof=1)
    paper = paper_table().stack()
    rows = [
        (name, method, 100 * accuracy[i, j], 100 * spread[i, j],
         paper.get((name, str(method).removeprefix("literal ")), np.nan))
        for i, name in enumerate(datasets)
        for j, method in enumerate(methods)
    ]  # fmt: skip
    return pd.DataFrame(rows, columns=["dataset", "method", "accuracy", "spread", "paper"])


def _splits(labels: Labels, folds: int, repeats: int, seed: int) -> list[tuple[Any, Any]]:
    for name, value, least in ("folds", folds, 2), ("repeats", repeats, 1), ("seed", seed, 0):
        if not isinstance(value, Integral) or value < least:
            raise ValueError(f"{name} must be a whole number, at least {least}, not {value!r}.")
    if folds > len(labels.codes):
        raise ValueError(f"{len(labels.codes)} rows cannot fill {folds} folds. Use fewer folds.")
    shuffles = [np.random.default_rng(seed + repeat) for repeat in range(repeats)]
    return [split for rng in shuffles for split in deal(labels, folds, rng)]


def _run_fold(
    methods: Sequence[str] | Mapping[str, Any],
    frame: pd.DataFrame,
    table: Table,
    labels: Labels,
    train: np.ndarray,
    test: np.ndarray,
) -> list[int]:
    """Count each method's right answers on the test rows."""
    known, classes, held_out = take(table, train), labels.take(train), take(table, test)
    if isinstance(methods, Mapping):
        y = labels.classes[labels.codes[train]]
        guesses = [
            predict_table(fit_table(model, known, classes), held_out)
            if isinstance(model, Classifier)
            else model.fit(frame.iloc[train], y).predict(frame.iloc[test])
            for model in map(clone, methods.values())
        ]
    else:
        guess = _guess(methods, known, classes, held_out)
        guesses = [guess[method] for method in methods]
    return [int((guess == labels.classes[labels.codes[test]]).sum()) for guess in guesses]


def _guess(methods: Sequence[str], known: Table, labels: Labels, new: Table) -> dict[str, Any]:
    """Each method's classes for the new rows. Methods that begin alike share that work."""
    models = {method: _MODELS[method]() for method in methods}
    guess: dict[str, Any] = {}
    if plain := [method for method in ("NBC", "TAN") if method in models]:
        bins = fit_table(MDLDiscretizer(), known, labels)
        binned, new_binned = transform_table(bins, known), transform_table(bins, new)
        guess = {m: predict_table(fit_table(models[m], binned, labels), new_binned) for m in plain}
    for alike in ["literal IG-NBC"], ["IG-NBC", "IG-NBC + tree"]:
        if wanted := [method for method in alike if method in models]:
            fit_together([models[method] for method in wanted], known, labels)
            guess |= {method: predict_table(models[method], new) for method in wanted}
    return guess
