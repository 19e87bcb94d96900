"""Rows of an Excel workbook."""

import datetime
import io
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from itertools import islice
from typing import Any

from .header import SAMPLE, Row, has_name
from .text import listing

MAX_UNZIPPED_BYTES = 500_000_000

_DAMAGE = (zipfile.BadZipFile, zlib.error, KeyError, IndexError, SyntaxError, OSError, TypeError)
_ZERO_PADDED = re.compile(r"(0{2,})(?:_.|;.*)?")


class Sheet:
    """The sheet of a workbook that holds the table. Iterate over it for numbered rows of text."""

    def __init__(self, content: bytes, name: str | None, hint: str | None) -> None:
        self._content, self._name, self._hint = content, name, hint
        self.fractional: set[int] = set()  # columns that store true fractions, not typed text

    def __iter__(self) -> Iterator[Row]:
        try:
            with zipfile.ZipFile(io.BytesIO(self._content)) as archive:
                if sum(part.file_size for part in archive.infolist()) > MAX_UNZIPPED_BYTES:
                    raise ValueError(
                        f"The workbook unzips to over {MAX_UNZIPPED_BYTES // 10**6} MB, which is "
                        "the limit. Save the sheet as CSV UTF-8, or take a sample of its rows."
                    )
            sheet = self._choose(self._open(data_only=False))
            self.fractional.clear()
            yield from self._rows(sheet)
        except _DAMAGE as error:
            raise ValueError(
                f"The file is damaged, or is not an Excel workbook ({error}). "
                "Save it again as .xlsx or as CSV UTF-8."
            ) from error

    def _open(self, data_only: bool) -> Any:
        import openpyxl  # slow to import, and most files are text

        return openpyxl.load_workbook(
            io.BytesIO(self._content), read_only=True, data_only=data_only
        )

    def _choose(self, book: Any) -> Any:
        if self._name is not None:
            if self._name not in book.sheetnames:
                raise ValueError(
                    f"There is no sheet {self._name!r}. Choose from {listing(book.sheetnames)}."
                )
            return book[self._name]
        sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        if len(sheets) < 2:
            return sheets[0]

        merits = {}
        for sheet in sheets:
            rows = [cells for _, cells in islice(self._rows(sheet), SAMPLE) if any(cells)]
            widths = [sum(map(bool, cells)) for cells in rows]
            named = any(has_name(cells, self._hint) for cells in rows)
            tabular = sum(width > 1 for width in widths) > 1
            merits[sheet] = (named, tabular, len(rows) * max(widths, default=0))
        best = max(sheets, key=merits.__getitem__)
        rivals = [s.title for s in sheets if s is not best and merits[s][:2] == merits[best][:2]]
        if rivals and any(merits[best][:2]):
            warnings.warn(
                f"Read the sheet {best.title!r} and left out {listing(rivals)}. To read another, "
                f"pass sheet={rivals[0]!r} or save it as a file of its own.",
                stacklevel=2,
            )
        return best

    def _rows(self, sheet: Any) -> Iterator[Row]:
        results = None  # a second pass, begun only if the sheet has formulas
        for number, cells in enumerate(_all_rows(sheet), 1):
            if results is None and any(cell.data_type == "f" for cell in cells):
                results = islice(
                    _all_rows(self._open(data_only=True)[sheet.title]), number - 1, None
                )
            if results is not None:
                formulas, cells = cells, next(results)
                for formula, cell in zip(formulas, cells, strict=True):
                    if formula.data_type == "f" and cell.value is None and cell.data_type == "n":
                        raise ValueError(
                            f"Cell {cell.coordinate} holds a formula that was never calculated. "
                            "Open the workbook in a spreadsheet program and save it."
                        )
            self.fractional.update(j for j, cell in enumerate(cells) if type(cell.value) is float)
            yield number, [_as_text(cell) for cell in cells]


def _all_rows(sheet: Any) -> Any:
    sheet.reset_dimensions()  # some programs state too small a size, which would cut off rows
    return sheet.iter_rows()


def _as_text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int) or (isinstance(value, float) and value.is_integer()):
        padded = _ZERO_PADDED.fullmatch(cell.number_format)
        return str(int(value)).zfill(len(padded[1]) if padded else 0)
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return str(value)
