"""Compare a student's formula with the expected one."""

from dataclasses import replace
from typing import Any

from ..language import _
from ..phrases import spelling
from .budget import within
from .given import Given
from .solutions import verify_equivalent
from .symbols import d
from .term import Term, as_term, rewritten
from .text import without_latex
from .tree import dimensions, walk
from .verify import Counterexample, verify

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
        from .decimals import unrounded  # it needs scipy, which the web book lacks

        if (meant := unrounded(got, want, given, rounding)) is None:
            raise
        verify(want, meant, given, answer=True)
