"""Ellipses of equal Mahalanobis distance, labelled with the mass that they hold."""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .marks import Mark, Window

Numbers = tuple[float, ...]  # unlike an array, it can be a cache's key

_ANGLES = np.linspace(0, 2 * np.pi, 61)
_CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_QUARTERS = np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]])


def outline(mean: ArrayLike, covariance: ArrayLike, radius: float) -> NDArray:
    return np.asarray(mean) + radius * _CIRCLE @ np.linalg.cholesky(np.asarray(covariance)).T


def mass_label(radius: float) -> str:
    """The mass within a Mahalanobis distance in 2-D, 1 − exp(−r²/2)."""
    return f"{-np.expm1(-(radius**2) / 2):.0%}".replace("100%", ">99%")


@lru_cache(maxsize=8)  # a change of prior leaves them all as they were
def ellipse_marks(
    means: Numbers,
    covariances: Numbers,
    looks: tuple[int, ...],
    radii: Numbers,
    labelled: Numbers,
    window: Window,
) -> list[Mark]:
    """Each class's ellipses, with a label on those that are large enough for one."""
    centres, matrices = np.reshape(means, (-1, 2)), np.reshape(covariances, (-1, 2, 2))
    all_reaches, marks = _label_reaches(centres, matrices, window), []
    for mean, matrix, reaches, look in zip(centres, matrices, all_reaches, looks, strict=True):
        marks += _curves((*mean,), (*matrix.flat,), look, radii)
        for radius in labelled:
            if radius * np.hypot(*reaches[0]) > 0.045:
                at = mean + radius * reaches * window.size
                marks.append(
                    Mark("text", [at], look, text=mass_label(radius), size=10.5, optional=True)
                )
    return marks


@lru_cache(maxsize=64)  # a drag changes only one class's
def _curves(mean: Numbers, covariance: Numbers, look: int, radii: Numbers) -> list[Mark]:
    matrix = np.reshape(covariance, (2, 2))
    return [Mark("curve", [outline(mean, matrix, r)], look, size=1.4) for r in radii]


def _label_reaches(means: NDArray, covariances: NDArray, window: Window) -> NDArray:
    """For each class, four steps from its mean to the ellipse r = 1, in fractions of the window.

    They go between the axes, clear of handles, and the first leads away from the other classes.
    """
    size = window.size
    variances, axes = np.linalg.eigh(covariances / size / size[:, None])
    away = (means - means.mean(axis=0)) / size - (0.01, 0.017)
    outward = np.sign(away[:, None] @ axes)
    return (_QUARTERS * outward * np.sqrt(abs(variances[:, None]) / 2)) @ axes.mT
