"""Stratified folds."""

import numpy as np

from .table import Labels

Split = tuple[np.ndarray, np.ndarray]  # the numbers of the training rows, and of the test rows


def deal(labels: Labels, folds: int, rng: np.random.Generator) -> list[Split]:
    """Shuffle, sort by class, and deal the rows out like cards."""
    order = rng.permutation(len(labels.codes))
    order = order[labels.codes[order].argsort(kind="stable")]
    fold = np.empty_like(order)
    fold[order] = np.arange(len(order)) % folds
    return [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in range(folds)]
