"""Estimate means, covariances and priors from labelled rows."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..bad_input import InputError
from ..language import _
from ..phrases import sentences
from ._numerics import inputs
from ._numerics.arrays import Array

STRUCTURES = ("full", "shared", "diagonal", "spherical")


def estimate(
    X: ArrayLike, y: ArrayLike, covariance: str, ddof: float, shrinkage: float, priors: Any
) -> tuple[Any, ...]:
    """The arguments of the fitted `GaussianBayes`."""
    if not isinstance(covariance, str) or covariance not in STRUCTURES:
        raise ValueError(f"covariance must be one of {STRUCTURES}, not {covariance!r}.")
    ddof = inputs.as_number(ddof, "ddof", 0)
    shrinkage = inputs.as_number(shrinkage, "shrinkage", 0, 1)
    features, points = inputs.column_names(X), inputs.as_points(X, None)
    labels, classes = _classes(y, len(points))
    counts, d = np.bincount(classes), points.shape[1]
    means, scatters = map(
        np.array, zip(*(_moments(points[classes == k]) for k in range(len(labels))), strict=True)
    )

    freedom = np.maximum(counts - ddof, 0)
    pool = covariance in ("shared", "spherical")
    if not (freedom.any() if pool else freedom.all()):
        k = int(counts.argmin())
        cause = _(
            "Class {label!r} has {count} row(s), too few to estimate a covariance with "
            "ddof={ddof:g}."
        ).format(label=labels[k], count=counts[k], ddof=ddof)
        remedy = _("Add rows.") if pool else _("Add rows, or use covariance='shared'.")
        raise ValueError(sentences(cause, remedy))
    pooled = scatters.sum(axis=0) / freedom.sum()
    sigma = pooled[None] if pool else scatters / freedom[:, None, None]
    if shrinkage:
        # Each feature keeps its own scale, so that units don't matter. One that is constant
        # within every class borrows its spread between them.
        variances = np.where(pooled.diagonal() > 0, pooled.diagonal(), (means - means[0]).var(0))
        sigma = (1 - shrinkage) * sigma + shrinkage * np.diag(variances)
    if covariance == "diagonal":
        sigma = sigma * np.eye(d)
    if covariance == "spherical":
        sigma = np.trace(sigma[0]) / d * np.eye(d)[None]

    for k, matrix in enumerate(sigma):
        if not inputs.factorise(matrix):
            owner = (
                _("the classes together") if pool else _("class {label!r}").format(label=labels[k])
            )
            rows = len(points) if pool else counts[k]
            raise _why_singular(matrix, owner, rows, points, features or range(d))
    priors = counts / len(points) if priors is None else priors
    return means, sigma[0] if pool else sigma, priors, labels, features


def _moments(rows: Array) -> tuple[Array, Array]:
    """The mean, and the scatter Σ (x − mean)(x − mean)ᵀ."""
    offsets = rows - rows[0]  # so that a constant feature has a variance of exactly 0
    mean = offsets.mean(axis=0)
    offsets -= mean
    return rows[0] + mean, offsets.T @ offsets


def _classes(y: ArrayLike, rows: int) -> tuple[list[Any], NDArray[np.intp]]:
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


def _why_singular(
    sigma: Array, owner: str, rows: int, points: Array, names: Sequence[Any]
) -> ValueError:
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
