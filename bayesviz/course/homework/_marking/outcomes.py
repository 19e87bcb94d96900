"""The outcomes of a test, and the statuses of a file. The record keeps them in English."""

from ....language import pgettext

RIGHT, WRONG, NOT_ATTEMPTED = "right", "wrong", "not attempted"
RAISED = "your function raised "  # and then the class of the exception
NOT_REACHED = "not reached"
CUT_SHORT = "no value, as the cell raised an error"


def term(value: str) -> str:
    """What a student is shown for a status or an outcome."""
    if value.startswith(RAISED):
        words = pgettext("homework", "your function raised {error}")
        return words.format(error=value.removeprefix(RAISED))
    return {
        RIGHT: pgettext("homework", "right"),
        WRONG: pgettext("homework", "wrong"),
        NOT_ATTEMPTED: pgettext("homework", "not attempted"),
        NOT_REACHED: pgettext("homework", "not reached"),
        CUT_SHORT: pgettext("homework", "no value, as the cell raised an error"),
        "graded": pgettext("homework", "graded"),
        "needs marking": pgettext("homework", "needs marking"),
        "needs a choice": pgettext("homework", "needs a choice"),
        "blank": pgettext("homework", "blank"),
        "timed out": pgettext("homework", "timed out"),
        "out of memory": pgettext("homework", "out of memory"),
        "crashed": pgettext("homework", "crashed"),
        "missing": pgettext("homework", "missing"),
        "unreadable": pgettext("homework", "unreadable"),
        "ambiguous": pgettext("homework", "ambiguous"),
        "pending": pgettext("homework", "pending"),
        "grader error": pgettext("homework", "grader error"),
    }.get(value, value)


def as_sentence(outcome: str) -> str:
    """The term, to stand by itself.

    >>> as_sentence(NOT_ATTEMPTED)
    'Not attempted.'
    """
    words = term(outcome)
    return pgettext("homework", "{sentence}.").format(sentence=words[0].upper() + words[1:])
