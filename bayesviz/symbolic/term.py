"""A term is a formula as its author wrote it. Every symbol is one, and so is all that they make.

>>> from bayesviz.symbolic import covariance, vector
>>> x, S = vector("x"), covariance("S")
>>> distance = x.T * S**-1 * x
>>> print(distance, "is a", distance.kind)
x.T*S**(-1)*x is a scalar
>>> distance.explicit(d=1)
x_1**2/S_11
>>> distance.function(x, S)([3, 4], [[1, 0], [0, 4]])
13.0
"""

from dataclasses import dataclass
from typing import final

from ._evaluate.numeric_function import NumericFunction, numeric_function
from ._evaluate.with_numpy import LikeNumpy
from ._evaluate.with_sympy import LikeSympy, Plain
from ._evaluate.world import World
from ._formula.algebra import FormulaLike, as_symbol
from ._formula.reading import Reader
from ._formula.remedies import shorten_tracebacks

shorten_tracebacks()


@final
@dataclass(frozen=True, eq=False, repr=False)
class Term(LikeSympy, LikeNumpy):
    r"""A scalar, vector or matrix formula that prints in the order in which it was written.

    It has `+ - * / **`, `.T`, entries such as `x[1]`, `.at({x: mu})` and `.latex`, which are all
    in `_formula/algebra.py`.

    sympy's functions take it, and it has sympy's methods. Both return plain sympy, but for
    vectors and matrices of any size, which stay terms.

    >>> import sympy as sp
    >>> from bayesviz.symbolic import scalar
    >>> t = scalar("t")
    >>> 1 + t**2 - 5, sp.solve(1 + t**2 - 5, t), (1 + t**2).subs(t, 3)
    (1 + t^{2} - 5, [-2, 2], 10)
    """

    @classmethod
    def of(cls, thing: FormulaLike) -> "Term":
        return as_term(thing)

    def explicit(self, d: int = 2) -> Plain:
        """Written out entry by entry in d dimensions, as a plain sympy expression or matrix.

        >>> from bayesviz.symbolic import covariance, det
        >>> det(covariance("S")).explicit(d=2)
        S_11*S_22 - S_12**2
        """
        return World(d).as_sympy(self)

    def function(self, *symbols: FormulaLike) -> NumericFunction:
        """A numeric function of the symbols. Leading axes broadcast, so x may be rows of points.

        >>> from bayesviz.symbolic import vector
        >>> x, w = vector("x w")
        >>> (w.T * x).function(x, w)([[1, 2], [3, 4]], [1, 10])
        array([21., 43.])
        """
        return numeric_function(self, [as_symbol(as_term(symbol)) for symbol in symbols])


_reader = Reader(Term)


def as_term(thing: FormulaLike) -> Term:
    """A term from a term, a derivation, a number, or a sympy expression, relation or matrix."""
    thing = getattr(thing, "result", thing)
    return thing if isinstance(thing, Term) else _reader.read(thing)
