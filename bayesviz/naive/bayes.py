"""Naive Bayes, and the same with a tree of dependences between the features.

Both decide by ln P(class) + Σⱼ ln (feature j's factor). The factor is P(xⱼ | class) in naive Bayes,
and P(xⱼ | its parent's value, class) in TAN. Both learn the factors by counting.
"""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.validation import check_is_fitted

from ._support.base import Classifier, check_choice, check_range, fit_table, transform_table
from ._support.table import Column, Labels, Table, header
from .discretize import MDLDiscretizer
from .information import conditional_information, count, spanning_tree

_MAX_CELLS = 20_000_000  # probabilities in all of TAN's tables
_LEAST_VARIANCE = 1e-9  # of a class, as a share of its column's variance


def _log_shares(counts: np.ndarray, seen: np.ndarray) -> np.ndarray:
    """ln n / Σ n, over the values in counts[..., value, class] that training met; else 0."""
    total = counts[..., seen, :].sum(axis=-2, keepdims=True)
    with np.errstate(divide="ignore", invalid="ignore"):  # no smoothing allows 0 and 0/0
        return np.where(seen[:, None], np.log(counts / total), 0)


class _Network(Classifier):
    """What the two share: a prior, and a table P(value | class) for each discrete column.

    A table has a spare last row for unseen values. Their rows hold ln 1, so they are ignored.
    """

    alpha: float
    discretizer_: MDLDiscretizer | None

    def _count(self, table: Table, labels: Labels, discretize: bool) -> Table:
        check_range("alpha", self.alpha, 0)
        self.classes_ = labels.classes
        prior = labels.counts + self.alpha
        self.priors_ = prior / prior.sum()
        self.discretizer_ = fit_table(MDLDiscretizer(), table, labels) if discretize else None
        table = transform_table(self.discretizer_, table)
        self._columns = header(table)
        self._seen: dict[int, Any] = {}
        self._log_tables: dict[int, np.ndarray] = {}
        for j, column in enumerate(table):
            if not column.numeric:
                counts = count(column.values, column.levels + 1, labels)
                self._seen[j] = counts.any(axis=1)
                self._log_tables[j] = _log_shares(counts + self.alpha, self._seen[j])
        return table

    def _log_factor(self, j: int, table: Table) -> np.ndarray:
        return self._log_tables[j].take(table[j].values, axis=0)

    def _log_joint(self, table: Table) -> np.ndarray:
        table = transform_table(self.discretizer_, table)
        joint = np.tile(np.log(self.priors_), (len(table[0].values), 1))
        for j in range(len(table)):
            joint += self._log_factor(j, table)
        joint[np.isneginf(joint).all(axis=1)] = np.log(self.priors_)  # every class is ruled out
        return joint

    def _values(self, j: int) -> pd.Index:
        column = self._columns[j]
        return pd.Index(column.categories, name=column.name)[self._seen[j][:-1]]

    def _table(self, j: int) -> pd.DataFrame:
        probabilities = np.exp(self._log_tables[j][self._seen[j]])
        return pd.DataFrame(probabilities, self._values(j), self.classes_)

    @property
    def tables_(self) -> dict[str, pd.DataFrame]:
        """P(value | class) for each discrete feature; in TAN, P(value | parent's value, class).

        >>> NaiveBayes().fit([["sun"], ["rain"]], ["dry", "wet"]).tables_["x0"].round(2).to_dict()
        {'dry': {'rain': 0.33, 'sun': 0.67}, 'wet': {'rain': 0.67, 'sun': 0.33}}
        """
        check_is_fitted(self)
        return {self._columns[j].name: self._table(j) for j in self._log_tables}


class NaiveBayes(_Network):
    """P(class | x) ∝ P(class) Π P(xⱼ | class), on numeric and categorical columns.

    `alpha` is added to every count, those of the classes included: 1 is Laplace's rule.
    `numeric` is "mdl" to cut numeric columns into bins, or "normal" to fit a normal in each class.
    Missing is a category, except that a normal skips it. A value that training never met is
    ignored. If `alpha=0` rules out every class, the prior stands.

    After fitting: `priors_`, `tables_`, and `discretizer_` with its `cuts_`.

    >>> model = NaiveBayes().fit([["sun"], ["sun"], ["rain"]], ["dry", "dry", "wet"])
    >>> model.priors_
    array([0.6, 0.4])
    """

    def __init__(self, alpha: float = 1.0, numeric: str = "mdl") -> None:
        self.alpha = alpha
        self.numeric = numeric

    def _learn(self, table: Table, labels: Labels) -> None:
        check_choice("numeric", self.numeric, ["mdl", "normal"])
        discretize = self.numeric == "mdl" and any(column.numeric for column in table)
        table = self._count(table, labels, discretize)
        self._normals = {j: _fit_normals(c, labels) for j, c in enumerate(table) if c.numeric}

    def _log_factor(self, j: int, table: Table) -> np.ndarray:
        if j not in self._normals:
            return super()._log_factor(j, table)
        mean, sd = self._normals[j]
        # Written out, as a GaussianBayes for each column would cost more than the arithmetic.
        z = (table[j].values[:, None] - mean) / sd
        return np.where(np.isnan(z), 0, -0.5 * z**2 - np.log(sd))


def _fit_normals(column: Column, labels: Labels) -> tuple[np.ndarray, np.ndarray]:
    """Each class's mean and standard deviation; NaN for a constant column, which says nothing."""
    known, classes = ~np.isnan(column.values), len(labels.classes)
    x, y = column.values[known], labels.codes[known]
    if not len(x) or x.min() == x.max():
        return np.full(classes, np.nan), np.ones(classes)
    z = (x - x.mean()) / x.std()
    rows = np.bincount(y, minlength=classes)
    mean = np.bincount(y, z, classes) / rows.clip(min=1)
    variance = np.bincount(y, (z - mean[y]) ** 2, classes) / rows.clip(min=1)
    variance = np.where(rows > 1, variance.clip(min=_LEAST_VARIANCE), 1)
    return x.mean() + x.std() * mean, x.std() * np.sqrt(variance)


class TAN(_Network):
    """Tree-augmented naive Bayes (Friedman, Geiger and Goldszmidt, 1997).

    Each feature depends on the class and on one other feature, along the tree with the most
    conditional mutual information. The first feature is the root. Numeric columns are cut by MDL,
    and `alpha`, missing and unseen values are as in `NaiveBayes`.

    A parent splits the rows thinly, so, as in that paper, `backoff` imagined rows pull each table
    toward naive Bayes's: P(x | parent, class) = (n + backoff · P(x | class)) / (N + backoff).
    `backoff=None` adds `alpha` to each count instead, as Weka does. Where a parent's value is
    unseen, its child depends on the class alone.

    After fitting: `edges_` as (parent, child) names, `information_`, `priors_`, `tables_` and
    `discretizer_`.

    >>> X, y = [["a", "a"], ["a", "b"], ["b", "a"], ["b", "b"]], ["same", "not", "not", "same"]
    >>> model = TAN().fit(X, y)
    >>> model.edges_, model.score(X, y)
    ([('x0', 'x1')], 1.0)
    """

    def __init__(self, alpha: float = 1.0, backoff: float | None = 5.0) -> None:
        self.alpha = alpha
        self.backoff = backoff

    def _learn(self, table: Table, labels: Labels) -> None:
        if self.backoff is not None:
            check_range("backoff", self.backoff, 0)
        table = self._count(table, labels, any(column.numeric for column in table))
        self._information = conditional_information(table, labels)
        edges = spanning_tree(self._information)
        cells = sum(table[a].levels * table[b].levels for a, b in edges) * len(labels.classes)
        if cells > _MAX_CELLS:
            widest = max(table, key=lambda column: column.levels)
            raise ValueError(
                f"TAN would need {cells:,} probabilities, and its limit is {_MAX_CELLS:,}. "
                f"Drop column {widest.name!r}, or merge its {widest.levels - 1:,} categories."
            )
        self.edges_ = [(table[parent].name, table[child].name) for parent, child in edges]
        self._parents = {child: parent for parent, child in edges}
        for parent, child in edges:
            shape = table[parent].levels + 1, table[child].levels + 1
            pairs = table[parent].values * shape[1] + table[child].values
            counts = count(pairs, shape[0] * shape[1], labels).reshape(*shape, -1)
            imagined: Any = self.alpha
            if self.backoff is not None:
                imagined = self.backoff * np.exp(self._log_tables[child])
            given_parent = _log_shares(counts + imagined, self._seen[child])
            usable = self._seen[parent][:, None, None] & ~np.isnan(given_parent)
            self._log_tables[child] = np.where(usable, given_parent, self._log_tables[child])

    def _log_factor(self, j: int, table: Table) -> np.ndarray:
        if j not in self._parents:
            return super()._log_factor(j, table)
        return self._log_tables[j][table[self._parents[j]].values, table[j].values]

    def _table(self, j: int) -> pd.DataFrame:
        if j not in self._parents:
            return super()._table(j)
        parent = self._parents[j]
        probabilities = np.exp(self._log_tables[j][self._seen[parent]][:, self._seen[j]])
        index = pd.MultiIndex.from_product([self._values(parent), self._values(j)])
        return pd.DataFrame(probabilities.reshape(len(index), -1), index, self.classes_)

    @property
    def information_(self) -> pd.DataFrame:
        """I(A; B | class) in bits for each pair of features, with 0 on the diagonal.

        >>> X = [["a", "a"], ["a", "b"], ["b", "a"], ["b", "b"]]
        >>> TAN().fit(X, [0, 1, 1, 0]).information_.round(6).to_numpy().tolist()
        [[0.0, 1.0], [1.0, 0.0]]
        """
        check_is_fitted(self)
        names = [column.name for column in self._columns]
        return pd.DataFrame(self._information / np.log(2), names, names)
