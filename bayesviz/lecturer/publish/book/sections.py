"""A lesson's `## ` headings, by whose numbers an exercise names the section that teaches it."""

import re
from collections.abc import Callable

from ..lesson import Cell
from ..links import VERBATIM

_HEADING = re.compile(VERBATIM + r"|^(?=## (?P<title>[^\n]*))", re.DOTALL | re.MULTILINE)


def headings(cells: list[Cell]) -> list[str]:
    texts = (cell.source for cell in cells if cell.kind == "markdown")
    return [one["title"] for text in texts for one in _HEADING.finditer(text) if one["title"]]


def before_each_heading(text: str, insertion: Callable[[], str]) -> str:
    return _HEADING.sub(lambda found: insertion() if found["title"] else found[0], text)


def anchor(number: int) -> str:
    """The same in every language. Section 0 is what comes before the first heading."""
    return f"bv-section-{number}" if number else "cell-0"
