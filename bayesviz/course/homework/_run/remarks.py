"""Explain why a notebook, run from the top, may not give what its author saw on the screen."""

import re

from ....language import N_
from .._marking.outcomes import Phrase
from .plan import Step

_FIGURE = re.compile(r"(\w+) *= *(?:\w+\.)?(?:live|explore)\(")
UNDEFINED = re.compile(r"NameError: name '(\w+)' is not defined")
OUT_OF_ORDER = Phrase(
    N_(
        "The cells were last run out of order, so the screen may have shown other values than "
        "Restart and Run All gives."
    )
)
_TOO_EARLY = N_(
    "In {where}, `{name}` is used before the cell that defines it, so the cells were probably run "
    "out of order."
)
_FAILED = N_("In {where}, `{name}` is used, but the code that defines it failed or comes after it.")
_NOWHERE = N_(
    "In {where}, `{name}` is used, but no cell defines it. It is misspelt, or came from a cell "
    "that has been deleted."
)


def undefined_names(steps: list[Step], errors: dict[int, str]) -> list[str]:
    """A remark on each name that was used without a value."""
    remarks: dict[str, str] = {}
    for index, error in errors.items():
        if not (found := UNDEFINED.match(error)):
            continue
        name = found[1]
        sets = re.compile(
            rf"^[\w, (]*\b{name}\b[\w, )]*=(?!=)|\b(def|import|as) .*\b{name}\b", re.M
        )
        if any(sets.search(step.source) for step in steps[index + 1 :]):
            remark = _TOO_EARLY
        elif any(sets.search(step.source) for step in steps):
            remark = _FAILED
        else:
            remark = _NOWHERE
        remarks.setdefault(name, Phrase(remark, where=steps[index].where, name=name))
    return list(remarks.values())[:10]


def slider_readers(steps: list[Step]) -> list[str]:
    """The questions whose code reads a live figure, which is at its starting values when graded."""
    figures = {name for step in steps for name in _FIGURE.findall(step.source)}
    reads = re.compile(rf"\b({'|'.join(figures)})\.(values|controls|model)\b")
    found = [
        step.question for step in steps if step.kind == "student" and reads.search(step.source)
    ]
    return list(dict.fromkeys(found)) if figures else []


def slider_remark(question: str) -> str:
    words = N_(
        "The answer to {question} reads a figure. When the notebook runs afresh, a moved slider "
        "is back at its start, so its value has to be typed in."
    )
    return Phrase(words, question=question)


def error_remark(step: Step, error: str) -> str:
    return Phrase(N_("In {where}: {error}"), where=step.where, error=error)
