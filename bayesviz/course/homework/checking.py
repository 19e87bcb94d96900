"""What visible checks and hidden tests are written with.

A check or test is a function whose parameters name the student's variables. Course folders hold
assignments that call these functions, so what they accept must never narrow.
"""

import copy
import functools
import inspect
import warnings
from collections.abc import Callable, Hashable, Iterable, Mapping
from types import CodeType
from typing import Any, TypeVar

import numpy as np
import sympy as sp

from ..compare import THREE_FIGURES, same_expression, same_numbers

RIGHT, WRONG, NOT_ATTEMPTED = "right", "wrong", "not attempted"
NO_HINT = "Nothing looks wrong so far. The hidden tests check more."

_Test = TypeVar("_Test", bound=Callable[..., Any])
# A release checks the same formula once for every student.
_same_remembered = functools.lru_cache(maxsize=256, typed=True)(same_expression)


class _NotAttemptedError(Exception):
    pass


class _StudentError(Exception):
    """The student's function raised this exception's cause."""


def visible_check(check: Callable[..., Any]) -> None:
    """Run `check` at once on the variables that it names, and print a hint. Never raises.

    >>> prior = 1.5
    >>> @visible_check
    ... def _(prior):
    ...     assert 0 <= prior <= 1, "A probability lies between 0 and 1."
    prior: Hint: A probability lies between 0 and 1.
    """
    try:
        _call(check, check.__globals__)
        verdict = NO_HINT
    except _NotAttemptedError as missing:
        verdict = f"Not attempted yet: {missing}."
    except AssertionError as hint:
        verdict = f"Hint: {hint}"
    except _StudentError as error:
        verdict = f"Your function raised {error.__cause__!r}."
    except Exception as error:
        verdict = f"This is not the kind of value that the question asks for ({error!r})."
    print(f"{', '.join(inspect.signature(check).parameters)}: {verdict}")


def part(points: float, label: str) -> Callable[[_Test], _Test]:
    """Make a function a hidden test, worth `points` if it raises nothing. Students see `label`.

    >>> @part(2, "the threshold")
    ... def _(threshold):
    ...     assert close(threshold, 1.5)
    """
    return lambda test: test


def close(answer: Any, expected: Any, tolerance: float = THREE_FIGURES) -> bool:
    """Whether each entry of `answer` is within a relative `tolerance` of the expected one.

    Lists, arrays and sympy numbers or matrices all count, as rows or as columns. The default
    accepts rounding to three significant figures.

    >>> close([0.333, 2], [1 / 3, 2]), close(0.33, 1 / 3)
    (True, False)
    """
    return same_numbers(answer, expected, tolerance)


def same(answer: Any, expected: Any) -> bool:
    """Whether two formulas are equal, in whatever form they are written. Symbols match by name.

    >>> from sympy.abc import x
    >>> same((x + 1) ** 2, x**2 + 2 * x + 1), same(x, x + 1)
    (True, False)
    """
    if isinstance(answer, Hashable) and isinstance(expected, Hashable):
        return _same_remembered(answer, expected)
    return same_expression(answer, expected)


@functools.lru_cache(maxsize=256)
def compiled(source: str) -> CodeType:
    """A cell's code, with its assertions kept even under `python -O`."""
    return compile(source, "<assignment>", "exec", optimize=0)


def load_tests(sources: Iterable[str]) -> list[Callable[..., Any]]:
    """Run the given cells and hidden tests in a namespace that no student's code has touched."""
    tests: list[Callable[..., Any]] = []
    namespace = {"part": lambda points, label: tests.append, "close": close, "same": same}
    for source in sources:
        exec(compiled(source), namespace)
    return tests


def outcome(test: Callable[..., Any], variables: Mapping[str, Any]) -> str:
    """How the student's variables fare, in words that give nothing of the test away."""
    try:
        _call(test, variables)
    except _NotAttemptedError:
        return NOT_ATTEMPTED
    except _StudentError as error:
        if isinstance(error.__cause__, MemoryError):
            raise MemoryError from None
        # The message could quote the hidden input.
        return f"your function raised {type(error.__cause__).__name__}"
    except Exception:
        return WRONG
    return RIGHT


def _call(test: Callable[..., Any], variables: Mapping[str, Any]) -> None:
    answers = {}
    for name in inspect.signature(test).parameters:
        value = variables.get(name)
        if _is_blank(value):
            raise _NotAttemptedError(f"{name} has no value")
        answers[name] = _guarded(name, value) if inspect.isfunction(value) else value
    # A student's warning filters and numpy settings must not decide a mark.
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        try:
            test(**answers)
        except (_NotAttemptedError, _StudentError):
            raise
        except Exception as first:  # the answer may be right, in a form that the test can't handle
            symbols = {s.name: s for s in test.__globals__.values() if isinstance(s, sp.Symbol)}
            plain = {name: _plain(value, symbols) for name, value in answers.items()}
            if all(plain[name] is answers[name] for name in answers):
                raise
            try:
                test(**plain)
            except AssertionError:
                raise
            except Exception:
                raise first from None


def _plain(value: Any, symbols: dict[str, sp.Symbol]) -> Any:
    """Numbers as floats, and a formula as plain sympy in the assignment's own symbols."""
    if hasattr(term := getattr(value, "result", value), "explicit"):  # from bayesviz.symbolic
        return _plain(term.explicit(), symbols)
    if isinstance(value, sp.MatrixBase):
        return _plain(np.squeeze(np.array(value.tolist(), dtype=object)).tolist(), symbols)
    if isinstance(value, sp.Expr):
        if value.is_number and value.is_real:
            return float(value)
        return value.xreplace({s: symbols.get(str(s), s) for s in value.free_symbols})
    if isinstance(value, list | tuple):
        entries = [_plain(entry, symbols) for entry in value]
        return entries[0] if len(entries) == 1 else entries  # sp.solve lists even a lone root
    return value


def _is_blank(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return any(entry is ... for entry in value)
    return value is None or value is ...


def _guarded(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    def call(*args: Any, **kwargs: Any) -> Any:
        try:
            # Copies, since a function that changes its input would change what is expected.
            result = function(*copy.deepcopy(args), **copy.deepcopy(kwargs))
        except NotImplementedError:
            result = None
        except (Exception, SystemExit) as error:
            raise _StudentError from error
        if _is_blank(result):
            raise _NotAttemptedError(f"{name} returns nothing")
        return result

    return call
