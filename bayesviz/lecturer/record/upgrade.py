"""Bring a course folder from format 1 to format 2, once.

Format 1 kept one result for each student, and no submission. Each result becomes that of a file
that we don't have, and stands until the same work is graded again.
"""

import hashlib
import io
import re
import shutil
import zipfile
from collections.abc import Iterator
from dataclasses import fields
from datetime import datetime
from pathlib import Path
from typing import Any

from ...data.cells import read_cells
from .. import console, platforms
from ..hand_back.matching import find_column, find_rows
from ..master import Master
from ..people import People
from ..sheet import number
from . import marks
from .entries import (
    NAMED,
    STAMPED,
    Arrival,
    Enrolment,
    Entry,
    Exported,
    File,
    MasterText,
    Result,
    Score,
    Settings,
    Stray,
    Timing,
    Version,
)
from .first_masters import with_our_hints
from .folder import FORMAT, Course, read_json, write, write_json
from .journal import Record, now
from .masters import write_masters

TAG = "format_1"
BACKUP = "backup-of-format-1.zip"
_OURS = "course.json secret assignments release results pictures marks grades feedback export"
_SEVERAL = re.compile(r"Several different files: (.*)\. Grade one by itself")
_PASSING = re.compile(  # notes that are worked out afresh, or were about one download
    r"Not among these files; the earlier result stands\.|\S+ needs marking\."
    r"|The answer to \S+ has changed since it was marked\."
)


def upgrade(course: Course) -> None:
    """It can be interrupted and run again: the folder is of format 1 until the last steps."""
    root = course.root
    names = sorted(path.parent.name for path in root.glob("assignments/*/students.json"))
    entries = {name: list(_entries(course, name)) for name in names}
    sheets = {name: _marks(course, name) for name in names}
    _back_up(root)
    course.hide_from_git()
    for name in names:
        course.journal(name).unlink(missing_ok=True)
        record = Record(course, name)
        record.add(*entries[name])
        write_masters(record)
        if sheets[name]:
            marks.write_lines(course.marks(name), sheets[name])
    write_json(root / "course.json", {"format": FORMAT})
    shutil.rmtree(root / "results", ignore_errors=True)
    for name in names:
        for spent in "students", "languages", "settings":
            (course.masters(name) / f"{spent}.json").unlink(missing_ok=True)
    console.say(f"Upgraded {root} to format {FORMAT}. {root / BACKUP} has it as it was.")


def upgraded_like(record: Record, master: Master) -> Master:
    """A lecturer's own file of a master, as the upgrade left the record's copy, if there was one.

    Or releasing that file again would take away the conditions that its answers were marked under.
    """
    return with_our_hints(master) if TAG in record.versions() else master


def _back_up(root: Path) -> None:
    """An interrupted upgrade's backup is kept. So, under another name, is an outdated one."""
    path = root / BACKUP
    if path.exists():
        if _is_up_to_date(path, root):
            return
        path.rename(path.with_stem(f"{path.stem}-{_written(path):%Y%m%d-%H%M%S}"))
    write(path, _zipped(root), mode=0o600)


def _is_up_to_date(backup: Path, root: Path) -> bool:
    """It isn't if an earlier release has since graded or released in the folder."""
    files = [*root.glob("grades/*.csv"), *root.glob("assignments/*/students.json")]
    try:
        with zipfile.ZipFile(backup) as archive:
            return all(
                archive.read(f.relative_to(root).as_posix()) == f.read_bytes() for f in files
            )
    except (KeyError, zipfile.BadZipFile):
        return False


def _written(path: Path) -> datetime:
    return datetime.fromtimestamp(path.stat().st_mtime).astimezone()


def _zipped(root: Path) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for folder in [*_OURS.split(), "record"]:
            for path in [root / folder, *sorted((root / folder).rglob("*"))]:
                if path.is_file():
                    archive.write(path, path.relative_to(root))
    return buffer.getvalue()


def _entries(course: Course, name: str) -> Iterator[Entry]:
    folder = course.masters(name)
    students = read_json(folder / "students.json")
    master = Master(name, (folder / "master.md").read_text(encoding="utf-8-sig"))
    hinted = with_our_hints(master)
    languages = _read(folder / "languages.json") or {"en": {}}
    yield MasterText(1, hinted.text, languages)
    yield Version(TAG, 1, [], {student: one["numbers"] for student, one in students.items()})
    yield Settings(**_known(Settings, _read(folder / "settings.json")))
    enrolled = [Enrolment(s, one["name"], one.get("aliases", [])) for s, one in students.items()]
    yield from enrolled
    people = People.enrolled(enrolled)
    table = _table(course, name, students)
    noted = _read(course.root / "results" / f"{name}.json")
    senders = {}
    for student, one in students.items():
        result = _result(course, name, student)
        notes = _notes(noted, student, table.get(student, {}), result)
        if result:
            # The download is no newer than its result, and the platform's later uploads are.
            graded = _written(course.root / "results" / name / f"{student}.json")
            yield from _submission(student, one["numbers"], result, people, graded)
            senders[student] = _sender(result.get("file", ""), people)
        elif several := _SEVERAL.search(" ".join(notes)):
            yield from _ambiguous(student, several[1])
        yield from (Stray("Before the upgrade", note.rstrip("."), "", student) for note in notes)
    yield from (Stray(*stray.rsplit(": ", 1)) for stray in noted.get("strays", []))

    final = {}
    for student, row in table.items():  # the scores that the lecturer last saw
        score = number(row.get("score", ""))
        scores = {q.id: number(row.get(q.id, "")) for q in master.questions}
        yield Score(student, score, scores, basis={})
        if None not in scores.values():
            final[student] = score
    for student, mark in _exported(course, master, people, senders, final).items():
        yield Exported(student, column="", found=None, written=mark)


def _result(course: Course, name: str, student: str) -> dict[str, Any]:
    try:
        return _read(course.root / "results" / name / f"{student}.json")
    except ValueError:  # format 1 worked a damaged result out again
        return {}


def _table(course: Course, name: str, students: dict[str, Any]) -> dict[str, dict[str, str]]:
    """Each student's row of grades. Excel may have dropped the ids' leading zeros."""
    try:
        rows = read_cells(course.grades(name, ".csv"), header_hint="student").to_dict("records")
    except (OSError, ValueError):
        return {}
    ids = {student.lstrip("0"): student for student in students} | {s: s for s in students}
    return {ids[row["student"]]: row for row in rows if row.get("student") in ids}


def _notes(
    noted: dict[str, Any], student: str, row: dict[str, str], result: dict[str, Any]
) -> list[str]:
    """Those on a student's files. The first release kept them only in the table of grades."""
    if noted:
        notes = noted.get("notes", {}).get(student, [])
    else:
        notes = [row.get("notes", "").removeprefix(" ".join(result.get("notes", [])))]
    return [lasting for note in notes if (lasting := _PASSING.sub("", note).strip())]


def _submission(
    student: str, numbers: str, old: dict[str, Any], people: People, graded: datetime
) -> Iterator[Entry]:
    path = old.get("file", "")
    sender = _sender(path, people) or platforms.Sender([], "")
    is_named = student in sender.students or student in map(people.with_key, _stems(path))
    yield File(
        *(student, 1, path, "", old.get("work", ""), TAG, NAMED if is_named else STAMPED),
        numbers=numbers,
        fault=_fault(old) if old["status"] == "unreadable" else "",
        account=sender.number,
        attempt=sender.attempt,
        handed_in=sender.handed_in,
        days_late=int(sender.late),
    )
    yield Arrival(student, [1], graded.isoformat(timespec="seconds"))
    if old.get("handed_in") or old.get("late"):
        yield Timing(student, 1, old.get("handed_in", ""), int(old.get("late", 0)))
    told = old.get("told", old.get("notes", []) + old.get("errors", []))
    origin = {"student": student, "file": 1, "told": told, "language": old.get("language", "en")}
    yield Result(**_known(Result, old) | origin)


def _fault(old: dict[str, Any]) -> str:
    return " ".join(old.get("notes", [])).partition(": ")[2].rstrip(".") or "it can't be read"


def _ambiguous(student: str, paths: str) -> Iterator[Entry]:
    """One entry stands for them all. Having a fault, it yields to any file that comes."""
    yield File(student, 1, paths, "", "", TAG, fault="they were not kept before the upgrade")
    yield Arrival(student, [1], now())
    yield Result("ambiguous", student, 1)


def _sender(path: str, people: People) -> platforms.Sender | None:
    return next(filter(None, (platforms.sender(piece, people) for piece in path.split("/"))), None)


def _stems(path: str) -> list[str]:
    return [piece.removesuffix(".ipynb") for piece in path.split("/")]


def _exported(
    course: Course,
    master: Master,
    people: People,
    senders: dict[str, platforms.Sender | None],
    final: dict[str, float | None],
) -> dict[str, float | None]:
    """The marks of the last export, which may be scaled, or older than the `final` scores.

    For work that isn't final, the sheet only repeats what the platform had.
    """
    path = course.root / "export" / f"{master.name}.csv"
    if not path.exists():
        return {}
    try:
        sheet, platform = platforms.read_marks_sheet(path)
        column = find_column(sheet, platform, master, None)
    except (OSError, ValueError):  # it needed --column or --encoding
        return final
    lines = [line for line in sheet.rows if platform.is_student(sheet, line)]
    places = find_rows([platform.entry(sheet, line) for line in lines], people, senders)
    return {s: number(lines[place][column.place]) for s, place in places.items() if s in final}


def _marks(course: Course, name: str) -> list[marks.Line]:
    """A row's version was a digest of the answer that was marked. It becomes that answer's file."""
    lines = list(marks.read_lines(course.marks(name)).values())
    for line in lines:
        question, student = marks.answer_id(line)
        if line.get("version", "").startswith("v"):
            answer = _result(course, name, student).get("answers", {}).get(question, "")
            digest = "v" + hashlib.sha256(answer.encode()).hexdigest()[:8]
            line["version"] = "file 1" if line["version"] == digest else "an earlier file"
    return lines


def _read(path: Path) -> dict[str, Any]:
    return read_json(path) if path.exists() else {}


def _known(kind: Any, old: dict[str, Any]) -> dict[str, Any]:
    return {field.name: old[field.name] for field in fields(kind) if field.name in old}
