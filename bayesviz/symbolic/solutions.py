"""Decide whether two equations or inequalities have the same solutions."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, product
from typing import Any

import mpmath
import numpy as np
import sympy as sp

from ..language import _
from . import precise, rough
from .budget import TooLong, attempt, for_each, within
from .comparison import Counterexample, confirmed
from .domain import has_i
from .given import Given
from .inverses import Inverses
from .matrices import each, entries_of, inverse
from .proof import Prover, factored
from .rational import is_zero
from .search import relative_gap, suspects
from .term import Term
from .tree import Node, Unverifiable, walk
from .trials import DIGITS, Case, Point, Setting, holds, prover_for
from .verify import Verdict, both, every_d, sizes_in_words, tested, verify
from .words import General
from .world import World

_NOT_REAL, _POLE = "not real", "pole"
_MAY_DIVERGE = sp.Integral, sp.Limit, precise.Converges
_ROUNDS, _SECONDS_A_SEARCH = 3, 0.3
_FLOAT_SLACK = 1e-7
_SOLVED = "solved"  # a proof that inverts the matrix of a linear system


def verify_equivalent(first: Term, second: Term, unknowns: list[Term], given: Given) -> Verdict:
    """Raise `Counterexample` or `Unverifiable` unless each line holds just where the other does."""
    relations = [node for line in (first, second) for node in _relations(line)]
    setting = Setting([side for node in relations for side in node.parts], given)
    search, inverses = _Search(first, second, unknowns), Inverses(setting)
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


def _relations(line: Node) -> list[Any]:
    return [line] if line.op == "relation" else [r for p in line.parts for r in _relations(p)]


class _Search:
    """Looks for a point at which one line holds and the other doesn't."""

    def __init__(self, first: Term, second: Term, unknowns: list[Term]) -> None:
        self.lines, self.unknowns, self.decided = (first, second), unknowns, 0

    def _movers(self, case: Case) -> list[sp.Symbol]:
        named = [node for node in walk(*self.unknowns) if node.op == "symbol"]
        values = entries_of(*map(case.world.value, named)) if named else case.symbols
        return [value for value in dict.fromkeys(values) if value.is_Symbol]

    def usual(self, case: Case) -> None:
        scalars = all(line.kind == "scalar" for line in case.setting.lines)
        scannable = (scalars or case.d == 1) and case.write_out()
        for point in case.points(3 if case.setting.is_plain else 1):
            self._compare(point)
            if scannable:
                self._along_unknown(point, beside=True)
            else:
                self._at_newtons_solutions(point)

    def far_points(self, case: Case) -> Iterator[Point]:
        """Vary the other symbols too: across each pole and kink, and far out."""
        if case.forms is not None:
            others = [symbol for symbol in case.symbols if symbol not in self._movers(case)]
            yield from chain.from_iterable(case.tour(others, 1, on=False))
            yield from case.points(6, wide=True)

    def around(self, point: Point) -> None:
        self._compare(point)
        self._along_unknown(point, beside=False)

    def among_matrices(self, case: Case) -> None:
        """Two inequalities may part only at thin covariances, or at special vectors."""
        signs = [line.label[0] if line.op == "relation" else "" for line in self.lines]
        if not set(signs) <= {"<", ">"}:
            return

        def badness(*sides: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            above, below = (relative_gap(a, b)[:, 0] for a, b in _in_pairs(sides))
            apart = above * below * (-1 if signs[0] == signs[1] else 1)
            nearest = np.minimum(*(abs(a - b)[:, 0] for a, b in _in_pairs(sides)))
            return np.sign(apart) * np.minimum(abs(above), abs(below)) - _FLOAT_SLACK, -nearest

        def compare(points: list[Point]) -> None:
            for point in points:
                self._compare(point)

        for_each(_SECONDS_A_SEARCH, compare, suspects(case, badness, _ROUNDS))

    def _along_unknown(self, point: Point, beside: bool) -> None:
        case = point.case
        count = len(case.setting.lines) // 2
        gaps = [entries_of(a - b)[0] for a, b in _in_pairs(case.forms)[:count]]
        marks = case.marks if beside else gaps
        for symbol in self._movers(case)[:3]:
            if symbol not in case.symbols:
                continue
            ours = [part for gap in gaps for part in rough.with_slope(gap, symbol)]
            found = {f"{x:.12g}": (x, mark) for x, mark in case.places(point, symbol, marks)}
            roots = [
                _polished(point, symbol, x, mark) for x, mark in found.values() if mark in ours
            ]
            ends = [value for value in case.owner(symbol)[1].ends if value.is_finite]
            moves = case.beside(point, symbol, [x for x, _ in found.values()], on=beside)
            for moved in filter(
                case.admits, self._doubtful(moves) + case.to(point, symbol, roots + ends)
            ):
                self._compare(moved)

    def _doubtful(self, points: list[Point]) -> list[Point]:
        """Those at which floats don't show that the lines agree; of many, some."""
        sides = _in_pairs(points[0].case.in_floats(points)) if points else []
        with np.errstate(all="ignore"):
            gaps = np.transpose([(a - b) / (abs(a) + abs(b)) for a, b in sides])
        differ, unclear = list[Point](), list[Point]()
        for point, row in zip(points, gaps, strict=True):
            signs = iter(np.sign(row))
            if not all(abs(row) > 1e-12):
                unclear.append(point)
            elif _holds(self.lines[0], signs) != _holds(self.lines[1], signs):
                differ.append(point)
        return differ[:3] + unclear[:: len(unclear) // 4 + 1]

    def _at_newtons_solutions(self, point: Point) -> None:
        case = point.case
        movers = self._movers(case)
        relations = [node for line in self.lines for node in _relations(line)]
        if not movers:
            raise Unverifiable(_("say which symbol the equations are in, with unknown=x"))
        before = self.decided
        for k, start in product(range(len(relations)), [point, *case.points(2)]):
            moved = point.moved({symbol: start[symbol] for symbol in movers})
            with suppress(np.linalg.LinAlgError, OverflowError, ZeroDivisionError):
                solution = _newton(moved, movers, slice(2 * k, 2 * k + 2))
                if solution is not None and case.admits(solution):
                    self._compare(solution)
        if self.decided == before and any(node.label == "==" for node in relations):
            raise Unverifiable(_("no solution of either line could be found"))

    def _compare(self, point: Point) -> None:
        signs = [self._sign(point, k) for k in range(len(point.case.setting.lines) // 2)]
        if None in signs or (_POLE in signs and 0 not in signs):
            return
        remaining = iter(signs)
        above, below = (_holds(line, remaining) for line in self.lines)
        self.decided += _NOT_REAL not in signs
        if above and not below:
            raise Counterexample(_("the line above holds, and this one does not"), point)
        if below and not above:
            raise Counterexample(_("this line holds, and the one above does not"), point)

    def _sign(self, point: Point, k: int) -> Any:
        """The sign of a relation's left side less its right, or None if that is not certain."""
        case, sides = point.case, slice(2 * k, 2 * k + 2)

        def gap(where: Point, noisy: bool = False) -> Any:
            left, right = case.values(where, noisy, sides)
            if not all(map(precise.is_real, entries_of(left, right))):
                return _NOT_REAL
            with mpmath.workdps(2 * DIGITS):
                return max((entry.real for entry in entries_of(left - right)), key=abs)

        def certain(where: Point) -> Any:
            value, again = gap(where), gap(where, noisy=True)
            if _NOT_REAL in (value, again):
                return _NOT_REAL if value is again else None
            return value if confirmed(value, again) else None

        try:
            here = certain(point)
            if here is None and case.forms is not None:
                left, right = case.forms[sides]
                powers = sp.Tuple(*entries_of(left, right)).atoms(sp.Pow, sp.gamma, sp.factorial)
                small = all(abs(point[s].p * point[s].q) < 10**12 for s in case.symbols)
                if (
                    small
                    and all(p.is_Pow and p.exp.is_number for p in powers)
                    and all(e.xreplace(point) == 0 for e in entries_of(left - right))
                ):
                    return 0
            if here == _NOT_REAL:
                return here
            if here and not any(point[s].q > 10**13 for s in self._movers(case)):
                return int(mpmath.sign(here))
            # At a root that is known to 40 digits, the gap is far smaller than a little way off.
            coarse = case.setting.has_floats or case.setting.has("integral")
            step = sp.Integer(10) ** (-7 if coarse else -18)
            moved = {
                s: point[s] + (point[s] or 1) * step / n
                for n, s in enumerate(self._movers(case), 1)
            }
            near = certain(point.moved(moved))
            if near in (None, _NOT_REAL) or gap(point) == _NOT_REAL:
                return None
            ratio = abs(gap(point) / near)
            return (
                0 if ratio < 1e-5 else int(mpmath.sign(here)) if here and 0.5 < ratio < 2 else None
            )
        except ZeroDivisionError:
            return _POLE
        except (OverflowError, FloatingPointError):
            return None
        except precise.Diverges as fault:
            raise Unverifiable(point.saying(fault)) from None


def _in_pairs(items: Any) -> list[tuple[Any, Any]]:
    return list(zip(items[::2], items[1::2], strict=True))


def _holds(line: Node, signs: Iterator[Any]) -> bool:
    if line.op == "relation":
        return holds(line.label, next(signs))
    return (any if line.label == "or" else all)([_holds(part, signs) for part in line.parts])


def _rational(number: Any) -> sp.Rational:
    return sp.Rational(mpmath.nstr(number, DIGITS))


def _polished(point: Point, symbol: sp.Symbol, place: float, mark: sp.Expr) -> sp.Rational:
    """A mark's root in all its digits, by the secant method."""
    with mpmath.workdps(DIGITS + 10), suppress(ArithmeticError, TypeError, ValueError):
        values = {s: precise.number(point[s]) for s in point.case.symbols}
        if abs(place) < 1e-12 and rough.roughly(mark, point.floats() | {symbol: 0.0}) == 0:
            return sp.S.Zero
        root = mpmath.findroot(
            lambda x: precise.number(mark, values | {symbol: x}),
            (place, mpmath.mpf(place) * (1 + 1e-13)),
            verify=False,
            maxsteps=8,
        )
        if abs(root - place) < 1e-6 * abs(place):
            return _rational(root.real)
    return sp.Rational(f"{place:.12g}")


def _newton(point: Point, movers: list[sp.Symbol], sides: slice) -> Point | None:
    """A solution of one equation, if Newton's method finds one that the unknown can take."""
    case = point.case

    def gap(where: Point) -> np.ndarray:
        left, right = case.values(where, which=sides)
        return np.array([entry.real for entry in entries_of(left - right)])

    with mpmath.workdps(DIGITS):
        h, size = sp.Rational(1, 10**15), np.inf
        for _round in range(20):
            here = gap(point)
            if size > 1e-9:  # after that, the slopes no longer change
                slopes = [(gap(point.moved({s: point[s] + h})) - here) * 10**15 for s in movers]
            steps = np.linalg.lstsq(np.array(slopes, float).T, here.astype(float), 1e-12)[0]
            moved = zip(movers, steps, strict=True)
            point = point.moved({s: _rational(precise.number(point[s]) - x) for s, x in moved})
            if not 1e-30 < (size := np.abs(steps).max()) < 1e4:
                break
    for key, facts in map(case.owner, movers):
        value = each(lambda s: point[s] if s else s, case.used[key])
        if key[1] == "scalar" and not facts.admits(value):
            return None
        if key[1] == "matrix" and facts.role and np.linalg.eigvalsh(value.astype(float))[0] < 1e-9:
            return None
    return point if size <= 1e-30 else None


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
