"""Supervised discretisation by minimum description length (Fayyad and Irani, 1993)."""

from itertools import pairwise
from math import log

import numpy as np

from ._support.base import Transformer
from ._support.table import MISSING, Column, Labels, Table
from .information import n_log_n


class MDLDiscretizer(Transformer):
    """Cut each numeric column where the class changes, for as long as a cut pays for itself.

    A value on a cut goes to the lower bin, and NaN to a last bin of its own. After fitting,
    `cuts_` has an array of cuts for each column; a categorical column has none and passes through.

    >>> MDLDiscretizer().fit([[1]] * 10 + [[2]] * 10, ["a"] * 10 + ["b"] * 10).cuts_
    [array([1.5])]
    """

    def _learn(self, table: Table, labels: Labels) -> None:
        self.cuts_, self._edges, self._bins = [], [], []
        for column in table:
            below, above = _gaps(column.values, labels) if column.numeric else np.empty((2, 0))
            cuts = below / 2 + above / 2
            cuts = np.where(cuts < above, cuts, below)  # neighbouring floats have no midpoint
            self.cuts_.append(cuts)
            # A value on a cut must not change sides when a change of units rounds it.
            self._edges.append(cuts + 1e-6 * (above - cuts))
            self._bins.append((*_bin_names(cuts), MISSING))

    def _apply(self, table: Table) -> Table:
        return [
            Column(column.name, _bin(column.values, edges), bins) if column.numeric else column
            for column, edges, bins in zip(table, self._edges, self._bins, strict=True)
        ]


def _bin(values: np.ndarray, edges: np.ndarray) -> np.ndarray:
    return edges.searchsorted(values) + np.isnan(values)  # NaN sorts last, then moves one further


def _bin_names(cuts: np.ndarray) -> list[str]:
    if not len(cuts):
        return ["any"]
    for digits in range(5, 18):
        text = [f"{cut:.{digits}g}" for cut in cuts.tolist()]
        if len(set(text)) == len(text):
            break
    return [f"≤ {text[0]}", *(f"({a}, {b}]" for a, b in pairwise(text)), f"> {text[-1]}"]


def _gaps(values: np.ndarray, labels: Labels) -> tuple[np.ndarray, np.ndarray]:
    """The training values just below and just above each cut."""
    order = values.argsort()[: np.count_nonzero(~np.isnan(values))]
    x, y = values[order], labels.codes[order]
    steps = x[1:] > x[:-1]
    # The best cut never parts two lone rows of one class, so such gaps need no trial.
    lone = np.concatenate([[True], steps]) & np.concatenate([steps, [True]])
    steps &= ~(lone[1:] & lone[:-1] & (y[1:] == y[:-1]))
    places = np.flatnonzero(steps)
    if not len(places):
        return x[:0], x[:0]
    block = np.concatenate([[1], steps]).cumsum()
    shape = len(labels.classes), len(places) + 2
    counts = np.bincount(y * shape[1] + block, minlength=shape[0] * shape[1]).reshape(shape)
    cuts = places[np.array(_split(counts.cumsum(axis=1), n_log_n(len(values))), dtype=int) - 1]
    return x[cuts], x[cuts + 1]


def _split(cumulative: np.ndarray, nlogn: np.ndarray) -> list[int]:
    """Choose among the cuts 1, 2, …, where cumulative[k, i] rows of class k lie below cut i."""
    sizes = cumulative.sum(axis=0)
    cuts, parts = [], [(0, len(sizes) - 1)]
    while parts:
        low, high = parts.pop()
        if high - low < 2:
            continue
        # N H(class) on each side of every trial cut. The last trial leaves the part whole.
        left = cumulative[:, low + 1 : high + 1] - cumulative[:, low, None]
        right = left[:, -1:] - left
        n_left = sizes[low + 1 : high + 1] - sizes[low]
        n = int(n_left[-1])
        cost_left = nlogn[n_left] - nlogn[left].sum(axis=0)
        cost_right = nlogn[n - n_left] - nlogn[right].sum(axis=0)
        cost = cost_left + cost_right
        i = int((cost[:-1] <= cost[:-1].min() + 1e-12 * nlogn[n]).argmax())  # the first of equals

        k, k1, k2 = (int(np.count_nonzero(side)) for side in (left[:, -1], left[:, i], right[:, i]))
        h, h1, h2 = cost[-1] / n, cost_left[i] / n_left[i], cost_right[i] / (n - n_left[i])
        price = log(n - 1) + log(3**k - 2) - (k * h - k1 * h1 - k2 * h2)
        if k > 1 and cost[-1] - cost[i] > price:
            cuts.append(low + 1 + i)
            parts += [(low, cuts[-1]), (cuts[-1], high)]
    return sorted(cuts)
