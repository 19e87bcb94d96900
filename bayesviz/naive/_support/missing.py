"""Step 2 of IG-NBC: missing values."""

import numpy as np

from .base import Transformer, check_choice
from .table import MISSING, Column, Labels, Table


class MissingValues(Transformer):
    """Keep "missing" as a category, or "impute" each column's mean or commonest category.

    After fitting, `fill_` maps each imputed column to the value that fills its gaps.

    >>> MissingValues("impute").fit([[1, "a"], [3, "a"], [None, None]], [0, 1, 1]).fill_
    {'x0': 2.0, 'x1': 'a'}
    """

    def __init__(self, strategy: str = "category") -> None:
        self.strategy = strategy

    def _learn(self, table: Table, labels: Labels) -> None:
        check_choice("strategy", self.strategy, ["category", "impute"])
        self._fill: dict[int, float] = {}
        self.fill_: dict[str, float | str] = {}
        if self.strategy == "category":
            return
        for j, column in enumerate(table):
            known = column.values[~_gaps(column)]
            if len(known) and column.categories:
                self._fill[j] = commonest = int(np.bincount(known).argmax())
                self.fill_[column.name] = column.categories[commonest]
            elif len(known):
                # Clipped, so that rounding cannot make a constant column vary.
                mean = float(known.mean().clip(known.min(), known.max()))
                self._fill[j] = self.fill_[column.name] = mean

    def _apply(self, table: Table) -> Table:
        return [
            c._replace(values=np.where(_gaps(c), self._fill[j], c.values)) if j in self._fill else c
            for j, c in enumerate(table)
        ]


def _gaps(column: Column) -> np.ndarray:
    if column.categories:
        return column.values == column.categories.index(MISSING)
    return np.isnan(column.values)
