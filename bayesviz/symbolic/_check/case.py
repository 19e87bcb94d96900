"""A case is a setting with its sizes fixed, so that its vectors and matrices have entries."""

from contextlib import suppress
from functools import cached_property

import sympy as sp

from ...language import _
from .._evaluate import rough
from .._evaluate.budget import TooLong, within
from .._evaluate.matrices import Value, each, entries_of
from .._evaluate.world import World
from .._formula.tree import Facts, Slot, Unverifiable
from .setting import Setting

Counts = dict[Slot, sp.Integer]  # a value for each size and each free index

_SECONDS_TO_WRITE_OUT = 1


class Case:
    """A setting at one d, one value of each size and one of each free index."""

    def __init__(self, setting: Setting, d: int | None, bound: Counts, trial: int) -> None:
        self.setting, self.d, self.bound, self.trial = setting, d, bound, trial
        self.world = World(d, setting.given.facts, setting.given.values, bound)
        self.used = self.world.used
        for key, node in setting.symbols.items():
            if node.kind != "scalar" and not node.parts and key not in setting.given.values:
                self.world.value(node)  # first, so that they own any scalar named like an entry
        self.terms = [*setting.lines, *(p for c in setting.given.conditions for p in c.parts)]
        self.forms: list[Value] | None = None  # the terms in sympy, once they are written out

    def write_out(self) -> bool:
        """Work out the formulas in sympy, which shows where they point. Not all can be."""
        if self.forms is None:
            with suppress(Unverifiable, TooLong):
                self.forms = within(_SECONDS_TO_WRITE_OUT, self._written_out)
        return self.forms is not None

    def _written_out(self) -> list[Value]:
        return [each(sp.S, self.world.value(term)) for term in self.terms]

    def owner(self, symbol: sp.Symbol) -> tuple[Slot, Facts]:
        """Which of our symbols this is, or is an entry of."""
        for key, symbols in self.used.items():
            if symbol in entries_of(symbols):
                return key, self.setting.given.facts[key[:2]]
        raise Unverifiable(_("{name} has no value").format(name=symbol))

    @cached_property
    def symbols(self) -> list[sp.Symbol]:
        """Those of the written-out formulas, in the order of their appearance."""
        free = set().union(*(entry.free_symbols for entry in entries_of(*self.forms or ())))
        return [s for s in dict.fromkeys(entries_of(*self.used.values())) if s in free]

    @cached_property
    def marks(self) -> list[sp.Expr]:
        """Landmarks, and last the gap between each pair of sides."""
        forms = self.forms or []
        gaps = [entries_of(a - b)[0] for a, b in zip(forms[::2], forms[1::2], strict=True)]
        return [*rough.landmarks(entries_of(*forms)), *gaps]
