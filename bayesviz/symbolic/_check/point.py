"""A point gives each symbol of a case a rational number, and so each line a value.

Points are random, but seeded, so a step gets the same verdict every time. Random points miss a
fault that is confined to a few places, so a `tour` also moves one symbol at a time to where the
formulas have a kink, a pole or a peak.

>>> from bayesviz.symbolic import scalar
>>> from bayesviz.symbolic._check.given import Given
>>> from bayesviz.symbolic._check.setting import Setting
>>> t = scalar("t")
>>> case = Case(Setting([abs(t - 50), 50 - t], Given()), None, {}, trial=0)
>>> case.write_out()
True
>>> any(point[t.explicit()] > 50 for point in random_points(case, 100))
False
>>> any(point[t.explicit()] == 50 for points in tour(case, case.symbols, 1) for point in points)
True
"""

import math
import random
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, pairwise

import mpmath
import numpy as np
import sympy as sp

from ...language import _
from .._evaluate import precise, rough
from .._evaluate.matrices import Value, each, entries_of
from .._evaluate.world import World
from .._formula.tree import Facts, Node, Slot, Unverifiable
from .case import Case

DIGITS = 40
_NOISY_DIGITS = 70
_MOST_DRAWS = 200  # for a scalar that meets its declaration
_DRAWS_A_POINT = 60  # for one that meets the given conditions
_NARROW_DRAWS = 20  # of those; the rest are wide
_MOST_CONSTANTS = 8  # of the formulas', which a tour goes just past
_STEPS_ASIDE = (1e-7, -1e-7, 0.02, -0.02)  # from a special place, as shares of it
_SOLID = ("covariance", "diagonal", "triangular")  # their diagonals are positive


class Point(dict[sp.Symbol, sp.Rational]):
    """A value for each symbol, drawn when it is first asked for."""

    def __init__(self, case: Case, trial: int, wide: bool) -> None:
        self.case, self.trial, self.wide = case, trial, wide
        self.is_random = True  # and not moved to a place that may be special

    def __missing__(self, symbol: sp.Symbol) -> sp.Rational:
        key, facts = self.case.owner(symbol)
        order = list(self.case.setting.given.facts).index(key[:2])  # a name must decide nothing
        rng = random.Random(f"{order} {key[2:]} {self.case.d} {self.case.trial} {self.trial}")
        symbols = self.case.used[key]
        if key[1] == "scalar":
            self[symbol] = self._scalar(rng, facts)
            return self[symbol]
        numbers = np.reshape([rng.uniform(-2, 2) for _ in symbols.flat], symbols.shape)
        if facts.role in _SOLID:
            ridge = 0.02 if self.wide else 0.4
            numbers = numbers @ numbers.T / len(numbers) + ridge * np.eye(len(numbers))
        decade = rng.randint(-3, 3)
        unit = sp.Integer(10) ** ((decade if self.wide else 0) - 3)
        pairs = zip(symbols.flat, numbers.flat, strict=True)
        self.update({s: (round(1000 * x) or 1) * unit for s, x in pairs if s != 0})
        return self[symbol]

    def _scalar(self, rng: random.Random, facts: Facts) -> sp.Rational:
        low, high = facts.ends
        for _attempt in range(_MOST_DRAWS):
            size = 10 ** rng.uniform(-4, 4) if self.wide else 3 ** rng.uniform(-1, 1)
            size = sp.Rational(f"{size:.4g}")
            if "integer" in facts.traits:
                size = sp.Integer(rng.randint(0, int(size) + 1 if self.wide else 9))
            if low.is_finite and high.is_finite:
                share = size / (1 + size) if self.wide else sp.Rational(rng.randint(30, 970), 1000)
                value = low + (high - low) * share
            elif low.is_finite or high.is_finite:
                value = low + size if low.is_finite else high - size
            else:
                value = rng.choice([-size, size])
            if "integer" in facts.traits:
                value //= 1
            if facts.admits(value):
                return value
        raise Unverifiable(_("a symbol has no value that meets its conditions"))

    def floats(self) -> dict[sp.Symbol, float]:
        return {symbol: float(self[symbol]) for symbol in self.case.symbols}

    def moved(self, values: dict[sp.Symbol, sp.Rational]) -> "Point":
        point = Point(self.case, self.trial, self.wide)
        point.update(self | values)
        point.is_random = False
        return point

    def nudged(self, integers: bool) -> "Point":
        """A random point close by, which is off any isolated pole or zero that this one is on."""
        rng, values = random.Random(self.trial), {}
        for symbol, value in self.items():
            facts = self.case.owner(symbol)[1]
            if integers or "integer" not in facts.traits:
                step = (abs(value) or 1) * sp.Rational(rng.randint(10**5, 10**6), 10**15)
                values[symbol] = value + step if value + step < facts.ends[1] else value - step
        return self.moved(values)

    def evaluate(self, noisy: bool = False, which: slice | None = None) -> list[Value]:
        """The lines' values. Raises `ArithmeticError` at a pole."""
        case = self.case
        which = which or slice(len(case.setting.lines))
        if noisy:
            precise.noise.seed(self.trial)  # a verdict must not depend on earlier ones
        with mpmath.workdps(_NOISY_DIGITS if noisy else DIGITS):
            if case.forms is None:
                world = replace(case.world, point=self, numeric=True, noisy=noisy, known={})
                return [world.value(term) for term in case.terms[which]]
            numbers = {symbol: precise.number(self[symbol]) for symbol in case.symbols}
            return [each(lambda e: precise.number(e, numbers, noisy), f) for f in case.forms[which]]

    def value_of(self, term: Node, kind: type[World] = World) -> Value:
        """Worked out from the term's tree, in a world that may watch for something on the way."""
        fields = vars(replace(self.case.world, point=self, numeric=True, known={}))
        with mpmath.workdps(DIGITS):
            return kind(**fields).value(term)

    def is_admitted(self) -> bool:
        """Whether the given conditions hold."""
        setting = self.case.setting
        if not (conditions := setting.given.conditions):
            return True
        try:
            sides = self.evaluate(which=slice(len(setting.lines), None))
        except ArithmeticError:
            return False
        signs = [mpmath.sign(a - b) for a, b in zip(sides[::2], sides[1::2], strict=True)]
        return all(holds(c.label, sign) for c, sign in zip(conditions, signs, strict=True))

    def places(self, symbol: sp.Symbol, marks: list[sp.Expr]) -> list[tuple[float, sp.Expr]]:
        """Where the marks change sign or turn, along one symbol."""
        key, facts = self.case.owner(symbol)
        if facts.role in _SOLID and len(self.case.used[key]) > 1:
            return []  # it might not stay positive definite
        low, high = (0, math.inf) if facts.role in _SOLID else map(float, facts.ends)
        return rough.places(marks, symbol, self.floats(), low, high)

    def to(self, symbol: sp.Symbol, values: list[sp.Rational]) -> list["Point"]:
        """The point moved to each value that the symbol can take."""
        key, facts = self.case.owner(symbol)
        if facts.role in _SOLID:
            values = [value for value in values if value > 0 and len(self.case.used[key]) == 1]
        if "integer" in facts.traits:
            values = [value // 1 + up for value in values for up in (0, 1)]
        return [self.moved({symbol: v}) for v in dict.fromkeys(values) if facts.admits(v)]

    def beside(self, symbol: sp.Symbol, places: list[float], on: bool) -> list["Point"]:
        """The point moved beside (and `on`) each place, between them, and beyond the outer ones."""
        places = sorted({float(f"{x:.12g}") for x in places})
        places = [x for x in places if x == 0 or 1e-30 < abs(x) < 1e30]
        values = [x + step * (abs(x) or 1) for x in places for step in _STEPS_ASIDE]
        values += [(a + b) / 2 for a, b in pairwise(places)]
        if on:
            values += places
        outer = places[:1] + places[-1:]
        values += [x + side * (1 + abs(x) / 2) for x in outer for side in (1, -1)]
        return self.to(symbol, [sp.Rational(f"{value:.12g}") for value in values])

    def saying(self, finding: object) -> str:
        """What was found, and at which values."""
        case = self.case
        shown: dict[Slot, Value] = {("d",): sp.Integer(case.d)} if case.d else {}
        for key, symbols in (case.bound | case.used).items():
            if all(entry in self or entry.is_number for entry in entries_of(symbols)):
                shown[key] = each(lambda entry: self.get(entry, entry), symbols)
        words = [f"{'_'.join(map(str, k[:1] + k[2:]))} = {short(v)}" for k, v in shown.items()]
        sentence = _("with {values}, {finding}") if words else "{finding}"
        return sentence.format(values=", ".join(words), finding=finding)


def random_points(case: Case, count: int, wide: bool = False) -> Iterator[Point]:
    """Points of the order of 1, or `wide` ones from 10⁻⁴ to 10⁴, that meet the conditions."""
    draws = range(_DRAWS_A_POINT * count)
    trials = (Point(case, 2 * n + int(wide), wide or n > _NARROW_DRAWS * count) for n in draws)
    return islice(filter(Point.is_admitted, trials), count)


def tour(
    case: Case, symbols: list[sp.Symbol], rounds: int, on: bool = True
) -> Iterator[list[Point]]:
    """Points that the formulas point to. Each round goes on from where the last one left."""
    rng = random.Random(0)
    constants = case.setting.constants[:_MOST_CONSTANTS] if on else []
    past_constants = [sign * (constant + 1) for constant in constants for sign in (1, -1)]
    for turn, point in enumerate(random_points(case, rounds)):
        for symbol in symbols if turn % 2 == 0 else symbols[::-1]:
            places = [place for place, mark in point.places(symbol, case.marks)]
            moves = list(filter(Point.is_admitted, point.beside(symbol, places, on)))
            if turn == 0:
                moves += filter(Point.is_admitted, point.to(symbol, past_constants))
            yield moves
            point = rng.choice(moves) if moves and turn else point


def in_floats(points: list[Point]) -> list[np.ndarray]:
    """The lines' first entries at many points of one case, to pick those worth a closer look."""
    case = points[0].case
    values = {s: np.array([float(point[s]) for point in points]) for s in case.symbols}
    entries = [entries_of(form)[0] for form in (case.forms or [])[: len(case.setting.lines)]]
    return [np.broadcast_to(rough.roughly(e, values), len(points)) for e in entries]


def holds(sign: str, gap: object) -> bool:
    """Whether a relation holds, from the sign of its left side less its right."""
    return gap in {"==": [0], "!=": [-1, 1], ">": [1], "<": [-1], ">=": [0, 1], "<=": [-1, 0]}[sign]


def short(value: Value, digits: int = 6, imaginary: bool = False) -> str:
    """A value as text. Where no line has an i, an imaginary part is only said to be there."""
    if isinstance(value, np.ndarray):
        rows = value[:, 0] if value.ndim == 2 and value.shape[1] == 1 else value
        shown = [short(row, digits, imaginary) for row in rows[:4]]
        return "[" + ", ".join([*shown, "…"] if len(rows) > 4 else shown) + "]"
    number = precise.number(value) if isinstance(value, sp.Basic) else value
    text = mpmath.nstr(number.real, digits).replace(".0e", "e").removesuffix(".0")
    if precise.is_real(number):
        return text
    if not imaginary:
        return _("not real")
    return f"{text} {'+' if number.imag > 0 else '-'} {short(abs(number.imag), digits)}i"
