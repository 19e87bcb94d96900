"""The sympy symbols that one of our symbols is written out in: x_1, x_2, Sigma_12."""

from collections.abc import Callable
from functools import cache

import numpy as np
import sympy as sp
from sympy.printing.printer import Printer

from .lettering import name_latex
from .tree import POSITIVE, Facts


@cache
def assumptions(range: sp.Interval, traits: frozenset[str]) -> dict[str, bool]:
    """As much of the facts as a sympy symbol can hold."""
    signs = {"positive": POSITIVE, "nonnegative": POSITIVE.closure}
    signs |= {"negative": sp.Interval.open(-sp.oo, 0), "nonpositive": sp.Interval(-sp.oo, 0)}
    holding = [sign for sign, values in signs.items() if range.is_subset(values)]
    return dict.fromkeys(["real", *holding, *traits], True)


class _Bracketed(sp.Symbol):
    """A name such as P(omega_1), whose bracket sympy would set in the subscript."""

    def _latex(self, printer: Printer) -> str:
        return name_latex(self.name)


def _symbol(name: str, **assumed: bool) -> sp.Symbol:
    return (_Bracketed if "(" in name else sp.Symbol)(name, **assumed)


def symbols_for(
    name: str,
    kind: str,
    shape: tuple[int, ...],
    facts: Facts,
    new: Callable[..., sp.Symbol] = _symbol,
) -> sp.Symbol | np.ndarray:
    """A sympy symbol, or an array of them (symmetric, for a covariance)."""
    if kind == "scalar":
        return new(name, **assumptions(facts.range, facts.traits))
    stem = name + ("," if "_" in name else "_")
    if kind == "vector":
        return np.array([[new(f"{stem}{row + 1}", real=True)] for row in range(shape[0])])
    entries = np.full(shape, sp.S.Zero)
    comma = "," if max(shape) > 9 else ""
    for row, column in np.ndindex(shape):
        label = f"{stem}{row + 1}{comma}{column + 1}"
        if facts.role and row == column:
            entries[row, column] = new(label, positive=True)
        elif facts.role == "covariance" and row > column:
            entries[row, column] = entries[column, row]
        elif facts.role in ("", "covariance") or (facts.role == "triangular" and row > column):
            entries[row, column] = new(label, real=True)
    return entries
