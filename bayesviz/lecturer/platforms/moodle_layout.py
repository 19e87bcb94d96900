"""Find the columns of a Moodle grading worksheet, whose headers are in the teacher's language."""

import functools
import re
from dataclasses import dataclass

from ..sheet import Sheet, number

PARTICIPANT = re.compile(r"(\D+?) ?(\d+)")
_TIME = re.compile(r"\d{4}.*\d[:.]\d\d")
_GRADE = "Grade", "Bewertung", "Note", "Calificación", "成绩", "成績"
_MAXIMUM = "Maximum grade", "Bestwertung", "Note maximale", "Calificación máxima", "最高成绩"
_SCALE = "Scale", "Skala", "Bewertungsskala", "Barème", "Escala", "量表", "等级", "量尺"
_CHANGEABLE = "Grade can be changed", "Bewertung kann geändert werden", "允许更改成绩"
_HANDED_IN = "Last modified (submission)", "Zuletzt geändert (Abgabe)"
_STATUS = "Status", "Statut", "Estado", "Estatus", "状态", "狀態"
_TEAM = (
    *("Group", "Gruppe", "Groupe", "Grupo", "Gruppo", "Groep", "Группа", "グループ"),
    *("小组", "群组", "分组", "组", "小組", "群組"),
)


@dataclass(frozen=True)
class Layout:
    """The place of each column, or None where the worksheet lacks it or it can't be told."""

    grade: int
    maximum: int | None
    scale: int | None
    changeable: int | None
    handed_in: int | None
    status: int | None
    team: int | None
    deadlines: list[int]  # columns that may hold a student's own due date
    due: int | None  # the one that does


@functools.lru_cache(maxsize=1)  # every row asks, and the answer takes a pass over all rows
def layout(sheet: Sheet) -> Layout | None:
    """None if the sheet is no grading worksheet."""
    grade, changeable = _by_shape(sheet)
    has_name = sheet.has("Identifier", "Grade") or (
        sheet.place(*_MAXIMUM, *_SCALE) and sheet.place(*_CHANGEABLE) and _has_participants(sheet)
    )
    if has_name:
        grade = sheet.place(*_GRADE) or grade
        changeable = sheet.place(*_CHANGEABLE) or changeable
    if grade is None:
        return None
    maximum, scale = sheet.place(*_MAXIMUM), sheet.place(*_SCALE)
    if maximum is None and scale is None and changeable:
        is_scale = _is_scale(sheet, grade + 1)
        maximum, scale = (None, grade + 1) if is_scale else (grade + 1, None)

    # The time of the submission comes before that of the grade, which is always there.
    later = range(changeable + 1, len(sheet.header)) if changeable else []
    times = [place for place in later if _holds_times(sheet, place)]
    handed_in = sheet.place(*_HANDED_IN) or (times[0] if len(times) > 1 else None)

    status = sheet.place(*_STATUS)
    between = range(status + 1, grade) if status else range(0)
    deadlines = [place for place in between if any(map(_TIME.search, sheet.values(place)))]
    due = sheet.place("Due date", "Fälligkeitsdatum", "Abgabetermin")
    # Opening, due and cut-off dates come together. 截止日期 has been the name of the last two.
    if not due and deadlines and len(between) > 2 and deadlines[-1] <= between[2]:
        due = between[1]
    team = sheet.place(*_TEAM)
    return Layout(grade, maximum, scale, changeable, handed_in, status, team, deadlines, due)


def cell(row: list[str], place: int | None) -> str:
    return "" if place is None else row[place].strip()


def _by_shape(sheet: Sheet) -> tuple[int | None, int | None]:
    """The grade, and whether it can be changed.

    In order come the grade, its maximum or scale, perhaps a workflow state, yes or no, and a time.
    """
    if _has_participants(sheet):
        for changeable in reversed(range(3, len(sheet.header) - 1)):
            answers = sheet.values(changeable)
            is_yes_or_no = len(answers) <= 2 and all(re.fullmatch(r"[^\d-]+", a) for a in answers)
            if is_yes_or_no and _holds_times(sheet, changeable + 1):
                for limit in changeable - 1, changeable - 2:
                    if _is_maximum(sheet, limit) or _is_scale(sheet, limit):
                        return limit - 1, changeable
    return None, None


def _has_participants(sheet: Sheet) -> bool:
    if not re.fullmatch(r"[^\W\d]\D*", sheet.header[0].strip()):  # a student's row is no header
        return False
    found = [PARTICIPANT.fullmatch(identifier) for identifier in sheet.values(0)]
    return all(found) and len({one[1] for one in found if one}) == 1


def _holds_times(sheet: Sheet, place: int) -> bool:
    return all(value == "-" or _TIME.search(value) for value in sheet.values(place))


def _is_maximum(sheet: Sheet, place: int) -> bool:
    values = sheet.values(place)
    return len(values) == 1 and number(values.pop()) is not None


def _is_scale(sheet: Sheet, place: int) -> bool:
    """A scale's steps are parted by line breaks, which some versions turn into spaces."""
    values = sheet.values(place)
    is_listed = len(values) == 1 and bool(re.search(r"\n|  ", values.pop()))
    return is_listed or place == sheet.place(*_SCALE)
