"""A table of students, such as a roster or a gradebook, and a platform's file of one."""

import csv
import io
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..bad_input import located
from ..data._reader.report import Report
from ..data._reader.rows import rows_of
from ..data._reader.separator import find_separator
from ..data._reader.source import open_file
from ..data._reader.text import fold

# Patterns for a header as `plain` gives it.
_FULL_NAME = re.compile(
    r"(full|student)?name|姓名|全名|vollständigername|nomcomplet|nom(bre|e)completo"
)
_GIVEN_NAME = re.compile(r"(first|given)name|名字?|vorname|prénom|nombres?|nome|voornaam")
_FAMILY_NAME = re.compile(
    r"(last|family|sur|nach|familien)name|姓氏?|nom(defamille)?|apellido(s|\(s\))?"
    r"|cognome|sobrenome|achternaam"
)
ID_NUMBER_COLUMN = re.compile(
    r"idnumber|[学學][号號]|id号码?|id-?nummer|matrikelnummer|numérod['’]identification|númerodeid"
)
USERNAME_COLUMN = re.compile(
    r"username|用户名|anmeldename|benutzername|nomd['’]utilisateur|nombredeusuario"
)
EMAIL_COLUMN = re.compile(
    r"(e-?)?mail-?(address|adresse)?|(电子)?邮箱|(电子邮件|e-?mail)(地址)?"
    r"|adressedecourriel|direccióndecorreo"
)
_KEY_COLUMN = re.compile(
    r"(sis)?login(id|name)?|sisuserid|student(id|number)|学生id|"
    + "|".join(column.pattern for column in (ID_NUMBER_COLUMN, USERNAME_COLUMN, EMAIL_COLUMN))
)
_HAN = re.compile(r"[\u3400-\u9fff]")
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+\.\w+")
MAX_BYTES = 20 * 2**20
_MOST_TITLE_ROWS = 10  # with the header


@dataclass(eq=False)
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

    def place(self, *names: str) -> int | None:
        """The place of the first of these columns that the sheet has."""
        return next((place for name in names for place in self.places(name)), None)

    def headed(self, pattern: re.Pattern[str]) -> list[str]:
        """The columns whose plain name fits."""
        names = zip(self.header, self._names, strict=True)
        return [name for name, own in names if pattern.fullmatch(own)]

    def values(self, place: int) -> set[str]:
        return {row[place].strip() for row in self.rows}

    def email_columns(self) -> list[str]:
        """The columns that hold nothing but e-mails, whatever they are called."""
        return [
            name
            for place, name in enumerate(self.header)
            if self.rows and all(map(_EMAIL.fullmatch, self.values(place)))
        ]

    def has(self, *names: str) -> bool:
        return all(map(self.places, names))

    def cell(self, row: list[str], *names: str) -> str:
        """The cell in the first of these columns that the sheet has. Empty if it has none."""
        place = self.place(*names)
        return "" if place is None else row[place].strip()

    def name_columns(self) -> list[str]:
        """The column of whole names, or those of given and family names, or none."""
        if self.has("Vorname", "Name") and not self.has("Nachname"):
            return ["Vorname", "Name"]
        given, family = self.headed(_GIVEN_NAME)[:1], self.headed(_FAMILY_NAME)[:1]
        return self.headed(_FULL_NAME)[:1] or (given + family if given and family else [])

    def name(self, row: list[str]) -> str:
        columns = self.name_columns()
        parts = [self.cell(row, column) for column in columns]
        # A Chinese list puts the family name first. The space lets either order be matched.
        if all(map(_HAN.match, columns + parts)):
            parts.reverse()
        return " ".join(parts).strip()

    def keys(self, row: list[str]) -> list[str]:
        """A student's logins, e-mails and registry numbers."""
        cells = zip(self._names, map(str.strip, row), strict=False)
        found = [cell for name, cell in cells if _KEY_COLUMN.fullmatch(name) and cell.strip("-")]
        if not self.headed(EMAIL_COLUMN):
            found += [cell.strip() for cell in row if _EMAIL.fullmatch(cell.strip())][:1]
        return list(dict.fromkeys(found))


@dataclass(eq=False)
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
    with located(path):
        file = open_file(path, report := Report(encoding_flag), encoding, None, None)
        separator = find_separator(file.text, None, report, gaps=False)
        table = [row.cells for row in rows_of(file.text, separator, as_saved=True)]
    if file.format != "text":
        raise ValueError(f"{path} is a workbook. Give the sheet as downloaded, or as CSV UTF-8.")
    for top, header in enumerate(table[:_MOST_TITLE_ROWS]):
        rows = [row + [""] * (len(header) - len(row)) for row in table[top + 1 :]]
        if len(header) > 1 and recognised(Sheet(header, rows)):
            line_end = "\r\n" if "\r\n" in file.text else "\n"
            quoted = f'"{header[0]}"{separator}"{header[1]}"' in file.text
            return Download(header, rows, separator, file.encoding, quoted, line_end)
    raise ValueError(
        f"{path} is not Moodle's grading worksheet, Canvas's gradebook or Blackboard's. "
        "Give the sheet as you downloaded it. The grades are also in the course's grades folder."
    )


def encoding_flag(option: str, value: object) -> str:
    """Of the table reader's options, the lecturer's commands have only this."""
    return f"pass --encoding {value}" if option == "encoding" else ""


def plain(name: str) -> str:
    return fold(name).replace("_", "")


def number(text: str) -> float | None:
    """A mark as a platform writes it, with a decimal point or comma."""
    found = re.fullmatch(r"\d+([.,]\d+)?", plain(text))
    return float(found[0].replace(",", ".")) if found else None
