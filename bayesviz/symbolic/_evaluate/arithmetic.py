"""The values of symbols, and of the algebra between them. `World` adds sums and calculus."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, Self

import mpmath
import numpy as np
import sympy as sp

from ...language import _
from .._formula.shapes import NeedsSize
from .._formula.tree import USUAL, Facts, Key, Node, Slot, Unverifiable, size_symbol
from .._formula.written_out import assumptions, symbols_for
from . import matrices, precise
from .matrices import Entry, Value, are_numbers, each

_MOST_BITS = 100_000  # of an exact power; Python can't be interrupted while it works one out
_MOST_FACTORS = 5_000  # of a matrix's power, or of an exact factorial


@dataclass(frozen=True)
class Arithmetic:
    """Each public method that takes a node evaluates the nodes whose `op` is its name."""

    d: int | None  # None leaves d a symbol
    facts: dict[Key, Facts] = field(default_factory=dict)  # these overrule a symbol's own
    given: Mapping[Key, Node] = field(default_factory=dict)  # symbols that stand for other terms
    bound: dict[Slot, Value] = field(default_factory=dict)  # sizes, indices, and what varies
    point: dict[sp.Symbol, sp.Rational] | None = None  # a number for each symbol and entry
    numeric: bool = False  # mpmath's numbers, which are much quicker than sympy's
    noisy: bool = False  # disturb each result, as `precise` does
    used: dict[Slot, Value] = field(default_factory=dict)  # the free symbols met so far
    known: dict[int, tuple[Node, Value]] = field(default_factory=dict)

    def value(self, node: Node) -> Value:
        if id(node) not in self.known:
            value = getattr(self, node.op)(node)
            if self.noisy and node.op not in ("symbol", "number") and are_numbers(value):
                value = each(precise.disturbed, value)
            self.known[id(node)] = node, value
        return self.known[id(node)][1]

    def as_sympy(self, node: Node) -> sp.Basic | sp.Matrix:
        def plain(entry: Entry) -> Entry:
            return precise.unmarked(sp.S(entry)).replace(sp.Limit, sp.limit)

        value = each(plain, self.value(node))
        return sp.Matrix(value) if isinstance(value, np.ndarray) else value

    def _values(self, node: Node) -> list[Value]:
        return [self.value(part) for part in node.parts]

    def _binding(self, values: dict[Slot, Value], **changes: Any) -> Self:
        return replace(self, bound=self.bound | values, known={}, **changes)

    def _settled(self, entry: Entry) -> Entry:
        """Among numbers, a sympy expression becomes one as soon as it has no symbols."""
        if self.numeric and isinstance(entry, sp.Basic) and not entry.free_symbols:
            return precise.number(entry, noisy=self.noisy)
        return entry

    def count(self, name: str | None) -> int:
        """How many rows or columns a size stands for."""
        if self.d is None:
            raise NeedsSize("d")
        if name in ("d", None):
            return self.d if name else 1
        count = as_whole(self.value(size_symbol(name)))
        if count is None or count < 1:
            message = _(
                "this needs the size {name} as a whole number: "
                "fix it with given={{{name}: 3}}, or with .at({{{name}: 3}}) outside a derivation"
            )
            raise Unverifiable(message.format(name=name))
        return count

    def _shape(self, kind: str, facts: Facts) -> tuple[int, ...]:
        return () if kind == "scalar" else tuple(map(self.count, facts.sizes))

    def _key(self, symbol: Node) -> Slot:
        if not symbol.parts:
            return symbol.key
        place = self.value(symbol.parts[0])
        return *symbol.key, place if as_whole(place) is None else as_whole(place)

    def symbol(self, node: Node) -> Value:
        key, facts = self._key(node), self.facts.get(node.key, node.data)
        if key in self.bound:
            return each(self._settled, self.bound[key])
        if key in self.given:
            others = {other: term for other, term in self.given.items() if other != key}
            return self._binding({}, given=others).value(self.given[key])
        if facts.role == "dimension" and self.d:
            return self._settled(sp.Integer(self.d))
        if key not in self.used:
            self.used[key] = self.explicit(key, facts)
        is_sized = facts.sizes != USUAL and isinstance(self.used[key], np.ndarray)
        if is_sized and self.used[key].shape != tuple(map(self.count, node.extent)):
            raise Unverifiable(_("{name} changes its size within a step").format(name=key[0]))
        if (point := self.point) is None:
            return self.used[key]
        try:
            return each(lambda s: self._settled(point[s] if s else s), self.used[key])
        except KeyError:
            raise Unverifiable(
                _("The formula also depends on {name}: list every symbol").format(name=key[0])
            ) from None

    def explicit(self, key: Slot, facts: Facts) -> Value:
        """The sympy symbols that a symbol, or one member of a sample, is written out in."""
        name, kind, *place = key
        if place and not isinstance(place[0], int):
            if kind != "scalar":
                raise Unverifiable(_("a sample of vectors can be written out only at a given size"))
            return sp.IndexedBase(name, **assumptions(facts.range, facts.traits))[place[0]]
        if facts.origin is not None and not place:
            return facts.origin
        name = "_".join(map(str, [name, *place]))
        return symbols_for(name, kind, self._shape(kind, facts), facts)

    def number(self, node: Node) -> Value:
        value = node.data
        if value.is_Float:
            value = sp.sign(value) * precise.Rounded(abs(sp.Rational(node.label)))
        if node.kind != "scalar":
            value = np.full(tuple(map(self.count, node.extent)), value)
        return each(self._settled, value)

    def identity(self, node: Node) -> Value:
        """Of the size of any square node."""
        ones = np.eye(self.count(node.extent[0]), dtype=int)
        return each(lambda n: self._settled(sp.Integer(n)), ones)

    def array(self, node: Node) -> Value:
        return np.array(self._values(node), dtype=object).reshape(node.data)

    def define(self, node: Node) -> Value:
        return self.value(node.parts[0])

    group = define

    def relation(self, node: Node) -> Value:
        sides = [sp.Matrix(v) if isinstance(v, np.ndarray) else v for v in self._values(node)]
        return sp.Rel(*sides, node.label)

    def join(self, node: Node) -> Value:
        return (sp.Or if node.label == "or" else sp.And)(*self._values(node))

    def add(self, node: Node) -> Value:
        return self.value(node.parts[0]) + self.value(node.parts[1])

    def subtract(self, node: Node) -> Value:
        return self.value(node.parts[0]) + self.value(node.parts[1]) * -1

    def negative(self, node: Node) -> Value:
        return self.value(node.parts[0]) * -1

    def multiply(self, node: Node) -> Value:
        (left, right), kinds = self._values(node), [part.kind for part in node.parts]
        if "scalar" in kinds:
            return right * left if kinds[0] == "scalar" else left * right
        return (left @ right).trace() if node.kind == "scalar" else left @ right

    def divide(self, node: Node) -> Value:
        return self.value(node.parts[0]) * self.value(node.parts[1]) ** -1

    def power(self, node: Node) -> Value:
        base, exponent = self._values(node)
        if node.kind == "scalar":
            return _power(base, exponent)
        if (times := as_whole(exponent)) is not None:
            if abs(times) > _MOST_FACTORS:
                raise OverflowError
            base = matrices.inverse(base) if times < 0 else base
            return np.linalg.matrix_power(base, abs(times)) if times else self.identity(node)
        diagonal = matrices.is_diagonal(base)
        values, vectors = (base, self.identity(node)) if diagonal else matrices.eigen(base)
        return (vectors * each(lambda value: _power(value, exponent), np.diag(values))) @ vectors.T

    def call(self, node: Node) -> Value:
        arguments = self._values(node)
        if self.numeric and are_numbers(*arguments):
            places, expression = _template(node.data, len(arguments))
            return precise.number(expression, dict(zip(places, arguments, strict=True)))
        arguments = [sp.sympify(argument) for argument in arguments]
        if node.label in ("", "Gamma", "Beta") and any(
            argument.is_Rational and abs(argument) > _MOST_FACTORS for argument in arguments
        ):
            return node.data(*map(sp.Float, arguments))  # the exact factorial might never end
        return node.data(*arguments)

    def transpose(self, node: Node) -> Value:
        return self.value(node.parts[0]).T

    def entry(self, node: Node) -> Value:
        whole, *places = node.parts
        row, column = ([as_whole(self.value(place)) for place in places] + [1])[:2]
        if row is None or column is None:
            raise Unverifiable(_("an entry can be written out only at a given index"))
        world = self
        if self.d is None and whole.op == "symbol":  # x[2] is x_2 in any d that has it
            world = replace(self, d=max(row, column), used={}, known={})
        matrix = world.value(whole)
        for place, name, last in zip((row, column), whole.extent, matrix.shape, strict=True):
            if not 1 <= place <= last:
                message = _("an index is not between 1 and {size} = {last}")
                raise Unverifiable(message.format(size=name, last=last))
        return matrix[row - 1, column - 1]

    def det(self, node: Node) -> Value:
        return matrices.determinant(*self._values(node))

    def trace(self, node: Node) -> Value:
        (value,) = self._values(node)
        return value if node.parts[0].kind == "scalar" else value.trace()

    def norm(self, node: Node) -> Value:
        (vector,) = self._values(node)
        return _power((vector.T @ vector).trace(), self._settled(sp.S.Half))

    def diag(self, node: Node) -> Value:
        return self.identity(node) * self.value(node.parts[0])

    def cholesky(self, node: Node) -> Value:
        half = self._settled(sp.S.Half)
        return matrices.cholesky(self.value(node.parts[0]), lambda entry: entry**half)

    def eigen(self, node: Node) -> Value:
        return matrices.eigen(self.value(node.parts[0]))[node.data]


def as_whole(value: Entry) -> int | None:
    if isinstance(value, sp.Basic):
        return int(value) if value.is_Integer else None
    nearest = mpmath.nint(value.real)
    return int(nearest) if abs(value) < 1e15 and abs(value - nearest) < 1e-18 else None


def exactly(value: Entry) -> sp.Expr:
    """As sympy, and exactly if it is whole or a half, since the closed forms look for those."""
    halves = as_whole(2 * value)
    return sp.sympify(value) if halves is None else sp.Rational(halves, 2)


def _power(base: Entry, exponent: Entry) -> Entry:
    if are_numbers(base, exponent):
        return precise.power(base, exponent)
    base, exponent = sp.sympify(base), exactly(exponent)
    if exponent.is_Rational and abs(exponent) > 9:
        bits = max([abs(n.p * n.q).bit_length() - 1 for n in base.atoms(sp.Rational)], default=0)
        if bits * abs(exponent) > _MOST_BITS and not base.is_Add:
            raise Unverifiable(_("a power is too large to work out"))
    return base**exponent


@lru_cache(maxsize=256)
def _template(function: Callable[..., sp.Expr], count: int) -> tuple[list[sp.Dummy], sp.Expr]:
    places = [sp.Dummy() for _ in range(count)]
    return places, function(*places)
