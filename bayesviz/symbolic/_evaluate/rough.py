"""A quick look along one symbol, in floats: where a formula points to, and its integral."""

import math
from collections.abc import Callable, Iterable
from functools import lru_cache, reduce
from itertools import combinations, pairwise
from typing import Any

import numpy as np
import sympy as sp

Floating = Any  # a float, or an array of them with one for each point
FloatValues = dict[sp.Symbol, Floating]

_ZOOMS = 8  # each narrows a change of sign to a 128th
_MOST_CROSSINGS = 6  # of one landmark, the nearest to 0; sin t has no end of them
_SIZES = np.concatenate([np.geomspace(1e-8, 1e8, 1201), np.geomspace(1e-99, 1e99, 61)])
_NEAR = np.concatenate([-_SIZES[:700:25], _SIZES[:700:25]])


def _elementwise(function: Callable[..., float]) -> np.vectorize:
    def guarded(*arguments: float) -> float:
        try:
            return float(function(*arguments))
        except (ArithmeticError, ValueError, TypeError):
            return math.nan

    return np.vectorize(guarded, otypes=[float])


_FUNCTIONS: dict[str, Callable[..., Floating]] = {
    "Add": lambda *terms: reduce(np.add, terms),
    "Mul": lambda *factors: reduce(np.multiply, factors),
    "Min": lambda *values: reduce(np.minimum, values),
    "Max": lambda *values: reduce(np.maximum, values),
    "And": lambda *truths: reduce(np.logical_and, truths),
    "Or": lambda *truths: reduce(np.logical_or, truths),
    "Piecewise": lambda *pairs: np.select([np.bool(p[1]) for p in pairs], [p[0] for p in pairs]),
    "ExprCondPair": np.broadcast_arrays,
    "Pow": np.power,
    "Abs": np.abs,
    "Heaviside": np.heaviside,
    "ceiling": np.ceil,
    "Equality": np.equal,
    "Unequality": np.not_equal,
    "StrictLessThan": np.less,
    "LessThan": np.less_equal,
    "StrictGreaterThan": np.greater,
    "GreaterThan": np.greater_equal,
    "Rounded": np.positive,
    "Converges": lambda x: np.where(x > 0, 1, np.nan),
    "erf": lambda x: np.asarray(np.frompyfunc(math.erf, 1, 1)(x), float),
    "erfc": lambda x: np.asarray(np.frompyfunc(math.erfc, 1, 1)(x), float),
    "gamma": _elementwise(math.gamma),
    "factorial": _elementwise(lambda n: math.gamma(n + 1)),
}


def roughly(expression: sp.Expr, values: FloatValues) -> Floating:
    """Its value in floats, or NaN. A symbol's value may be an array."""
    known = dict(values)

    def visit(e: sp.Basic) -> Floating:
        if e not in known:
            name = type(e).__name__
            function = _FUNCTIONS.get(name, getattr(np, name, None))
            if e.is_Atom and not e.is_Symbol:
                is_truth = isinstance(e, sp.logic.boolalg.BooleanAtom)
                known[e] = bool(e) if is_truth else float(e) if e.is_extended_real else math.nan
            else:
                known[e] = math.nan if function is None else function(*map(visit, e.args))
        return known[e]

    with np.errstate(all="ignore"):
        return visit(expression)


def landmarks(expressions: Iterable[sp.Expr]) -> list[sp.Expr]:
    """Expressions that are 0 at a pole, a kink, the edge of a domain, or the centre of a curve."""
    found: dict[sp.Expr, None] = {}
    seen = set()

    def visit(e: sp.Basic) -> None:
        if e in seen:
            return
        seen.add(e)
        for part in e.args:
            visit(part)
        marks = []
        if isinstance(e, sp.Min | sp.Max | sp.Rel | sp.KroneckerDelta):
            marks = [a - b for a, b in combinations(e.args, 2)]
        elif e.is_Pow and not (e.exp.is_Integer and e.exp > 0):
            marks = [e.base, e.exp] if e.exp.is_number else [e.base, e.base - 1, e.exp, e.exp + 1]
        elif isinstance(e, sp.Function) and not isinstance(e, sp.Piecewise):
            marks = [part for part in e.args if isinstance(part, sp.Expr)]
        found.update(dict.fromkeys(mark for mark in marks if mark.free_symbols))

    for expression in expressions:
        visit(expression)
    return list(found)


@lru_cache(maxsize=1024)
def with_slope(mark: sp.Expr, symbol: sp.Symbol) -> list[sp.Expr]:
    if not mark.has(symbol) or mark.has(sp.Integral, sp.Sum, sp.Limit):
        return []
    return [part for part in (mark.diff(symbol), mark) if part.has(symbol)]


def places(
    marks: list[sp.Expr], symbol: sp.Symbol, values: FloatValues, low: float, high: float
) -> list[tuple[float, sp.Expr]]:
    """Where each mark or its slope changes sign, as the symbol runs from low to high."""
    ends = [end for end in (low, high) if math.isfinite(end)]
    grid = np.concatenate([[0, *ends], *(end + s * _SIZES for end in {0, *ends} for s in (1, -1))])
    found = []
    for mark in (part for whole in marks for part in with_slope(whole, symbol)):
        grid = np.unique(grid[(low <= grid) & (grid <= high)])

        def signs(x: np.ndarray, mark: sp.Expr = mark) -> np.ndarray:
            return np.sign(np.broadcast_to(roughly(mark, values | {symbol: x}), x.shape))

        here = signs(grid)
        x, sign = grid[np.abs(here) == 1], here[np.abs(here) == 1]
        changes = np.flatnonzero(sign[1:] != sign[:-1])
        changes = changes[np.argsort(np.abs(x[changes]))[:_MOST_CROSSINGS]]
        left, right, rows = x[changes], x[changes + 1], np.arange(len(changes))
        for _ in range(_ZOOMS if len(changes) else 0):  # close in on them all together
            fine = np.linspace(left, right, 129, axis=1)
            first = np.argmax(signs(fine) != sign[changes, None], axis=1)
            left, right = fine[rows, np.maximum(first - 1, 0)], fine[rows, first]
        found += [(float(place), mark) for place in right]
        grid = np.concatenate([grid, right, *(place + _NEAR for place in right)])
    return found


def cuts(
    integrand: sp.Expr, t: sp.Symbol, values: FloatValues, low: float, high: float
) -> list[float]:
    """Points that part a range into pieces with no kink or narrow peak inside."""
    marked = {place for place, _ in places(landmarks([integrand]), t, values, low, high)} | {0.0}
    marked |= {min(marked) - 1, max(marked) + 1}
    inside = [x for x in marked if low < x < high and (x == 0 or 1e-30 < abs(x) < 1e12)]
    return [low, *sorted(inside), high]


def quadrature(
    integrand: sp.Expr, t: sp.Symbol, values: FloatValues, points: list[float]
) -> tuple[float, float] | None:
    """The integral and that of its size, by the tanh-sinh rule. None if the tails don't die out."""
    step = 1 / 64
    u = np.arange(-320, 321) * step
    grow, rate = np.exp(np.pi * np.sinh(u)), np.pi * np.cosh(u) * step
    integrand = sp.powsimp(integrand, combine="exp")  # or one factor overflows as another vanishes
    total = scale = error = tails = 0.0
    for low, high in pairwise(points):
        if math.isinf(high - low):
            x, weight = low + grow if math.isfinite(low) else high - grow, grow * rate
        else:
            x = np.where(
                u < 0, low + (high - low) / (1 + 1 / grow), high - (high - low) / (1 + grow)
            )
            weight = (high - low) * rate / (grow + 2 + 1 / grow)
        with np.errstate(all="ignore"):
            terms = roughly(integrand, values | {t: x}) * weight
        valid = np.flatnonzero(np.isfinite(terms))
        if len(valid) == 0 or valid[-1] - valid[0] >= len(valid):
            return None
        terms = terms[valid]  # floats give out at the far ends, where the terms must be tiny by now
        total, scale = total + terms.sum(), scale + np.abs(terms).sum()
        error += abs(terms[::2].sum() - terms[1::2].sum())
        tails += abs(terms[0]) + abs(terms[-1])
    if not tails <= 1e-11 * scale < math.inf:
        return None
    if error > 1e-11 * scale:
        raise FloatingPointError("the digits don't settle")
    is_rounding = abs(total) <= 1e-13 * scale
    return 0.0 if is_rounding else total, scale + 1e-290
