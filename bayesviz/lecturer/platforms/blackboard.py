"""Blackboard names work `<title>_<username>_attempt_<time>_<file>`, with a receipt beside it."""

import re
from collections.abc import Collection

from ..people import People
from ..sheet import Sheet, number, plain
from .common import Column, Entry, Sender, marks_column
from .summary import renewed

NAME = "Blackboard"
UPLOAD = "Work Offline ▸ Upload. Blackboard has no bulk upload for the pages"
RENAMES_PAGES, TAKES_EXTRA_CREDIT = False, True
_PIECE = re.compile(r"(.+?)_([^\d_]+)_(\d{4}(?:-\d\d?){5})(?=_|\.txt$)")
_ASSIGNMENT = re.compile(
    r"(?P<title>.*?) ?"
    r"(?:\[(?P<label>[^\[\]]*?)(?P<out_of>\d[\d.,]*)? ?(?P<shown>[^\d\[\]]*)\])? ?\|\d+",
    re.S,
)
_PERCENTAGE = re.compile(r"percent|prozent|pourcent|porcent|百分")
_NOT_POINTS = re.compile(r"lett?r|letter|text|complete|buchstabe|字母|文本|文字|完成")
_NO_MARK = re.compile(r"-?|needs(grading|marking)|inprogress|(需要?|待)[评評]分|(正在)?[进進]行中?")
_USERNAME = "Username", "用户名"
_LAST_NAME = "Last Name", "姓氏", "姓"


def sender(piece: str, people: People) -> Sender | None:
    if not (found := _PIECE.match(piece)):
        return None
    # The title and the username may each hold underscores. The longest username that fits counts.
    words = found[1].split("_")
    endings = ["_".join(words[start:]) for start in range(1, len(words))]
    username = next((ending for ending in endings if people.with_key(ending)), words[-1])
    student = people.with_key(username)
    # "attempt" is in the teacher's language, but a student's own file name may hold a time too.
    if not student and found[2] not in ("attempt", "尝试", "嘗試"):
        return None
    time = "{:04}-{:02}-{:02}T{:02}:{:02}:{:02}".format(*map(int, found[3].split("-")))
    return Sender([student] if student else [], username, username.casefold(), found[0], time)


def id_columns(sheet: Sheet) -> list[str]:
    is_ours = takes_marks(sheet) and not sheet.has("id")
    return [name for name in _USERNAME if is_ours and sheet.has(name)]


def takes_marks(sheet: Sheet) -> bool:
    has_names = any(map(sheet.has, _LAST_NAME))
    return any(map(sheet.has, _USERNAME)) and (has_names or bool(columns(sheet)))


def is_student(sheet: Sheet, row: list[str]) -> bool:
    return not sheet.cell(row, *_USERNAME).endswith("_previewuser")


def entry(sheet: Sheet, row: list[str]) -> Entry:
    return Entry(sheet.name(row), sheet.keys(row), sheet.cell(row, *_USERNAME).casefold())


def columns(sheet: Sheet) -> list[Column]:
    return [
        marks_column(sheet, place, found["title"], found["out_of"] or "", _refusal(found))
        for place, name in enumerate(sheet.header)
        if (found := _ASSIGNMENT.fullmatch(name.strip()))
    ]


def _refusal(header: re.Match[str]) -> str:
    if not header["out_of"]:
        return ""
    title, label, shown = header["title"], plain(header["label"]), plain(header["shown"])
    if label.endswith("upto"):
        return f"Blackboard calculates {title!r} itself. Choose another column with --column."
    if _PERCENTAGE.search(shown):
        takes_points = number(header["out_of"]) == 100
    elif label.startswith("totalpts"):  # a schema of letters can have any name
        takes_points = shown in ("", "score", "points")
    else:
        takes_points = not _NOT_POINTS.search(shown)
    if takes_points:
        return ""
    return (
        f"Blackboard shows {title!r} as {header['shown'].strip()}, and may misread points. In Edit "
        "Column Information, set Primary Display to Score, then download the column again."
    )


def is_empty(cell: str) -> bool:
    return bool(_NO_MARK.fullmatch(plain(cell)))


def warnings(sheet: Sheet) -> list[str]:
    return []


def comment(sheet: Sheet, row: list[str], text: str, earlier: Collection[str] = ()) -> None:
    """Only a download of one column has these cells."""
    feedback = sheet.place("Feedback to Learner", "给学习者的反馈")
    if feedback is None or sum(bool(_ASSIGNMENT.fullmatch(h.strip())) for h in sheet.header) != 1:
        return
    row[feedback] = renewed(row[feedback], text, earlier)
    if (form := sheet.place("Feedback Format", "反馈格式")) and row[feedback] == text:
        row[form] = row[form] or "SMART_TEXT"


def page_name(entry: Entry, sent: Sender | None, file: str) -> str | None:
    prefix = sent.prefix if sent else re.sub(r"[^\w.@+-]", "", entry.number)
    return f"{prefix}_{file}"
