"""The functions that formulas are written with. Given numpy's arrays, they return numbers."""

from typing import Any

import numpy as np
import sympy as sp

from ..gaussian import elementary
from ..language import _
from ._evaluate import arrays
from ._evaluate.arrays import on_arrays
from ._evaluate.integrals import logarithm, standard_normal_cdf
from ._formula.shapes import stretched
from ._formula.tree import kind_in_words
from .errors import FormulaError
from .symbols import I, define, pi
from .term import Term, as_term


def _expect(kind: str, function: str, formula: Any) -> Term:
    term = as_term(formula)
    if term.kind != kind:
        message = _("{function} takes a {0}, but {formula} is a {1}.")
        kinds = map(kind_in_words, (kind, term.kind))
        raise FormulaError(message.format(*kinds, function=function, formula=term))
    return term


def _call(name: str, function: Any, *formulas: Any) -> Term:
    parts = tuple(_expect("scalar", name, formula) for formula in formulas)
    return Term("call", parts, label=name, data=function)


def group(formula: Any) -> Term:
    """Square brackets, where you want them and the order of operations doesn't need them.

    >>> from bayesviz.symbolic import d
    >>> 1 + group(d + 2)
    1 + [d + 2]
    """
    term = as_term(formula)
    return Term("group", (term,), term.kind)


@on_arrays(np.log)
def ln(formula: Any) -> Term:
    r"""The natural logarithm.

    >>> ln(2 * pi)
    \ln(2 \pi)
    """
    return _call("ln", logarithm, formula)


@on_arrays(np.exp)
def exp(formula: Any) -> Term:
    r"""The exponential.

    >>> from bayesviz.symbolic import d
    >>> exp(-d)
    \exp(-d)
    """
    return _call("exp", sp.exp, formula)


@on_arrays(np.sqrt)
def sqrt(formula: Any) -> Term:
    r"""The square root of a scalar. For a matrix, write `Sigma**(1/2)`.

    >>> sqrt(2 * pi)
    \sqrt{2 \pi}
    """
    return _call("sqrt", sp.sqrt, formula)


@on_arrays(elementary.Phi)
def Phi(formula: Any) -> Term:
    """The standard normal distribution function.

    >>> Phi(0).explicit()
    1/2
    """
    return _call("Phi", standard_normal_cdf, formula)


@on_arrays(arrays.gamma)
def Gamma(formula: Any) -> Term:
    """The gamma function: Γ(n) = (n − 1)!.

    >>> Gamma(5).explicit()
    24
    """
    return _call("Gamma", sp.gamma, formula)


@on_arrays(arrays.beta)
def Beta(a: Any, b: Any) -> Term:
    """The beta function: B(a, b) = Γ(a) Γ(b) / Γ(a + b).

    >>> Beta(1, 3).explicit()
    1/3
    """
    return _call("Beta", sp.beta, a, b)


@on_arrays(arrays.sigmoid)
def sigmoid(formula: Any) -> Term:
    """The logistic function, shown as σ(·).

    >>> sigmoid(0).explicit()
    1/2
    """
    term = _expect("scalar", "sigmoid", formula)
    return define("sigma", 1 / (1 + exp(-term)), of=term)


@on_arrays(arrays.minimum)
def minimum(*formulas: Any) -> Term:
    """The least of some scalars.

    >>> minimum(2, 3).explicit()
    2
    """
    return _call("min", sp.Min, *formulas)


@on_arrays(arrays.maximum)
def maximum(*formulas: Any) -> Term:
    """The greatest of some scalars.

    >>> maximum(2, 3).explicit()
    3
    """
    return _call("max", sp.Max, *formulas)


def delta(j: Any, k: Any) -> Term:
    """Kronecker's delta: 1 where two indices are equal, and 0 elsewhere.

    >>> delta(1, 2).explicit()
    0
    """
    return _call("delta", sp.KroneckerDelta, j, k)


@on_arrays(np.linalg.det)
def det(formula: Any) -> Term:
    """The determinant, shown as |Σ|.

    >>> from bayesviz.symbolic import I
    >>> det(2 * I).explicit(d=3)
    8
    """
    return Term("det", (_expect("matrix", "det", formula),))


@on_arrays(np.trace)
def trace(formula: Any) -> Term:
    """The trace of a matrix. A scalar is its own trace.

    >>> from bayesviz.symbolic import I
    >>> trace(I).explicit(d=3)
    3
    """
    term = as_term(formula)
    return Term("trace", (term if term.kind == "scalar" else _expect("matrix", "trace", term),))


@on_arrays(np.linalg.norm)
def norm(formula: Any) -> Term:
    """The Euclidean length of a vector.

    >>> norm([3, 4]).explicit()
    5
    """
    return Term("norm", (_expect("vector", "norm", formula),))


@on_arrays(arrays.diag)
def diag(formula: Any) -> Term:
    """The diagonal matrix that holds a vector, or that keeps only a matrix's diagonal.

    >>> det(diag([[2, 1], [1, 3]])).explicit()
    6
    """
    term = as_term(formula)
    term = term if term.kind == "matrix" else _expect("vector", "diag", term)
    return Term("diag", (term,), "matrix")


@on_arrays(np.linalg.cholesky)
def cholesky(formula: Any, name: str = "L") -> Term:
    """The lower triangular L with L Lᵀ = Σ.

    >>> cholesky([[4, 2], [2, 2]]).explicit().tolist()
    [[2, 0], [1, 1]]
    """
    return Term("cholesky", (_expect("matrix", "cholesky", formula),), "matrix", name)


@on_arrays(arrays.eigen)
def eigen(formula: Any, names: str = "U Lambda") -> tuple[Term, Term]:
    """Orthogonal U and diagonal Λ with Σ = U Λ Uᵀ, the largest eigenvalue first.

    >>> U, Lambda = eigen([[2, 1], [1, 2]])
    >>> Lambda[1, 1].function()()
    3.0
    """
    parts, (vectors, values) = (_expect("matrix", "eigen", formula),), names.split()
    return Term("eigen", parts, "matrix", vectors, 1), Term("eigen", parts, "matrix", values, 0)


@on_arrays(arrays.normal)
def normal(x: Any, mean: Any, variance: Any) -> Term:
    """The normal density N(x; μ, σ²) of a scalar, or N(x; μ, Σ) of a vector.

    >>> normal(0, 0, 1).explicit()
    sqrt(2)/(2*sqrt(pi))
    """
    x, mean, variance = as_term(x), as_term(mean), as_term(variance)
    if x.kind == "scalar":
        density = exp(-((x - mean) ** 2) / (2 * variance)) / sqrt(2 * pi * variance)
    else:
        unit, variance = (stretched(m, (x.extent[0], x.extent[0])) for m in (I, variance))
        distance = (x - mean).T * variance**-1 * (x - mean)
        d = define("d", trace(unit))  # not the symbol, which a formula may use for something else
        density = exp(-distance / 2) / ((2 * pi) ** (d / 2) * sqrt(det(variance)))
    return define(r"\mathcal{N}", density, of=(x, mean, variance))
