"""Find which of a lesson's figures and cells work with only the libraries that a browser has."""

import sys
from typing import Any

import numpy as np

from ....course.answer_key import exercise_in, packed
from ....course.form import Form
from ....language import use_language
from ..lesson import Cell, Lesson
from . import reader
from .outputs import Figure, Run
from .shipping import unpack

_MARKDOWN = {"markdown_it", "mdit_py_plugins", "mdurl"}
IN_THE_BROWSER = {"numpy", "sympy", "mpmath", "lark", "bayesviz", *_MARKDOWN}
IN_THE_BROWSER |= sys.stdlib_module_names


class _NothingElse:
    @staticmethod
    def find_spec(name: str, *_: Any) -> None:
        if name.partition(".")[0] not in IN_THE_BROWSER:
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)


def rehearse(lesson: Lesson, cells: list[Cell], runs: list[Run]) -> list[tuple[bool, bool]]:
    """Whether each code cell works, and whether it has variants that do. Use a fresh process."""
    for name in [name for name in sys.modules if name.partition(".")[0] not in IN_THE_BROWSER]:
        if not name.startswith("__"):
            del sys.modules[name]  # what the build itself has imported is not there either
    sys.meta_path.insert(0, _NothingElse)
    use_language(lesson.language)
    pairs = zip(cells, runs, strict=True)
    return [(_works(lesson, cell, run), _varies(lesson, cell)) for cell, run in pairs]


def _varies(lesson: Lesson, cell: Cell) -> bool:
    if not ((exercise := lesson.exercise_at(cell)) and exercise.varies):
        return False
    try:
        reader.same_variant(packed(lesson.key), exercise.name, 1)
    except Exception:
        return False
    return True


def _works(lesson: Lesson, cell: Cell, run: Run) -> bool:
    def status(code: str, exercise: str = "") -> str:
        return reader.run_cell(code, run.names, packed(lesson.key), exercise)["status"]

    if run.figures:
        return all(map(_moves, run.figures))
    if exercise := lesson.exercise_at(cell):
        start = cell.source.removesuffix(exercise.call)
        solved = "\n".join([start, exercise.solution.source, exercise.call])
        return status(solved, exercise.name) == "correct" or _judges_text(exercise.source)
    if not run.outputs or "hide-input" in cell.tags or None in run.outputs:
        return False
    return status(cell.source) != "error"


def _judges_text(check: str) -> bool:
    """Whether a typed answer gets a verdict, whatever libraries the solution in Python needs."""
    try:
        exercise = exercise_in(check)
        if (form := exercise.form()).kind == "code":
            return False
        exercise.judge(_any_answer(form))
    except Exception:
        return False
    return True


def _any_answer(form: Form) -> str:
    if form.options:
        return form.options[0][0]
    return form.start or str(np.ones(form.shape).tolist())


def _moves(figure: Figure) -> bool:
    if figure.packed is None:
        return False
    try:
        state = unpack(figure.packed)
    except ImportError:
        return False
    for name, control in state.controls.items():
        ends = (control.min, control.max) if control.kind == "slider" else (0, 1)
        for value in range(len(control.options)) or ends:
            if name in state.controls:
                state.set(name, value)
            if state.error:
                return False
    for name in state.handles:
        state.drag_across(name, 0.4, 0.6)
    return not state.error
