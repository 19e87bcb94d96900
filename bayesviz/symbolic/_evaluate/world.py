"""A world gives every symbol a value, and so every formula: sympy expressions, or numbers."""

import math
import re
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from typing import Any

import mpmath
import numpy as np
import sympy as sp

from ...language import _
from .._formula.shapes import USUAL
from .._formula.tree import (
    POSITIVE,
    Facts,
    Key,
    Node,
    Unverifiable,
    assumptions,
    size_symbol,
    symbols_for,
    walk,
)
from . import matrices, precise
from .integrals import NoClosedForm, integrated, normal_mean
from .matrices import Value, are_numbers, each, entries_of

_MOST_BITS = 100_000  # of an exact power; Python can't be interrupted while it works one out
_MOST_TERMS = 5_000  # of a sum that is written out


class NeedsSize(sp.SympifyError):
    """A vector or matrix whose size isn't given, where sympy needs its entries."""

    def __str__(self) -> str:
        return _(
            "This formula has vectors or matrices of any size d. Write it out: .explicit(d=2)."
        )


@dataclass(frozen=True)
class World:
    """Each public method that takes a node evaluates the nodes whose `op` is its name."""

    d: int | None  # None leaves d a symbol
    facts: dict[Key, Facts] = field(default_factory=dict)  # these overrule a symbol's own
    given: dict[Key, Any] = field(default_factory=dict)  # symbols that stand for other terms
    bound: dict[Any, Value] = field(default_factory=dict)  # by key, or key and place in a sample
    point: dict[sp.Symbol, Any] | None = None  # a rational number for each symbol and entry
    numeric: bool = False  # mpmath's numbers, which are much quicker than sympy's
    noisy: bool = False
    used: dict[Any, Value] = field(default_factory=dict)  # the free symbols met so far
    known: dict[int, tuple[Node, Value]] = field(default_factory=dict)

    def value(self, node: Node) -> Value:
        if id(node) not in self.known:
            value = getattr(self, node.op)(node)
            if self.noisy and node.op not in ("symbol", "number") and are_numbers(value):
                value = each(precise.disturbed, value)
            self.known[id(node)] = node, value
        return self.known[id(node)][1]

    def as_sympy(self, node: Node) -> Any:
        def plain(entry: Any) -> Any:
            return precise.unmarked(sp.S(entry)).replace(sp.Limit, sp.limit)

        value = each(plain, self.value(node))
        return sp.Matrix(value) if isinstance(value, np.ndarray) else value

    def _values(self, node: Node) -> list[Value]:
        return [self.value(part) for part in node.parts]

    def _binding(self, values: dict[Any, Value], **changes: Any) -> "World":
        return replace(self, bound=self.bound | values, known={}, **changes)

    def _settled(self, entry: Any) -> Any:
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
        count = _whole(self.value(size_symbol(name)))
        if count is None or count < 1:
            message = _(
                "this needs the size {name} as a whole number: "
                "fix it with given={{{name}: 3}}, or with .at({{{name}: 3}}) outside a derivation"
            )
            raise Unverifiable(message.format(name=name))
        return count

    def _shape(self, kind: str, facts: Facts) -> tuple[int, ...]:
        return () if kind == "scalar" else tuple(map(self.count, facts.sizes))

    def _key(self, symbol: Node) -> Any:
        if not symbol.parts:
            return symbol.key
        place = self.value(symbol.parts[0])
        return *symbol.key, place if _whole(place) is None else _whole(place)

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
        if self.point is None:
            return self.used[key]
        try:
            return each(lambda s: self._settled(self.point[s] if s else s), self.used[key])
        except KeyError:
            raise Unverifiable(
                _("The formula also depends on {name}: list every symbol").format(name=key[0])
            ) from None

    def explicit(self, key: Any, facts: Facts) -> Value:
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
        if (times := _whole(exponent)) is not None:
            if abs(times) > _MOST_TERMS:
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
            argument.is_Rational and abs(argument) > _MOST_TERMS for argument in arguments
        ):
            return node.data(*map(sp.Float, arguments))  # the exact factorial might never end
        return node.data(*arguments)

    def transpose(self, node: Node) -> Value:
        return self.value(node.parts[0]).T

    def entry(self, node: Node) -> Value:
        whole, *places = node.parts
        row, column = ([_whole(self.value(place)) for place in places] + [1])[:2]
        if row is None or column is None:
            raise Unverifiable(_("an entry can be written out only at a given index"))
        alone = self.d is None and whole.op == "symbol" and type(self) is World
        matrix = (replace(self, d=max(row, column), used={}, known={}) if alone else self).value(
            whole
        )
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

    def at(self, node: Node) -> Value:
        pairs = zip(self._variables(node), node.parts[2::2], strict=True)
        return self._binding({key: self.value(term) for key, term in pairs}).value(node.parts[0])

    def _variables(self, node: Node) -> list[Any]:
        """The keys of what an operation varies. Refuses p(x|ω) as a constant while x varies."""
        keys = [self._key(variable) for variable in node.variables]
        if not all(isinstance(place, int) for key in keys for place in key[2:]):
            raise Unverifiable(_("a member of a sample can vary only at a given index"))
        _refuse_hidden_arguments(node.parts[0], [key[0] for key in keys], self.given)
        return keys

    def _each_index(self, node: Node) -> list["World"] | None:
        """A world for each value of a sum's index, or None if its limits aren't numbers."""
        first, last = (_whole(self.value(end)) for end in node.parts[2:])
        if first is None or last is None or last - first > _MOST_TERMS:
            return None
        (key,) = self._variables(node)
        return [self._binding({key: sp.Integer(n)}) for n in range(first, last + 1)]

    def sum(self, node: Node) -> Value:
        body, index, *ends = node.parts
        if (worlds := self._each_index(node)) is not None:
            values = [world.value(body) for world in worlds]
            start = self._settled(sp.Integer(node.op == "product"))
            if node.op == "product":
                return math.prod(values, start=start)
            return sum(values[1:], values[0]) if values else start
        k = symbols_for(
            index.label, "scalar", (), replace(index.data, traits=frozenset({"integer"}))
        )
        limits = k, *(_exactly(self.value(end)) for end in ends)
        operation = sp.Sum if node.op == "sum" else sp.Product
        value = self._binding({self._variables(node)[0]: k}, numeric=False).value(body)
        if not isinstance(value, sp.Expr | np.ndarray):
            raise Unverifiable(_("a sum of vectors can be written out only at a given size"))
        return each(lambda entry: self._settled(operation(entry, limits)), value)

    product = sum

    def _freed(self, node: Node, facts: Facts | None = None) -> tuple[dict[Any, Value], Value]:
        """Fresh sympy symbols for an operation's variables: by key, and in the variable's shape."""
        fresh = {}
        for key, variable in zip(self._variables(node), node.variables, strict=True):
            own = replace(facts or self.facts.get(variable.key, variable.data), traits=frozenset())
            shape = self._shape(variable.kind, variable.data)
            fresh[key] = symbols_for(variable.label, variable.kind, shape, own, sp.Dummy)
        symbols = list(fresh.values())
        return fresh, np.array(symbols)[:, None] if node.parts[1].op == "array" else symbols[0]

    def derivative(self, node: Node) -> Value:
        body, by = node.parts
        fresh, symbols = self._freed(node)
        flat = entries_of(symbols)
        here = {s: v for s, v in zip(flat, entries_of(self.value(by)), strict=True) if s != 0}
        smooth = not any(part.op in ("integral", "expectation", "limit") for part in walk(body))
        bound = map(self._settled, entries_of(*self.bound.values()))  # sizes are sympy's integers
        if self.numeric and smooth and are_numbers(*bound, *here.values()):
            slopes = self._difference_quotients(body, fresh, here)
        else:
            value = self._binding(fresh).value(body)
            slopes = {s: each(lambda e, s=s: self._slope(e, s, here), value) for s in here}
        if by.kind == "scalar":
            return slopes[symbols]
        if body.kind == "vector":
            return np.hstack([slopes[symbol] for symbol in flat])
        # An entry off a symmetric matrix's diagonal stands in two places.
        return each(lambda s: slopes[s] / flat.count(s) if s != 0 else self._settled(s), symbols)

    def _slope(self, entry: Any, symbol: sp.Symbol, here: dict[Any, Any]) -> Any:
        slope = _slope(sp.sympify(entry, strict=True), symbol)
        return self._settled(sp.S(slope.xreplace({s: sp.S(value) for s, value in here.items()})))

    def _difference_quotients(self, body: Node, fresh: Any, here: Any) -> dict[Any, Value]:
        """Among numbers, a tiny step in twice as many digits is much quicker than a derivative."""

        def value_at(point: dict[Any, Any]) -> Value:
            moved = {key: each(lambda s: point.get(s, s), v) for key, v in fresh.items()}
            return self._binding(moved).value(body)

        steps = {symbol: (abs(value) or 1) * +mpmath.eps for symbol, value in here.items()}
        with mpmath.workprec(2 * mpmath.mp.prec + 30):
            base = value_at(here)
            return {s: (value_at(here | {s: here[s] + h}) - base) / h for s, h in steps.items()}

    def integral(self, node: Node) -> Value:
        ends = [_exactly(self.value(end)) for end in node.parts[2:]]
        above_zero = all(end.is_extended_nonnegative for end in ends)
        fresh, symbols = self._freed(node, Facts(POSITIVE) if above_zero else Facts())
        limits = [sp.Tuple(symbol, *ends) for symbol in entries_of(symbols)]
        value = self._binding(fresh).value(node.parts[0])
        return each(lambda e: self._settled(integrated(sp.sympify(e, strict=True), *limits)), value)

    def limit(self, node: Node) -> Value:
        exact = self._binding({}, numeric=False, noisy=False)  # a limit needs exact cancellation
        target, side = exact.value(node.parts[2]), node.label
        values = self.facts.get(node.parts[1].key, node.parts[1].data).range
        if side == "+-" or target.is_infinite:
            side = "-" if target in (values.end, sp.oo) else "+" if target == values.start else side
        fresh, symbol = exact._freed(node)
        value = exact._binding(fresh).value(node.parts[0])
        return each(lambda e: self._settled(sp.Limit(e, symbol, target, side)), value)

    def expectation(self, node: Node) -> Value:
        body, x, mean, variance, density = node.parts
        members: Any = [self]
        if sampled := x.op == "symbol" and x.parts:
            index = x.parts[0]
            ends = Node("number", data=sp.S.One), index.data.upto
            members = self._each_index(Node("sum", (body, index, *ends)))
            if members is None:
                raise Unverifiable(_("a sample can be written out only at a given size"))
        fresh = {k: v for member in members for k, v in member._freed(node, Facts())[0].items()}
        symbols, world = entries_of(*fresh.values()), self._binding(fresh)
        centre, spread = (np.atleast_2d(each(sp.S, self.value(part))) for part in (mean, variance))
        means = np.resize(centre, (len(symbols), 1))
        cov = np.kron(np.eye(len(members), dtype=int), spread)

        def mean_of(entry: Any) -> Any:
            entry = sp.sympify(entry, strict=True)
            try:
                return self._settled(normal_mean(entry, symbols, means, cov))
            except NoClosedForm:
                if sampled:
                    raise Unverifiable(_("over a sample, E takes polynomials only")) from None
                limits = [sp.Tuple(symbol, -sp.oo, sp.oo) for symbol in symbols]
                return self._settled(integrated(world.value(density) * entry, *limits))

        return each(mean_of, world.value(body))


def _whole(value: Any) -> int | None:
    if isinstance(value, sp.Basic):
        return int(value) if value.is_Integer else None
    nearest = mpmath.nint(value.real)
    return int(nearest) if abs(value) < 1e15 and abs(value - nearest) < 1e-18 else None


def _exactly(value: Any) -> sp.Expr:
    """As sympy, and exactly if it is whole or a half, since the closed forms look for those."""
    halves = _whole(2 * value)
    return sp.sympify(value) if halves is None else sp.Rational(halves, 2)


def _power(base: Any, exponent: Any) -> Any:
    if are_numbers(base, exponent):
        return precise.power(base, exponent)
    base, exponent = sp.sympify(base), _exactly(exponent)
    if exponent.is_Rational and abs(exponent) > 9:
        bits = max([abs(n.p * n.q).bit_length() - 1 for n in base.atoms(sp.Rational)], default=0)
        if bits * abs(exponent) > _MOST_BITS and not base.is_Add:
            raise Unverifiable(_("a power is too large to work out"))
    return base**exponent


@lru_cache(maxsize=256)
def _template(function: Any, count: int) -> tuple[list[sp.Dummy], sp.Expr]:
    places = [sp.Dummy() for _ in range(count)]
    return places, function(*places)


def _slope(expression: sp.Expr, symbol: sp.Symbol) -> sp.Expr:
    """The sum, product and chain rules, since sympy's diff repeats work on shared parts."""

    @cache
    def slope(part: sp.Expr) -> sp.Expr:
        if not part.args:
            return sp.Integer(part == symbol)
        if part.is_Add:
            return sp.Add(*map(slope, part.args))
        if part.is_Mul:
            rates = [(k, rate) for k, a in enumerate(part.args) if (rate := slope(a)) != 0]
            return sp.Add(*(sp.Mul(*part.args[:k], r, *part.args[k + 1 :]) for k, r in rates))
        if part.is_Pow and part.exp.is_number:
            return part.exp * part.base ** (part.exp - 1) * slope(part.base)
        if isinstance(part, sp.log | sp.exp):
            return part.fdiff() * slope(part.args[0])
        return part.diff(symbol)

    return slope(expression)


def _refuse_hidden_arguments(body: Node, names: list[str], given: dict[Key, Any]) -> None:
    for node in walk(body):
        if node.op == "symbol" and node.key not in given and node.label not in names:
            arguments = node.label.partition("(")[2]
            for name in names if arguments else ():
                if re.search(rf"(?<![A-Za-z]){re.escape(name)}(?!\w)", arguments):
                    raise Unverifiable(
                        _(
                            "{symbol} reads as a function of {name}, but it is a single symbol. "
                            "Say how it varies, with define"
                        ).format(symbol=node.label, name=name)
                    )
