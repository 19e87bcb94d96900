"""Matrix algebra that never writes out an entry, so that what it proves holds for every d.

A vector or matrix is a sum of words, such as Σ⁻¹ x μᵀ, each with a scalar coefficient. A scalar
such as xᵀΣ⁻¹μ becomes one sympy symbol, named after the first of its equal spellings.

>>> from bayesviz.symbolic import covariance, trace, vector
>>> x, w, S = *vector("x w"), covariance("S")
>>> General(None).value(trace(S * x * w.T) - x.T * S * w)
0
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import sympy as sp

from .._evaluate.matrices import Value
from .._evaluate.world import World
from .._formula.shapes import sizes_in
from .._formula.tree import (
    USUAL,
    Facts,
    Node,
    Sizes,
    Slot,
    Unverifiable,
    is_zero,
    size_symbol,
    walk,
)

_DEFINITE = ("covariance", "diagonal")
_d = sp.Symbol("d", integer=True, positive=True)


class Letter(NamedTuple):
    name: str
    role: str  # vector, symmetric, or a matrix's role
    power: sp.Expr = sp.S.One
    flipped: bool = False
    sizes: Sizes = USUAL  # before it is flipped
    spelling: tuple[Any, ...] = ()  # the word that it is short for, such as XᵀX for an oblong X

    @property
    def rows(self) -> str:
        return self.sizes[self.flipped]

    @property
    def is_square(self) -> bool:
        return self.role != "vector" and self.sizes[0] == self.sizes[1]

    @property
    def T(self) -> "Letter":
        if self.role == "orthogonal":
            return self._replace(power=-self.power)
        symmetric = self.role in (*_DEFINITE, "symmetric")
        return self if symmetric else self._replace(flipped=not self.flipped)


Word = tuple[Letter, ...]


def _transposed(word: Word) -> Word:
    return tuple(letter.T for letter in reversed(word))


def _reduced(word: Word) -> tuple[sp.Expr, Word]:
    """Merge neighbouring powers, and take out the scalars that lie inside."""
    factor, kept = sp.S.One, list[Letter]()
    for letter in word:
        if letter.role == "vector" and not letter.flipped:
            rows = [k for k, other in enumerate(kept) if other.role == "vector"]
            if rows:
                factor *= _scalar((*kept[rows[-1] :], letter))
                del kept[rows[-1] :]
                continue
        elif kept and letter.is_square and kept[-1]._replace(power=letter.power) == letter:
            letter = letter._replace(power=letter.power + kept.pop().power)
        if letter.power != 0:
            kept.append(letter)
    if (shorter := _cancelled(tuple(kept))) is None:
        return factor, tuple(kept)
    inner, word = _reduced(shorter)
    return factor * inner, word


def _cancelled(word: Word) -> Word | None:
    """The word without one (XᵀX)⁻¹ and the Xᵀ X beside it, or None if it has no such pair."""
    for k, letter in enumerate(word):
        if letter.spelling and letter.power < 0:
            spelling = _transposed(letter.spelling) if letter.flipped else letter.spelling
            rest = (letter._replace(power=letter.power + 1),) if letter.power != -1 else ()
            before, after, length = word[:k], word[k + 1 :], len(spelling)
            if after[:length] == spelling:
                return before + rest + after[length:]
            if before[-length:] == spelling:
                return before[:-length] + rest + after
    return None


def _scalar(word: Word) -> sp.Symbol:
    middle = word[len(word) // 2]
    square = word == _transposed(word) and (len(word) % 2 == 0 or middle.role in _DEFINITE)
    name = min(str(word), str(_transposed(word)))
    return sp.Symbol(name, nonnegative=True) if square else sp.Symbol(name, real=True)


def _trace(word: Word, rows: str, count: Callable[[str], sp.Expr]) -> sp.Expr:
    if not word:
        return count(rows)
    turns = [w[k:] + w[:k] for w in (word, _transposed(word)) for k in range(len(word))]
    for turn in turns:
        if turn[0].role == "vector" and turn[0].flipped:
            return _reduced(turn)[0]
    for turn in turns:
        factor, shorter = _reduced(turn)
        if len(shorter) < len(word):
            return factor * _trace(shorter, turn[0].rows, count)
    return sp.Symbol(f"tr {min(map(str, turns))}", real=True)


@dataclass(frozen=True)
class WordSum:
    terms: dict[Word, sp.Expr]

    @staticmethod
    def collected(terms: list[tuple[Word, sp.Expr]]) -> "WordSum":
        like: dict[Word, sp.Expr] = {}
        for word, coefficient in terms:
            like[word] = like.get(word, 0) + coefficient
        return WordSum({word: c for word, c in like.items() if c != 0})

    def __add__(self, other: "WordSum") -> "WordSum":
        return WordSum.collected([*self.terms.items(), *other.terms.items()])

    def __mul__(self, factor: sp.Expr) -> "WordSum":
        return WordSum.collected([(word, c * factor) for word, c in self.terms.items()])

    def __matmul__(self, other: "WordSum") -> "WordSum":
        pairs = [(v + w, a * b) for v, a in self.terms.items() for w, b in other.terms.items()]
        return WordSum.collected([(w, c * f) for word, c in pairs for f, w in [_reduced(word)]])

    @property
    def T(self) -> "WordSum":
        return WordSum({_transposed(word): c for word, c in self.terms.items()})


class General(World):
    """The world in which d and every size stay symbols."""

    def value(self, node: Node) -> Value:
        needs_entries = node.op in ("array", "entry", "diag", "cholesky", "eigen")
        varies_words = node.variables and {node.kind, node.parts[1].kind} != {"scalar"}
        if needs_entries or (varies_words and node.op != "at"):
            raise Unverifiable("this needs entries")
        varied = {variable.label for variable in node.variables}
        if varied and varied.intersection(sizes_in(walk(node))):
            raise Unverifiable("a letter would hide that its size varies")
        return super().value(node)

    def _rows(self, name: str) -> sp.Expr:
        return _d if name == "d" else self.value(size_symbol(name))

    def explicit(self, key: Slot, facts: Facts) -> Value:
        if key[1] == "scalar" or key[2:]:
            return super().explicit(key, facts)
        role = "vector" if key[1] == "vector" else facts.role
        return WordSum({(Letter(key[0], role, sizes=facts.sizes),): sp.S.One})

    def number(self, node: Node) -> Value:
        return WordSum({}) if is_zero(node) and node.kind != "scalar" else super().number(node)

    def identity(self, node: Node) -> Value:
        return WordSum({(): sp.S.One})

    def multiply(self, node: Node) -> Value:
        if node.kind == "scalar" and node.parts[0].kind == "row":
            left, right = map(self.value, node.parts)
            return (left @ right).terms.get((), sp.S.Zero)
        return super().multiply(node)

    def trace(self, node: Node) -> Value:
        (part,) = node.parts
        if part.kind == "scalar":
            return self.value(part)
        words, rows = self.value(part).terms, str(part.extent[0])
        return sp.Add(*(c * _trace(word, rows, self._rows) for word, c in words.items()))

    def norm(self, node: Node) -> Value:
        vector = self.value(node.parts[0])
        return sp.sqrt((vector.T @ vector).terms.get((), sp.S.Zero))

    def _one_word(self, node: Node) -> tuple[Word, sp.Expr]:
        """A product of square matrices. A sum, or a product of others, gets a letter of its own."""
        matrix, rows = self.value(node), str(node.extent[0])
        role = "symmetric" if matrix == matrix.T else ""
        if len(matrix.terms) == 1:
            ((word, coefficient),) = matrix.terms.items()
            if all(letter.is_square for letter in word):
                return word, coefficient
            if all(letter.role != "vector" for letter in word):
                return (Letter(str(word), role, sizes=(rows, rows), spelling=word),), coefficient
        if not matrix.terms or any(isinstance(value, sp.Symbol) for value in self.bound.values()):
            raise Unverifiable("a letter would hide how the sum varies")
        name = str(sorted((str(word), sp.srepr(c)) for word, c in matrix.terms.items()))
        return (Letter(name, role, sizes=(rows, rows)),), sp.S.One

    def power(self, node: Node) -> Value:
        if node.kind == "scalar":
            return super().power(node)
        matrix, exponent = map(self.value, node.parts)
        if exponent.is_Integer and exponent > 0:
            result = self.identity(node)
            for _ in range(exponent):
                result @= matrix
            return result
        word, c = self._one_word(node.parts[0])
        definite = len(word) <= 1 and c.is_positive and all(x.role in _DEFINITE for x in word)
        if not (exponent == -1 or (definite and exponent.is_Rational)):
            raise Unverifiable("this power needs entries")
        powers = tuple(letter._replace(power=letter.power * exponent) for letter in reversed(word))
        return WordSum({_reduced(powers)[1]: c**exponent})

    def det(self, node: Node) -> Value:
        word, coefficient = self._one_word(node.parts[0])
        total = coefficient ** self._rows(str(node.parts[0].extent[0]))
        for letter in word:
            sign = "positive" if letter.role in (*_DEFINITE, "triangular") else "real"
            total *= sp.Symbol(f"det {letter[:2]}", **{sign: True}) ** letter.power
        return total
