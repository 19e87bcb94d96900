"""Words that a lecturer reads in English, and a student in the language of their notebook."""

import re
from collections.abc import Callable
from typing import Any, Self

from .... import language
from ....phrases import listed

RIGHT, WRONG, NOT_ATTEMPTED = "right", "wrong", "not attempted"
_PLACE = re.compile(r"lesson (\d+), sections? (\d+(?:(?:, | and | to )\d+)*)")


class Phrase(str):
    """An English text that keeps its template and fields, and so can be translated later.

    >>> note = Phrase("In {where}.", where=Phrase("a cell"))
    >>> note, in_words(note, {"In {where}.": "Dans {where}.", "a cell": "une cellule"}.get)
    ('In a cell.', 'Dans une cellule.')
    """

    template: str
    fields: dict[str, Any]

    def __new__(cls, template: str, **fields: Any) -> Self:
        phrase = super().__new__(cls, template.format(**fields) if fields else template)
        phrase.template, phrase.fields = template, fields
        return phrase


def in_words(text: Any, translate: Callable[[str], str] = language._) -> Any:
    """A phrase in the reader's language. Anything else is a value, and stays as it is."""
    if not isinstance(text, Phrase):
        return text
    fields = {name: in_words(field, translate) for name, field in text.fields.items()}
    return translate(text.template).format(**fields) if fields else translate(text.template)


def term(value: str, pgettext: Callable[[str, str], str] = language.pgettext) -> str:
    """What a student is shown for a status or an outcome."""
    if (error := value.removeprefix("your function raised ")) != value:
        return pgettext("homework", "your function raised {error}").format(error=error)
    return pgettext("homework", value) if value in _TERMS else value


def sentence(text: str, pgettext: Callable[[str, str], str] = language.pgettext) -> str:
    return pgettext("homework", "{sentence}.").format(sentence=text[0].upper() + text[1:])


def places(reread: str, pgettext: Callable[[str, str], str]) -> str:
    """A question's `reread`, translated if it is like "lesson 04, sections 1 to 3"."""
    found = _PLACE.findall(reread)
    if not found or _PLACE.sub("", reread).replace(", and ", ""):
        return reread
    template = pgettext("homework", "lesson {lesson}, section {sections}")
    sections = [(lesson, re.split(", | and ", n.replace(" to ", "–"))) for lesson, n in found]
    each = [template.format(lesson=n, sections=listed(some, pgettext)) for n, some in sections]
    return listed(each, pgettext)


def _terms(pgettext: Callable[[str, str], str]) -> set[str]:
    """Written as calls, which is how translators are offered them."""
    return {
        pgettext("homework", "right"),
        pgettext("homework", "wrong"),
        pgettext("homework", "not attempted"),
        pgettext("homework", "not reached"),
        pgettext("homework", "no value, as the cell raised an error"),
        pgettext("homework", "graded"),
        pgettext("homework", "needs marking"),
        pgettext("homework", "needs a choice"),
        pgettext("homework", "blank"),
        pgettext("homework", "timed out"),
        pgettext("homework", "out of memory"),
        pgettext("homework", "crashed"),
        pgettext("homework", "missing"),
        pgettext("homework", "unreadable"),
        pgettext("homework", "ambiguous"),
        pgettext("homework", "pending"),
        pgettext("homework", "grader error"),
    }


_TERMS = _terms(lambda context, english: english)
