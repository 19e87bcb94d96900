"""A world gives every symbol a value, and so every formula: sympy expressions, or numbers.

A sum, derivative, integral, limit or expectation varies a symbol. So it works out its body in
another world, in which that symbol is bound to each index in turn, or to a fresh sympy symbol.

>>> from bayesviz.symbolic import Sum, d, diff, index, vector
>>> x, k = vector("x"), index("k", d)
>>> World(d=2).as_sympy(diff(Sum(x[k] ** 2, k), x)).tolist()
[[2*x_1], [2*x_2]]
"""

import math
import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cache, partial
from typing import Self

import mpmath
import numpy as np
import sympy as sp

from ...language import _
from .._formula.tree import POSITIVE, Facts, Key, Node, Slot, Unverifiable, walk
from .._formula.written_out import symbols_for
from .arithmetic import Arithmetic, as_whole, exactly
from .integrals import NoClosedForm, integrated, normal_mean
from .matrices import Entry, Value, are_numbers, each, entries_of

_MOST_TERMS = 5_000  # of a sum that is written out


class World(Arithmetic):
    """As in `Arithmetic`, each public method evaluates the nodes whose `op` is its name."""

    def at(self, node: Node) -> Value:
        pairs = zip(self._variables(node), node.parts[2::2], strict=True)
        return self._binding({key: self.value(term) for key, term in pairs}).value(node.parts[0])

    def _variables(self, node: Node) -> list[Slot]:
        """The keys of what an operation varies. Refuses p(x|ω) as a constant while x varies."""
        keys = [self._key(variable) for variable in node.variables]
        if not all(isinstance(place, int) for key in keys for place in key[2:]):
            raise Unverifiable(_("a member of a sample can vary only at a given index"))
        _refuse_hidden_arguments(node.parts[0], [key[0] for key in keys], self.given)
        return keys

    def _each_index(self, node: Node) -> list[Self] | None:
        """A world for each value of a sum's index, or None if its limits aren't numbers."""
        first, last = (as_whole(self.value(end)) for end in node.parts[2:])
        if first is None or last is None or last - first > _MOST_TERMS:
            return None
        (key,) = self._variables(node)
        return [self._binding({key: sp.Integer(n)}) for n in range(first, last + 1)]

    def sum(self, node: Node) -> Value:
        body, index, *ends = node.parts
        if (worlds := self._each_index(node)) is not None:
            values = [world.value(body) for world in worlds]
            if node.op == "product":
                return math.prod(values, start=self._settled(sp.S.One))
            return sum(values[1:], values[0]) if values else self._settled(sp.S.Zero)
        k = symbols_for(
            index.label, "scalar", (), replace(index.data, traits=frozenset({"integer"}))
        )
        limits = k, *(exactly(self.value(end)) for end in ends)
        operation = sp.Sum if node.op == "sum" else sp.Product
        value = self._binding({self._variables(node)[0]: k}, numeric=False).value(body)
        if not isinstance(value, sp.Expr | np.ndarray):
            raise Unverifiable(_("a sum of vectors can be written out only at a given size"))
        return each(lambda entry: self._settled(operation(entry, limits)), value)

    product = sum

    def _freed(self, node: Node, facts: Facts | None = None) -> tuple[dict[Slot, Value], Value]:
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
            slopes = {s: each(partial(self._slope, s, here), value) for s in here}
        if by.kind == "scalar":
            return slopes[symbols]
        if body.kind == "vector":
            return np.hstack([slopes[symbol] for symbol in flat])
        # An entry off a symmetric matrix's diagonal stands in two places.
        return each(lambda s: slopes[s] / flat.count(s) if s != 0 else self._settled(s), symbols)

    def _slope(self, symbol: sp.Symbol, here: dict[sp.Symbol, Entry], entry: Entry) -> Entry:
        slope = _slope(sp.sympify(entry, strict=True), symbol)
        return self._settled(sp.S(slope.xreplace({s: sp.S(value) for s, value in here.items()})))

    def _difference_quotients(
        self, body: Node, fresh: dict[Slot, Value], here: dict[sp.Symbol, Entry]
    ) -> dict[sp.Symbol, Value]:
        """Among numbers, a tiny step in twice as many digits is much quicker than a derivative."""

        def value_at(point: dict[sp.Symbol, Entry]) -> Value:
            moved = {key: each(lambda s: point.get(s, s), v) for key, v in fresh.items()}
            return self._binding(moved).value(body)

        steps = {symbol: (abs(value) or 1) * +mpmath.eps for symbol, value in here.items()}
        with mpmath.workprec(2 * mpmath.mp.prec + 30):
            base = value_at(here)
            return {s: (value_at(here | {s: here[s] + h}) - base) / h for s, h in steps.items()}

    def integral(self, node: Node) -> Value:
        ends = [exactly(self.value(end)) for end in node.parts[2:]]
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

    def _each_member(self, sample: Node, body: Node) -> list[Self]:
        index = sample.parts[0]
        ends = Node("number", data=sp.S.One), index.data.upto
        members = self._each_index(Node("sum", (body, index, *ends)))
        if members is None:
            raise Unverifiable(_("a sample can be written out only at a given size"))
        return members

    def expectation(self, node: Node) -> Value:
        body, x, mean, variance, density = node.parts
        sampled = x.op == "symbol" and bool(x.parts)
        members = self._each_member(x, body) if sampled else [self]
        fresh = {k: v for member in members for k, v in member._freed(node, Facts())[0].items()}
        symbols, world = entries_of(*fresh.values()), self._binding(fresh)
        centre, spread = (np.atleast_2d(each(sp.S, self.value(part))) for part in (mean, variance))
        means = np.resize(centre, (len(symbols), 1))
        cov = np.kron(np.eye(len(members), dtype=int), spread)

        def mean_of(entry: Entry) -> Entry:
            entry = sp.sympify(entry, strict=True)
            try:
                return self._settled(normal_mean(entry, symbols, means, cov))
            except NoClosedForm:
                if sampled:
                    raise Unverifiable(_("over a sample, E takes polynomials only")) from None
                limits = [sp.Tuple(symbol, -sp.oo, sp.oo) for symbol in symbols]
                return self._settled(integrated(world.value(density) * entry, *limits))

        return each(mean_of, world.value(body))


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


def _refuse_hidden_arguments(body: Node, names: list[str], given: Mapping[Key, Node]) -> None:
    for node in walk(body):
        if node.op != "symbol" or node.key in given or node.label in names:
            continue
        arguments = node.label.partition("(")[2]
        for name in names if arguments else ():
            if re.search(rf"(?<![A-Za-z]){re.escape(name)}(?!\w)", arguments):
                message = _(
                    "{symbol} reads as a function of {name}, but it is a single symbol. "
                    "Say how it varies, with define"
                )
                raise Unverifiable(message.format(symbol=node.label, name=name))
