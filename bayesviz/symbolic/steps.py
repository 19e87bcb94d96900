"""The kinds of step: claims, which are checked, and operations, which sympy carries out."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import starmap
from typing import TypeAlias

import sympy as sp

from ..language import _, pgettext
from ._check.given import Assumptions
from ._evaluate.with_sympy import Plain
from ._formula.algebra import FormulaLike, Values, relation, substituted, substitutions
from ._formula.shapes import matched
from ._formula.tree import Unverifiable
from .calculus import diff
from .term import Term, as_term

Unknown: TypeAlias = FormulaLike | None  # the symbol that a step is about, or a list of them
WriteOut = Callable[[FormulaLike], Plain]  # a formula in plain sympy, with what is given put in
Operation = Callable[[Term, WriteOut], FormulaLike]  # writes the next line, from the one above


@dataclass(frozen=True)
class Step:
    """The next line, or the operation that writes it, and how it follows from the line above."""

    line: Term | Operation
    reason: str = ""
    given: Assumptions = None
    sign: str = "=="  # or <=, >=, proportional
    unknown: Unknown = None
    start: Callable[[Term], Term] | None = None  # what the line is equal to, if not the one above


def equation(left: FormulaLike, right: FormulaLike) -> Term:
    """An equation between scalars, vectors or matrices, as a line of a derivation.

    >>> from bayesviz.symbolic import derive, scalar
    >>> x = scalar("x")
    >>> derive(equation(2 * x, 6), (equation(x, 3), "halve"), unknown=x).result
    3
    """
    return relation(as_term(left), "==", right)


def greater(left: FormulaLike, right: FormulaLike) -> Term:
    r"""The inequality left > right, as a line of a derivation. Formulas also take `>` and `<=`.

    >>> print(greater(2, 1).latex)
    2 \gt 1
    """
    return relation(as_term(left), ">", right)


def at_most(formula: FormulaLike, reason: str = "") -> Step:
    """A step that bounds the line above from above.

    >>> from bayesviz.symbolic import derive, minimum, scalar
    >>> a, b = scalar("a b")
    >>> derive(minimum(a, b), at_most(a, "the least is at most either")).result
    a
    """
    return Step(as_term(formula), reason, sign="<=")


def at_least(formula: FormulaLike, reason: str = "") -> Step:
    """A step that bounds the line above from below.

    >>> from bayesviz.symbolic import d, derive
    >>> derive(d**2 + 1, at_least(2 * d, "a square is not negative")).result
    2 d
    """
    return Step(as_term(formula), reason, sign=">=")


def proportional(formula: FormulaLike, reason: str = "", *, unknown: Unknown = None) -> Step:
    """A step that drops a scalar factor, which is not 0 and is free of the `unknown`: ∝.

    >>> from bayesviz.symbolic import derive, exp, scalar
    >>> t, a = scalar("t a")
    >>> derive(exp(a - t), proportional(exp(-t), "drop a constant"), unknown=t).result
    \\exp(-t)
    """
    return Step(as_term(formula), reason, sign="proportional", unknown=unknown)


def on_each_side(function: Callable[[Plain], FormulaLike]) -> Operation:
    """An operation from a function of plain sympy."""

    def operation(above: Term, plain: WriteOut) -> FormulaLike:
        if above.op == "join":
            lines = tuple(as_term(operation(part, plain)) for part in above.parts)
            return Term("join", lines, "relation", above.label)
        if above.op != "relation":
            return function(plain(above))
        left, right = (function(plain(side)) for side in above.parts)
        return relation(as_term(left), above.label, right)

    return operation


def _on_each_entry(function: Callable[[sp.Expr], sp.Expr], reason: str) -> Step:
    operation = on_each_side(lambda f: f.applyfunc(function) if f.is_Matrix else function(f))
    return Step(operation, reason)


def expand(reason: str | None = None) -> Step:
    """sympy multiplies out, and splits the logarithms of products of positive numbers.

    >>> from bayesviz.symbolic import d, derive
    >>> derive((d + 1) ** 2, expand()).result
    d^{2} + 2 d + 1
    """
    reason = pgettext("step", "multiply out") if reason is None else reason
    return _on_each_entry(lambda f: sp.expand(f.doit()), reason)


def factor(reason: str | None = None) -> Step:
    """sympy factorises.

    >>> from bayesviz.symbolic import d, derive
    >>> derive(d**2 - 1, factor()).result
    (d - 1) (d + 1)
    """
    reason = pgettext("step", "factorise") if reason is None else reason
    return _on_each_entry(sp.factor, reason)


def simplify(reason: str | None = None) -> Step:
    """sympy works out integrals, sums and limits, and simplifies.

    >>> from bayesviz.symbolic import d, derive
    >>> derive((d**2 + d) / d, simplify()).result
    d + 1
    """
    reason = pgettext("step", "simplify") if reason is None else reason
    return _on_each_entry(sp.simplify, reason)


def collect(symbols: FormulaLike, reason: str | None = None) -> Step:
    """sympy multiplies out, and collects the powers of a symbol, or of a list of them.

    >>> from bayesviz.symbolic import derive, scalar
    >>> t, a = scalar("t a")
    >>> derive(t * (a + t) + t, collect(t)).result
    t^{2} + t (a + 1)
    """
    reason = pgettext("step", "collect the powers") if reason is None else reason
    return _on_each_entry(lambda f: sp.collect(sp.expand(f), symbols, sp.factor), reason)


def substitute(values: Values, reason: str | None = None) -> Step:
    """Write values in, in any d. They are assumed from this step on.

    >>> from bayesviz.symbolic import derive, scalar
    >>> t, a = scalar("t a")
    >>> derive(1 + t**2, substitute({t: a + 1})).result
    1 + (a + 1)^{2}
    """
    reason = pgettext("step", "substitute") if reason is None else reason
    fitted = dict(starmap(matched, substitutions(values, as_term)))
    return Step(lambda above, _: substituted(above, fitted), reason, given=values)


def differentiate(variable: FormulaLike, reason: str | None = None) -> Step:
    """sympy differentiates the line above. The chain goes on from the derivative.

    >>> from bayesviz.symbolic import derive, scalar
    >>> t = scalar("t")
    >>> derive(t**3, differentiate(t)).result
    3 t^{2}
    """
    reason = pgettext("step", "differentiate") if reason is None else reason
    return Step(
        lambda above, plain: plain(diff(above, variable)),
        reason,
        start=lambda above: diff(above, variable),
    )


def solve(unknown: FormulaLike, reason: str | None = None) -> Step:
    """sympy solves the line above for a symbol. A formula is first set equal to 0.

    >>> from bayesviz.symbolic import derive, scalar
    >>> t = scalar("t")
    >>> derive(2 * t - 6, solve(t)).result
    3
    """
    reason = pgettext("step", "solve") if reason is None else reason

    def as_relation(above: Term) -> Term:
        return above if above.kind == "relation" else equation(above, 0)

    def operation(above: Term, plain: WriteOut) -> Term:
        line, x = as_relation(above), plain(unknown)
        gap = plain(line.parts[0]) - plain(line.parts[1])
        roots = _roots(gap, x)
        if line.label != "==" or not roots:
            return _solved_inequality(as_term(unknown), x, gap, line.label, roots)
        lines = tuple(equation(unknown, root) for root in roots)
        return Term("join", lines, "relation", "or") if len(lines) > 1 else lines[0]

    return Step(operation, reason, unknown=unknown, start=as_relation)


def _roots(gap: Plain, x: Plain) -> list[Plain]:
    entries = list(dict.fromkeys(x)) if x.is_Matrix else [x]
    found = sp.solve(list(gap) if gap.is_Matrix else gap, [e for e in entries if e], dict=True)
    return [x.xreplace(solution) for solution in found]


def _solved_inequality(unknown: Term, x: Plain, gap: Plain, sign: str, roots: list[Plain]) -> Term:
    """With one root, the slope there says which side of it is meant. Otherwise, ask sympy."""
    slope = sp.simplify(gap.diff(x).subs(x, roots[0])) if len(roots) == 1 else sp.S.Zero
    if slope.is_positive:
        return relation(unknown, sign, roots[0])
    if slope.is_negative:
        return relation(unknown, sign.translate(str.maketrans("<>", "><")), roots[0])
    solved = sp.solve(sp.Rel(gap, 0, sign), x)
    if not isinstance(solved, sp.Rel | sp.And | sp.Or):
        raise Unverifiable(_("sympy finds no solution for {name}").format(name=unknown.label))
    return as_term(
        solved.replace(lambda e: e.is_Relational and e.has(sp.oo, -sp.oo), lambda _: sp.true)
    )
