"""The exact probability that a quadratic function of a normal point exceeds a threshold.

In the right coordinates the function is Q = Σ (aₖyₖ² + bₖyₖ) + c with independent yₖ ~ N(mₖ, 1).
Its moment generating function M(s) = E[exp(sQ)] is known, and along any path that runs upward
through the complex plane just right of 0,

    P(Q > 0) = (1/2πi) ∫ M(s)/s ds.

Through the saddle point of M(s)/s the integrand hardly oscillates, so even a probability of
10⁻³⁰⁰ keeps its relative precision.
"""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

from .inputs import Array
from .quadric import Quadric

STEP = 1 / 20  # of the trapezoid rule, whose error falls like exp(−2.4/STEP)
BEND = 0.4  # the path's lean from the vertical, which damps what oscillation there is
NEGLIGIBLE = -40.0  # the log of a share of the integral that no float can hold
ZOOM = np.linspace(0, 1, 49)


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
        return s * constant + (s * rest / u - np.log(u) / 2).sum(axis=0)


def sides(form: Form, threshold: float = 0.0) -> tuple[float, float]:
    """P(Q < threshold) and P(Q ≥ threshold), each to full relative precision."""
    a, b, m, c = form = form._replace(c=form.c - threshold)
    mean = c + (a * (1 + m * m) + b * m).sum()
    deviation = np.sqrt((2 * a * a + (b + 2 * a * m) ** 2).sum())
    if deviation == 0 or np.isinf(c):
        return float(c < 0), float(c >= 0)
    if not a.any():
        return float(ndtr(-mean / deviation)), float(ndtr(mean / deviation))
    # Integrate the side that does not hold the mean: the other is never small.
    tail = _upper_tail(form.times((-1 if mean > 0 else 1) / deviation))
    return (tail, 1 - tail) if mean > 0 else (1 - tail, tail)


def _upper_tail(form: Form) -> float:
    a, b, m, _ = form
    saddle, log_peak = _saddle(form)
    if log_peak < -750 or saddle > 1e60:  # too small for a float, or Q is never positive
        return 0.0
    u = 1 - 2 * a * saddle
    curvature = 1 / saddle**2 + (2 * (a / u) ** 2 + ((b + 2 * a * m) / u) ** 2 / u).sum()
    width = curvature**-0.5

    # The integrand dies away on one side or the other. Follow both until it has.
    for length in (6, 24, 96):
        t = np.arange(0, length, STEP)
        paths = []
        for bend in (BEND, -BEND):
            s = saddle + width * (1j * np.sinh(t) + bend * (np.cosh(t) - 1))
            ds = width * (1j * np.cosh(t) + bend * np.sinh(t))
            logs = form.log_mgf(s) - log_peak + np.log(ds / s)
            sizes = logs.real - logs[0].real
            end = (sizes < NEGLIGIBLE).argmax()
            if end:
                paths.append((sizes[:end].max(), end, logs[:end]))
        if paths and (best := min(paths, key=lambda path: path[:2]))[0] < 3:
            heights = np.exp(best[2]).imag  # the lower half of the path mirrors the upper
            return float(np.exp(log_peak) * (heights.sum() - heights[0] / 2) * STEP / np.pi)
    raise ArithmeticError("The error integral did not converge. Please report these parameters.")


def _saddle(form: Form) -> tuple[float, float]:
    """The s > 0 at which M(s)/s is least, found by zooming in on a grid, and ln M(s) there."""
    pole = 2 * max(form.a.max(), 0)  # M(s) is finite for s < 1/pole
    low, high = -3.0, min(150.0, 30 - np.log(pole)) if pole else 150.0
    for _ in range(3):
        v = low + (high - low) * ZOOM
        s = 1 / (np.exp(-v) + pole)
        logs = form.log_mgf(s)
        k = int((logs - np.log(s)).argmin())
        low, high = v[max(k - 1, 0)], v[min(k + 1, len(v) - 1)]
    return s[k], logs[k]
