"""The score and the Fisher information of a density given as a formula."""

from typing import TypeAlias

import sympy as sp

from ._evaluate.integrals import integrated
from ._evaluate.precise import unmarked
from .term import Term

Scalar: TypeAlias = sp.Expr | Term
Parameters: TypeAlias = Scalar | list[Scalar] | tuple[Scalar, ...] | sp.MatrixBase
Support: TypeAlias = sp.Set | list[float] | set[float] | range  # the values that x can take


def _plain(formula: Scalar) -> sp.Expr:
    if isinstance(formula, Term):
        return formula.explicit()
    if isinstance(formula, str):
        raise ValueError(f"Write {formula!r} with sympy's symbols, and without quotes.")
    return sp.sympify(formula, strict=True)


def score(density: Scalar, parameters: Parameters) -> sp.Expr | sp.Matrix:
    """∂ ln p / ∂θ: an expression for one parameter, or a column for a list of them.

    >>> x, rate = sp.symbols("x rate", positive=True)
    >>> score(rate * sp.exp(-rate * x), rate)
    -x + 1/rate
    """
    if isinstance(parameters, list | tuple | sp.MatrixBase):
        return sp.Matrix([score(density, parameter) for parameter in parameters])
    p, theta = _plain(density), _plain(parameters)
    if theta not in p.free_symbols:
        raise ValueError(
            f"The density doesn't contain {theta}. Use the symbol that it was made of."
        )
    return sp.simplify(sp.expand_log(sp.log(p), force=True).diff(theta))


def information(
    density: Scalar, parameters: Parameters, x: Scalar, support: Support = sp.S.Reals
) -> sp.Expr | sp.Matrix:
    """E[U Uᵀ], where U is the score: an expression for one parameter, or a matrix for a list.

    The support of x is a `sympy.Interval`, a list of values, or `sympy.S.Naturals0` or
    `sympy.S.Naturals`. The density must have a total of 1 over it.

    >>> x, p = sp.symbols("x p", positive=True)
    >>> information(p**x * (1 - p) ** (1 - x), p, x, support=[0, 1])
    -1/(p*(p - 1))
    """
    several = isinstance(parameters, list | tuple | sp.MatrixBase)
    thetas = [_plain(theta) for theta in (parameters if several else [parameters])]
    p, x, U = _plain(density), _plain(x), score(density, thetas)
    if isinstance(support, sp.Set) and support.free_symbols & set(thetas):
        raise ValueError("The support depends on a parameter, so there is no Fisher information.")
    if (mass := _total(p, x, support)) != 1:
        raise ValueError(f"The density's total is {mass}, not 1. Check it and its support.")
    matrix = (U * U.T).applyfunc(lambda entry: _total(entry * p, x, support))
    return matrix if several else matrix[0, 0]


def _total(formula: sp.Expr, x: sp.Symbol, support: Support) -> sp.Expr:
    if isinstance(support, sp.Set) and support in (sp.S.Naturals0, sp.S.Naturals):
        terms = sp.Add.make_args(sp.expand(formula, power_exp=False, power_base=False))
        total = sp.Add(*(sp.summation(term, (x, support.inf, sp.oo)) for term in terms))
    elif isinstance(support, sp.Interval):
        total = unmarked(integrated(formula, sp.Tuple(x, support.start, support.end))).doit()
    elif isinstance(support, list | range | set | sp.FiniteSet | sp.Range):
        total = sp.Add(*(formula.subs(x, value) for value in support))
    else:
        raise ValueError("Give the support as sp.Interval(a, b), a list, or sp.S.Naturals0.")
    # A series that converges only for some parameters comes with that condition: assume it.
    total = total.replace(
        lambda e: isinstance(e, sp.Piecewise) and e.args[-1].expr.has(sp.Sum, sp.Integral),
        lambda e: e.args[0].expr,
    )
    if total.has(sp.Sum, sp.Integral):
        raise ValueError("sympy found no closed form. Declare positive parameters as positive.")
    return sp.factor(sp.simplify(total))
