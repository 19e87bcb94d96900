"""What marks a practice copy, inside the student's own notebook."""

import os
import sys

from IPython.display import display

from ...language import _
from ..checks import Feedback
from ._marking.hidden_tests import judge, load_tests
from ._marking.outcomes import NOT_ATTEMPTED, RIGHT, WRONG, as_sentence, term
from ._notebook.telling import VALIDATING, tell

SEPARATOR = "\n# ----\n"


class Practice:
    """An assignment's tests, kept apart from the student's variables.

    >>> practice = Practice('''__question__ = "q1", ()
    ... @part(1, "the sum", hint="Add them.")
    ... def _(total):
    ...     assert close(total, 5)''')
    >>> total = -5
    >>> practice.mark("q1")
    Exercise 1, the sum: ✗ Not yet. The sign is wrong. Hint: Add them.
    """

    def __init__(self, tests: str) -> None:
        self._tests = load_tests(tests.split(SEPARATOR))

    def mark(self, question: str) -> None:
        """Say whether each part of the question is right and, if not, what is wrong."""
        variables = sys._getframe(1).f_globals
        number = question[1:] if question[1:].isdigit() else question
        for test in self._tests:
            if test.question != question:
                continue
            verdict = judge(test, variables)
            name = _("{number}, {part}").format(number=number, part=test.label)
            if VALIDATING in os.environ:
                tell(f"{name}: {term(verdict.outcome)}", verdict.outcome == RIGHT)
            elif verdict.outcome == RIGHT:
                display(Feedback(name, "correct"))
            elif verdict.outcome == NOT_ATTEMPTED:
                display(Feedback(name, "unattempted"))
            else:
                raised = "" if verdict.outcome == WRONG else as_sentence(verdict.outcome)
                display(Feedback(name, "wrong", f"{raised} {verdict.mistake}".strip(), test.hint))
