"""A world gives every symbol a value: explicit sympy symbols, or numbers drawn from a seed.

A scalar is a sympy expression. A vector or matrix is a 2-D numpy array of them, so no step relies
on sympy's `MatrixSymbol`, which knows nothing of symmetry.
"""

import random
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import mpmath
import numpy as np
import sympy as sp

Value = Any
Key = tuple[str, str, int | None]  # name, kind, and place in a sample
DIGITS = 40


class Unverifiable(ValueError):
    """An expression that can't be evaluated, so that nothing can be said of it."""


@dataclass(frozen=True)
class World:
    d: int
    trial: int | None = None  # None: symbols, not numbers
    digits: int = DIGITS
    wide: bool = False  # draw from many orders of magnitude, and close to the ends of a range
    given: dict[Key, Any] = field(default_factory=dict)  # symbols that stand for other terms
    bound: dict[Key, Value] = field(default_factory=dict)
    drawn: dict[Key, Value] = field(default_factory=dict)
    known: dict[Any, Value] = field(default_factory=dict)  # terms already evaluated here

    def binding(self, values: dict[Key, Value]) -> "World":
        return replace(self, bound=self.bound | values, known={})

    def value(self, key: Key, facts: dict[str, Any]) -> Value:
        if key in self.bound:
            return self.bound[key]
        if key in self.given:
            others = {other: term for other, term in self.given.items() if other != key}
            return self.given[key]._value(replace(self, given=others, known={}))
        if key not in self.drawn:
            self.drawn[key] = self._draw(key, facts)
        return self.drawn[key]

    def zero(self, kind: str) -> Value:
        shape = self.d, 1 if kind == "vector" else self.d
        return sp.S.Zero if kind == "scalar" else np.full(shape, sp.S.Zero)

    def _draw(self, key: Key, facts: dict[str, Any]) -> Value:
        name, kind, place = key
        rng = random.Random(f"{key} {self.d} {self.trial}")
        if facts.get("size"):
            if self.trial is None:
                raise Unverifiable(f"a sum of {name} terms can't be written out")
            return sp.Integer(
                rng.randint(self.d + 1, max(5, self.d + 2))
            )  # enough for a covariance
        if "upto" in facts:
            if self.trial is None:
                raise Unverifiable(f"the index {name} is outside any sum")
            return sp.Integer(rng.randint(1, int(facts["upto"]._value(self))))
        if self.trial is None:
            return symbols_for(name if place is None else f"{name}_{place}", kind, self.d, facts)
        if kind == "scalar":
            return self._draw_scalar(rng, facts)
        columns = 1 if kind == "vector" else self.d
        entries = np.array([[rng.uniform(-2, 2) for _ in range(columns)] for _ in range(self.d)])
        if facts.get("covariance"):
            entries = entries @ entries.T / self.d + 0.4 * np.eye(self.d)
        if facts.get("diagonal"):
            entries = np.diag(np.diag(entries))
        power = rng.randint(-4, 4) if self.wide else 0
        return each(lambda entry: sp.Float(f"{entry:.3f}e{power}", self.digits), entries)

    def _draw_scalar(self, rng: random.Random, facts: dict[str, Any]) -> Value:
        size = 10 ** rng.uniform(-4, 4) if self.wide else 3 ** rng.uniform(-1, 1)
        if facts.get("between"):
            low, high = facts["between"]
            if self.wide:  # in all its digits, or it might round to an end
                return sp.Float(low + (high - low) * size / (1 + size), self.digits)
            number = low + (high - low) * rng.uniform(0.03, 0.97)
        elif facts.get("nonnegative"):
            number = size
        else:
            number = -size if facts.get("nonpositive") else rng.choice([-size, size])
        if facts.get("integer"):
            least = 0 if self.wide and not (facts.get("positive") or facts.get("nonzero")) else 1
            return sp.Integer(int(np.sign(number)) * rng.randint(least, 9))
        return sp.Float(f"{number:.4g}", self.digits)


def symbols_for(name: str, kind: str, d: int, facts: dict[str, Any], new: Any = sp.Symbol) -> Value:
    """A symbol, or an explicit vector or matrix of them (symmetric, for a covariance)."""
    if kind == "scalar":
        signs = ("positive", "nonnegative", "negative", "nonpositive", "integer")
        return new(name, real=True, **{sign: True for sign in signs if facts.get(sign)})
    stem = name + ("," if "_" in name else "_")
    if kind == "vector":
        return np.array([[new(f"{stem}{row + 1}", real=True)] for row in range(d)])
    entries = np.full((d, d), sp.S.Zero)
    for row, column in np.ndindex(d, d):
        label = f"{stem}{row + 1}{column + 1}"
        if facts.get("covariance") and row == column:
            entries[row, column] = new(label, positive=True)
        elif facts.get("covariance") and row > column:
            entries[row, column] = entries[column, row]
        elif not facts.get("diagonal"):
            entries[row, column] = new(label, real=True)
    return entries


def each(function: Any, value: Value) -> Value:
    """Apply a function to a scalar, or to every entry of a vector or matrix."""
    return (
        np.frompyfunc(function, 1, 1)(value) if isinstance(value, np.ndarray) else function(value)
    )


def entries_of(value: Value) -> list[sp.Expr]:
    return list(value.flat) if isinstance(value, np.ndarray) else [value]


def entry_of(matrix: Value, row: Any, column: Any = 1) -> sp.Expr:
    """An entry, counted from 1."""
    if not (1 <= row <= matrix.shape[0] and 1 <= column <= matrix.shape[1]):
        raise Unverifiable(f"an index is not between 1 and d = {len(matrix)}")
    return matrix[int(row) - 1, int(column) - 1]


def identity(d: int) -> Value:
    return each(sp.Integer, np.eye(d, dtype=int))


def determinant(matrix: Value) -> sp.Expr:
    if len(matrix) == 0:
        return sp.S.One
    if len(matrix) == 1:
        return matrix[0, 0]
    if len(matrix) > 3:
        return sp.Matrix(matrix).det(method="lu")
    return sp.Add(*(entry * _cofactor(matrix, 0, k) for k, entry in enumerate(matrix[0])))


def _cofactor(matrix: Value, row: int, column: int) -> sp.Expr:
    return (-1) ** (row + column) * determinant(np.delete(np.delete(matrix, row, 0), column, 1))


def inverse(matrix: Value) -> Value:
    return _inverse(len(matrix), *matrix.flat)


@lru_cache(maxsize=64)
def _inverse(d: int, *entries: sp.Expr) -> Value:
    matrix = np.array(entries).reshape(d, d)
    if d > 3:
        return np.array(sp.Matrix(matrix).inv(method="LU"))
    adjugate = np.array([[_cofactor(matrix, k, row) for k in range(d)] for row in range(d)])
    return adjugate * determinant(matrix) ** -1


def eigen(matrix: Value, digits: int) -> tuple[Value, Value]:
    """The eigenvalues (on a diagonal, largest first) and eigenvectors of a symmetric matrix."""
    if not all(entry.is_number for entry in matrix.flat):
        raise Unverifiable("a matrix of symbols has no eigenvectors or roots in closed form")
    return _eigen(digits, len(matrix), *matrix.flat)


@lru_cache(maxsize=64)
def _eigen(digits: int, d: int, *entries: sp.Expr) -> tuple[Value, Value]:
    matrix = np.array(entries).reshape(d, d)
    with mpmath.workdps(digits):
        numbers = mpmath.matrix(each(lambda entry: entry.evalf(digits), matrix).tolist())
        if mpmath.norm(numbers - numbers.T) > mpmath.norm(numbers) * 10.0 ** (-digits // 2):
            raise Unverifiable("eigenvectors and roots need a symmetric matrix")
        values, vectors = mpmath.eigsy(numbers)
        values, vectors = (
            each(lambda entry: sp.Float(entry, digits), np.array(part.tolist()))
            for part in (mpmath.diag(values), vectors)
        )
    return values[::-1, ::-1], vectors[:, ::-1]


def matrix_power(matrix: Value, exponent: sp.Expr, digits: int) -> Value:
    if exponent.is_Integer:
        base = inverse(matrix) if exponent < 0 else matrix
        return each(sp.S, np.linalg.matrix_power(base, abs(int(exponent))))
    values, vectors = matrix, identity(len(matrix))
    if any(entry != 0 for entry in matrix[~np.eye(len(matrix), dtype=bool)]):
        values, vectors = eigen(matrix, digits)
    return (vectors * np.diag(values) ** exponent) @ vectors.T
