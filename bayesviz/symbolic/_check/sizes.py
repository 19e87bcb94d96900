"""The sizes at which a step is tried.

A step must hold for every d and N, and we can try only a few. The usual cases have small sizes that
all differ, so that no slip hides behind N = d. The extreme cases look for one that shows only at 1,
or past some constant. The small cases are those that a proof writes out.

>>> from bayesviz.symbolic import I, minimum, trace
>>> from bayesviz.symbolic._check.given import Given
>>> setting = Setting([minimum(trace(I), 20), trace(I)], Given())
>>> [case.d for case in usual_cases(setting)], [case.d for case in extreme_cases(setting)]
([1, 2, 3], [8, 21])
"""

import random
from collections.abc import Iterator
from itertools import islice, permutations, product

import sympy as sp

from .._evaluate.world import World
from .._formula.tree import Key
from .case import Case, Counts
from .setting import Setting

SMALL_SIZES = (2, 3)
_LARGE = 8  # a size that every step meets, if it can be worked out there in time
_LARGE_FOR_CALCULUS = 4
_MOST_CONSTANT = 2000  # that a size is taken past
_MOST_D = 200
_MOST_ORDERS = 24  # of d and the other sizes: every order of four
_TRIALS_OF_INDICES = 4
_TRIALS_OF_SIZES = 3  # where there is no d to vary


def usual_cases(setting: Setting) -> list[Case]:
    if setting.is_plain:
        return [Case(setting, setting.given.d, {}, 0)]
    trials = 1
    if setting.indices:
        trials = _TRIALS_OF_INDICES
    elif setting.sizes and not setting.dimensions:
        trials = _TRIALS_OF_SIZES
    reordered = list(_reordered_cases(setting))  # which stand for the largest d
    dimensions = setting.dimensions[:2] if reordered else setting.dimensions
    return [_case(setting, d, n) for d in dimensions or [None] for n in range(trials)] + reordered


def extreme_cases(setting: Setting) -> Iterator[Case]:
    """The least sizes, large ones, and those just past each constant in the formulas."""
    if setting.is_plain:
        return
    past = sorted({int(c) + 1 for c in setting.constants if SMALL_SIZES[-1] <= c <= _MOST_CONSTANT})
    past = sorted({*past[:2], *past[-2:], _LARGE})
    first = setting.dimensions[0] if setting.dimensions else None
    if setting.sizes:
        yield from (_case(setting, first, size, size) for size in [1, *past])
    if len(setting.dimensions) > 1:
        slow = setting.has("integral", "expectation", "derivative")
        sizes = [_LARGE_FOR_CALCULUS if d == _LARGE and slow else d for d in past if d <= _MOST_D]
        yield from (_case(setting, d, 0) for d in sizes if d > setting.dimensions[-1])


def small_cases(setting: Setting) -> Iterator[Case]:
    """Each d and each size up to 3, with every value of the free indices."""
    for d, *sizes in product(setting.dimensions or [None], *[SMALL_SIZES] * len(setting.sizes)):
        bound: Counts = dict(zip(setting.sizes, map(sp.Integer, sizes), strict=True))
        ranges = [range(1, _last(setting, key, d, bound) + 1) for key in setting.indices]
        for places in product(*ranges):
            indices = dict(zip(setting.indices, map(sp.Integer, places), strict=True))
            yield Case(setting, d, bound | indices, 0)


def _case(setting: Setting, d: int | None, trial: int, least: int = 2) -> Case:
    """Sizes that differ from each other and exceed d, so that a sample has a covariance.

    But with a `least` of 1, each is as small as it can be.
    """
    rng, bound = random.Random(f"{d} {trial}"), Counts()
    extras = rng.sample(range(len(setting.sizes) + 2), len(setting.sizes))
    for key, extra in zip(setting.sizes, extras, strict=True):
        low, high = setting.given.facts[key].ends
        size = max(least, (d or 0) + 1) + extra if least > 1 else 1
        size = max(size, setting.last_place)
        bound[key] = sp.Integer(min(size if size > low else low + size - 1, high - 1))
    return _with_indices(setting, d, bound, trial, rng)


def _reordered_cases(setting: Setting) -> Iterator[Case]:
    """A matrix may be wide as well as tall: d and the other sizes, in each order."""
    axes = [key for key in setting.sizes if key[0] in setting.axes]
    orders = permutations(range(len(axes) + 1)) if axes else ()
    facts = setting.given.facts
    for trial, (rank_of_d, *ranks) in enumerate(islice(orders, _MOST_ORDERS), 1):
        d = setting.dimensions[-1]
        if len(setting.dimensions) > 1:
            d = max(d, rank_of_d + 1 + setting.last_place)
        sizes = {k: sp.Integer(d + r - rank_of_d) for k, r in zip(axes, ranks, strict=True)}
        if all(n >= setting.last_place and facts[k].admits(n) for k, n in sizes.items()):
            bound = _case(setting, d, trial).bound | sizes
            yield _with_indices(setting, d, bound, trial, random.Random(trial))


def _with_indices(
    setting: Setting, d: int | None, bound: Counts, trial: int, rng: random.Random
) -> Case:
    for key in setting.indices:
        bound[key] = sp.Integer(rng.randint(1, _last(setting, key, d, bound)))
    return Case(setting, d, bound, trial)


def _last(setting: Setting, index: Key, d: int | None, bound: Counts) -> int:
    given = setting.given
    upto = given.facts[index].upto
    assert upto is not None  # which is what makes it an index
    return int(World(d, given.facts, given.values, bound).value(upto))
