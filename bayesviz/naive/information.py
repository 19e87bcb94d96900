"""Entropy and mutual information of integer codes, in nats, and what is built from them."""

from functools import lru_cache
from itertools import combinations

import numpy as np
from scipy.special import xlogy

from ._support.table import Column, Labels, Table

_DIGITS = 12  # to which information is rounded, so that rounding error breaks no tie


@lru_cache(maxsize=4)
def n_log_n(rows: int) -> np.ndarray:
    """n ln n for each count that `rows` rows allow. Looking it up beats taking logarithms."""
    counts = np.arange(rows + 1.0)
    return xlogy(counts, counts)


def count(codes: np.ndarray, levels: int, labels: Labels) -> np.ndarray:
    """The number of rows with each code (down) and class (across)."""
    classes = len(labels.classes)
    cells = np.bincount(codes * classes + labels.codes, minlength=levels * classes)
    return cells.reshape(levels, classes)


def entropy(codes: np.ndarray, levels: int) -> float:
    """H = ln N − (1/N) Σ n ln n."""
    rows = len(codes)
    sparse = levels > 10_000 + 10 * rows  # too many levels to give each a counter
    counts = np.unique_counts(codes).counts if sparse else np.bincount(codes)
    table = n_log_n(rows)
    return (table[rows] - table[counts].sum()) / rows


def class_information(column: Column, labels: Labels) -> float:
    """I(A; C) = H(A) + H(C) − H(A, C)."""
    classes = len(labels.classes)
    joint = entropy(column.values * classes + labels.codes, column.levels * classes)
    apart = entropy(column.values, column.levels) + entropy(labels.codes, classes)
    return round(apart - joint, _DIGITS)


def conditional_information(table: Table, labels: Labels) -> np.ndarray:
    """I(A; B | C) = H(A, C) + H(B, C) − H(A, B, C) − H(C), for each pair of columns."""
    classes = len(labels.classes)
    with_class = [column.values * classes + labels.codes for column in table]
    levels = [column.levels * classes for column in table]
    h_with_class = [entropy(*pair) for pair in zip(with_class, levels, strict=True)]
    h_class = entropy(labels.codes, classes)
    # A column that the class determines has nothing left to share.
    varying = [a for a, h in enumerate(h_with_class) if h > h_class + 10.0**-_DIGITS]
    information = np.zeros((len(table), len(table)))
    for a, b in combinations(varying, 2):
        h_all = entropy(table[a].values * levels[b] + with_class[b], table[a].levels * levels[b])
        information[a, b] = information[b, a] = h_with_class[a] + h_with_class[b] - h_all - h_class
    return information.round(_DIGITS).clip(min=0)


def spanning_tree(weights: np.ndarray) -> list[tuple[int, int]]:
    """The heaviest spanning tree, as (parent, child) edges grown from node 0 (Prim's method)."""
    outside = np.arange(len(weights)) > 0
    nearest, pull = np.zeros(len(weights), dtype=int), weights[0]
    edges = []
    while outside.any():
        child = int(np.where(outside, pull, -np.inf).argmax())
        edges.append((int(nearest[child]), child))
        outside[child] = False
        nearest = np.where(weights[child] > pull, child, nearest)
        pull = np.maximum(pull, weights[child])
    return edges
