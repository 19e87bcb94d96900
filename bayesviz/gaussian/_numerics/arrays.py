"""The types of arrays, and a little arithmetic on them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Indices = NDArray[np.intp]


def frozen(array: Array) -> Array:
    array.flags.writeable = False
    return array


def matvec(A: Array, v: Array) -> Array:
    """Av, for stacks of matrices and of vectors. numpy has this from 2.2, which Colab lacks.

    >>> matvec(np.array([[1, 2], [3, 4]]), np.array([[1, 0], [1, 1]]))
    array([[1, 3],
           [3, 7]])
    """
    return (A @ v[..., None])[..., 0]


def quadratic_roots(a: Any, b: Any, c: Any) -> tuple[Array, Array]:
    """Where at² + bt + c rises through 0 and where it falls: NaN if nowhere, ±∞ if a is 0.

    >>> np.array(quadratic_roots(1, 0, -4))
    array([ 2., -2.])
    """
    with np.errstate(all="ignore"):
        discriminant = b * b - 4 * a * c
        root = np.sqrt(np.where(discriminant > 0, discriminant, np.nan))
        q = -(b + np.where(b < 0, -root, root)) / 2  # nothing cancels
        return np.where(b < 0, q / a, c / q), np.where(b < 0, c / q, q / a)
