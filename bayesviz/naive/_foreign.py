"""Let any scikit-learn estimator stand in for a step of IG-NBC. It is given DataFrames."""

from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.sparse import issparse

from ._table import Column, Labels, Table, header, read_columns, to_frame


class Foreign:
    """With `bins`, the estimator sees the numeric columns only, and its output is categorical."""

    def __init__(self, estimator: Any, bins: bool = False) -> None:
        self.estimator, self.bins = estimator, bins
        self.output: Table | None = None

    def _given(self, table: Table) -> Table:
        return [column for column in table if column.numeric or not self.bins]

    def _fit_inside(self, table: Table, labels: Labels) -> Self:
        if given := self._given(table):
            self.estimator.fit(to_frame(given), labels.classes[labels.codes])
        return self

    def _apply(self, table: Table) -> Table:
        if not (given := self._given(table)):
            return table
        result = self.estimator.transform(to_frame(given))
        if not isinstance(result, pd.DataFrame):
            named = hasattr(self.estimator, "get_feature_names_out")
            names = self.estimator.get_feature_names_out() if named else None
            result = pd.DataFrame(result.toarray() if issparse(result) else result, columns=names)
        columns = read_columns(result.astype("category") if self.bins else result, self.output)
        self.output = header(columns)  # the training rows come first, and fix the categories
        return columns + [column for column in table if self.bins and not column.numeric]


class ForeignClassifier:
    """The classifier sees bins and categories as integer codes, and an unseen one as one more."""

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    def _codes(self, table: Table) -> pd.DataFrame:
        return to_frame(
            [Column(c.name, c.values if c.numeric else c.values % (c.levels + 1)) for c in table]
        )

    def _fit_inside(self, table: Table, labels: Labels) -> Self:
        self.estimator.fit(self._codes(table), labels.classes[labels.codes])
        return self

    def _log_joint(self, table: Table) -> np.ndarray:
        with np.errstate(divide="ignore"):
            return np.log(self.estimator.predict_proba(self._codes(table)))

    def _decide(self, table: Table) -> np.ndarray:
        return self.estimator.predict(self._codes(table))
