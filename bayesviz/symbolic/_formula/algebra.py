"""The operators: each checks that its operands fit, and builds a node.

>>> from bayesviz.symbolic import vector
>>> x = vector("x")
>>> (x.T * x).kind, (x * x.T).kind
('scalar', 'matrix')
>>> x * x
Traceback (most recent call last):
bayesviz.symbolic.errors.FormulaError: Can't multiply a vector by a vector. Is a .T missing?
"""

import keyword
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partialmethod
from typing import Any, NoReturn, Self, TypeAlias, TypeVar

import numpy as np
import sympy as sp
from sympy.printing.printer import Printer

from ...language import _, pgettext
from ..errors import FormulaError
from .plain_text import text
from .printer import latex
from .shapes import fitted_parts
from .tree import Node, is_zero, kind_in_words, walk

# What may be written wherever a formula is wanted. A list is a vector, or the rows of a matrix.
FormulaLike: TypeAlias = (
    Node | sp.Basic | sp.MatrixBase | complex | np.ndarray | Sequence["FormulaLike"]
)
Values = Mapping[Any, FormulaLike]  # symbols, and what to put for them
AnyFormula = TypeVar("AnyFormula", bound="Formula")

_PRODUCTS = {
    ("row", "vector"): "scalar",
    ("vector", "row"): "matrix",
    ("row", "matrix"): "row",
    ("matrix", "vector"): "vector",
    ("matrix", "matrix"): "matrix",
}


@dataclass(frozen=True, eq=False, repr=False)
class Formula(Node):
    """A node with operators, which build nodes of its own class.

    Converting from and to sympy needs the operators, so `Term` supplies it, in `of` and `_sympy_`.
    """

    def __post_init__(self) -> None:
        if any(part.kind != "scalar" for part in self.parts):
            object.__setattr__(self, "parts", fitted_parts(self))

    @classmethod
    def of(cls, thing: FormulaLike) -> Self:
        """A number, an array or a sympy expression, as a formula."""
        raise NotImplementedError

    def _sympy_(self) -> sp.Basic:
        """The formula as sympy takes it."""
        raise NotImplementedError

    def __add__(self, other: FormulaLike) -> Self:
        if is_zero(self):  # where Python's sum() starts
            return self.of(other)
        left, right = alike(self, other, pgettext("formulas", "add"))
        return type(self)("add", (left, right), left.kind)

    def __sub__(self, other: FormulaLike) -> Self:
        left, right = alike(self, other, pgettext("formulas", "subtract"))
        return type(self)("subtract", (left, right), left.kind)

    def __neg__(self) -> Self:
        return type(self)("negative", (self,), self.kind)

    def __pos__(self) -> Self:
        return self

    def __mul__(self, operand: FormulaLike) -> Self:
        other = self.of(operand)
        kinds = self.kind, other.kind
        if "relation" in kinds or ("scalar" not in kinds and kinds not in _PRODUCTS):
            raise _misfit(_("Can't multiply a {0} by a {1}. Is a .T missing?"), self, other)
        scaled = other.kind if self.kind == "scalar" else self.kind
        return type(self)("multiply", (self, other), _PRODUCTS.get(kinds, scaled))

    def __truediv__(self, operand: FormulaLike) -> Self:
        other = self.of(operand)
        if other.kind != "scalar":
            raise _misfit(_("Can't divide by a {0}. Use det(...) or **-1."), other)
        return type(self)("divide", (self, other), self.kind)

    def __pow__(self, operand: FormulaLike) -> Self:
        other = self.of(operand)
        if self.kind not in ("scalar", "matrix") or other.kind != "scalar":
            raise FormulaError(
                _("Only scalars and matrices have powers. For a vector, use norm(x)**2.")
            )
        return type(self)("power", (self, other), self.kind)

    def __matmul__(self, operand: FormulaLike) -> Self:
        """As `*` where the shapes fit. Elsewhere, as in numpy, a vector needs no .T."""
        other = self.of(operand)
        return self * other if (self.kind, other.kind) in _PRODUCTS else dot(self, other)

    def _reflected(self, method: str, other: FormulaLike) -> Self:
        return getattr(self.of(other), f"__{method}__")(self)

    __radd__, __rsub__ = partialmethod(_reflected, "add"), partialmethod(_reflected, "sub")
    __rmul__, __rmatmul__ = partialmethod(_reflected, "mul"), partialmethod(_reflected, "matmul")
    __rtruediv__, __rpow__ = partialmethod(_reflected, "truediv"), partialmethod(_reflected, "pow")

    def __xor__(self, other: FormulaLike) -> NoReturn:
        raise FormulaError(
            _("In Python a power is written **, as in x**2, and a transpose x.T. Not ^.")
        )

    __rxor__ = __xor__

    def __abs__(self) -> Self:
        if self.kind != "scalar":
            raise FormulaError(_("abs is for scalars. Use norm(x) or det(Sigma)."))
        return type(self)("call", (self,), label="abs", data=sp.Abs)

    def __getitem__(self, place: FormulaLike) -> Self:
        """An entry, counted from 1 as in the formulas: `x[1]`, `x[k]`, `Sigma[1, 2]`."""
        places = [self.of(p) for p in (place if isinstance(place, tuple) else (place,))]
        if self.kind == "scalar" and len(places) <= 2 and all(map(is_zero, places)):
            return self  # sympy's way to take the only entry of a 1 × 1 product
        if len(places) != {"vector": 1, "matrix": 2}.get(self.kind):
            raise FormulaError(_("A vector takes one index, a matrix two, and a scalar none."))
        if any(p.op == "number" and p.data < 1 for p in places):
            raise FormulaError(_("Entries are counted from 1, as in the formulas."))
        return type(self)("entry", (self, *places))

    @property
    def T(self) -> Self:
        """The transpose.

        >>> from bayesviz.symbolic import vector
        >>> (vector("x").T * vector("x")).explicit(d=2)
        x_1**2 + x_2**2
        """
        kind = {"vector": "row", "row": "vector"}.get(self.kind, "matrix")
        return self if self.kind == "scalar" else type(self)("transpose", (self,), kind)

    def at(self, values: Values) -> Self:
        """This formula with some symbols set to other terms, shown with an evaluation bar.

        >>> from bayesviz.symbolic import scalar
        >>> x = scalar("x")
        >>> (x**2).at({x: 3}).explicit()
        9
        """
        pairs = substitutions(values, self.of)
        if any(symbol.data.role == "dimension" for symbol, _ in pairs):
            raise FormulaError(_("To fix the dimension, pass given={d: 2} to derive."))
        return type(self)("at", (self, *(term for pair in pairs for term in pair)), self.kind)

    @cached_property
    def latex(self) -> str:
        return latex(self)

    def _latex(self, printer: Printer) -> str:
        return self.latex

    def __repr__(self) -> str:
        return self.latex + (f" = {latex(self.parts[0])}" if self.op == "define" else "")

    def __str__(self) -> str:
        is_name = self.op == "symbol" and self.kind == "scalar" and not self.parts
        if is_name and keyword.iskeyword(self.label):
            return text(self) + "_"  # as sp.lambdify spells it
        return text(self)

    def _repr_latex_(self) -> str:
        return rf"$\displaystyle {self!r}$"


def dot(left: AnyFormula, other: FormulaLike) -> AnyFormula:
    """The product as numpy reads it, where a vector is a row or a column as its place needs."""
    right = left.of(other)
    if "scalar" in (left.kind, right.kind):
        return left * right
    return (left.T if left.kind == "vector" else left) * (right.T if right.kind == "row" else right)


def as_symbol(term: AnyFormula) -> AnyFormula:
    if term.op != "symbol":
        raise FormulaError(
            _("{formula} is a formula, and a single symbol is needed here.").format(formula=term)
        )
    return term


def _misfit(message: str, *terms: Node, **words: str) -> ValueError:
    return FormulaError(message.format(*(kind_in_words(term.kind) for term in terms), **words))


def alike(left: AnyFormula, other: FormulaLike, verb: str) -> tuple[AnyFormula, AnyFormula]:
    """Two terms of one kind. A zero takes the other's."""
    right = left.of(other)
    kind = right.kind if is_zero(left) else left.kind
    left, right = (replace(term, kind=kind) if is_zero(term) else term for term in (left, right))
    if left.kind != right.kind or kind == "relation":
        message = _("Can't {verb} a {0} and a {1}. Is a .T, or the identity matrix I, missing?")
        raise _misfit(message, left, right, verb=verb)
    return left, right


def relation(left: AnyFormula, sign: str, right: FormulaLike) -> AnyFormula:
    sides = alike(left, right, pgettext("formulas", "compare"))
    if sign != "==" and sides[0].kind != "scalar":
        raise FormulaError(_("Only scalars have an order."))
    return type(left)("relation", sides, "relation", sign)


def substitutions(
    values: Values, read: Callable[[FormulaLike], AnyFormula]
) -> list[tuple[AnyFormula, AnyFormula]]:
    """Each symbol with its value, both read as formulas."""
    if not isinstance(values, dict):
        raise FormulaError(_("Give the values as a dictionary, such as {Sigma: sigma**2 * I}."))
    verb = pgettext("formulas", "exchange")
    return [alike(as_symbol(read(symbol)), value, verb) for symbol, value in values.items()]


def rewritten(term: AnyFormula, rule: Callable[[AnyFormula], AnyFormula | None]) -> AnyFormula:
    """A copy in which each part that the rule has a replacement for is replaced."""
    done: dict[int, AnyFormula] = {}

    def visit(part: Any) -> AnyFormula:
        if id(part) not in done:
            new = rule(part)
            if new is None:
                parts = tuple(map(visit, part.parts))
                same = all(a is b for a, b in zip(parts, part.parts, strict=True))
                new = part if same else replace(part, parts=parts)
            done[id(part)] = new
        return done[id(part)]

    return visit(term)


def substituted(term: AnyFormula, values: Values) -> AnyFormula:
    """The formula with the values written in, in the author's order."""
    new = {symbol.key: value for symbol, value in substitutions(values, term.of)}

    def rule(part: AnyFormula) -> AnyFormula | None:
        if not any(node.op == "symbol" and node.key in new for node in walk(part)):
            return part
        if part.op == "define":
            return rewritten(term.of(part.parts[0]), rule)
        if any(variable.key in new for variable in part.variables):
            return part.at(values)
        return new.get(part.key) if part.op == "symbol" else None

    return rewritten(term, rule)
