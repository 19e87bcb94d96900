"""What every platform's file provides."""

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


@dataclass(frozen=True)
class Entry:
    """A student's row in a sheet. `user_id` is the platform's, and may be the roster's too."""

    name: str
    keys: list[str] = field(default_factory=list)
    number: str = ""
    user_id: str = ""
    handed_in: str = ""
    days_late: int = 0


@dataclass(frozen=True)
class Column:
    """A column of marks. One without a title is the sheet's only one."""

    place: int
    title: str
    out_of: str = ""


class Platform(Protocol):
    NAME: str
    UPLOAD: str  # where the lecturer takes the exported files

    def sender(self, piece: str, people: People) -> Sender | None:
        """Read the name of one folder or file of a download."""

    def id_columns(self, sheet: Sheet) -> list[str]:
        """If the sheet is this platform's list of a class, the columns that could give the ids."""

    def takes_marks(self, sheet: Sheet) -> bool:
        """Whether the sheet is the one in which this platform takes marks back."""

    def is_student(self, sheet: Sheet, row: list[str]) -> bool: ...

    def entry(self, sheet: Sheet, row: list[str]) -> Entry: ...

    def columns(self, sheet: Sheet) -> list[Column]: ...

    def comment(self, sheet: Sheet, row: list[str], text: str) -> None:
        """Put feedback in the row, if the platform has no better way to take it."""

    def page_name(self, entry: Entry, sent: Sender | None, file: str) -> str | None:
        """The name under which the platform hands a file to this student, if there is one."""
