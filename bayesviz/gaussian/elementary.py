"""Φ on numpy alone, so that a figure can run where scipy cannot."""

import math
from typing import Any

import numpy as np

from ._numerics.arrays import Array


def Phi(z: Any) -> Array:
    """The standard normal distribution function, with all its digits in the lower tail.

    Φ(z) = erfc(−z/√2) / 2.

    >>> Phi([0, 1.96]).round(3)
    array([0.5  , 0.975])
    """
    scaled = np.asarray(z, dtype=float) * -math.sqrt(0.5)
    values = np.fromiter(map(math.erfc, scaled.ravel().tolist()), float, scaled.size)
    return values.reshape(scaled.shape) / 2
