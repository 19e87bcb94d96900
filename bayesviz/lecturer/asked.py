"""What a question's text says of its answers: which numbers it names, and which options it has."""

import re
from collections.abc import Sequence
from string import ascii_uppercase

from ..course.fields import values_in
from ..course.homework._marking.notation import is_number
from ..course.homework._marking.solutions import Asked
from ..course.homework._notebook.outline import Question
from .choice_cells import option_lists

_LETTER = r"\$(?P<letter>\\?[A-Za-z]+(?:_\w|_\{\w+\})?)"
_LETTERED = (
    re.compile(_LETTER + r" *= *\{\{ (?P<name>\w+) \}\}\$"),
    re.compile(_LETTER + r"\$\s+(?:=|is(?: the number)?)\s+(?:`|\$?\{\{ )(?P<name>\w+)(?:`| \}\})"),
)


def asked_in(question: Question, originals: Sequence[Question], numbers: str) -> Asked:
    """`originals` are all the questions, untranslated. Options count in either language.

    A test may take an earlier question's answer, and then that question's numbers count too.
    """
    place = [one.id for one in originals].index(question.id)
    original, earlier = originals[place], originals[:place]
    related = [one.prompt for one in earlier if set(one.names) & set(question.names)]
    choices = [part for part in question.parts if part.options]
    options: dict[str, dict[str, str]] = {}
    for prompt in original.prompt, question.prompt:
        for part, texts in zip(choices, option_lists(prompt), strict=False):
            options.setdefault(part.names[0], {}).update(zip(texts, ascii_uppercase, strict=False))
    scalars = [name for name, value in values_in(numbers).items() if is_number(value)]
    named = named_in("\n\n".join([*related, original.prompt]), scalars)
    return Asked(question.names, named, options)


def named_in(prompt: str, numbers: list[str]) -> dict[str, str]:
    """The numbers that a question mentions, by their names and by any letter that it gives them.

    >>> named_in("Take $k = {{ shape }}$ and `cost`.", ["cost", "shape", "size"])
    {'k': 'shape', 'cost': 'cost', 'shape': 'shape'}
    """
    found = [one for pattern in _LETTERED for one in pattern.finditer(prompt)]
    letters = {re.sub(r"[\\{}]", "", one["letter"]): one["name"] for one in found}
    words = set(re.findall(r"\w+", prompt))
    named = letters | {name: name for name in numbers}
    return {label: name for label, name in named.items() if name in numbers and name in words}
