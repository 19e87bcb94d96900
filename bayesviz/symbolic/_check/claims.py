"""Decide whether one formula equals or bounds another.

1. Try a point or two, which is enough to refute most slips.
2. Look for a proof for every size, and failing that, for one with the entries written out.
3. Unless there is an outright proof, test widely: at random points, at the places that the formulas
   point to, and where a search finds the claim weakest.
4. Unless the proof is for every size, try the least sizes and some large ones.

>>> from bayesviz.symbolic import covariance, det, ln, vector
>>> x, S = vector("x"), covariance("S")
>>> print(check_claim(ln(det(S**-1)), -ln(det(S)), Given()))
proved for every d
>>> print(check_claim(x[1] * S[1, 1], S[1, 1] * x[1], Given()))
proved for d = 1, 2, 3, and tested on larger sizes
"""

from collections.abc import Iterator
from contextlib import suppress

from ...language import _
from .._evaluate.budget import TooLong, attempt, for_each, within
from .._evaluate.floats import CALCULUS
from .._formula.algebra import alike
from .._formula.shapes import in_words, matched
from .._formula.tree import Misfit, Unverifiable, kind_in_words
from ..term import Term
from .case import Case
from .claim_proof import Proof, prove, prove_in_general, prove_written_out
from .comparison import Comparison, Counterexample
from .given import Given
from .inverses import Inverses
from .point import Point, random_points, tour
from .search import suspects
from .setting import Setting
from .sizes import extreme_cases, usual_cases
from .verdict import Verdict, every_d, for_small_sizes, tested

# Budgets, in seconds of work. A "kinked" claim is a bound, or has abs, min or max. It may fail in
# one corner alone, so it gets more time than a smooth one, which as a rule fails everywhere.
_SECONDS_A_FIRST_POINT = 2
_SECONDS_A_QUICK_PROOF = 0.15
_SECONDS_A_GENERAL_PROOF = 0.5
_SECONDS_A_WRITTEN_PROOF = 0.7
_SECONDS_FOR_RANDOM_POINTS = 2
_SECONDS_A_TOUR, _SECONDS_A_SMOOTH_TOUR = 0.6, 0.1
_SECONDS_FOR_WIDE_POINTS, _SECONDS_FOR_SMOOTH_WIDE_POINTS = 0.3, 0.05
_SECONDS_A_SEARCH = 0.4
_SECONDS_AN_EXTREME_CASE = 0.15

# Points of each case. They cost little once its formulas are written out in sympy.
_POINTS_WRITTEN_OUT, _WIDE_POINTS_WRITTEN_OUT = 6, 40
_WIDE_POINTS_KINKED = 12
_FEW_CASES = 3  # with no more than this, there is time for a second point in each
_ROUNDS_OF_TOUR = _ROUNDS_OF_SEARCH = 4


def check_claim(
    first: Term, second: Term, given: Given, sign: str = "==", answer: bool = False
) -> Verdict:
    """Raise `Counterexample` or `Unverifiable` unless first == second, or <= or >= by the sign.

    An `answer` needs no proof. It has no verdict in which to state a proviso, so its inverses must
    exist at every size at which those of `first` do.
    """
    first, second = comparable(first, second)
    if sign != "==" and first.kind != "scalar":
        raise Unverifiable(_("only scalars have an order"))
    setting = Setting([first, second], given)
    comparison, inverses = Comparison(setting, sign, answer), Inverses(setting)
    cases = usual_cases(setting)
    if answer:
        _refuse_new_inverses(cases, inverses)
    cases = inverses.among(cases)
    _first_look(setting, cases, comparison)
    if answer and comparison.agreed and _is_quickly_proved(setting, sign):
        return Verdict("proved")

    general = proof = None
    if not answer:
        general = proof = attempt(_SECONDS_A_GENERAL_PROOF, prove_in_general, setting, sign)
    if not (answer or general or setting.is_plain):
        proof = attempt(_SECONDS_A_WRITTEN_PROOF, prove_written_out, setting, sign)
    if proof is not Proof.OUTRIGHT:
        _test_widely(setting, cases, comparison)
    if not general:
        for case in extreme_cases(setting):
            _test_extreme(case, comparison, inverses, points=1 if proof else 2)

    verdict = _verdict(setting, bool(general), bool(proof)).provided(inverses.proviso())
    if comparison.met_unreal and not proof:
        return verdict.provided(_("where the roots and logarithms are real"))
    return verdict


def comparable(first: Term, second: Term) -> tuple[Term, Term]:
    """The two lines, with a plain 0 or I in the other's shape."""
    try:
        first, second = alike(first, second, "compare")
    except ValueError:
        expected, found = kind_in_words(first.kind), kind_in_words(second.kind)
        message = _("it is a {found}, not a {expected}")
        raise Counterexample(message.format(found=found, expected=expected)) from None
    try:
        return matched(first, second)
    except Misfit:
        message = _("its shape is {found}, not {expected}")
        raise Counterexample(
            message.format(found=in_words(second), expected=in_words(first))
        ) from None


def _refuse_new_inverses(cases: list[Case], inverses: Inverses) -> None:
    for point, missing in map(inverses.missing, cases):
        if missing == [False, True]:
            raise Counterexample(_("it inverts a matrix that has no inverse"), point)


def _first_look(setting: Setting, cases: list[Case], comparison: Comparison) -> None:
    """It also shows that working out a point ends, as the later tests take for granted."""
    if setting.is_plain:
        cases[0].write_out()
    middle = cases[len(cases) // 2]
    for case in dict.fromkeys([cases[0], middle]):
        within(_SECONDS_A_FIRST_POINT, comparison.at, random_points(case, 1))
    if comparison.sign != "==" and not setting.is_plain and not setting.has(*CALCULUS):
        _search(middle, comparison, rounds=0)  # far quicker than a proof that fails


def _is_quickly_proved(setting: Setting, sign: str) -> bool:
    """Most right answers differ only by algebra, which is much cheaper than testing them widely."""
    if not setting.is_plain or setting.has("integral", "expectation", "limit"):
        return False
    world = usual_cases(setting)[0].world
    return attempt(_SECONDS_A_QUICK_PROOF, prove, world, setting, sign) is Proof.OUTRIGHT


def _test_widely(setting: Setting, cases: list[Case], comparison: Comparison) -> None:
    slow = setting.has(*CALCULUS)
    kinked = setting.has("abs", "min", "max") or comparison.sign != "=="
    few = 1 if slow or len(cases) > _FEW_CASES else 2

    def look_at(points: list[Point]) -> None:
        if points and points[0].case.forms:
            comparison.screening(points)
        else:
            comparison.at(points)

    def usual_points(case: Case) -> Iterator[Point]:
        return random_points(case, _POINTS_WRITTEN_OUT if case.forms else few)

    def wide_points(case: Case) -> list[Point]:
        count = _WIDE_POINTS_KINKED if kinked else few
        return list(
            random_points(case, _WIDE_POINTS_WRITTEN_OUT if case.forms else count, wide=True)
        )

    first = cases[0]
    first.write_out()
    usual = ([point] for case in cases for point in usual_points(case))
    for_each(_SECONDS_FOR_RANDOM_POINTS, comparison.at, usual)
    seconds = _SECONDS_A_TOUR if setting.is_plain or kinked else _SECONDS_A_SMOOTH_TOUR
    for_each(seconds, look_at, tour(first, first.symbols, _ROUNDS_OF_TOUR))
    seconds = _SECONDS_FOR_WIDE_POINTS if kinked else _SECONDS_FOR_SMOOTH_WIDE_POINTS
    for_each(seconds, look_at, map(wide_points, cases))
    if not setting.is_plain and (kinked or (_may_branch(setting) and not slow)):
        for case in _worth_searching(setting, cases):
            _search(case, comparison, _ROUNDS_OF_SEARCH if kinked else 0)
    if not comparison.has_evidence():
        raise Unverifiable(
            _("at nearly every point tried, a line is undefined, infinite or not real")
        )


def _test_extreme(case: Case, comparison: Comparison, inverses: Inverses, points: int) -> None:
    with suppress(TooLong):  # a large size is tried as far as the budget reaches
        if not within(_SECONDS_AN_EXTREME_CASE, inverses.exist, case):
            return
        within(_SECONDS_AN_EXTREME_CASE, comparison.at, random_points(case, points))
        if comparison.sign != "==":
            _search(case, comparison, _ROUNDS_OF_SEARCH)


def _may_branch(setting: Setting) -> bool:
    """Whether an identity might hold for round covariances and fail for thin ones, as √(t²) = t."""
    exponents = [node.parts[1] for node in setting.nodes if node.op == "power"]
    has_roots = any(e.op != "number" or not e.data.is_Integer for e in exponents)
    return has_roots or setting.has("sqrt", "ln", "norm", "eigen", "")


def _worth_searching(setting: Setting, cases: list[Case]) -> list[Case]:
    """One case for each choice of sizes. At d = 1 nothing is thin, but for other axes."""
    by_sizes = {(case.d, *map(case.bound.get, setting.sizes)): case for case in cases}
    keeps_all = len(setting.dimensions) == 1 or setting.axes
    return [case for case in by_sizes.values() if keeps_all or case.d != 1]


def _search(case: Case, comparison: Comparison, rounds: int) -> None:
    for_each(_SECONDS_A_SEARCH, comparison.at, suspects(case, comparison.badness, rounds))


def _verdict(setting: Setting, in_general: bool, proved: bool) -> Verdict:
    if in_general:
        return Verdict("proved", every_d(setting))
    if not proved:
        return tested(setting)
    scope = for_small_sizes(setting)
    if len(setting.dimensions) > 1 or setting.sizes:
        scope = _("{scope}, and tested on larger sizes").format(scope=scope)
    return Verdict("proved", scope)
