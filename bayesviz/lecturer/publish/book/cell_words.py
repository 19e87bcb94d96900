"""What the book says at its cells and exercises."""

from typing import get_args

from ....course.feedback import Feedback, Status
from ....language import _


def cell_words() -> dict[str, str]:
    return _of_cells() | _of_answers() | _of_keys() | _bare_verdicts()


def _of_cells() -> dict[str, str]:
    return {
        "edit": _("Edit"),
        "editor": _("Python code"),
        "leave_editor": _("Esc, then Tab, leaves the editor"),
        "run": _("Run"),
        "check": _("Check"),
        "stop": _("Stop"),
        "start_again": _("Start again"),
        "bring_back": _("Bring back my work"),
        "running": _("Running. The first time takes longer, as sympy loads."),
        "stopped": _("Stopped."),
        "no_python": _("Python could not be loaded. Reload the page to try again."),
        "outdated": _("This is from before your last change."),
        "solved_now": _("✓ Solved"),
        "solved_earlier": _("Solved earlier"),
        "progress": _("Exercises solved: {solved} of {count}"),
        "not_stored": _(
            "This browser is not storing your work. It lasts until you leave the page."
        ),
        "stray": _("Your edits to cells that have since changed, or are in another language"),
    }


def _of_answers() -> dict[str, str]:
    return {
        "use_python": _("Use Python"),
        "leave_python": _("Leave Python"),
        "answer": _("Your answer"),
        "entry": _("Entry {number}"),
        "matrix_entry": _("Row {row}, column {column}"),
        "choose_several": _("Choose all that apply."),
        "choose_answer": _("Choose an answer first."),
        "fill_first": _("Fill in each empty box first."),
        "first_line": _("Start"),
        "goal": _("Goal"),
        "line": _("Line {number}"),
        "add_line": _("Add line"),
        "copy_line": _("Copy above"),
        "remove_line": _("Remove line"),
        "hint": _("Hint"),
        "read_as": _("Read as:"),
        "our_steps": _("Our steps"),
        "line_follows": _("It follows from the line above."),
        "line_wrong": _("It does not follow from the line above."),
        "line_unchecked": _("It could not be checked."),
        "line_unclear": _("It could not be read."),
    }


def _of_keys() -> dict[str, str]:
    return {
        "keypad": _("Mathematical keyboard"),
        "key_fraction": _("Fraction"),
        "key_power": _("Power"),
        "key_square": _("Square"),
        "key_root": _("Square root"),
        "key_subscript": _("Subscript"),
        "key_transpose": _("Transpose"),
        "key_inverse": _("Inverse"),
        "key_bars": _("Determinant or absolute value"),
        "key_norm": _("Norm"),
        "key_sum": _("Sum"),
        "key_left": _("Move left"),
        "key_right": _("Move right"),
        "key_delete": _("Delete"),
        "key_more": _("More keys"),
        "key_hide": _("Hide the keyboard"),
    }


def _bare_verdicts() -> dict[str, str]:
    """Markup, to stand for a verdict that was stored in another language, until it is redone."""
    return {f"verdict_{one}": Feedback("{name}", one)._repr_html_() for one in get_args(Status)}
