"""One trial of a cross-validation: fit every method to some rows, and test it on the others.

A table is coded once for all its trials, and our own methods share the steps that they begin with.
"""

from collections.abc import Callable, Mapping, Sequence
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import clone

from ..bayes import TAN, NaiveBayes
from ..discretize import MDLDiscretizer
from ..ignbc import IGNBC, fit_together
from .base import Classifier, fit_table, predict_table, transform_table
from .folds import Split, deal
from .table import Labels, Table, as_frame, read_columns, read_labels, take

Methods = Sequence[str] | Mapping[str, Any]  # names from MODELS, or any classifiers by name

MODELS: dict[str, Callable[[], Any]] = {
    "NBC": NaiveBayes,
    "TAN": TAN,
    "literal IG-NBC": lambda: IGNBC("literal"),
    "IG-NBC": IGNBC,
    "IG-NBC + tree": lambda: IGNBC(tree=True),
}
FEW_ROWS = 20  # so few may well have a class for every other row


class Trial(NamedTuple):
    frame: pd.DataFrame  # as other people's classifiers take it
    table: Table  # and as ours do
    labels: Labels
    train: np.ndarray
    test: np.ndarray


def trials_of(X: Any, y: Any, folds: int, repeats: int, seed: int) -> list[Trial]:
    frame = as_frame(X)
    table, labels = read_columns(frame), read_labels(y, len(frame))
    if len(labels.classes) < 2:
        raise ValueError("Every row has the same class. Choose another target.")
    if len(frame) > FEW_ROWS and len(labels.classes) > len(frame) / 2:
        raise ValueError(
            f"The target takes {len(labels.classes)} values in {len(frame)} rows, so it looks "
            "like a measurement or a name. Choose another target."
        )
    return [Trial(frame, table, labels, *split) for split in splits(labels, folds, repeats, seed)]


def splits(labels: Labels, folds: int, repeats: int, seed: int) -> list[Split]:
    for name, value, least in ("folds", folds, 2), ("repeats", repeats, 1), ("seed", seed, 0):
        if not isinstance(value, Integral) or value < least:
            raise ValueError(f"{name} must be a whole number, at least {least}, not {value!r}.")
    if folds > len(labels.codes):
        raise ValueError(f"{len(labels.codes)} rows cannot fill {folds} folds. Use fewer folds.")
    shuffles = [np.random.default_rng(seed + repeat) for repeat in range(repeats)]
    return [split for rng in shuffles for split in deal(labels, folds, rng)]


def right_answers(methods: Methods, trial: Trial) -> list[int]:
    """Count each method's right answers on the test rows."""
    frame, table, labels, train, test = trial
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
    models = {method: MODELS[method]() for method in methods}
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
