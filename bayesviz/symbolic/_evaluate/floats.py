"""A formula of vectors and matrices at many points at once, in floats.

Each value is an array whose axes are the points, the rows and the columns. Floats only suggest
where to look: nothing is concluded from them.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import reduce
from typing import SupportsFloat

import numpy as np
import sympy as sp

from .._formula.tree import Key, Node, Slot, Unverifiable, size_symbol
from .rough import roughly

CALCULUS = ("derivative", "integral", "limit", "expectation")


@dataclass(frozen=True)
class Floats:
    d: int | None
    values: dict[Slot, np.ndarray]
    given: Mapping[Key, Node]
    known: dict[int, np.ndarray] = field(default_factory=dict)

    def value(self, node: Node) -> np.ndarray:
        """Raises `Unverifiable` for calculus, which needs sympy."""
        if id(node) not in self.known:
            self.known[id(node)] = self._work_out(node)
        return self.known[id(node)]

    def _whole(self, node: Node) -> int:
        return round(self.value(node).flat[0])

    def _shape(self, node: Node) -> list[int]:
        fixed = {None: 1, "d": self.d}
        return [fixed.get(size) or self._whole(size_symbol(size)) for size in node.extent]

    def _key(self, symbol: Node) -> Slot:
        return *symbol.key, *map(self._whole, symbol.parts)

    def _binding(self, values: dict[Slot, np.ndarray]) -> "Floats":
        return Floats(self.d, self.values | values, self.given)

    def _work_out(self, node: Node) -> np.ndarray:
        parts = node.parts
        match node.op:
            case "symbol" if self._key(node) in self.values:
                return self.values[self._key(node)]
            case "symbol" if node.key in self.given:
                others = {key: term for key, term in self.given.items() if key != node.key}
                return Floats(self.d, self.values, others).value(self.given[node.key])
            case "number":
                return np.full((1, *self._shape(node)), roughly(node.data, {}))
            case "identity":
                return np.eye(self._shape(node)[0])[None]
            case "at":
                pairs = zip(parts[1::2], parts[2::2], strict=True)
                values = {self._key(symbol): self.value(value) for symbol, value in pairs}
                return self._binding(values).value(parts[0])
            case "sum" | "product":
                places = range(self._whole(parts[2]), self._whole(parts[3]) + 1)
                worlds = (self._binding({parts[1].key: constant(k)}) for k in places)
                terms = (world.value(parts[0]) for world in worlds)
                if node.op == "sum":
                    return reduce(np.add, terms, constant(0))
                return reduce(np.multiply, terms, constant(1))
            case "entry":
                row, column, *_ = [*map(self._whole, parts[1:]), 1]
                return self.value(parts[0])[:, row - 1 : row, column - 1 : column]
            case op if op in ("symbol", *CALCULUS):
                raise Unverifiable("this needs sympy")
        return _operation(node, *map(self.value, parts))


def constant(number: SupportsFloat) -> np.ndarray:
    return np.full((1, 1, 1), float(number))


def _operation(node: Node, *values: np.ndarray) -> np.ndarray:
    first = values[0] if values else constant(0)
    match node.op:
        case "add":
            return first + values[1]
        case "subtract":
            return first - values[1]
        case "negative":
            return -first
        case "multiply" if all(part.kind != "scalar" for part in node.parts):
            return first @ values[1]
        case "multiply":
            return first * values[1]
        case "divide":
            return first / values[1]
        case "power":
            return first ** values[1] if node.kind == "scalar" else _power(*values)
        case "call":
            places = sp.symbols(f"place:{len(values)}")
            result = roughly(node.data(*places), dict(zip(places, values, strict=True)))
            return result + constant(0)
        case "array":
            return np.concatenate(np.broadcast_arrays(*values), axis=1).reshape(-1, *node.data)
        case "transpose":
            return first.swapaxes(1, 2)
        case "det":
            return np.linalg.det(first)[:, None, None]
        case "trace":
            return np.trace(first, axis1=1, axis2=2)[:, None, None]
        case "norm":
            return np.linalg.norm(first, axis=1, keepdims=True)
        case "diag":
            return first * np.eye(first.shape[1])
        case "cholesky":
            return np.linalg.cholesky(first)
        case "eigen":
            lengths, axes = (part[..., ::-1] for part in np.linalg.eigh(first))
            if node.data == 0:
                return lengths[:, None] * np.eye(first.shape[1])
            return axes * np.where(axes[:, :1] < 0, -1, 1)
    return first  # a definition, or brackets


def _power(matrix: np.ndarray, exponent: np.ndarray) -> np.ndarray:
    """NaN at the points where it has none, since numpy would give up on them all."""
    usable = np.isfinite(matrix).all(axis=(1, 2))
    if exponent.min() < 0:
        usable &= abs(np.linalg.slogdet(matrix)[0]) == 1
    usable = usable[:, None, None]
    matrix = np.where(usable, matrix, np.eye(matrix.shape[1]))
    if exponent.size == 1 and exponent.item().is_integer():
        result = np.linalg.matrix_power(matrix, int(exponent.item()))
    else:
        lengths, axes = np.linalg.eigh(matrix)
        result = (axes * lengths[:, None] ** exponent) @ axes.swapaxes(1, 2)
    return np.where(usable, result, np.nan)
