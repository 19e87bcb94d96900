"""The symbols that formulas are written with.

Symbols are known by name: `vector("x")` is the same x wherever it is made.
"""

from dataclasses import replace
from typing import Any

import sympy as sp

from .term import Term, as_term
from .typeset import ATOM, POWER, bracket, name_latex
from .world import identity

d = Term("d", lambda w: sp.Integer(w.d), _dimensions=None, _symbol=("d", {"integer": True}, None))
I = Term(r"\mathbf{I}", lambda w: identity(w.d), "matrix", _dimensions=None)  # noqa: E741
# Among random numbers π is one more, or sympy would carry √π through every later operation.
pi = replace(as_term(sp.pi), _evaluate=lambda w: sp.pi if w.trial is None else sp.pi.n(w.digits))
oo = as_term(sp.oo)


def _split(names: str) -> list[str]:
    if not isinstance(names, str) or not names.split():
        raise ValueError(f'Name the symbols in one string, such as "x mu", not {names!r}.')
    return [name.removesuffix(",") for name in names.split()]


def _symbols(names: str, kind: str, over: Term | None, **facts: Any) -> Any:
    def symbol(name: str) -> Term:
        latex = name_latex(name, bold=kind != "scalar")
        if over is not None:
            latex = f"{{{latex}}}" if "_" in latex else latex
            latex += f"_{{{over.latex}}}"
        term: Term = Term(
            latex,
            lambda world: world.value(term._key(world), facts),
            kind,
            POWER if "^" in latex else ATOM,
            None if kind != "scalar" else over._dimensions if over else frozenset(),
            _symbol=(name, facts, over),
        )
        return term

    made = tuple(symbol(name) for name in _split(names))
    return made[0] if len(made) == 1 else made


def scalar(
    names: str,
    *,
    positive: bool = False,
    between: tuple[float, float] | None = None,
    over: Term | None = None,
) -> Any:
    r"""Real symbols, one for each name. With `over`, there is one for each value of that index.

    >>> scalar("P(omega_i) P(omega_j)", between=(0, 1))
    (P(\omega_{i}), P(\omega_{j}))
    """
    positive = positive or (between is not None and between[0] >= 0)
    return _symbols(names, "scalar", over, positive=positive, nonnegative=positive, between=between)


def vector(names: str, *, over: Term | None = None) -> Any:
    r"""Column vectors with d entries.

    >>> vector("x mu_i")
    (\mathbf{x}, \boldsymbol{\mu}_{i})
    """
    return _symbols(names, "vector", over)


def covariance(names: str, *, diagonal: bool = False, over: Term | None = None) -> Any:
    """Symmetric positive definite d × d matrices.

    >>> covariance("S").explicit(d=2)
    Matrix([
    [S_11, S_12],
    [S_12, S_22]])
    """
    return _symbols(names, "matrix", over, covariance=True, diagonal=diagonal)


def matrix(names: str | list[Any]) -> Any:
    """General d × d matrices by name, or one vector or matrix written out as a list.

    >>> (matrix([[2, 1], [1, 2]]) * matrix([1, 0])).explicit().tolist()
    [[2], [1]]
    """
    return _symbols(names, "matrix", None) if isinstance(names, str) else as_term(names)


def size(name: str) -> Term:
    """The size of a sample, or a number of classes. Steps are checked with sizes from 2 to 5.

    >>> size("N")
    N
    """
    return _symbols(name, "scalar", None, size=True, integer=True)


def index(names: str, upto: Any) -> Any:
    """Indices that run from 1 to `upto`: a `size`, `d` or a number.

    >>> scalar("x", over=index("n", size("N")))
    x_{n}
    """
    upto = as_term(upto)
    made = [_symbols(name, "scalar", None, upto=upto, integer=True) for name in _split(names)]
    made = [replace(term, _dimensions=upto._dimensions) for term in made]
    return made[0] if len(made) == 1 else tuple(made)


def define(name: str, formula: Any, *, of: Any = ()) -> Term:
    r"""An abbreviation: it prints as its name and is checked as its formula.

    >>> x = scalar("x")
    >>> define("g_i", x**2, of=x)
    g_{i}(x) = x^{2}
    """
    term = as_term(formula)
    latex = name_latex(name, bold=term._kind != "scalar")
    if arguments := of if isinstance(of, tuple) else (of,):
        latex += bracket(", ".join(as_term(argument).latex for argument in arguments))
    level = POWER if "^" in latex and not latex.endswith(")") else ATOM
    return Term(latex, term._value, term._kind, level, term._dimensions, _definition=term)
