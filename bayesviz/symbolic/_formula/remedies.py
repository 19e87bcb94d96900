"""A formula that can't be written gets one line in a notebook: the cause and the remedy."""

import re
import sys
import textwrap
import traceback
from collections.abc import Iterator
from types import FrameType, TracebackType
from typing import Any

import numpy as np
import sympy as sp

from ...language import N_, _
from ..errors import FormulaError
from .plain_text import without_latex
from .stand_ins import Sealed, Whole
from .tree import Node

_MOST_LETTERS = 80  # of sympy's own message
_NOT_A_NUMBER = N_(
    "A formula is not a number. Use sp.exp, sp.log and sp.sqrt in place of math's or numpy's, "
    "or put numbers in with .subs."
)
_SYMPY_TYPES = "(Symbol|Add|Mul|Pow|exp|log|Abs|Rational|Half|Integer|Float|Pi|Sealed)"
# What Python and numpy say of a sympy expression, where no code of ours runs that could say more.
_REMEDIES = {
    r"Cannot convert expression to float": _NOT_A_NUMBER,
    rf"loop of ufunc does not support argument \d+ of type {_SYMPY_TYPES} ": _NOT_A_NUMBER,
    rf"'{_SYMPY_TYPES}' object is not subscriptable": N_(
        "This formula is a scalar already. Leave out the [0]."
    ),
    r"object of type 'Term' has no len": N_("The size of a vector or matrix is the symbol d."),
}


def unsupported(function: str) -> str:
    return _(
        "{function} can't take this formula. Use + - * / ** and the functions of "
        "bayesviz.symbolic, or write out its entries with .explicit(d=2)."
    ).format(function=function)


def remedy(error: BaseException) -> str | None:
    """One line for an error that comes of misusing a formula, or None for any other error."""
    frames = [frame for frame, line in traceback.walk_tb(error.__traceback__)]
    is_ours = frames and _module(frames[-1]).startswith("bayesviz.symbolic")
    if isinstance(error, FormulaError) or (is_ours and isinstance(error, ValueError)):
        return without_latex(str(error))
    for pattern, words in _REMEDIES.items():
        if re.match(pattern, str(error)):
            return _(words)
    if any(isinstance(value, Node) for value in _held(frames, "scipy")):
        return _("scipy takes numbers, not formulas. Put float(...) round a constant like sqrt(2).")
    held = list(_held(frames, "sympy"))
    if any(isinstance(value, Node | Whole | Sealed) for value in held):
        cause = textwrap.shorten(without_latex(str(error)), _MOST_LETTERS, placeholder="…")
        return f"{unsupported('sympy')} ({cause})"
    if any(isinstance(value, np.ndarray | sp.NDimArray) for value in held):
        return _(
            "sympy can't take this array. "
            "On arrays, use numpy's np.exp, np.log, np.sqrt, np.linalg.inv and np.linalg.det."
        )
    return None


def _module(frame: FrameType) -> str:
    return frame.f_globals.get("__name__", "")


def _held(frames: list[FrameType], library: str) -> Iterator[object]:
    """The variables of a library's calls, and the entries of their tuples and object arrays."""
    for frame in frames:
        if _module(frame).startswith(f"{library}."):
            for value in frame.f_locals.values():
                yield value
                if isinstance(value, tuple):
                    yield from value
                elif isinstance(value, np.ndarray) and value.dtype == object:
                    yield from value.flat


def _show(
    shell: Any, kind: type, error: Any, stack: TracebackType, tb_offset: int | None = None
) -> None:
    if not hasattr(error, "_render_traceback_") and (line := remedy(error)):
        error._render_traceback_ = FormulaError(line)._render_traceback_
    shell.showtraceback((kind, error, stack), running_compiled_code=True)


def shorten_tracebacks() -> None:
    """In IPython, show `remedy` for the errors that sympy and numpy raise over a formula.

    Any other error is shown as usual, and a handler that the user has set stays in place.
    """
    ipython = sys.modules.get("IPython")
    shell = ipython.get_ipython() if ipython else None
    if shell is not None and not shell.custom_exceptions:
        shell.set_custom_exc((TypeError, ValueError, AttributeError, NotImplementedError), _show)
