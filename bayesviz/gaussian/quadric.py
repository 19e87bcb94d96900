"""The surface on which two discriminants are equal."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..language import N_, _
from ._numerics import equation
from ._numerics.inputs import Array, as_numbers, as_points, frozen
from .elementary import quadratic_roots

EPSILON = float(np.finfo(float).eps)
KINDS = (
    *(N_("empty"), N_("identical"), N_("point"), N_("two points"), N_("double point")),
    *(N_("line"), N_("parallel lines"), N_("crossing lines"), N_("double line")),
    *(N_("circle"), N_("ellipse"), N_("parabola"), N_("hyperbola")),
    *(N_("plane"), N_("parallel planes"), N_("crossing planes"), N_("double plane")),
    *(N_("sphere"), N_("ellipsoid"), N_("hyperboloid"), N_("cone")),
    *(N_("elliptic paraboloid"), N_("hyperbolic paraboloid")),
    *(N_("elliptic cylinder"), N_("hyperbolic cylinder"), N_("parabolic cylinder")),
    *(N_("hyperplane"), N_("parallel hyperplanes"), N_("crossing hyperplanes")),
    *(N_("double hyperplane"), N_("subspace")),
)


@dataclass(frozen=True)
class Rounding:
    """How much of a quadric may be rounding error, in units where `metric` is the identity."""

    metric: Array
    level: float  # in any coefficient
    shift: float = 0.0  # in the position of a mean, which grows with its distance from 0
    size: float = 1.0  # of an ordinary value of the function: 1 for a log-odds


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
            _rounding=_rounding or _rounding_of(A, b, float(constant)),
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
    def _axes(self) -> tuple[Array, Array]:
        """(a, b) such that, along its own axes, the function is Σ (aₖzₖ² + bₖzₖ) + constant.

        Each a and b that rounding could explain is exactly 0.
        """
        metric, level, shift, size = vars(self._rounding).values()
        units = 1 / np.sqrt(metric.diagonal())
        whiten = np.linalg.inv(np.linalg.cholesky(metric * units * units[:, None])) * units
        a, turn = np.linalg.eigh(whiten @ self.quadratic @ whiten.T)
        b = whiten @ self.linear @ turn
        a[abs(a) <= level * size] = 0
        b[abs(b) <= level * (size + abs(b).max()) + shift] = 0
        return a, b

    @cached_property
    def _height(self) -> float:
        """The constant that is left once the squares are completed; 0 if that is rounding."""
        (a, b), c = self._axes, self.constant
        centre = -b[a != 0] / (2 * a[a != 0])
        height = c + b[a != 0] @ centre / 2
        _metric, level, shift, size = vars(self._rounding).values()
        doubt = level * (abs(c) + size * (1 + centre @ centre))
        doubt += shift * (abs(centre).sum() + abs(b).sum())
        return float(height) if abs(height) > doubt else 0.0

    @cached_property
    def _sign(self) -> int:
        """1 if the function is never negative, −1 if it is never positive, and otherwise 0."""
        a, b = self._axes
        if b[a == 0].any() or a.min() < 0 < a.max():
            return 0
        return int(np.sign(a.sum() + self._height)) if a.sum() * self._height >= 0 else 0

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
        a, b = self._axes
        d, rank = len(a), int(np.count_nonzero(a))
        one_sign = not a.min() < 0 < a.max()
        flat = {1: "point", 2: "line", 3: "plane"}.get(d, "hyperplane")
        if b[a == 0].any():  # a direction in which the function is linear
            if rank < 2:
                return flat if rank == 0 else "parabola" if d == 2 else "parabolic cylinder"
            return "elliptic paraboloid" if one_sign else "hyperbolic paraboloid"
        if rank == 0:
            return "empty" if self._height else "identical"
        if one_sign and self._height * a.sum() > 0:
            return "empty"
        if self._height == 0:
            if not one_sign:
                return f"crossing {flat}s" if rank == 2 else "cone"
            if rank == 1:
                return f"double {flat}"
            return {0: "point", 1: "line", 2: "plane"}.get(d - rank, "subspace")
        if rank == 1:
            return "two points" if d == 1 else f"parallel {flat}s"
        if rank < d:
            return "elliptic cylinder" if one_sign else "hyperbolic cylinder"
        if not one_sign:
            return "hyperbola" if d == 2 else "hyperboloid"
        A = self.quadratic
        if abs(A - A[0, 0] * np.eye(d)).max() <= 1e-9 * abs(A[0, 0]):
            return "circle" if d == 2 else "sphere"
        return "ellipse" if d == 2 else "ellipsoid"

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
        if self.kind in ("point", "double point"):
            return self.origin + (-c / b if self.kind == "point" else -b / (2 * a))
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
        metric, level, shift, size = vars(self._rounding).values()
        per_unit = np.sqrt(metric.diagonal())
        # Far from 0, four digits of each expanded coefficient would no longer place the surface.
        grid = 10 ** np.floor(-np.log10(per_unit))
        far = (abs(self.origin) * per_unit).max() > 100
        point = far * np.round(self.origin / grid) * grid
        A, b, c = self._about(point)
        reach = 1 + abs(point - self.origin) @ per_unit + abs(self.linear / per_unit).max() / size
        level *= size
        A = np.where(abs(A) > level * per_unit * per_unit[:, None], A, 0)
        b = np.where(abs(b) > (level * reach + shift) * per_unit, b, 0)
        return A, b, c if abs(c) > (level * reach + shift) * reach else 0.0, point

    def __str__(self) -> str:
        return equation.write(*self._terms(), latex=False)

    def __repr__(self) -> str:
        return f"<Quadric, {self.kind}: {self}>"

    def _repr_latex_(self) -> str:
        return rf"${equation.write(*self._terms(), latex=True)} \qquad \text{{({self.label})}}$"


def _rounding_of(A: Array, b: Array, c: float) -> Rounding:
    """For a quadric typed by hand, take each axis's unit from the coefficients themselves."""
    size = abs(c) if 0 < abs(c) < np.inf else max(abs(A).max(), abs(b).max()) or 1.0
    weights = np.where(A.diagonal() != 0, abs(A.diagonal()) / size, (b / size) ** 2)
    return Rounding(np.diag(np.where(weights > 0, weights, 1.0)), 64 * EPSILON, size=size)
