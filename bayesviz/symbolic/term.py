"""A term is a formula as its author wrote it, together with the way to work out its value."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import sympy as sp

from . import typeset
from .foreign import OwnArithmetic
from .integrals import to_number
from .plain import as_expression, evaluator
from .typeset import ATOM, FRACTION, NEGATIVE, POWER, PRODUCT, SUM, bracket
from .world import Key, Value, World, each, entry_of, matrix_power

_PRODUCTS = {
    ("row", "vector"): "scalar",
    ("vector", "row"): "matrix",
    ("row", "matrix"): "row",
    ("matrix", "vector"): "vector",
    ("matrix", "matrix"): "matrix",
}


@dataclass(frozen=True, eq=False, repr=False)
class Term(OwnArithmetic):
    r"""A scalar, vector or matrix formula that prints in the order in which it was written.

    >>> from bayesviz.symbolic import vector
    >>> x, w = vector("x w")
    >>> print((w.T * x + 1).latex)
    \mathbf{w}^{\mathsf{T}} \mathbf{x} + 1
    """

    latex: str
    _evaluate: Callable[[World], Value]
    _kind: str = "scalar"  # or vector, row, matrix
    _level: int = ATOM
    _dimensions: frozenset[int] | None = frozenset()  # empty: free of d. None: any d
    _summands: tuple[str, ...] = ()  # where a long line may break
    _closed: str = ""  # how to print it before another factor, if ln or ∑ would swallow that
    _negated: str = ""  # what follows a leading minus, without its brackets
    _definition: "Term | None" = None
    _symbol: "tuple[str, dict[str, Any], Term | None] | None" = None  # name, facts, index
    _components: tuple["Term", ...] = ()

    def _value(self, world: World) -> Value:
        if self not in world.known:
            world.known[self] = self._evaluate(world)
        return world.known[self]

    def _numbers(self, world: World) -> Value:
        return each(lambda entry: to_number(entry, world.digits), self._value(world))

    def _key(self, world: World) -> Key:
        if self._symbol is None:
            raise ValueError(f"{self.latex} is a formula, and a single symbol is needed here.")
        name, _, index = self._symbol
        return name, self._kind, None if index is None else int(index._value(world))

    def _at_least(self, level: int) -> str:
        return self.latex if self._level >= level else bracket(self.latex)

    def __add__(self, other: Any) -> "Term":
        other = self._alike(other, "add")
        first, *rest = other._summands or (other.latex,)
        return self._sum(other, (first if first.startswith("-") else f"+ {first}", *rest), 1)

    def __sub__(self, other: Any) -> "Term":
        other = self._alike(other, "subtract")
        return self._sum(other, (f"- {other._at_least(PRODUCT)}",), -1)

    def _alike(self, other: Any, verb: str) -> "Term":
        other = as_term(other)
        if self._kind != other._kind and "0" not in (self.latex, other.latex):
            raise ValueError(
                f"Can't {verb} a {self._kind} and a {other._kind}. "
                "Is a .T, or the identity matrix I, missing?"
            )
        return other

    def _sum(self, other: "Term", tail: tuple[str, ...], sign: int) -> "Term":
        if self.latex == "0" and sign == 1:  # where Python's sum() starts
            return other
        summands = (*(self._summands or (self.latex,)), *tail)
        kind = other._kind if self.latex == "0" else self._kind
        total = combine(" ".join(summands), lambda a, b: a + sign * b, self, other, kind=kind)
        return replace(total, _level=SUM, _summands=summands)

    def __neg__(self) -> "Term":
        latex = f"-{self._at_least(PRODUCT)}"
        negative = combine(latex, lambda a: -a, self, kind=self._kind, level=NEGATIVE)
        return replace(negative, _negated=self.latex)

    def __pos__(self) -> "Term":
        return self

    def __mul__(self, other: Any) -> "Term":
        other = as_term(other)
        kinds = self._kind, other._kind
        if "scalar" not in kinds and kinds not in _PRODUCTS:
            raise ValueError(f"Can't multiply a {kinds[0]} by a {kinds[1]}. Is a .T missing?")
        kind = _PRODUCTS.get(kinds, kinds[kinds[0] == "scalar"])

        def multiply(a: Value, b: Value) -> Value:
            if "scalar" in kinds:
                return b * a if kinds[0] == "scalar" else a * b
            return (a @ b)[0, 0] if kind == "scalar" else a @ b

        left, right = self._closed or self._at_least(NEGATIVE), other._at_least(PRODUCT)
        left = typeset.side_by_side(left, right)
        level = NEGATIVE if self._level == NEGATIVE else PRODUCT
        product = combine(left + right, multiply, self, other, kind=kind, level=level)
        return replace(product, _closed=other._closed and left + other._closed)

    __matmul__ = __mul__

    def __truediv__(self, other: Any) -> "Term":
        other = as_term(other)
        if other._kind != "scalar":
            raise ValueError(f"Can't divide by a {other._kind}. Use det(...) or **-1.")
        sign = "-" if self._level == NEGATIVE else ""
        top = self._negated or self.latex.removeprefix(sign)
        latex = rf"{sign}\frac{{{top}}}{{{other.latex}}}"
        level = NEGATIVE if sign else FRACTION
        return combine(latex, lambda a, b: a * b**-1, self, other, kind=self._kind, level=level)

    def __pow__(self, other: Any) -> "Term":
        other = as_term(other)
        if self._kind not in ("scalar", "matrix") or other._kind != "scalar":
            raise ValueError("Only scalars and matrices have powers. For a vector, use norm(x)**2.")
        latex = rf"{self._at_least(ATOM)}^{{{typeset.inline(other.latex)}}}"

        def evaluate(world: World) -> Value:
            base, exponent = self._value(world), other._value(world)
            if self._kind == "matrix":
                return matrix_power(base, exponent, world.digits)
            return base**exponent

        return Term(latex, evaluate, self._kind, POWER, dimensions_of(self, other))

    def __radd__(self, other: Any) -> "Term":
        return as_term(other) + self

    def __rsub__(self, other: Any) -> "Term":
        return as_term(other) - self

    def __rmul__(self, other: Any) -> "Term":
        return as_term(other) * self

    __rmatmul__ = __rmul__

    def __rtruediv__(self, other: Any) -> "Term":
        return as_term(other) / self

    def __rpow__(self, other: Any) -> "Term":
        return as_term(other) ** self

    def __abs__(self) -> "Term":
        if self._kind != "scalar":
            raise ValueError("abs is for scalars. Use norm(x) or det(Sigma).")
        return combine(bracket(self.latex, r"\lvert", r"\rvert"), sp.Abs, self)

    def __getitem__(self, place: Any) -> "Term":
        """An entry, counted from 1 as in the formulas: `x[1]`, `x[k]`, `Sigma[1, 2]`."""
        places = [as_term(p) for p in (place if isinstance(place, tuple) else (place,))]
        if len(places) != {"vector": 1, "matrix": 2}.get(self._kind):
            raise ValueError("A vector takes one index, a matrix two, and a scalar none.")
        fixed = [int(p.latex) for p in places if p.latex.lstrip("-").isdigit()]
        if min(fixed, default=1) < 1:
            raise ValueError("Entries are counted from 1, as in the formulas.")
        plain = self._level == ATOM and "_" not in self.latex
        base = self.latex.replace(r"\mathbf", "").replace(r"\boldsymbol", "")
        latex = f"{base if plain else bracket(self.latex)}_{{{''.join(p.latex for p in places)}}}"
        entry = combine(latex, entry_of, self, *places)
        if self._dimensions is None and max(fixed, default=1) > 1:
            return replace(entry, _dimensions=frozenset(range(max(fixed), max(*fixed, 3) + 1)))
        return entry

    __iter__ = None  # indexing alone would make Python loop over a term for ever

    @property
    def T(self) -> "Term":
        """The transpose.

        >>> from bayesviz.symbolic import vector
        >>> (vector("x").T * vector("x")).explicit(d=2)
        x_1**2 + x_2**2
        """
        if self._kind == "scalar":
            return self
        kind = {"vector": "row", "row": "vector"}.get(self._kind, "matrix")
        latex = rf"{self._at_least(ATOM)}^{{\mathsf{{T}}}}"
        return combine(latex, np.transpose, self, kind=kind, level=POWER)

    def at(self, values: dict[Any, Any]) -> "Term":
        """This formula with some symbols set to other terms, shown with an evaluation bar.

        >>> from bayesviz.symbolic import scalar
        >>> x = scalar("x")
        >>> (x**2).at({x: 3}).explicit()
        9
        """
        pairs = substitutions(values)
        if any(symbol.latex == "d" and symbol._dimensions is None for symbol, _ in pairs):
            raise ValueError("To fix the dimension, pass given={d: 2} to derive.")

        def evaluate(world: World) -> Value:
            return self._value(world.binding({s._key(world): t._value(world) for s, t in pairs}))

        where = r",\, ".join(f"{symbol.latex} = {term.latex}" for symbol, term in pairs)
        latex = rf"\left. {self._at_least(PRODUCT)} \right|_{{{where}}}"
        return Term(
            latex, evaluate, self._kind, PRODUCT, dimensions_of(self, *dict(pairs).values())
        )

    def explicit(self, d: int = 2) -> Any:
        """Written out entry by entry in d dimensions, as a plain sympy expression or matrix.

        >>> from bayesviz.symbolic import covariance, det
        >>> det(covariance("S")).explicit(d=2)
        S_11*S_22 - S_12**2
        """
        value = self._value(World(d))
        return sp.Matrix(value) if isinstance(value, np.ndarray) else value

    def function(self, *symbols: Any) -> Callable[..., Any]:
        """A numeric function of the symbols. Leading axes broadcast, so x may be rows of points.

        >>> from bayesviz.symbolic import vector
        >>> x, w = vector("x w")
        >>> (w.T * x).function(x, w)([[1, 2], [3, 4]], [1, 10])
        array([21., 43.])
        """
        from .numeric import numeric_function

        return numeric_function(self, [as_term(symbol) for symbol in symbols])

    def __repr__(self) -> str:
        return self.latex + (f" = {self._definition.latex}" if self._definition else "")

    def _repr_latex_(self) -> str:
        return rf"$\displaystyle {self!r}$"


def dimensions_of(*terms: Term) -> frozenset[int] | None:
    """The dimensions in which all of the terms make sense."""
    fixed = [term._dimensions for term in terms if term._dimensions]
    if not fixed:
        return None if any(term._dimensions is None for term in terms) else frozenset()
    if shared := frozenset.intersection(*fixed):
        return shared
    raise ValueError("These vectors and matrices have different sizes.")


def combine(
    latex: str,
    function: Callable[..., Value],
    *terms: Term,
    kind: str = "scalar",
    level: int = ATOM,
) -> Term:
    """The term whose value is a function of the values of other terms."""

    def evaluate(world: World) -> Value:
        return function(*(term._value(world) for term in terms))

    return Term(latex, evaluate, kind, level, dimensions_of(*terms))


def substitutions(values: dict[Any, Any]) -> list[tuple[Term, Term]]:
    if not isinstance(values, dict):
        raise ValueError("Give the values as a dictionary, such as {Sigma: sigma**2 * I}.")
    pairs = [(as_term(symbol), as_term(term)) for symbol, term in values.items()]
    for place, (symbol, term) in enumerate(pairs):
        if term.latex == "0":  # a zero of the symbol's own shape
            zero = partial(World.zero, kind=symbol._kind)
            pairs[place] = symbol, replace(term, _evaluate=zero, _kind=symbol._kind)
        elif symbol._kind != term._kind:
            raise ValueError(f"Can't put a {term._kind} in place of the {symbol._kind} {symbol}.")
    return pairs


def as_term(thing: Any) -> Term:
    """A term from a term, a derivation, a number, or a sympy expression or matrix."""
    if isinstance(thing := getattr(thing, "result", thing), Term):
        return thing
    if isinstance(thing, sp.MatrixBase | np.ndarray | list | tuple):
        return _array(np.array(thing, dtype=object))
    expression = as_expression(thing)
    latex, level = typeset.sympy_latex(expression)
    if not isinstance(thing, sp.Expr) and expression.is_Rational and expression.q > 16:
        latex = f"{thing}"
    symbol = (expression.name, expression.assumptions0, None) if expression.is_Symbol else None
    return Term(latex, evaluator(expression), _level=level, _symbol=symbol)


def _array(entries: np.ndarray) -> Term:
    entries = each(as_term, entries.reshape(len(entries), -1) if entries.size else np.empty((0, 2)))
    rows, columns = entries.shape
    if any(e._kind != "scalar" for e in entries.flat) or len({rows, columns} - {1}) > 1:
        raise ValueError("Write out a vector or a square matrix, with a scalar in each place.")
    if entries.size == 1:
        return entries[0, 0]
    body = r" \\ ".join(" & ".join(entry.latex for entry in row) for row in entries)
    return Term(
        rf"\begin{{bmatrix}} {body} \end{{bmatrix}}",
        lambda world: each(lambda entry: entry._value(world), entries),
        "vector" if columns == 1 else "row" if rows == 1 else "matrix",
        _dimensions=frozenset({max(rows, columns)}),
        _components=tuple(entries.flat),
    )
