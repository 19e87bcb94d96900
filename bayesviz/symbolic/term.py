"""A term is a formula as its author wrote it: a tree, which turns into sympy when sympy asks."""

import keyword
import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partialmethod
from typing import Any, NoReturn

import numpy as np
import sympy as sp

from ..language import _, pgettext
from ._evaluate.arrays import is_numeric, on_arrays
from ._evaluate.numeric_function import numeric_function
from ._evaluate.world import NeedsSize, World
from ._formula.printer import latex
from ._formula.remedies import shorten_tracebacks
from ._formula.text import text
from ._formula.tree import Node, Unverifiable, dimensions, is_zero, kind_in_words, walk
from .errors import FormulaAttributeError, FormulaError

_PRODUCTS = {
    ("row", "vector"): "scalar",
    ("vector", "row"): "matrix",
    ("row", "matrix"): "row",
    ("matrix", "vector"): "vector",
    ("matrix", "matrix"): "matrix",
}
# A row times a column is a 1 × 1 matrix to sympy and numpy, and a scalar to us.
_OWN_VALUE = ("det", "trace", "item")
_HOOKS = ("_diff_wrt", "_eval_determinant", "_eval_trace")  # that sympy looks for

shorten_tracebacks()


@dataclass(frozen=True, eq=False, repr=False)
class Term(Node):
    r"""A scalar, vector or matrix formula that prints in the order in which it was written.

    sympy's functions take it, and it has sympy's methods. Both return plain sympy, but for
    vectors and matrices of any size, which stay terms.

    >>> from bayesviz.symbolic import scalar
    >>> t = scalar("t")
    >>> 1 + t**2 - 5, sp.solve(1 + t**2 - 5, t), (1 + t**2).subs(t, 3)
    (1 + t^{2} - 5, [-2, 2], 10)
    """

    _op_priority = 100  # sympy leaves `symbol * term` to us
    _iterable = False

    @on_arrays(operator.add)
    def __add__(self, other: Any) -> "Term":
        if is_zero(self):  # where Python's sum() starts
            return as_term(other)
        left, right = alike(self, other, pgettext("formulas", "add"))
        return Term("add", (left, right), left.kind)

    @on_arrays(operator.sub)
    def __sub__(self, other: Any) -> "Term":
        left, right = alike(self, other, pgettext("formulas", "subtract"))
        return Term("subtract", (left, right), left.kind)

    def __neg__(self) -> "Term":
        return Term("negative", (self,), self.kind)

    def __pos__(self) -> "Term":
        return self

    @on_arrays(operator.mul)
    def __mul__(self, other: Any) -> "Term":
        other = as_term(other)
        kinds = self.kind, other.kind
        if "relation" in kinds or ("scalar" not in kinds and kinds not in _PRODUCTS):
            raise _misfit(_("Can't multiply a {0} by a {1}. Is a .T missing?"), self, other)
        return Term("multiply", (self, other), _PRODUCTS.get(kinds, kinds[kinds[0] == "scalar"]))

    @on_arrays(operator.truediv)
    def __truediv__(self, other: Any) -> "Term":
        other = as_term(other)
        if other.kind != "scalar":
            raise _misfit(_("Can't divide by a {0}. Use det(...) or **-1."), other)
        return Term("divide", (self, other), self.kind)

    @on_arrays(operator.pow)
    def __pow__(self, other: Any) -> "Term":
        other = as_term(other)
        if self.kind not in ("scalar", "matrix") or other.kind != "scalar":
            raise FormulaError(
                _("Only scalars and matrices have powers. For a vector, use norm(x)**2.")
            )
        return Term("power", (self, other), self.kind)

    def __matmul__(self, other: Any) -> "Term":
        """As `*` where the shapes fit. Elsewhere, as in numpy, a vector needs no .T."""
        other = as_term(other)
        return self * other if (self.kind, other.kind) in _PRODUCTS else dot(self, other)

    def _reflected(self, method: str, other: Any) -> "Term":
        return getattr(as_term(other), f"__{method}__")(self)

    def _compared(self, sign: str, other: Any) -> "Term":
        return NotImplemented if is_numeric(self, other) else relation(self, sign, other)

    __radd__, __rsub__ = partialmethod(_reflected, "add"), partialmethod(_reflected, "sub")
    __rmul__, __rmatmul__ = partialmethod(_reflected, "mul"), partialmethod(_reflected, "matmul")
    __rtruediv__, __rpow__ = partialmethod(_reflected, "truediv"), partialmethod(_reflected, "pow")
    __gt__, __ge__ = partialmethod(_compared, ">"), partialmethod(_compared, ">=")
    __lt__, __le__ = partialmethod(_compared, "<"), partialmethod(_compared, "<=")

    def __xor__(self, other: Any) -> NoReturn:
        raise FormulaError(
            _("In Python a power is written **, as in x**2, and a transpose x.T. Not ^.")
        )

    __rxor__ = __xor__

    def __abs__(self) -> "Term":
        if self.kind != "scalar":
            raise FormulaError(_("abs is for scalars. Use norm(x) or det(Sigma)."))
        return Term("call", (self,), label="abs", data=sp.Abs)

    def __getitem__(self, place: Any) -> "Term":
        """An entry, counted from 1 as in the formulas: `x[1]`, `x[k]`, `Sigma[1, 2]`."""
        places = [as_term(p) for p in (place if isinstance(place, tuple) else (place,))]
        if self.kind == "scalar" and len(places) <= 2 and all(map(is_zero, places)):
            return self  # sympy's way to take the only entry of a 1 × 1 product
        if len(places) != {"vector": 1, "matrix": 2}.get(self.kind):
            raise FormulaError(_("A vector takes one index, a matrix two, and a scalar none."))
        if any(p.op == "number" and p.data < 1 for p in places):
            raise FormulaError(_("Entries are counted from 1, as in the formulas."))
        return Term("entry", (self, *places))

    @property
    def T(self) -> "Term":
        """The transpose.

        >>> from bayesviz.symbolic import vector
        >>> (vector("x").T * vector("x")).explicit(d=2)
        x_1**2 + x_2**2
        """
        kind = {"vector": "row", "row": "vector"}.get(self.kind, "matrix")
        return self if self.kind == "scalar" else Term("transpose", (self,), kind)

    def at(self, values: dict[Any, Any]) -> "Term":
        """This formula with some symbols set to other terms, shown with an evaluation bar.

        >>> from bayesviz.symbolic import scalar
        >>> x = scalar("x")
        >>> (x**2).at({x: 3}).explicit()
        9
        """
        pairs = substitutions(values)
        if any(symbol.data.role == "dimension" for symbol, _ in pairs):
            raise FormulaError(_("To fix the dimension, pass given={d: 2} to derive."))
        return Term("at", (self, *(term for pair in pairs for term in pair)), self.kind)

    def explicit(self, d: int = 2) -> Any:
        """Written out entry by entry in d dimensions, as a plain sympy expression or matrix.

        >>> from bayesviz.symbolic import covariance, det
        >>> det(covariance("S")).explicit(d=2)
        S_11*S_22 - S_12**2
        """
        return World(d).as_sympy(self)

    def function(self, *symbols: Any) -> Callable[..., Any]:
        """A numeric function of the symbols. Leading axes broadcast, so x may be rows of points.

        >>> from bayesviz.symbolic import vector
        >>> x, w = vector("x w")
        >>> (w.T * x).function(x, w)([[1, 2], [3, 4]], [1, 10])
        array([21., 43.])
        """
        return numeric_function(self, [as_symbol(symbol) for symbol in symbols])

    @cached_property
    def latex(self) -> str:
        return latex(self)

    def _latex(self, printer: Any) -> str:
        return self.latex

    def __repr__(self) -> str:
        return self.latex + (f" = {latex(self.parts[0])}" if self.op == "define" else "")

    def __str__(self) -> str:
        if self.op == "symbol" and self.kind == "scalar" and not self.parts:
            return text(self) + "_" * keyword.iskeyword(self.label)  # as sp.lambdify spells it
        return text(self)

    def _repr_latex_(self) -> str:
        return rf"$\displaystyle {self!r}$"

    @cached_property
    def _plain(self) -> Any:
        possible = dimensions([self])
        return World(possible[0] if len(possible) == 1 else None).as_sympy(self)

    def _for_sympy(self) -> Any:
        from ._formula.stand_ins import stand_in  # which builds terms

        try:
            return self._plain
        except (NeedsSize, Unverifiable):
            return stand_in(self)

    def _sympy_(self) -> Any:
        plain = self._for_sympy()
        return plain.as_immutable() if isinstance(plain, sp.MatrixBase) else plain

    def diff(self, *variables: Any, **options: Any) -> Any:
        """sympy's method, which `sp.diff` calls, extended to vectors and matrices of any size."""
        from ._formula.stand_ins import derivative

        return derivative(self, variables, options)

    def __getattr__(self, name: str) -> Any:
        """sympy's methods and properties, such as `subs`, `coeff` and `free_symbols`."""
        if vars(self).get("kind") == "scalar" and name in (*_OWN_VALUE, "inv"):
            return lambda: 1 / self if name == "inv" else self
        if name in ("exp", "log", "sqrt"):  # what numpy calls on each entry of an array of terms
            return lambda: getattr(np, name)(self)
        owner = sp.Matrix if vars(self).get("kind") in _ARRAYS else sp.Symbol
        if (name.startswith("_") and name not in _HOOKS) or not hasattr(owner, name):
            raise FormulaAttributeError(
                _(
                    "A formula has no .{name}. Use sympy's methods, such as .inv(), .det() and "
                    ".subs(), or the functions of bayesviz.symbolic."
                ).format(name=name)
            )
        return getattr(self._for_sympy(), name)

    @cached_property
    def _identity(self) -> Any:
        try:
            return self._plain.as_immutable() if self.kind in _ARRAYS else self._plain
        except (ValueError, ArithmeticError):
            return self.op, self.kind, self.label, self.parts, self.data, self.sizes

    def __eq__(self, other: object) -> bool:
        """As in sympy: the same expression, but for the order of sums and products of scalars."""
        if isinstance(other, sp.Basic):
            return self._sympy_() == other
        return self is other or self._identity == getattr(other, "_identity", other)

    def __hash__(self) -> int:
        return hash(self._identity)

    def __bool__(self) -> bool:
        try:
            return self.kind != "relation" or bool(self._for_sympy())
        except TypeError:
            words = _("Python can't tell whether {formula}. Use minimum, maximum or .subs().")
            raise FormulaError(words.format(formula=self)) from None

    def __iter__(self) -> Iterator["Term"]:
        """`sp.lambdify(t, ...)` loops over a lone symbol."""
        if self.kind != "scalar":
            raise FormulaError(_("To loop over the entries, write them out with .explicit(d=2)."))
        return iter([self])

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        function = ufunc if method == "__call__" else getattr(ufunc, method)
        return self.__array_function__(function, (), inputs, options)

    def __array_function__(self, function: Any, types: Any, arguments: Any, options: Any) -> Any:
        from ._evaluate.with_numpy import call  # which builds terms

        return call(function, arguments, options)

    def __float__(self) -> float:
        try:
            return float(self._plain)
        except (TypeError, NeedsSize, Unverifiable):
            raise FormulaError(
                _(
                    "A formula is not a number. "
                    "Import sqrt, exp, ln and the like from bayesviz.symbolic, or use .function()."
                )
            ) from None

    def __round__(self, digits: int | None = None) -> float:
        return round(float(self), digits)

    def __format__(self, style: str) -> str:
        is_for_numbers = style.endswith(("e", "f", "g", "%"))
        return format(float(self) if is_for_numbers else str(self), style)

    def __index__(self) -> NoReturn:
        raise FormulaError(
            _(
                "A formula can't count entries or repeats. Write I for the identity matrix, "
                "Sum for a sum, and len(x) for the size of an array."
            )
        )


_ARRAYS = ("vector", "row", "matrix")


def as_term(thing: Any) -> Term:
    """A term from a term, a derivation, a number, or a sympy expression, relation or matrix."""
    if isinstance(thing := getattr(thing, "result", thing), Term):
        return thing
    from ._formula.reading import from_plain  # which builds terms

    return from_plain(thing)


def dot(left: Any, right: Any) -> Term:
    """The product as numpy reads it, where a vector is a row or a column as its place needs."""
    left, right = as_term(left), as_term(right)
    if "scalar" in (left.kind, right.kind):
        return left * right
    return (left.T if left.kind == "vector" else left) * (right.T if right.kind == "row" else right)


def as_symbol(thing: Any) -> Term:
    if (term := as_term(thing)).op != "symbol":
        raise FormulaError(
            _("{formula} is a formula, and a single symbol is needed here.").format(formula=term)
        )
    return term


def _misfit(message: str, *terms: Term, **words: str) -> ValueError:
    return FormulaError(message.format(*(kind_in_words(term.kind) for term in terms), **words))


def alike(left: Any, right: Any, verb: str) -> tuple[Term, Term]:
    """Two terms of one kind. A zero takes the other's."""
    left, right = as_term(left), as_term(right)
    kind = right.kind if is_zero(left) else left.kind
    left, right = (replace(term, kind=kind) if is_zero(term) else term for term in (left, right))
    if left.kind != right.kind or kind == "relation":
        message = _("Can't {verb} a {0} and a {1}. Is a .T, or the identity matrix I, missing?")
        raise _misfit(message, left, right, verb=verb)
    return left, right


def relation(left: Any, sign: str, right: Any) -> Term:
    sides = alike(left, right, pgettext("formulas", "compare"))
    if sign != "==" and sides[0].kind != "scalar":
        raise FormulaError(_("Only scalars have an order."))
    return Term("relation", sides, "relation", sign)


def substitutions(values: dict[Any, Any]) -> list[tuple[Term, Term]]:
    if not isinstance(values, dict):
        raise FormulaError(_("Give the values as a dictionary, such as {Sigma: sigma**2 * I}."))
    verb = pgettext("formulas", "exchange")
    return [alike(as_symbol(symbol), value, verb) for symbol, value in values.items()]


def rewritten(term: Term, rule: Callable[[Term], Term | None]) -> Term:
    """A copy in which each part that the rule has a replacement for is replaced."""
    done: dict[int, Term] = {}

    def visit(part: Any) -> Term:
        if id(part) not in done:
            new = rule(part)
            if new is None:
                parts = tuple(map(visit, part.parts))
                same = all(a is b for a, b in zip(parts, part.parts, strict=True))
                new = part if same else replace(part, parts=parts)
            done[id(part)] = new
        return done[id(part)]

    return visit(term)


def substituted(term: Term, values: dict[Any, Any]) -> Term:
    """The formula with the values written in, in the author's order."""
    new = {symbol.key: value for symbol, value in substitutions(values)}

    def rule(part: Term) -> Term | None:
        if not any(node.op == "symbol" and node.key in new for node in walk(part)):
            return part
        if part.op == "define":
            return rewritten(as_term(part.parts[0]), rule)
        if any(variable.key in new for variable in part.variables):
            return part.at(values)
        return new.get(part.key) if part.op == "symbol" else None

    return rewritten(term, rule)
