"""What every platform's file provides."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Protocol

from ..people import People
from ..sheet import Sheet


@dataclass(frozen=True)
class Sender:
    """What a name in a download says. `students` are those on the roster whom it could mean."""

    students: list[str]
    called: str
    number: str = ""  # the platform's own, for the student
    prefix: str = ""  # the name, up to where the student's own file name begins
    handed_in: str = ""
    late: bool = False
    attempt: int = 0  # grows with each upload, where the name shows that


@dataclass(frozen=True)
class Entry:
    """A student's row in a sheet. `user_id` is the platform's, and may be the roster's too."""

    name: str
    keys: list[str] = field(default_factory=list)
    number: str = ""
    user_id: str = ""
    handed_in: str = ""
    days_late: int = 0
    due: str = ""  # this student's own deadline, as ISO text
    team: str = ""  # the group's name, on a team assignment
    refusal: str = ""  # a clause that says why the platform will drop a mark for this row


@dataclass(frozen=True)
class Column:
    """A column of marks. One without a title is the sheet's only one."""

    place: int
    title: str
    out_of: str = ""
    refusal: str = ""  # sentences that say why no mark can go here, and what to do
    decimal_comma: bool = False


def marks_column(
    sheet: Sheet, place: int, title: str, out_of: str, refusal: str, usual_comma: bool = False
) -> Column:
    """A column that writes decimals as its maximum does, or else its marks, or else as usual."""
    if re.fullmatch(r"[1-9]\d?,\d{3}\.\d+|[1-9],\d{3}", out_of):  # a thousand or more
        out_of = out_of.replace(",", "")
    numbers = (re.fullmatch(r"\d+([.,])\d+", cell) for cell in [out_of, *sheet.values(place)])
    has_comma = next((found[1] == "," for found in numbers if found), usual_comma)
    return Column(place, title, out_of, refusal, has_comma)


class Platform(Protocol):
    NAME: str
    UPLOAD: str  # where the lecturer takes the exported files
    RENAMES_PAGES: bool  # whether a page reaches the student under their own file's name
    TAKES_EXTRA_CREDIT: bool  # whether it keeps a mark above the column's maximum

    def sender(self, piece: str, people: People) -> Sender | None:
        """Read the name of one folder or file of a download."""

    def id_columns(self, sheet: Sheet) -> list[str]:
        """If the sheet is this platform's list of a class, the columns that could give the ids."""

    def takes_marks(self, sheet: Sheet) -> bool:
        """Whether the sheet is the one in which this platform takes marks back."""

    def is_student(self, sheet: Sheet, row: list[str]) -> bool: ...

    def entry(self, sheet: Sheet, row: list[str]) -> Entry: ...

    def columns(self, sheet: Sheet) -> list[Column]: ...

    def is_empty(self, cell: str) -> bool:
        """Whether a cell of a column of marks holds no mark."""

    def warnings(self, sheet: Sheet) -> list[str]:
        """Sentences for the lecturer to read before uploading this sheet."""

    def comment(
        self, sheet: Sheet, row: list[str], text: str, earlier: Collection[str] = ()
    ) -> None:
        """Put feedback in the row, if the platform has no better way to take it.

        It replaces a text of ours, such as one of the `earlier`. The lecturer's words stay.
        """

    def page_name(self, entry: Entry, sent: Sender | None, file: str) -> str | None:
        """The name under which the platform hands a file to this student, if there is one."""
