"""The sheet of an Excel workbook that holds the table, as rows of text."""

import datetime
import io
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from itertools import islice
from typing import Any

from ...language import _
from .report import Report
from .rows import SAMPLE, trimmed
from .text import MAY_BE_THOUSANDS, has_name, listing

MAX_UNZIPPED_BYTES = 500_000_000

_DAMAGE = (zipfile.BadZipFile, zlib.error, KeyError, IndexError, SyntaxError, OSError, TypeError)
_ZERO_PADDED = re.compile(r"(0{2,})(?:_.|;.*)?")
# What openpyxl tells us only if it holds every cell in memory, twice.
_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="(\w+:\w+)"')
_UNCALCULATED = re.compile(
    rb'<c r="(\w+)"(?![^>]*t="str")[^>]*><f[^<]*(?:</f>)?(?:<v ?/>|<v></v>)?</c>'
)


def read_sheet(
    content: bytes, name: str | None, hint: str | None, report: Report
) -> list[list[str]]:
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # about styles, not values
            sheet = _choose(_open(content), name, hint, report)
            rows, xml = list(_rows(sheet)), sheet._get_source().read()
    except _DAMAGE as error:
        message = _("The workbook is damaged ({error}). Save it again as .xlsx or as CSV UTF-8.")
        raise ValueError(message.format(error=error)) from error
    if cell := _UNCALCULATED.search(xml):
        report.fault(
            _("Cell {cell} holds a formula that was never calculated.").format(
                cell=cell[1].decode()
            ),
            _("Open the workbook in a spreadsheet program and save it."),
            instead=_("Such cells count as empty until a spreadsheet program saves the workbook."),
        )
    for merged in _MERGED.findall(xml):
        _fill_down(rows, merged.decode())
    return rows


def _open(content: bytes) -> Any:
    from openpyxl.reader.excel import ExcelReader  # slow to import, and most files are text

    parts = zipfile.ZipFile(io.BytesIO(content)).infolist()
    names = [part.filename for part in parts]
    if not any(re.fullmatch(r"xl/workbook.*\.xml", name) for name in names):
        message = _(
            "This is a zip archive of {names}. Give the table alone, as CSV UTF-8 or .xlsx."
        )
        raise ValueError(message.format(names=listing(names, 3)))
    if sum(part.file_size for part in parts) > MAX_UNZIPPED_BYTES:
        message = _("The workbook unzips to over the limit of {limit} MB. Save it as CSV UTF-8.")
        raise ValueError(message.format(limit=MAX_UNZIPPED_BYTES // 10**6))
    reader = ExcelReader(io.BytesIO(content), read_only=True, data_only=True)
    reader.read_chartsheet = lambda *_: None  # charts hold no cells, and some fail to load
    reader.read()
    return reader.wb


def _choose(book: Any, name: str | None, hint: str | None, report: Report) -> Any:
    report.sheets = book.sheetnames
    if name is not None:
        if name not in book.sheetnames:
            message = _("There is no sheet {name!r} with cells. Choose from {sheets}.")
            raise ValueError(message.format(name=name, sheets=listing(book.sheetnames)))
        return book[name]

    merits = {}
    for sheet in [s for s in book.worksheets if s.sheet_state == "visible"] or book.worksheets:
        rows = list(islice(filter(None, _rows(sheet)), SAMPLE))
        widths = [sum(map(bool, cells)) for cells in rows]
        is_table = sum(width > 1 for width in widths) > 1
        merits[sheet.title] = any(has_name(cells, hint) for cells in rows), is_table, sum(widths)
    best = max(merits, key=merits.__getitem__)
    rivals = [title for title in merits if title != best and merits[title][:2] == merits[best][:2]]
    if rivals and any(merits[best][:2]):
        message = _("Read the sheet {sheet!r} and left out {others}.")
        advice = report.offer(_("To read another, {do}."), "sheet", rivals[0])
        report.note(message.format(sheet=best, others=listing(rivals)), advice)
    return book[best]


def _rows(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # some programs state too small a size, which would cut off rows
    return (trimmed([*map(_as_text, cells)]) for cells in sheet.iter_rows())


def _fill_down(rows: list[list[str]], merged: str) -> None:
    """A cell that is merged down several rows belongs to each, but only the first stores it."""
    from openpyxl.utils import range_boundaries

    column, top, _last_column, bottom = range_boundaries(merged)
    for cells in filter(None, rows[top:bottom]):
        cells += [""] * (column - len(cells))
        cells[column - 1] = "".join(rows[top - 1][column - 1 : column])


def _as_text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int) or (isinstance(value, float) and value.is_integer()):
        padded = _ZERO_PADDED.fullmatch(cell.number_format)
        return str(int(value)).zfill(len(padded[1]) if padded else 0)
    if isinstance(value, float) and MAY_BE_THOUSANDS.fullmatch(str(value)):
        return f"{value}0"  # a stored number has no second reading
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return re.sub(r"_x00[01][0-9A-F]_", " ", str(value))  # Excel's code for a control character
