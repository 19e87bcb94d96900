"""The surface on which two discriminants are equal.

gᵢ − gⱼ is a quadratic function of x, so its zeros are a conic in the plane, and a quadric in any
dimension. Along its own axes the function is Σ (aₖzₖ² + bₖzₖ) + c. The signs of the aₖ, and what is
left of c once the squares are completed, tell which kind it is.
"""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..language import _
from ._numerics import equation
from ._numerics.arrays import Array, frozen, quadratic_roots
from ._numerics.inputs import as_numbers, as_points
from ._numerics.kinds import kind_of
from ._numerics.rounding import Rounding, StandardForm


class Quadric:
    """The function (x − origin)ᵀ quadratic (x − origin) + linearᵀ(x − origin) + constant.

    Call it for its values. It prints as the equation of the surface on which it is zero.

    >>> circle = Quadric([[1, 0], [0, 1]], [0, 0], -4, origin=[1, 0])
    >>> print(circle)
    x₁² + x₂² − 2x₁ − 3 = 0
    >>> circle([[1, 0], [3, 0]])
    array([-4.,  0.])
    """

    quadratic: Array
    linear: Array
    constant: float
    origin: Array
    _features: tuple[Any, ...] | None
    _rounding: Rounding

    def __init__(
        self,
        quadratic: ArrayLike,
        linear: ArrayLike,
        constant: float,
        origin: ArrayLike | None = None,
        *,
        _features: tuple[Any, ...] | None = None,
        _rounding: Rounding | None = None,
    ) -> None:
        A = np.atleast_2d(as_numbers(quadratic, "quadratic"))
        b = np.atleast_1d(as_numbers(linear, "linear"))
        at = np.zeros(len(b)) if origin is None else np.atleast_1d(as_numbers(origin, "origin"))
        if b.ndim > 1 or A.shape != (len(b), len(b)) or at.shape != b.shape or np.isnan(constant):
            raise ValueError("Give a d×d quadratic, d numbers in linear and origin, and no NaN.")
        vars(self).update(
            quadratic=frozen((A + A.T) / 2),
            linear=frozen(b),
            constant=float(constant),
            origin=frozen(at),
            _features=_features,
            _rounding=_rounding or Rounding.as_typed(A, b, float(constant)),
        )

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError("A Quadric cannot be changed. Make a new one.")

    def __call__(self, X: ArrayLike) -> Array:
        u = as_points(X, len(self.origin), self._features) - self.origin
        if np.isinf(self.constant):
            return np.full(len(u), self.constant)
        # With u = r·v, a far point overflows to ±∞ and never to ∞ − ∞.
        r = np.ldexp(0.5, np.frexp(abs(u).max(axis=1))[1])
        v = u / r[:, None]
        with np.errstate(over="ignore"):
            return r * (r * ((v @ self.quadratic) * v).sum(1) + v @ self.linear) + self.constant

    @cached_property
    def _standard(self) -> StandardForm:
        return StandardForm(self.quadratic, self.linear, self.constant, self._rounding)

    @cached_property
    def kind(self) -> str:
        """The name of the surface.

        In 2-D: line, circle, ellipse, parabola, hyperbola, parallel lines, crossing lines, double
        line or point. In 1-D: point, two points or double point. In 3-D and above: plane, sphere,
        ellipsoid, hyperboloid and so on. It is "empty" if the function is never 0, and
        "identical" if it always is.

        >>> Quadric([[1, 0], [0, -1]], [0, 0], 0).kind
        'crossing lines'
        """
        if np.isinf(self.constant):
            return "empty"
        return kind_of(self._standard, self.quadratic)

    @property
    def label(self) -> str:
        """The `kind` in the reader's language, to show and not to compare.

        >>> Quadric([[1, 0], [0, 1]], [0, 0], -1).label
        'circle'
        """
        return _(self.kind)

    @property
    def roots(self) -> Array:
        """In 1-D, the points at which the function is 0, in increasing order.

        >>> Quadric(1, 0, -4).roots
        array([-2.,  2.])
        """
        if len(self.origin) != 1:
            raise ValueError("Only a 1-D boundary has roots. Use model.marginal to pick a feature.")
        a, b, c = self.quadratic[0, 0], self.linear[0], self.constant
        if self.kind == "two points":
            return self.origin + np.sort(quadratic_roots(a, b, c))
        if self.kind == "double point":
            return self.origin - b / (2 * a)
        if self.kind == "point":
            return self.origin - c / b
        return np.empty(0)

    @property
    def coefficients(self) -> tuple[Array, Array, float]:
        """(A, b, c) such that the function is xᵀAx + bᵀx + c.

        >>> Quadric(1, 0, 0, origin=3).coefficients
        (array([[1.]]), array([-6.]), 9.0)
        """
        return self._about(np.zeros_like(self.origin))

    def _about(self, point: Array) -> tuple[Array, Array, float]:
        A, b, step = self.quadratic, self.linear, point - self.origin
        return A, b + 2 * A @ step, float(self.constant + step @ (b + A @ step))

    def _terms(self) -> tuple[Array, Array, float, Array]:
        """(A, b, c, point) to print: about 0 unless that is far off, and free of rounding noise."""
        if np.isinf(self.constant):
            return 0 * self.quadratic, 0 * self.linear, self.constant, 0 * self.origin
        point = self._rounding.point_to_write_about(self.origin)
        terms = self._rounding.without_noise(*self._about(point), self.linear, point - self.origin)
        return *terms, point

    def __str__(self) -> str:
        return equation.write(*self._terms(), latex=False)

    def __repr__(self) -> str:
        return f"<Quadric, {self.kind}: {self}>"

    def _repr_latex_(self) -> str:
        return rf"${equation.write(*self._terms(), latex=True)} \qquad \text{{({self.label})}}$"
