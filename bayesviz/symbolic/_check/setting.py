"""A setting is a step's lines with what is given, and what can be read off them at once."""

from collections.abc import Iterable
from functools import cached_property

import sympy as sp

from .._evaluate.matrices import entries_of
from .._evaluate.world import World
from .._formula.shapes import sizes_in
from .._formula.tree import Key, Node, dimensions, size_symbol, walk
from ..term import Term
from .given import Given

_MOST_WRITTEN_D = 6  # up to which sympy's x_1, x_2, ... are looked for among a vector's entries


class Setting:
    """Some formulas, and what is given.

    `dimensions` are the values of d to try, `sizes` the other symbols that count something, and
    `indices` those that no sum binds. It `is_plain` if it has no vectors, sums, sizes or indices.
    """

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
            for d in range(1, _MOST_WRITTEN_D + 1)
        ]
        return (max(2, found.index(found[-1]) + 1),) if found[-1] else ()

    def _entries(self, key: Key, d: int) -> list[sp.Expr]:
        return entries_of(World(d).explicit(key, self.given.facts[key]))

    def has(self, *names: str) -> bool:
        """Whether any of these operations or functions is used."""
        return any(
            node.op in names or (node.op == "call" and node.label in names) for node in self.nodes
        )

    @cached_property
    def constants(self) -> list[sp.Rational]:
        numbers = (node.data for node in self.nodes if node.op == "number")
        return list(dict.fromkeys(abs(number) for number in numbers if number.is_Rational))

    @cached_property
    def last_place(self) -> int:
        """An entry such as y[3] needs a size of at least 3."""
        entries = (node for node in self.nodes if node.op == "entry" and sizes_in(node.parts))
        places = [place for node in entries for place in node.parts[1:] if place.op == "number"]
        return max((int(place.data) for place in places), default=1)


def _free(nodes: Iterable[Node]) -> set[Key]:
    """The symbols that no sum binds."""
    keys = set()
    for node in nodes:
        bound = {variable.key for variable in node.variables if node.op in ("sum", "product")}
        if node.op == "expectation":
            bound = _free(node.parts[1].parts)
        keys |= (_free(node.parts) - bound) | ({node.key} if node.op == "symbol" else set())
    return keys
