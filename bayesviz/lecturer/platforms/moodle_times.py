"""Read when work came in, and when it was due, from a row of a Moodle grading worksheet."""

import math
import re
import unicodedata
from dataclasses import dataclass
from datetime import datetime, timedelta

from dateutil import parser

from .moodle_layout import Layout, cell

# A date in numbers alone could be day first or month first, unless the year leads.
_DATE = re.compile(
    r"(?<![\d./-])(\d\d?\.?[ -][^\W\d]+\.?[ -]\d{4}|[^\W\d]+\.? \d\d?,? \d{4}|\d{4}([-/]\d\d?){2})"
    r"[,T ]+\d\d?:\d\d(:\d\d)?( ?[ap]m)?$",
    re.I,
)
_CHINESE_DATE = re.compile(r"(\d{4}) ?年 ?(\d\d?) ?月 ?(\d\d?) ?日(\D*)(\d\d?:\d\d)(\D*)$")
_GERMAN_MONTHS = (
    *("Januar Jänner", "Februar", "März", "April", "Mai", "Juni", "Juli", "August", "September"),
    *("Oktober", "November", "Dezember"),
)
_EXTENSION = re.compile(r"extension|verläng|erweiter|宽限|寬延|延期|延长|\d:\d\d|\d{4}", re.I)
_LATE = re.compile(r"\blate\b|spät|[晚迟遲]|之[后後]")
_DURATION = re.compile(
    r"(\d+) ?(?:(?P<years>year|Jahr|年)|(?P<days>day|Tag|[天日])|hour|min|sec|Stunde|Sek|[小分秒])",
    re.I,
)


class _EnglishOrGerman(parser.parserinfo):
    MONTHS = [  # noqa: RUF012 (dateutil's own way to add a language)
        (*english, *german.split())
        for english, german in zip(parser.parserinfo.MONTHS, _GERMAN_MONTHS, strict=True)
    ]


_PARSER = parser.parser(_EnglishOrGerman())


@dataclass(frozen=True)
class Times:
    """Times are ISO text, in the time zone of the teacher's profile, or empty."""

    handed_in: str = ""
    due: str = ""
    days_late: int = 0
    is_unread: bool = False  # work came in, and these don't say whether it was late


def read_times(row: list[str], columns: Layout) -> Times:
    """If the student may have a deadline that can't be read, no time is given at all."""
    written = cell(row, columns.handed_in).strip("-")
    if columns.status is None:
        return Times(is_unread=bool(written))
    days_late, deadlines = 0, []
    for part in re.split(r"\s[-–]\s", cell(row, columns.status).strip("- ")):
        if _EXTENSION.search(part):
            deadlines.append(read_date(part))
        elif _LATE.search(part):
            days_late = _days(part)
        elif written and re.search(r"\d", part):  # without work, it says how long that is overdue
            deadlines.append(None)
    if own := cell(row, columns.due).strip("-"):
        deadlines.append(read_date(own))
    elif columns.due is None and any(cell(row, place).strip("-") for place in columns.deadlines):
        deadlines.append(None)
    if None in deadlines:
        return Times(is_unread=bool(written or days_late))

    handed_in, due = read_date(written), max(filter(None, deadlines), default=None)
    if handed_in and due:  # Moodle counts from an extension even if the due date is later
        days_late = min(days_late, max(0, math.ceil((handed_in - due) / timedelta(days=1))))
    return Times(_iso(handed_in), _iso(due), days_late, bool(written and not handed_in))


def read_date(text: str) -> datetime | None:
    """The date and time with which a text ends, in English, German or Chinese."""
    text = " ".join(unicodedata.normalize("NFKC", text).split()).removesuffix(" Uhr")
    if chinese := _CHINESE_DATE.search(text):
        year, month, day, before, clock, after = chinese.groups()
        half = ""
        if re.search("下午|晚上|PM", before + after, re.I):
            half = "PM"
        elif re.search("上午|凌晨|AM", before + after, re.I):
            half = "AM"
        text = f"{year}-{month}-{day} {clock}{half}"
    found = _DATE.search(text)
    try:
        return _PARSER.parse(found[0]) if found else None
    except (ValueError, OverflowError):
        return None


def _days(lateness: str) -> int:
    """A day that has begun counts in full."""
    whole, has_rest = 0, False
    for found in _DURATION.finditer(lateness):
        if found["years"]:
            whole += 365 * int(found[1])
        elif found["days"]:
            whole += int(found[1])
        elif int(found[1]):
            has_rest = True
    return max(1, whole + 1 if has_rest else whole)


def _iso(time: datetime | None) -> str:
    return time.isoformat() if time else ""
