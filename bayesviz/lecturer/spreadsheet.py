"""Write tables that open in Excel with their text intact, and with no cell a formula."""

import csv
import io
import re
from collections.abc import Sequence
from pathlib import Path

import openpyxl
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

from .record.folder import write

Table = Sequence[Sequence[str | float | None]]

# Where the list separator is a semicolon, Excel starts a new cell or row inside our quotes.
_FORMULA = re.compile(r"(^|[;\t\r\n])(?=[ \"]{0,99}[=+\-@＝＋－＠])")
_ESCAPE = re.compile(r"(^|[;\t\r\n])'(?=[ \"]{0,99}[=+\-@＝＋－＠])")
_LONGEST_CELL = 30_000  # Excel holds 32,767 letters


def write_csv(path: Path, table: Table) -> None:
    text = io.StringIO()
    csv.writer(text).writerows([_csv_cell(cell) for cell in row] for row in table)
    write(path, text.getvalue().encode("utf-8-sig", errors="replace"))


def write_xlsx(path: Path, table: Table) -> None:
    """Unlike a CSV file, a workbook can tell Excel that the id 007 is not the number 7."""
    book = openpyxl.Workbook()
    sheet = book.worksheets[0]
    for row, values in enumerate(table, start=1):
        for column, value in enumerate(values, start=1):
            if isinstance(value, str):
                sheet.cell(row, column, _printable(value)).data_type = "s"
            else:
                sheet.cell(row, column, value)
    sheet.freeze_panes = "B2"
    book.save(content := io.BytesIO())
    write(path, content.getvalue())


def unescape(text: str) -> str:
    """A CSV cell's text, without the apostrophes that kept it from being a formula."""
    return _ESCAPE.sub(r"\1", text)


def _csv_cell(value: str | float | None) -> str:
    if isinstance(value, str):
        return _FORMULA.sub(r"\1'", _printable(value))
    return "" if value is None else f"{value:g}"


def _printable(text: str) -> str:
    return ILLEGAL_CHARACTERS_RE.sub(" ", text).encode(errors="replace").decode()[:_LONGEST_CELL]
