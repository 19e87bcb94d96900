"""Where formulas meet sympy: its functions take them, and they have its methods.

A formula is written out in plain sympy if it can be. If its vectors have any size it can't, and
sympy gets stand-ins for those parts.

>>> from bayesviz.symbolic import scalar, vector
>>> t, x = scalar("t"), vector("x")
>>> sp.expand((t + 1) ** 2), sp.expand((x.T * x + 1) ** 2)
(t**2 + 2*t + 1, (x.T*x)**2 + 2*(x.T*x) + 1)
"""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from functools import cached_property, reduce
from typing import Any, NoReturn, Self, TypeAlias

import numpy as np
import sympy as sp

from ...language import _
from .._formula.algebra import Formula, FormulaLike, rewritten
from .._formula.functions import derivative
from .._formula.shapes import NeedsSize
from .._formula.stand_ins import ALGEBRA, Whole, needs_size, sealed
from .._formula.tree import Unverifiable, dimensions
from ..errors import FormulaAttributeError, FormulaError
from .world import World

Plain: TypeAlias = sp.Basic | sp.MatrixBase  # sympy's own expression or matrix

_ARRAYS = ("vector", "row", "matrix")
# A row times a column is a 1 × 1 matrix to sympy and numpy, and a scalar to us.
_OWN_VALUE = ("det", "trace", "item")
_HOOKS = ("_diff_wrt", "_eval_determinant", "_eval_trace")  # that sympy looks for


class LikeSympy(Formula):
    """A formula that passes for one of sympy's expressions, and for a number if it is one."""

    _op_priority = 100  # sympy leaves `symbol * term` to us
    _iterable = False

    @cached_property
    def _plain(self) -> Plain:
        possible = dimensions([self])
        return World(possible[0] if len(possible) == 1 else None).as_sympy(self)

    def _for_sympy(self) -> Plain:
        try:
            return self._plain
        except (NeedsSize, Unverifiable):
            return _stand_in(self)

    def _sympy_(self) -> sp.Basic:
        plain = self._for_sympy()
        return plain.as_immutable() if isinstance(plain, sp.MatrixBase) else plain

    def diff(self, *variables: FormulaLike, **options: object) -> Plain | Self:
        """sympy's method, which `sp.diff` calls, extended to vectors and matrices of any size."""
        ours = [thing for thing in (self, *variables) if isinstance(thing, Formula)]
        if not any(isinstance(thing._sympy_(), Whole) for thing in ours):
            return self._for_sympy().diff(*variables, **options)
        if len(variables) == 2 and isinstance(variables[1], int):
            return derivative(self, variables[0], order=variables[1])
        return reduce(derivative, variables, self)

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
    def _identity(self) -> Hashable:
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

    def __iter__(self) -> Iterator[Self]:
        """`sp.lambdify(t, ...)` loops over a lone symbol."""
        if self.kind != "scalar":
            raise FormulaError(_("To loop over the entries, write them out with .explicit(d=2)."))
        return iter([self])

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


def _stand_in(term: Formula) -> sp.Basic:
    """What sympy gets for a formula that can't be written out."""
    if term.kind not in ("scalar", "relation"):
        return Whole(term)

    def seal(node: Formula) -> Formula | None:
        if node.op in ALGEBRA and all(part.kind in ("scalar", "relation") for part in node.parts):
            return None
        with suppress(NeedsSize, Unverifiable):
            return type(term)("number", data=World(None).as_sympy(node))
        if node.kind == "relation":
            raise needs_size()
        return type(term)("number", data=sealed(node))

    return World(None).as_sympy(rewritten(term, seal))
