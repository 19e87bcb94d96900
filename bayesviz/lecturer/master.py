"""A master is an assignment as Markdown text, with its solutions and hidden tests."""

import ast
import contextlib
import json
import random
import re
import textwrap
from dataclasses import replace
from pathlib import Path
from typing import Any

import jupytext
import nbformat
import numpy as np

from ..course.fields import without_comments
from ..course.homework._marking.hidden_tests import VISIBLE
from ..course.homework._marking.solutions import PROVIDED, SHARED, SOLUTION
from ..course.homework._notebook.outline import Cell, Outline, Part, Question
from ..course.shipped import LESSONS
from ..language import _, current_language, in_language, pgettext
from ..phrases import listed
from . import twins
from .asked import asked_in
from .choice_cells import option_lists
from .markers import PROSE, STUB, blanked
from .parts import parts_in, with_lazy_mistakes
from .short_cells import NOTES, SHORT, SIGNS, with_short_cells_expanded

BUILT_IN = LESSONS / "src" / "homework"
_ROLES = ("numbers", "figure", "answer", "check", *SHORT, "written")
_HIDDEN = re.compile(r"^[^\n]*BEGIN HIDDEN TESTS.*?END HIDDEN TESTS[^\n]*$", re.S | re.M)
_BLANK = re.compile(r'^\w+ = (?:[\[(]?\.\.\..*|r"""\n\.\.\.\n""")\n', re.M)
_POINTS = re.compile(r"\s*[(（](\d+(?:\.\d+)?) ?(?:points?|分)[)）]")
_PLACE = re.compile(r"lesson (\d+), sections? (\d+(?:(?:, | and | to )\d+)*)")
_LONGEST_LINE = 85  # of a numbers cell
_RUNS_ALONE = ". The numbers cell runs alone, so import or define that name in it."
_RESERVED = {"student", "name", "status", "score", "max_score", "notes"}


class Master(Outline):
    """An assignment's cells and questions, and the text of each cell as a student gets it.

    `languages` has the translations that it was released with, by language. In any `language`, the
    `text`, the parts and all that decides a mark are the original's.
    """

    def __init__(
        self,
        name: str,
        text: str,
        languages: dict[str, dict[str, str]] | None = None,
        language: str = "en",
    ) -> None:
        if not re.fullmatch(r"\w[\w-]{0,39}", name):
            raise ValueError(f"{name!r} can't name an assignment: use letters, digits, - and _.")
        self.name, self.text, self.language = name, text, language
        self.languages = languages or {"en": {}}
        self._editions = {language: self}
        try:
            self.cells = _cells(text)
            self.questions = self._originals = _questions(self.cells)
            with in_language(language):
                if language != "en":
                    self._translate(self.languages.get(language, {}))
                self.released = {
                    cell.id: blanked(cell, self.translated(STUB)) for cell in self.cells
                }
        except (ValueError, SyntaxError, nbformat.ValidationError) as error:
            raise ValueError(f"The master of {name} is faulty: {error}") from error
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

    def edition(self, language: str | None) -> "Master":
        """This assignment in a language or, without one, in the first that it was released in."""
        language = language or next(iter(self.languages))
        if language not in self._editions:
            known = self.languages.get(language)
            kept = {language: self.translations(language) if known is None else known}
            self._editions[language] = Master(self.name, self.text, kept, language)
        return self._editions[language]

    def translations(self, language: str) -> dict[str, str]:
        """The package's translations of this master's passages. A private one's stay as is."""
        if language == "en":
            return {}
        with in_language(language):
            found = {f"string {STUB}": _(STUB)}  # marks an empty answer
        ours = twins.translator(BUILT_IN / f"{self.name}.md", language)
        if not ours:
            return found

        def record(kind: str, text: str) -> str:
            if ours(kind, text) != text:
                found[f"{kind} {text}"] = ours(kind, text)
            return text

        twins.translate_markdown(self.text, record)
        return found

    def _translate(self, passages: dict[str, str]) -> None:
        def translate(kind: str, text: str) -> str:
            return passages.get(f"{kind} {text}", text)

        for place, cell in enumerate(self.cells):
            walk = twins.translate_markdown if cell.role in PROSE else twins.translate_code
            with contextlib.suppress(SyntaxError):  # a figure's cell may hold IPython's magics
                self.cells[place] = replace(cell, source=walk(cell.source, translate))
        self.questions = [
            replace(
                old,
                title=new.title,
                prompt=new.prompt,
                model_answer=new.model_answer,
                reread=_places(old.reread),
            )
            for old, new in zip(self.questions, _questions(self.cells), strict=True)
        ]

    def translated(self, text: str) -> str:
        """Like `_`, for a part's label or hint. What it was released with comes first."""
        passages = self.languages.get(current_language(), {})
        return passages.get(f"string {text}") or passages.get(f"label {text}") or (text and _(text))

    def draw(self, seed: str) -> str:
        """The text of a numbers cell, from the master's `variant` function."""
        source = "\n".join(cell.source for cell in self.cells if cell.role == "numbers")
        if not source:
            return ""
        namespace: dict[str, Any] = {"np": np}
        try:
            exec(source, namespace)
            numbers = namespace["variant"](random.Random(seed))
            return "\n".join(_assignment(name, value) for name, value in numbers.items())
        except Exception as error:
            remedy = _RUNS_ALONE if isinstance(error, NameError) else ""
            raise ValueError(f"variant(rng) in {self.name} failed: {error!r}{remedy}") from error

    def test_sources(self, numbers: str) -> list[str]:
        """All that the hidden tests need: given cells, the numbers, the tests and their hints.

        The solutions tell what kind of value a typed answer is to become.
        """
        sources = [f"__numbers__ = {numbers!r}"]
        questions = {question.id: question for question in self.questions}
        for place, cell in enumerate(self.cells):
            if cell.role in ("given", "numbers"):
                marker = SHARED if place < self.questions[0].start else PROVIDED
                sources.append(marker + (cell.source if cell.role == "given" else numbers))
            elif cell.role == "check":
                question = questions[cell.question]
                stated = question.given and f"{question.given},"
                sources.append(SOLUTION + self.solution(question))
                sources.append(f'__question__ = "{cell.question}", ({stated})')
                sources.append(f"__asked__ = {tuple(asked_in(question, self._originals, numbers))}")
                sources.append(VISIBLE + self.released[cell.id])
                sources += map(with_lazy_mistakes, map(_unmarked, _HIDDEN.findall(cell.source)))
        return sources

    def solution(self, question: Question) -> str:
        """A question's answer cell as it should be filled in."""
        (source,) = [cell.source for cell in self.cells if cell.id == f"{question.id}-answer"]
        return _unmarked(_BLANK.sub("", source))


def built_in() -> list[str]:
    """The names of the assignments that ship with the package."""
    return sorted(path.stem for path in BUILT_IN.glob("*.md"))


def _places(reread: str) -> str:
    """A question's `reread`, translated if it is like "lesson 04, sections 1 to 3"."""
    found = _PLACE.findall(reread)
    if not found or _PLACE.sub("", reread).replace(", and ", ""):
        return reread
    template = pgettext("homework", "lesson {lesson}, section {sections}")
    sections = [(lesson, re.split(", | and ", n.replace(" to ", "–"))) for lesson, n in found]
    each = [template.format(lesson=n, sections=listed(some)) for n, some in sections]
    return listed(each)


def _unmarked(source: str) -> str:
    return re.sub(r"^.*(BEGIN|END) (SOLUTION|HIDDEN TESTS).*\n?", "", source, flags=re.M).strip(
        "\n"
    )


def _assignment(name: str, value: Any) -> str:
    plain = value.tolist() if isinstance(value, np.ndarray | np.generic) else value
    try:
        ast.literal_eval(repr(plain))
    except (ValueError, SyntaxError):
        raise ValueError(f"{name} must be a number, text, list or array, not {plain!r}") from None
    is_array = isinstance(value, np.ndarray)
    text = _literal(plain)
    if len(name + text) > _LONGEST_LINE and isinstance(plain, list):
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
        known = {*_ROLES, *NOTES, "lines_to_next_cell", "region_name"}
        if len(roles) > 1 or set(node.metadata) - known:
            raise ValueError(
                f"a cell is marked {dict(node.metadata)}; use one of {', '.join(_ROLES)}."
            )
        role = roles[0] if roles else "given" if node.cell_type == "code" else "text"
        if (role in PROSE) != (node.cell_type == "markdown"):
            raise ValueError(f"the {role} cell {node.source[:40]!r} is of the wrong type.")
        for short, sign in SIGNS.items():
            if role != short and sign.search(node.source):
                mark = f'{short}="{_current_question(cells)}"'
                raise ValueError(f"the cell {node.source[:40]!r} has a {short}, so mark it {mark}.")
        if role in ("answer", "check", *SHORT, "written"):
            question = str(node.metadata[role])
            notes = [str(node.metadata.get(note, "")) for note in NOTES]
            cells.append(Cell(f"{question}-{role}", role, node.source, question, *notes))
        else:
            count = 1 + sum(cell.role == role for cell in cells)
            name = "numbers" if role == "numbers" else f"{role}-{count}"
            cells.append(Cell(name, role, node.source))
    cells = with_short_cells_expanded(cells)
    for cell in cells:
        markers = [cell.source.count(f"{end} SOLUTION") for end in ("BEGIN", "END")]
        if markers[0] < markers[1]:
            raise ValueError(f"a BEGIN SOLUTION marker in {cell.id} is missing or misspelt.")
    ids = [cell.id for cell in cells]
    if repeated := {name for name in ids if ids.count(name) > 1}:
        raise ValueError(f"it has more than one cell {min(repeated)}.")
    return cells


def _current_question(cells: list[Cell]) -> str:
    """The name of the question that these cells end in, or one from its number if it has none."""
    name, count = "q1", 0
    for cell in cells:
        if cell.role == "text" and any(map(_POINTS.search, re.findall(r"(?m)^#+ .*", cell.source))):
            count += 1
            name = f"q{count}"
        name = cell.question or name
    return name


def _questions(cells: list[Cell]) -> list[Question]:
    questions: list[Question] = []
    title, prompt, seen = "", "", set()
    start = 0
    for position, cell in enumerate(cells):
        seen.add(cell.id)
        if cell.role == "text":
            headings = list(re.finditer(r"^#+ (.*)", cell.source, re.M))
            title = headings[-1][1] if headings else title
            prompt = cell.source[headings[-1].end() :] if headings else f"{prompt}\n\n{cell.source}"
            if headings and _POINTS.search(title):
                start = position
        if cell.role not in ("check", "written"):
            continue
        taken = _RESERVED | {question.id for question in questions}
        if not re.fullmatch(r"[A-Za-z]\w{0,39}", cell.question, re.A) or cell.question in taken:
            raise ValueError(f"give the question {cell.question!r} a new name, such as q1.")
        stated = _POINTS.search(title)
        if not stated:
            raise ValueError(f"the heading of {cell.question} must end like '(4 points)'.")
        points, name = float(stated[1]), without_comments(title.replace(stated[0], ""))
        asked = without_comments(prompt).strip()
        question = Question(cell.question, name, points, prompt=asked, start=start)
        question = replace(question, given=cell.given, reread=cell.reread)
        start = position + 1  # unless a heading says where the next question begins
        if cell.role == "written":
            questions.append(replace(question, model_answer=without_comments(cell.source)))
            continue
        if f"{cell.question}-answer" not in seen:
            raise ValueError(f"{cell.question} has no answer cell before its check.")
        parts = _parts(cell, prompt, first=sum(len(question.parts) for question in questions))
        total = sum(part.points for part in parts)
        if not parts or round(total - points, 6):
            raise ValueError(
                f"the heading of {cell.question} says {points:g} points, "
                f"but its hidden @part tests add up to {total:g}."
            )
        questions.append(replace(question, parts=parts))
    if not questions:
        raise ValueError("it has no questions.")
    if unchecked := {cell.question for cell in cells} - {"", *(q.id for q in questions)}:
        raise ValueError(f"{min(unchecked)} has no check cell.")
    return questions


def _parts(cell: Cell, prompt: str, first: int) -> tuple[Part, ...]:
    if re.search(r"^\s*@part\b", _HIDDEN.sub("", cell.source), re.M):
        raise ValueError(f"{cell.question} has a @part outside its HIDDEN TESTS markers.")
    return parts_in("\n".join(_HIDDEN.findall(cell.source)), first, option_lists(prompt))
