"""Supervised discretisation by minimum description length (Fayyad and Irani, 1993).

Take N rows, of k classes, whose class has entropy H. Cut them in two where that leaves the least
entropy. Keep the cut if what it saves, N H − N₁H₁ − N₂H₂, is more than the price of describing it,

    ln(N − 1) + ln(3ᵏ − 2) − (k H − k₁H₁ − k₂H₂).

Then treat each half in the same way.
"""

from math import log

import numpy as np

from ._support.base import Transformer
from ._support.bins import Bins, gaps_in
from ._support.table import Column, Labels, Table
from .information import n_log_n

_TIE = 1e-12  # costs that differ by this share of N ln N are equal


class MDLDiscretizer(Transformer):
    """Cut each numeric column where the class changes, for as long as a cut pays for itself.

    A value on a cut goes to the lower bin, and NaN to a last bin of its own. After fitting,
    `cuts_` has an array of cuts for each column; a categorical column has none and passes through.

    >>> MDLDiscretizer().fit([[1]] * 10 + [[2]] * 10, ["a"] * 10 + ["b"] * 10).cuts_
    [array([1.5])]
    """

    def _learn(self, table: Table, labels: Labels) -> None:
        self._bins = [_bins_of(column, labels) for column in table]
        self.cuts_ = [bins.cuts for bins in self._bins]

    def _apply(self, table: Table) -> Table:
        return [
            Column(column.name, bins.codes(column.values), bins.names) if column.numeric else column
            for column, bins in zip(table, self._bins, strict=True)
        ]


def _bins_of(column: Column, labels: Labels) -> Bins:
    gaps = gaps_in(column.values, labels) if column.numeric else None
    if gaps is None:
        return Bins(np.empty(0), np.empty(0))
    chosen = np.array(_cuts(gaps.cumulative, n_log_n(len(column.values))), dtype=int) - 1
    return Bins(gaps.below[chosen], gaps.above[chosen])


def _cuts(cumulative: np.ndarray, nlogn: np.ndarray) -> list[int]:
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
        i = int((cost[:-1] <= cost[:-1].min() + _TIE * nlogn[n]).argmax())  # the first of equals

        k, k1, k2 = (int(np.count_nonzero(side)) for side in (left[:, -1], left[:, i], right[:, i]))
        h, h1, h2 = cost[-1] / n, cost_left[i] / n_left[i], cost_right[i] / (n - n_left[i])
        price = log(n - 1) + log(3**k - 2) - (k * h - k1 * h1 - k2 * h2)
        if k > 1 and cost[-1] - cost[i] > price:
            cuts.append(low + 1 + i)
            parts += [(low, cuts[-1]), (cuts[-1], high)]
    return sorted(cuts)
