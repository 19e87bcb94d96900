"""Decide whether two equations or inequalities have the same solutions."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from typing import Any

import numpy as np
import sympy as sp

from ...language import _
from .._evaluate import precise
from .._evaluate.budget import TooLong, attempt, for_each, within
from .._evaluate.matrices import entries_of, inverse
from .._evaluate.world import World
from .._formula.tree import Unverifiable, walk
from ..term import Term
from .claims import Verdict, both, every_d, sizes_in_words, tested, verify
from .comparison import Counterexample
from .disagreement import Disagreement, relations_in
from .domain import has_i
from .given import Given
from .inverses import Inverses
from .letters import General
from .proof import Prover, factored
from .rational import is_zero
from .setting import Case, Setting, prover_for

_MAY_DIVERGE = sp.Integral, sp.Limit, precise.Converges
_SOLVED = "solved"  # a proof that inverts the matrix of a linear system


def verify_equivalent(first: Term, second: Term, unknowns: list[Term], given: Given) -> Verdict:
    """Raise `Counterexample` or `Unverifiable` unless each line holds just where the other does."""
    relations = [node for line in (first, second) for node in relations_in(line)]
    setting = Setting([side for node in relations for side in node.parts], given)
    search, inverses = Disagreement(first, second, unknowns), Inverses(setting)
    cases = inverses.among(setting.usual_cases())
    if _is_complex(cases[0]):
        return _verify_rearranged(relations, given)
    proof = _proof(relations, unknowns, setting, inverses) if len(relations) == 2 else None
    if proof is None:
        for case in cases:
            within(3, search.usual, case)
        for_each(0.8, search.around, search.far_points(cases[0]))
        for case in cases if setting.has_arrays else []:
            search.among_matrices(case)
        if not search.decided:
            raise Unverifiable(_("at no point tried could both lines be decided"))
    for case in setting.extreme_cases():
        with suppress(TooLong, Unverifiable):
            if within(0.15, inverses.exist, case):
                within(0.15, search.usual, case)
    is_system = any(line.kind != "scalar" for line in setting.lines)
    return proof or tested(setting).provided(inverses.proviso(is_system and inverses.has_square()))


def _is_complex(case: Case) -> bool:
    """Whether an i that is written in some side makes it complex."""
    setting = case.setting
    sides = [side for side in setting.lines if has_i(side, setting.given.values)]
    points = case.points(3) if sides else ()
    with suppress(ZeroDivisionError, OverflowError, FloatingPointError):
        values = [case.value_of(side, point) for point in points for side in sides]
        return not all(map(precise.is_real, entries_of(*values)))
    return True


def _verify_rearranged(relations: list[Any], given: Given) -> Verdict:
    """The search for roots runs along real values, so complex equations must match term by term."""
    if len(relations) == 2 and all(node.label == "==" for node in relations):
        before, after = (node.parts[0] - node.parts[1] for node in relations)
        for gap in (after, -after):
            with suppress(Counterexample):
                return verify(before, gap, given)
    raise Unverifiable(_("between complex numbers, an equation's terms can only be rearranged"))


def _proof(
    relations: list[Any], unknowns: list[Term], setting: Setting, inverses: Inverses
) -> Verdict | None:
    given, arguments = setting.given, (relations, unknowns, setting)
    proviso = attempt(0.7, _prove, General(given.d, given.facts, given.values), *arguments)
    if proviso is not None:
        return Verdict("proved", both(every_d(setting), proviso)).provided(inverses.proviso())
    small = filter(inverses.exist, [] if setting.is_plain else setting.small_cases())
    provisos = attempt(0.7, lambda: [_prove(case.world, *arguments) for case in small])
    if not provisos or None in provisos:
        return None
    scope = sizes_in_words(setting, "2, 3")
    if _SOLVED in provisos:
        return Verdict("proved", both(scope, inverses.proviso(solving=True)))
    return Verdict("proved", both(scope, max(provisos))).provided(inverses.proviso())


def _prove(
    world: World, relations: list[Any], unknowns: list[Term], setting: Setting
) -> str | None:
    """Find a factor that turns one gap into the other. Returns what that takes for granted."""
    signs = [node.label.replace("<", ">") for node in relations]
    sides = [[world.value(p) for p in r.parts[:: -1 if "<" in r.label else 1]] for r in relations]
    named = [node for node in walk(*unknowns) if node.op == "symbol"]
    if signs[0] != signs[1]:
        return None
    if any(node.kind != "scalar" for relation in relations for node in relation.parts):
        if _are_multiples(*(entries_of(a - b) for a, b in sides)):
            return ""
        movers = [s for s in dict.fromkeys(entries_of(*map(world.value, named))) if s != 0]
        same = all(map(is_zero, np.subtract(*(_solved(a - b, movers) for a, b in sides)).flat))
        return _SOLVED if same else None
    prover = prover_for(world, setting.given.conditions)
    if not all(
        prover.is_real(side) and not side.has(*_MAY_DIVERGE) for pair in sides for side in pair
    ):
        return None
    divisors = {
        p.base for pair in sides for side in pair for p in side.atoms(sp.Pow) if p.exp.is_negative
    }
    varying = entries_of(*map(world.value, named)) if all(n.kind == "scalar" for n in named) else []
    for divisor in divisors:  # at a pole in the unknown, one line may hold while the other can't
        if (not varying or divisor.has(*varying)) and not prover.positive(divisor):
            return None
    gaps = list(product(*(dict.fromkeys(_gaps(prover, *pair)) for pair in sides)))
    if any(is_zero(before - after) for before, after in gaps):
        return ""
    for before, after in gaps:
        ratio = factored(factored(before) / factored(after))
        if prover.positive(ratio):
            return ""
        if signs[0] == "==" and prover.positive(-ratio):
            return ""
        if signs[0] == "==" and named and all(node.kind == "scalar" for node in named):
            free = not ratio.has(*map(world.value, named))
            if free and ratio != 0 and ratio.is_rational_function():
                return _("where no divisor is 0")
    return None


def _are_multiples(before: list[sp.Expr], after: list[sp.Expr]) -> bool:
    """Whether one system is the other times a number, which takes no inverse."""
    if len(before) != len(after) or not all(e.is_polynomial() for e in (before[0], after[0])):
        return False
    ratio = sp.cancel(before[0] / after[0])
    pairs = zip(before, after, strict=True)
    return bool(ratio.is_Rational and ratio) and all(is_zero(a - ratio * b) for a, b in pairs)


def _solved(gap: Any, movers: list[sp.Symbol]) -> np.ndarray:
    """x less the solution of a linear system."""
    entries = list(dict.fromkeys(entries_of(gap)))
    slopes = sp.Matrix(entries).jacobian(movers)
    if not slopes.is_square or slopes.has(*movers):
        raise Unverifiable(_("the equation is not linear"))
    return inverse(np.array(slopes)) @ np.array(entries)


def _gaps(prover: Prover, left: sp.Expr, right: sp.Expr) -> Iterator[sp.Expr]:
    """Expressions that have the sign of left − right."""
    yield left - right
    with suppress(ArithmeticError):
        yield prover.tidy(left - right)
    pairs = [(left, right)]
    with suppress(ArithmeticError):
        factors = sp.Mul.make_args(factored(prover.tidy(left - right)))
        terms = sp.Add.make_args(sp.Mul(*(f for f in factors if not prover.positive(f))))
        above = sp.Add(*(term for term in terms if prover.positive(term)))
        pairs.append((above, above - sp.Add(*terms)))
    for a, b in pairs:
        with suppress(ArithmeticError):
            if prover.positive(a) and prover.positive(b):
                yield prover.tidy(sp.log(a / b, evaluate=False))
