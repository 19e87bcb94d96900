"""Prove that two equations or inequalities have the same solutions.

Each says something of the sign of a gap, its left side less its right. If one gap is a positive
multiple of the other, they agree. The gap may be taken between the sides' logarithms, where both
are positive. Two systems agree if one is a multiple of the other, or both are linear and have the
same solution.

>>> from bayesviz.symbolic import exp, scalar
>>> from bayesviz.symbolic._check.given import Given
>>> t, a = scalar("t a")
>>> lines = [exp(2 * t) > exp(a), t > a / 2]
>>> setting = Setting([side for line in lines for side in line.parts], Given())
>>> print(prove_same_solutions(lines, [t], setting, Inverses(setting)))
proved
"""

from collections.abc import Iterator
from contextlib import suppress
from enum import IntEnum
from itertools import product

import numpy as np
import sympy as sp

from ...language import _
from .._evaluate.budget import attempt
from .._evaluate.matrices import Value, entries_of, inverse
from .._evaluate.precise import Converges
from .._evaluate.world import World
from .._formula.tree import Unverifiable, walk
from ..term import Term
from .inverses import Inverses
from .letters import General
from .prover import Prover, prover_for
from .rational import is_zero
from .setting import Setting
from .signs import factored
from .sizes import small_cases
from .verdict import Verdict, both, every_d, for_small_sizes

Sides = tuple[Value, Value]  # of one relation, the greater first

_SECONDS_A_PROOF = 0.7  # in general, and again written out
_MAY_DIVERGE = sp.Integral, sp.Limit, Converges


class _Granted(IntEnum):
    """What a proof takes for granted. The greater takes more."""

    NOTHING = 0
    DIVISORS = 1  # that none is 0
    INVERSES = 2  # of a linear system's matrices

    def in_words(self) -> str:
        return _("where no divisor is 0") if self is _Granted.DIVISORS else ""


def prove_same_solutions(
    relations: list[Term], unknowns: list[Term], setting: Setting, inverses: Inverses
) -> Verdict | None:
    """For every size if it can be done, or else written out. None if there is no proof."""
    named = [node for node in walk(*unknowns) if node.op == "symbol"]
    given = setting.given

    def prove_in(world: World) -> _Granted | None:
        return _prove(world, relations, named, given.conditions)

    def prove_written_out() -> _Granted | None:
        cases = [] if setting.is_plain else small_cases(setting)
        proofs = [prove_in(case.world) for case in cases if inverses.exist(case)]
        found = [proof for proof in proofs if proof is not None]
        return max(found) if found and len(found) == len(proofs) else None

    general = General(given.d, given.facts, given.values)
    granted, scope = attempt(_SECONDS_A_PROOF, prove_in, general), every_d(setting)
    if granted is None:
        granted, scope = attempt(_SECONDS_A_PROOF, prove_written_out), for_small_sizes(setting)
    if granted is None:
        return None
    if granted is _Granted.INVERSES:
        return Verdict("proved", both(scope, inverses.proviso(solving=True)))
    return Verdict("proved", both(scope, granted.in_words())).provided(inverses.proviso())


def _prove(
    world: World, relations: list[Term], unknowns: list[Term], conditions: tuple[Term, ...]
) -> _Granted | None:
    signs = {relation.label.replace("<", ">") for relation in relations}
    if len(signs) > 1:
        return None
    sides = [_sides(world, relation) for relation in relations]
    if any(side.kind != "scalar" for relation in relations for side in relation.parts):
        return _prove_systems(world, sides, unknowns)
    prover = prover_for(world, conditions)
    are_scalars = all(unknown.kind == "scalar" for unknown in unknowns)
    varying = list(map(world.value, unknowns)) if are_scalars else []
    if not _are_always_defined(prover, [side for pair in sides for side in pair], varying):
        return None
    return _prove_scalars(prover, sides, varying, is_equation=signs == {"=="})


def _sides(world: World, relation: Term) -> Sides:
    greater, less = reversed(relation.parts) if "<" in relation.label else relation.parts
    return world.value(greater), world.value(less)


def _are_always_defined(prover: Prover, sides: list[sp.Expr], varying: list[sp.Expr]) -> bool:
    """At a pole in the unknown, one line may hold while the other can't."""
    if not all(prover.is_real(side) and not side.has(*_MAY_DIVERGE) for side in sides):
        return False
    divisors = {p.base for side in sides for p in side.atoms(sp.Pow) if p.exp.is_negative}
    return all(prover.positive(e) for e in divisors if not varying or e.has(*varying))


def _prove_scalars(
    prover: Prover, sides: list[Sides], varying: list[sp.Expr], is_equation: bool
) -> _Granted | None:
    """Find a factor that turns one gap into the other. An equation's may have either sign."""
    gaps = list(product(*(dict.fromkeys(_gaps(prover, *pair)) for pair in sides)))
    if any(is_zero(before - after) for before, after in gaps):
        return _Granted.NOTHING
    for before, after in gaps:
        ratio = factored(factored(before) / factored(after))
        if prover.positive(ratio) or (is_equation and prover.positive(-ratio)):
            return _Granted.NOTHING
        if is_equation and varying and _is_constant_fraction(ratio, varying):
            return _Granted.DIVISORS
    return None


def _is_constant_fraction(ratio: sp.Expr, varying: list[sp.Expr]) -> bool:
    return not ratio.has(*varying) and ratio != 0 and bool(ratio.is_rational_function())


def _gaps(prover: Prover, left: sp.Expr, right: sp.Expr) -> Iterator[sp.Expr]:
    """Expressions that have the sign of left − right. One that can't be tidied is left out."""
    yield left - right
    pairs = [(left, right)]
    with suppress(ArithmeticError):
        tidy = prover.tidy(left - right)
        yield tidy
        pairs.append(_as_difference(prover, tidy))
    for a, b in pairs:
        with suppress(ArithmeticError):
            if prover.positive(a) and prover.positive(b):
                yield prover.tidy(sp.log(a / b, evaluate=False))


def _as_difference(prover: Prover, gap: sp.Expr) -> tuple[sp.Expr, sp.Expr]:
    """Without its positive factors, and as its positive terms less the others."""
    factors = sp.Mul.make_args(factored(gap))
    terms = sp.Add.make_args(sp.Mul(*(f for f in factors if not prover.positive(f))))
    above = sp.Add(*(term for term in terms if prover.positive(term)))
    return above, above - sp.Add(*terms)


def _prove_systems(world: World, sides: list[Sides], unknowns: list[Term]) -> _Granted | None:
    before, after = (left - right for left, right in sides)
    if _are_multiples(entries_of(before), entries_of(after)):
        return _Granted.NOTHING
    movers = [s for s in dict.fromkeys(entries_of(*map(world.value, unknowns))) if s != 0]
    apart = _solved(before, movers) - _solved(after, movers)
    return _Granted.INVERSES if all(map(is_zero, apart.flat)) else None


def _are_multiples(before: list[sp.Expr], after: list[sp.Expr]) -> bool:
    """Whether one system is the other times a number, which takes no inverse."""
    if len(before) != len(after) or not all(e.is_polynomial() for e in (before[0], after[0])):
        return False
    ratio = sp.cancel(before[0] / after[0])
    pairs = zip(before, after, strict=True)
    return bool(ratio.is_Rational and ratio) and all(is_zero(a - ratio * b) for a, b in pairs)


def _solved(gap: Value, movers: list[sp.Symbol]) -> np.ndarray:
    """x less the solution of a linear system."""
    entries = list(dict.fromkeys(entries_of(gap)))
    slopes = sp.Matrix(entries).jacobian(movers)
    if not slopes.is_square or slopes.has(*movers):
        raise Unverifiable(_("the equation is not linear"))
    return inverse(np.array(slopes)) @ np.array(entries)
