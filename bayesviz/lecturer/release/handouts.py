"""The notebooks that students get: their own, the whole class's, and a practice copy."""

import copy
import functools
import json
import re
import textwrap
from collections.abc import Callable, Sequence
from itertools import takewhile
from typing import Any, Concatenate, ParamSpec

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from ...course.fields import FIELD, Values, in_markdown, in_plain_text, values_in
from ...course.homework._notebook.outline import (
    ID_CELL,
    LANGUAGE_CELL,
    LAST_CELL,
    STAMP,
    VERSION,
    Question,
)
from ...course.homework._notebook.variants import packed
from ...course.homework.practice import SEPARATOR
from ...language import _, in_language
from ..markers import PROSE
from ..master import Master
from .reading_call import reading_calls
from .scoping import scoped

_More = ParamSpec("_More")
_IMPORT = "from bayesviz.course.homework import"
_LANGUAGE = f"""\
from bayesviz import use_language
{_IMPORT} accept_full_width

use_language("{{language}}")
accept_full_width()"""
_FOLDED = {"jupyter": {"source_hidden": True}}


def _in_its_language(
    write: Callable[Concatenate[Master, _More], NotebookNode],
) -> Callable[Concatenate[Master, _More], NotebookNode]:
    """Our own words in a notebook are in the language of its master's edition."""

    @functools.wraps(write)
    def written(master: Master, /, *more: _More.args, **named: _More.kwargs) -> NotebookNode:
        with in_language(master.language):
            return write(master, *more, **named)

    return written


@_in_its_language
def for_student(master: Master, numbers: str, student: str, tag: str) -> NotebookNode:
    """`tag` names the release, so that the notebook is graded by the version that it came from."""
    heading = [STAMP.format(assignment=master.name, student=student), VERSION.format(tag=tag)]
    if master.language != "en":  # the stamp is read by the grader
        heading.append(_comment(_("These are your numbers.")))
    notebook = _copy(master, "\n".join([*heading, numbers]), numbers, student=student, version=tag)
    notebook.metadata["bayesviz"]["numbers"] = numbers
    return _to_hand_in(master, notebook)


@_in_its_language
def for_class(master: Master, pool: Sequence[str], tag: str) -> NotebookNode:
    """One notebook for everyone, which is the same whoever is on the class list."""
    lines = [
        _comment(_("Your numbers, from the id in the first cell")),
        VERSION.format(tag=tag),
        f"{_IMPORT} my_numbers\n",
        f'exec(my_numbers(student_id, "{master.name}", "{packed(pool)}"))',
    ]
    notebook = _copy(master, "\n".join(lines), pool[0], student=None, version=tag)
    for place, cell in enumerate(notebook.cells):
        if cell.id == "numbers":
            cell.metadata.update(copy.deepcopy(_FOLDED))
        elif _has_numbers(master, cell, pool[0]):
            notebook.cells[place] = _shown_text(master, cell)
    ask = _("Type your student id between the quotes. Then run the cells in order.")
    first = new_code_cell(f'{_comment(ask)}\nstudent_id = ""', id=ID_CELL)
    first.metadata["deletable"] = False
    notebook.cells.insert(int(master.language != "en"), first)
    return _to_hand_in(master, notebook)


def _has_numbers(master: Master, cell: NotebookNode, numbers: str) -> bool:
    """Whether it is a text that reads differently for each student."""
    fields = FIELD.finditer(master.released[cell.id]) if cell.id.startswith("text-") else ()
    return any(field["name"] in values_in(numbers) for field in fields)


def _shown_text(master: Master, cell: NotebookNode) -> NotebookNode:
    """Markdown can't read a variable, so code shows the text. Until it is run, names stand in."""
    text = master.released[cell.id]
    arguments = (json.dumps(one, ensure_ascii=False) for one in (master.name, cell.id, text))
    source = _comment(_("Run this cell to see the text with your numbers in it."))
    source += f"\n{_IMPORT} show_text\n\nshow_text({', '.join(arguments)})"
    output = new_output("display_data", {"text/markdown": in_markdown(text, None)})
    metadata = cell.metadata | copy.deepcopy(_FOLDED)
    return new_code_cell(source, id=cell.id, metadata=metadata, outputs=[output])


@_in_its_language
def for_practice(master: Master, numbers: str, marks_itself: bool) -> NotebookNode:
    """If it marks itself, it holds the hidden tests and the solutions."""
    heading = _comment(_("Practice numbers"))
    notebook = _copy(master, f"{heading}\n{numbers}", numbers, student=None)
    cells = notebook.cells

    def place(name: str) -> int:
        return [cell.id for cell in cells].index(name)

    notice = _(
        "**This is a practice copy.** Its numbers are the same for everyone: don't hand it in."
    )
    if marks_itself:
        more = _("Its checks say whether you are right, and each question has a worked solution.")
        notice += f" {more}" if master.language == "en" else more
    cells.insert(place(master.cells[0].id) + 1, new_markdown_cell(notice, id="practice"))
    if not marks_itself:
        return notebook

    for question in master.questions:
        last = place(f"{question.id}-{'check' if question.parts else 'written'}")
        if question.parts:
            cells[last].source = f'practice.mark("{question.id}")'
            del cells[last].metadata["jupyter"]
        worked = _worked(master, question, values_in(numbers))
        cells.insert(last + 1, new_markdown_cell(worked, id=f"practice-{question.id}"))
    tests = SEPARATOR.join(master.test_sources(numbers))
    literal = repr(tests) if "'''" in tests else f"r'''\n{tests}\n'''"
    source = _comment(_("Run this cell: it marks your answers."))
    source += f"\n{_IMPORT} Practice\n\n# ruff: noqa: E501, F401\n# fmt: off"
    source += f"\npractice = Practice({literal})"
    marker = new_code_cell(source, id="practice-tests", metadata=copy.deepcopy(_FOLDED))
    first = master.cells[master.questions[0].start].id
    cells.insert(max(place(first), place("practice") + 1), marker)
    return notebook


def _worked(master: Master, question: Question, values: Values) -> str:
    is_english = master.language == "en"
    steps = [
        _("- **{part}.** {hint}").format(
            part=_capital(part.label) if is_english else _literally(master.translated(part.label)),
            hint=_literally(in_plain_text(master.translated(part.hint), values)),
        )
        for part in question.parts
        if part.hint
    ]
    code = f"```python\n{master.solution(question)}\n```" if question.parts else ""
    reread = question.reread and _("Reread {places}.").format(places=question.reread)
    body = filter(
        None, ["\n".join(steps), code or in_markdown(question.model_answer, values), reread]
    )
    title = _("Solution") if question.parts else _("A model answer")
    return "\n\n".join([f"<details><summary>{title}</summary>", *body, "</details>"])


def _capital(text: str) -> str:
    is_name = "_" in text or "," in text or " " not in text  # of a function, as it is typed
    return _literally(text if is_name else text[0].upper() + text[1:])


def _literally(text: str) -> str:
    """Plain text as Markdown."""
    return re.sub(r"([*_$`\\])", r"\\\1", text).replace("<", "&lt;")


def _copy(master: Master, numbers_cell: str, numbers: str, **stamp: Any) -> NotebookNode:
    notebook = copy.deepcopy(_blank(master, tuple(re.findall(r"(?m)^(\w+) = ", numbers))))
    notebook.metadata["bayesviz"] = {"assignment": master.name, **stamp}
    for cell in notebook.cells:
        if cell.id == "numbers":
            cell.source = numbers_cell
        elif _has_numbers(master, cell, numbers):
            cell.source = in_markdown(cell.source, values_in(numbers))
    if master.language != "en":
        notebook.metadata["bayesviz"]["language"] = master.language
        source = _comment(_("Run this cell first: it sets the language."))
        source += "\n" + _LANGUAGE.format(language=master.language)
        metadata = copy.deepcopy(_FOLDED) | {"deletable": False}
        notebook.cells.insert(0, new_code_cell(source, id=LANGUAGE_CELL, metadata=metadata))
    return notebook


@functools.lru_cache(maxsize=4)
def _blank(master: Master, numbers: tuple[str, ...]) -> NotebookNode:
    """The cells, locked but for the answers. nbgrader's marks let its Validate button work."""
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    notebook, provided = new_notebook(metadata={"kernelspec": kernel}), list[str]()
    points = {question.id: question.points for question in master.questions}
    calls = reading_calls(master)
    for place, cell in enumerate(master.cells):
        source = master.released[cell.id]
        is_answer, is_graded = cell.role in ("answer", "written"), cell.role in ("check", "written")
        marks = {"grade_id": cell.id, "grade": is_graded, "solution": is_answer}
        marks |= {"locked": not is_answer, "schema_version": 3}
        metadata: dict[str, Any] = {"nbgrader": marks, "deletable": False}
        if is_graded:
            marks["points"] = points[cell.question]
        if not is_answer:
            metadata["editable"] = False
        if cell.role == "given":
            provided.append(source)
        if cell.role == "check":
            if call := calls.get(cell.question):
                source = f"{call}\n\n\n{source}"
            if (wrapped := scoped(source, provided, numbers)) != source:
                source = _comment(_("Run this cell to check your answer.")) + f"\n{wrapped}"
            metadata |= _FOLDED  # a hint should wait for an attempt
        new = new_markdown_cell if cell.role in PROSE else new_code_cell
        notebook.cells.append(new(source, id=cell.id, metadata=metadata))
        if cell.role == "answer" and cell.question in calls and _has_figure_next(master, place):
            source = _comment(_("Run this cell to read an answer that you typed as text."))
            source += f"\n{scoped(calls[cell.question], provided, numbers)}"
            metadata = copy.deepcopy(_FOLDED) | {"deletable": False, "editable": False}
            name = f"{cell.question}-first-check"
            notebook.cells.append(new_code_cell(source, id=name, metadata=metadata))
    return notebook


def _has_figure_next(master: Master, place: int) -> bool:
    """Whether one stands between this answer and its check, and so may need the answer's value."""
    check = f"{master.cells[place].question}-check"
    between = takewhile(lambda cell: cell.id != check, master.cells[place:])
    return any(cell.role == "figure" for cell in between)


def _comment(text: str) -> str:
    return textwrap.indent(text, "# ")


def _to_hand_in(master: Master, notebook: NotebookNode) -> NotebookNode:
    notebook.metadata["bayesviz"]["outline"] = master.public()
    if "numbers" not in master.released:
        notebook.metadata["bayesviz"]["numbers"] = ""
    # nbgrader's Validate button heeds only graded cells.
    marks = {"grade_id": LAST_CELL, "grade": True, "points": 0, "solution": False, "locked": True}
    metadata = {"nbgrader": marks | {"schema_version": 3}, "deletable": False, "editable": False}
    advice = _(
        "Before you hand in: save, choose Kernel ▸ Restart Kernel and Run All Cells, and read what "
        "this\ncell says. It runs your saved notebook as the grader will."
    )
    source = f'{_comment(advice)}\n{_IMPORT} check_notebook\n\ncheck_notebook("{master.name}")'
    notebook.cells.append(new_code_cell(source, id=LAST_CELL, metadata=metadata))
    return notebook
