"""Prove that an expression is zero by putting it over one denominator and multiplying out.

`simplify` and `cancel` can take minutes on 3 × 3 inverses. This needs no greatest common divisors,
and gives up at a fixed size, so its verdict doesn't depend on the machine's speed.
"""

from collections import Counter
from functools import cache
from typing import Any

import sympy as sp

_MOST_PRODUCTS = 30_000  # of one monomial by another, in one proof


class _TooLarge(Exception):
    pass


def _is_arithmetic(expression: sp.Expr) -> bool:
    return (
        expression.is_Add or expression.is_Mul or (expression.is_Pow and expression.exp.is_Integer)
    )


def is_zero(expression: sp.Expr) -> bool:
    """True only if it is identically zero. Logarithms, roots and the like count as unknowns."""

    @cache
    def unknowns(part: sp.Expr) -> frozenset[sp.Expr]:
        if _is_arithmetic(part):
            return frozenset().union(*map(unknowns, part.args))
        return frozenset() if part.is_Rational else frozenset({part})

    if expression.has(sp.nan, sp.zoo) or unknowns(expression) & {sp.oo, -sp.oo}:
        return False
    names = sorted(unknowns(expression), key=sp.default_sort_key)
    ring, *generators = sp.ring([sp.Dummy() for _ in names] or [sp.Dummy()], sp.QQ)
    spent = 0

    def times(polynomial: Any, factors: Counter[Any]) -> Any:
        nonlocal spent
        for factor in factors.elements():
            spent += len(polynomial) * len(factor)
            if spent > _MOST_PRODUCTS:
                raise _TooLarge
            polynomial = polynomial * factor
        return polynomial

    @cache
    def fraction(part: sp.Expr) -> tuple[Any, Counter[Any]]:
        """A numerator, and the factors of a denominator."""
        if not _is_arithmetic(part):
            return ring(part) if part.is_Rational else generators[names.index(part)], Counter()
        if part.is_Pow:
            (top, bottom), power = fraction(part.base), abs(int(part.exp))
            above, below = Counter({top: power}), Counter({f: n * power for f, n in bottom.items()})
            if part.exp < 0 and not top:
                raise ZeroDivisionError
            return (
                (times(ring.one, above), below) if part.exp > 0 else (times(ring.one, below), above)
            )
        parts = [fraction(argument) for argument in part.args]
        common: Counter[Any] = Counter()
        for _, bottom in parts:
            common = common + bottom if part.is_Mul else common | bottom
        if part.is_Mul:
            return times(ring.one, Counter(top for top, _ in parts)), common
        return sum((times(top, common - bottom) for top, bottom in parts), ring.zero), common

    try:
        return not fraction(expression)[0]
    except (_TooLarge, ZeroDivisionError):
        return False


def simplifies_to_zero(expression: sp.Expr) -> bool:
    """A second try, for a short scalar formula whose roots or exponentials have to be merged."""
    if expression.has(sp.Integral, sp.Sum) or sp.count_ops(expression) > 40:
        return False
    return sp.simplify(expression) == 0


def open_logs(expression: sp.Expr, positive: list[sp.Expr]) -> sp.Expr:
    """Split logarithms of products, given some expressions (determinants) known to be positive."""
    hidden = {known: sp.Dummy(positive=True) for known in positive}
    shown = {dummy: known for known, dummy in hidden.items()}
    return expression.replace(
        sp.log, lambda a: sp.expand_log(sp.log(a.xreplace(hidden))).xreplace(shown)
    )
