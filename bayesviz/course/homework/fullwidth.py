"""Read code that was typed with a Chinese input method still switched on."""

from IPython.core.getipython import get_ipython

from ._notebook.cell_code import as_python


def accept_full_width() -> None:
    """Have this notebook read full-width digits and punctuation in code, as the grader does.

    >>> accept_full_width()
    """
    if (shell := get_ipython()) and _mend_lines not in shell.input_transformers_cleanup:
        shell.input_transformers_cleanup.append(_mend_lines)


def _mend_lines(lines: list[str]) -> list[str]:
    return as_python("".join(lines)).splitlines(keepends=True)
