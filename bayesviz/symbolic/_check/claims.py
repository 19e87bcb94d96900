"""Decide whether one formula equals, bounds or is proportional to another.

A step is first tried at a few points, then proved for every size if it can be. If not, it is
tested widely, and a proof is tried with the entries written out.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import sympy as sp

from ...language import _, pgettext
from .._evaluate.budget import TooLong, attempt, for_each, within
from .._evaluate.floats import CALCULUS
from .._evaluate.matrices import entries_of
from .._evaluate.precise import Converges
from .._evaluate.world import World
from .._formula.shapes import Misfit, in_words, matched
from .._formula.tree import Facts, Unverifiable, kind_in_words
from ..notation import trace
from ..term import Term, alike, as_term, rewritten
from .comparison import Comparison, Counterexample
from .given import Given
from .inverses import Inverses
from .letters import General, Words
from .proof import Prover
from .search import suspects
from .setting import Case, Point, Setting, prover_for

_ROUNDS = 4  # of the search for a counter-example to a bound
_SECONDS_A_SEARCH = 0.4
_CLAIMS: dict[str, Callable[..., bool]] = {
    "==": Prover.equal,
    "<=": Prover.at_most,
    ">=": lambda prover, a, b: prover.at_most(b, a),
}


@dataclass(frozen=True)
class Verdict:
    """`status` is "proved" or "tested", and `scope` says for what, or on what.

    >>> str(Verdict("proved", "for every d"))
    'proved for every d'
    """

    status: str
    scope: str = ""

    def provided(self, proviso: str) -> "Verdict":
        if not (self.scope and proviso):
            return replace(self, scope=self.scope or proviso)
        return replace(
            self, scope=_("{scope}, {proviso}").format(scope=self.scope, proviso=proviso)
        )

    def __str__(self) -> str:
        if self.status == "tested":
            return _("tested {scope}").format(scope=self.scope)
        return _("proved {scope}").format(scope=self.scope) if self.scope else _("proved")


def _comparable(first: Term, second: Term) -> tuple[Term, Term]:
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


def verify(
    first: Term, second: Term, given: Given, sign: str = "==", answer: bool = False
) -> Verdict:
    """Raise `Counterexample` or `Unverifiable` unless first == second, or <= or >= by the sign.

    An `answer` needs no proof. It has no verdict in which to state a proviso, so its inverses must
    exist at every size at which those of `first` do.
    """
    first, second = _comparable(first, second)
    if sign != "==" and first.kind != "scalar":
        raise Unverifiable(_("only scalars have an order"))
    setting = Setting([first, second], given)
    comparison, inverses = Comparison(setting, sign, answer), Inverses(setting)
    claim = _CLAIMS[sign]
    cases = setting.usual_cases()
    for point, missing in map(inverses.missing, cases if answer else []):
        if missing == [False, True]:
            raise Counterexample(_("it inverts a matrix that has no inverse"), point)
    cases = inverses.among(cases)
    if setting.is_plain:
        cases[0].write_out()
    for case in dict.fromkeys([cases[0], cases[len(cases) // 2]]):  # shows that a point ends
        within(2, comparison.at, case.points(1))
    if sign != "==" and not setting.is_plain and not setting.has(*CALCULUS):
        _search(cases[len(cases) // 2], comparison, rounds=0)  # far quicker than a proof that fails
    if answer and comparison.agreed and _is_quickly_proved(setting, claim):
        return Verdict("proved")
    general = None if answer else attempt(0.5, _prove_in_general, setting, claim)
    small = not (answer or general or setting.is_plain)
    proof = attempt(0.7, _prove_written_out, setting, claim) if small else general
    if proof != "outright":
        _test(setting, cases, comparison)
    if not general:
        for case in setting.extreme_cases():
            with suppress(TooLong):
                if within(0.15, inverses.exist, case):
                    within(0.15, comparison.at, case.points(1 if proof else 2))
                    if sign != "==":
                        _search(case, comparison)
    verdict = _verdict(setting, bool(general), bool(proof)).provided(inverses.proviso())
    if comparison.met_unreal and not proof:
        return verdict.provided(_("where the roots and logarithms are real"))
    return verdict


def _verdict(setting: Setting, in_general: bool, proved: bool) -> Verdict:
    if in_general:
        return Verdict("proved", every_d(setting))
    if not proved:
        return tested(setting)
    scope = sizes_in_words(setting, "2, 3")
    if len(setting.dimensions) > 1 or setting.sizes:
        scope = _("{scope}, and tested on larger sizes").format(scope=scope)
    return Verdict("proved", scope)


def every_d(setting: Setting) -> str:
    free = [key[0] for key in setting.sizes if key[0] in setting.axes]
    if not (setting.has_arrays and len(setting.dimensions) > 1):
        return ""
    if not free:
        return _("for every d")
    return _("for every {sizes}").format(sizes=pgettext("symbols", " and ").join(["d", *free]))


def both(scope: str, condition: str) -> str:
    """A verdict's scope, narrowed. Either may be empty."""
    if not (scope and condition):
        return scope or condition
    return _("{scope} {condition}").format(scope=scope, condition=condition)


def sizes_in_words(setting: Setting, sizes: str) -> str:
    words = [f"d = {', '.join(map(str, setting.dimensions))}"] * bool(setting.dimensions)
    words += [f"{key[0]} = {sizes}" for key in setting.sizes if sizes]
    listed = pgettext("symbols", " and ").join(words)
    return _("for {sizes}").format(sizes=listed) if words and not setting.is_plain else ""


def tested(setting: Setting) -> Verdict:
    if not setting.symbols:
        return Verdict("tested", _("numerically"))
    return Verdict("tested", both(_("at random and critical points"), sizes_in_words(setting, "")))


def _test(setting: Setting, cases: list[Case], comparison: Comparison) -> None:
    slow = setting.has(*CALCULUS)
    kinked = setting.has("abs", "min", "max") or comparison.sign != "=="
    few = 1 if slow or len(cases) > 3 else 2

    def look_at(points: list[Point]) -> None:
        comparison.screening(points) if points and points[0].case.forms else comparison.at(points)

    first = cases[0]
    first.write_out()
    usual = ([point] for case in cases for point in case.points(6 if case.forms else few))
    for_each(2, comparison.at, usual)
    for_each(0.6 if setting.is_plain or kinked else 0.1, look_at, first.tour(first.symbols, 4))
    wide = (list(c.points(40 if c.forms else 12 if kinked else few, wide=True)) for c in cases)
    for_each(0.3 if kinked else 0.05, look_at, wide)
    if not setting.is_plain and (kinked or (_may_branch(setting) and not slow)):
        for case in {(c.d, *map(c.bound.get, setting.sizes)): c for c in cases}.values():
            if case.d != 1 or len(setting.dimensions) == 1 or setting.axes:
                _search(case, comparison, _ROUNDS if kinked else 0)
    if not comparison.has_evidence():
        raise Unverifiable(
            _("at nearly every point tried, a line is undefined, infinite or not real")
        )


def _may_branch(setting: Setting) -> bool:
    """Whether an identity might hold for round covariances and fail for thin ones, as √(t²) = t."""
    exponents = [node.parts[1] for node in setting.nodes if node.op == "power"]
    has_roots = any(e.op != "number" or not e.data.is_Integer for e in exponents)
    return has_roots or setting.has("sqrt", "ln", "norm", "eigen", "")


def _search(case: Case, comparison: Comparison, rounds: int = _ROUNDS) -> None:
    for_each(_SECONDS_A_SEARCH, comparison.at, suspects(case, comparison.badness, rounds))


def _pairs(first: Any, second: Any) -> list[tuple[sp.Expr, sp.Expr]]:
    if isinstance(first, Words):
        words = first.terms | second.terms
        return [(first.terms.get(w, sp.S.Zero), second.terms.get(w, sp.S.Zero)) for w in words]
    return [(sp.S(a), sp.S(b)) for a, b in zip(entries_of(first), entries_of(second), strict=True)]


def _prove(world: World, setting: Setting, claim: Callable[..., bool]) -> str | None:
    """ "outright", or "if defined" where something in the lines may yet diverge."""
    pairs = _pairs(*map(world.value, setting.lines))
    prover = prover_for(world, setting.given.conditions)
    if not all(claim(prover, a, b) for a, b in dict.fromkeys(pairs)):
        return None
    sides = sp.Tuple(*(side for pair in pairs for side in pair))
    endless = any(s.has(sp.oo) for s in sides.atoms(sp.Sum, sp.Product))
    unsure = any(not prover.positive(mark.args[0]) for mark in sides.atoms(Converges))
    return "if defined" if endless or unsure or sides.has(sp.Integral, sp.Limit) else "outright"


def _is_quickly_proved(setting: Setting, claim: Callable[..., bool]) -> bool:
    """Most right answers differ only by algebra, which is much cheaper than testing them widely."""
    if not setting.is_plain or setting.has("integral", "expectation", "limit"):
        return False
    world = setting.usual_cases()[0].world
    return attempt(0.15, _prove, world, setting, claim) == "outright"


def _prove_in_general(setting: Setting, claim: Callable[..., bool]) -> str | None:
    if setting.has_arrays and len(setting.dimensions) == 1:
        return None
    setting = _factored(setting, "cholesky", "eigen")
    given = setting.given
    return _prove(General(given.d, given.facts, given.values), setting, claim)


def _prove_written_out(setting: Setting, claim: Callable[..., bool]) -> str | None:
    setting, proofs = _factored(setting, "cholesky", "power"), []
    cases = filter(Inverses(setting).exist, reversed(list(setting.small_cases())))
    for case in cases:  # the hardest first, to give up early
        proofs.append(_prove(case.world, setting, claim))
        if proofs[-1] is None:
            return None
    return min(map(str, proofs))


def _factored(setting: Setting, *ops: str) -> Setting:
    """Put a covariance in terms of its factor (L Lᵀ, U Λ Uᵀ or R²), which then needs no roots."""
    fixed = {variable.key for node in setting.nodes for variable in node.variables}

    def source(node: Any) -> tuple[Any, Any]:
        """The symbol that a node is a power of, and the exponent."""
        if node.op == "power" and node.parts[1].op == "number":
            symbol, exponent = source(node.parts[0])
            return symbol, exponent * node.parts[1].data
        return source(node.parts[0]) if node.op in ("define", "group") else (node, sp.S.One)

    def factor(role: str, symbol: Any) -> Term:
        facts = Facts(role=role, sizes=symbol.data.sizes)
        return Term("symbol", (), "matrix", f"{role} factor of {symbol.label}", facts)

    def raised(op: str, symbol: Any, exponent: Any) -> Term | None:
        if op == "power":
            return factor("covariance", symbol) ** (2 * exponent)
        if op == "eigen":
            U = factor("orthogonal", symbol)
            return U * factor("diagonal", symbol) ** exponent * U.T
        return (factor("triangular", symbol) * factor("triangular", symbol).T) ** exponent

    ways: dict[Any, str] = {}
    for node in setting.nodes:
        symbol, exponent = source(node.parts[0] if node.op in ("cholesky", "eigen") else node)
        plain = symbol.op == "symbol" and symbol.data.role == "covariance" and not symbol.parts
        wanted = exponent.q == 2 if node.op == "power" and exponent.is_Rational else exponent == 1
        if (
            node.op in ops
            and plain
            and wanted
            and symbol.key not in {*fixed, *setting.given.values}
        ):
            ways.setdefault(symbol.key, node.op)

    def rule(node: Term) -> Term | None:
        symbol, exponent = source(node.parts[0] if node.op in ("cholesky", "eigen") else node)
        op = ways.get(symbol.key) if symbol.op == "symbol" else None
        if op and node.op in ("symbol", "power"):
            return raised(op, symbol, exponent)
        if op == node.op and exponent == 1:
            return factor({None: "triangular", 0: "diagonal", 1: "orthogonal"}[node.data], symbol)
        return None

    values = {key: rewritten(term, rule) for key, term in setting.given.values.items()}
    given = replace(setting.given, values=values, conditions=()).declaring(*values.values())
    return Setting([rewritten(line, rule) for line in setting.lines], given) if ways else setting


def verify_proportional(first: Term, second: Term, variables: list[Term], given: Given) -> Verdict:
    """Raise unless second = c · first, for a scalar c ≠ 0 that is free of the variables."""
    first, second = _comparable(first, second)
    if first.kind == "scalar" and not variables:
        raise Unverifiable(_("say which symbol the factor is free of, with unknown=theta"))
    given = given.declaring(first, second, *variables)
    primed = {v: replace(v, label=v.label + "′", data=given.facts[v.key]) for v in variables}
    f, g = (line.at(primed) if primed else line for line in (first, second))
    for line in (first, second):
        with suppress(Counterexample):
            verify(line, as_term(0), given, answer=True)
            raise Unverifiable(_("a line is zero, and zero is a multiple of anything"))
    across = g.T if g.kind != "row" else g
    if first.kind == "matrix":
        sides = first * trace(g.T * g), second * trace(g.T * f)
    elif first.kind == "row":
        sides = first.T * across, second.T * f
    else:
        sides = first * across, second * f.T
    try:
        return verify(*sides, given)
    except Counterexample as fault:
        names = pgettext("symbols", " and ").join(node.label for node in variables)
        finding = _("the ratio of the two lines is no constant scalar")
        if first.kind == "scalar":
            finding = _("the ratio of the two lines changes with {names}").format(names=names)
        raise Counterexample(finding, fault.point) from None
