"""What scikit-learn's base classes leave to do, when columns mix numbers and categories.

`fit`, `transform` and `predict` check and code their input, and subclasses work on coded tables.
One estimator uses another through the functions at the end, which skip those checks.
"""

from collections.abc import Collection
from numbers import Real
from typing import Any, Self, TypeVar

import numpy as np
import pandas as pd
from scipy.special import log_softmax
from sklearn.base import BaseEstimator, ClassifierMixin, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from .table import (
    Labels,
    Table,
    as_frame,
    column_names,
    header,
    read_columns,
    read_labels,
    to_frame,
)


def check_choice(name: str, value: Any, choices: Collection) -> None:
    if not isinstance(value, str | None) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")


def check_range(name: str, value: Any, low: float, high: float = np.inf) -> None:
    if not (isinstance(value, Real) and low <= float(value) < high):
        limit = f" and below {high}" if high < np.inf else ""
        raise ValueError(f"{name} must be a number, at least {low}{limit}, not {value!r}.")


class Estimator(BaseEstimator):
    _inside = False  # a step of another estimator, whose columns it named

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn from the rows of X and their classes y.

        Columns of text, booleans or dtype `category` are categorical, and the rest numeric.

        >>> from bayesviz.naive import NaiveBayes
        >>> NaiveBayes().fit([["sun", 21.5], ["rain", None]], ["dry", "wet"]).classes_.tolist()
        ['dry', 'wet']
        """
        frame = as_frame(X)
        table = read_columns(frame)
        validate_data(self, frame, skip_check_array=True)
        self._inside = False
        return self._fit(table, self._read_labels(y, table))

    def _read_labels(self, y: Any, table: Table) -> Labels:
        return read_labels(y, len(table[0].values))

    def _fit(self, table: Table, labels: Labels) -> Self:
        self._learn(table, labels)
        self._header = header(table)
        return self

    def _learn(self, table: Table, labels: Labels) -> None:
        raise NotImplementedError

    def _read(self, X: Any) -> Table:
        check_is_fitted(self)
        frame = as_frame(X, like=self._header)
        given, names = column_names(frame), [column.name for column in self._header]
        if self._inside and (given == names or list(frame) == list(range(len(names)))):
            frame = frame.set_axis(names, axis="columns")
        validate_data(self, frame, skip_check_array=True, reset=False)
        # scikit-learn has checked the order of names that are text, but not of numbers.
        if isinstance(X, pd.DataFrame) and given != names and sorted(given) == sorted(names):
            raise ValueError("X has its columns in another order than in training. Reorder them.")
        return read_columns(frame, like=self._header)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_header")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.target_tags.required = True
        return tags


class Transformer(TransformerMixin, Estimator):
    def _apply(self, table: Table) -> Table:
        raise NotImplementedError

    def transform(self, X: Any) -> Any:
        """Give numbers that any estimator can take: a DataFrame for a DataFrame, else an array.

        A bin or a category becomes its integer code, and an unseen category −1.

        >>> from bayesviz.naive import MDLDiscretizer
        >>> MDLDiscretizer().fit([[1], [2]] * 10, [0, 1] * 10).transform([[0], [9]]).tolist()
        [[0.0], [1.0]]
        """
        table = self._apply(self._read(X))
        if not isinstance(X, pd.DataFrame):
            return np.column_stack([column.values for column in table]).astype(float)
        columns = [c.values if c.numeric else pd.Categorical(c.values) for c in table]
        frame = pd.DataFrame(dict(enumerate(columns)), index=X.index)
        return frame.set_axis([column.name for column in table], axis="columns")

    def readable(self, X: Any) -> pd.DataFrame:
        """Transform X, with bins and categories spelled out.

        >>> from bayesviz.naive import MDLDiscretizer
        >>> MDLDiscretizer().fit([[1], [2]] * 10, [0, 1] * 10).readable([[0], [9]])["x0"].tolist()
        ['≤ 1.5', '> 1.5']
        """
        return to_frame(self._apply(self._read(X)), as_frame(X).index)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Name the output columns.

        >>> from bayesviz.naive import FisherScore
        >>> FisherScore().fit([[1], [2]]).get_feature_names_out(["height"]).tolist()
        ['μ[height]', 'σ[height]']
        """
        names = OneToOneFeatureMixin.get_feature_names_out(self, input_features)
        table = self._header
        if input_features is not None:
            table = [c._replace(name=name) for c, name in zip(table, names, strict=True)]
        return np.array([column.name for column in self._apply(table)], dtype=object)


class Classifier(ClassifierMixin, Estimator):
    classes_: np.ndarray

    def _log_joint(self, table: Table) -> np.ndarray:
        """ln P(class) + ln p(x | class), up to a constant in each row."""
        raise NotImplementedError

    def _decide(self, table: Table) -> np.ndarray:
        return self.classes_[self._log_joint(table).argmax(axis=1)]

    def predict(self, X: Any) -> np.ndarray:
        """Give the most probable class of each row. The first class wins a tie.

        >>> from bayesviz.naive import NaiveBayes
        >>> NaiveBayes().fit([["sun"], ["rain"]], ["dry", "wet"]).predict([["rain"]]).tolist()
        ['wet']
        """
        return self._decide(self._read(X))

    def predict_log_proba(self, X: Any) -> np.ndarray:
        """Give ln P(class | x), with a column for each of `classes_`.

        >>> from bayesviz.naive import NaiveBayes
        >>> NaiveBayes().fit([["sun"], ["rain"]], [0, 1]).predict_log_proba([["fog"]]).round(3)
        array([[-0.693, -0.693]])
        """
        return log_softmax(self._log_joint(self._read(X)), axis=1)

    def predict_proba(self, X: Any) -> np.ndarray:
        """Give P(class | x), with a column for each of `classes_`.

        >>> from bayesviz.naive import NaiveBayes
        >>> NaiveBayes().fit([["sun"], ["rain"]], [0, 1]).predict_proba([["sun"]]).round(3)
        array([[0.667, 0.333]])
        """
        return np.exp(self.predict_log_proba(X))

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Give the share of the rows that are classified correctly.

        >>> from bayesviz.naive import NaiveBayes
        >>> NaiveBayes().fit([["sun"], ["rain"]], [1, "wet"]).score([["sun"], ["sun"]], [1, "wet"])
        0.5
        """
        check_is_fitted(self)
        if len({isinstance(label, str) for label in self.classes_}) == 1:
            return super().score(X, y, sample_weight)
        guesses = self.predict(X)  # scikit-learn can't sort labels that mix numbers and words
        truth = read_labels(y, len(guesses))
        return float(np.average(guesses == truth.classes[truth.codes], weights=sample_weight))


Step = TypeVar("Step", bound=Estimator)


def fit_table(step: Step, table: Table, labels: Labels) -> Step:
    """Fit a part of another estimator, which stays usable alone."""
    step.n_features_in_, step._inside = len(table), True
    step.feature_names_in_ = np.array([column.name for column in table], dtype=object)
    return step._fit(table, labels)


def transform_table(step: Transformer | None, table: Table) -> Table:
    return table if step is None else step._apply(table)


def predict_table(model: Classifier, table: Table) -> np.ndarray:
    return model._decide(table)


def log_joint_table(model: Classifier, table: Table) -> np.ndarray:
    return model._log_joint(table)
