"""Stratified folds."""

import numpy as np

from .table import Labels


def deal(
    labels: Labels, folds: int, rng: np.random.Generator
) -> list[tuple[np.ndarray, np.ndarray]]:
    """Shuffle, sort by class, and deal the rows out like cards. Give (train, test) row numbers."""
    order = rng.permutation(len(labels.codes))
    order = order[labels.codes[order].argsort(kind="stable")]
    fold = np.empty_like(order)
    fold[order] = np.arange(len(order)) % folds
    return [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in range(folds)]
