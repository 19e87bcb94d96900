"""Explain why a notebook, run from the top, may not give what its author saw on the screen."""

import re

from ....language import _
from .plan import Plan, Step
from .runner import CellError

_FIGURE = re.compile(r"(\w+) *= *(?:\w+\.)?(?:live|explore)\(")
_MOST_UNDEFINED = 10  # names that get a remark


def on_cells(work: Plan) -> list[str]:
    """What is amiss in the cells themselves, before any has run."""
    changed = _("The numbers differed from those released, which were used instead.")
    empty = _("{question} is empty, though the notebook has text elsewhere.")
    strayed = [empty.format(question=question) for question in work.strayed]
    return [changed, *strayed] if work.changes_numbers else strayed


def out_of_order() -> str:
    return _(
        "The cells were last run out of order, so the screen may have shown other values than "
        "Restart and Run All gives."
    )


def undefined_names(steps: list[Step], errors: dict[int, CellError]) -> list[str]:
    """A remark on each name that was used without a value."""
    remarks: dict[str, str] = {}
    for index, error in errors.items():
        if not (name := error.undefined):
            continue
        sets = re.compile(
            rf"^[\w, (]*\b{name}\b[\w, )]*=(?!=)|\b(def|import|as) .*\b{name}\b", re.M
        )
        if any(sets.search(step.source) for step in steps[index + 1 :]):
            remark = _(
                "In {where}, `{name}` is used before the cell that defines it, so the cells were "
                "probably run out of order."
            )
        elif any(sets.search(step.source) for step in steps):
            remark = _(
                "In {where}, `{name}` is used, but the code that defines it failed or comes after "
                "it."
            )
        else:
            remark = _(
                "In {where}, `{name}` is used, but no cell defines it. It is misspelt, or came "
                "from a cell that has been deleted."
            )
        remarks.setdefault(name, remark.format(where=steps[index].where(), name=name))
    return list(remarks.values())[:_MOST_UNDEFINED]


def slider_readers(steps: list[Step]) -> list[str]:
    """The questions whose code reads a live figure, which is at its starting values when graded."""
    figures = {name for step in steps for name in _FIGURE.findall(step.source)}
    reads = re.compile(rf"\b({'|'.join(figures)})\.(values|controls|model)\b")
    found = [
        step.question for step in steps if step.kind == "student" and reads.search(step.source)
    ]
    return list(dict.fromkeys(found)) if figures else []


def slider_remark(question: str) -> str:
    return _(
        "The answer to {question} reads a figure. When the notebook runs afresh, a moved slider "
        "is back at its start, so its value has to be typed in."
    ).format(question=question)


def error_remark(step: Step, error: CellError) -> str:
    return _("In {where}: {error}").format(where=step.where(), error=error.text)
