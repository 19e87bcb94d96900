"""A file's table as text, before any cell is given a meaning."""

import json
import os
import re
import unicodedata
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pandas as pd

from .arff import Arff, is_arff
from .delimited import find_separator, split
from .header import SAMPLE, Row, find_header
from .text import listing, tidy
from .workbook import Sheet

Source = str | os.PathLike[str] | BinaryIO

MAX_BYTES = 250_000_000
MAX_ROWS = 5_000_000
MAX_CELLS = 50_000_000

_BLOCK = 50_000  # cells held as Python strings at once; numpy's take a quarter of the memory


@dataclass
class Grid:
    """The cells under a header, with what the file's format says about them."""

    names: list[str]  # "" where a column has none
    header_row: int
    rows: np.ndarray  # each row's number in the file
    cells: np.ndarray  # stripped text, rows by columns
    first_short_row: int | None  # one that ended early, and was filled with empty cells
    kind: str = ""  # "arff", "xlsx" or the separator
    numeric: set[int] = field(default_factory=set)  # columns that the file stores as numbers


def read_cells(
    source: Source,
    header_hint: str | None = None,
    *,
    encoding: str | None = None,
    sheet: str | None = None,
) -> pd.DataFrame:
    """Return every cell of a table as stripped text, indexed by its row number in the file.

    Titles above the header and blank rows are skipped. The row that holds the column name
    `header_hint`, in any case and spacing, is the header; if none does, it is found by its shape.

    >>> import io
    >>> read_cells(io.BytesIO(b"Class list\\n\\nID;Name\\n007;NA\\n"), "id").to_dict("index")
    {4: {'ID': '007', 'Name': 'NA'}}
    """
    grid = read_grid(source, header_hint, encoding, sheet)
    columns = {
        name or f"column {j + 1}": [
            unicodedata.normalize("NFC", cell) for cell in grid.cells[:, j].tolist()
        ]
        for j, name in enumerate(grid.names)
        if name or (grid.cells[:, j] != "").any()
    }
    return pd.DataFrame(columns, index=pd.Index(grid.rows, name="row"), dtype=str)


def read_grid(source: Source, hint: str | None, encoding: str | None, sheet: str | None) -> Grid:
    """Read a file of any supported format, which is told by its content and not by its name."""
    content = _read_bytes(source)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise ValueError(
            "This is an old .xls workbook, or one with a password. "
            "Save it as .xlsx without a password, or as CSV UTF-8."
        )
    if content.startswith(b"PK\x03\x04"):
        rows = Sheet(content, sheet, hint)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # about styles, not values
            grid = _under_header(iter(rows), hint)
        grid.kind, grid.numeric, grid.first_short_row = "xlsx", rows.fractional, None
        return grid

    text = _decode(content, encoding)
    del content
    if text.startswith("```"):  # pasted with its Markdown fence, whose lines become blank
        text = re.sub(r"(?m)^```\w*", "", text)
    _check_size(rows=max(text.count("\n"), text.count("\r")) - 1)
    if is_arff(text):
        _check_size(cells=text.count(","))
        arff = Arff(text)
        grid = _collect((0, arff.names), arff)
        grid.kind, grid.numeric = "arff", arff.numeric
    else:
        separator = find_separator(text, hint)
        _check_size(cells=text.count(separator))
        grid = _under_header(split(text, separator), hint)
        grid.kind = separator
    return grid


def _read_bytes(source: Source) -> bytes:
    if isinstance(source, str | os.PathLike):
        with Path(source).expanduser().open("rb") as file:
            return _read_bytes(file)
    if not hasattr(source, "read"):
        raise ValueError(
            f"Give a file's path or an open binary file, not a {type(source).__name__}. "
            "Wrap bytes in io.BytesIO. A DataFrame needs no reading: y = X.pop(target)."
        )
    if source.seekable():
        _check_size(size=source.seek(0, os.SEEK_END))
        source.seek(0)  # so that an upload can be read again, with another target
        content = source.read()
    else:
        content = source.read(MAX_BYTES + 1)
        _check_size(size=len(content))
    if isinstance(content, str):
        raise ValueError("The file is open as text. Pass its path, or open it with mode 'rb'.")
    return content


def _check_size(size: int = 0, rows: int = 0, cells: int = 0) -> None:
    limits = [(size, MAX_BYTES, "bytes"), (rows, MAX_ROWS, "rows"), (cells, MAX_CELLS, "cells")]
    for amount, limit, unit in limits:
        if amount > limit:
            raise ValueError(
                f"The file is over the limit of {limit:,} {unit}. Read a sample of it."
            )


def _decode(content: bytes, encoding: str | None) -> str:
    remedy = (
        "Save it as CSV UTF-8 or .xlsx, or name its encoding: Excel's plain CSV is "
        "encoding='gbk' on Chinese Windows and encoding='cp1252' on Western Windows."
    )
    try:
        # JSON's rule never guesses a legacy encoding: it is UTF-8, or UTF-16 or 32 where marked.
        text = content.decode(encoding or json.detect_encoding(content))
    except LookupError:
        raise ValueError(f"There is no encoding called {encoding!r}. {remedy}") from None
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise ValueError(
            f"Line {line} of the file is not {error.encoding} text. {remedy}"
        ) from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise ValueError(
            f"Line {line} of the file has a NUL character, so it is not plain text. "
            "Remove it, or save the table as CSV UTF-8 or .xlsx."
        )
    return text.removeprefix("\ufeff")


def _under_header(rows: Iterator[Row], hint: str | None) -> Grid:
    stripped = ((number, [cell.strip() for cell in cells]) for number, cells in rows)
    start = list(islice((row for row in stripped if any(row[1])), SAMPLE))
    if not start:
        raise ValueError("The file is empty. It needs a row of column names, then the data.")
    position = find_header(start, hint)
    number, cells = start[position]
    names = [tidy(cell) for cell in cells]
    while names and not names[-1]:
        names.pop()
    grid = _collect((number, names), chain(start[position + 1 :], rows))
    filled = (grid.cells != "").any(axis=1)
    if not filled.all():
        grid.rows, grid.cells = grid.rows[filled], grid.cells[filled]
    return grid


def _collect(header: Row, rows: Iterable[Row]) -> Grid:
    header_row, names = header
    if repeated := [name for name, count in Counter(names).items() if name and count > 1]:
        raise ValueError(
            f"The header has {listing(repeated)} more than once. "
            "Start the table with one row that gives each column a name of its own."
        )
    if not names:
        raise ValueError("The file names no columns. Put their names above the data.")
    width, first_short_row = len(names), None
    numbers: list[int] = []
    block: list[str] = []
    blocks = []
    for number, cells in rows:
        if len(cells) != width:
            if not "".join(cells).strip():
                continue
            if extra := [cell for cell in cells[width:] if cell.strip()]:
                raise ValueError(
                    f"Row {number} has {listing(extra)} beyond the {width} columns that row "
                    f"{header_row} names. Name every column, and put quotes around any cell "
                    "that contains the separator."
                )
            if len(cells) < width:
                first_short_row = first_short_row or number
            cells = cells[:width] + [""] * (width - len(cells))
        numbers.append(number)
        block += cells
        if len(block) >= _BLOCK:
            _check_size(cells=len(numbers) * width)
            blocks.append(_pack(block))
            block = []
    table = np.concatenate([*blocks, _pack(block)]).reshape(-1, width)
    return Grid(names, header_row, np.array(numbers, dtype=int), table, first_short_row)


def _pack(cells: list[str]) -> np.ndarray:
    return np.array(list(map(str.strip, cells)), dtype=np.dtypes.StringDType())
