"""Prove that a variant can be solved, by running the master's own solution in this process."""

import contextlib
import io
from typing import Any

from ...course.homework.checking import NO_HINT, RIGHT, compiled, load_tests, outcome
from ..master import Master


def outcomes(master: Master, numbers: str, answers: dict[str, str]) -> tuple[list[str], list[str]]:
    """Each hidden test's outcome and each visible check's verdict, for these answer cells.

    Only for code that the lecturer wrote: nothing here limits what it does.
    """
    variables: dict[str, Any] = {}
    results, verdicts = [], io.StringIO()
    parts = {question.id: question.parts for question in master.questions}
    with contextlib.redirect_stdout(io.StringIO()):
        tests = load_tests(master.test_sources(numbers))
        if len(tests) != len(master.parts):
            raise ValueError('write each test as @part(2, "label"), with a plain number and text')
        for cell in master.cells:
            if cell.role in ("given", "numbers"):
                exec(compiled(cell.source if cell.role == "given" else numbers), variables)
            elif cell.role == "answer":
                exec(compiled(answers.get(cell.question, master.released[cell.id])), variables)
            elif cell.role == "check":
                # Grading skips visible checks, so what they define must not reach the tests.
                with contextlib.redirect_stdout(verdicts):
                    exec(compiled(master.released[cell.id]), dict(variables))
                results += [outcome(tests[part.index], variables) for part in parts[cell.question]]
    return results, verdicts.getvalue().splitlines()


def solutions(master: Master) -> dict[str, str]:
    """The master's answer cell for each question."""
    return {cell.question: cell.source for cell in master.cells if cell.role == "answer"}


def verify(master: Master, numbers: str, blank_too: bool = False) -> None:
    """Raise unless the solution earns full marks with no hint and a blank copy earns none."""
    try:
        results, verdicts = outcomes(master, numbers, solutions(master))
        blank = outcomes(master, numbers, {})[0] if blank_too else []
    except Exception as error:
        faults = [f"a cell raised {error!r}"]
    else:
        labels = [part.label for part in master.parts]
        faults = [
            f"the solution fails {label!r} ({result})"
            for label, result in zip(labels, results, strict=True)
            if result != RIGHT
        ]
        faults += [f"the solution is told {v!r}" for v in verdicts if not v.endswith(NO_HINT)]
        faults += [f"a blank copy passes {labels[i]!r}" for i, r in enumerate(blank) if r == RIGHT]
    if faults:
        drawn = "; ".join(numbers.splitlines())
        raise ValueError(f"In {master.name}, {'; '.join(faults)}. The numbers were: {drawn}")
