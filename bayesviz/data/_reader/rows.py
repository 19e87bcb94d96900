"""Rows of delimited text, with the numbers that a spreadsheet would give them."""

import csv
import io
import re
from collections.abc import Iterator
from typing import NamedTuple

from ...language import _

SAMPLE = 200  # the layout is judged by this many rows that aren't blank
_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|.+")


class Row(NamedTuple):
    number: int
    cells: list[str]
    line: int  # how many lines of text stand above it


def rows_of(text: str, delimiter: str, first: int = 1, as_saved: bool = False) -> Iterator[Row]:
    """Yield the rows that aren't blank, with their cells stripped or just as they were saved."""
    lines = (line[0] for line in _LINE.finditer(text))  # no copy, where only the first are wanted
    # Strict, or a stray quote would swallow the rows after it.
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=not as_saved, strict=True)
    number, line = first - 1, 0
    try:
        for number, cells in enumerate(reader, first):
            if "".join(cells).strip():
                yield Row(number, cells if as_saved else [*map(str.strip, cells)], line)
            line = reader.line_num
    except csv.Error:
        message = _(
            'Row {number} has a quotation mark (") out of place, or a cell of over 131,072 '
            "characters. Put quotes around whole cells only, and double any inside."
        )
        raise ValueError(message.format(number=number + 1)) from None


def with_tabs(rows: list[list[str]], width: int = 0) -> str:
    """The rows as text, with short ones filled up to `width` cells."""
    text = io.StringIO()
    filled = (cells + [""] * (width - len(cells)) for cells in rows)
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(filled)
    return text.getvalue()


def trimmed(cells: list[str]) -> list[str]:
    """Return a row without the empty cells at its end."""
    return cells[: max((j + 1 for j, cell in enumerate(cells) if cell), default=0)]
