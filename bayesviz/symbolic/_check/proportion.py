"""Decide whether one formula is a constant multiple of another.

g = c·f, for a c that is free of t, just when f(t) g(t′) = g(t) f(t′) for every t and t′. That is an
equality, which `claims` can check.

>>> from bayesviz.symbolic import scalar
>>> t, a = scalar("t a")
>>> check_proportion(a * t, t, [t], Given()).status
'proved'
"""

from contextlib import suppress
from dataclasses import replace

from ...language import _, pgettext
from .._formula.functions import trace
from .._formula.tree import Unverifiable
from ..term import Term, as_term
from .claims import check_claim, comparable
from .comparison import Counterexample
from .given import Given
from .verdict import Verdict


def check_proportion(first: Term, second: Term, variables: list[Term], given: Given) -> Verdict:
    """Raise unless second = c · first, for a scalar c ≠ 0 that is free of the variables."""
    first, second = comparable(first, second)
    if first.kind == "scalar" and not variables:
        raise Unverifiable(_("say which symbol the factor is free of, with unknown=theta"))
    given = given.declaring(first, second, *variables)
    primed = {v: replace(v, label=v.label + "′", data=given.facts[v.key]) for v in variables}
    f, g = (line.at(primed) if primed else line for line in (first, second))
    for line in (first, second):
        with suppress(Counterexample):
            check_claim(line, as_term(0), given, answer=True)
            raise Unverifiable(_("a line is zero, and zero is a multiple of anything"))
    across = g.T if g.kind != "row" else g
    if first.kind == "matrix":
        sides = first * trace(g.T * g), second * trace(g.T * f)
    elif first.kind == "row":
        sides = first.T * across, second.T * f
    else:
        sides = first * across, second * f.T
    try:
        return check_claim(*sides, given)
    except Counterexample as fault:
        names = pgettext("symbols", " and ").join(node.label for node in variables)
        finding = _("the ratio of the two lines is no constant scalar")
        if first.kind == "scalar":
            finding = _("the ratio of the two lines changes with {names}").format(names=names)
        raise Counterexample(finding, fault.point) from None
