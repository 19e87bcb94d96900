"""Rows of a CSV or TSV file."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby, islice

from .header import SAMPLE, Row, has_name

# On a tie the earlier one wins, since commas also turn up inside numbers and names.
SEPARATORS = "\t;,|，"


def find_separator(text: str, hint: str | None) -> str:
    """Return the separator that cuts the longest run of rows into equally many cells."""

    def merit(separator: str) -> tuple[bool, int, int]:
        rows = []
        with suppress(ValueError):  # quotes make no sense with the wrong separator
            filled = (cells for _, cells in split(start, separator) if "".join(cells).strip())
            for cells in islice(filled, SAMPLE):
                rows.append(cells)
        runs = [len(list(run)) for width, run in groupby(map(len, rows)) if width > 1]
        likely = 0 if runs else start.count(separator)  # to report a stray quote in the first row
        return any(has_name(cells, hint) for cells in rows), max(runs, default=0), likely

    start = text[:1_000_000]
    return max(SEPARATORS, key=merit)


def split(text: str, separator: str) -> Iterator[Row]:
    """Yield each row with its number, counted as a spreadsheet would."""
    spaces = rf" ++(?=[{separator}\r\n]|\Z)"
    if re.search(f'"{spaces}', text):  # csv allows spaces before a quoted cell, but not after it
        text = re.sub(rf'((?<![^{separator}\r\n]) *+"(?:[^"]++|"")*+")(?:{spaces})?', r"\1", text)
    # StringIO would hold four bytes a character.
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), encoding="utf-8", newline="")
    # Strict, or a stray quote would swallow the rows after it.
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            yield number, cells
    except csv.Error as error:
        raise ValueError(
            f'Row {number + 1} has a quotation mark (") out of place, or a cell of over 131,072 '
            f"characters ({error}). Put quotes around whole cells only, and double any inside."
        ) from None
