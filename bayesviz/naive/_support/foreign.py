"""Let any scikit-learn estimator stand in for a step of IG-NBC. It is given DataFrames."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse
from sklearn.base import BaseEstimator
from sklearn.compose import ColumnTransformer
from sklearn.pipeline import FeatureUnion, Pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils import get_tags

from .base import Classifier, Transformer
from .table import Column, Labels, Table, header, read_columns, to_frame


def _takes(estimator: Any, *tags: str) -> bool:
    """Whether it claims any of these input tags. What the user assembled is trusted to."""
    assembled = Pipeline | FeatureUnion | ColumnTransformer | FunctionTransformer
    if isinstance(estimator, assembled) or not isinstance(estimator, BaseEstimator):
        return True
    return any(getattr(get_tags(estimator).input_tags, tag) for tag in tags)


def _fillers(estimator: Any, table: Table) -> dict[str, float]:
    """The training means, to stand in for missing numbers if the estimator refuses NaN."""
    if _takes(estimator, "allow_nan"):
        return {}
    return to_frame(table).select_dtypes(float).mean().fillna(0).to_dict()


class Foreign(Transformer):
    """Categorical columns go round an estimator that takes only numbers, and round a discretiser.

    With `bins`, its output is categorical.
    """

    def __init__(self, estimator: Any, bins: bool = False) -> None:
        self.estimator, self.bins = estimator, bins
        self.takes_all = not bins and _takes(estimator, "categorical", "string")
        self.output: Table | None = None

    def _given(self, table: Table) -> Table:
        return [column for column in table if column.numeric or self.takes_all]

    def _learn(self, table: Table, labels: Labels) -> None:
        self.fillers = _fillers(self.estimator, table)
        if given := self._given(table):
            self.estimator.fit(to_frame(given).fillna(self.fillers), labels.classes[labels.codes])

    def _apply(self, table: Table) -> Table:
        if not (given := self._given(table)):
            return table
        result = self.estimator.transform(to_frame(given).fillna(self.fillers))
        if not isinstance(result, pd.DataFrame):
            named = hasattr(self.estimator, "get_feature_names_out")
            names = self.estimator.get_feature_names_out() if named else None
            result = pd.DataFrame(result.toarray() if issparse(result) else result, columns=names)
        columns = read_columns(result.astype("category") if self.bins else result, self.output)
        self.output = header(columns)  # the training rows come first, and fix the categories
        return columns + [column for column in table if not (column.numeric or self.takes_all)]


class ForeignClassifier(Classifier):
    """The classifier sees bins and categories as integer codes, and an unseen one as one more."""

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    def _codes(self, table: Table) -> pd.DataFrame:
        return to_frame(
            [Column(c.name, c.values if c.numeric else c.values % (c.levels + 1)) for c in table]
        ).fillna(self.fillers)

    def _learn(self, table: Table, labels: Labels) -> None:
        self.fillers = _fillers(self.estimator, table)
        self.estimator.fit(self._codes(table), labels.classes[labels.codes])

    def _log_joint(self, table: Table) -> np.ndarray:
        with np.errstate(divide="ignore"):
            return np.log(self.estimator.predict_proba(self._codes(table)))

    def _decide(self, table: Table) -> np.ndarray:
        return self.estimator.predict(self._codes(table))
