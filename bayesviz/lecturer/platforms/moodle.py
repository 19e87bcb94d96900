"""Moodle names work `<full name>_<N>_assignsubmission_file`. N is no id, and is new each time."""

import re
from collections.abc import Collection

from ..people import People
from ..sheet import EMAIL_COLUMN, ID_NUMBER_COLUMN, USERNAME_COLUMN, Sheet, number, plain
from .common import Column, Entry, Sender, marks_column
from .moodle_layout import PARTICIPANT, cell, layout
from .moodle_times import read_date, read_times

NAME = "Moodle"
UPLOAD = "Upload grading worksheet, then Upload multiple feedback files in a zip"
RENAMES_PAGES, TAKES_EXTRA_CREDIT = False, False
_PIECE = re.compile(r"(.*?)_(\d+)_assignsubmission_[a-z]+(?=_|$)")
_EMAIL_ADDRESS = (
    *("Email address", "电子邮件地址", "E-Mail-Adresse"),
    *("Adresse de courriel", "Dirección de correo"),
)
_YES = re.compile(r"yes|ja|oui|s[iíì]|sim|tak|ano|evet|kyllä|да|是的?|はい|예|네")
_NO = re.compile(r"no|nein|non|não|nee|ne[ij]?|nie|hayır|ei|нет|否|不是?|いいえ|아니[오요]")
_MOST_NAMED = 5  # students in one warning


def sender(piece: str, people: People) -> Sender | None:
    found = _PIECE.match(piece)
    return Sender(people.called(found[1]), found[1], found[2], found[0]) if found else None


def id_columns(sheet: Sheet) -> list[str]:
    """For a grading worksheet, or the list of participants."""
    emails = sheet.headed(EMAIL_COLUMN) or sheet.email_columns()
    if places := layout(sheet):
        # A German worksheet heads its participant numbers "ID".
        is_ours = not sheet.has("id") or (sheet.place("id") == 0 and places.status is not None)
    else:
        names = sheet.name_columns()
        has_shape = set(names) == set(sheet.header[:2]) and bool(emails)
        is_list = has_shape or (len(names) == 2 and any(map(sheet.has, _EMAIL_ADDRESS)))
        is_ours = is_list and sheet.place("id", "Student ID", "学生 ID") is None
    ids = [*sheet.headed(ID_NUMBER_COLUMN), *sheet.headed(USERNAME_COLUMN), *emails]
    return ids if is_ours else []


def takes_marks(sheet: Sheet) -> bool:
    return layout(sheet) is not None


def is_student(sheet: Sheet, row: list[str]) -> bool:
    return True


def entry(sheet: Sheet, row: list[str]) -> Entry:
    if not (places := layout(sheet)):
        return Entry(sheet.name(row), sheet.keys(row))
    participant = PARTICIPANT.fullmatch(sheet.cell(row, "Identifier") or row[0].strip())
    # Under anonymous marking, the status takes the name's place.
    is_unknown_header = not sheet.name_columns() and not sheet.has("Identifier")
    has_name = is_unknown_header and places.grade > 2 and places.status != 1 and "@" not in row[1]
    times = read_times(row, places)
    is_locked = _NO.fullmatch(plain(cell(row, places.changeable)))
    return Entry(
        name=row[1].strip() if has_name else sheet.name(row),
        keys=sheet.keys(row),
        number=participant[2] if participant else "",
        handed_in=times.handed_in,
        days_late=times.days_late,
        due=times.due,
        team=cell(row, places.team),
        refusal="the grade is locked in Moodle" if is_locked else "",
    )


def columns(sheet: Sheet) -> list[Column]:
    if not (places := layout(sheet)):
        return []
    maxima = (cell(row, places.maximum) for row in sheet.rows)
    out_of = next((one for one in maxima if number(one) is not None), "")
    refusal = ""
    if places.scale is not None or number(out_of) == 0:
        how = "has no grade" if places.scale is None else "is graded on a scale"
        refusal = (
            f"This assignment {how}, so Moodle would drop marks in points. In its settings, set "
            "Grade ▸ Type to Point, then download the worksheet again."
        )
    # A whole maximum doesn't show how decimals are written, but the language does.
    writes_commas = plain(sheet.header[places.grade]) in ("bewertung", "note")
    return [marks_column(sheet, places.grade, "", out_of, refusal, writes_commas)]


def is_empty(cell: str) -> bool:
    return cell.strip() in ("", "-")


def warnings(sheet: Sheet) -> list[str]:
    if not (places := layout(sheet)):
        return []
    found = []
    if unread := [entry(sheet, row) for row in sheet.rows if read_times(row, places).is_unread]:
        names = ", ".join(one.name or f"participant {one.number}" for one in unread[:_MOST_NAMED])
        more = f" and {len(unread) - _MOST_NAMED} more" if len(unread) > _MOST_NAMED else ""
        found.append(
            f"The worksheet's dates can't be read for {names}{more}, so late work may have no "
            "penalty. Download it with Moodle set to English and don't save it in a spreadsheet, "
            "or set a penalty with a row late:<id> in the marks sheet."
        )
    graded = [sheet.cell(row, "Last modified (grade)") for row in sheet.rows]
    if not sheet.has("Grade") or not all(is_empty(time) or read_date(time) for time in graded):
        found.append(
            'When you upload the worksheet, tick "Allow updating records that have been modified '
            'more recently in Moodle than in the spreadsheet". Moodle reads only its English '
            "dates back, and would skip everyone who already has a grade or a feedback file."
        )
    answers = {plain(cell(row, places.changeable)) for row in sheet.rows} - {""}
    if not all(_YES.fullmatch(answer) or _NO.fullmatch(answer) for answer in answers):
        found.append(
            "Locked grades can't be told in this worksheet's language, and Moodle drops marks for "
            "them. Check the list of changes that it shows before you confirm the upload."
        )
    if places.team is not None:
        found.append(
            "This is a group assignment, so every member of a group sees its feedback page. "
            "Check the names that Moodle lists before you confirm the zip."
        )
    return found


def comment(sheet: Sheet, row: list[str], text: str, earlier: Collection[str] = ()) -> None:
    pass


def page_name(entry: Entry, sent: Sender | None, file: str) -> str | None:
    """The folder ends in `_`, which Moodle 4.0 needs and later versions allow."""
    is_teams = sent and entry.team and _words(sent.called) == _words(entry.team)
    if sent and (is_teams or sent.number == entry.number):
        return f"{sent.prefix.lstrip('.~')}_/{file}"
    # On a team assignment N is read as a group's id, unless folders are `<group>-<member>_<N>`.
    is_by_member = sent and sent.called.startswith(f"{entry.team}-")
    if not entry.number or (entry.team and not is_by_member):
        return None
    return f"{_words(entry.name) or 'Participant'}_{entry.number}_assignsubmission_file_/{file}"


def _words(name: str) -> str:
    """A name without the marks that Moodle deletes from a folder's, or any others."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"[&<>\"`|':\\/]", "", name)))
