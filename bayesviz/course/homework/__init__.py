"""Homework with numbers of its own for each student.

The lecturer's side is the `bayesviz homework` command. The names here are those that an assignment
uses: `visible_check` in the student's notebook, and the rest in hidden tests. None needs nbgrader.
"""

from .checking import close, part, same, visible_check

__all__ = ["close", "part", "same", "visible_check"]
