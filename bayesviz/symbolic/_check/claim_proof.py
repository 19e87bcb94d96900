"""Prove that one formula equals or bounds another.

Both lines are worked out in one world, which leaves pairs of scalars for the `Prover`. In general,
the pairs are the coefficients of each word of matrices. Written out, they are the entries. So a
proof in general holds for every d, but can't reach an entry or a gradient, as the other can.

>>> from bayesviz.symbolic import diff, vector
>>> from bayesviz.symbolic._check.given import Given
>>> x, w = vector("x w")
>>> prove_in_general(Setting([x.T * w, w.T * x], Given()), "==").name
'OUTRIGHT'
>>> prove_written_out(Setting([diff(w.T * x, x), w], Given()), "==").name
'OUTRIGHT'
"""

from collections.abc import Callable
from enum import IntEnum

import sympy as sp

from .._evaluate.matrices import Value, entries_of
from .._evaluate.precise import Converges
from .._evaluate.world import World
from .factors import in_factors
from .inverses import Inverses
from .letters import General, WordSum
from .prover import Prover, prover_for
from .setting import Setting
from .sizes import small_cases

_CLAIMS: dict[str, Callable[[Prover, sp.Expr, sp.Expr], bool]] = {
    "==": Prover.equal,
    "<=": Prover.at_most,
    ">=": lambda prover, a, b: prover.at_most(b, a),
}


class Proof(IntEnum):
    """How much was proved. The greater is the stronger."""

    IF_DEFINED = 1  # something in the lines may yet diverge
    OUTRIGHT = 2


def prove_in_general(setting: Setting, sign: str) -> Proof | None:
    if setting.has_arrays and len(setting.dimensions) == 1:
        return None
    setting = in_factors(setting, "cholesky", "eigen")
    given = setting.given
    return prove(General(given.d, given.facts, given.values), setting, sign)


def prove_written_out(setting: Setting, sign: str) -> Proof | None:
    setting, proofs = in_factors(setting, "cholesky", "power"), []
    cases = filter(Inverses(setting).exist, reversed(list(small_cases(setting))))
    for case in cases:  # the hardest first, to give up early
        if (proof := prove(case.world, setting, sign)) is None:
            return None
        proofs.append(proof)
    return min(proofs, default=None)


def prove(world: World, setting: Setting, sign: str) -> Proof | None:
    pairs = _pairs(*map(world.value, setting.lines))
    prover = prover_for(world, setting.given.conditions)
    if not all(_CLAIMS[sign](prover, a, b) for a, b in dict.fromkeys(pairs)):
        return None
    sides = sp.Tuple(*(side for pair in pairs for side in pair))
    endless = any(s.has(sp.oo) for s in sides.atoms(sp.Sum, sp.Product))
    unsure = any(not prover.positive(mark.args[0]) for mark in sides.atoms(Converges))
    if endless or unsure or sides.has(sp.Integral, sp.Limit):
        return Proof.IF_DEFINED
    return Proof.OUTRIGHT


def _pairs(first: Value, second: Value) -> list[tuple[sp.Expr, sp.Expr]]:
    if isinstance(first, WordSum):
        words = first.terms | second.terms
        return [(first.terms.get(w, sp.S.Zero), second.terms.get(w, sp.S.Zero)) for w in words]
    return [(sp.S(a), sp.S(b)) for a, b in zip(entries_of(first), entries_of(second), strict=True)]
