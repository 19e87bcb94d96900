"""Where a formula of real symbols is meant: not where it takes the root of a negative number."""

from collections.abc import Mapping
from enum import Enum, auto

import numpy as np
import sympy as sp

from .._evaluate.budget import TooLong
from .._evaluate.matrices import Value, are_numbers, entries_of
from .._evaluate.precise import is_real
from .._evaluate.world import World
from .._formula.tree import Key, Node, Unverifiable, walk
from .point import Point


class Lapse(Enum):
    ROOT = auto()  # a root, logarithm or power of real numbers is not real
    VARIANCE = auto()  # a normal density's variance is not positive


def has_i(formula: Node, values: Mapping[Key, Node]) -> bool:
    """Whether the imaginary unit is written in it, or in the value given to one of its symbols."""
    for node in walk(formula):
        if node.op == "symbol" and node.key in values:
            if has_i(values[node.key], {k: v for k, v in values.items() if k != node.key}):
                return True
        elif _is_i(node):
            return True
    return False


def _is_i(node: Node) -> bool:
    if node.op == "call" and node.label == "sqrt":
        return node.parts[0].op == "number" and bool(node.parts[0].data.is_negative)
    return isinstance(node.data, sp.Basic) and node.data.has(sp.I)


def is_normal(node: Node) -> bool:
    return node.op == "define" and node.label == r"\mathcal{N}" and len(node.data) == 3


def lapse(line: Node, point: Point) -> Lapse | None:
    """The first thing in a line that real numbers don't allow at this point."""
    try:
        point.value_of(line, _Strict)
    except _Lapsed as found:
        return found.args[0]
    except TooLong:
        raise
    except (ArithmeticError, Unverifiable):
        pass
    return None


class _Lapsed(Exception):
    pass


class _Strict(World):
    def value(self, node: Node) -> Value:
        if is_normal(node) and are_numbers(variance := self.value(node.data[2])):
            scaled = np.atleast_2d(variance) / (max(map(abs, entries_of(variance))) or 1)
            if np.linalg.eigvalsh(scaled.astype(complex))[0] < -1e-12:
                raise _Lapsed(Lapse.VARIANCE)
        value = super().value(node)
        may_stray = node.op in ("call", "power", "cholesky") and are_numbers(value)
        if may_stray and not all(map(is_real, entries_of(value))) and not has_i(node, self.given):
            raise _Lapsed(Lapse.ROOT)
        return value
