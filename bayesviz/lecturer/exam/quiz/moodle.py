"""Moodle XML: a category for each question, which holds its variants."""

import base64
import html
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from ....course.variants import Variant
from ....language import _, in_language
from ....phrases import listed
from ..plan import Exam
from .answers import Answer, Boxes, answer_to
from .cloze import gaps, inert
from .elements import document, element
from .options import OneOf, SomeOf, Unmarkable
from .pool import Item, Pool, pools
from .text import bullets, paragraphs, words
from .tolerance import Band, plain

FILE = "quiz-moodle.xml"
_MOST_SHARES = 10  # Moodle imports only the fractions on its list, which has 1/10 but not 1/11
_LONGEST_NAME = 200  # of a category, whose column holds 255 characters


def write_moodle(exam: Exam, folder: Path) -> None:
    with in_language(exam.language):
        filled = pools(exam, "Moodle", _answer_to)
        quiz = element("quiz", _category(exam.title), *_instructions(exam))
        for number, pool in enumerate(filled, start=1):
            quiz.append(_category(exam.title, _category_name(number, pool)))
            quiz.extend(_questions(pool))
    (folder / FILE).write_bytes(document(quiz))


def _answer_to(variant: Variant) -> Answer:
    answer = answer_to(variant)
    if isinstance(answer, SomeOf):
        right = len(answer.right)
        if max(right, len(answer.options) - right) > _MOST_SHARES:
            raise Unmarkable(f"has over {_MOST_SHARES} right or wrong options", "Offer fewer.")
    return answer


def _category_name(number: int, pool: Pool) -> str:
    """A random question doesn't take its variants' points, so the lecturer needs to see them."""
    return _("{number}. {title} (points: {points})").format(
        number=f"{number:02}", title=pool.title, points=plain(pool.question.points)
    )


def _category(*names: str) -> Element:
    # A slash in a name is doubled, and a space keeps it from the slashes between names.
    steps = (f" {_name(name).replace('/', '//')} " for name in names)
    path = "/".join(["$course$", "top", *(s if "/" in s else s.strip() for s in steps)])
    return element("question", element("category", element("text", path)), type="category")


def _name(text: str) -> str:
    """Moodle strips tags from a name, and keeps entities."""
    return html.escape(" ".join(text.split()), quote=False)[:_LONGEST_NAME]


def _instructions(exam: Exam) -> Iterator[Element]:
    if text := paragraphs(exam.instructions):
        name = element("name", element("text", _("Instructions")))
        yield element("question", name, _html("questiontext", text), type="description")


def _questions(pool: Pool) -> Iterator[Element]:
    for number, item in enumerate(pool.items, start=1):
        name = _("{title}, variant {number}").format(title=pool.title, number=number)
        kind, marking = _marking(item)
        yield element(
            "question",
            element("name", element("text", _name(name))),
            _question_text(item),
            _html("generalfeedback", item.solution),
            element("defaultgrade", plain(pool.question.points)),
            *marking,
            type=kind,
        )


def _question_text(item: Item) -> Element:
    text = inert(item.html("@@PLUGINFILE@@"))
    if isinstance(item.answer, Boxes) and item.answer.shape:
        text += gaps(item.answer, item.hint)
    field = element("questiontext", element("text", text), format="html")
    if item.picture:
        data = base64.b64encode(item.picture.png).decode()
        field.append(element("file", data, name=item.picture.name, path="/", encoding="base64"))
    return field


def _marking(item: Item) -> tuple[str, list[Element]]:
    if isinstance(item.answer, OneOf):
        return "multichoice", [*_one_of(item.answer, item.hint)]
    if isinstance(item.answer, SomeOf):
        return "multichoice", [*_some_of(item.answer, item.hint)]
    if item.answer.shape:
        return "cloze", []  # its marking is in its text
    return "numerical", [*_numerical(item.answer, item.hint)]


def _numerical(boxes: Boxes, hint: str) -> Iterator[Element]:
    """The first answer that fits a response is the one that counts."""

    def banded(band: Band, percent: int, feedback: str) -> Element:
        answer = _answer(plain(band.value), percent, feedback)
        answer.append(element("tolerance", plain(band.margin)))
        return answer

    yield banded(boxes.right[0], 100, "")
    for (band,), message in boxes.mistakes:
        yield banded(band, 0, message)
    if hint:
        yield _answer("*", 0, hint)


def _one_of(choice: OneOf, hint: str) -> Iterator[Element]:
    yield from _layout(single=True, shuffled=not choice.is_ordered)
    for option in choice.options:
        feedback = "" if option.is_right else option.message or hint
        yield _answer(inert(option.html), 100 * option.is_right, feedback, format="html")


def _some_of(choice: SomeOf, hint: str) -> Iterator[Element]:
    """The wrong options take away as much as the right ones give, so ticking all earns nothing."""
    yield from _layout(single=False, shuffled=False)
    # Moodle has feedback for an option, but none for a set of them.
    feedback = paragraphs(hint) + bullets(
        _("If you chose {choice}: {message}").format(
            choice=listed(choice.options[place] for place in places), message=message
        )
        for places, message in choice.mistakes
    )
    yield _html("partiallycorrectfeedback", feedback)
    yield _html("incorrectfeedback", feedback)
    right, wrong = len(choice.right), len(choice.options) - len(choice.right)
    for place, option in enumerate(choice.options):
        percent = 100 / right if place in choice.right else -100 / wrong
        yield _answer(inert(words(option)), percent, "", format="html")


def _layout(single: bool, shuffled: bool) -> Iterator[Element]:
    yield element("single", str(single).lower())
    yield element("shuffleanswers", str(shuffled).lower())
    yield element("answernumbering", "none")  # an option may itself be a letter


def _answer(text: str, percent: float, feedback: str, **attributes: str) -> Element:
    content = element("text", text), _html("feedback", paragraphs(feedback))
    return element("answer", *content, fraction=plain(round(percent, 5)), **attributes)


def _html(tag: str, markup: str) -> Element:
    return element(tag, element("text", inert(markup)), format="html")
