"""A file as text. Its format is told by its content, and not by its name."""

import json
import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

from ...bad_input import InputError
from ...language import N_, _
from .arff import is_arff, read_arff
from .report import Report
from .rows import with_tabs
from .workbook import read_sheet

Source = str | os.PathLike[str] | BinaryIO

MAX_BYTES = 250_000_000
MAX_ROWS = 5_000_000
MAX_CELLS = 50_000_000

_NOT_TEXT = N_(
    "The file is not a table: it seems to be a picture, a PDF or a program's own format."
)
_OTHER_FORMATS = {
    rb"\xd0\xcf\x11\xe0": N_("This is an old .xls workbook, or one with a password."),
    rb"PK.*opendocument\.spreadsheet": N_("This is an OpenDocument spreadsheet (.ods)."),
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!": N_("This file is compressed: unpack it."),
    rb'\s*(\{\s*["}]|\[\s*[\[{"])': N_("This is a JSON file."),
    rb"\s*<(?i:\?xml|!doctype|html|table)": N_("This is a web page or an XML file."),
    rb"%PDF|\{\\rtf|<stata_dta>": _NOT_TEXT,
}
_OPENING_BYTES = 1000  # by which a format is told


@dataclass
class File:
    text: str  # a workbook or an ARFF file is written out with tabs
    lines: int
    format: str  # "text", "xlsx" or "arff"
    encoding: str = ""
    header: int | None = None  # the row of names, if the format says
    categorical: list[str] = field(default_factory=list)  # the columns that it declares so


def open_file(
    source: Source, report: Report, encoding: str | None, sheet: str | None, hint: str | None
) -> File:
    """`hint` is a column's name. Of several sheets, one that has it is preferred."""
    content = _read_bytes(source)
    for signature, kind in _OTHER_FORMATS.items():
        if re.match(signature, content[:_OPENING_BYTES].removeprefix(b"\xef\xbb\xbf"), re.DOTALL):
            raise InputError(
                _(kind), _("Save the table as CSV UTF-8 or .xlsx, and give that file.")
            )
    if content.startswith(b"PK\x03\x04"):
        rows = read_sheet(content, sheet, hint, report)
        width = max(map(len, rows), default=0)
        check_size(cells=width * len(rows))
        return File(with_tabs(rows, width), len(rows), "xlsx")

    # JSON's rule never guesses a legacy encoding: it is UTF-8, or UTF-16 or 32 where marked.
    encoding = encoding or json.detect_encoding(content)
    text = _decode(content, encoding, report)
    if text.startswith("```"):  # pasted with its Markdown fence, whose lines become blank
        text = re.sub(r"(?m)^```\w*", "", text)
    lines = text.count("\n") or text.count("\r")
    check_size(rows=lines - 1)
    if not is_arff(text):
        return File(text, lines, "text", encoding)
    check_size(cells=text.count(","))
    rows, categorical = read_arff(text)
    return File(with_tabs(rows), lines, "arff", encoding, 1, categorical)


def check_size(size: int = 0, rows: int = 0, cells: int = 0) -> None:
    if size > MAX_BYTES or rows > MAX_ROWS or cells > MAX_CELLS:
        message = _(
            "The file is over the limit of {size:,} bytes, {rows:,} rows or {cells:,} cells. Read "
            "a sample of it."
        )
        raise ValueError(message.format(size=MAX_BYTES, rows=MAX_ROWS, cells=MAX_CELLS))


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
        check_size(size=source.seek(0, os.SEEK_END))
        source.seek(0)  # so that an upload can be read again, with another target
    content = source.read() if source.seekable() else source.read(MAX_BYTES + 1)
    if isinstance(content, str):
        raise ValueError("The file is open as text. Pass its path, or open it with mode 'rb'.")
    check_size(size=len(content))
    return content


def _decode(content: bytes, encoding: str, report: Report) -> str:
    try:
        text = content.decode(encoding)
    except LookupError:
        cause = _("There is no encoding called {encoding!r}.").format(encoding=encoding)
    except UnicodeDecodeError as error:
        if re.search(rb"[\0-\x08]", content[:_OPENING_BYTES]):
            raise InputError(_(_NOT_TEXT), _("Save it as CSV UTF-8.")) from None
        cause = _("Line {line} of the file is not {encoding} text.").format(
            line=content.count(b"\n", 0, error.start) + 1, encoding=encoding
        )
    else:
        if "\0" not in text:
            return text.removeprefix("\ufeff")
        cause = _("Line {line} of the file has a NUL character, so it is not plain text.").format(
            line=text.count("\n", 0, text.index("\0")) + 1
        )
    raise InputError(
        cause,
        _("Save it as CSV UTF-8."),
        report.offer(_("For Excel's plain CSV from Chinese Windows, {do}."), "encoding", "gbk"),
        report.offer(_("For one from Western Windows, {do}."), "encoding", "cp1252"),
    )
