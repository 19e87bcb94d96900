"""Estimate means, covariances and priors from labelled rows.

Class i has nᵢ of the n rows. Its prior is nᵢ/n, and its mean μᵢ is that of its rows. From its
scatter Sᵢ = Σ (x − μᵢ)(x − μᵢ)ᵀ,

    its own covariance is Sᵢ / (nᵢ − ddof), and the shared one is Σᵢ Sᵢ / Σᵢ (nᵢ − ddof).

ddof = 0 gives maximum likelihood, and ddof = 1 has no bias.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._numerics import fitting, inputs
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
    labels, classes = fitting.as_classes(y, len(points))
    counts, d = np.bincount(classes), points.shape[1]
    moments = [_moments(points[classes == k]) for k in range(len(labels))]
    means = np.array([mean for mean, _ in moments])
    scatters = np.array([scatter for _, scatter in moments])

    freedom = np.maximum(counts - ddof, 0)
    pool = covariance in ("shared", "spherical")
    if not (freedom.any() if pool else freedom.all()):
        raise fitting.too_few_rows(labels, counts, ddof, pool)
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
            label, rows = (None, len(points)) if pool else (labels[k], counts[k])
            raise fitting.why_singular(matrix, label, rows, points, features or range(d))
    priors = counts / len(points) if priors is None else priors
    return means, sigma[0] if pool else sigma, priors, labels, features


def _moments(rows: Array) -> tuple[Array, Array]:
    """The mean, and the scatter Σ (x − mean)(x − mean)ᵀ."""
    offsets = rows - rows[0]  # so that a constant feature has a variance of exactly 0
    mean = offsets.mean(axis=0)
    offsets -= mean
    return rows[0] + mean, offsets.T @ offsets
