"""The symbols that formulas are written with.

Symbols are known by name: `vector("x")` is the same x wherever it is made.
"""

from dataclasses import replace
from typing import Any

import sympy as sp

from ._formula.algebra import FormulaLike
from ._formula.tree import COUNT, POSITIVE, Facts, Sizes
from .term import Term, as_term

Symbols = Any  # a term for one name, and a tuple of terms for several

d = Term("symbol", label="d", data=replace(COUNT, role="dimension"))
I = Term("identity", kind="matrix", label="I")  # noqa: E741
pi = as_term(sp.pi)
oo = as_term(sp.oo)


def _symbols(names: str, kind: str, facts: Facts, over: Term | None = None) -> Symbols:
    if not isinstance(names, str) or not names.split():
        raise ValueError(f'Name the symbols in one string, such as "x mu", not {names!r}.')
    parts = () if over is None else (as_term(over),)
    made = [Term("symbol", parts, kind, name.removesuffix(","), facts) for name in names.split()]
    return made[0] if len(made) == 1 else tuple(made)


def _sizes(rows: Term, columns: Term) -> Sizes:
    for count in (rows, columns):
        is_symbol = isinstance(count, Term) and count.op == "symbol"
        if not (is_symbol and count.data.role in ("size", "dimension")):
            raise ValueError(
                f'A size is d, or a symbol such as N = size("N"), not {count}. '
                "To fix it, pass given={N: 3} to derive."
            )
    return rows.label, columns.label


def scalar(
    names: str,
    *,
    positive: bool = False,
    between: tuple[float, float] | None = None,
    over: Term | None = None,
) -> Symbols:
    r"""Real symbols, one for each name. With `over`, there is one for each value of that index.

    >>> scalar("P(omega_i) P(omega_j)", between=(0, 1))
    (P(\omega_{i}), P(\omega_{j}))
    """
    facts = Facts(POSITIVE) if positive else Facts()
    if between is not None:
        ends = [sp.nsimplify(as_term(end).explicit(), rational=True) for end in between]
        facts = facts.merged(Facts(sp.Interval.open(*ends)))
    return _symbols(names, "scalar", facts, over)


def vector(names: str, *, size: Term = d, over: Term | None = None) -> Symbols:
    r"""Column vectors with d entries, or with another `size`.

    >>> vector("x mu_i")
    (\mathbf{x}, \boldsymbol{\mu}_{i})
    """
    return _symbols(names, "vector", Facts(sizes=_sizes(size, size)), over)


def covariance(
    names: str, *, diagonal: bool = False, size: Term = d, over: Term | None = None
) -> Symbols:
    """Symmetric positive definite matrices, d × d or of another `size`.

    >>> covariance("S").explicit(d=2)
    Matrix([
    [S_11, S_12],
    [S_12, S_22]])
    """
    facts = Facts(role="diagonal" if diagonal else "covariance", sizes=_sizes(size, size))
    return _symbols(names, "matrix", facts, over)


def matrix(names: str | list[FormulaLike], *, shape: tuple[Term, Term] | None = None) -> Symbols:
    """General matrices by name, d × d or of another `shape`; or one written out as a list.

    >>> X = matrix("X", shape=(size("N"), d))
    >>> (X.T * X).extent
    ('d', 'd')
    >>> (matrix([[2, 1], [1, 2]]) * matrix([1, 0])).explicit().tolist()
    [[2], [1]]
    """
    if shape is None and not isinstance(names, str):
        return as_term(names)
    shape = (d, d) if shape is None else shape
    if not (isinstance(names, str) and isinstance(shape, tuple | list) and len(shape) == 2):
        raise ValueError('Give a name, and its rows and columns: matrix("X", shape=(N, d)).')
    return _symbols(names, "matrix", Facts(sizes=_sizes(*shape)))


def identity(size: Term) -> Term:
    r"""The identity matrix of a stated size. A plain `I` takes the size that fits, or else d.

    >>> identity(size("N"))
    \mathbf{I}_{N}
    """
    sizes = _sizes(size, size)
    return Term("identity", kind="matrix", label=f"I_{size.label}", sizes=sizes)


def size(name: str) -> Term:
    """The size of a sample, or a number of classes: a whole number from 1.

    >>> size("N")
    N
    """
    return _symbols(name, "scalar", replace(COUNT, role="size"))


def index(names: str, upto: FormulaLike) -> Symbols:
    """Indices that run from 1 to `upto`: a `size`, `d` or a number.

    >>> scalar("x", over=index("n", size("N")))
    x_{n}
    """
    return _symbols(names, "scalar", replace(COUNT, role="index", upto=as_term(upto)))


def define(name: str, formula: FormulaLike, *, of: FormulaLike = ()) -> Term:
    r"""An abbreviation: it prints as its name and is checked as its formula.

    >>> x = scalar("x")
    >>> define("g_i", x**2, of=x)
    g_{i}(x) = x^{2}
    """
    term, arguments = as_term(formula), of if isinstance(of, tuple) else (of,)
    return Term("define", (term,), term.kind, name, tuple(map(as_term, arguments)))
