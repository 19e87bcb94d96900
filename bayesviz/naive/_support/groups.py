"""Dependent categorical columns, merged into Cartesian products (the paper's §4.1)."""

from itertools import combinations

import numpy as np

from ..information import conditional_information
from .table import UNSEEN, Column, Labels, Table


class Group:
    """Some columns, and the combinations of their categories that training met."""

    def __init__(self, members: list[int], table: Table) -> None:
        self.members = members
        self._seen: list[np.ndarray] = []
        codes = np.zeros(len(table[0].values), dtype=int)
        for column in (table[j] for j in members):
            pairs = codes * column.levels + column.values
            self._seen.append(np.flatnonzero(np.bincount(pairs)))
            codes = self._seen[-1].searchsorted(pairs)
        example = np.empty(len(self._seen[-1]), dtype=int)
        example[codes] = np.arange(len(codes))
        parts = [
            [(table[j].categories or ())[c] for c in table[j].values[example]] for j in members
        ]
        self.categories = _distinct([" & ".join(names) for names in zip(*parts, strict=True)])
        self.frequencies = np.bincount(codes) / len(codes)

    def merge(self, table: Table) -> Column:
        codes = np.zeros(len(table[0].values), dtype=int)
        for j, seen in zip(self.members, self._seen, strict=True):
            pairs = codes * table[j].levels + table[j].values
            codes = seen.searchsorted(pairs).clip(max=len(seen) - 1)
            codes[(seen[codes] != pairs) | (table[j].values == UNSEEN)] = UNSEEN
        return Column(" × ".join(table[j].name for j in self.members), codes, self.categories)


def _distinct(names: list[str]) -> tuple[str, ...]:
    if len(set(names)) == len(names):
        return tuple(names)
    return tuple(f"{name} #{number}" for number, name in enumerate(names, 1))


def find_groups(table: Table, labels: Labels, size: int) -> list[Group]:
    """Merge greedily, while N I(A; B | C) exceeds the BIC cost of the added parameters."""
    rows, classes = len(labels.codes), len(labels.classes)
    merged: dict[tuple, Column] = {
        (j,): column for j, column in enumerate(table) if not column.numeric
    }
    if len(merged) < 2 or size < 2:
        return [Group(list(members), table) for members in merged]
    free = {key: int(np.count_nonzero(np.bincount(c.values))) - 1 for key, c in merged.items()}

    def gain(a: tuple, b: tuple, information: float) -> float:
        return rows * information - 0.5 * np.log(rows) * classes * free[a] * free[b]

    information = conditional_information(list(merged.values()), labels)
    pairs = combinations(enumerate(merged), 2)
    gains = {(a, b): gain(a, b, information[i, j]) for (i, a), (j, b) in pairs}
    while gains and gains[best := max(gains, key=gains.__getitem__)] > 0:
        gains = {
            pair: g for pair, g in gains.items() if pair[0] not in best and pair[1] not in best
        }
        new = tuple(sorted(best[0] + best[1]))
        del merged[best[0]], merged[best[1]]
        column = Group(list(new), table).merge(table)
        free[new] = column.levels - 1
        for other in merged:
            if len(new) + len(other) <= size and free[other]:
                shared = conditional_information([column, merged[other]], labels)[0, 1]
                gains[new, other] = gain(new, other, shared)
        merged[new] = column
    return [Group(list(members), table) for members in sorted(merged)]
