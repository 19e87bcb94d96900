"""Where a step is tried: at which sizes, and at which points."""

import math
import random
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import islice, pairwise, permutations, product
from typing import Any

import mpmath
import numpy as np
import sympy as sp

from ...language import _
from .._evaluate import precise, rough
from .._evaluate.budget import TooLong, within
from .._evaluate.matrices import Value, determinant, each, entries_of
from .._evaluate.world import World
from .._formula.shapes import sizes_in
from .._formula.tree import Facts, Key, Node, Unverifiable, dimensions, size_symbol, walk
from ..term import Term
from .given import Given
from .proof import Prover

DIGITS = 40
_LARGE = 8  # a size that every step meets, if it can be worked out there in time
_MOST_ORDERS = 24  # of d and the other sizes: every order of four
_SOLID = ("covariance", "diagonal", "triangular")


class Setting:
    """Some formulas, and what is given."""

    def __init__(self, lines: list[Term], given: Given) -> None:
        terms = [*lines, *given.values.values(), *given.conditions]
        self.nodes = list(walk(*terms))
        self.axes = sizes_in(self.nodes)  # the sizes of vectors and matrices, other than d
        axes = list(map(size_symbol, self.axes))
        self.lines, self.given = lines, given.declaring(*lines, *axes)
        self.symbols = {node.key: node for node in self.nodes if node.op == "symbol"}
        self.dimensions = (given.d,) if given.d else dimensions(terms)
        if len(self.dimensions) > 1:
            self.dimensions = self._written_out_in() or self.dimensions
        sums = [node for node in self.nodes if node.op in ("sum", "product")]
        self.indices = sorted(
            (key for key in _free(lines) if self.given.facts[key].upto is not None),
            key=list(self.symbols).index,
        )
        ends = [end for node in sums for end in node.parts[2:]]
        ends += [node.data.upto for node in self.symbols.values() if node.data.upto is not None]
        self.sizes = [
            key
            for key in dict.fromkeys(node.key for node in walk(*ends, *axes) if node.op == "symbol")
            if self.given.facts[key].role not in ("dimension", "index") and key not in given.values
        ]
        self.has_arrays = any(node.kind not in ("scalar", "relation") for node in self.nodes)
        self.has_floats = any(node.op == "number" and node.data.is_Float for node in self.nodes)
        self.is_plain = not (self.has_arrays or self.sizes or self.indices or sums)

    def _written_out_in(self) -> tuple[int, ...]:
        """The d that is meant where sympy's x_1 and x_2 stand beside the vector x."""
        plain = {key[0] for key, node in self.symbols.items() if node.data.origin is not None}
        nodes = self.symbols.values() if plain else []
        arrays = [node.key for node in nodes if node.kind != "scalar" and not sizes_in([node])]
        found = [
            {s.name for key in arrays for s in self._entries(key, d) if s != 0} & plain
            for d in range(1, 7)
        ]
        return (max(2, found.index(found[-1]) + 1),) if found[-1] else ()

    def _entries(self, key: Key, d: int) -> list[sp.Expr]:
        return entries_of(World(d).explicit(key, self.given.facts[key]))

    def has(self, *names: str) -> bool:
        return any(
            node.op in names or (node.op == "call" and node.label in names) for node in self.nodes
        )

    @cached_property
    def constants(self) -> list[sp.Rational]:
        numbers = (node.data for node in self.nodes if node.op == "number")
        return list(dict.fromkeys(abs(number) for number in numbers if number.is_Rational))

    def case(self, d: int | None, trial: int, least: int = 2) -> "Case":
        """Sizes that differ from each other and exceed d, so that a sample has a covariance."""
        rng, bound = random.Random(f"{d} {trial}"), dict[Any, Value]()
        least = max(least, (d or 0) + 1) if least > 1 else least
        extras = rng.sample(range(len(self.sizes) + 2), len(self.sizes))
        for key, extra in zip(self.sizes, extras, strict=True):
            low, high = self.given.facts[key].ends
            size = max(least + extra * (least > 1), self._last_place)
            bound[key] = sp.Integer(min(size if size > low else low + size - 1, high - 1))
        return self._with_indices(d, bound, trial, rng)

    def _with_indices(
        self, d: int | None, bound: dict[Any, Value], trial: int, rng: random.Random
    ) -> "Case":
        for key in self.indices:
            bound[key] = sp.Integer(rng.randint(1, self._last(key, d, bound)))
        return Case(self, d, bound, trial)

    def _reordered_cases(self) -> Iterator["Case"]:
        """A matrix may be wide as well as tall: d and the other sizes, in each order."""
        axes = [key for key in self.sizes if key[0] in self.axes]
        orders = permutations(range(len(axes) + 1)) if axes else ()
        for trial, (rank_of_d, *ranks) in enumerate(islice(orders, _MOST_ORDERS), 1):
            d = self.dimensions[-1]
            if len(self.dimensions) > 1:
                d = max(d, rank_of_d + 1 + self._last_place)
            sizes = {k: sp.Integer(d + r - rank_of_d) for k, r in zip(axes, ranks, strict=True)}
            if all(
                n >= self._last_place and self.given.facts[k].admits(n) for k, n in sizes.items()
            ):
                bound = self.case(d, trial).bound | sizes
                yield self._with_indices(d, bound, trial, random.Random(trial))

    @cached_property
    def _last_place(self) -> int:
        """An entry such as y[3] needs a size of at least 3."""
        entries = (node for node in self.nodes if node.op == "entry" and sizes_in(node.parts))
        places = [place for node in entries for place in node.parts[1:] if place.op == "number"]
        return max((int(place.data) for place in places), default=1)

    def _last(self, index: Key, d: int | None, bound: dict[Any, Value]) -> int:
        upto: Any = self.given.facts[index].upto
        return int(World(d, self.given.facts, self.given.values, bound).value(upto))

    def usual_cases(self) -> list["Case"]:
        if self.is_plain:
            return [Case(self, self.given.d, {}, 0)]
        repeats = 4 if self.indices else 3 if self.sizes and not self.dimensions else 1
        reordered = list(self._reordered_cases())  # which stand for the largest d
        dimensions = self.dimensions[:2] if reordered else self.dimensions
        return [self.case(d, n) for d in dimensions or [None] for n in range(repeats)] + reordered

    def extreme_cases(self) -> Iterator["Case"]:
        """The least sizes, large ones, and those just past each constant in the formulas."""
        past = sorted({int(c) + 1 for c in self.constants if 3 <= c <= 2000})
        past = sorted({*past[:2], *past[-2:], _LARGE}) if not self.is_plain else []
        first = self.dimensions[0] if self.dimensions else None
        if self.sizes:
            yield from (self.case(first, size, size) for size in [1, *past])
        if len(self.dimensions) > 1 and not self.is_plain:
            slow = self.has("integral", "expectation", "derivative")
            sizes = [4 if d == _LARGE and slow else d for d in past if d <= 200]
            yield from (self.case(d, 0) for d in sizes if d > self.dimensions[-1])

    def small_cases(self) -> Iterator["Case"]:
        """Each d and each size up to 3, with every value of the free indices."""
        for d, *sizes in product(self.dimensions or [None], *[(2, 3)] * len(self.sizes)):
            bound = dict(zip(self.sizes, map(sp.Integer, sizes), strict=True))
            ranges = [range(1, self._last(key, d, bound) + 1) for key in self.indices]
            for places in product(*ranges):
                indices = dict(zip(self.indices, map(sp.Integer, places), strict=True))
                yield Case(self, d, bound | indices, 0)


def _free(nodes: Any) -> set[Key]:
    """The symbols that no sum binds."""
    keys = set()
    for node in nodes:
        bound = {variable.key for variable in node.variables if node.op in ("sum", "product")}
        if node.op == "expectation":
            bound = _free(node.parts[1].parts)
        keys |= (_free(node.parts) - bound) | ({node.key} if node.op == "symbol" else set())
    return keys


def prover_for(world: World, conditions: tuple[Term, ...]) -> Prover:
    """A prover that knows the ranges of the symbols that this world has met."""
    positives = []
    for condition in conditions:
        if condition.label in ("<", ">"):
            left, right = map(world.value, condition.parts)
            positives.append(sp.expand(left - right if condition.label == ">" else right - left))
    ranges = {}
    for key, symbols in world.used.items():
        facts = world.facts[key[:2]]
        if isinstance(symbols, sp.Symbol):
            ranges[symbols] = facts.range
        elif facts.role == "covariance" and isinstance(symbols, np.ndarray):
            chosen = [np.flatnonzero(keep) for keep in product([0, 1], repeat=len(symbols))]
            minors = [determinant(symbols[np.ix_(k, k)]) for k in chosen if len(k) > 1]
            positives += [*minors, *map(sp.expand, minors)]
    return Prover(ranges, positives)


class Point(dict[sp.Symbol, sp.Rational]):
    """A value for each symbol, drawn when it is first asked for."""

    def __init__(self, case: "Case", trial: int, wide: bool) -> None:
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
        unit = sp.Integer(10) ** (self.wide * rng.randint(-3, 3) - 3)
        pairs = zip(symbols.flat, numbers.flat, strict=True)
        self.update({s: (round(1000 * x) or 1) * unit for s, x in pairs if s != 0})
        return self[symbol]

    def _scalar(self, rng: random.Random, facts: Facts) -> sp.Rational:
        low, high = facts.ends
        for _attempt in range(200):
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
            if facts.admits(value := value // 1 if "integer" in facts.traits else value):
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

    def saying(self, finding: object) -> str:
        """What was found, and at which values."""
        case = self.case
        shown = {("d",): sp.Integer(case.d)} if case.d else {}
        for key, symbols in (case.bound | case.used).items():
            if all(entry in self or entry.is_number for entry in entries_of(symbols)):
                shown[key] = each(lambda entry: self.get(entry, entry), symbols)
        words = [f"{'_'.join(map(str, k[:1] + k[2:]))} = {short(v)}" for k, v in shown.items()]
        sentence = _("with {values}, {finding}") if words else "{finding}"
        return sentence.format(values=", ".join(words), finding=finding)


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


class Case:
    """A setting at one d, one value of each size and one of each free index."""

    def __init__(
        self, setting: Setting, d: int | None, bound: dict[Any, Value], trial: int
    ) -> None:
        self.setting, self.d, self.bound, self.trial = setting, d, bound, trial
        self.world = World(d, setting.given.facts, setting.given.values, bound)
        self.used = self.world.used
        for key, node in setting.symbols.items():
            if node.kind != "scalar" and not node.parts and key not in setting.given.values:
                self.world.value(node)  # first, so that they own any scalar named like an entry
        self.terms = [*setting.lines, *(p for c in setting.given.conditions for p in c.parts)]
        self.forms: list[Value] | None = None

    def write_out(self) -> bool:
        """Work out the formulas in sympy, which shows where they point. Not all can be."""
        if self.forms is None:
            with suppress(Unverifiable, TooLong):
                self.forms = within(
                    1, lambda: [each(sp.S, self.world.value(t)) for t in self.terms]
                )
        return self.forms is not None

    def owner(self, symbol: sp.Symbol) -> tuple[Any, Facts]:
        for key, symbols in self.used.items():
            if symbol in entries_of(symbols):
                return key, self.setting.given.facts[key[:2]]
        raise Unverifiable(_("{name} has no value").format(name=symbol))

    @cached_property
    def symbols(self) -> list[sp.Symbol]:
        """Those of the written-out formulas, in the order of their appearance."""
        free = set().union(*(entry.free_symbols for entry in entries_of(*self.forms or ())))
        return [s for s in dict.fromkeys(entries_of(*self.used.values())) if s in free]

    def values(self, point: Point, noisy: bool = False, which: slice | None = None) -> list[Value]:
        """The lines' values. Raises `ArithmeticError` at a pole."""
        which = which or slice(len(self.setting.lines))
        if noisy:
            precise.noise.seed(point.trial)  # a verdict must not depend on earlier ones
        with mpmath.workdps(DIGITS + 30 * noisy):
            if self.forms is None:
                world = replace(self.world, point=point, numeric=True, noisy=noisy, known={})
                return [world.value(term) for term in self.terms[which]]
            numbers = {symbol: precise.number(point[symbol]) for symbol in self.symbols}
            return [each(lambda e: precise.number(e, numbers, noisy), f) for f in self.forms[which]]

    def value_of(self, term: Node, point: Point, kind: type[World] = World) -> Value:
        """Worked out from the term's tree, in a world that may watch for something on the way."""
        fields = vars(replace(self.world, point=point, numeric=True, known={}))
        with mpmath.workdps(DIGITS):
            return kind(**fields).value(term)

    def in_floats(self, points: list[Point]) -> list[Any]:
        """The lines' first entries at many points at once, to pick those worth a closer look."""
        values = {s: np.array([float(point[s]) for point in points]) for s in self.symbols}
        entries = [entries_of(form)[0] for form in (self.forms or [])[: len(self.setting.lines)]]
        return [np.broadcast_to(rough.roughly(e, values), len(points)) for e in entries]

    def admits(self, point: Point) -> bool:
        """Whether the given conditions hold."""
        if not (conditions := self.setting.given.conditions):
            return True
        try:
            sides = self.values(point, which=slice(len(self.setting.lines), None))
        except ArithmeticError:
            return False
        signs = [mpmath.sign(a - b) for a, b in zip(sides[::2], sides[1::2], strict=True)]
        return all(holds(c.label, sign) for c, sign in zip(conditions, signs, strict=True))

    def points(self, count: int, wide: bool = False) -> Iterator[Point]:
        """Random points of the order of 1, or `wide` ones from 10⁻⁴ to 10⁴."""
        trials = (Point(self, 2 * n + wide, wide or n > 20 * count) for n in range(60 * count))
        return islice(filter(self.admits, trials), count)

    @cached_property
    def marks(self) -> list[sp.Expr]:
        """Landmarks, and last the gap between each pair of sides."""
        forms = self.forms or []
        gaps = [entries_of(a - b)[0] for a, b in zip(forms[::2], forms[1::2], strict=True)]
        return [*rough.landmarks(entries_of(*forms)), *gaps]

    def places(self, point: Point, symbol: sp.Symbol, marks: list[sp.Expr]) -> list[Any]:
        """Where the marks change sign or turn, along one symbol."""
        key, facts = self.owner(symbol)
        if facts.role in _SOLID and len(self.used[key]) > 1:
            return []  # it might not stay positive definite
        low, high = (0, math.inf) if facts.role in _SOLID else map(float, facts.ends)
        return rough.places(marks, symbol, point.floats(), low, high)

    def to(self, point: Point, symbol: sp.Symbol, values: list[sp.Rational]) -> list[Point]:
        """The point moved to each value that the symbol can take."""
        key, facts = self.owner(symbol)
        if facts.role in _SOLID:
            values = [value for value in values if value > 0 and len(self.used[key]) == 1]
        if "integer" in facts.traits:
            values = [value // 1 + up for value in values for up in (0, 1)]
        return [point.moved({symbol: v}) for v in dict.fromkeys(values) if facts.admits(v)]

    def beside(self, point: Point, symbol: sp.Symbol, places: list[float], on: bool) -> list[Point]:
        """The point moved beside (and `on`) each place, and between them."""
        places = sorted({float(f"{x:.12g}") for x in places})
        places = [x for x in places if x == 0 or 1e-30 < abs(x) < 1e30]
        values = [x + step * (abs(x) or 1) for x in places for step in (1e-7, -1e-7, 0.02, -0.02)]
        values += [(a + b) / 2 for a, b in pairwise(places)] + places * on
        values += [
            x + side * (1 + abs(x) / 2) for x in places[:1] + places[-1:] for side in (1, -1)
        ]
        return self.to(point, symbol, [sp.Rational(f"{value:.12g}") for value in values])

    def tour(self, symbols: list[sp.Symbol], rounds: int, on: bool = True) -> Iterator[list[Point]]:
        """Points that the formulas point to. Each round goes on from where the last one left."""
        rng = random.Random(0)
        for turn, point in enumerate(self.points(rounds)):
            for symbol in symbols if turn % 2 == 0 else symbols[::-1]:
                places = [x for x, _ in self.places(point, symbol, self.marks)]
                moves = list(filter(self.admits, self.beside(point, symbol, places, on)))
                if turn == 0:
                    constants = [s * (c + 1) for c in self.setting.constants[:8] for s in (1, -1)]
                    moves += filter(self.admits, self.to(point, symbol, constants * on))
                yield moves
                point = rng.choice(moves) if moves and turn else point


def holds(sign: str, gap: Any) -> bool:
    """Whether a relation holds, from the sign of its left side less its right."""
    return gap in {"==": [0], "!=": [-1, 1], ">": [1], "<": [-1], ">=": [0, 1], "<=": [-1, 0]}[sign]
