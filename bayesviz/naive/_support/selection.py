"""Step 4 of IG-NBC: keep the scores that tell the classes apart.

Forward selection fits no model twice. Leaving a row out only takes 1 from some counts, so each
column's leave-one-out likelihoods are found once. Adding a column multiplies them into the joint.
"""

from math import ceil

import numpy as np

from ..discretize import MDLDiscretizer
from ..information import class_information, count
from .base import Transformer, check_choice, fit_table, transform_table
from .table import Column, Labels, Table

SHORTLIST, MOST_KEPT = 80, 40
MOST_CELLS = 100_000  # rows × classes on which a trial is judged; the counts use every row
TIE, LEAST_GAIN = 1e-6, 1e-5  # in the Brier score
LOG_FLOOR = -25  # keeps squares within single precision, and is too low to move a score


class Selector(Transformer):
    """Choose columns, judging numeric ones by their MDL bins. One is always kept.

    "information" keeps those that carry any information about the class. "forward" adds one at a
    time, while that lowers naive Bayes's leave-one-out Brier score.

    After fitting: `selected_`, in order of choice, and `information_`, each column's mutual
    information with the class in bits.

    >>> Selector().fit([[5, 1], [5, 2]] * 10, [0, 1] * 10).selected_
    ['x1']
    """

    def __init__(self, method: str = "forward") -> None:
        self.method = method

    def _learn(self, table: Table, labels: Labels) -> None:
        check_choice("method", self.method, ["forward", "information"])
        binned = transform_table(fit_table(MDLDiscretizer(), table, labels), table)
        information = np.array([class_information(column, labels) for column in binned])
        ranked = np.argsort(-information, kind="stable")[: max(1, (information > 0).sum())]
        if self.method == "forward":
            ranked = ranked[_forward([binned[j] for j in ranked[:SHORTLIST]], labels)]
        self._kept = ranked.tolist()
        self.selected_ = [table[j].name for j in self._kept]
        bits = (information / np.log(2)).tolist()
        self.information_ = {column.name: b for column, b in zip(table, bits, strict=True)}

    def _apply(self, table: Table) -> Table:
        return [table[j] for j in self._kept]


def _left_out_likelihood(column: Column, labels: Labels, rows: np.ndarray) -> np.ndarray:
    """Laplace's P(value | class) for each row, from the counts of all the other rows."""
    counts = count(column.values, column.levels, labels)
    totals = labels.counts + np.count_nonzero(counts.any(axis=1))
    x, y = column.values[rows], labels.codes[rows]
    likelihood = ((counts + 1) / totals).take(x, axis=0)
    likelihood[np.arange(len(rows)), y] = counts[x, y] / (totals[y] - 1)
    likelihood[counts.sum(axis=1)[x] == 1] = 1  # without its only row, a value is unseen
    return likelihood


def _forward(table: Table, labels: Labels) -> list[int]:
    classes = len(labels.classes)
    stride = ceil(len(labels.codes) * classes / MOST_CELLS)
    rows = labels.codes.argsort(kind="stable")[::stride]
    y, each = labels.codes[rows], np.arange(len(rows))
    # Single precision halves the memory that every round must sweep.
    likelihood = np.empty((len(table), classes, len(rows)), dtype=np.float32)
    for j, column in enumerate(table):
        likelihood[j] = _left_out_likelihood(column, labels, rows).T
    squared, of_truth = likelihood**2, likelihood[:, y, each]
    log_joint = np.log(labels.counts[:, None] + 1.0 - (np.arange(classes)[:, None] == y))

    chosen: list[int] = []
    best = np.inf
    while len(chosen) < min(MOST_KEPT, len(table)):
        joint = np.exp((log_joint - log_joint.max(axis=0)).clip(min=LOG_FLOOR)).astype(np.float32)
        # With q = joint × likelihood / total, the Brier score is Σ q² − 2 q[truth] + 1.
        total = np.einsum("jkn,kn->jn", likelihood, joint)
        squares = np.einsum("jkn,kn->jn", squared, joint**2)
        brier = (squares / total - 2 * of_truth * joint[y, each]) / total
        brier = 1 + brier.mean(axis=1, dtype=float)
        brier[chosen] = np.inf
        j = int((brier <= brier.min() + TIE).argmax())
        if brier[j] > best - LEAST_GAIN:
            break
        chosen.append(j)
        best = brier[j]
        log_joint += np.log(likelihood[j])
    return chosen
