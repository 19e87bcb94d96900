"""Sums, derivatives, integrals, limits and expectations: the operations that bind a variable."""

from collections.abc import Callable

from ._formula.algebra import FormulaLike, as_symbol
from ._formula.functions import derivative
from ._formula.shapes import stretched
from .notation import normal
from .symbols import oo
from .term import Term, as_term


def _repeated(op: str, term: Term, index: Term) -> Term:
    index = as_term(index)
    if index.op != "symbol" or index.data.upto is None:
        raise ValueError(f"{index} is not an index. Make one with index('n', size('N')).")
    return Term(op, (term, index, as_term(1), index.data.upto), term.kind)


def Sum(formula: FormulaLike, index: Term) -> Term:
    """The sum over an index.

    >>> from bayesviz.symbolic import index
    >>> k = index("k", 3)
    >>> Sum(k**2, k).explicit()
    14
    """
    return _repeated("sum", as_term(formula), index)


def Product(formula: FormulaLike, index: Term) -> Term:
    """The product of scalars over an index.

    >>> from bayesviz.symbolic import index
    >>> k = index("k", 4)
    >>> Product(k, k).explicit()
    24
    """
    if as_term(formula).kind != "scalar":
        raise ValueError("Product multiplies scalars only.")
    return _repeated("product", as_term(formula), index)


def diff(formula: FormulaLike, variable: FormulaLike, order: int = 1) -> Term:
    """The derivative with respect to a scalar, a vector (the gradient) or a matrix.

    A vector by a vector gives the Jacobian, so order 2 is the Hessian. For a covariance it is the
    symmetric G with df = tr(G dΣ). A list of scalars, such as `[mu, sigma]`, counts as a vector.

    >>> from bayesviz.symbolic import vector
    >>> x = vector("x")
    >>> diff(x.T * x, x).explicit(d=2).tolist()
    [[2*x_1], [2*x_2]]
    """
    return derivative(as_term(formula), variable, order)


def integral(
    formula: FormulaLike, variable: FormulaLike, lower: FormulaLike = -oo, upper: FormulaLike = oo
) -> Term:
    """The integral over a scalar between two limits, or over a vector through all of space.

    >>> from bayesviz.symbolic import exp, scalar
    >>> x = scalar("x")
    >>> integral(exp(-x**2), x).explicit()
    sqrt(pi)
    """
    term, over, low, high = map(as_term, (formula, variable, lower, upper))
    if over.kind != "scalar" and (over.kind != "vector" or (low, high) != (-oo, oo)):
        raise ValueError("Integrate over a scalar, or over a vector with no limits.")
    for symbol in over.parts if over.op == "array" else [over]:
        as_symbol(symbol)
    return Term("integral", (term, over, low, high), term.kind)


def limit(
    formula: FormulaLike, variable: FormulaLike, target: FormulaLike, side: str = "+-"
) -> Term:
    """The limit as a scalar or a size tends to a target. `side` "+" is from above, "-" from below.

    >>> from bayesviz.symbolic import size
    >>> N = size("N")
    >>> limit((N - 1) / N, N, oo).explicit()
    1
    """
    term, symbol = as_term(formula), as_symbol(as_term(variable))
    if symbol.kind != "scalar" or side not in ("+", "-", "+-"):
        raise ValueError('A limit is taken in a scalar, from the side "+", "-" or "+-" (both).')
    return Term("limit", (term, symbol, as_term(target)), term.kind, side)


def expectation(
    x: FormulaLike, mean: FormulaLike, variance: FormulaLike, *, label: str = ""
) -> Callable[[FormulaLike], Term]:
    """The operator E[·] for x ~ N(mean, variance). Members of a sample are independent.

    >>> from bayesviz.symbolic import scalar
    >>> x, mu, v = scalar("x mu v")
    >>> E = expectation(x, mu, v)
    >>> E(x**2).explicit()
    mu**2 + v
    """
    variable, centre, spread = as_term(x), as_term(mean), as_term(variance)
    spread = stretched(spread, (variable.extent[0], variable.extent[0]))
    density = normal(variable, centre, spread)

    def E(formula: FormulaLike) -> Term:
        term = as_term(formula)
        return Term("expectation", (term, variable, centre, spread, density), term.kind, label)

    return E
