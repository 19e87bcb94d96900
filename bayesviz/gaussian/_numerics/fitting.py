"""Read the labels that a model is fitted to, and say why a fit has failed."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...bad_input import InputError
from ...language import _
from ...phrases import sentences
from .arrays import Array, Indices


def as_classes(y: ArrayLike, rows: int) -> tuple[list[Any], Indices]:
    """The labels in sorted order, and each row's index among them."""
    column = np.asarray(y, dtype=object)
    if column.shape not in [(rows,), (rows, 1)] or rows == 0:
        raise ValueError(
            f"X has {rows} row(s) and y has shape {column.shape}. Give one or more rows, and one "
            "label for each."
        )
    values = column.ravel().tolist()
    distinct = set(values)
    for label in distinct:
        if label is None or str(label != label) != "False":  # pandas' NA is neither true nor false
            row = next(row for row, value in enumerate(values) if value is label)
            raise ValueError(
                f"y has a missing label in row {row}, counting from 0. Fill it in, or drop the "
                "rows without a label from X and y."
            )
    if len(distinct) > rows / 2 and any(isinstance(v, float) and v % 1 for v in distinct):
        raise ValueError(
            f"y looks continuous: {len(distinct)} different numbers in {rows} rows. Choose a "
            "column of class labels, or cut this one into classes."
        )
    labels = sorted(distinct, key=lambda label: (isinstance(label, str), label))
    index = {label: k for k, label in enumerate(labels)}
    return labels, np.fromiter(map(index.__getitem__, values), dtype=np.intp, count=rows)


def too_few_rows(labels: Sequence[Any], counts: Indices, ddof: float, pool: bool) -> ValueError:
    k = int(counts.argmin())
    cause = _(
        "Class {label!r} has {count} row(s), too few to estimate a covariance with ddof={ddof:g}."
    ).format(label=labels[k], count=counts[k], ddof=ddof)
    remedy = _("Add rows.") if pool else _("Add rows, or use covariance='shared'.")
    return ValueError(sentences(cause, remedy))


def why_singular(
    sigma: Array, label: Any, rows: int, points: Array, names: Sequence[Any]
) -> ValueError:
    """`label` is that of the class whose covariance this is, or None if they all share it."""
    owner = _("the classes together") if label is None else _("class {label!r}").format(label=label)
    constant = np.ptp(points, axis=0) == 0
    if constant.any():
        words = _(
            "Column {name!r} has the same value in every row, so the covariance of {owner} is "
            "singular, with or without shrinkage. Leave that column out."
        )
        return ValueError(words.format(name=names[int(constant.argmax())], owner=owner))
    if not sigma.diagonal().all():
        cause = _("column {name!r} does not vary within the class").format(
            name=names[int(sigma.diagonal().argmin())]
        )
    elif rows <= len(sigma):
        cause = _("{rows} rows are too few for {features} features").format(
            rows=rows, features=len(sigma)
        )
    else:
        cause = _("in its {rows} rows, one feature is a linear function of the others").format(
            rows=rows
        )
    finding = _("The covariance of {owner} is singular: {cause}.").format(owner=owner, cause=cause)
    remedy = _("Use more shrinkage, such as shrinkage=0.1, or add rows or leave out a feature.")
    return InputError(finding, remedy)
