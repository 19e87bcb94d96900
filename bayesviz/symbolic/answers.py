"""Check a student's formula. Exercises, homework and the grader use this package through here."""

from dataclasses import replace
from typing import Any

import sympy as sp

from ..language import _
from ..phrases import spelling
from ._check.claims import Counterexample, Verdict, verify
from ._check.decimals import unrounded, with_floats
from ._check.given import Given
from ._check.solutions import verify_equivalent
from ._evaluate.budget import within
from ._evaluate.integrals import logarithm, standard_normal_cdf
from ._formula.remedies import remedy, shorten_tracebacks
from ._formula.stand_ins import Whole
from ._formula.text import without_latex
from ._formula.tree import Facts, dimensions, walk
from .derivation import Derivation, Row
from .symbols import d
from .term import Term, as_term, rewritten, substituted

__all__ = [
    "FORMULA_CLASSES",
    "FORMULA_FUNCTIONS",
    "Term",
    "as_term",
    "fault",
    "free_symbols",
    "has_any_size",
    "has_stand_ins",
    "remedy",
    "shorten_tracebacks",
    "substituted",
    "with_floats",
]

# All that a formula or a derivation is made of, besides sympy's classes. The grader sends these
# from one process to another, by name.
FORMULA_CLASSES = (Term, Facts, Derivation, Row, Verdict)
FORMULA_FUNCTIONS = {"sqrt": sp.sqrt, "ln": logarithm, "Phi": standard_normal_cdf}

_SECONDS = 3.8  # of work, which stops within 10 s of CPU time


def fault(answer: Any, expected: Any, given: Any = None, rounding: float = 0) -> str | None:
    """How the answer differs from the expected formula, or None if it doesn't.

    A decimal of three or more figures in the answer may be off by the share `rounding`.
    """
    want = as_term(expected)
    assumed = Given().declaring(want).assuming(given)
    try:
        within(_SECONDS, _compare, answer, want, assumed, rounding)
    except Exception as error:  # whatever an answer makes sympy raise, it is not the formula
        return without_latex(str(error)) or _("it can't be worked out")
    return None


def free_symbols(formula: Term) -> dict[str, Term]:
    """The symbols that a formula is a function of, by their spelling. Sizes are left out."""
    nodes = list(walk(formula))
    binders = [node for node in nodes if node.op != "derivative"]
    bound = {variable.key for node in binders for variable in node.variables}
    has_sizes = any(node.kind != "scalar" or node.op in ("sum", "product") for node in nodes)
    return {
        spelling(node.label): as_term(node)
        for node in nodes
        if node.op == "symbol" and node.key not in bound
        if not (has_sizes and node.data.role in ("size", "dimension"))
    }


def has_any_size(formula: Term) -> bool:
    """Whether it has vectors or matrices, and leaves their size open."""
    return len(dimensions([formula])) > 1 and any(node.kind != "scalar" for node in walk(formula))


def has_stand_ins(expression: sp.Basic) -> bool:
    """Whether sympy made it from such a formula, which `as_term` gets back."""
    return expression.has(Whole)


def _compare(answer: Any, want: Term, given: Given, rounding: float) -> None:
    names = {(spelling(name), kind): name for name, kind in given.facts}

    def our_symbol(node: Term) -> Term | None:
        """The student's declarations count for nothing: x1 is x_1, and has its range."""
        if node.op != "symbol" or node.data.upto is not None:
            return None
        name = names.get((spelling(node.label), node.kind), node.label)
        name = node.label if node.key in given.facts else name
        default = d.data if name == "d" and dimensions([want]) else node.data
        return replace(node, label=name, data=given.facts.get((name, node.kind), default))

    got = rewritten(as_term(answer), our_symbol)
    if want.kind == got.kind == "relation":
        verify_equivalent(want, got, [], given)
        return
    try:
        verify(want, got, given, answer=True)
    except Counterexample:
        if not rounding:
            raise
        if (meant := unrounded(got, want, given, rounding)) is None:
            raise
        verify(want, meant, given, answer=True)
