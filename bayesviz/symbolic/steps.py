"""The kinds of step: claims, which are checked, and operations, which sympy carries out."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import starmap
from typing import Any

import sympy as sp

from ..language import _, pgettext
from ._formula.shapes import matched
from ._formula.tree import Unverifiable
from .calculus import diff
from .term import Term, as_term, relation, substituted, substitutions


@dataclass(frozen=True)
class Step:
    line: Any  # a formula, or a function from the line above and its plain sympy form to one
    reason: str = ""
    given: Any = None
    sign: str = "=="  # or <=, >=, proportional
    unknown: Any = None
    start: Callable[[Term], Term] | None = None  # what the line is equal to, if not the one above


def equation(left: Any, right: Any) -> Term:
    """An equation between scalars, vectors or matrices, as a line of a derivation.

    >>> from bayesviz.symbolic import derive, scalar
    >>> x = scalar("x")
    >>> derive(equation(2 * x, 6), (equation(x, 3), "halve"), unknown=x).result
    3
    """
    return relation(left, "==", right)


def greater(left: Any, right: Any) -> Term:
    r"""The inequality left > right, as a line of a derivation. Formulas also take `>` and `<=`.

    >>> print(greater(2, 1).latex)
    2 \gt 1
    """
    return relation(left, ">", right)


def at_most(formula: Any, reason: str = "") -> Step:
    """A step that bounds the line above from above.

    >>> from bayesviz.symbolic import derive, minimum, scalar
    >>> a, b = scalar("a b")
    >>> derive(minimum(a, b), at_most(a, "the least is at most either")).result
    a
    """
    return Step(as_term(formula), reason, sign="<=")


def at_least(formula: Any, reason: str = "") -> Step:
    """A step that bounds the line above from below.

    >>> from bayesviz.symbolic import d, derive
    >>> derive(d**2 + 1, at_least(2 * d, "a square is not negative")).result
    2 d
    """
    return Step(as_term(formula), reason, sign=">=")


def proportional(formula: Any, reason: str = "", *, unknown: Any = None) -> Step:
    """A step that drops a scalar factor, which is not 0 and is free of the `unknown`: ∝.

    >>> from bayesviz.symbolic import derive, exp, scalar
    >>> t, a = scalar("t a")
    >>> derive(exp(a - t), proportional(exp(-t), "drop a constant"), unknown=t).result
    \\exp(-t)
    """
    return Step(as_term(formula), reason, sign="proportional", unknown=unknown)


def on_each_side(function: Callable[[Any], Any]) -> Callable[[Term, Any], Any]:
    """An operation from a function of plain sympy."""

    def operation(above: Term, plain: Callable[[Any], Any]) -> Any:
        if above.op == "join":
            return Term(
                "join",
                tuple(operation(as_term(p), plain) for p in above.parts),
                "relation",
                above.label,
            )
        if above.op != "relation":
            return function(plain(above))
        left, right = (function(plain(side)) for side in above.parts)
        return relation(left, above.label, right)

    return operation


def _on_each_entry(function: Callable[[Any], Any], reason: str) -> Step:
    return Step(
        on_each_side(lambda f: f.applyfunc(function) if f.is_Matrix else function(f)), reason
    )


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


def collect(symbols: Any, reason: str | None = None) -> Step:
    """sympy multiplies out, and collects the powers of a symbol, or of a list of them.

    >>> from bayesviz.symbolic import derive, scalar
    >>> t, a = scalar("t a")
    >>> derive(t * (a + t) + t, collect(t)).result
    t^{2} + t (a + 1)
    """
    reason = pgettext("step", "collect the powers") if reason is None else reason
    return _on_each_entry(lambda f: sp.collect(sp.expand(f), symbols, sp.factor), reason)


def substitute(values: dict[Any, Any], reason: str | None = None) -> Step:
    """Write values in, in any d. They are assumed from this step on.

    >>> from bayesviz.symbolic import derive, scalar
    >>> t, a = scalar("t a")
    >>> derive(1 + t**2, substitute({t: a + 1})).result
    1 + (a + 1)^{2}
    """
    reason = pgettext("step", "substitute") if reason is None else reason
    fitted = dict(starmap(matched, substitutions(values)))
    return Step(lambda above, _: substituted(above, fitted), reason, given=values)


def differentiate(variable: Any, reason: str | None = None) -> Step:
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


def solve(unknown: Any, reason: str | None = None) -> Step:
    """sympy solves the line above for a symbol. A formula is first set equal to 0.

    >>> from bayesviz.symbolic import derive, scalar
    >>> t = scalar("t")
    >>> derive(2 * t - 6, solve(t)).result
    3
    """
    reason = pgettext("step", "solve") if reason is None else reason

    def as_relation(above: Term) -> Term:
        return above if above.kind == "relation" else equation(above, 0)

    def operation(above: Term, plain: Callable[[Any], Any]) -> Any:
        line, x = as_relation(above), plain(unknown)
        gap = plain(line.parts[0]) - plain(line.parts[1])
        entries = list(dict.fromkeys(x)) if x.is_Matrix else [x]
        found = sp.solve(list(gap) if gap.is_Matrix else gap, [e for e in entries if e], dict=True)
        roots = [x.xreplace(solution) for solution in found]
        if line.label == "==" and roots:
            lines = tuple(equation(unknown, root) for root in roots)
            return Term("join", lines, "relation", "or") if lines[1:] else lines[0]
        slope = sp.simplify(gap.diff(x).subs(x, roots[0])) if len(roots) == 1 else sp.S.Zero
        if slope.is_positive or slope.is_negative:
            turned = line.label.translate(str.maketrans("<>", "><"))
            return relation(unknown, line.label if slope.is_positive else turned, roots[0])
        if isinstance(solved := sp.solve(sp.Rel(gap, 0, line.label), x), sp.Rel | sp.And | sp.Or):
            return as_term(
                solved.replace(
                    lambda e: e.is_Relational and e.has(sp.oo, -sp.oo), lambda _: sp.true
                )
            )
        raise Unverifiable(
            _("sympy finds no solution for {name}").format(name=as_term(unknown).label)
        )

    return Step(operation, reason, unknown=unknown, start=as_relation)
