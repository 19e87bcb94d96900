"""Load an assignment's hidden tests, and give their verdict on a student's variables."""

import contextlib
import functools
import inspect
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from types import CodeType
from typing import Any

from ....language import _
from ...mistakes import not_real, unusable
from ..checking import close, same
from .outcomes import NOT_ATTEMPTED, RAISED, RIGHT, WRONG
from .trial import (
    Check,
    NotAttemptedError,
    StudentError,
    Trial,
    Variables,
    call_on,
    current_trial,
    visible_checks_go_to,
)
from .values import Shown, is_complex, real, shown

VISIBLE = "# Visible checks\n"  # begins a source that supplies hints, and no test
_LONGEST_ERROR = 300  # letters


@dataclass(frozen=True)
class HiddenTest:
    """A `@part`, with its question's stated conditions and the assignment's visible checks."""

    function: Check
    label: str
    hint: str
    question: str
    given: tuple[Any, ...]
    checks: list[Check]


@dataclass
class Verdict:
    """An outcome, what the mistake looks like, and the values that were judged."""

    outcome: str
    mistake: str = ""
    values: dict[str, Shown] = field(default_factory=dict)


@functools.lru_cache(maxsize=256)
def compiled(source: str) -> CodeType:
    """A cell's code, with its assertions kept even under `python -O`."""
    return compile(source, "<assignment>", "exec", optimize=0)


def load_tests(sources: Iterable[str]) -> list[HiddenTest]:
    """Run the given cells and hidden tests in a namespace that no student's code has touched."""
    tests: list[HiddenTest] = []
    checks: list[Check] = []

    def register(points: float, label: str, hint: str = "") -> Callable[..., None]:
        question, given = namespace.get("__question__", ("", ()))
        return lambda test: tests.append(HiddenTest(test, label, hint, question, given, checks))

    namespace: dict[str, Any] = {"part": register, "close": close, "same": same}
    with visible_checks_go_to(lambda check, scope: checks.append(check)):
        for source in sources:
            if source.startswith(VISIBLE):
                with contextlib.suppress(Exception):  # it may use a student's variable directly
                    exec(compiled(source), dict(namespace))
            else:
                exec(compiled(source), namespace)
    return tests


def outcome(test: HiddenTest, variables: Variables) -> str:
    """How the student's variables fare, in words that give nothing of the test away."""
    return _try(test, variables)[0]


def judge(test: HiddenTest, variables: Variables) -> Verdict:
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


def _try(test: HiddenTest, variables: Variables) -> tuple[str, Callable[[], str] | None]:
    before = current_trial.set(trial := Trial(test.given))
    try:
        call_on(test.function, variables)
    except NotAttemptedError:
        return NOT_ATTEMPTED, None
    except StudentError as error:
        if isinstance(error.__cause__, MemoryError):
            raise MemoryError from None
        # The message could quote the hidden input.
        return RAISED + type(error.__cause__).__name__, None
    except AssertionError:
        return WRONG, trial.diagnose
    except Exception:
        return WRONG, unusable
    finally:
        current_trial.reset(before)
    return RIGHT, None


def _hint(check: Check, variables: Variables) -> str:
    try:
        call_on(check, variables)
    except AssertionError as hint:
        return str(hint)
    except StudentError as error:
        words = _("On the visible check's input, it raised {error}.")
        return words.format(error=repr(error.__cause__))[:_LONGEST_ERROR]
    except Exception:
        pass
    return ""
