"""What a derivation assumes, as it goes from step to step."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import starmap
from typing import TypeAlias

import sympy as sp

from .._formula.algebra import Values, substitutions
from .._formula.shapes import matched
from .._formula.tree import Facts, Key, Node, walk
from ..term import Term, as_term

# As `given=` takes them: values for symbols, a relation, or several of either.
Assumptions: TypeAlias = Values | Term | sp.Basic | Collection["Assumptions"] | None


@dataclass(frozen=True)
class Given:
    """What is assumed: values for symbols, conditions, the dimension, and symbols' declarations."""

    values: dict[Key, Term] = field(default_factory=dict)
    conditions: tuple[Term, ...] = ()
    d: int | None = None
    facts: dict[Key, Facts] = field(default_factory=dict)

    def declaring(self, *terms: Node) -> "Given":
        facts = dict(self.facts)
        for node in walk(*terms):
            if node.op == "symbol" and facts.setdefault(node.key, node.data) is not node.data:
                facts[node.key] = facts[node.key].merged(node.data)
        return replace(self, facts={k: replace(f, origin=None) for k, f in facts.items()})

    def assuming(self, given: Assumptions) -> "Given":
        """With a dictionary of values, a relation, or a list of either."""
        if given is None or given is True or given is sp.true:
            return self
        if isinstance(given, list | tuple | set | sp.And):
            for item in getattr(given, "args", given):
                self = self.assuming(item)
            return self
        if not isinstance(given, dict):
            return self._with_condition(given)
        for symbol, value in starmap(matched, substitutions(given, as_term)):
            self = self.declaring(symbol, value)
            if symbol.parts:
                raise ValueError("A symbol with an index can't be given a value. Use define.")
            if symbol.data.role != "dimension":
                self = replace(self, values=self.values | {symbol.key: value})
            elif value.op == "number" and value.data.is_Integer and value.data > 0:
                self = replace(self, d=int(value.data))
            else:
                raise ValueError("Give the dimension d as a positive whole number.")
        return self

    def _with_condition(self, given: Assumptions) -> "Given":
        if not isinstance(given, Term | sp.Rel) or (condition := as_term(given)).op != "relation":
            raise ValueError(
                "Give values as a dictionary, such as {Sigma: sigma**2 * I}, "
                "and conditions as a list, such as [a < 3]."
            )
        self, (left, right) = self.declaring(condition), condition.parts
        if condition.label == "==":
            if left.op == "symbol":
                return self.assuming({left: right})
            for symbol in reversed([node for node in walk(condition) if node.op == "symbol"]):
                if len(roots := sp.solve(condition, symbol)) == 1:
                    return self.assuming({symbol: roots[0]})
            raise ValueError("Solve the given equation for one symbol, and give its value.")
        if {left.op, right.op} == {"symbol", "number"} and condition.label != "!=":
            symbol, end = (left, right) if left.op == "symbol" else (right, left)
            if end.data.is_Rational and symbol.key not in self.values:
                narrowed = Facts(_side_of(end.data, condition.label, symbol is left))
                self = self.declaring(replace(symbol, data=narrowed))
        return replace(self, conditions=(*self.conditions, condition))


@lru_cache(maxsize=256)
def _side_of(end: sp.Rational, sign: str, is_on_left: bool) -> sp.Interval:
    """The values t for which `t sign end` holds, or else `end sign t`. sympy takes long to say."""
    t = sp.Dummy(real=True)
    return sp.Rel(*((t, end) if is_on_left else (end, t)), sign).as_set()
