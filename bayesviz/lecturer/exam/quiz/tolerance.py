"""The numbers that `Numbers` accepts, as the bands that a platform can mark."""

from dataclasses import dataclass
from decimal import ROUND_UP, Decimal
from typing import Any

import numpy as np

from ....course.compare import THREE_FIGURES, as_numbers
from ....course.exercises import Numbers

_NOISE = 1e-9  # beside the largest entry, as in `compare.same_numbers`
_FINER = 3  # a band is written to this many digits beyond its margin's first


@dataclass(frozen=True)
class Band:
    """The numbers within `margin` of `value`."""

    value: Decimal
    margin: Decimal

    @classmethod
    def around(cls, value: float, margin: float) -> "Band":
        """In few digits, since students are shown it. Rounding only ever widens it.

        >>> Band.around(2 / 3, 0.0005)
        Band(value=Decimal('0.6666667'), margin=Decimal('0.0005001'))
        """
        centre, reach = Decimal(f"{value:.15g}"), Decimal(f"{margin:.12g}")
        if not reach:
            return cls(centre, reach)
        unit = Decimal(1).scaleb(max(reach.adjusted() - _FINER, centre.adjusted() - 14))
        rounded = centre.quantize(unit)
        return cls(rounded, (reach + abs(rounded - centre)).quantize(unit, ROUND_UP))

    def holds(self, number: Decimal) -> bool:
        return abs(number - self.value) <= self.margin


def entries(answer: Any) -> np.ndarray:
    """An answer's numbers, with no rounding noise where a 0 is meant."""
    numbers = as_numbers(answer() if callable(answer) else answer).squeeze()
    sizes = np.abs(numbers)
    return np.where(sizes <= _NOISE * sizes[np.isfinite(sizes)].max(initial=0), 0.0, numbers)


def bands(exercise: Numbers, answer: Any) -> tuple[Band, ...]:
    """One for each entry of the expected answer, or of a known mistake, row by row.

    >>> exercise = Numbers([12.34, 0])
    >>> [(plain(band.value), plain(band.margin)) for band in bands(exercise, exercise.expected)]
    [('12.34', '0.05'), ('0', '0')]
    """
    is_expected = answer is exercise.expected
    answer = answer() if callable(answer) else answer
    values = entries(answer).ravel()
    sizes = np.abs(values)
    if exercise.tolerance is not None:
        margins = exercise.tolerance * sizes
    elif isinstance(answer, int):
        margins = 0 * sizes
    elif is_expected:
        margins = np.array([_half_of_third_figure(size) for size in sizes])
    else:  # a mistake is recognised more loosely than the answer is accepted
        margins = THREE_FIGURES * sizes
    return tuple(map(Band.around, values, np.maximum(margins, exercise.within or 0)))


def _half_of_third_figure(size: float) -> float:
    return 10 ** (np.floor(np.log10(size)) - 2) / 2 if size else 0


def plain(number: Decimal | float) -> str:
    """With no exponent and no needless zeros, which every importer reads.

    >>> plain(Decimal("1.50E+3")), plain(1e-7), plain(-0.0)
    ('1500', '0.0000001', '0')
    """
    return f"{Decimal(str(number)).normalize() + 0:f}"
