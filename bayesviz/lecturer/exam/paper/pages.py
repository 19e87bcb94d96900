"""The Typst sources of a paper and of a key. `layout.typ` has the functions that they call."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

from ....bad_input import located
from ....course.variants import Variant
from ....language import _
from ..plan import Exam, Question
from . import answers
from .maths import quoted
from .pdf import LAYOUT, text_fonts
from .prose import code, plain, prose
from .wording import for_paper

# Centimetres for working, by the form of the answer.
_ROOM = {"choice": 2, "numbers": 4.5, "formula": 4.5, "code": 6, "working": 8}


@dataclass(frozen=True)
class Item:
    """A question as one version has it."""

    number: int
    question: Question
    variant: Variant
    figure: str | None  # its file, from the source's folder


def paper(exam: Exam, version: int, items: Sequence[Item]) -> str:
    """It holds neither the seed nor the exercises' names, which lead to their solutions."""
    name, student_id = _("Name:"), _("Student ID:")
    parts = [
        _opening(exam, exam.title),
        _head(exam, _("Version {number}").format(number=version)),
        f"#student({quoted(name)}, {quoted(student_id)})",
    ]
    if exam.instructions:
        parts.append(f"#instructions({quoted(exam.instructions)})")
    for item in items:
        with located(f"exercise {item.question.name}"):
            parts.append(_question(item))
    return "\n\n".join(parts) + "\n"


def key_opening(exam: Exam) -> str:
    return _opening(exam, _("Key: {title}").format(title=exam.title)) + "\n"


def key_pages(exam: Exam, version: int, items: Sequence[Item]) -> str:
    """One version's answers at a glance, and then its solutions."""
    headings = _("Question"), _("Exercise"), _("Points"), _("Answer")
    rows, solutions = [", ".join(map(quoted, headings))], []
    for item in items:
        question = item.question
        with located(f"exercise {question.name}"):
            answer = answers.answer(item.variant)
            solutions.append(_worked(item))
        rows.append(f"[{item.number}], {quoted(question.name)}, [{question.points:g}], [{answer}]")
    parts = [
        "#pagebreak(weak: true)",
        _head(exam, _("Key to version {number}").format(number=version)),
        plain(_("The seed is {seed}. It gives these papers again.").format(seed=exam.seed)),
        "#answers(\n  " + ",\n  ".join(rows) + ",\n)",
        *solutions,
    ]
    return "\n" + "\n\n".join(parts) + "\n"


def _opening(exam: Exam, title: str) -> str:
    fonts = ", ".join(map(quoted, text_fonts(exam.language)))
    page_of = _("Page {page} of {pages}").format(page="#page;", pages="#pages;")
    return (
        f'#import "{LAYOUT}": *\n'
        "#show: sheet.with(\n"
        f"  title: {quoted(title)},\n"
        f"  language: {quoted(exam.language)},\n"
        f"  size: {quoted(exam.paper)},\n"
        f"  fonts: ({fonts}),\n"
        f"  page-of: (page, pages) => [{page_of}],\n"
        ")"
    )


def _head(exam: Exam, label: str) -> str:
    total = _("Total: {points}").format(points=_points(exam.points))
    return f"#head({quoted(exam.title)}, {quoted(label)}, {quoted(total)})"


def _points(points: float) -> str:
    words = _("{number} point") if points == 1 else _("{number} points")
    return words.format(number=f"{points:g}")


def _labels(item: Item) -> str:
    label = _("Question {number}").format(number=item.number)
    return f"{quoted(label)}, {quoted(_points(item.question.points))}"


def _content(*parts: str | None) -> str:
    return "[\n" + textwrap.indent("\n\n".join(filter(None, parts)), "  ") + "\n]"


def _question(item: Item) -> str:
    question, variant = item.question, item.variant
    kind = variant.exercise.form().kind
    options = f"room: {_ROOM[kind] if question.room is None else question.room:g}cm"
    if kind not in ("code", "working"):
        options += ", answer: " + quoted(_("Answer:"))
    return f"#question({_labels(item)}, {options})" + _content(
        prose(for_paper(variant.question)),
        plain(_("Mark the place on the figure too.")) if variant.handle else None,
        item.figure and f"#picture({quoted(item.figure)})",
        code(question.signature) if kind == "code" and question.signature else None,
    )


def _worked(item: Item) -> str:
    asked = _content(
        prose(for_paper(item.variant.question)),
        item.figure and f"#picture({quoted(item.figure)}, size: 80%)",
    )
    heading, rows = _("Known mistakes"), answers.mistakes(item.variant.exercise)
    mistakes = rows and f"#mistakes(\n  {quoted(heading)},\n{rows})"
    return f"#worked({_labels(item)}){asked}" + _content(answers.solution(item.variant), mistakes)
