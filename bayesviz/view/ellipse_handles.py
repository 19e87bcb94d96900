"""The handles that stretch and turn a class's ellipse."""

import numpy as np
from numpy.typing import NDArray

from .edits import correlation
from .marks import ASPECT, Window

RADIUS = 2  # they sit on the outer ellipse, well clear of the mean


def _screen_units(window: Window) -> NDArray:
    """Data units in one picture height. Axes are perpendicular as the reader sees them."""
    return window.size / (ASPECT, 1)


def half_axes(covariance: NDArray, window: Window, previous: NDArray | None) -> NDArray:
    """The ellipse's two half-axes as rows, ordered and signed to stay near the previous ones."""
    units = _screen_units(window)
    seen = covariance / units / units[:, None]
    variances, vectors = np.linalg.eigh(seen)
    before = np.eye(2) if previous is None else previous / units
    before = before / np.linalg.norm(before, axis=1, keepdims=True)
    if np.ptp(variances) < 1e-6 * variances[1]:  # a circle has no axes of its own
        vectors = np.array([before[0], [-before[0, 1], before[0, 0]]]).T
    axes = (vectors * np.sqrt(abs(variances))).T
    if abs(before[0] @ vectors[:, 0]) < abs(before[0] @ vectors[:, 1]):
        axes = axes[::-1]
    return axes * np.copysign(1, (axes * before).sum(axis=1, keepdims=True)) * units


def pulled(axes: NDArray, which: int, reach: NDArray, window: Window) -> NDArray:
    """The half-axes once one handle is at `reach` from the mean. The other turns with it."""
    units = _screen_units(window)
    old, moved = axes / units, reach / RADIUS / units
    if not moved.any():
        return axes
    turned = np.array([-moved[1], moved[0]]) / np.hypot(*moved) * np.hypot(*old[1 - which])
    other = turned * np.sign(np.linalg.det(old[[which, 1 - which]]))
    return np.array([moved, other])[[which, 1 - which]] * units


def spread_of(axes: NDArray) -> tuple[NDArray, float]:
    """The standard deviations and the correlation of the ellipse with these half-axes."""
    covariance = axes.T @ axes
    return np.sqrt(covariance.diagonal()), correlation(covariance)
