"""Adaptive Gauss quadrature of a whole matrix of integrands, over many pieces at once.

scipy's `quad_vec` calls the integrand once for each point, which is far too slow for a slider.
"""

from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.polynomial.legendre import leggauss

from .arrays import Array

MOST_HALVINGS = 40
MOST_PANELS, MORE_FOR_EACH_BREAK = 200, 4  # that may still be rough after a halving

gauss_rule = cache(leggauss)


def integrate(
    f: Callable[[Array], Array], breaks: Array, n: int, tolerance: float | None, batch: int
) -> Array:
    """∫ f dx over `breaks`, for an f that is smooth between them but for square roots at them.

    Each panel has n points, and is halved until that changes it by less than `tolerance` times
    the total, if one is given. f takes about `batch` values of x and returns a matrix for each.
    """
    nodes, weights = gauss_rule(n)

    def gauss(panels: Array) -> Array:
        # A panel is the part from t to t + dt of a piece x = left + width·sin²(πt/2). That
        # substitution makes a square root at either end smooth.
        left, width, t, dt = panels.T[:, :, None]
        angle = np.pi / 2 * (t + dt * (nodes + 1) / 2)
        x, dx = left + width * np.sin(angle) ** 2, np.pi / 4 * width * np.sin(2 * angle) * dt
        values = f(x.ravel())
        return np.einsum("pn,pnij->pij", weights * dx, values.reshape(*x.shape, *values.shape[1:]))

    def areas(panels: Array) -> Array:
        size = batch // n + 1
        return np.concatenate([gauss(panels[k : k + size]) for k in range(0, len(panels), size)])

    width = np.diff(breaks)
    panels = np.column_stack([breaks[:-1], width, 0 * width, 0 * width + 1])
    coarse = areas(panels)
    if tolerance is None:
        return coarse.sum(axis=0)
    total = np.zeros_like(coarse[0])
    for _ in range(MOST_HALVINGS):
        halves = np.repeat(panels, 2, axis=0)
        halves[:, 3] /= 2
        halves[1::2, 2] += halves[1::2, 3]
        parts = areas(halves)
        fine = parts[::2] + parts[1::2]
        allowed = tolerance * (total + fine.sum(axis=0)) + 1e-300
        rough = (abs(fine - coarse) > allowed).any(axis=(1, 2))
        total += fine[~rough].sum(axis=0)
        panels, coarse = halves[rough.repeat(2)], parts[rough.repeat(2)]
        # If the rough panels only multiply, what is left is rounding noise in f itself.
        if not 0 < len(panels) < MOST_PANELS + MORE_FOR_EACH_BREAK * len(breaks):
            break
    return total + coarse.sum(axis=0)
