"""Fit a question's words to paper, and say where that takes the lecturer's eye."""

import re
from collections.abc import Iterator

from ....course.variants import Variant

_ENGLISH = r"(?:`[^`]*`|\$[^$]*\$|[^.?`$])*"  # the rest of a sentence
_CHINESE = r"(?:`[^`]*`|\$[^$]*\$|[^。？`$])*"
_TYPED = r"(?:`[^`]*`|\$[^$]*\$|[^。？，`$\n])*?输入(?:为|时)"
# How to type a symbol: a whole sentence, or the end of one.
_KEYBOARD = [
    rf"(?:(?<=[.?])\s|^)Type\s(?={_ENGLISH}`){_ENGLISH}\.",
    rf",\s(?:and\stype|which\syou\scan\stype)\s(?={_ENGLISH}`){_ENGLISH}",
    rf"(?:(?<=[。？])|^){_TYPED}(?={_CHINESE}`){_CHINESE}。",
    rf"，{_TYPED}(?={_CHINESE}`){_CHINESE}",
]
# What a student can't look at or do in an exam room.
_ELSEWHERE = (
    r"\b(?:sections?|lessons?|exercises?)\s\d[\d.]*\b|\bthe\s(?:summary|lesson|check)\b"
    r"|\b(?:drag|sliders?|sympy|type\s(?=the\b|it\b|[$`]))\b|\[[^\[\]]*\]\((?=[^\s()]*[.#/][a-z])"
    r"|第\s?\d+\s?[节课]|练习\s?\d[\d.]*|小结|本课|拖动|滑块|输入"
)
_FIGURE = r"\b(?:the|first|last)\s(?:figure|picture)\b|图中|[幅的]图(?!像)"
_COLOUR = r"\b(?:blue|orange|green|purple|pink|yellow)\b|[蓝橙绿紫黄]色"
_HTML = r"</[a-z]+>"
_FORMULA_OR_CODE = re.compile(r"```.*?```|\$\$.*?\$\$|\$[^$]*\$", re.DOTALL)
_LAST_BLOCK = re.compile(r"```python(?:(?!```).)*```\s*\Z", re.DOTALL)


def for_paper(question: str) -> str:
    """
    >>> for_paper("Give a formula in $v$. Type the symbols as `v` and `W`. Is it linear?")
    'Give a formula in $v$. Is it linear?'
    """
    for pattern in _KEYBOARD:
        question = re.sub(pattern, "", question, flags=re.MULTILINE)
    return question


def without_typed_answer(solution: str) -> str:
    return _LAST_BLOCK.sub("", solution)


def cautions(variant: Variant, has_figure: bool) -> Iterator[str]:
    """Why a question may not stand on its own."""
    if variant.exercise.form().kind == "code":
        yield f"Exercise {variant.name} asks for Python, which students must write by hand."
    words = _FORMULA_OR_CODE.sub("", for_paper(variant.question))
    pattern = "|".join([_ELSEWHERE, _HTML, _COLOUR if has_figure else _FIGURE])
    found = dict.fromkeys(one.strip(" (") for one in re.findall(pattern, words, re.IGNORECASE))
    if found:
        quoted = ", ".join(f'"{" ".join(one.split())}"' for one in found)
        yield f"Exercise {variant.name} says {quoted}, which may make no sense on paper."
