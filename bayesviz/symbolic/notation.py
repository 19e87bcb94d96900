"""The functions that formulas are written with. Given numpy's arrays, they return numbers."""

import numpy as np

from ..gaussian import elementary
from ._evaluate import numerically
from ._evaluate.numerically import on_arrays
from ._formula import functions
from ._formula.algebra import FormulaLike
from ._formula.functions import call, expect
from ._formula.shapes import stretched
from .symbols import I, define, pi
from .term import Term, as_term


def group(formula: FormulaLike) -> Term:
    """Square brackets, where you want them and the order of operations doesn't need them.

    >>> from bayesviz.symbolic import d
    >>> 1 + group(d + 2)
    1 + [d + 2]
    """
    term = as_term(formula)
    return Term("group", (term,), term.kind)


@on_arrays(np.log)
def ln(formula: FormulaLike) -> Term:
    r"""The natural logarithm.

    >>> ln(2 * pi)
    \ln(2 \pi)
    """
    return call("ln", as_term(formula))


@on_arrays(np.exp)
def exp(formula: FormulaLike) -> Term:
    r"""The exponential.

    >>> from bayesviz.symbolic import d
    >>> exp(-d)
    \exp(-d)
    """
    return call("exp", as_term(formula))


@on_arrays(np.sqrt)
def sqrt(formula: FormulaLike) -> Term:
    r"""The square root of a scalar. For a matrix, write `Sigma**(1/2)`.

    >>> sqrt(2 * pi)
    \sqrt{2 \pi}
    """
    return call("sqrt", as_term(formula))


@on_arrays(elementary.Phi)
def Phi(formula: FormulaLike) -> Term:
    """The standard normal distribution function.

    >>> Phi(0).explicit()
    1/2
    """
    return call("Phi", as_term(formula))


@on_arrays(numerically.gamma)
def Gamma(formula: FormulaLike) -> Term:
    """The gamma function: Γ(n) = (n − 1)!.

    >>> Gamma(5).explicit()
    24
    """
    return call("Gamma", as_term(formula))


@on_arrays(numerically.beta)
def Beta(a: FormulaLike, b: FormulaLike) -> Term:
    """The beta function: B(a, b) = Γ(a) Γ(b) / Γ(a + b).

    >>> Beta(1, 3).explicit()
    1/3
    """
    return call("Beta", as_term(a), as_term(b))


@on_arrays(numerically.sigmoid)
def sigmoid(formula: FormulaLike) -> Term:
    """The logistic function, shown as σ(·).

    >>> sigmoid(0).explicit()
    1/2
    """
    term = expect("scalar", "sigmoid", as_term(formula))
    return define("sigma", 1 / (1 + exp(-term)), of=term)


@on_arrays(numerically.minimum)
def minimum(*formulas: FormulaLike) -> Term:
    """The least of some scalars.

    >>> minimum(2, 3).explicit()
    2
    """
    return call("min", *map(as_term, formulas))


@on_arrays(numerically.maximum)
def maximum(*formulas: FormulaLike) -> Term:
    """The greatest of some scalars.

    >>> maximum(2, 3).explicit()
    3
    """
    return call("max", *map(as_term, formulas))


def delta(j: FormulaLike, k: FormulaLike) -> Term:
    """Kronecker's delta: 1 where two indices are equal, and 0 elsewhere.

    >>> delta(1, 2).explicit()
    0
    """
    return call("delta", as_term(j), as_term(k))


@on_arrays(np.linalg.det)
def det(formula: FormulaLike) -> Term:
    """The determinant, shown as |Σ|.

    >>> from bayesviz.symbolic import I
    >>> det(2 * I).explicit(d=3)
    8
    """
    return functions.det(as_term(formula))


@on_arrays(np.trace)
def trace(formula: FormulaLike) -> Term:
    """The trace of a matrix. A scalar is its own trace.

    >>> from bayesviz.symbolic import I
    >>> trace(I).explicit(d=3)
    3
    """
    return functions.trace(as_term(formula))


@on_arrays(np.linalg.norm)
def norm(formula: FormulaLike) -> Term:
    """The Euclidean length of a vector.

    >>> norm([3, 4]).explicit()
    5
    """
    return functions.norm(as_term(formula))


@on_arrays(numerically.diag)
def diag(formula: FormulaLike) -> Term:
    """The diagonal matrix that holds a vector, or that keeps only a matrix's diagonal.

    >>> det(diag([[2, 1], [1, 3]])).explicit()
    6
    """
    term = as_term(formula)
    term = term if term.kind == "matrix" else expect("vector", "diag", term)
    return Term("diag", (term,), "matrix")


@on_arrays(np.linalg.cholesky)
def cholesky(formula: FormulaLike, name: str = "L") -> Term:
    """The lower triangular L with L Lᵀ = Σ.

    >>> cholesky([[4, 2], [2, 2]]).explicit().tolist()
    [[2, 0], [1, 1]]
    """
    return functions.cholesky(as_term(formula), name)


@on_arrays(numerically.eigen)
def eigen(formula: FormulaLike, names: str = "U Lambda") -> tuple[Term, Term]:
    """Orthogonal U and diagonal Λ with Σ = U Λ Uᵀ, the largest eigenvalue first.

    >>> U, Lambda = eigen([[2, 1], [1, 2]])
    >>> Lambda[1, 1].function()()
    3.0
    """
    parts = (expect("matrix", "eigen", as_term(formula)),)
    vectors, values = names.split()
    return Term("eigen", parts, "matrix", vectors, 1), Term("eigen", parts, "matrix", values, 0)


@on_arrays(numerically.normal)
def normal(x: FormulaLike, mean: FormulaLike, variance: FormulaLike) -> Term:
    """The normal density N(x; μ, σ²) of a scalar, or N(x; μ, Σ) of a vector.

    >>> normal(0, 0, 1).explicit()
    sqrt(2)/(2*sqrt(pi))
    """
    return _normal(as_term(x), as_term(mean), as_term(variance))


def _normal(x: Term, mean: Term, variance: Term) -> Term:
    if x.kind == "scalar":
        density = exp(-((x - mean) ** 2) / (2 * variance)) / sqrt(2 * pi * variance)
    else:
        unit, variance = (stretched(m, (x.extent[0], x.extent[0])) for m in (I, variance))
        distance = (x - mean).T * variance**-1 * (x - mean)
        d = define("d", trace(unit))  # not the symbol, which a formula may use for something else
        density = exp(-distance / 2) / ((2 * pi) ** (d / 2) * sqrt(det(variance)))
    return define(r"\mathcal{N}", density, of=(x, mean, variance))
