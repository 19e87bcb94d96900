"""Make a lesson's notebook: run its code, try its exercises and figures, and keep the stills."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import count

import nbformat
from nbformat import NotebookNode

from ...bad_input import InputError
from ...course.answer_key import packed
from ...language import _, in_language
from . import try_exercises, try_figures
from .kernel import CellError, execute
from .lesson import Cell, Lesson

Outputs = list[list[NotebookNode]]  # of each code cell

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
TRY_FIGURES = f"from {try_figures.__name__} import try_every_figure; try_every_figure()"
_STAND_IN = "bv-still"  # marks the output that stands in for a widget in a saved notebook
_METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}
_IMPORT = "import bayesviz as bv"
_OPENING_IMPORTS = re.compile(
    r"(?:(?:\s*[#%].*)*\s*(?:import .*|from \S+ import (?:\([^)]*\)|.*)))*"
)
_OWN_ERRORS = (try_exercises.ExerciseError.__name__, try_figures.FigureError.__name__)


def cells_of(lesson: Lesson) -> list[Cell]:
    """The notebook's cells. The imports that open the lesson's code become a folded cell.

    The checks go in with the imports, so that nobody who can call `bv.check` is without them.
    """
    cells = list(_with_practice_buttons(lesson))
    place = next((k for k, cell in enumerate(cells) if cell.kind == "code"), None)
    if place is None:
        return cells
    first = cells[place]
    imports = _OPENING_IMPORTS.match(first.source)[0]  # type: ignore[index]
    with in_language(lesson.language):
        advice = _("Run this cell first: it has the imports, and the checks of the exercises.")
    parts = [f"# {advice}\n{imports}".strip()]
    if _IMPORT not in imports.split("\n"):
        parts.append(_IMPORT)
    if lesson.language != "en":
        parts.append(f'bv.use_language("{lesson.language}")')
    if lesson.exercises:
        parts.append(f'bv.load_checks(\n    "{packed(lesson.key)}"\n)')
    cells[place] = Cell("code", "\n\n".join(parts), first.line - 1, ("hide-input",))
    if rest := first.source.removeprefix(imports).lstrip():
        line = first.line + first.source.removesuffix(rest).count("\n")
        cells.insert(place + 1, replace(first, source=rest, line=line))
    return cells


def _with_practice_buttons(lesson: Lesson) -> Iterator[Cell]:
    """One follows the solution of each exercise that varies. The book has buttons of its own."""
    for above, cell in zip([None, *lesson.cells], lesson.cells, strict=False):
        yield cell
        if above and (exercise := lesson.exercise_at(above)) and exercise.varies:
            yield Cell("code", f'bv.another_like("{exercise.name}")', exercise.answer.line)


def run(lesson: Lesson) -> Outputs:
    """The outputs of a lesson whose cells, exercises and figures all work."""
    steps = list(_steps(lesson))
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(s.source) for s in steps])
    try:
        execute(notebook, lesson.attached)
    except CellError as error:
        step = steps[error.index]
        line = step.line + (error.line - 1 if "trial" not in step.tags else 0)
        cause = error.complaint if error.kind in _OWN_ERRORS else str(error)
        remedy = ""
        if error.kind == FileNotFoundError.__name__:
            remedy = "(A lesson runs among only the files that `files:` lists at its top.)"
        place = lesson.place(line) if step.line else str(lesson.path)
        raise InputError(cause, remedy, place=place) from None
    pairs = zip(steps, notebook.cells, strict=True)
    return [_stills(cell.outputs) for step, cell in pairs if "trial" not in step.tags]


def _steps(lesson: Lesson) -> Iterator[Cell]:
    """The lesson's code, and then the trials, which must not change what the lesson shows."""

    def trial(line: int, call: str) -> Cell:
        module = f"__import__('importlib').import_module({try_exercises.__name__!r})"
        return Cell("code", f"{module}.{call}", line, ("trial",))

    for cell in cells_of(lesson):
        if cell.kind == "code":
            yield cell
            if exercise := lesson.exercise_at(cell):
                yield trial(cell.line, f"remember({exercise.name!r}, globals())")
    for one in lesson.exercises:
        yield trial(one.answer.line, f"try_answer{one.name, one.answer.source!r}")
        yield trial(one.line, f"try_untouched{one.name, one.call!r}")
        yield trial(one.solution.line, f"try_solution{one.name, one.solution.source, one.call!r}")
        for wrong in one.wrong:
            yield trial(wrong.line, f"try_wrong{one.name, wrong.source, one.call!r}")
        if one.varies:
            yield trial(one.answer.line, f"try_variants{one.name, one.source, one.call!r}")
    yield Cell("code", TRY_FIGURES, 0, ("trial",))


def _stills(outputs: list[NotebookNode]) -> list[NotebookNode]:
    """Without widgets, which a saved notebook can't bring back to life."""
    kept: list[NotebookNode] = []
    for output in outputs:
        data = output.get("data", {})
        if _STAND_IN in output.get("metadata", {}):
            continue
        if data.pop(WIDGET_VIEW, None):
            if set(data) <= {"text/plain"}:
                continue  # a bare control has no still
            data["text/plain"] = "<Live figure: run this cell to move it>"
        if output.output_type == "stream" and kept and kept[-1].get("name") == output.name:
            kept[-1].text += output.text
        else:
            kept.append(output)
    return kept


def notebook_of(lesson: Lesson, outputs: Outputs) -> NotebookNode:
    """It holds nothing that changes from one build to the next."""
    cells, nodes, numbers = cells_of(lesson), [], count(1)
    for cell, name in zip(cells, cell_ids([cell.source for cell in cells]), strict=True):
        if cell.kind == "code":
            number = next(numbers)
            node = nbformat.v4.new_code_cell(cell.source, execution_count=number)
            node.outputs = outputs[number - 1]
            for output in node.outputs:
                if "execution_count" in output:
                    output.execution_count = number
        else:
            node = nbformat.v4.new_markdown_cell(cell.source)
        node.id = name
        if cell.tags:
            node.metadata.tags = list(cell.tags)
        if "hide-input" in cell.tags:
            node.metadata.jupyter = {"source_hidden": True}
        nodes.append(node)
    return nbformat.v4.new_notebook(cells=nodes, metadata=nbformat.from_dict(_METADATA))


def cell_ids(sources: list[str]) -> Iterator[str]:
    """A cell's id comes from its text, so a notebook shows whether anyone has typed in it."""
    seen: Counter[str] = Counter()
    for source in sources:
        seen[source] += 1
        yield hashlib.sha256(f"{seen[source]} {source}".encode()).hexdigest()[:8]
