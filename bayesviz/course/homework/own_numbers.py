"""A student's numbers, from the id that they type into the class's notebook.

The notebook holds a pool of tested variants and nothing of the class list. Any id picks one.
"""

import os

from ...language import _
from ._notebook.telling import GRADING
from ._notebook.variants import pick, unpacked, unseal

opened: dict[str, tuple[str, str]] = {}  # by assignment, the id last typed here and its numbers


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
    if before != numbers:
        print(
            _("Your id has changed, and so have your numbers. Work out again any that you typed.")
        )
    return numbers
