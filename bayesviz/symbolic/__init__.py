"""Derivations that read like a textbook's and are checked by sympy.

>>> x, mu = vector("x mu")
>>> Sigma = covariance("Sigma")
>>> log_density = ln(normal(x, mu, Sigma))
>>> derive(diff(log_density, mu), (Sigma**-1 * (x - mu), "differentiate")).function(x, mu, Sigma)(
...     [3, 1], [1, 0], [[2, 0], [0, 4]]
... )
array([1.  , 0.25])

The constants are `d`, the number of features; `I`, the d × d identity; `pi`; and `oo`, infinity.

>>> trace(I).explicit(d=3), (d * pi).explicit(d=2), exp(-oo).explicit()
(3, 2*pi, 0)
"""

from .calculus import Product, Sum, diff, expectation, integral
from .derivation import StepError, at_most, derive, equation, greater, show
from .fisher import information, score
from .notation import (
    Phi,
    cholesky,
    delta,
    det,
    diag,
    eigen,
    exp,
    group,
    ln,
    maximum,
    minimum,
    norm,
    normal,
    sqrt,
    trace,
)
from .symbols import I, covariance, d, define, index, matrix, oo, pi, scalar, size, vector

__all__ = [
    "I",
    "Phi",
    "Product",
    "StepError",
    "Sum",
    "at_most",
    "cholesky",
    "covariance",
    "d",
    "define",
    "delta",
    "derive",
    "det",
    "diag",
    "diff",
    "eigen",
    "equation",
    "exp",
    "expectation",
    "greater",
    "group",
    "index",
    "information",
    "integral",
    "ln",
    "matrix",
    "maximum",
    "minimum",
    "norm",
    "normal",
    "oo",
    "pi",
    "scalar",
    "score",
    "show",
    "size",
    "sqrt",
    "trace",
    "vector",
]
