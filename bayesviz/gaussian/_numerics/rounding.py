"""Tell a quadric's true coefficients from those that rounding left where there should be 0.

"Small" means nothing until there is a unit. So a quadric carries a metric, which for a boundary is
its two classes' own spread. A coefficient is 0 if, in those units, rounding could explain it.
"""

from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from .arrays import Array

EPSILON = float(np.finfo(float).eps)
FAR_FROM_0 = 100  # units; further out, four digits of each coefficient would not place the surface


class Rounding(NamedTuple):
    """How much of a quadric may be rounding error, in units where `metric` is the identity."""

    metric: Array
    level: float  # in any coefficient
    shift: float = 0.0  # in the position of a mean, which grows with its distance from 0
    size: float = 1.0  # of an ordinary value of the function: 1 for a log-odds

    @classmethod
    def as_typed(cls, A: Array, b: Array, c: float) -> Self:
        """For a quadric typed by hand, take each axis's unit from the coefficients themselves."""
        size = abs(c) if 0 < abs(c) < np.inf else max(abs(A).max(), abs(b).max()) or 1.0
        weights = np.where(A.diagonal() != 0, abs(A.diagonal()) / size, (b / size) ** 2)
        return cls(np.diag(np.where(weights > 0, weights, 1.0)), 64 * EPSILON, size=size)

    def point_to_write_about(self, origin: Array) -> Array:
        """0, or a point with round coordinates near an `origin` that is far from it."""
        per_unit = np.sqrt(self.metric.diagonal())
        if (abs(origin) * per_unit).max() <= FAR_FROM_0:
            return np.zeros_like(origin)
        grid = 10 ** np.floor(-np.log10(per_unit))
        return np.round(origin / grid) * grid

    def without_noise(
        self, A: Array, b: Array, c: float, old_b: Array, step: Array
    ) -> tuple[Array, Array, float]:
        """Clean a quadric that was expanded about a point `step` from where its b was `old_b`."""
        per_unit = np.sqrt(self.metric.diagonal())
        reach = 1 + abs(step) @ per_unit + abs(old_b / per_unit).max() / self.size
        level = self.level * self.size
        doubt = level * reach + self.shift
        return (
            np.where(abs(A) > level * per_unit * per_unit[:, None], A, 0),
            np.where(abs(b) > doubt * per_unit, b, 0),
            c if abs(c) > doubt * reach else 0.0,
        )


class StandardForm:
    """A quadric along its own axes: Σ (aₖzₖ² + bₖzₖ) + c. What rounding could explain is 0."""

    def __init__(self, quadratic: Array, linear: Array, c: float, rounding: Rounding) -> None:
        metric, level, shift, size = self.rounding = rounding
        units = 1 / np.sqrt(metric.diagonal())
        whiten = np.linalg.inv(np.linalg.cholesky(metric * units * units[:, None])) * units
        a, turn = np.linalg.eigh(whiten @ quadratic @ whiten.T)
        b = whiten @ linear @ turn
        a[abs(a) <= level * size] = 0
        b[abs(b) <= level * (size + abs(b).max()) + shift] = 0
        self.a, self.b, self.c = a, b, c
        self.has_linear_axis = bool(b[a == 0].any())
        self.has_both_signs = bool(a.min() < 0 < a.max())

    @cached_property
    def height(self) -> float:
        """The constant that is left once the squares are completed."""
        a, b, c = self.a, self.b, self.c
        centre = -b[a != 0] / (2 * a[a != 0])
        height = c + b[a != 0] @ centre / 2
        doubt = self.rounding.level * (abs(c) + self.rounding.size * (1 + centre @ centre))
        doubt += self.rounding.shift * (abs(centre).sum() + abs(b).sum())
        return float(height) if abs(height) > doubt else 0.0

    @cached_property
    def sign(self) -> int:
        """1 if the function is never negative, −1 if it is never positive, and otherwise 0."""
        if self.has_linear_axis or self.has_both_signs or self.a.sum() * self.height < 0:
            return 0
        return int(np.sign(self.a.sum() + self.height))
