"""A master is an assignment as Markdown text, with its solutions and hidden tests."""

import ast
import copy
import json
import random
import re
import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jupytext
import nbformat
import numpy as np
from nbformat import NotebookNode
from nbgrader import preprocessors

BUILT_IN = Path(__file__).parent / "masters"
STAMP = "# {assignment}: the numbers of student {student}"
_ROLES = ("numbers", "figure", "answer", "check", "written")
_HIDDEN = re.compile(r"^[^\n]*BEGIN HIDDEN TESTS.*?END HIDDEN TESTS[^\n]*$", re.S | re.M)
_RESERVED = {"student", "name", "status", "score", "max_score", "notes"}


@dataclass(frozen=True)
class Part:
    """One hidden test. `index` counts them through the whole assignment."""

    index: int
    label: str
    points: float


@dataclass(frozen=True)
class Question:
    """A question without parts is a written one, which the lecturer marks."""

    id: str
    title: str
    points: float
    parts: tuple[Part, ...] = ()
    prompt: str = ""
    model_answer: str = ""


@dataclass(frozen=True)
class Cell:
    """`role` is text, given, numbers, figure, answer, check or written."""

    id: str
    role: str
    source: str
    question: str = ""


class Master:
    """An assignment's cells and questions, and the notebook that a student gets."""

    def __init__(self, name: str, text: str) -> None:
        if not re.fullmatch(r"\w[\w-]{0,39}", name):
            raise ValueError(f"{name!r} can't name an assignment: use letters, digits, - and _.")
        self.name, self.text = name, text
        try:
            self.cells = _cells(text)
            self.questions = _questions(self.cells)
            self._blank = _clear(self.cells)
        except (ValueError, SyntaxError, RuntimeError, nbformat.ValidationError) as error:
            raise ValueError(f"The master of {name} is faulty: {error}") from error
        self.released = {cell.id: cell.source for cell in self._blank.cells}
        self.points = sum(question.points for question in self.questions)
        self.parts = [part for question in self.questions for part in question.parts]

    @classmethod
    def find(cls, assignment: str) -> "Master":
        """The built-in master of that name, or the one in that file."""
        path = BUILT_IN / f"{assignment}.md" if assignment in built_in() else Path(assignment)
        if path.suffix != ".md" or not path.is_file():
            raise ValueError(
                f"There is no assignment {assignment!r}. "
                f"Give one of {', '.join(built_in())}, or the path of a master's .md file."
            )
        return cls(path.stem, path.read_text(encoding="utf-8-sig"))

    def draw(self, seed: str) -> str:
        """The text of a numbers cell, from the master's `variant` function."""
        source = "\n".join(cell.source for cell in self.cells if cell.role == "numbers")
        if not source:
            return ""
        namespace: dict[str, Any] = {}
        try:
            exec(source, namespace)
            numbers = namespace["variant"](random.Random(seed))
            return "\n".join(_assignment(name, value) for name, value in numbers.items())
        except Exception as error:
            raise ValueError(f"variant(rng) in {self.name} failed: {error!r}") from error

    def test_sources(self, numbers: str) -> list[str]:
        """All that the hidden tests need: given cells, the student's numbers, and the tests."""
        sources = []
        for cell in self.cells:
            if cell.role in ("given", "numbers"):
                sources.append(cell.source if cell.role == "given" else numbers)
            elif cell.role == "check":
                sources.extend(_HIDDEN.findall(cell.source))
        return sources

    def notebook(self, numbers: str, student: str | None) -> NotebookNode:
        """What a student is given. Without a student, it is a practice copy."""
        notebook = copy.deepcopy(self._blank)
        notebook.metadata["bayesviz"] = {"assignment": self.name, "student": student}
        heading = STAMP.format(assignment=self.name, student=student)
        for cell in notebook.cells:
            if cell.id == "numbers":
                cell.source = f"{heading if student else '# Practice numbers'}\n{numbers}"
        return preprocessors.ComputeChecksums().preprocess(notebook, {})[0]


def built_in() -> list[str]:
    """The names of the assignments that ship with the package."""
    return sorted(path.stem for path in BUILT_IN.glob("*.md"))


def _assignment(name: str, value: Any) -> str:
    plain = value.tolist() if isinstance(value, np.ndarray | np.generic) else value
    try:
        ast.literal_eval(repr(plain))
    except (ValueError, SyntaxError):
        raise ValueError(f"{name} must be a number, text, list or array, not {plain!r}") from None
    is_array = isinstance(value, np.ndarray)
    text = _literal(plain)
    if len(name + text) > 85 and isinstance(plain, list):
        text = "[\n" + "".join(f"    {_literal(row)},\n" for row in plain) + "]"
        text = f"\n{textwrap.indent(text, '    ')}\n" if is_array else text
    return f"{name} = np.array({text})" if is_array else f"{name} = {text}"


def _literal(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_literal, value))}]"
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str) else repr(value)


def _cells(text: str) -> list[Cell]:
    cells: list[Cell] = []
    for node in jupytext.reads(text, fmt="md").cells:
        roles = [role for role in _ROLES if role in node.metadata]
        # A misspelt role would hand out the cell as it stands, solution and all.
        if len(roles) > 1 or set(node.metadata) - {*_ROLES, "lines_to_next_cell", "region_name"}:
            raise ValueError(
                f"a cell is marked {dict(node.metadata)}; use one of {', '.join(_ROLES)}."
            )
        role = roles[0] if roles else "given" if node.cell_type == "code" else "text"
        if (role in ("text", "written")) != (node.cell_type == "markdown"):
            raise ValueError(f"the {role} cell {node.source[:40]!r} is of the wrong type.")
        if role in ("answer", "check", "written"):
            question = str(node.metadata[role])
            cells.append(Cell(f"{question}-{role}", role, node.source, question))
        else:
            count = 1 + sum(cell.role == role for cell in cells)
            name = "numbers" if role == "numbers" else f"{role}-{count}"
            cells.append(Cell(name, role, node.source))
    for cell in cells:
        markers = [cell.source.count(f"{end} SOLUTION") for end in ("BEGIN", "END")]
        if markers[0] < markers[1]:
            raise ValueError(f"a BEGIN SOLUTION marker in {cell.id} is missing or misspelt.")
    ids = [cell.id for cell in cells]
    if repeated := {name for name in ids if ids.count(name) > 1}:
        raise ValueError(f"it has more than one cell {min(repeated)}.")
    return cells


def _questions(cells: list[Cell]) -> list[Question]:
    questions: list[Question] = []
    title, prompt, seen = "", "", set()
    for cell in cells:
        seen.add(cell.id)
        if cell.role == "text":
            headings = list(re.finditer(r"^#+ (.*)", cell.source, re.M))
            title = headings[-1][1] if headings else title
            prompt = cell.source[headings[-1].end() :] if headings else f"{prompt}\n\n{cell.source}"
        if cell.role not in ("check", "written"):
            continue
        taken = _RESERVED | {question.id for question in questions}
        if not re.fullmatch(r"[A-Za-z]\w{0,39}", cell.question, re.A) or cell.question in taken:
            raise ValueError(f"give the question {cell.question!r} a new name, such as q1.")
        stated = re.search(r"\s*\((\d+(?:\.\d+)?) points?\)", title)
        if not stated:
            raise ValueError(f"the heading of {cell.question} must end like '(4 points)'.")
        points, name = float(stated[1]), title.replace(stated[0], "")
        if cell.role == "written":
            questions.append(Question(cell.question, name, points, (), prompt.strip(), cell.source))
            continue
        if f"{cell.question}-answer" not in seen:
            raise ValueError(f"{cell.question} has no answer cell before its check.")
        parts = _parts(cell, first=sum(len(question.parts) for question in questions))
        total = sum(part.points for part in parts)
        if not parts or round(total - points, 6):
            raise ValueError(
                f"the heading of {cell.question} says {points:g} points, "
                f"but its hidden @part tests add up to {total:g}."
            )
        questions.append(Question(cell.question, name, points, parts))
    if not questions:
        raise ValueError("it has no questions.")
    if unchecked := {cell.question for cell in cells} - {"", *(q.id for q in questions)}:
        raise ValueError(f"{min(unchecked)} has no check cell.")
    return questions


def _parts(cell: Cell, first: int) -> tuple[Part, ...]:
    if re.search(r"^\s*@part\b", _HIDDEN.sub("", cell.source), re.M):
        raise ValueError(f"{cell.question} has a @part outside its HIDDEN TESTS markers.")
    parts: list[Part] = []
    for statement in ast.parse("\n".join(_HIDDEN.findall(cell.source))).body:
        for decorator in getattr(statement, "decorator_list", []):
            match decorator:
                case ast.Call(
                    ast.Name("part"),
                    [ast.Constant(int(points) | float(points)), ast.Constant(str(label))],
                ):
                    parts.append(Part(first + len(parts), label, points))
    return tuple(parts)


def _clear(cells: list[Cell]) -> NotebookNode:
    """Have nbgrader lock the cells, and take out solutions, hidden tests and mark schemes."""
    notebook = nbformat.v4.new_notebook()
    notebook.metadata["kernelspec"] = {
        "display_name": "Python 3",
        "language": "python",
        "name": "python3",
    }
    points = {question.id: question.points for question in _questions(cells)}
    for cell in cells:
        solution, graded = cell.role in ("answer", "written"), cell.role in ("check", "written")
        marks = {"grade_id": cell.id, "grade": graded, "solution": solution, "locked": not solution}
        marks |= {"schema_version": 3} | ({"points": points[cell.question]} if graded else {})
        is_prose = cell.role in ("text", "written")
        new = nbformat.v4.new_markdown_cell if is_prose else nbformat.v4.new_code_cell
        source = "" if cell.role == "numbers" else cell.source
        notebook.cells.append(new(source, id=cell.id, metadata={"nbgrader": marks}))
    for step in (
        preprocessors.LockCells(),
        # This stub doesn't raise, so Run All works on a blank notebook.
        preprocessors.ClearSolutions(code_stub={"python": "..."}),
        preprocessors.ClearHiddenTests(),
        preprocessors.ClearMarkScheme(),
        preprocessors.CheckCellMetadata(),
    ):
        step.log.disabled = True  # it would print the faulty cell above our one-line message
        try:
            notebook, _ = step.preprocess(notebook, {})
        finally:
            step.log.disabled = False
    for node, cell in zip(notebook.cells, cells, strict=True):
        if cell.role == "answer":  # `x = ...` needs no stub beneath it
            node.source = re.sub(r"\n+\.\.\.$", "", node.source, flags=re.M)
            node.source = re.sub(r"^(def .*:\n +)\.\.\.$", r"\1return ...", node.source, flags=re.M)
        node.source = node.source.strip("\n")
        if cell.role == "check":
            node.source = node.source.strip() or "# This question has hidden tests only."
            node.metadata["jupyter"] = {"source_hidden": True}  # a hint should wait for an attempt
        # nbgrader hands out whatever stands between markers that it doesn't recognise.
        if stray := re.search(r"#\s*(BEGIN|END)\W+(SOLUTION|HIDDEN|MARK).*", node.source, re.I):
            raise ValueError(f"the marker {stray[0]!r} in {cell.id} is misspelt.")
    return notebook
