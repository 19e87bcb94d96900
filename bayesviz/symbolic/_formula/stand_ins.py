"""How sympy takes a formula whose vectors and matrices have any size d.

sympy can't write out their entries, so it gets stand-ins. A vector or matrix is a `Whole`, which
answers sympy's methods with our notation. A scalar made from them, such as wᵀx or |Σ|, is
`Sealed`: sympy does the algebra around it, and `as_term` opens it again.

>>> from bayesviz.symbolic import covariance
>>> S = covariance("S")
>>> sp.simplify(sp.exp(2 * sp.log(S.det())) / sp.det(S))
det(S)
"""

import warnings
from functools import cache
from typing import Any, NoReturn, SupportsIndex

import sympy as sp
from sympy.printing.printer import Printer

from ...language import _
from ..errors import FormulaAttributeError, FormulaError
from . import functions
from .algebra import Formula, FormulaLike, dot, substituted
from .shapes import NeedsSize, sizes_in
from .tree import Node, size_symbol, walk
from .written_out import symbols_for

# The operations that sympy can do for itself, where all their parts are scalars.
ALGEBRA = {"add", "subtract", "negative", "multiply", "divide", "power", "call"}
ALGEBRA |= {"define", "group", "relation", "join"}
_NAMED_ENTRIES = 9  # sympy is told that a sealed scalar depends on x_1, ..., x_9

# sp.sqrt(Sigma) gets our one line, and needs no page of warning before it.
warnings.filterwarnings("ignore", r"(?s).*arguments is of type 'Whole'")


def needs_size() -> FormulaError:
    return FormulaError(str(NeedsSize("d")))


class Whole(sp.Atom):
    """A formula that sympy can't look into, with the methods of a sympy matrix."""

    is_Matrix = is_commutative = True

    def __init__(self, term: Formula) -> None:
        self.term, self._fingerprint = term, _fingerprint(term)

    def __new__(cls, term: Formula) -> "Whole":
        return super().__new__(cls)

    def __reduce_ex__(self, protocol: SupportsIndex) -> tuple[type["Whole"], tuple[Formula]]:
        return Whole, (self.term,)

    def _hashable_content(self) -> tuple[str, int]:
        return str(self.term), self._fingerprint

    def __getattr__(self, name: str) -> NoReturn:
        raise FormulaAttributeError(str(needs_size()))

    def _sympystr(self, printer: Printer) -> str:
        return str(self.term)

    def _latex(self, printer: Printer) -> str:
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
    def shape(self) -> tuple[Formula | int, ...]:
        return tuple(_size(self.term, name) if name else 1 for name in self.term.extent)

    rows, cols = property(lambda self: self.shape[0]), property(lambda self: self.shape[1])

    def inv(self, method: str = "") -> Formula:
        return self.term**-1

    def det(self, method: str = "") -> Formula:
        return functions.det(self.term)

    def trace(self) -> Formula:
        return functions.trace(self.term)

    def transpose(self) -> Formula:
        return self.term.T

    def cholesky(self) -> Formula:
        return functions.cholesky(self.term)

    def norm(self) -> Formula:
        return functions.length(self.term)

    def dot(self, other: FormulaLike) -> Formula:
        return dot(self.term, other)

    def solve(self, other: FormulaLike) -> Formula:
        return self.term**-1 * other

    def subs(self, *pairs: Any) -> Formula:
        term = self.term
        for old, new in dict([pairs] if len(pairs) == 2 else pairs[0]).items():
            term = substituted(term, {old: new})
        return term

    def _unchanged(self, *arguments: object, **options: object) -> "Whole | Formula":
        return self if self.term.kind == "scalar" else self.term  # a scalar stays in its seal

    LUsolve = solve
    _eval_determinant, _eval_trace, _eval_transpose = det, trace, transpose
    doit = evalf = expand = simplify = _eval_simplify = _unchanged
    func = property(lambda self: self._unchanged)  # with which sp.factor rebuilds it


class Sealed(sp.Function):
    """A scalar's `Whole`, as a function of all that it depends on, so that none seems constant."""

    is_commutative = True
    __iter__ = None  # or Python would loop with __getitem__

    def opened(self) -> Formula:
        """The formula, with whatever sympy has put in place of its symbols."""
        whole, fixed, *values = self.args
        if fixed != _fixed(whole.term):
            raise needs_size()
        pairs = zip(_symbols(whole.term), values, strict=True)
        changes = {symbol: value for symbol, value in pairs if value != symbol._sympy_()}
        return substituted(whole.term, changes) if changes else whole.term

    def __getitem__(self, place: FormulaLike) -> Formula:
        return self.opened()[place]

    def _eval_subs(self, old: sp.Basic, new: sp.Basic) -> None:
        if old in self.args[1] and not new.is_Dummy:  # sympy takes its own dummies out again
            raise needs_size()

    def _eval_derivative(self, symbol: sp.Symbol) -> sp.Expr | None:
        if symbol in self.args[1]:
            return None  # sympy leaves it undone
        return (
            sealed(functions.derivative(self.opened(), symbol)) if self.has(symbol) else sp.S.Zero
        )

    def _eval_is_meromorphic(self, symbol: sp.Symbol, point: sp.Expr) -> bool:
        if self.has(symbol):  # sp.limit would take its value there for a number that is not 0
            raise needs_size()
        return True

    def _sympystr(self, printer: Printer) -> str:
        term = self.opened()
        return str(term) if term.op not in ALGEBRA else f"({term})"

    def _latex(self, printer: Printer, exp: str | None = None) -> str:
        term = self.opened()
        latex = term.latex if term.op in ("det", "trace", "norm") else rf"\left({term.latex}\right)"
        return latex if exp is None else f"{latex}^{{{exp}}}"


def refuse_varied_entries(e: sp.Expr) -> None:
    """A derivative, integral, sum or limit in x_1 has no meaning for us while x stays whole."""
    varied = e.args[1:2] if isinstance(e, sp.Limit) else getattr(e, "variables", ())
    if any(symbol in part.args[1] for symbol in varied for part in e.atoms(Sealed)):
        raise needs_size()


def sealed(term: Formula) -> Sealed:
    return Sealed(Whole(term), _fixed(term), *_symbols(term))


def _symbols(term: Formula) -> list[Formula]:
    found = {node.key: node for node in walk(term) if node.op == "symbol"}
    return [symbol for symbol in found.values() if symbol.data.role != "dimension"]


def _fixed(term: Formula) -> sp.Tuple:
    """The sizes and the entries, which nothing can vary while the vectors stay whole."""
    arrays = [symbol for symbol in _symbols(term) if symbol.kind != "scalar" and not symbol.parts]
    entries = (entry for symbol in arrays for entry in _entries(Whole(symbol)))
    sizes = (_size(term, name) for name in ["d", *sizes_in(walk(term))])
    return sp.Tuple(*sizes, *entries)


def _size(term: Formula, name: str) -> Formula:
    """The symbol for one of a formula's sizes."""
    return type(term)("symbol", label=name, data=size_symbol(name).data)


@cache
def _entries(symbol: Whole) -> list[sp.Symbol]:
    term = symbol.term
    entries = symbols_for(term.label, term.kind, (_NAMED_ENTRIES, _NAMED_ENTRIES), term.data)
    return sorted(sp.Matrix(entries).free_symbols, key=str)


def _fingerprint(term: Formula) -> int:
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
