"""Say what kind of mistake a wrong answer looks like, without giving the right one."""

from collections.abc import Callable
from typing import Any

import numpy as np
import sympy as sp

from ...language import N_, _, pgettext
from ...phrases import spelling
from ..compare import (
    THREE_FIGURES,
    NotRealError,
    amount,
    as_numbers,
    same_formula,
    same_numbers,
    same_rounded_formula,
)
from .values import plain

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


def not_real() -> str:
    """What to say of a number with an imaginary part."""
    words = _("This is not the kind of value that the question asks for ({error}).")
    return words.format(error=_("not real"))


def number_mistake(answer: Any, expected: Any, tolerance: float) -> str:
    """How wrong numbers relate to the right ones, if they do.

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
    if same_numbers(found, right, 4 * max(tolerance, THREE_FIGURES)):
        return _(
            "It is close, but not close enough. Did you round too early, or drop a small term?"
        )
    with np.errstate(all="ignore"):
        for slip, words in _NUMBER_SLIPS:
            if same_numbers(found, slip(right), tolerance):
                return _(words)
    agreeing = np.isclose(found, right, tolerance, 0).sum()
    words = _("It is right in {count} of its {size} entries.")
    return words.format(count=agreeing, size=right.size) if agreeing else ""


def formula_mistake(answer: Any, expected: Any, given: tuple[Any, ...]) -> str:
    """How a wrong formula relates to the right one, if it does.

    >>> from sympy.abc import x, y
    >>> formula_mistake(x * y, x, ())
    'It should not depend on y.'
    """
    found, right = plain(answer, {}), sp.sympify(plain(expected, {}))
    if isinstance(found, bool) or not isinstance(found, sp.Expr | int | float):
        return _("The question asks for one formula in its symbols, and this isn't one.")
    used, needed = (
        {spelling(symbol): symbol for symbol in sp.sympify(formula).free_symbols}
        for formula in (found, right)
    )
    if extra := sorted(str(used[name]) for name in used.keys() - needed.keys()):
        symbols = pgettext("homework", " or ").join(extra)
        return _("It should not depend on {symbols}.").format(symbols=symbols)
    for slip, words in _ANY_SLIPS:
        if same_rounded_formula(found, slip(right), given):
            return _(words)
    # The expected formula may hold a symbol that cancels.
    lacking = [needed[name] for name in needed.keys() - used.keys()]
    missing = sorted(str(s) for s in lacking if not same_formula(right.subs(s, 2 * s), right))
    symbols = pgettext("homework", " and ").join(missing)
    return _("It should depend on {symbols}.").format(symbols=symbols) if missing else ""
