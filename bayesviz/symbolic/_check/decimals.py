"""Find the constants that an answer's decimals stand for, as 2.718 does for e.

The decimals are fitted to the expected formula, each within its rounding. A fit shows nothing by
itself: the formula that comes of it must then pass the usual comparison.
"""

import math

import numpy as np
import sympy as sp

from .._evaluate.matrices import entries_of
from .._evaluate.rough import roughly
from .._formula.algebra import rewritten
from .._formula.tree import Facts, Node, walk
from ..term import Term, as_term
from .case import Case
from .given import Given
from .point import random_points
from .setting import Setting
from .sizes import usual_cases

_MOST_TYPED_FIGURES = 9
_SPARE_POINTS = 7  # beyond one for each decimal
_MOST_GAP = 0.02  # at a typical point; more means that the decimals cancel, and could fit anything
_FITTED = 1e-8  # the largest relative error that floats could explain


def _is_decimal(node: Node) -> bool:
    """A term keeps a decimal's text as its label, unless it is a simple fraction such as 1.1."""
    if node.op != "number":
        return False
    return bool(node.label) or (node.data.is_Rational and node.data.q in (4, 5, 10))


def _slack(decimal: float, tolerance: float) -> float:
    """How far off it may be. Python forgets a last 0, so 2.7 is read as 2.70."""
    # sympy may have folded what was typed into its reciprocal or its root, which are long.
    is_folded = len(_digits(decimal)) > _MOST_TYPED_FIGURES
    for power in (-1, 2, -2) if is_folded else (1,):
        if len(digits := _digits(decimal**power)) < 3:
            return abs(decimal / power) * 0.5 / int(digits.ljust(3, "0"))
    return tolerance * abs(decimal)


def _digits(number: float) -> str:
    """The significant figures, short of those that a float may have spoilt."""
    return f"{abs(number):.11e}".partition("e")[0].replace(".", "").rstrip("0")


def _float(value: float) -> Term:
    return Term("number", label=repr(value), data=sp.Float(value))


def _constant(value: float) -> Term:
    """e and π exactly, since a formula that holds no float can often be proved, which is quick."""
    exact = [c for c in (sp.E, sp.pi, 2 * sp.pi) if math.isclose(c, value, rel_tol=1e-12)]
    return as_term(exact[0]) if exact else _float(value)


def with_floats(term: Term) -> Term:
    """The formula with decimals that stay decimals in sympy, and don't become fractions."""
    return rewritten(term, lambda node: _float(float(node.data)) if _is_decimal(node) else None)


def unrounded(got: Term, want: Term, given: Given, tolerance: float) -> Term | None:
    """`got` with the constants that bring it nearest to `want`, or None if it is not near."""
    decimals = sorted({float(node.data) for node in walk(got) if _is_decimal(node)})
    if not decimals or got.kind != want.kind:
        return None

    def with_terms(terms: list[Term]) -> Term:
        new = dict(zip(decimals, terms, strict=True))
        return rewritten(got, lambda node: new[float(node.data)] if _is_decimal(node) else None)

    unknowns = [Term("symbol", label=f"decimal {value}", data=Facts()) for value in decimals]
    cases = usual_cases(Setting([want, with_terms(unknowns)], given))
    if not all(case.write_out() for case in cases):
        return None
    samples = [_Sample(case, unknowns) for case in cases]
    slack = np.array([_slack(value, tolerance) for value in decimals])

    def gaps(shifts: np.ndarray) -> np.ndarray:
        return np.concatenate([sample.gaps(decimals + shifts * slack) for sample in samples])

    as_typed = np.zeros(len(decimals))
    usable = np.isfinite(first := gaps(as_typed))
    if not usable.any() or np.median(abs(first[usable])) > _MOST_GAP:
        return None
    from scipy.optimize import least_squares  # slow to load, and the web book lacks it

    fit = least_squares(
        lambda shifts: gaps(shifts)[usable],
        as_typed,
        bounds=(-1, 1),
        method="dogbox",
        xtol=1e-13,
        gtol=None,
        max_nfev=30,
    )
    if np.median(abs(fit.fun)) > _FITTED:
        return None
    return with_terms([_constant(float(value)) for value in decimals + fit.x * slack])


class _Sample:
    """The expected formula and the answer, at points that meet what is given."""

    def __init__(self, case: Case, unknowns: list[Term]) -> None:
        points = list(random_points(case, len(unknowns) + _SPARE_POINTS))
        self._count = len(points)
        self._values = {s: np.array([float(point[s]) for point in points]) for s in case.symbols}
        self._unknowns = [case.world.value(unknown) for unknown in unknowns]
        want, self._got = map(entries_of, (case.forms or [])[:2])
        self._want = self._at_points(want, self._values)

    def gaps(self, constants: np.ndarray) -> np.ndarray:
        """The relative errors, which are not finite where the expected value is 0 or undefined."""
        values = self._values | dict(zip(self._unknowns, constants, strict=True))
        with np.errstate(all="ignore"):
            return self._at_points(self._got, values) / self._want - 1

    def _at_points(self, entries: list[sp.Expr], values: dict[sp.Symbol, np.ndarray]) -> np.ndarray:
        return np.concatenate([np.resize(roughly(e, values), self._count) for e in entries])
