"""Read a lesson's source: one MyST Markdown file, with its text, its code and its answers.

An exercise is four cells in a row. The reader sees the first two, and the last may be left out.

    a code cell that ends in bv.check("3.1", answer)
    text that holds the solution, with a python block
    a code cell tagged `answer`: the check, with its hint and known mistakes
    a code cell tagged `wrong`: answers that the check must refuse, a statement each

Its question ends the text above it. Where the check draws its numbers, the fields of the question
and the solution are filled with the lesson's own.
"""

import ast
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from jupytext.myst import MystMetadataParsingError, myst_to_notebook

from ...bad_input import InputError, located
from ...course.answer_cell import defines
from ...course.answer_key import Key
from ...course.variants import draw_variant
from ...language import _, in_language
from .. import twins
from . import exercise_text
from .exercise_text import solution_code

TAGS = ("answer", "wrong", "hide-input", "jupyter-only", "varies")
_CHECK = re.compile(r"""^bv\.check\(\s*["']([\w.-]+)["'].*""", re.MULTILINE | re.DOTALL)
_ANY_CHECK = re.compile(r"^[^#\n]*\bbv\.check\(", re.MULTILINE)
_SOLUTION = re.compile(r"<details\b(?:(?!</details>).)*?```python.*?</details>", re.DOTALL)
_ALT = re.compile(r'\balt = "(.*)"')
_SENTENCE = re.compile(r" .*[.?!]\W?$")


@dataclass(frozen=True)
class Cell:
    kind: str  # "markdown" or "code"
    source: str
    line: int  # in the lesson's file
    tags: tuple[str, ...] = ()


@dataclass(frozen=True)
class Exercise:
    name: str
    line: int  # of the student's cell
    call: str  # to `bv.check`, which ends the student's cell
    solution: Cell
    answer: Cell
    wrong: list[Cell]
    source: str  # the check, with the question and the solution, which may have fields

    @property
    def varies(self) -> bool:
        return defines(self.source, "variant")


@dataclass(frozen=True)
class Lesson:
    path: Path
    language: str
    cells: list[Cell]  # those that the reader sees
    exercises: list[Exercise]
    needs: list[str]  # the lessons that should come before it
    files: list[str]  # what its code reads, from the top of the lessons folder
    attached: dict[str, Path] = field(default_factory=dict)  # each file that goes with it

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def title(self) -> str:
        return self.cells[0].source.partition("\n")[0].removeprefix("# ").strip()

    @property
    def key(self) -> Key:
        return {exercise.name: exercise.source for exercise in self.exercises}

    def exercise_at(self, cell: Cell) -> Exercise | None:
        """The exercise that is answered in a cell."""
        at_end = (one for one in self.exercises if cell.source.endswith(one.call))
        return next(at_end, None) if cell.kind == "code" else None

    def place(self, line: int) -> str:
        return f"{self.path}, line {line}"


def read(path: Path, language: str = "en", translate: twins.Translate | None = None) -> Lesson:
    with located(path):
        cells, front_matter = parsed(path)
        if not cells or cells[0].kind != "markdown" or not cells[0].source.startswith("# "):
            raise InputError("The lesson has no title.", "Begin with a line such as `# My title`.")
        if translate:
            cells = [_translated(cell, translate) for cell in cells]
        exercises = _exercises(cells)
        shown = [cell for cell in cells if not _is_hidden(cell)]
        for exercise in exercises:
            with located(f"line {exercise.answer.line}"), in_language(language):
                shown = _as_set(shown, exercise)
        needs, files = (_listed(front_matter.get(name)) for name in ("needs", "files"))
        return Lesson(path, language, shown, [*map(_solved_as_set, exercises)], needs, files)


def parsed(path: Path) -> tuple[list[Cell], dict[str, Any]]:
    """Every cell of a source, and the settings at its top."""
    try:
        text = path.read_text(encoding="utf-8-sig")
        with warnings.catch_warnings(action="ignore"):  # that "python" is not "ipython3"
            notebook = myst_to_notebook(text, add_source_map=True)
    except UnicodeDecodeError:
        raise InputError("The file is not in UTF-8.", "Save it again as UTF-8.") from None
    except MystMetadataParsingError as error:
        raise InputError("Some settings could not be read.", str(error)) from None
    lines, cells = text.split("\n"), []
    for node, start in zip(notebook.cells, notebook.metadata.source_map, strict=True):
        # The map gives a cell's fence or divider, and its tags may stand between.
        first = node.source.partition("\n")[0].strip()
        line = next((k for k in range(start, len(lines)) if lines[k].strip() == first), start) + 1
        tags = tuple(tag.lower() for tag in _listed(node.metadata.get("tags")))
        if unknown := set(tags) - set(TAGS):  # misspelt, it might show an answer
            remedy = f"Use {', '.join(TAGS)}."
            raise InputError(
                f"There is no tag {min(unknown)!r}.", remedy, place=f"line {start + 1}"
            )
        if node.cell_type == "code" and re.search(r"^```\S", node.source, re.MULTILINE):
            raise InputError("This cell has no end.", "Close it with ```.", place=f"line {start}")
        cells.append(
            Cell("code" if node.cell_type == "code" else "markdown", node.source, line, tags)
        )
    return cells, notebook.metadata


def translated_source(path: Path, translate: twins.Translate) -> str:
    """A lesson's whole file, in another language."""
    rest, done = path.read_text(encoding="utf-8"), ""
    for cell in parsed(path)[0]:
        before, _source, rest = rest.partition(cell.source)
        done += before + _translated(cell, translate).source
    return done + rest


def _listed(value: Any) -> list[str]:
    entries = value if isinstance(value, list) else [value]
    return [str(entry).strip() for entry in entries if entry is not None]


def _is_hidden(cell: Cell) -> bool:
    return "answer" in cell.tags or "wrong" in cell.tags


def _translated(cell: Cell, translate: twins.Translate) -> Cell:
    def feedback(kind: str, text: str) -> str:
        """Of a check's strings, only labels and sentences. A choice, like "a line", is neither."""
        is_label = kind == "label" or text in _ALT.findall(cell.source)
        is_feedback = is_label or (kind == "string" and _SENTENCE.search(text))
        return translate("feedback", text) if is_feedback else text

    if "wrong" in cell.tags:
        return cell
    walk = twins.translate_code if cell.kind == "code" else twins.translate_markdown
    try:
        return replace(cell, source=walk(cell.source, feedback if _is_hidden(cell) else translate))
    except SyntaxError:  # running the cell will say where
        return cell


def _exercises(cells: list[Cell]) -> list[Exercise]:
    """Each exercise has the cells from its own to the next exercise's."""
    starts = [
        place
        for place, cell in enumerate(cells)
        if cell.kind == "code" and not _is_hidden(cell) and _ANY_CHECK.search(cell.source)
    ]
    for stray in filter(_is_hidden, cells[: starts[0] if starts else None]):
        raise InputError(
            "This cell belongs to no exercise.",
            'Put it after the exercise\'s cell, which ends in bv.check("1.1", answer).',
            place=f"line {stray.line}",
        )
    exercises: list[Exercise] = []
    for start, end in zip(starts, [*starts[1:], None], strict=False):
        with located(f"line {cells[start].line}"):
            above = next(cell for cell in reversed(cells[:start]) if cell.kind == "markdown")
            exercise = _exercise(above, cells[start], cells[start + 1 : end])
            if exercise.name in (earlier.name for earlier in exercises):
                raise InputError(f"There is already an exercise {exercise.name}.", "Rename one.")
        exercises.append(replace(exercise, wrong=[*_statements(exercise.wrong)]))
    return exercises


def _exercise(above: Cell, question: Cell, following: list[Cell]) -> Exercise:
    call = _CHECK.search(question.source)
    if not call or len(_ANY_CHECK.findall(question.source)) > 1:
        raise InputError(
            "An exercise's cell must end with its one check.",
            'Write it on a line of its own, with the name in quotes, like bv.check("1.1", answer).',
        )
    name = call[1]
    answers = [cell for cell in following if "answer" in cell.tags]
    if len(answers) != 1:
        raise InputError(
            f"Exercise {name} has {'more than one' if answers else 'no'} answer.",
            "After its solution, put one code cell that starts with `:tags: [answer]`.",
        )
    text = following[0]
    solution = _SOLUTION.search(text.source) if text.kind == "markdown" else None
    if not solution:
        raise InputError(
            f"Exercise {name} has no solution.",
            "Follow its cell with <details><summary>Solution</summary>, a ```python block that "
            "gives the answer, and </details>.",
        )
    code = solution_code(solution[0])
    line = text.line + text.source[: text.source.index("```python", solution.start())].count("\n")
    wrong = [cell for cell in following if "wrong" in cell.tags]
    source = exercise_text.with_texts(answers[0].source, name, above.source, solution[0])
    block = Cell("code", code, line + 1)
    return Exercise(name, question.line, call[0], block, answers[0], wrong, source)


def _as_set(cells: list[Cell], exercise: Exercise) -> list[Cell]:
    """The cells, with an exercise's figure, and the lesson's own numbers in its fields."""
    cells = list(cells)
    own = next(k for k, cell in enumerate(cells) if cell.line == exercise.line)
    above = max(k for k in range(own) if cells[k].kind == "markdown")
    if exercise.varies:
        parts = exercise_text.filled(
            exercise.name, exercise.source, cells[above].source, cells[own + 1].source
        )
        for place, text in zip((above, own + 1), parts, strict=True):
            cells[place] = replace(cells[place], source=text)
    if defines(exercise.source, "figure"):
        title = _("Figure: exercise {name}").format(name=exercise.name)
        code = f'# {title}\nbv.figure_of("{exercise.name}")'
        cells.insert(own, Cell("code", code, exercise.answer.line - 1, ("hide-input",)))
    return cells


def _solved_as_set(exercise: Exercise) -> Exercise:
    if not exercise.varies:
        return exercise
    code = solution_code(draw_variant(exercise.name, exercise.source, 0).solution)
    return replace(exercise, solution=replace(exercise.solution, source=code))


def _statements(cells: list[Cell]) -> Iterator[Cell]:
    for cell in cells:
        try:
            statements = ast.parse(cell.source).body
        except SyntaxError as error:
            place = f"line {cell.line + (error.lineno or 1) - 1}"
            raise InputError(f"This is not Python: {error.msg}.", place=place) from None
        for statement in statements:
            yield Cell("code", ast.unparse(statement), cell.line + statement.lineno - 1)
