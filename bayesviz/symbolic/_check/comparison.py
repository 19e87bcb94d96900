"""Compare two lines at a point.

The rule: wherever the line above has a value, the next line must have it too. Symbols are real, so
a line has a value where it is a real number, or is complex only through an i that is written in it.
So √(1/v) says nothing about v < 0, while exp(iμt) is compared everywhere. An isolated pole is
passed over. A point where the line above has no value is evidence of nothing, and nor is an
isolated one where it has, as t = 0 is for √(−t²).

Rounding must not make a true step wrong. So where the lines differ, they are worked out again in
more digits and with noise, and the difference counts only if it comes out the same.

>>> from bayesviz.symbolic import derive, ln, scalar
>>> v = scalar("v")
>>> derive(2 * ln(v), ln(v**2)).verdicts[0].status
'tested'
>>> derive(ln(v**2), 2 * ln(v))  # doctest: +ELLIPSIS
Traceback (most recent call last):
bayesviz.symbolic.errors.StepError: Step 1 is wrong: with v = -..., it is not real, not ...
"""

from collections.abc import Iterable, Sequence
from typing import TypeVar

import mpmath
import numpy as np
import sympy as sp

from ...language import _
from .._evaluate.budget import TooLong, attempt
from .._evaluate.matrices import Value, entries_of
from .._evaluate.precise import Diverges, Number
from .._formula.tree import Unverifiable, walk
from .case import Case
from .domain import Lapse, has_i, is_normal, lapse
from .point import Point, in_floats, short
from .setting import Setting

_Item = TypeVar("_Item")

_TOLERANCE = 1e-30  # the share by which two lines may differ
_INEXACT_TOLERANCE = 1e-12  # with an integral or a rounded float
_FLOAT_ROUNDING = 1e-12  # a share that floats can't tell from 0
_SAME_AGAIN = 1e-3  # the share by which noise may move a number that is not just rounding
_ENOUGH_POINTS = 3  # of agreement, for a step to count as tested
_MOST_NUDGES = 12
_MOST_SCREENED = 6  # points of each sort that get a closer look
_SECONDS_FOR_A_POLE = 0.05
_FLOAT_SLACK = {"==": 1e-4, "<=": 1e-7, ">=": 1e-7}  # a smaller gap in floats may be rounding
_ABOVE, _BELOW = slice(0, 1), slice(1, 2)


class Counterexample(ValueError):
    """Two lines that differ. The message says where."""

    def __init__(self, finding: str, point: Point | None = None) -> None:
        super().__init__(finding if point is None else point.saying(finding))
        self.point = point


def confirmed(value: Number, again: Number) -> bool:
    """Whether a number is not zero: it came out the same with more digits and with noise."""
    return bool(value and mpmath.isfinite(value) and abs(value - again) < _SAME_AGAIN * abs(value))


class Comparison:
    """Tries a setting's two lines at points. `sign` is ==, <= or >=."""

    def __init__(self, setting: Setting, sign: str, answer: bool) -> None:
        self.setting, self.sign = setting, sign
        self.agreed = 0  # at points that are not special
        self.met_unreal = False  # whether the line above was passed over for not being real
        self._answer = answer  # then the expected integral is meant only where it converges
        inexact = setting.has_floats or setting.has("integral", "expectation")
        self._tolerance = _INEXACT_TOLERANCE if inexact else _TOLERANCE
        self._is_complex = has_i(setting.lines[0], setting.given.values)
        self._special: list[Point] = []  # where the lines agree, perhaps only just there
        self._agreeing: set[Case] = set()
        self._holes: dict[Case, Counterexample] = {}

    def at(self, points: Iterable[Point]) -> None:
        for point in points:
            if self._try(point):
                self._agreeing.add(point.case)
                if point.is_random:
                    self.agreed += 1
                else:
                    self._special.append(point)
            # A line with no value anywhere at one size, such as N = 1, has a mere pole there.
            if point.case in self._holes and point.case in self._agreeing:
                raise self._holes[point.case]

    def screening(self, points: list[Point]) -> None:
        """Sample the points where floats show a fault, or can't tell; and others, if need be."""
        with np.errstate(all="ignore"):
            above, below = in_floats(points)
            gap = self._excess(above, below) / (abs(above) + abs(below))
        worst = [k for k in np.argsort(-gap) if gap[k] > _FLOAT_ROUNDING]
        lost = np.isfinite(above) & ~np.isfinite(below)
        groups: list[Sequence[int] | np.ndarray] = [
            worst,
            np.flatnonzero(lost),
            np.flatnonzero(np.isnan(gap) & ~lost),
        ]
        if self.agreed < _ENOUGH_POINTS:
            groups.append(np.flatnonzero(gap <= _FLOAT_ROUNDING))
        self.at(points[k] for group in groups for k in _spread(group))

    def badness(self, above: np.ndarray, below: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For `search`: above 0 where floats show a fault."""
        sizes = (abs(above) + abs(below)).max(axis=1)
        excess = self._excess(above, below).max(axis=1)
        bad = excess / (sizes + np.finfo(float).tiny) - _FLOAT_SLACK[self.sign]
        lost = np.isfinite(above).all(axis=1) & np.isnan(below).any(axis=1)
        return np.where(lost, np.finfo(float).tiny, bad), excess

    def has_evidence(self) -> bool:
        """Whether the lines have agreed at enough points that are not isolated."""
        for point in _spread(self._special, _MOST_NUDGES):
            if self.agreed >= _ENOUGH_POINTS:
                break
            nudged = point.nudged(integers=False)
            if nudged.is_admitted() and self._try(nudged):
                self.agreed += 1
        return self.agreed >= _ENOUGH_POINTS

    def _excess(self, above: Value, below: Value) -> Value:
        if self.sign == "==":
            return abs(above - below)
        return above - below if self.sign == "<=" else below - above

    def _is_real(self, value: Value) -> bool:
        """So strictly that what is overlooked could not tell two lines apart."""
        slack = self._tolerance / 4
        return all(not x.imag or abs(x.imag) < slack * abs(x.real) for x in entries_of(value))

    def _try(self, point: Point) -> bool:
        """Whether the lines agree here. Raises if they surely don't."""
        try:
            try:
                above, below = point.evaluate()
            except (ZeroDivisionError, Diverges) as fault:
                if isinstance(fault, Diverges) and not self._answer:
                    raise Unverifiable(point.saying(fault)) from None
                self._look_for_hole(point)
                return False
            return self._agrees(point, above, below)
        except TooLong:
            raise
        except (ArithmeticError, Diverges):  # too large, or on the very edge of a pole
            return False

    def _has_value(self, above: Value) -> bool:
        return self._is_complex or self._is_real(above)

    def _is_excused(self, point: Point, both_real: bool) -> bool:
        """Whether the lines differ only at a point where the line above is not meant.

        It may be real there by accident, as √t √u is for t, u < 0. That counts against the
        next line only if it is real there too, and differs, as √(tu) does.
        """
        line = self.setting.lines[0]
        if both_real and not any(map(is_normal, walk(line))):
            return False
        found = lapse(line, point)
        excused = found is Lapse.VARIANCE or (found is Lapse.ROOT and not both_real)
        self.met_unreal = self.met_unreal or excused
        return excused

    def _look_for_hole(self, point: Point) -> None:
        """Note it if the line above has values round here, and the next line has none."""
        case = point.case
        if case in self._holes:
            return
        for where in (point, point.nudged(integers=True)):
            (above,) = where.evaluate(which=_ABOVE)
            if not (_is_finite(above) and self._has_value(above) and where.is_admitted()):
                return
            if not _lacks_value(where):
                return
        (above,), (again,) = (point.evaluate(noisy, _ABOVE) for noisy in (False, True))
        pairs = zip(entries_of(above), entries_of(again), strict=True)
        is_sure = all(a == b or confirmed(a, b) for a, b in pairs)
        if is_sure and not self._is_excused(point, both_real=False):
            finding = _("it has no value, and should be {expected}").format(expected=short(above))
            self._holes[case] = Counterexample(finding, point)

    def _agrees(self, point: Point, above: Value, below: Value) -> bool:
        if not self._has_value(above):
            self.met_unreal = self.met_unreal or _is_finite(above)
            return False
        pairs = list(zip(entries_of(above), entries_of(below), strict=True))
        if not (_is_finite(above) and _is_finite(below)):
            return self._agrees_at_infinity(point, above, below)
        if self.sign != "==" and not self._is_real(above):
            if self._is_excused(point, both_real=False):
                return False
            raise Unverifiable(point.saying(_("the line above is not a real number")))
        ordered = self.sign != "==" and self._is_real(below)
        apart = [
            k
            for k, (a, b) in enumerate(pairs)
            if abs(a - b) > self._tolerance * (abs(a) + abs(b))
            and not (ordered and self._excess(a.real, b.real) < 0)
        ]
        if not apart:
            return True
        if self.setting.has_floats and all(_is_vast(x) for k in apart for x in pairs[k]):
            return False
        again = list(zip(*map(entries_of, point.evaluate(noisy=True)), strict=True))
        for k in apart:
            if confirmed(pairs[k][0] - pairs[k][1], again[k][0] - again[k][1]):
                if self._is_excused(point, self._is_real(above) and self._is_real(below)):
                    return False
                raise Counterexample(self._finding(above, below, ordered), point)
        for k in apart:  # only rounding parts them, but has it left any digits?
            sure = [abs(x) for x, y in zip(pairs[k], again[k], strict=True) if confirmed(x, y)]
            if abs(pairs[k][0] - pairs[k][1]) > 1e-9 * max(sure, default=1):
                return False
        return True

    def _agrees_at_infinity(self, point: Point, above: Value, below: Value) -> bool:
        """A limit may be infinite. Anything else that is has no value."""
        entries = entries_of(above, below)
        if not self.setting.has("limit") or len(entries) > 2 or any(map(mpmath.isnan, entries)):
            self._look_for_hole(point)
            return False
        if above != below:
            raise Counterexample(_unequal(short(above), short(below)), point)
        return True

    def _finding(self, above: Value, below: Value, ordered: bool) -> str:
        imaginary = any(has_i(line, self.setting.given.values) for line in self.setting.lines)
        digits = 6 if short(above, 6, imaginary) != short(below, 6, imaginary) else 30
        a, b = short(above, digits, imaginary), short(below, digits, imaginary)
        if not ordered:
            return _unequal(a, b)
        a, b = (a, b) if self.sign == "<=" else (b, a)
        return _("{a} ≤ {b} is false").format(a=a, b=b)


def _is_finite(value: Value) -> bool:
    return all(map(mpmath.isfinite, entries_of(value)))


def _lacks_value(point: Point) -> bool:
    """Whether the second line is undefined here, and not through rounding as ln(1 − Φ(50)) is."""

    def is_undefined(noisy: bool) -> bool:
        try:
            return not _is_finite(*point.evaluate(noisy, _BELOW))
        except (ZeroDivisionError, Diverges):
            return True

    def is_exactly_undefined(form: Value) -> bool:
        return any(entry.xreplace(point).has(sp.zoo, sp.nan) for entry in entries_of(form))

    if not is_undefined(noisy=False):
        return False
    if is_undefined(noisy=True):
        return True
    forms = point.case.forms
    if forms is None or not is_tame(forms[1]):
        return False
    return bool(attempt(_SECONDS_FOR_A_POLE, is_exactly_undefined, forms[1]))


def is_tame(*forms: Value) -> bool:
    """Whether they are quick in exact numbers, as a factorial or a symbol's power may not be."""
    powers = sp.Tuple(*entries_of(*forms)).atoms(sp.Pow, sp.gamma, sp.factorial)
    return all(power.is_Pow and power.exp.is_number for power in powers)


def _is_vast(number: Number) -> bool:
    """Whether its exponent is so long that a float base, such as math.e, leaves it no digits."""
    return bool(number) and abs(mpmath.mag(number)) > 1e12


def _unequal(expected: str, found: str) -> str:
    return _("it is {found}, not {expected}").format(found=found, expected=expected)


def _spread(items: Sequence[_Item] | np.ndarray, most: int = _MOST_SCREENED) -> list[_Item]:
    """No more than that many, evenly spaced."""
    return list(items[:: len(items) // most + 1])
