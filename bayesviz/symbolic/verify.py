"""Decide whether one formula equals, bounds or is proportional to another.

A step is first tried at a few points, then proved for every size if it can be. If not, it is
tested widely, and a proof is tried with the entries written out.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import mpmath
import numpy as np
import sympy as sp

from ..language import _, pgettext
from .budget import TooLong, attempt, for_each, within
from .given import Given
from .matrices import entries_of
from .notation import trace
from .precise import Converges, Diverges, is_real
from .proof import Prover
from .term import Term, alike, as_term, rewritten
from .tree import Facts, Unverifiable, kind_in_words, walk
from .trials import Case, Point, Setting, prover_for, short
from .words import General, Words
from .world import World


class Counterexample(ValueError):
    """Two lines that differ. The message says where."""

    def __init__(self, finding: str, point: Point | None = None) -> None:
        super().__init__(finding if point is None else point.saying(finding))
        self.point = point


@dataclass(frozen=True)
class Verdict:
    """`status` is "proved" or "tested", and `scope` says for what, or on what.

    >>> str(Verdict("proved", "for every d"))
    'proved for every d'
    """

    status: str
    scope: str = ""

    def __str__(self) -> str:
        if self.status == "tested":
            return _("tested {scope}").format(scope=self.scope)
        return _("proved {scope}").format(scope=self.scope) if self.scope else _("proved")


def confirmed(value: Any, again: Any) -> bool:
    """Whether a number is not zero: it came out the same with more digits and with noise."""
    return bool(value and mpmath.isfinite(value) and abs(value - again) < 1e-3 * abs(value))


@dataclass
class _Comparison:
    """Tries `first == second`, or `first <= second`, at points."""

    ordered: bool
    lenient: bool  # pass over points where the first formula is not real
    tolerance: float
    agreed: int = 0

    def at(self, points: Iterable[Point]) -> None:
        for point in points:
            try:
                self.agreed += self._agrees(point)
            except TooLong:
                raise
            except ArithmeticError:  # a pole, or too large
                continue
            except Diverges as fault:
                if not self.lenient:
                    raise Unverifiable(point.saying(fault)) from None

    def screening(self, points: list[Point]) -> None:
        """Pass over points where floats show agreement, and sample those where they fail."""
        with np.errstate(all="ignore"):
            a, b = points[0].case.in_floats(points)
            gap = ((a - b) if self.ordered else abs(a - b)) / (abs(a) + abs(b))
        worst = [k for k in np.argsort(-gap) if gap[k] > 1e-12]
        self.at(points[k] for k in _spread(worst) + _spread(np.flatnonzero(np.isnan(gap))))

    def _agrees(self, point: Point) -> bool:
        first, second = point.case.values(point)
        pairs = list(zip(entries_of(first), entries_of(second), strict=True))
        real = [all(is_real(pair[side]) for pair in pairs) for side in (0, 1)]
        if not real[0] and (self.lenient or not real[1]):
            return False
        if not all(mpmath.isfinite(x) for pair in pairs for x in pair):
            if (
                not point.case.setting.has("limit")
                or len(pairs) > 1
                or any(map(mpmath.isnan, pairs[0]))
            ):
                return False
            if first == second:
                return True
            raise Counterexample(_unequal(short(first), short(second)), point)
        apart = [
            k
            for k, (a, b) in enumerate(pairs)
            if abs(a - b) > self.tolerance * (abs(a) + abs(b))
            and not (self.ordered and all(real) and a.real < b.real)
        ]
        if not apart:
            return True
        if point.case.setting.has_floats and all(_is_vast(x) for k in apart for x in pairs[k]):
            return False
        again = list(zip(*map(entries_of, point.case.values(point, noisy=True)), strict=True))
        for k in apart:
            if confirmed(pairs[k][0] - pairs[k][1], again[k][0] - again[k][1]):
                if not real[0]:
                    raise Unverifiable(point.saying(_("the line above is not a real number")))
                digits = 6 if short(first) != short(second) else 30
                a, b = short(first, digits), short(second, digits)
                if self.ordered and real[1]:
                    raise Counterexample(_("{a} ≤ {b} is false").format(a=a, b=b), point)
                raise Counterexample(_unequal(a, b), point)
        for k in apart:  # only rounding parts them, but has it left any digits?
            sure = [abs(x) for x, y in zip(pairs[k], again[k], strict=True) if confirmed(x, y)]
            if abs(pairs[k][0] - pairs[k][1]) > 1e-9 * max(sure, default=1):
                return False
        return True


def _is_vast(number: Any) -> bool:
    """Whether its exponent is so long that a float base, such as math.e, leaves it no digits."""
    return bool(number) and abs(mpmath.mag(number)) > 1e12


def _unequal(expected: str, found: str) -> str:
    return _("it is {found}, not {expected}").format(found=found, expected=expected)


def _unlike(first: Term, second: Term) -> Counterexample:
    expected, found = kind_in_words(first.kind), kind_in_words(second.kind)
    return Counterexample(
        _("it is a {found}, not a {expected}").format(found=found, expected=expected)
    )


def _spread(items: Any, most: int = 6) -> list[Any]:
    return list(items[:: len(items) // most + 1])


def verify(
    first: Term, second: Term, given: Given, sign: str = "==", answer: bool = False
) -> Verdict:
    """Raise `Counterexample` or `Unverifiable` unless first == second, or first <= second.

    An `answer` needs no proof, and is not asked about points where `first` has no value.
    """
    try:
        first, second = alike(first, second, "compare")
    except ValueError:
        raise _unlike(first, second) from None
    if sign != "==" and first.kind != "scalar":
        raise Unverifiable(_("only scalars have an order"))
    setting = Setting([first, second], given)
    inexact = setting.has_floats or setting.has("integral", "expectation")
    comparison = _Comparison(sign != "==", answer, 1e-12 if inexact else 1e-30)
    claim = Prover.equal if sign == "==" else Prover.at_most
    cases = setting.usual_cases()
    if setting.is_plain:
        cases[0].write_out()
    for case in dict.fromkeys([cases[0], cases[len(cases) // 2]]):  # shows that a point ends
        within(2, comparison.at, case.points(1))
    if answer and comparison.agreed and _is_quickly_proved(setting, claim):
        return Verdict("proved")
    general = None if answer else attempt(0.5, _prove_in_general, setting, claim)
    small = not (answer or general or setting.is_plain)
    proof = attempt(0.7, _prove_written_out, setting, claim) if small else general
    any_size = len(setting.dimensions) > 1 or bool(setting.sizes)
    if proof != "outright":
        _test(setting, cases, comparison)
    if not general:
        for case in setting.extreme_cases():
            with suppress(TooLong):
                within(0.15, comparison.at, case.points(1 if proof else 2))
    if general:
        return Verdict("proved", every_d(setting))
    if proof:
        scope = sizes_in_words(setting, "2, 3")
        if any_size:
            scope = _("{scope}, and tested on larger sizes").format(scope=scope)
        return Verdict("proved", scope)
    return tested(setting)


def every_d(setting: Setting) -> str:
    return _("for every d") if setting.has_arrays and len(setting.dimensions) > 1 else ""


def both(scope: str, condition: str) -> str:
    """A verdict's scope, narrowed. Either may be empty."""
    if not (scope and condition):
        return scope or condition
    return _("{scope} {condition}").format(scope=scope, condition=condition)


def sizes_in_words(setting: Setting, sizes: str) -> str:
    words = [f"d = {', '.join(map(str, setting.dimensions))}"] * bool(setting.dimensions)
    words += [f"{key[0]} = {sizes}" for key in setting.sizes if sizes]
    listed = pgettext("symbols", " and ").join(words)
    return _("for {sizes}").format(sizes=listed) if words and not setting.is_plain else ""


def tested(setting: Setting) -> Verdict:
    if not setting.symbols:
        return Verdict("tested", _("numerically"))
    return Verdict("tested", both(_("at random and critical points"), sizes_in_words(setting, "")))


def _test(setting: Setting, cases: list[Case], comparison: _Comparison) -> None:
    slow = setting.has("integral", "expectation", "derivative", "limit")
    kinked = setting.has("abs", "min", "max") or comparison.ordered
    few = 1 if slow or len(cases) > 3 else 2

    def look_at(points: list[Point]) -> None:
        comparison.screening(points) if points and points[0].case.forms else comparison.at(points)

    first = cases[0]
    first.write_out()
    usual = ([point] for case in cases for point in case.points(6 if case.forms else few))
    for_each(2, comparison.at, usual)
    for_each(0.6 if setting.is_plain or kinked else 0.1, look_at, first.tour(first.symbols, 4))
    wide = (list(c.points(40 if c.forms else 12 if kinked else few, wide=True)) for c in cases)
    for_each(0.3 if kinked else 0.05, look_at, wide)
    if comparison.agreed < 3:
        raise Unverifiable(
            _("at nearly every point tried, a line is undefined, infinite or not real")
        )


def _pairs(first: Any, second: Any) -> list[tuple[sp.Expr, sp.Expr]]:
    if isinstance(first, Words):
        words = first.terms | second.terms
        return [(first.terms.get(w, sp.S.Zero), second.terms.get(w, sp.S.Zero)) for w in words]
    return [(sp.S(a), sp.S(b)) for a, b in zip(entries_of(first), entries_of(second), strict=True)]


def _prove(world: World, setting: Setting, claim: Callable[..., bool]) -> str | None:
    """ "outright", or "if defined" where something in the lines may yet diverge."""
    pairs = _pairs(*map(world.value, setting.lines))
    prover = prover_for(world, setting.given.conditions)
    if not all(claim(prover, a, b) for a, b in dict.fromkeys(pairs)):
        return None
    sides = sp.Tuple(*(side for pair in pairs for side in pair))
    endless = any(s.has(sp.oo) for s in sides.atoms(sp.Sum, sp.Product))
    unsure = any(not prover.positive(mark.args[0]) for mark in sides.atoms(Converges))
    return "if defined" if endless or unsure or sides.has(sp.Integral, sp.Limit) else "outright"


def _is_quickly_proved(setting: Setting, claim: Callable[..., bool]) -> bool:
    """Most right answers differ only by algebra, which is much cheaper than testing them widely."""
    if not setting.is_plain or setting.has("integral", "expectation", "limit"):
        return False
    world = setting.usual_cases()[0].world
    return attempt(0.15, _prove, world, setting, claim) == "outright"


def _prove_in_general(setting: Setting, claim: Callable[..., bool]) -> str | None:
    if setting.has_arrays and len(setting.dimensions) == 1:
        return None
    setting = _factored(setting, "cholesky", "eigen")
    given = setting.given
    return _prove(General(given.d, given.facts, given.values), setting, claim)


def _prove_written_out(setting: Setting, claim: Callable[..., bool]) -> str | None:
    setting, proofs = _factored(setting, "cholesky", "power"), []
    for case in reversed(list(setting.small_cases())):  # the hardest first, to give up early
        proofs.append(_prove(case.world, setting, claim))
        if proofs[-1] is None:
            return None
    return min(map(str, proofs))


def _factored(setting: Setting, *ops: str) -> Setting:
    """Put a covariance in terms of its factor (L Lᵀ, U Λ Uᵀ or R²), which then needs no roots."""
    fixed = {variable.key for node in setting.nodes for variable in node.variables}

    def source(node: Any) -> tuple[Any, Any]:
        """The symbol that a node is a power of, and the exponent."""
        if node.op == "power" and node.parts[1].op == "number":
            symbol, exponent = source(node.parts[0])
            return symbol, exponent * node.parts[1].data
        return source(node.parts[0]) if node.op in ("define", "group") else (node, sp.S.One)

    def factor(role: str, symbol: Any) -> Term:
        return Term("symbol", (), "matrix", f"{role} factor of {symbol.label}", Facts(role=role))

    def raised(op: str, symbol: Any, exponent: Any) -> Term | None:
        if op == "power":
            return factor("covariance", symbol) ** (2 * exponent)
        if op == "eigen":
            U = factor("orthogonal", symbol)
            return U * factor("diagonal", symbol) ** exponent * U.T
        return (factor("triangular", symbol) * factor("triangular", symbol).T) ** exponent

    ways: dict[Any, str] = {}
    for node in setting.nodes:
        symbol, exponent = source(node.parts[0] if node.op in ("cholesky", "eigen") else node)
        plain = symbol.op == "symbol" and symbol.data.role == "covariance" and not symbol.parts
        wanted = exponent.q == 2 if node.op == "power" and exponent.is_Rational else exponent == 1
        if (
            node.op in ops
            and plain
            and wanted
            and symbol.key not in {*fixed, *setting.given.values}
        ):
            ways.setdefault(symbol.key, node.op)

    def rule(node: Term) -> Term | None:
        symbol, exponent = source(node.parts[0] if node.op in ("cholesky", "eigen") else node)
        op = ways.get(symbol.key) if symbol.op == "symbol" else None
        if op and node.op in ("symbol", "power"):
            return raised(op, symbol, exponent)
        if op == node.op and exponent == 1:
            return factor({None: "triangular", 0: "diagonal", 1: "orthogonal"}[node.data], symbol)
        return None

    values = {key: rewritten(term, rule) for key, term in setting.given.values.items()}
    given = replace(setting.given, values=values, conditions=()).declaring(*values.values())
    return Setting([rewritten(line, rule) for line in setting.lines], given) if ways else setting


def verify_proportional(first: Term, second: Term, variables: list[Term], given: Given) -> Verdict:
    """Raise unless second = c · first, for a scalar c ≠ 0 that is free of the variables."""
    if first.kind != second.kind:
        raise _unlike(first, second)
    if first.kind == "scalar" and not variables:
        raise Unverifiable(_("say which symbol the factor is free of, with unknown=theta"))
    given = given.declaring(first, second, *variables)
    primed = {v: replace(v, label=v.label + "′", data=given.facts[v.key]) for v in variables}
    f, g = (line.at(primed) if primed else line for line in (first, second))
    for line in (first, second):
        with suppress(Counterexample):
            verify(line, as_term(0), given, answer=True)
            raise Unverifiable(_("a line is zero, and zero is a multiple of anything"))
    across = g.T if g.kind != "row" else g
    if first.kind == "matrix":
        sides = first * trace(g.T * g), second * trace(g.T * f)
    elif first.kind == "row":
        sides = first.T * across, second.T * f
    else:
        sides = first * across, second * f.T
    try:
        return verify(*sides, given)
    except Counterexample as fault:
        names = pgettext("symbols", " and ").join(node.label for node in walk(*variables))
        finding = _("the ratio of the two lines is no constant scalar")
        if first.kind == "scalar":
            finding = _("the ratio of the two lines changes with {names}").format(names=names)
        raise Counterexample(finding, fault.point) from None
