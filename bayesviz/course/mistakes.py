"""Say what kind of mistake a wrong answer looks like, without giving the right one.

Exercises and homework both use this.
"""

import time
from collections.abc import Callable
from typing import Any

import numpy as np

from ..language import N_, _, pgettext
from .compare import THREE_FIGURES, NotRealError, amount, as_numbers, same_formula, same_numbers

GUESSING_SECONDS = 2  # of CPU time, after which no further guess at a formula's mistake starts
_NEAR_MISS = 4  # times the tolerance, within which a number is called close

# What a slip does to the right answer, and what to say about it.
_Slips = list[tuple[Callable[[Any], Any], str]]
_ANY_SLIPS: _Slips = [
    (lambda right: -right, N_("The sign is wrong.")),
    (lambda right: 2 * right, N_("It is twice too large. Is a ½ missing?")),
    (lambda right: right / 2, N_("It is half of what it should be.")),
    (lambda right: 1 / right, N_("It is upside down: this is the reciprocal.")),
    (lambda right: right**2, N_("This is the square of what was asked for. Take the square root.")),
]
_NUMBER_SLIPS: _Slips = [
    (lambda right: right.T, N_("Its rows and columns are swapped.")),
    (np.flip, N_("The values are right, but in the wrong order.")),
    *_ANY_SLIPS,
    (np.sqrt, N_("This is the square root of what was asked for.")),
    (lambda right: 100 * right, N_("That looks like a percentage. Give a share of 1.")),
    (lambda right: 1 - right, N_("This is one minus the answer. Did you take the other side?")),
    (np.radians, N_("That looks like radians. Give degrees.")),
    (lambda right: right / np.log(2), N_("That looks like bits. Use natural logarithms.")),
]


def wrong_kind(why: str) -> str:
    return _("This is not the kind of value that the question asks for ({error}).").format(
        error=why
    )


def unusable() -> str:
    """What to say of a value that a hidden test could not handle. Its error could show the test."""
    return _("This is not the kind of value that was asked for, or is far from it.")


def not_real() -> str:
    """What to say of a number with an imaginary part."""
    return wrong_kind(_("not real"))


def not_a_formula() -> str:
    """What to say of an answer that fails `is_formula_like`."""
    return _("The question asks for one formula in its symbols, and this isn't one.")


def number_mistake(answer: Any, expected: Any, tolerance: float, **loose: bool) -> str:
    """How wrong numbers relate to the right ones, if they do. `loose` is as in `same_numbers`.

    >>> number_mistake([-1, 2], [1, -2], 0.005)
    'The sign is wrong.'
    """
    right = as_numbers(expected).squeeze()
    try:
        found = as_numbers(answer).squeeze()
    except NotRealError:
        return not_real()
    except (TypeError, ValueError, ArithmeticError):
        return _("The question asks for {amount}, and this isn't numeric.").format(
            amount=amount(right)
        )
    if found.shape != right.shape:
        words = _("The question asks for {amount}, and this is {found}.")
        return words.format(amount=amount(right), found=amount(found))
    if not np.isfinite(found).all():
        return _("It is not finite. Look for a division by 0, or the logarithm of 0.")
    are_counts = not (found % 1).any() and not (right % 1).any()  # which nobody has rounded
    near = _NEAR_MISS * max(tolerance, THREE_FIGURES)
    if not are_counts and same_numbers(found, right, near, **loose):
        return _(
            "It is close, but not close enough. Did you round too early, or drop a small term?"
        )
    with np.errstate(all="ignore"):
        for slip, words in _NUMBER_SLIPS:
            if same_numbers(found, slip(right), tolerance, **loose):
                return _(words)
    if any(loose.values()):  # then no entry has a place or a size of its own
        return ""
    agreeing = np.isclose(found, right, tolerance, 0).sum()
    words = _("It is right in {count} of its {size} entries.")
    return words.format(count=agreeing, size=right.size) if agreeing else ""


def is_formula_like(answer: Any, expected: Any) -> bool:
    """Whether the answer is a formula at all, and a scalar where one is expected.

    >>> from sympy import Matrix
    >>> is_formula_like(2, 1), is_formula_like(Matrix([1, 2]), 1), is_formula_like(None, 1)
    (True, False, False)
    """
    from ..symbolic.answers import as_term  # sympy is slow to load

    try:
        found = as_term(answer)
    except ValueError:
        return False
    return found.kind == "scalar" or as_term(expected).kind != "scalar"


def formula_mistake(
    answer: Any, expected: Any, given: Any, same: Callable[..., bool] = same_formula
) -> str:
    """How a wrong formula relates to the right one, if it does. `same` compares two formulas.

    >>> from sympy.abc import x, y
    >>> formula_mistake(x * y, x, ())
    'It should not depend on y.'
    """
    from ..symbolic.answers import as_term, free_symbols, substituted  # sympy is slow to load

    if not is_formula_like(answer, expected):
        return ""
    found, right = as_term(answer), as_term(expected)
    deadline = time.process_time() + GUESSING_SECONDS
    if right.kind != "scalar":
        is_negated = found.kind == right.kind != "relation" and same(found, -right, given)
        return _("The sign is wrong.") if is_negated else ""

    def only_in(formula: Any, other: Any) -> list[str]:
        """The symbols that the other lacks, but for any that cancel."""
        theirs = free_symbols(other)
        return sorted(
            str(symbol).removesuffix("_")
            for name, symbol in free_symbols(formula).items()
            if name not in theirs
            and time.process_time() < deadline
            and not same_formula(substituted(formula, {symbol: symbol / 2}), formula)
        )

    if extra := only_in(found, right):
        symbols = pgettext("homework", " or ").join(extra)
        return _("It should not depend on {symbols}.").format(symbols=symbols)
    for slip, words in _ANY_SLIPS:
        if time.process_time() < deadline and same(found, slip(right), given):
            return _(words)
    symbols = pgettext("homework", " and ").join(only_in(right, found))
    return _("It should depend on {symbols}.").format(symbols=symbols) if symbols else ""
