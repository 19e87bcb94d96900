"""Decide whether two equations or inequalities have the same solutions.

First we look for a proof. If there is none, we look for a point at which one line holds and the
other does not: at each line's roots, and between them. Either way, extreme sizes are tried too.

>>> from bayesviz.symbolic import scalar
>>> t = scalar("t")
>>> print(check_same_solutions(2 * t > 6, t > 3, [t], Given()))
proved
>>> check_same_solutions(t**2 > 9, t > 3, [t], Given())  # doctest: +ELLIPSIS
Traceback (most recent call last):
bayesviz...Counterexample: with t = -3..., the line above holds, and this one does not
"""

from contextlib import suppress

from ...language import _
from .._evaluate.budget import TooLong, for_each, within
from .._evaluate.matrices import entries_of
from .._evaluate.precise import is_real
from .._formula.tree import Unverifiable
from ..term import Term
from .case import Case
from .claims import check_claim
from .comparison import Counterexample
from .disagreement import Disagreement, relations_in
from .domain import has_i
from .given import Given
from .inverses import Inverses
from .point import random_points
from .setting import Setting
from .sizes import extreme_cases, usual_cases
from .solution_proof import prove_same_solutions
from .verdict import Verdict, tested

_SECONDS_A_USUAL_CASE = 3
_SECONDS_FOR_FAR_POINTS = 0.8
_SECONDS_AN_EXTREME_CASE = 0.15
_POINTS_FOR_AN_I = 3  # at which to see whether a side is complex


def check_same_solutions(first: Term, second: Term, unknowns: list[Term], given: Given) -> Verdict:
    """Raise `Counterexample` or `Unverifiable` unless each line holds just where the other does."""
    relations = [node for line in (first, second) for node in relations_in(line)]
    setting = Setting([side for node in relations for side in node.parts], given)
    search, inverses = Disagreement(first, second, unknowns), Inverses(setting)
    cases = inverses.among(usual_cases(setting))
    if _is_complex(cases[0]):
        return _check_rearranged(relations, given)
    proof = None
    if len(relations) == 2:
        proof = prove_same_solutions(relations, unknowns, setting, inverses)
    if proof is None:
        _test_widely(cases, search)
    for case in extreme_cases(setting):
        _test_extreme(case, search, inverses)
    is_system = any(line.kind != "scalar" for line in setting.lines)
    return proof or tested(setting).provided(inverses.proviso(is_system and inverses.has_square()))


def _test_widely(cases: list[Case], search: Disagreement) -> None:
    for case in cases:
        within(_SECONDS_A_USUAL_CASE, search.usual, case)
    for_each(_SECONDS_FOR_FAR_POINTS, search.around, search.far_points(cases[0]))
    if cases[0].setting.has_arrays:
        for case in cases:
            search.among_matrices(case)
    if not search.decided:
        raise Unverifiable(_("at no point tried could both lines be decided"))


def _test_extreme(case: Case, search: Disagreement, inverses: Inverses) -> None:
    with suppress(TooLong, Unverifiable):
        if within(_SECONDS_AN_EXTREME_CASE, inverses.exist, case):
            within(_SECONDS_AN_EXTREME_CASE, search.usual, case)


def _is_complex(case: Case) -> bool:
    """Whether an i that is written in some side makes it complex."""
    setting = case.setting
    sides = [side for side in setting.lines if has_i(side, setting.given.values)]
    points = random_points(case, _POINTS_FOR_AN_I) if sides else ()
    with suppress(ZeroDivisionError, OverflowError, FloatingPointError):
        values = [point.value_of(side) for point in points for side in sides]
        return not all(map(is_real, entries_of(*values)))
    return True


def _check_rearranged(relations: list[Term], given: Given) -> Verdict:
    """The search for roots runs along real values, so complex equations must match term by term."""
    if len(relations) == 2 and all(node.label == "==" for node in relations):
        before, after = (node.parts[0] - node.parts[1] for node in relations)
        for gap in (after, -after):
            with suppress(Counterexample):
                return check_claim(before, gap, given)
    raise Unverifiable(_("between complex numbers, an equation's terms can only be rearranged"))
