"""A student's numbers, from the id that they type into the class's notebook.

The notebook holds a pool of tested variants and nothing of the class list. Any id picks one.
"""

import os

from IPython.display import DisplayHandle, Markdown

from ...language import _
from ..fields import in_markdown, values_in
from ._notebook.telling import GRADING
from ._notebook.variants import pick, unpacked, unseal

opened: dict[str, tuple[str, str]] = {}  # by assignment, the id last typed here and its numbers
_on_screen: dict[tuple[str, str], tuple[DisplayHandle, str]] = {}  # by assignment and cell


class UnknownIdError(ValueError):
    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback."""
        return [str(self)]


def my_numbers(student_id: object, assignment: str, table: str) -> str:
    """Print and return the code that sets a student's numbers.

    >>> from ._notebook.variants import packed
    >>> exec(my_numbers("Ada", "hw1", packed(["a = 3"])))
    Your numbers for hw1, as Ada:
    a = 3
    """
    if GRADING in os.environ:  # the grader has set the numbers already
        return ""
    typed = "" if student_id is ... else str(student_id).strip()
    if not typed:
        raise UnknownIdError(
            _("Type your id between the quotes in the first cell, and run the notebook again.")
        )
    if " " not in table:
        numbers = pick(unpacked(table), typed, assignment)
    elif (sealed := unseal(table, typed)) is not None:
        numbers = sealed
    else:
        raise UnknownIdError(
            _(
                "The id {id} is not on the class list for {assignment}. Check the first cell, "
                "and keep any leading zeros. If it is right, ask your lecturer to add you."
            ).format(id=repr(typed), assignment=assignment)
        )
    _earlier, before = opened.get(assignment, ("", numbers))
    opened[assignment] = typed, numbers
    print(_("Your numbers for {assignment}, as {id}:").format(assignment=assignment, id=typed))
    print(numbers)
    for (own, _cell), (output, text) in _on_screen.items():
        if own == assignment:  # it stands above this cell, or has the numbers of an earlier id
            output.update(_with_numbers(assignment, text))
    if before != numbers:
        print(
            _("Your id has changed, and so have your numbers. Work out again any that you typed.")
        )
    return numbers


def show_text(assignment: str, cell: str, text: str) -> None:
    """Show a cell's Markdown with the student's numbers in it, or their names until there are some.

    >>> show_text("hw1", "text-2", "The mean is {{ a }}.")
    <IPython.core.display.Markdown object>
    """
    if GRADING not in os.environ:
        _on_screen[assignment, cell] = (output := DisplayHandle()), text
        output.display(_with_numbers(assignment, text))


def _with_numbers(assignment: str, text: str) -> Markdown:
    values = values_in(opened[assignment][1]) if assignment in opened else None
    return Markdown(in_markdown(text, values) + "\n")  # without it, text can pass for an address
