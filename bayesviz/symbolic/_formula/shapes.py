"""Whether a formula's parts fit together, by their rows and columns.

A size is known by its name, such as "d" or "N". A plain I or 0 has no size of its own, as in a
textbook: it takes the one that fits, and is d × d where nothing says otherwise.
"""

from collections.abc import Iterable
from dataclasses import replace

import sympy as sp

from ...language import _
from .tree import AnyNode, Extent, Misfit, Node

_ARITHMETIC = ("add", "subtract", "negative", "multiply", "divide", "power", "transpose", "group")


class NeedsSize(sp.SympifyError):
    """A vector or matrix whose size isn't given, where sympy needs its entries."""

    def __str__(self) -> str:
        return _(
            "This formula has vectors or matrices of any size d. Write it out: .explicit(d=2)."
        )


def in_words(node: Node) -> str:
    return " × ".join(size or "1" for size in node.extent)


def sizes_in(nodes: Iterable[Node]) -> list[str]:
    """The sizes other than d that these nodes have."""
    sizes = (size for node in nodes for size in node.extent)
    return list(dict.fromkeys(size for size in sizes if size and size != "d"))


def _is_elastic(node: Node) -> bool:
    """Whether it is made of a plain I and scalars alone, or is a zero."""
    if node.op in _ARITHMETIC:
        return all(_is_elastic(part) for part in node.parts if part.kind != "scalar")
    return node.op == "number" or (node.op == "identity" and node.sizes is None)


def stretched(node: AnyNode, extent: Extent) -> AnyNode:
    """With that extent from now on, if it has none of its own and can take this one."""
    rows, columns = extent
    if node.kind == "scalar" or not _is_elastic(node):
        return node
    if node.op == "number":
        return replace(node, sizes=(rows or "d", columns or "d"))
    if rows is None or rows != columns:
        return node
    if node.op == "identity":
        return replace(node, sizes=(rows, rows))
    return replace(node, parts=tuple(stretched(part, extent) for part in node.parts))


def matched(left: AnyNode, right: AnyNode) -> tuple[AnyNode, AnyNode]:
    """Two formulas of one kind, with one shape."""
    if left.extent != right.extent:
        right = stretched(right, left.extent)
    if left.extent != right.extent:
        left = stretched(left, right.extent)
    if left.extent != right.extent:
        message = _(
            "One formula is {left} and the other is {right}, but they need the same shape. "
            "Is a .T missing, or a size where a symbol is declared?"
        )
        raise Misfit(message.format(left=in_words(left), right=in_words(right)))
    return left, right


def _chained(left: Node, right: Node) -> tuple[Node, Node]:
    """Two factors, the first with as many columns as the second has rows."""
    if left.extent[1] != right.extent[0]:
        right = stretched(right, (left.extent[1], left.extent[1]))
    if left.extent[1] != right.extent[0]:
        left = stretched(left, (right.extent[0], right.extent[0]))
    if left.extent[1] != right.extent[0]:
        message = _(
            "Can't multiply {left} by {right}: the inner sizes differ. "
            "Is a .T missing, or a size where a symbol is declared?"
        )
        raise Misfit(message.format(left=in_words(left), right=in_words(right)))
    return left, right


def fitted_parts(node: Node) -> tuple[Node, ...]:
    """Its parts, with each plain I and 0 at the size that fits. Raises `Misfit` if none does."""
    parts = node.parts
    if node.op in ("add", "subtract", "relation"):
        return matched(*parts)
    if node.op == "multiply" and all(part.kind != "scalar" for part in parts):
        return _chained(*parts)
    if node.op == "at":
        pairs = map(matched, parts[1::2], parts[2::2])
        return parts[0], *(part for pair in pairs for part in pair)
    needs_square = node.op in ("power", "det", "trace", "diag", "cholesky", "eigen")
    if needs_square and parts[0].kind == "matrix" and len(set(parts[0].extent)) > 1:
        message = _(
            "This matrix is {shape}, and only a square one has an inverse, powers, a determinant, "
            "a trace, a diagonal or factors. A product such as A.T * A is square."
        )
        raise Misfit(message.format(shape=in_words(parts[0])))
    return parts
