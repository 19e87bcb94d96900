"""What visible checks and hidden tests are written with.

A check or test is a function whose parameters name the student's variables. Course folders hold
assignments that call these functions, so what they accept must never narrow.
"""

import contextlib
import copy
import functools
import inspect
import os
import re
import sys
import time
import warnings
from collections.abc import Callable, Hashable, Iterable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field
from types import CodeType
from typing import Any, TypeVar

import numpy as np

from ...language import N_, _
from ..compare import THREE_FIGURES, is_blank, is_rounding, same_numbers, same_rounded_formula
from ..mistakes import formula_mistake, not_real, number_mistake
from .values import is_complex, own_symbols, plain, real, shown

RIGHT, WRONG, NOT_ATTEMPTED = "right", "wrong", "not attempted"
NO_HINT = N_("Nothing looks wrong so far. The hidden tests check more.")
VISIBLE = "# Visible checks\n"  # begins a source that supplies hints, and no test
GRADING = "BAYESVIZ_GRADING"  # set in the environment of a notebook that is being graded
VALIDATING = "NBGRADER_VALIDATING"

_Test = TypeVar("_Test", bound=Callable[..., Any])
# A release checks the same formula once for every student.
_same_remembered = functools.lru_cache(maxsize=256, typed=True)(same_rounded_formula)


@dataclass(frozen=True)
class HiddenTest:
    """A `@part`, with its question's stated conditions and the assignment's visible checks."""

    function: Callable[..., Any]
    label: str
    hint: str
    question: str
    given: tuple[Any, ...]
    checks: list[Callable[..., Any]]

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.function(*args, **kwargs)


@dataclass
class Verdict:
    """An outcome, what the mistake looks like, and the values that were judged."""

    outcome: str
    mistake: str = ""
    values: dict[str, dict[str, str]] = field(default_factory=dict)


@dataclass
class _Trial:
    """What `close` and `same` share with the test that calls them."""

    given: tuple[Any, ...] = ()
    diagnose: Callable[[], str] | None = None
    has_called: bool = False  # a function of the student's


_trial: ContextVar[_Trial | None] = ContextVar("trial", default=None)
_collected: ContextVar[list[Callable[..., Any]] | None] = ContextVar("collected", default=None)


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
    if (collected := _collected.get()) is not None:
        return collected.append(check)
    if GRADING in os.environ:
        return None
    fault = ""
    try:
        # A released check is in a function, whose variables are the assignment's own.
        _call(check, check.__globals__, sys._getframe(1).f_locals)
    except _NotAttemptedError as missing:
        fault = _("Not attempted yet: {reason}.").format(reason=missing)
        if any(_was_wiped(name, check.__globals__) for name in inspect.signature(check).parameters):
            fault = _("The ... has wiped out your answer. To have it checked, put it in that cell.")
    except AssertionError as hint:
        fault = _("Hint: {hint}").format(hint=hint)
    except _StudentError as error:
        fault = _("Your function raised {error}.").format(error=repr(error.__cause__))
    except Exception as error:
        fault = _("This is not the kind of value that the question asks for ({error}).")
        fault = fault.format(error=repr(error))
    names = ", ".join(inspect.signature(check).parameters)
    return tell(f"{names}: {fault or _(NO_HINT)}", not fault)


def _was_wiped(name: str, variables: Mapping[str, Any]) -> bool:
    """Whether a blank has no value now, though a cell that IPython ran has given it one."""
    answers = re.compile(rf"(?m)^(?:{name} *=(?!.*\.\.\.)|def {name}\((?!.*\n *return \.\.\.))")
    history = variables.get("_ih", [])
    blanks = [place for place, cell in enumerate(history) if "..." in cell and name in cell]
    is_last = bool(blanks) and not any(map(answers.search, history[blanks[-1] :]))
    return is_last and is_blank(variables.get(name)) and any(map(answers.search, history))


def tell(news: str, is_good: bool) -> None:
    """Print to the student. nbgrader's Validate button counts only stderr as a failure."""
    fails = not is_good and VALIDATING in os.environ
    print(news, file=sys.stderr if fails else sys.stdout)


def part(points: float, label: str, hint: str = "") -> Callable[[_Test], _Test]:
    """Make a function a hidden test, worth `points` if it raises nothing.

    Students see `label` in their feedback, and `hint` too if they miss the points.

    >>> @part(2, "the threshold", hint="Equate the two discriminants.")
    ... def _(threshold):
    ...     assert close(threshold, 1.5)
    """
    return lambda test: test


def close(answer: Any, expected: Any, tolerance: float = THREE_FIGURES) -> bool:
    """Whether each entry of `answer` is within a relative `tolerance` of the expected one.

    Lists, arrays and sympy numbers or matrices all count, as rows or as columns. The default
    accepts rounding to three significant figures. Under a tighter one, a student's function may
    still round its results to three figures or more, if it rounds the right ones.

    >>> close([0.333, 2], [1 / 3, 2]), close(0.33, 1 / 3)
    (True, False)
    """
    trial = _trial.get() or _Trial()
    agrees = same_numbers(answer, expected, tolerance)
    if not agrees and trial.has_called:
        agrees = is_rounding(answer, expected, tolerance)
    if not agrees:
        trial.diagnose = lambda: number_mistake(answer, expected, tolerance)
    return agrees


def same(answer: Any, expected: Any, given: Iterable[Any] = ()) -> bool:
    """Whether two formulas are equal, in whatever form they are written. Symbols match by name.

    The relations in `given` are assumed, and so are those that the question's check cell lists.
    A constant may be a decimal that is right to three significant figures, such as 2.72 for e.

    >>> from sympy.abc import k, x
    >>> same((x + 1) ** 2, x**2 + 2 * x + 1), same(x, x + 1), same(abs(1 - k), k - 1, [k > 1])
    (True, False, True)
    """
    trial = _trial.get() or _Trial()
    stated = (*trial.given, *given)
    hashable = isinstance(answer, Hashable) and not isinstance(answer, tuple)
    hashable = hashable and isinstance(expected, Hashable)
    compare = _same_remembered if hashable else same_rounded_formula
    started = time.process_time()
    agrees = compare(answer, expected, stated)
    if not agrees:
        slow = time.process_time() - started > 2  # then so is each guess at the mistake
        trial.diagnose = lambda: (
            "" if slow else formula_mistake(answer, expected, stated, same_rounded_formula)
        )
    return agrees


@functools.lru_cache(maxsize=256)
def compiled(source: str) -> CodeType:
    """A cell's code, with its assertions kept even under `python -O`."""
    return compile(source, "<assignment>", "exec", optimize=0)


def load_tests(sources: Iterable[str]) -> list[HiddenTest]:
    """Run the given cells and hidden tests in a namespace that no student's code has touched."""
    tests: list[HiddenTest] = []
    checks: list[Callable[..., Any]] = []

    def register(points: float, label: str, hint: str = "") -> Callable[..., None]:
        question, given = namespace.get("__question__", ("", ()))
        return lambda test: tests.append(HiddenTest(test, label, hint, question, given, checks))

    namespace: dict[str, Any] = {"part": register, "close": close, "same": same}
    before = _collected.set(checks)
    try:
        for source in sources:
            if source.startswith(VISIBLE):
                with contextlib.suppress(Exception):  # it may use a student's variable directly
                    exec(compiled(source), dict(namespace))
            else:
                exec(compiled(source), namespace)
    finally:
        _collected.reset(before)
    return tests


def outcome(test: Callable[..., Any], variables: Mapping[str, Any]) -> str:
    """How the student's variables fare, in words that give nothing of the test away."""
    hidden = test if isinstance(test, HiddenTest) else HiddenTest(test, "", "", "", (), [])
    return _try(hidden, variables)[0]


def judge(test: HiddenTest, variables: Mapping[str, Any]) -> Verdict:
    """The outcome, with what a student needs in order to learn from it."""
    names = inspect.signature(test.function).parameters
    values = {name: shown(variables.get(name)) for name in names}
    result, diagnose = _try(test, variables)
    remarks = []
    if result == WRONG:
        with contextlib.suppress(Exception), warnings.catch_warnings(action="ignore"):
            if any(is_complex(real(variables[name])) for name in names):
                diagnose = not_real
            remarks.append(diagnose() if diagnose else "")
    if result not in (RIGHT, NOT_ATTEMPTED):
        for check in test.checks:
            if inspect.signature(check).parameters.keys() <= names.keys():
                hint = _hint(check, variables)
                remarks += [hint] if hint not in " ".join(remarks) else []
    return Verdict(result, " ".join(filter(None, remarks)), values)


def _try(test: HiddenTest, variables: Mapping[str, Any]) -> tuple[str, Callable[[], str] | None]:
    before = _trial.set(trial := _Trial(test.given))
    try:
        _call(test.function, variables)
    except _NotAttemptedError:
        return NOT_ATTEMPTED, None
    except _StudentError as error:
        if isinstance(error.__cause__, MemoryError):
            raise MemoryError from None
        # The message could quote the hidden input.
        return f"your function raised {type(error.__cause__).__name__}", None
    except AssertionError:
        return WRONG, trial.diagnose
    except Exception:
        return WRONG, lambda: _(
            "This is not the kind of value that was asked for, or is far from it."
        )
    finally:
        _trial.reset(before)
    return RIGHT, None


def _hint(check: Callable[..., Any], variables: Mapping[str, Any]) -> str:
    try:
        _call(check, variables)
    except AssertionError as hint:
        return str(hint)
    except _StudentError as error:
        words = _("On the visible check's input, it raised {error}.")
        return words.format(error=repr(error.__cause__))[:300]
    except Exception:
        pass
    return ""


def _call(
    test: Callable[..., Any], variables: Mapping[str, Any], scope: Mapping[str, Any] | None = None
) -> None:
    answers = {}
    for name in inspect.signature(test).parameters:
        value = variables.get(name)
        if is_blank(value):
            raise _NotAttemptedError(_("{name} has no value").format(name=name))
        answers[name] = _guarded(name, value) if inspect.isfunction(value) else real(value)
    # A student's warning filters and numpy settings must not decide a mark.
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        _keep_imaginary_parts(list(answers.values()))
        try:
            test(**answers)
        except (_NotAttemptedError, _StudentError):
            raise
        except Exception as first:  # the answer may be right, in a form that the test can't handle
            symbols = own_symbols(test.__globals__, variables) | own_symbols(scope or {}, variables)
            simpler = {name: plain(value, symbols) for name, value in answers.items()}
            if all(simpler[name] is answers[name] for name in answers):
                raise
            try:
                test(**simpler)
            except AssertionError:
                raise
            except Exception:
                raise first from None


def _keep_imaginary_parts(value: Any) -> None:
    """numpy's `float(2 + 5j)` is 2, with only a warning."""
    if is_complex(value):
        warnings.simplefilter("error", np.exceptions.ComplexWarning)


def _guarded(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    def call(*args: Any, **kwargs: Any) -> Any:
        if trial := _trial.get():
            trial.has_called = True
        try:
            # Copies, since a function that changes its input would change what is expected.
            with warnings.catch_warnings(action="ignore"):
                result = function(*copy.deepcopy(args), **copy.deepcopy(kwargs))
        except NotImplementedError:
            result = None
        except (Exception, SystemExit) as error:
            raise _StudentError from error
        if is_blank(result):
            raise _NotAttemptedError(_("{name} returns nothing").format(name=name))
        _keep_imaginary_parts(result := real(result))
        return result

    return call
