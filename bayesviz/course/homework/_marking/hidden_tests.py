"""Load an assignment's hidden tests, and give their verdict on a student's variables."""

import contextlib
import functools
import inspect
import time
import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ....language import _, current_language, in_language
from ....phrases import sentences
from ...fields import Values, in_plain_text, values_in
from ...mistakes import GUESSING_SECONDS, not_real, unusable
from ..checking import close, same
from ..choices import right_choice
from ..working import right_working
from .guessing import guessed
from .notation import Notation, Reading, holds_text, shown_as_read
from .outcomes import NOT_ATTEMPTED, RAISED, RIGHT, UNREAD, WRONG, outcome_of
from .solutions import SOLUTION, Asked, Solutions, compiled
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
from .typed_answers import as_typed
from .values import Shown, is_complex, real
from .wrong_solutions import WrongSolution, alike, is_opaque, is_same_answer

VISIBLE = "# Visible checks\n"  # begins a source that supplies hints, and no test
_WRONG_LINE = "A line of the working is wrong."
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
    mistakes: list[WrongSolution]
    numbers: Values  # as released
    stated: Callable[[Sequence[str]], Notation] | None  # for these answers, if the sources tell

    @property
    def names(self) -> list[str]:
        return list(inspect.signature(self.function).parameters)

    def notation(self, variables: Variables) -> Notation:
        if self.stated:
            return self.stated(self.names)
        return guessed(self.function, variables, self.function.__globals__)

    def readings(self, variables: Variables) -> dict[str, Reading]:
        """Of the answers that hold text. A number that the student lacks is as it was released."""
        typed = [name for name in self.names if holds_text(variables.get(name))]
        if not typed:
            return {}
        notation, known = self.notation(variables), {**self.numbers, **variables}
        return {name: reading for name in typed if (reading := notation.read(name, known))}


@dataclass
class Verdict:
    """An outcome, what the mistake looks like, and the values that were judged.

    `declared` is the place of the wrong solution that it matches. If there is none, `kinds` names
    the mistake in English, so that a class's can be counted. Working has the status, LaTeX and
    message of each of its `lines`, and the whole as one `block` of LaTeX.
    """

    outcome: str
    mistake: str = ""
    values: dict[str, Shown] = field(default_factory=dict)
    declared: int | None = None
    kinds: list[str] = field(default_factory=list)
    lines: list[list[str]] = field(default_factory=list)
    block: str = ""


def load_tests(sources: Iterable[str]) -> list[HiddenTest]:
    """Run the given cells and hidden tests in a namespace that no student's code has touched."""
    tests: list[HiddenTest] = []
    checks: list[Check] = []
    solutions, solved = Solutions(sources := list(sources)), 0

    def register(
        points: float, label: str, hint: str = "", mistakes: Iterable[tuple[Any, str]] = ()
    ) -> Callable[..., None]:
        question, given = namespace.get("__question__", ("", ()))
        numbers = values_in(namespace.get("__numbers__", ""))
        hint, wrong = in_plain_text(hint, numbers), [WrongSolution(*pair) for pair in mistakes]
        asked = namespace.get("__asked__")
        notation = asked and functools.partial(solutions.notation, solved - 1, Asked(*asked))
        return lambda test: tests.append(
            HiddenTest(test, label, hint, question, given, checks, wrong, numbers, notation)
        )

    namespace: dict[str, Any] = {"part": register, "close": close, "same": same}
    namespace |= {"right_choice": right_choice, "right_working": right_working}
    with visible_checks_go_to(lambda check, scope: checks.append(check)):
        for source in sources:
            if source.startswith(VISIBLE):
                with contextlib.suppress(Exception):  # it may use a student's variable directly
                    exec(compiled(source), dict(namespace))
            elif source.startswith(SOLUTION):
                solved += 1
            else:
                exec(compiled(source), namespace)
    return tests


def outcome(test: HiddenTest, variables: Variables) -> str:
    """How the student's variables fare, in words that give nothing of the test away."""
    variables = {**variables, **as_typed(test.names, variables)}
    readings = test.readings(variables)
    if any(reading.fault for reading in readings.values()):
        return UNREAD
    return outcome_as_given(test, _with_values(variables, readings))


def outcome_as_given(test: HiddenTest, variables: Variables) -> str:
    """For the lecturer's own values, in which text is meant as text."""
    return _try(test, variables)[0]


def judge(test: HiddenTest, variables: Variables) -> Verdict:
    """The outcome, with what a student needs in order to learn from it."""
    variables = {**variables, **as_typed(test.names, variables)}
    readings = test.readings(variables)
    values = {name: shown_as_read(variables.get(name), readings.get(name)) for name in test.names}
    if faults := [reading.fault for reading in readings.values() if reading.fault]:
        return Verdict(UNREAD, sentences(*dict.fromkeys(faults)), values)
    return _verdict(test, _with_values(variables, readings), values)


def _with_values(variables: Variables, readings: dict[str, Reading]) -> Variables:
    return {**variables, **{name: reading.value for name, reading in readings.items()}}


def _verdict(test: HiddenTest, variables: Variables, values: dict[str, Shown]) -> Verdict:
    names, deadline = test.names, time.process_time() + GUESSING_SECONDS
    result, trial = _try(test, variables)
    if (working := trial.working) is not None:
        lines = [[line.status, line.latex, line.message] for line in working.lines]
        kinds = [_WRONG_LINE] if result == WRONG else []
        return Verdict(result, working.message, values, None, kinds, lines, working.reading)
    verdict = Verdict(result, values=values)
    if result == WRONG:
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            verdict.declared = _declared(test, variables, trial, deadline)
        if verdict.declared is not None:  # the lecturer's words need no guess beside them
            verdict.mistake = in_plain_text(test.mistakes[verdict.declared].feedback, test.numbers)
            return verdict
        with contextlib.suppress(Exception), warnings.catch_warnings(action="ignore"):
            if any(is_complex(real(variables[name])) for name in names):
                trial.diagnose = not_real
            verdict.mistake = in_plain_text(
                trial.diagnose() if trial.diagnose else "", test.numbers
            )
            verdict.kinds = _kinds(trial, verdict.mistake, deadline)
    remarks = [verdict.mistake]
    if result not in (RIGHT, NOT_ATTEMPTED):
        for check in test.checks:
            if inspect.signature(check).parameters.keys() <= set(names):
                hint = _hint(check, variables)
                remarks += [hint] if hint not in " ".join(remarks) else []
    verdict.mistake = " ".join(filter(None, remarks))
    return verdict


def _try(test: HiddenTest, variables: Variables) -> tuple[str, Trial]:
    trial = Trial(test.given)
    trial.terms = lambda: test.notation(variables).terms({**test.numbers, **variables})
    before = current_trial.set(trial)
    try:
        call_on(test.function, variables)
    except NotAttemptedError:
        return NOT_ATTEMPTED, trial
    except StudentError as error:
        if isinstance(error.__cause__, MemoryError):
            raise MemoryError from None
        # The message could quote the hidden input.
        return RAISED + type(error.__cause__).__name__, trial
    except AssertionError:
        return WRONG if trial.working is None else outcome_of(trial.working), trial
    except Exception:
        trial.diagnose = unusable
        return WRONG, trial
    finally:
        current_trial.reset(before)
    return RIGHT, trial


def _declared(test: HiddenTest, variables: Variables, trial: Trial, deadline: float) -> int | None:
    """The place of the first wrong solution that the student's is. Slow ones cost no marks."""

    def matches(wrong: Variables) -> bool:
        if not any(map(is_opaque, wrong.values())):
            return all(is_same_answer(one, variables[one], wrong[one], trial) for one in wrong)
        rejected = _try(test, {**variables, **wrong})[1].rejected
        return rejected is not None and alike(trial.rejected, rejected, trial)

    for place, mistake in enumerate(test.mistakes):
        with contextlib.suppress(Exception):  # the student's value may be of any kind
            if time.process_time() < deadline and matches(mistake.variables(test.names)):
                return place
    return None


def _kinds(trial: Trial, diagnosis: str, deadline: float) -> list[str]:
    if trial.kinds is not None:
        return trial.kinds
    if diagnosis and trial.diagnose and current_language() != "en":
        with in_language("en"):
            diagnosis = trial.diagnose() if time.process_time() < deadline else ""
    return [diagnosis] if diagnosis else []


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
