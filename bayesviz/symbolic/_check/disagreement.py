"""Search for a point that satisfies one of two equations or inequalities, and not the other."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, product
from typing import Any

import mpmath
import numpy as np
import sympy as sp

from ...language import _
from .._evaluate import precise, rough
from .._evaluate.budget import for_each
from .._evaluate.matrices import each, entries_of
from .._formula.tree import Node, Unverifiable, walk
from ..term import Term
from .comparison import Counterexample, confirmed, is_tame
from .search import relative_gap, suspects
from .setting import DIGITS, Case, Point, holds

_NOT_REAL, _POLE = "not real", "pole"
_ROUNDS, _SECONDS_A_SEARCH = 3, 0.3
_FLOAT_SLACK = 1e-7


def relations_in(line: Node) -> list[Any]:
    return [line] if line.op == "relation" else [r for p in line.parts for r in relations_in(p)]


class Disagreement:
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
        relations = [node for line in self.lines for node in relations_in(line)]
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
                small = all(abs(point[s].p * point[s].q) < 10**12 for s in case.symbols)
                if (
                    small
                    and is_tame(left, right)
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
