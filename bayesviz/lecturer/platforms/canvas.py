"""Canvas names work `<lastfirst>_[LATE_]<user id>_<attachment id>_<file>`."""

import re
from collections.abc import Collection

from ..people import People
from ..sheet import Sheet, plain
from .common import Column, Entry, Sender, marks_column

NAME = "Canvas"
UPLOAD = "Grades ▸ Import, then the assignment's Re-Upload Submissions"
RENAMES_PAGES, TAKES_EXTRA_CREDIT = True, True
_PIECE = re.compile(r"([^\s.]+?)_((?i:LATE_))?(\d+)_(\d+)(?=_.*\.\w+$)")
_ANONYMOUS = re.compile(r"(LATE_)?anon_[A-Za-z0-9]+_(\d+)(?=_)")
_ASSIGNMENT = re.compile(r"(.*?) ?[(（]\d+[)）]", re.S)


def sender(piece: str, people: People) -> Sender | None:
    if found := _ANONYMOUS.match(piece):
        return Sender([], "", "", found[0], late=bool(found[1]), attempt=int(found[2]))
    if not (found := _PIECE.match(piece)):
        return None
    students = people.called(found[1], run_together=True)
    # The user id settles between namesakes. Alone, it could be anyone's id by chance.
    if (owner := people.with_key(found[3])) in students:
        students = [str(owner)]
    return Sender(
        students, found[1], found[3], found[0], late=bool(found[2]), attempt=int(found[4])
    )


def id_columns(sheet: Sheet) -> list[str]:
    return ["ID"] if takes_marks(sheet) else []


def takes_marks(sheet: Sheet) -> bool:
    has_name = sheet.has("Student") or sheet.has("LastName", "FirstName")
    is_ours = sheet.has("Section") or sheet.has("SIS User ID") or sheet.has("SIS Login ID")
    return has_name and is_ours and sheet.has("ID")


def is_student(sheet: Sheet, row: list[str]) -> bool:
    """The gradebook has rows for points and posting policies, and the student of Student View."""
    name = plain(entry(sheet, row).name)
    if not sheet.cell(row, "ID"):
        return name not in ("", "pointspossible")
    return name not in ("student,test", "teststudent")


def entry(sheet: Sheet, row: list[str]) -> Entry:
    user_id = sheet.cell(row, "ID")
    return Entry(sheet.name(row) or sheet.cell(row, "Student"), sheet.keys(row), user_id, user_id)


def columns(sheet: Sheet) -> list[Column]:
    points = next((row for row in sheet.rows if "pointspossible" in map(plain, row)), None)
    students = [row for row in sheet.rows if sheet.cell(row, "ID") and is_student(sheet, row)]
    listed = []
    for place, name in enumerate(sheet.header):
        if found := _ASSIGNMENT.fullmatch(name.strip()):
            out_of = points[place].strip() if points else ""
            refusal = _refusal(found[1], out_of, {plain(row[place]) for row in students})
            listed.append(marks_column(sheet, place, found[1], out_of, refusal))
    return listed


def _refusal(title: str, out_of: str, cells: set[str]) -> str:
    if re.fullmatch(r"\(\D+\)", plain(out_of)):  # "(read only)", in any language
        return f"Canvas calculates {title!r} itself. Choose the assignment's column with --column."
    if cells == {"n/a"}:
        return (
            f"Canvas shows N/A throughout {title!r}, as it does under anonymous grading, and "
            "imports no marks for it. Post its grades or turn anonymous grading off, then export "
            "the gradebook again."
        )
    if cells & {"complete", "incomplete"}:
        return (
            f"Canvas shows {title!r} as Complete/Incomplete, which has no place for points. "
            "Set the assignment's Display Grade As to Points, then export the gradebook again."
        )
    return ""


def is_empty(cell: str) -> bool:
    return cell.strip() in ("", "-")


def warnings(sheet: Sheet) -> list[str]:
    return []


def comment(sheet: Sheet, row: list[str], text: str, earlier: Collection[str] = ()) -> None:
    pass


def page_name(entry: Entry, sent: Sender | None, file: str) -> str | None:
    """Canvas takes a file only as a comment on an attachment that this student sent."""
    return f"{sent.prefix}_{file}" if sent and sent.number in (entry.number, "") else None
