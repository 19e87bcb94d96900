"""The functions that formulas are written with."""

from dataclasses import replace
from typing import Any

import numpy as np
import sympy as sp

from . import world as values
from .integrals import logarithm
from .symbols import d, define, pi
from .term import Term, as_term, combine
from .typeset import ATOM, FRACTION, POWER, PRODUCT, bracket, name_latex
from .world import Value, World


def group(formula: Any) -> Term:
    """Square brackets, where you want them and the order of operations doesn't need them.

    >>> 1 + group(d + 2)
    1 + [d + 2]
    """
    term = as_term(formula)
    return combine(bracket(term.latex, "[", "]"), lambda a: a, term, kind=term._kind)


def _expect(kind: str, function: str, formula: Any) -> Term:
    term = as_term(formula)
    if term._kind != kind:
        raise ValueError(f"{function} takes a {kind}, but {term.latex} is a {term._kind}.")
    return term


def ln(formula: Any) -> Term:
    r"""The natural logarithm.

    >>> ln(2 * pi)
    \ln(2 \pi)
    """
    term = _expect("scalar", "ln", formula)
    closed = rf"\ln{bracket(term.latex)}"
    latex = rf"\ln {term.latex}" if term._level >= FRACTION else closed
    return replace(combine(latex, logarithm, term, level=PRODUCT), _closed=closed)


def exp(formula: Any) -> Term:
    r"""The exponential.

    >>> exp(-d)
    \exp(-d)
    """
    term = _expect("scalar", "exp", formula)
    return combine(rf"\exp{bracket(term.latex)}", sp.exp, term, level=POWER)


def sqrt(formula: Any) -> Term:
    r"""The square root of a scalar. For a matrix, write `Sigma**(1/2)`.

    >>> sqrt(2 * pi)
    \sqrt{2 \pi}
    """
    term = _expect("scalar", "sqrt", formula)
    return combine(rf"\sqrt{{{term.latex}}}", sp.sqrt, term, level=POWER)


def Phi(formula: Any) -> Term:
    """The standard normal distribution function.

    >>> Phi(0).explicit()
    1/2
    """
    term = _expect("scalar", "Phi", formula)
    return combine(rf"\Phi{bracket(term.latex)}", lambda z: sp.erfc(-z / sp.sqrt(2)) / 2, term)


def _extreme(name: str, function: Any, formulas: tuple[Any, ...]) -> Term:
    terms = [_expect("scalar", name, formula) for formula in formulas]
    return combine(rf"\{name}{bracket(', '.join(t.latex for t in terms))}", function, *terms)


def minimum(*formulas: Any) -> Term:
    """The least of some scalars.

    >>> minimum(2, 3).explicit()
    2
    """
    return _extreme("min", sp.Min, formulas)


def maximum(*formulas: Any) -> Term:
    """The greatest of some scalars.

    >>> maximum(2, 3).explicit()
    3
    """
    return _extreme("max", sp.Max, formulas)


def delta(j: Any, k: Any) -> Term:
    """Kronecker's delta: 1 where two indices are equal, and 0 elsewhere.

    >>> delta(1, 2).explicit()
    0
    """
    j, k = as_term(j), as_term(k)
    return combine(rf"\delta_{{{j.latex} {k.latex}}}", sp.KroneckerDelta, j, k)


def det(formula: Any) -> Term:
    """The determinant, shown as |Σ|.

    >>> from bayesviz.symbolic import I
    >>> det(2 * I).explicit(d=3)
    8
    """
    term = _expect("matrix", "det", formula)
    return combine(bracket(term.latex, r"\lvert", r"\rvert"), values.determinant, term)


def trace(formula: Any) -> Term:
    """The trace of a matrix. A scalar is its own trace.

    >>> from bayesviz.symbolic import I
    >>> trace(I).explicit(d=3)
    3
    """
    term = as_term(formula)
    function = np.trace if term._kind == "matrix" else lambda a: a
    if term._kind != "matrix":
        _expect("scalar", "trace", term)
    return combine(rf"\operatorname{{tr}}{bracket(term.latex)}", function, term)


def norm(formula: Any) -> Term:
    """The Euclidean length of a vector.

    >>> norm([3, 4]).explicit()
    5
    """
    term = _expect("vector", "norm", formula)
    latex = bracket(term.latex, r"\lVert", r"\rVert")
    return combine(latex, lambda v: sp.sqrt((v.T @ v)[0, 0]), term)


def diag(formula: Any) -> Term:
    """The diagonal matrix that holds a vector, or that keeps only a matrix's diagonal.

    >>> det(diag([[2, 1], [1, 3]])).explicit()
    6
    """
    term = as_term(formula)
    if term._kind != "matrix":
        _expect("vector", "diag", term)
    latex = rf"\operatorname{{diag}}{bracket(term.latex)}"
    return combine(latex, lambda a: values.identity(len(a)) * a, term, kind="matrix")


def cholesky(formula: Any, name: str = "L") -> Term:
    """The lower triangular L with L Lᵀ = Σ.

    >>> cholesky([[4, 2], [2, 2]]).explicit().tolist()
    [[2, 0], [1, 1]]
    """

    def factor(a: Value) -> Value:
        L = np.full(a.shape, sp.S.Zero)
        for row, column in zip(*np.tril_indices(len(a)), strict=True):
            rest = a[row, column] - L[row] @ L[column]
            L[row, column] = sp.sqrt(rest) if row == column else rest / L[column, column]
        return L

    term = _expect("matrix", "cholesky", formula)
    return combine(name_latex(name, bold=True), factor, term, kind="matrix")


def eigen(formula: Any, names: str = "U Lambda") -> tuple[Term, Term]:
    """Orthogonal U and diagonal Λ with Σ = U Λ Uᵀ, the largest eigenvalue first.

    >>> U, Lambda = eigen([[2, 1], [1, 2]])
    >>> Lambda[1, 1].function()()
    3.0
    """
    term = _expect("matrix", "eigen", formula)

    def part(name: str, which: int) -> Term:
        def evaluate(world: World) -> Value:
            return values.eigen(term._value(world), world.digits)[which]

        return Term(name_latex(name, bold=True), evaluate, "matrix", ATOM, term._dimensions)

    vectors, lengths = names.split()
    return part(vectors, 1), part(lengths, 0)


def normal(x: Any, mean: Any, variance: Any) -> Term:
    """The normal density N(x; μ, σ²) of a scalar, or N(x; μ, Σ) of a vector.

    >>> normal(0, 0, 1).explicit()
    sqrt(2)/(2*sqrt(pi))
    """
    x, mean, variance = as_term(x), as_term(mean), as_term(variance)
    if x._kind == "scalar":
        density = exp(-((x - mean) ** 2) / (2 * variance)) / sqrt(2 * pi * variance)
    else:
        distance = (x - mean).T * variance**-1 * (x - mean)
        density = exp(-distance / 2) / ((2 * pi) ** (d / 2) * sqrt(det(variance)))
    arguments = bracket(rf"{x.latex};\, {mean.latex}, {variance.latex}")
    return define(rf"\mathcal{{N}}{arguments}", density)
