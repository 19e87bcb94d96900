"""Prove that a scalar expression is positive, from the signs of its parts.

sympy knows that a symbol is positive, but not that it lies between 0 and 1. So a symbol s with a
range is replaced by what runs over that range, such as u / (u + v) for positive u and v. Then
1 − s becomes v / (u + v), whose sign is plain.

>>> s = sp.Symbol("s", positive=True)
>>> Signs({s: sp.Interval.open(0, 1)}, []).positive(s - s**2), (s - s**2).is_positive
(True, None)
"""

from functools import cache, lru_cache
from math import prod

import sympy as sp

from .rational import arithmetic_parts, unknowns, with_generators

Ranges = dict[sp.Symbol, sp.Interval]
Shift = dict[sp.Symbol, sp.Expr]  # a change of variables, under which sympy can see more signs

# The most parts that an expression may have, since each of these grows fast with them.
_MOST_TO_FACTOR = 80
_MOST_TO_SHIFT = 20
_MOST_TO_SOLVE = 7

_RANGES_SYMPY_KNOWS = (sp.S.Reals, sp.Interval.open(0, sp.oo))


@lru_cache(maxsize=1024)
def factored(e: sp.Expr) -> sp.Expr:
    if len(parts := arithmetic_parts(e)) > _MOST_TO_FACTOR:
        return e
    polynomial, back = with_generators(e)
    hidden = {part: sp.Dummy() for part in sp.ordered(p for p in parts if p.is_Function)}
    back |= {dummy: part for part, dummy in hidden.items()}
    return sp.factor(polynomial.xreplace(hidden)).xreplace(back).xreplace(back)


def _within(values: sp.Interval) -> sp.Expr:
    """An expression that runs over the interval as a new symbol runs from 0 upwards."""
    low, high = values.start, values.end
    u = sp.Dummy(positive=True) if values.is_open else sp.Dummy(nonnegative=True)
    if low.is_finite and high.is_finite:
        v = sp.Dummy(**u.assumptions0)
        return (low * v + high * u) / (u + v)
    return low + u if low.is_finite else high - u


def _shifts(ranges: Ranges, positives: list[sp.Expr]) -> list[Shift]:
    """One for the ranges, and one more for each symbol that a positive can be solved for."""
    inside = {
        s: _within(values) for s, values in ranges.items() if values not in _RANGES_SYMPY_KNOWS
    }
    shifts = [inside]
    for known in positives:
        if len(arithmetic_parts(known)) > _MOST_TO_SOLVE or known.has(sp.Function):
            continue
        for s in sp.ordered(known.free_symbols):
            if (slope := known.diff(s)).is_Rational and slope:
                moved = s + (sp.Dummy(positive=True) - known) / slope
                shifts.append(inside | {s: moved.expand().xreplace(inside)})
    return shifts


class Signs:
    """What follows from the symbols' ranges, and from some expressions known to be positive."""

    def __init__(self, ranges: Ranges, positives: list[sp.Expr]) -> None:
        self._ranges, self._known = ranges, positives
        self._shifts = _shifts(ranges, positives)
        self.positive = cache(self._positive)

    def is_real(self, e: sp.Expr) -> bool:
        roots = [p.base for p in e.atoms(sp.Pow) if not p.exp.is_integer]
        inside = roots + [log.args[0] for log in e.atoms(sp.log)]
        partial = e.has(sp.I, sp.asin, sp.acos, sp.acosh, sp.atanh, sp.LambertW)
        return not partial and all(self.positive(argument, True) for argument in inside)

    def _positive(self, e: sp.Expr, or_zero: bool = False) -> bool:
        """True only if it is proved. False says nothing."""
        if e in self._known or (e.is_nonnegative if or_zero else e.is_positive):
            return True
        if e.is_Mul and (-e).is_Mul:
            return self._positive_product(e, or_zero)
        if e.is_Mul and (-e).is_Pow:
            return bool((-e).exp.is_odd) and self.positive(-(-e).base, or_zero)
        if isinstance(e, sp.exp | sp.erfc):
            return self.is_real(e.args[0])
        if e.is_Pow:
            return self._positive_power(e.base, e.exp, or_zero)
        if isinstance(e, sp.gamma | sp.beta | sp.Min):
            return all(self.positive(argument) for argument in e.args)
        if isinstance(e, sp.Sum | sp.Product) and all(k[1] == 1 for k in e.limits):
            return self.positive(e.function, or_zero)
        return self._positive_sum(e, or_zero)

    def _positive_product(self, e: sp.Mul, or_zero: bool) -> bool:
        down = [factor for factor in e.args if not self.positive(factor, or_zero)]
        return len(down) % 2 == 0 and all(self.positive(-factor, or_zero) for factor in down)

    def _positive_power(self, base: sp.Expr, exponent: sp.Expr, or_zero: bool) -> bool:
        if exponent.is_even and (self.positive(-base) or (or_zero and self.is_real(base))):
            return True
        return self.positive(base, or_zero) and self.is_real(exponent)

    def _positive_sum(self, e: sp.Expr, or_zero: bool) -> bool:
        """Of one term or more: term by term, as one logarithm, in factors, or shifted."""
        if e.is_Add and all(self.positive(term, True) for term in e.args):
            return or_zero or any(map(self.positive, e.args))
        terms = [term.as_coeff_Mul() for term in sp.Add.make_args(e)]
        if all(k.is_Integer and self._is_real_logarithm(f) for k, f in terms):
            return self.positive(prod(f.args[0] ** k for k, f in terms) - 1, or_zero)
        if not (e.is_Add or e.is_Symbol or (-e).is_Symbol):
            return False
        if (product := factored(e)) != e and not product.is_Add and self.positive(product, or_zero):
            return True
        return self._positive_when_shifted(e, or_zero)

    def _is_real_logarithm(self, e: sp.Expr) -> bool:
        return isinstance(e, sp.log) and self.positive(e.args[0])

    def _positive_when_shifted(self, e: sp.Expr, or_zero: bool) -> bool:
        if len(arithmetic_parts(e)) > _MOST_TO_SHIFT:
            return False
        others = [part for part in unknowns(e) if not part.is_Atom]
        if not all(self.positive(part) for part in others):
            return False
        e = e.xreplace({part: sp.Dummy(positive=True) for part in others})
        for shift in self._shifts:
            if not e.has(*shift):
                continue
            top, bottom = e.xreplace(shift).as_numer_denom()
            top = top.expand() * sp.sign(bottom.expand())
            if top.is_nonnegative if or_zero else top.is_positive:
                return True
        return False
