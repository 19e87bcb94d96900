"""Decide what to run: the notebook from top to bottom, as Restart and Run All does.

The provided cells run once beforehand, which makes good any that were deleted. A question is tested
when the next one begins.
"""

import ast
import re
import textwrap
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from itertools import chain
from typing import Literal

from ....language import N_, _
from ....phrases import is_wide
from ...colab_cell import IS_INSTALLED
from ...fields import is_filling, without_comments
from .._notebook.cell_code import as_python, statements
from .._notebook.outline import A_LIST, ID_CELL, LANGUAGE_CELL, LAST_CELL, Outline, Question
from .._notebook.submission import Submission, SubmittedCell

# The cells that ask for an id and set the language, which are no part of a student's work.
_OPENING = re.compile(
    r"(#.*\n)?(student_id *=.*|(from .*\n)+\nuse_language.*\naccept_full_width\(\))"
)
_SHOWN_TEXT = re.compile(
    r'(?:#.*\n)?from .* import show_text\n+show_text\("[\w-]+", "(text-\d+)", ".*"\)'
)
_CHECKS = re.compile(r"@visible_check|\b(check_choice|check_working|read_answers)\(")
_CHECK = "check"  # names a cell of visible checks that has lost its own name


@dataclass(frozen=True)
class Step:
    """Code to run. A test has a `part` and no source.

    A `given` step is from the master, and a `provided` one is a cell that was left as it was.
    A blank in this cell doesn't wipe out the value of a `spared` name.
    """

    kind: Literal["given", "provided", "student", "test"]
    place: str  # a message, which `where` fills in
    source: str = ""
    part: int = -1
    label: str = ""  # of the part
    question: str = ""
    spared: tuple[str, ...] = ()

    def where(self, translated: Callable[[str], str] = str) -> str:
        """The step in the reader's words. `translated` gives them a part's label."""
        return _(self.place).format(question=self.question, part=translated(self.label))


@dataclass
class Plan:
    """The steps, and by question the text and the pictures of each answer."""

    steps: list[Step] = field(default_factory=list)
    answers: dict[str, str] = field(default_factory=dict)
    pictures: dict[str, list[str]] = field(default_factory=dict)
    written: list[str] = field(default_factory=list)  # the questions that are answered in words
    blank: bool = True
    changes_numbers: bool = False
    strayed: list[str] = field(default_factory=list)  # written answers that may be elsewhere


def plan(master: Outline, numbers: str, submission: Submission) -> Plan:
    """The steps that grade a submission, and what it answers."""
    result = Plan(written=[question.id for question in master.questions if not question.parts])
    cells = _identify(master, submission)
    for provided in master.cells:
        if provided.role in ("given", "numbers"):
            source = numbers if provided.role == "numbers" else provided.source
            result.steps.append(Step("given", N_("a provided cell"), source))
    sections = _sections(master, cells)
    for place, (question, section) in enumerate(zip(master.questions, sections, strict=True)):
        for cell in section:
            if cell.is_code:
                steps = _steps(master, numbers, cell, question)
                if cell.id == f"{question.id}-answer":
                    steps = [replace(steps[0], spared=_answered_above(master, sections, place))]
                result.steps += steps
        result.steps += [
            Step("test", N_("the test of {part}"), part=p.index, label=p.label)
            for p in question.parts
        ]
        own = _answer(master, question, section)
        texts = (_as_prose(c) if c.is_code and not question.parts else c.source for c in own)
        result.answers[question.id] = "\n\n".join(dict.fromkeys(texts)).strip()
        result.pictures[question.id] = [picture for cell in own for picture in cell.pictures]

    work = [cell for cell in cells if _is_work(master, cell)]
    result.blank = all(cell.id == "numbers" for cell in work)
    result.changes_numbers = any(c.id == "numbers" and _changes(c.source, numbers) for c in cells)
    if any(not cell.is_code and not _is_answer(cell, result) for cell in work):
        result.strayed = [name for name in result.written if not result.answers[name]]
    return result


def _is_answer(cell: SubmittedCell, work: Plan) -> bool:
    """Whether a text is part of some written answer, and so has not strayed."""
    return any(cell.source.strip() in work.answers[name] for name in work.written)


def _identify(master: Outline, submission: Submission) -> list[SubmittedCell]:
    """Name the cells that lost their metadata by their text, and give the student's own no name."""
    by_text = {text: name for name, text in master.released.items() if text}
    cells: list[SubmittedCell] = []
    for cell in submission.cells:
        cell = _without_numbers(master, _as_released_now(master, cell))
        name = cell.id
        if name in master.released and not (cell.is_code and name.startswith("text-")):
            pass
        elif "the numbers of student" in cell.source or "exec(my_numbers(" in cell.source:
            name = "numbers"
        elif "check_notebook(" in cell.source:
            name = LAST_CELL
        elif _OPENING.fullmatch(cell.source.strip()) or IS_INSTALLED in cell.source:
            name = ID_CELL
        elif name not in (LANGUAGE_CELL, ID_CELL) and not name.startswith("practice"):
            name = by_text.get(cell.source.strip(), "")
            name = name or (_CHECK if _CHECKS.search(cell.source) else "")
        cell = replace(cell, id=name)
        if name.endswith("-answer") and name in master.released:
            copies = [other for other in submission.cells if other.id == name and other.is_code]
            if any(other.id == name for other in cells):
                cell = replace(cell, source=_filled_in(cell.source, master.released[name]))
            # An answer is run even if its only cell was turned into text by a stray key.
            cell = replace(cell, is_code=cell.is_code or not copies)
        if cell.source.strip():
            cells.append(cell)
    return cells


def _as_released_now(master: Outline, cell: SubmittedCell) -> SubmittedCell:
    """An older handout has the master's comments, and asks for no list. Neither is work."""
    bare = (cell.source if cell.is_code else without_comments(cell.source)).strip()
    for name in [cell.id] if cell.id in master.released else master.released:
        text = master.released[name].strip()
        if A_LIST in text and bare == text.replace(A_LIST, ""):
            return replace(cell, source=text)
        if bare != cell.source.strip() and (bare == text or is_filling(bare, text)):
            return replace(cell, source=bare)
    return cell


def _without_numbers(master: Outline, cell: SubmittedCell) -> SubmittedCell:
    """A text that shows a student's numbers, as the master has it. Any other cell is left alone."""
    source = cell.source.strip()
    if cell.is_code:
        names = shown.groups() if (shown := _SHOWN_TEXT.fullmatch(source)) else ()
    else:
        texts = [cell.id] if cell.id in master.released else list(master.released)
        names = tuple(name for name in texts if is_filling(source, master.released[name].strip()))
    for name in names:
        if name in master.released and name.startswith("text-"):
            return SubmittedCell(name, False, master.released[name] or source)
    return cell


def _sections(master: Outline, cells: list[SubmittedCell]) -> list[list[SubmittedCell]]:
    """The cells of each question. One that was copied or moved out of order begins no question."""
    released = [cell.id for cell in master.cells]
    named = [(place, cell.id) for place, cell in enumerate(cells) if cell.id in master.released]
    matcher = SequenceMatcher(None, released, [name for _place, name in named], autojunk=False)
    landmarks = {
        named[block.b + step][0]: block.a + step
        for block in matcher.get_matching_blocks()
        for step in range(block.size)
    }
    sections: list[list[SubmittedCell]] = [[] for _question in master.questions]
    position = 0
    for place, cell in enumerate(cells):
        position = landmarks.get(place, position)
        begun = sum(question.start <= position for question in master.questions[1:])
        sections[begun].append(cell)
    # A written answer is the same wherever its cell has got to.
    for question, section in zip(master.questions, sections, strict=True):
        strayed = [c for c in cells if c.id == f"{question.id}-written" and c not in section]
        section[:0] = [replace(cell, is_code=False) for cell in strayed]
    return sections


def _steps(master: Outline, numbers: str, cell: SubmittedCell, question: Question) -> list[Step]:
    is_answer = cell.id == f"{question.id}-answer"
    where = N_("the answer to {question}") if is_answer else N_("a cell under {question}")
    step = Step("student", where, as_python(cell.source), question=question.id)
    if cell.source.strip() == master.released.get(cell.id):
        step = replace(step, kind="provided")
    if cell.id != "numbers":
        return [step]
    given = Step("given", N_("the numbers"), numbers)
    return [given, step, given] if _changes(cell.source, numbers) else [given, step]


def _is_work(master: Outline, cell: SubmittedCell) -> bool:
    """Whether the student wrote or changed this cell."""
    if cell.id.endswith(_CHECK):  # each release of bayesviz may word its checks in its own way
        return False
    if cell.id in master.released:
        known = master.released[cell.id].strip()  # a student's outline has no prose or figures
        return bool(known or cell.id == "numbers") and cell.source.strip() != known
    return not cell.id


def _answer(
    master: Outline, question: Question, section: list[SubmittedCell]
) -> list[SubmittedCell]:
    """What the student wrote under a question. Scratch code is no part of a written answer."""
    meant = (f"{question.id}-answer", f"{question.id}-written")
    asked = {name for other in master.questions for name in other.names}
    names = [cell.id for cell in section]
    end = names.index(LAST_CELL) if LAST_CELL in names else len(names)

    def is_theirs(cell: SubmittedCell) -> bool:
        if cell.id or question.parts or not cell.is_code:
            return not cell.id
        return _has_words(cell.source) and not asked & _defined([cell])

    found = [
        cell
        for place, cell in enumerate(section)
        if (place < end and is_theirs(cell)) or (cell.id in meant and _is_work(master, cell))
    ]
    # Failing those, it may be below the last cell, or typed into the question itself.
    return found or [
        cell
        for cell in section
        if is_theirs(cell) or (cell.id.startswith("text-") and _is_work(master, cell))
    ]


def _has_words(source: str) -> bool:
    """Whether a code cell holds comments or sentences, or is no Python at all."""
    code = statements(source).values()
    texts = [
        node.value
        for statement in code
        for node in ast.walk(statement)
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    ]
    is_prose = not code and not source.lstrip().startswith(("%", "!"))
    # Chinese has no spaces, and a line of it can pass for a name.
    is_chinese = not source.isascii() and any(map(is_wide, source))
    return is_prose or is_chinese or "#" in source or any(" " in text.strip() for text in texts)


def _as_prose(cell: SubmittedCell) -> str:
    """A code cell as Markdown: comments alone are a paragraph, and anything else stays as it is."""
    if statements(cell.source):
        return textwrap.indent(cell.source, "    ")
    return re.sub(r"(?m)^[ \t]*#+ ?", "", cell.source)


def _answered_above(
    master: Outline, sections: list[list[SubmittedCell]], place: int
) -> tuple[str, ...]:
    """The names that the student set in cells of their own, above a question's answer cell.

    One that was set under an earlier question may be scratch work, and counts only if it is all
    that there is.
    """
    question = master.questions[place]
    own = [[cell for cell in section if not cell.id and cell.is_code] for section in sections]
    here, before = _defined(own[place]), _defined(chain(*own[:place]))
    taken = {name for earlier in master.questions[:place] for name in earlier.names}
    lone = before - taken - _defined(chain(*own[place + 1 :]))
    return tuple(name for name in question.names if name in here | lone)


def _defined(cells: Iterable[SubmittedCell]) -> set[str]:
    code = [statement for cell in cells for statement in statements(cell.source).values()]
    nodes = (node for statement in code for node in ast.walk(statement))
    functions = {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    return functions | {name.id for name in _names(*code) if _is_set(name)}


def _filled_in(source: str, blank: str) -> str:
    """A second copy of an answer cell, without the blanks that would wipe out the first."""
    lines, blanks = source.split("\n"), statements(blank)
    for text, statement in statements(source).items():
        if text in blanks and "..." in text:
            for number in range(statement.lineno - 1, statement.end_lineno or 0):
                lines[number] = ""
    return "\n".join(lines)


def _changes(source: str, numbers: str) -> bool:
    """Whether the cell gives one of the numbers a new value, and not merely a new form."""
    released = statements(numbers)
    ours = {name.id for name in _names(*released.values()) if _is_set(name)}
    for text, statement in statements(source).items():
        used = [name for name in _names(statement) if name.id in ours]
        if text not in released and used and all(map(_is_set, used)):
            return True
    return False


def _names(*code: ast.stmt) -> list[ast.Name]:
    return [node for one in code for node in ast.walk(one) if isinstance(node, ast.Name)]


def _is_set(name: ast.Name) -> bool:
    return isinstance(name.ctx, ast.Store)
