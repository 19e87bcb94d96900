"""A table of students, such as a roster or a gradebook, and a platform's file of one."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

_NAME_COLUMNS = (
    ["name"],
    ["full name"],
    ["student name"],
    ["姓名"],
    ["first name", "last name"],
    ["first name", "surname"],
    ["given name", "family name"],
)
_KEY_COLUMN = re.compile(
    r"(sis)?login(id|name)?|username|(e-?)?mail(address)?|sisuserid|idnumber|student(id|number)"
    r"|学号|用户名|(电子)?邮箱|电子邮件(地址)?"
)
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+\.\w+")
MAX_BYTES = 20 * 2**20


@dataclass
class Sheet:
    """Cells as they stand. Columns are found by name, whatever its case and spacing."""

    header: list[str]
    rows: list[list[str]]
    _names: list[str] = field(init=False)

    def __post_init__(self) -> None:
        self._names = [plain(name) for name in self.header]

    def places(self, name: str) -> list[int]:
        wanted = plain(name)
        return [place for place, own in enumerate(self._names) if own == wanted]

    def has(self, *names: str) -> bool:
        return all(map(self.places, names))

    def cell(self, row: list[str], name: str) -> str:
        """Empty if there is no such column."""
        return next((row[place].strip() for place in self.places(name)), "")

    def name(self, row: list[str]) -> str:
        columns = next((names for names in _NAME_COLUMNS if self.has(*names)), [])
        return " ".join(self.cell(row, column) for column in columns).strip()

    def keys(self, row: list[str]) -> list[str]:
        """A student's logins, e-mails and registry numbers."""
        cells = zip(self._names, map(str.strip, row), strict=False)
        found = [cell for name, cell in cells if _KEY_COLUMN.fullmatch(name) and cell.strip("-")]
        if not any("mail" in name for name in self._names):  # headed in another language
            found += [cell.strip() for cell in row if _EMAIL.fullmatch(cell.strip())][:1]
        return list(dict.fromkeys(found))


@dataclass
class Download(Sheet):
    """A platform's own file, which has to go back to it changed in nothing but the marks."""

    separator: str
    encoding: str
    quoted: bool
    line_end: str

    def content(self) -> bytes:
        quoting: Any = csv.QUOTE_ALL if self.quoted else csv.QUOTE_MINIMAL
        text = io.StringIO()
        csv.writer(
            text, delimiter=self.separator, quoting=quoting, lineterminator=self.line_end
        ).writerows([self.header, *self.rows])
        return text.getvalue().encode(self.encoding)


def read_download(
    path: Path, recognised: Callable[[Sheet], bool], encoding: str | None = None
) -> Download:
    """Read a delimited file, from the first row that makes it a `recognised` sheet."""
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"{path} is over {MAX_BYTES >> 20} MB, so it is no sheet of marks.")
    content = path.read_bytes()
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise ValueError(
            f"{path} is a workbook or a zip. Give the sheet as downloaded, or as CSV UTF-8."
        )
    encoding = encoding or json.detect_encoding(content)
    try:
        text = content.decode(encoding).removeprefix("\ufeff")
    except (UnicodeError, LookupError):
        raise ValueError(
            f"{path} is not {encoding} text. Give the sheet as the platform wrote it, "
            "or name its encoding, as in --encoding cp1252."
        ) from None
    fault = ""
    for separator in ",;\t":
        try:
            lines = io.StringIO(text, newline="")
            table = [row for row in csv.reader(lines, delimiter=separator) if "".join(row).strip()]
        except csv.Error as error:
            fault = f" ({error})"
            continue
        for top, header in enumerate(table[:10]):
            rows = [row + [""] * (len(header) - len(row)) for row in table[top + 1 :]]
            if len(header) > 1 and recognised(Sheet(header, rows)):
                line_end = "\r\n" if "\r\n" in text else "\n"
                quoted = f'"{header[0]}"{separator}"{header[1]}"' in text
                return Download(header, rows, separator, encoding, quoted, line_end)
    raise ValueError(
        f"{path} is not Moodle's grading worksheet, Canvas's gradebook or Blackboard's{fault}. "
        "Give the sheet as you downloaded it. The grades are also in the course's grades folder."
    )


def plain(name: str) -> str:
    return "".join(unicodedata.normalize("NFKC", name).replace("_", " ").casefold().split())


def number(text: str) -> float | None:
    """A mark as a platform writes it, with a decimal point or comma."""
    found = re.fullmatch(r"\d+([.,]\d+)?", plain(text))
    return float(found[0].replace(",", ".")) if found else None
