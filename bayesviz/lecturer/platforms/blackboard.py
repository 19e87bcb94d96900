"""Blackboard names work `<title>_<username>_attempt_<time>_<file>`, with a receipt beside it."""

import re

from ..people import People
from ..sheet import Sheet
from .common import Column, Entry, Sender

NAME = "Blackboard"
UPLOAD = "Work Offline ▸ Upload. Blackboard has no bulk upload for the pages"
_PIECE = re.compile(r"(.+?)_attempt_(\d{4}(?:-\d\d?){5})(?=_|\.txt$)")
_ASSIGNMENT = re.compile(r"(.*?) ?(?:\[[^\[\]]*?([\d.,]*) ?[^\d\[\]]*\])? ?\|\d+", re.S)


def sender(piece: str, people: People) -> Sender | None:
    if not (found := _PIECE.match(piece)):
        return None
    # The title and the username may each hold underscores. The longest username that fits counts.
    words = found[1].split("_")
    endings = ["_".join(words[start:]) for start in range(1, len(words))]
    username = next((ending for ending in endings if people.with_key(ending)), words[-1])
    student = people.with_key(username)
    time = "{:04}-{:02}-{:02}T{:02}:{:02}:{:02}".format(*map(int, found[2].split("-")))
    return Sender([student] if student else [], username, username.casefold(), found[0], time)


def id_columns(sheet: Sheet) -> list[str]:
    return ["Username"] if sheet.has("Username", "Last Name") and not sheet.has("id") else []


def takes_marks(sheet: Sheet) -> bool:
    return sheet.has("Username") and (sheet.has("Last Name") or bool(columns(sheet)))


def is_student(sheet: Sheet, row: list[str]) -> bool:
    return not sheet.cell(row, "Username").endswith("_previewuser")


def entry(sheet: Sheet, row: list[str]) -> Entry:
    return Entry(sheet.name(row), sheet.keys(row), sheet.cell(row, "Username").casefold())


def columns(sheet: Sheet) -> list[Column]:
    return [
        Column(place, found[1], found[2] or "")
        for place, name in enumerate(sheet.header)
        if (found := _ASSIGNMENT.fullmatch(name.strip()))
    ]


def comment(sheet: Sheet, row: list[str], text: str) -> None:
    """Only a download of one column has these cells. What the lecturer wrote there stays."""
    if len(columns(sheet)) == 1 and not sheet.cell(row, "Feedback to Learner"):
        for place in sheet.places("Feedback to Learner"):
            row[place] = text
        for place in sheet.places("Feedback Format"):
            row[place] = row[place] or "SMART_TEXT"


def page_name(entry: Entry, sent: Sender | None, file: str) -> str | None:
    prefix = sent.prefix if sent else re.sub(r"[^\w.@+-]", "", entry.number)
    return f"{prefix}_{file}"
