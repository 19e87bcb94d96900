"""Prove that an expression is zero by putting it over one denominator and multiplying out.

`simplify` and `cancel` can take minutes on 3 × 3 inverses. This needs no greatest common divisors.

>>> t = sp.Symbol("t")
>>> is_zero(1 / (1 + sp.exp(-t)) - sp.exp(t) / (1 + sp.exp(t)))
True
"""

import math
from collections import Counter
from functools import cache, cmp_to_key

import sympy as sp
from sympy.polys.rings import PolyElement

from .._evaluate.budget import TooLong

_MOST_PRODUCTS = 30_000  # of one monomial by another
_MOST_ROUNDS = 3  # of putting (√f)² = f
_MOST_TERMS = 200  # of a numerator that gets another round


def _is_arithmetic(e: sp.Expr) -> bool:
    return e.is_Add or e.is_Mul or (e.is_Pow and e.exp.is_Integer)


def arithmetic_parts(expression: sp.Expr) -> set[sp.Expr]:
    """Its sums, products and whole powers, and the unknowns that they are made of."""
    seen, waiting = set(), [expression]
    while waiting:
        if (part := waiting.pop()) not in seen:
            seen.add(part)
            waiting += part.args if _is_arithmetic(part) else ()
    return seen


def unknowns(e: sp.Expr) -> set[sp.Expr]:
    return {part for part in arithmetic_parts(e) if not (_is_arithmetic(part) or part.is_Rational)}


def _numerator(expression: sp.Expr) -> tuple[PolyElement, list[sp.Expr]]:
    """A polynomial, and its unknowns. Logarithms, roots and the like count as unknowns."""
    names = sorted(unknowns(expression), key=cmp_to_key(sp.Basic.compare))
    ring, *generators = sp.ring([sp.Dummy() for _ in names] or [sp.Dummy()], sp.QQ)
    spent = 0

    def times(polynomial: PolyElement, factors: Counter[PolyElement]) -> PolyElement:
        nonlocal spent
        for factor in factors.elements():
            spent += len(polynomial) * len(factor)
            if spent > _MOST_PRODUCTS:
                raise TooLong
            polynomial = polynomial * factor
        return polynomial

    @cache
    def fraction(part: sp.Expr) -> tuple[PolyElement, Counter[PolyElement]]:
        """A numerator, and the factors of a denominator."""
        if not _is_arithmetic(part):
            return ring(part) if part.is_Rational else generators[names.index(part)], Counter()
        if part.is_Pow:
            (top, bottom), power = fraction(part.base), abs(int(part.exp))
            above, below = Counter({top: power}), Counter({f: n * power for f, n in bottom.items()})
            if part.exp < 0 and not top:
                raise ZeroDivisionError
            if part.exp < 0:
                above, below = below, above
            return times(ring.one, above), below
        parts = [fraction(argument) for argument in part.args]
        common: Counter[PolyElement] = Counter()
        for _, bottom in parts:
            common = common + bottom if part.is_Mul else common | bottom
        if part.is_Mul:
            return times(ring.one, Counter(top for top, _ in parts)), common
        return sum((times(top, common - bottom) for top, bottom in parts), ring.zero), common

    return fraction(expression)[0], names


def with_generators(expression: sp.Expr) -> tuple[sp.Expr, dict[sp.Dummy, sp.Expr]]:
    """Write exp(t) and exp(t/2), or √f and f^(3/2), as powers of one new symbol. And back."""
    families: dict[tuple[sp.Expr, sp.Expr], dict[sp.Expr, sp.Rational]] = {}
    for unknown in unknowns(expression):
        base, exponent = unknown.as_base_exp()
        if base is sp.E or (exponent.is_Rational and exponent != 1):
            multiple, rest = exponent.as_coeff_Mul(rational=True)
            if rest.could_extract_minus_sign():
                multiple, rest = -multiple, -rest
            families.setdefault((base, rest), {})[unknown] = multiple
    forth, back = {}, {}
    for (base, rest), members in families.items():
        parts = math.lcm(*(multiple.q for multiple in members.values()))
        new = sp.Dummy()
        back[new] = base ** (rest / parts)
        for member, multiple in members.items():
            whole = 0 if base is sp.E else multiple // 1
            forth[member] = base**whole * new ** ((multiple - whole) * parts)
    return expression.xreplace(forth), back


def is_zero(expression: sp.Expr) -> bool:
    """True only if it is identically zero."""
    if unknowns(expression) & {sp.oo, -sp.oo, sp.nan, sp.zoo}:
        return False
    try:
        for _ in range(_MOST_ROUNDS):
            polynomial, back = with_generators(expression)
            roots = [root for root in back.values() if root.is_Pow]
            top, names = _numerator(polynomial)
            if not (top and roots and len(top) < _MOST_TERMS):
                return not top
            expression = top.as_expr(*names).xreplace(back)
    except ZeroDivisionError:
        return False
    return expression == 0
