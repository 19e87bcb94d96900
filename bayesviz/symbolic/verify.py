"""Decide whether one line of a derivation follows from another.

Both lines are evaluated at seeded random points, which finds a counter-example to a wrong step.
Then a proof is tried on explicit symbols. The verdict says which of the two it rests on.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import sympy as sp

from .proof import is_zero, open_logs, simplifies_to_zero
from .term import Term, dimensions_of, substitutions
from .world import DIGITS, Key, Unverifiable, Value, World, determinant, each, entries_of

AGREED_DIGITS = 15
_POINTS = 12
_KINKS = (sp.Abs, sp.Min, sp.Max, sp.Piecewise, sp.sign, sp.Heaviside, sp.floor, sp.ceiling)
Given = dict[Key, Term]


class Counterexample(ValueError):
    """Two lines that differ. The message says where."""


@dataclass(frozen=True)
class Verdict:
    dimensions: tuple[int, ...]  # empty when d plays no part
    proved: tuple[int, ...] = ()  # those of them with a symbolic proof; (1,) when d plays no part


def assumptions(given: dict[Any, Any]) -> Given:
    pairs = substitutions(given)
    if any(symbol._symbol and symbol._symbol[2] for symbol, _ in pairs):
        raise ValueError("A symbol with an index can't be given a value. Use define instead.")
    assumed = {symbol._key(World(1, trial=0)): term for symbol, term in pairs}
    if dimension := assumed.get(key := ("d", "scalar", None)):
        if dimension.latex.isdigit() and dimension.latex != "0":
            assumed[key] = replace(dimension, _dimensions=frozenset({int(dimension.latex)}))
        else:
            raise ValueError("Give the dimension d as a positive whole number.")
    return assumed


def _dimensions(given: Given, *terms: Term) -> tuple[int, ...]:
    dimensions = dimensions_of(*terms, *given.values())
    return (1, 2, 3) if dimensions is None else tuple(sorted(dimensions))


def _worlds(dimensions: tuple[int, ...], given: Given, count: int) -> Iterator[World]:
    for d in dimensions or (1,):
        for trial in range(count // len(dimensions or (1,))):
            yield World(d, trial, given=given)


def _pairs(first: Value, second: Value) -> list[tuple[sp.Expr, sp.Expr]]:
    a, b = np.broadcast_arrays(np.array(first, dtype=object), np.array(second, dtype=object))
    return list(zip(a.flat, b.flat, strict=True))


def _agree(sides: Callable[[World], tuple[Value, Value]], world: World) -> bool | None:
    """Whether two values are equal, or None where neither is defined."""
    pairs = _pairs(*sides(world))
    if not all(a.is_finite and b.is_finite for a, b in pairs):
        return False if any(all(pair[k].is_finite for pair in pairs) for k in (0, 1)) else None
    tolerance = sp.Float(10) ** -AGREED_DIGITS
    apart = [k for k, (a, b) in enumerate(pairs) if abs(a - b) > tolerance * (abs(a) + abs(b))]
    if not apart:
        return True
    # Near zero there is no scale to compare with. Rounding error shrinks with more digits, though,
    # and a real difference, however small, does not.
    finer = _pairs(*sides(replace(world, digits=DIGITS * 2, drawn={}, known={})))
    return all(
        abs(finer[k][0] - finer[k][1]) <= tolerance * abs(pairs[k][0] - pairs[k][1]) for k in apart
    )


def _short(value: Value, digits: int = 6) -> str:
    if isinstance(value, np.ndarray):
        rows = value[:, 0] if value.ndim == 2 and value.shape[1] == 1 else value
        return "[" + ", ".join(_short(row, digits) for row in rows) + "]"
    if not value.is_finite:
        return "undefined"
    return f"{float(value):.{digits}g}" if value.is_real else "not real"


def _where(world: World, dimensions: tuple[int, ...]) -> str:
    values = [f"d = {world.d}"] if dimensions else []
    for (name, _, place), value in world.drawn.items():
        values.append(f"{name}{'' if place is None else f'_{place}'} = {_short(value)}")
    return f"with {', '.join(values)}, " if values else ""


def _test(first: Term, second: Term, worlds: Iterator[World], dimensions: tuple[int, ...]) -> None:
    outcomes = []
    for world in worlds:
        outcomes.append(_agree(lambda w: (first._numbers(w), second._numbers(w)), world))
        if outcomes[-1] is False:
            a, b = first._numbers(world), second._numbers(world)
            digits = 16 if _short(a) == _short(b) else 6
            raise Counterexample(
                f"{_where(world, dimensions)}it is {_short(b, digits)}, not {_short(a, digits)}"
            )
    if outcomes.count(True) * 2 <= len(outcomes):
        raise Unverifiable("both lines are infinite or undefined")


def _residuals(first: Term, second: Term, d: int, given: Given) -> list[sp.Expr] | None:
    world = World(d, given=given)
    try:
        pairs = _pairs(first._value(world), second._value(world))
    except Unverifiable:
        return None
    covariances = [
        value
        for (_, kind, _), value in world.drawn.items()
        if kind == "matrix" and value[0, 0].is_positive
    ]
    return [open_logs(a - b, [determinant(value) for value in covariances]) for a, b in pairs]


def _has_kink(residual: sp.Expr, scalar: bool) -> bool:
    """Whether a formula may change its form somewhere, as |x|, √(x²) and ln(x²) − 2 ln x do."""
    if residual.has(sp.Integral):
        return False
    if residual.has(*_KINKS):
        return True
    if not scalar or residual.has(sp.exp, sp.erf, sp.erfc):  # far out, these cancel every digit
        return False
    roots = [power.base for power in residual.atoms(sp.Pow) if not power.exp.is_integer]
    logarithms = [log.args[0] for log in residual.atoms(sp.log)]
    return residual.has(sp.asin, sp.acos, sp.atan) or not all(
        argument.is_positive for argument in roots + logarithms
    )


def verify_equal(first: Term, second: Term, given: Given, prove: bool = True) -> Verdict:
    """Raise `Counterexample` or `Unverifiable` unless the two terms are equal."""
    if first._kind != second._kind and "0" not in (first.latex, second.latex):
        raise Counterexample(f"it is a {second._kind}, not a {first._kind}")
    dimensions = _dimensions(given, first, second)
    slow = any(sign in first.latex + second.latex for sign in (r"\int", r"\partial", r"\nabla"))
    _test(first, second, _worlds(dimensions, given, 6 if slow else _POINTS), dimensions)
    proved: list[int] = []
    for d in dimensions or (1,):
        residuals = _residuals(first, second, d, given)
        if residuals is not None and all(
            is_zero(r) or (not dimensions and simplifies_to_zero(r)) for r in residuals
        ):
            proved.append(d)
            if prove:
                continue
        elif any(_has_kink(r, scalar=not dimensions) for r in residuals or []):
            # Agreement on one side of a kink says nothing of the other, which may be far away.
            worlds = (replace(world, wide=True) for world in _worlds((d,), given, 100))
            _test(first, second, worlds, dimensions)
        break
    return Verdict(dimensions, tuple(proved))


def verify_at_most(first: Term, second: Term, given: Given) -> Verdict:
    """Raise unless first ≤ second at every point tried."""
    if {first._kind, second._kind} != {"scalar"}:
        raise Unverifiable("only scalars have an order")
    dimensions = _dimensions(given, first, second)
    smooth = r"\int" not in first.latex + second.latex
    for world in _worlds(dimensions, given, 150 if smooth else 6):
        world = replace(world, wide=smooth and bool((world.trial or 0) % 2))
        a, b = first._numbers(world), second._numbers(world)
        if not (a.is_real and b.is_real):
            raise Unverifiable(f"{_where(world, dimensions)}a line is not a real number")
        if a > b and not _agree(lambda w: (first._numbers(w), second._numbers(w)), world):
            raise Counterexample(f"{_where(world, dimensions)}{_short(a)} ≤ {_short(b)} is false")
    return Verdict(dimensions)


def verify_equivalent(
    first: tuple[Term, Term], second: tuple[Term, Term], unknown: Term, given: Given, ordered: bool
) -> Verdict:
    """Raise unless left − right changes only by a factor that is free of the unknown.

    The factor must not be 0, and must be positive for an inequality. Where both sides are positive,
    their logarithms may stand for them.
    """
    dimensions = _dimensions(given, *first, *second, unknown)
    if not unknown._symbol:
        raise ValueError(f"unknown must be a single symbol, not {unknown.latex}.")
    for world in _worlds(dimensions, given, _POINTS):
        key, facts = unknown._key(world), unknown._symbol[1]
        points = [World(world.d, 100 + 4 * (world.trial or 0) + k) for k in range(4)]
        places = [world.binding({key: point.value(key, facts)}) for point in points]
        before, after = (_gaps(sides, places) for sides in (first, second))
        if not any(_proportional(a, b, ordered) for a in before for b in after):
            raise Counterexample(
                f"{_where(world, dimensions)}it is not the line above rearranged, or scaled by a "
                f"{'positive' if ordered else 'non-zero'} factor that is free of {key[0]}"
            )
    return Verdict(dimensions)


def _gaps(sides: tuple[Term, Term], places: list[World]) -> list[Any]:
    left, right = (np.array([side._numbers(place) for place in places]) for side in sides)
    if all(value.is_positive for value in [*left, *right]):
        return [left - right, each(sp.log, left / right)]
    return [left - right]


def _proportional(before: Any, after: Any, ordered: bool) -> bool:
    factor, *others = entries_of(after / before)
    if not all(f.is_real for f in [factor, *others]) or factor.is_zero or (ordered and factor < 0):
        return False
    return all(abs(other / factor - 1) < 10.0**-AGREED_DIGITS for other in others)
