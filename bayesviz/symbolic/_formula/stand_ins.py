"""How sympy takes a formula whose vectors and matrices have any size d.

sympy can't write out their entries, so it gets stand-ins. A vector or matrix is a `Whole`, which
answers sympy's methods with our notation. A scalar made from them, such as wᵀx or |Σ|, is `Sealed`:
sympy does the algebra around it, and `as_term` opens it again.

>>> from bayesviz.symbolic import covariance
>>> S = covariance("S")
>>> sp.simplify(sp.exp(2 * sp.log(S.det())) / sp.det(S))
det(S)
"""

import warnings
from contextlib import suppress
from functools import cache, reduce
from typing import Any, NoReturn

import sympy as sp

from ...language import _
from .. import calculus, notation, symbols
from .._evaluate.world import NeedsSize, World
from ..errors import FormulaAttributeError, FormulaError
from ..term import Term, as_term, dot, rewritten, substituted
from .shapes import sizes_in
from .tree import Node, Unverifiable, symbols_for, walk

_ALGEBRA = {"add", "subtract", "negative", "multiply", "divide", "power", "call"}
_ALGEBRA |= {"define", "group", "relation", "join"}
_NAMED_ENTRIES = 9  # sympy is told that a sealed scalar depends on x_1, ..., x_9

# sp.sqrt(Sigma) gets our one line, and needs no page of warning before it.
warnings.filterwarnings("ignore", r"(?s).*arguments is of type 'Whole'")


def _needs_size() -> str:
    return str(NeedsSize("d"))


class Whole(sp.Atom):
    """A formula that sympy can't look into, with the methods of a sympy matrix."""

    is_Matrix = is_commutative = True

    def __init__(self, term: Term) -> None:
        self.term, self._fingerprint = term, _fingerprint(term)

    def __new__(cls, term: Term) -> "Whole":
        return super().__new__(cls)

    def __reduce_ex__(self, protocol: Any) -> Any:
        return Whole, (self.term,)

    def _hashable_content(self) -> tuple[str, int]:
        return str(self.term), self._fingerprint

    def __getattr__(self, name: str) -> NoReturn:
        raise FormulaAttributeError(_needs_size())

    def _sympystr(self, printer: Any) -> str:
        return str(self.term)

    def _latex(self, printer: Any) -> str:
        return self.term.latex

    @property
    def _diff_wrt(self) -> NoReturn:
        raise FormulaError(
            _("To differentiate by a vector or matrix, import diff from bayesviz.symbolic.")
        )

    @property
    def is_square(self) -> bool:
        return self.term.kind == "matrix" and len(set(self.term.extent)) == 1

    @property
    def shape(self) -> tuple[Any, ...]:
        return tuple(_size(name) if name else 1 for name in self.term.extent)

    rows, cols = property(lambda self: self.shape[0]), property(lambda self: self.shape[1])

    def inv(self, method: str = "") -> Term:
        return self.term**-1

    def det(self, method: str = "") -> Term:
        return notation.det(self.term)

    def trace(self) -> Term:
        return notation.trace(self.term)

    def transpose(self) -> Term:
        return self.term.T

    def cholesky(self) -> Term:
        return notation.cholesky(self.term)

    def norm(self) -> Term:
        return length(self.term)

    def dot(self, other: Any) -> Term:
        return dot(self.term, other)

    def solve(self, other: Any) -> Term:
        return self.term**-1 * other

    def subs(self, *pairs: Any) -> Term:
        values = [pairs] if len(pairs) == 2 else pairs[0]
        return reduce(substituted, ({old: new} for old, new in dict(values).items()), self.term)

    def _unchanged(self, *arguments: Any, **options: Any) -> Any:
        return self if self.term.kind == "scalar" else self.term  # a scalar stays in its seal

    LUsolve = solve
    _eval_determinant, _eval_trace, _eval_transpose = det, trace, transpose
    doit = evalf = expand = simplify = _eval_simplify = _unchanged
    func = property(lambda self: self._unchanged)  # with which sp.factor rebuilds it


class Sealed(sp.Function):
    """A scalar's `Whole`, as a function of all that it depends on, so that none seems constant."""

    is_commutative = True
    __iter__ = None  # or Python would loop with __getitem__

    def opened(self) -> Term:
        """The formula, with whatever sympy has put in place of its symbols."""
        whole, fixed, *values = self.args
        if fixed != _fixed(whole.term):
            raise FormulaError(_needs_size())
        pairs = zip(_symbols(whole.term), values, strict=True)
        changes = {symbol: value for symbol, value in pairs if value != symbol._sympy_()}
        return substituted(whole.term, changes) if changes else whole.term

    def __getitem__(self, place: Any) -> Term:
        return self.opened()[place]

    def _eval_subs(self, old: Any, new: Any) -> None:
        if old in self.args[1] and not new.is_Dummy:  # sympy takes its own dummies out again
            raise FormulaError(_needs_size())

    def _eval_derivative(self, symbol: sp.Symbol) -> sp.Expr | None:
        if symbol in self.args[1]:
            return None  # sympy leaves it undone
        return _sealed(calculus.diff(self.opened(), symbol)) if self.has(symbol) else sp.S.Zero

    def _eval_is_meromorphic(self, symbol: sp.Symbol, point: Any) -> bool:
        if self.has(symbol):  # sp.limit would take its value there for a number that is not 0
            raise FormulaError(_needs_size())
        return True

    def _sympystr(self, printer: Any) -> str:
        term = self.opened()
        return str(term) if term.op not in _ALGEBRA else f"({term})"

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        term = self.opened()
        latex = term.latex if term.op in ("det", "trace", "norm") else rf"\left({term.latex}\right)"
        return latex if exp is None else f"{latex}^{{{exp}}}"


def refuse_varied_entries(e: sp.Expr) -> None:
    """A derivative, integral, sum or limit in x_1 has no meaning for us while x stays whole."""
    varied = e.args[1:2] if isinstance(e, sp.Limit) else getattr(e, "variables", ())
    if any(symbol in part.args[1] for symbol in varied for part in e.atoms(Sealed)):
        raise FormulaError(_needs_size())


def stand_in(term: Term) -> Any:
    """What sympy gets for a formula that can't be written out."""
    if term.kind not in ("scalar", "relation"):
        return Whole(term)

    def seal(node: Term) -> Term | None:
        if node.op in _ALGEBRA and all(part.kind in ("scalar", "relation") for part in node.parts):
            return None
        with suppress(NeedsSize, Unverifiable):
            return Term("number", data=World(None).as_sympy(node))
        if node.kind == "relation":
            raise FormulaError(_needs_size())
        return Term("number", data=_sealed(node))

    return World(None).as_sympy(rewritten(term, seal))


def _sealed(term: Term) -> Sealed:
    return Sealed(Whole(term), _fixed(term), *_symbols(term))


def _symbols(term: Term) -> list[Any]:
    found = {node.key: node for node in walk(term) if node.op == "symbol"}
    return [symbol for symbol in found.values() if symbol.data.role != "dimension"]


def _fixed(term: Term) -> sp.Tuple:
    """The sizes and the entries, which nothing can vary while the vectors stay whole."""
    arrays = [symbol for symbol in _symbols(term) if symbol.kind != "scalar" and not symbol.parts]
    entries = (entry for symbol in arrays for entry in _entries(Whole(symbol)))
    return sp.Tuple(symbols.d, *map(_size, sizes_in(walk(term))), *entries)


def _size(name: str) -> Term:
    return symbols.d if name == "d" else symbols.size(name)


@cache
def _entries(symbol: Whole) -> list[sp.Symbol]:
    term = symbol.term
    entries = symbols_for(term.label, term.kind, (_NAMED_ENTRIES, _NAMED_ENTRIES), term.data)
    return sorted(sp.Matrix(entries).free_symbols, key=str)


def _fingerprint(term: Term) -> int:
    """Equal for formulas that are written and declared alike."""
    known: dict[int, int] = {}

    def of(node: Node) -> int:
        if id(node) not in known:
            parts = tuple(map(of, node.parts))
            known[id(node)] = hash(
                (node.op, node.kind, node.label, repr(node.data), node.sizes, parts)
            )
        return known[id(node)]

    return of(term)


def derivative(term: Term, variables: tuple[Any, ...], options: dict[str, Any]) -> Any:
    """sympy's derivative, or ours where it is of or by a vector or matrix of any size."""
    ours = [thing for thing in (term, *variables) if isinstance(thing, Term)]
    if not any(isinstance(thing._sympy_(), Whole) for thing in ours):
        return term._for_sympy().diff(*variables, **options)
    if len(variables) == 2 and isinstance(variables[1], int):
        return calculus.diff(term, *variables)
    return reduce(calculus.diff, variables, term)


def length(vector: Any) -> Term:
    vector = as_term(vector)
    return notation.norm(vector.T if vector.kind == "row" else vector)
