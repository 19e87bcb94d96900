"""Linear algebra on 2-D numpy arrays, whose entries are sympy expressions or mpmath numbers.

No step relies on sympy's `MatrixSymbol`, which knows nothing of symmetry.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeAlias

import mpmath
import numpy as np
import sympy as sp

from ...language import _
from .._formula.tree import Unverifiable
from .precise import Number

Entry: TypeAlias = sp.Expr | Number
Value = Any  # an entry, or an array of them: a node's kind says which, and no type checker can


def each(function: Callable[[Entry], object], value: Value) -> Value:
    """Apply a function to a scalar, or to every entry of a vector or matrix."""
    is_array = isinstance(value, np.ndarray)
    return np.frompyfunc(function, 1, 1)(value) if is_array else function(value)


def entries_of(*values: Value) -> list[Entry]:
    return [
        e for value in values for e in (value.flat if isinstance(value, np.ndarray) else [value])
    ]


def are_numbers(*values: Value) -> bool:
    return not any(isinstance(entry, sp.Basic) for entry in entries_of(*values))


def determinant(matrix: Value) -> Entry:
    if len(matrix) <= 1:
        return matrix[0, 0] if len(matrix) else 1
    if len(matrix) > 3 and are_numbers(matrix):
        return mpmath.mpf(0) + mpmath.det(matrix.tolist())
    if len(matrix) > 3:
        return sp.Matrix(matrix).det(method="lu")
    return sum(entry * _cofactor(matrix, 0, k) for k, entry in enumerate(matrix[0]))


def _cofactor(matrix: Value, row: int, column: int) -> Entry:
    return (-1) ** (row + column) * determinant(np.delete(np.delete(matrix, row, 0), column, 1))


def inverse(matrix: Value) -> Value:
    return _inverse(mpmath.mp.prec, len(matrix), *matrix.flat)


@lru_cache(maxsize=64, typed=True)
def _inverse(precision: int, d: int, *entries: Entry) -> Value:
    matrix = np.array(entries, dtype=object).reshape(d, d)
    if d > 3 and are_numbers(matrix):
        return np.array(mpmath.inverse(matrix.tolist()).tolist())
    if d > 3:
        return np.array(sp.Matrix(matrix).inv(method="LU"))
    adjugate = [[_cofactor(matrix, k, row) for k in range(d)] for row in range(d)]
    return np.array(adjugate, dtype=object) * determinant(matrix) ** -1


def is_diagonal(matrix: Value) -> bool:
    return all(entry == 0 for entry in matrix[~np.eye(len(matrix), dtype=bool)])


def eigen(matrix: Value) -> tuple[Value, Value]:
    """The eigenvalues (on a diagonal, largest first) and eigenvectors of a symmetric matrix."""
    if len(matrix) == 1:
        return matrix, matrix * 0 + 1
    if any(getattr(entry, "free_symbols", ()) for entry in matrix.flat):
        raise Unverifiable(_("a matrix of symbols has no eigenvectors or roots in closed form"))
    if not are_numbers(matrix):
        return each(sp.sympify, np.array(eigen(each(lambda e: mpmath.mpf(e.n(30)), matrix))))
    return _eigen(mpmath.mp.prec, len(matrix), *matrix.flat)


@lru_cache(maxsize=64)
def _eigen(precision: int, d: int, *entries: Entry) -> tuple[Value, Value]:
    matrix = mpmath.matrix(np.reshape(entries, (d, d)).tolist())
    if mpmath.norm(matrix - matrix.T) > mpmath.norm(matrix) * 1e-12:
        raise Unverifiable(_("eigenvectors and roots need a symmetric matrix"))
    values, vectors = mpmath.eigsy(matrix)
    signs = [1 if vectors[0, k] >= 0 else -1 for k in range(d)]  # the same at any precision
    values, vectors = np.array(mpmath.diag(values).tolist()), np.array(vectors.tolist()) * signs
    return values[::-1, ::-1], vectors[:, ::-1]


def cholesky(matrix: Value, root: Callable[[Entry], Entry]) -> Value:
    L = matrix * 0
    for row, column in zip(*np.tril_indices(len(matrix)), strict=True):
        rest = matrix[row, column] - L[row] @ L[column]
        L[row, column] = root(rest) if row == column else rest / L[column, column]
    return L
