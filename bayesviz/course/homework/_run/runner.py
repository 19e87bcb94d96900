"""Take a kernel through a plan's steps, within limits. An examiner looks at each answer."""

import contextlib
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Protocol

from .._marking.hidden_tests import Verdict
from .._marking.outcomes import NOT_ATTEMPTED, RAISED
from .plan import Step
from .process import LONGEST_ERROR, START_SECONDS, Message, Process, Stopped

KERNEL = f"{__package__}.kernel"
ATTEMPTS = 3
_UNANSWERED = (NOT_ATTEMPTED, RAISED + "NameError")  # its helper may come later


@dataclass(frozen=True)
class Limits:
    """Seconds for one cell, and megabytes for a kernel with its child processes."""

    seconds: float = 30
    megabytes: int = 1024

    @property
    def total_seconds(self) -> float:
        """For all of a student's cells, over every attempt."""
        return (ATTEMPTS + 1) * self.seconds


@dataclass(frozen=True)
class CellError:
    """What a cell raised. `undefined` is the name that a NameError is about."""

    text: str
    undefined: str = ""


@dataclass
class Run:
    """By part, what the examiner found. By step, the student's errors and what stopped the run."""

    verdicts: dict[int, Verdict] = field(default_factory=dict)
    at_the_end: dict[int, Verdict] = field(default_factory=dict)
    errors: dict[int, CellError] = field(default_factory=dict)
    stopped: dict[int, str] = field(default_factory=dict)
    seconds: float = 0

    def outcome(self, part: int) -> str | None:
        return self.verdicts[part].outcome if part in self.verdicts else None


class Examiner(Protocol):
    def begin(self) -> None:
        """Get ready for a new kernel."""

    def test(self, kernel: Process, part: int, deadline: float) -> Verdict:
        """The verdict on a part at the moment when it counts."""

    def review(self, kernel: Process, part: int, deadline: float) -> Verdict | None:
        """The same when the notebook has ended, which earns nothing but can explain a mark."""


def run(
    steps: list[Step],
    start: Callable[[], Process],
    examiner: Examiner,
    limits: Limits,
    language: str,
    cancel: threading.Event,
) -> Run:
    """Run the steps. If one takes the kernel down, start again without it."""
    result = Run()
    for _ in range(ATTEMPTS):
        with contextlib.closing(start()) as kernel:
            examiner.begin()
            kernel.prepare(limits.megabytes, cancel, language)
            if _attempt(kernel, examiner, steps, limits, result):
                _review(kernel, examiner, limits, result)
                break
        if result.seconds >= limits.total_seconds:
            break
    return result


def _still_to_run(steps: list[Step], result: Run) -> Iterator[tuple[int, Step]]:
    """The steps in order. At the end, each test that found no answer gets a second chance."""
    wanted = [(index, step) for index, step in enumerate(steps) if index not in result.stopped]
    yield from (one for one in wanted if one[1].part not in result.verdicts)
    yield from (one for one in wanted if result.outcome(one[1].part) in _UNANSWERED)


def _attempt(
    kernel: Process, examiner: Examiner, steps: list[Step], limits: Limits, result: Run
) -> bool:
    """Whether it reached the end."""
    for index, step in _still_to_run(steps, result):
        is_ours, started = step.kind in ("given", "provided"), time.monotonic()
        allowed = min(limits.seconds, limits.total_seconds - result.seconds)
        deadline = started + (START_SECONDS if is_ours else allowed)
        try:
            if step.kind == "test":
                result.verdicts[step.part] = examiner.test(kernel, step.part, deadline)
            else:
                request = ["run", step.source, step.kind != "given", step.spared]
                reply = kernel.ask(request, deadline)
                if reply.get("error") and not is_ours:
                    result.errors[index] = _cell_error(reply)
        except Stopped as stop:
            result.stopped[index] = stop.why
            result.seconds += time.monotonic() - started
            return False
        result.seconds += 0 if is_ours else time.monotonic() - started
    return True


def _cell_error(reply: Message) -> CellError:
    text, name = (str(reply.get(key, ""))[:LONGEST_ERROR] for key in ("error", "undefined"))
    return CellError(text, name if name.isidentifier() else "")


def _review(kernel: Process, examiner: Examiner, limits: Limits, result: Run) -> None:
    deadline = time.monotonic() + limits.seconds
    with contextlib.suppress(Stopped):
        for part in result.verdicts:
            if verdict := examiner.review(kernel, part, deadline):
                result.at_the_end[part] = verdict
