"""The nodes of a formula's tree, and what is known of its symbols."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any, Self, TypeVar

import sympy as sp

from ...language import _, pgettext

Key = tuple[str, str]  # a symbol's name and kind
Slot = tuple[Any, ...]  # a key; for one member of a sample, its place in the sample follows
Sizes = tuple[str, str]  # the names of the numbers of rows and columns, such as "N" and "d"
Extent = tuple[str | None, str | None]  # the same, with None for an axis that a kind lacks
AnyNode = TypeVar("AnyNode", bound="Node")  # all the nodes of one tree are of one class

USUAL: Sizes = ("d", "d")
_BINDERS = ("sum", "product", "derivative", "integral", "expectation", "limit")


def kind_in_words(kind: str) -> str:
    return {
        "scalar": pgettext("formula", "scalar"),
        "vector": pgettext("formula", "vector"),
        "row": pgettext("formula", "row"),
        "matrix": pgettext("formula", "matrix"),
        "relation": pgettext("formula", "relation"),
    }[kind]


class Unverifiable(ValueError):
    """Something that can't be evaluated, so that nothing can be said of it."""


class Misfit(ValueError):
    """Two shapes that should agree, and don't."""


@dataclass(frozen=True, eq=False, repr=False)
class Node:
    """`op` names the method of `World` that evaluates it, and the printer's case that sets it."""

    op: str
    parts: tuple[Self, ...] = ()
    kind: str = "scalar"  # or vector, row, matrix, relation
    label: str = ""  # the name of a symbol, definition or function; a relation's sign
    data: Any = None  # a symbol's facts, a number, a sympy function, a definition's arguments
    sizes: Sizes | None = None  # of an identity or a zero, once it is stated or fitted

    @cached_property
    def extent(self) -> Extent:
        """How many rows and columns it has."""
        if self.kind in ("scalar", "relation") or self.op == "array":
            return _of_kind(self.kind, USUAL)
        if self.op == "symbol":
            return _of_kind(self.kind, self.data.sizes)
        if not self.parts:
            return _of_kind(self.kind, self.sizes or USUAL)
        first, *rest = [part.extent for part in self.parts if part.kind != "scalar"]
        if self.op == "transpose":
            return first[1], first[0]
        if self.op == "diag":
            return first[0], first[0]
        if self.op == "multiply" and rest:
            return first[0], rest[0][1]
        if self.op == "derivative" and rest:
            return first[0], rest[0][0]
        return first

    @property
    def key(self) -> Key:
        return self.label, self.kind

    @property
    def variables(self) -> tuple[Self, ...]:
        """The symbols that this operation varies or sets. They follow its body."""
        if self.op == "at":
            return self.parts[1::2]
        if self.op not in _BINDERS:
            return ()
        return self.parts[1].parts if self.parts[1].op == "array" else self.parts[1:2]


def _of_kind(kind: str, sizes: Sizes) -> Extent:
    rows, columns = sizes
    return (
        rows if kind in ("vector", "matrix") else None,
        columns if kind in ("row", "matrix") else None,
    )


@dataclass(frozen=True)
class Facts:
    """What a symbol's declaration says of it."""

    range: sp.Interval = sp.S.Reals
    traits: frozenset[str] = frozenset()  # of a scalar, as sympy names them: integer, even, ...
    role: str = ""  # size, dimension, index; covariance, diagonal, triangular, orthogonal
    upto: Node | None = None  # an index's last value
    origin: sp.Symbol | None = None  # the sympy symbol that it was made from
    sizes: Sizes = USUAL  # of a matrix's rows and columns; a vector has its own twice

    def merged(self, other: "Facts") -> "Facts":
        """What is known of a symbol that was declared twice."""
        if self.sizes != other.sizes:
            raise Misfit(_("One name is declared with two shapes. Give each its own name."))
        common = self.range if self.range == other.range else self.range & other.range
        if not isinstance(common, sp.Interval):
            raise ValueError(
                _("A symbol's declarations and conditions leave it no range of values.")
            )
        known = self if self.role else other
        return replace(known, range=common, traits=self.traits | other.traits, origin=None)

    @property
    def ends(self) -> tuple[sp.Expr, sp.Expr]:
        return self.range.start, self.range.end

    def admits(self, value: sp.Rational) -> bool:
        low, high = self.ends
        return bool(
            (low is -sp.oo or (value > low if self.range.left_open else value >= low))
            and (high is sp.oo or (value < high if self.range.right_open else value <= high))
            and all(getattr(value, f"is_{trait}") for trait in self.traits)
        )


POSITIVE = sp.Interval.open(0, sp.oo)
COUNT = Facts(sp.Interval(1, sp.oo), frozenset({"integer"}))


@cache
def size_symbol(name: str) -> Node:
    """The symbol that counts a matrix's rows or columns."""
    role = "dimension" if name == "d" else "size"
    return Node("symbol", label=name, data=replace(COUNT, role=role))


def walk(*nodes: AnyNode) -> Iterator[AnyNode]:
    """Each node once, from left to right."""
    seen = set()
    waiting: list[Any] = list(reversed(nodes))
    while waiting:
        if id(node := waiting.pop()) not in seen:
            seen.add(id(node))
            yield node
            waiting += reversed(node.parts)
            if node.op == "symbol" and node.data.upto is not None:
                waiting.append(node.data.upto)


def is_zero(node: Node) -> bool:
    return node.op == "number" and node.data == 0


def dimensions(terms: Sequence[Node]) -> tuple[int, ...]:
    """The d that written-out matrices fix; or the least few that will do; none if d is idle."""
    nodes = list(walk(*terms))
    if fixed := {max(node.data) for node in nodes if node.op == "array"}:
        if len(fixed) > 1:
            raise ValueError(_("These vectors and matrices have different sizes."))
        return (*fixed,)
    if all(
        node.kind in ("scalar", "relation")
        and not (node.op == "symbol" and node.data.role == "dimension")
        for node in nodes
    ):
        return ()
    places = [p for node in nodes if node.op == "entry" for p in node.parts[1:]]
    least = max([1] + [int(place.data) for place in places if place.op == "number"])
    return tuple(range(least, max(least + 1, 3) + 1))
