"""Moodle names work `<full name>_<N>_assignsubmission_file`. N is no id, and is new each time."""

import re

from dateutil import parser

from ..people import People
from ..sheet import Sheet, number
from .common import Column, Entry, Sender

NAME = "Moodle"
UPLOAD = "Upload grading worksheet, then Upload multiple feedback files in a zip"
_PIECE = re.compile(r"(.*?)_(\d+)_assignsubmission_[a-z]+(?=_|$)")
_PARTICIPANT = re.compile(r"(\D+?) ?(\d+)")
_DATE = re.compile(r".*\d{4}.* \d{1,2}:\d\d.*")


def sender(piece: str, people: People) -> Sender | None:
    found = _PIECE.match(piece)
    return Sender(people.called(found[1]), found[1], found[2], found[0]) if found else None


def id_columns(sheet: Sheet) -> list[str]:
    """For a grading worksheet, or the list of participants."""
    is_list = sheet.has("Email address", "First name") and not sheet.has("Student ID")
    is_ours = not sheet.has("id") and (is_list or sheet.has("Identifier", "Grade"))
    return ["ID number", "Username", "Email address"] if is_ours else []


def takes_marks(sheet: Sheet) -> bool:
    """The headers are in the teacher's language, so a worksheet is also known by its shape."""
    if sheet.has("Identifier", "Grade"):
        return True
    first = [_PARTICIPANT.fullmatch(row[0].strip()) for row in sheet.rows]
    alike = len({found and found[1] for found in first}) == 1 and all(first)
    return alike and len(sheet.header) > 6 and bool(columns(sheet))


def is_student(sheet: Sheet, row: list[str]) -> bool:
    return True


def entry(sheet: Sheet, row: list[str]) -> Entry:
    participant = _PARTICIPANT.fullmatch(sheet.cell(row, "Identifier") or row[0].strip())
    name = sheet.name(row) if sheet.has("Identifier") or not participant else row[1].strip()
    time = sheet.cell(row, "Last modified (submission)")
    try:  # a date in numbers alone could be day first or month first
        is_clear = _DATE.fullmatch(time) and re.search(r"[A-Za-z]{3}|^\d{4}-", time)
        handed_in = parser.parse(time).isoformat() if is_clear else ""
    except (ValueError, OverflowError):
        handed_in = ""
    days_late = 0
    if late := re.search(r"(?:(\d+) days? )?(\d+ \w+ )*late\b", sheet.cell(row, "Status")):
        days_late = max(1, int(late[1] or 0) + bool(late[2]))
    number_here = participant[2] if participant else ""
    return Entry(name, sheet.keys(row), number_here, "", handed_in, days_late)


def columns(sheet: Sheet) -> list[Column]:
    if sheet.has("Grade"):
        out_of = next(filter(number, (sheet.cell(row, "Maximum grade") for row in sheet.rows)), "")
        return [Column(sheet.places("Grade")[0], "", out_of)]
    for place in range(3, len(sheet.header)):  # the grade stands before its maximum
        values = {row[place].strip() for row in sheet.rows}
        if len(values) == 1 and number(out_of := values.pop()) and not out_of.isdigit():
            after = {row[place + 1].strip() for row in sheet.rows if place + 1 < len(row)}
            if not any(map(number, after)):
                return [Column(place - 1, "", out_of)]
    return []


def comment(sheet: Sheet, row: list[str], text: str) -> None:
    pass


def page_name(entry: Entry, sent: Sender | None, file: str) -> str | None:
    if sent and sent.number == entry.number:
        return f"{sent.prefix.lstrip('.~')}/{file}"
    name = " ".join(re.findall(r"[^\W_]+", entry.name.replace("'", ""))) or "Participant"
    return f"{name}_{entry.number}_assignsubmission_file/{file}" if entry.number else None
