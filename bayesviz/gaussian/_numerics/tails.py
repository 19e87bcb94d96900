"""The exact probability that a quadratic function of a normal point exceeds a threshold.

In the right coordinates the function is Q = Σ (aₖyₖ² + bₖyₖ) + c with independent yₖ ~ N(mₖ, 1).
Its moment generating function M(s) = E[exp(sQ)] is known, and along any path that runs upward
through the complex plane just right of 0,

    P(Q > 0) = (1/2πi) ∫ M(s)/s ds.

Through the saddle point of M(s)/s the integrand hardly oscillates, so even a probability of
10⁻³⁰⁰ keeps its relative precision.
"""

from functools import cache
from itertools import product
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ..elementary import Phi
from ..quadric import Quadric
from .arrays import Array, quadratic_roots

RULES = [(8, 1 / 20), (40, 1 / 20), (96, 1 / 80)]  # lengths and steps to try, cheapest first
BEND = 0.4  # the path's lean from the vertical, which damps what oscillation there is
ZOOM = np.linspace(0, 1, 65)
UNDERFLOW = -750  # the logarithm of a probability that is too small for a float
NO_SADDLE = 1e60  # the search runs off beyond this if Q is never positive
NEGLIGIBLE = 1e-15  # the sum stops at a term this much smaller than the first
AGREEMENT = 1e-9  # between the sums at one step and at twice that step


class Form(NamedTuple):
    """The random variable Σ (aₖyₖ² + bₖyₖ) + c, with independent yₖ ~ N(mₖ, 1)."""

    a: Array
    b: Array
    m: Array
    c: float

    @classmethod
    def of(cls, quadric: Quadric, mean: Array, factor: Array, whitener: Array) -> Self:
        """The value of `quadric` at a point drawn from N(mean, LLᵀ), given L and L⁻¹."""
        a, turn = np.linalg.eigh(factor.T @ quadric.quadratic @ factor)
        m = whitener @ (mean - quadric.origin) @ turn
        return cls(a, quadric.linear @ factor @ turn, m, quadric.constant)

    def times(self, scale: float) -> "Form":
        return Form(scale * self.a, scale * self.b, self.m, scale * self.c)

    def minus(self, other: "Form") -> "Form":
        """The difference from an independent variable."""
        a, b, m = np.hstack([self[:3], other.times(-1)[:3]])
        return Form(a, b, m, self.c - other.c)

    def log_mgf(self, s: NDArray[Any]) -> NDArray[Any]:
        """ln M(s), for a row of real or complex s."""
        a, b, m = self.a[:, None], self.b[:, None], self.m[:, None]
        u = 1 - 2 * a * s
        # Once |as| is large, complete that square first. Otherwise huge terms would cancel.
        squared = abs(a * s) > 1
        centre = -b / (2 * np.where(abs(a) > 1e-100, a, 1))
        constant = self.c + np.where(squared, b * centre / 2, 0).sum(axis=0)
        rest = np.where(squared, a * (m - centre) ** 2, (a * m + b) * m + s * b * b / 2)
        log_u = np.log(abs(u)) + 1j * np.angle(u) if np.iscomplexobj(u) else np.log(u)  # is quicker
        return s * constant + (s * rest / u - log_u / 2).sum(axis=0)


def sides(form: Form, threshold: float = 0.0) -> tuple[float, float]:
    """P(Q < threshold) and P(Q ≥ threshold), each to full relative precision."""
    a, b, m, c = form = form._replace(c=form.c - threshold)
    mean = c + (a * (1 + m * m) + b * m).sum()
    deviation = np.sqrt((2 * a * a + (b + 2 * a * m) ** 2).sum())
    if deviation == 0 or np.isinf(c):
        return float(c < 0), float(c >= 0)
    if not a.any():
        return float(Phi(-mean / deviation)), float(Phi(mean / deviation))
    if len(a) == 1:
        return _sides_of_parabola(a[0], b[0], m[0], c)
    # Integrate the side that does not hold the mean: the other is never small.
    tail = _upper_tail(form.times((-1 if mean > 0 else 1) / deviation))
    return (tail, 1 - tail) if mean > 0 else (1 - tail, tail)


def _sides_of_parabola(a: float, b: float, m: float, c: float) -> tuple[float, float]:
    """In 1-D, Q has one sign between its roots and the other outside them."""
    between, outside = 0.0, 1.0
    if b * b > 4 * a * c:
        low, high = np.sort(quadratic_roots(a, b, c)) - m
        if low > 0:  # mirror into the lower tail, where Φ keeps its digits
            low, high = -high, -low
        between, outside = float(Phi(high) - Phi(low)), float(Phi(low) + Phi(-high))
    return (between, outside) if a > 0 else (outside, between)


def _upper_tail(form: Form) -> float:
    a, b, m, c = form
    saddle, log_peak = _saddle(form)
    if log_peak < UNDERFLOW or saddle > NO_SADDLE:
        return 0.0
    u = 1 - 2 * a * saddle
    curvature = 1 / saddle**2 + (2 * (a / u) ** 2 + ((b + 2 * a * m) / u) ** 2 / u).sum()
    width = curvature**-0.5

    # The integrand dies away on one side, most often the one on which exp(s·height) does. If it
    # still oscillates too fast for the step, every other point alone gives a different sum.
    curved = abs(a) * width > 1e-3
    height = c + (a * m * m + b * m)[~curved].sum() - (b[curved] ** 2 / (4 * a[curved])).sum()
    lean = -BEND if height > 0 else BEND
    for (length, step), bend in product(RULES, (lean, -lean)):
        path, steps = _path(length, step, bend)
        s = saddle + width * path
        with np.errstate(over="ignore", invalid="ignore"):  # on the wrong side it may blow up
            terms = np.exp(form.log_mgf(s) - log_peak) / s * steps
            terms = terms[: (abs(terms) < NEGLIGIBLE * abs(terms[0])).argmax()].imag
            area = terms.sum()
            if abs(2 * terms[::2].sum() - area) < AGREEMENT * area:
                return float(np.exp(log_peak) * width * area / np.pi)
    raise ArithmeticError("The error integral did not converge. Please report these parameters.")


@cache
def _path(length: float, step: float, bend: float) -> tuple[NDArray[Any], NDArray[Any]]:
    """Points and trapezoid weights on the upper half of a hyperbola. The lower half mirrors it."""
    t = np.arange(0, length, step)
    weights = np.where(t == 0, step / 2, step)
    points = 1j * np.sinh(t) + bend * (np.cosh(t) - 1)
    velocities = 1j * np.cosh(t) + bend * np.sinh(t)
    return points, velocities * weights


def _saddle(form: Form) -> tuple[float, float]:
    """The s > 0 at which M(s)/s is least, found by zooming in on a grid, and ln M(s) there."""
    pole = 2 * max(form.a.max(), 0)  # M(s) is finite for s < 1/pole
    low, high = -2.0, np.arcsinh(min(150, 30 - np.log(pole)) if pole else 150)
    while True:
        v = low + (high - low) * ZOOM
        s = 1 / (np.exp(-np.sinh(v)) + pole)  # finest near 1, where the saddle usually is
        logs = form.log_mgf(s)
        heights = logs - np.log(s)
        k = int(heights.argmin())
        before, after = max(k - 1, 0), min(k + 1, len(v) - 1)
        low, high = v[before], v[after]
        if heights[before] + heights[after] - 2 * heights[k] < 0.2 or high - low < 1e-4:
            return s[k], logs[k]
