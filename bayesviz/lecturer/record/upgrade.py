"""Bring a course folder from format 1 to format 2, once.

Format 1 kept one result for each student, and no submission. Each result becomes that of a file
that we don't have, and stands until the same work is graded again.
"""

import hashlib
import io
import shutil
import zipfile
from collections.abc import Iterator
from dataclasses import fields
from pathlib import Path
from typing import Any

from ...data.cells import read_cells
from .. import console, platforms
from ..master import Master
from ..ours import with_our_hints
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
from .folder import FORMAT, Course, read_json, write, write_json
from .journal import Record, now
from .masters import write_masters

TAG = "format_1"
BACKUP = "backup-of-format-1.zip"
_OURS = "course.json secret assignments release results pictures marks grades feedback export"


def upgrade(course: Course) -> None:
    """It can be interrupted and run again: the folder is of format 1 until the last steps."""
    root = course.root
    names = sorted(path.parent.name for path in root.glob("assignments/*/students.json"))
    entries = {name: list(_entries(course, name)) for name in names}
    sheets = {name: _marks(course, name) for name in names}
    if not (root / BACKUP).exists():
        write(root / BACKUP, _zipped(root), mode=0o600)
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


def _zipped(root: Path) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for folder in _OURS.split():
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
    for student, one in students.items():
        if result := _result(course, name, student):
            yield from _submission(student, one["numbers"], result, people)
    noted = _read(course.root / "results" / f"{name}.json")
    for student, notes in noted.get("notes", {}).items():
        lasting = (note for note in notes if not note.startswith("Not among"))
        yield from (Stray("Before the upgrade", note.rstrip("."), "", student) for note in lasting)
    yield from (Stray(*stray.rsplit(": ", 1)) for stray in noted.get("strays", []))
    yield from _published(course, master, students)


def _result(course: Course, name: str, student: str) -> dict[str, Any]:
    try:
        return _read(course.root / "results" / name / f"{student}.json")
    except ValueError:  # format 1 worked a damaged result out again
        return {}


def _submission(student: str, numbers: str, old: dict[str, Any], people: People) -> Iterator[Entry]:
    path = old.get("file", "")
    senders = (platforms.sender(piece, people) for piece in path.split("/"))
    sender = next(filter(None, senders), platforms.Sender([], ""))
    is_named = student in sender.students or student in map(people.with_key, _stems(path))
    yield File(
        *(student, 1, path, "", old.get("work", ""), TAG, NAMED if is_named else STAMPED),
        numbers=numbers,
        fault="it can't be read" if old["status"] == "unreadable" else "",
        account=sender.number,
        attempt=sender.attempt,
        handed_in=sender.handed_in,
        days_late=int(sender.late),
    )
    yield Arrival(student, [1], now())
    if old.get("handed_in") or old.get("late"):
        yield Timing(student, 1, old.get("handed_in", ""), int(old.get("late", 0)))
    told = old.get("told", old.get("notes", []) + old.get("errors", []))
    origin = {"student": student, "file": 1, "told": told, "language": old.get("language", "en")}
    yield Result(**_known(Result, old) | origin)


def _stems(path: str) -> list[str]:
    return [piece.removesuffix(".ipynb") for piece in path.split("/")]


def _published(course: Course, master: Master, students: dict[str, Any]) -> Iterator[Entry]:
    """The scores that the lecturer last saw. If there was an export, the platform has them too."""
    path = course.grades(master.name, ".csv")
    try:
        table = read_cells(path, header_hint="student").to_dict("records")
    except (OSError, ValueError):
        return
    was_exported = (course.root / "export" / f"{master.name}.csv").exists()
    ids = {student.lstrip("0"): student for student in students} | {s: s for s in students}
    for row in table:
        if student := ids.get(row.get("student", "")):
            score = number(row.get("score", ""))
            scores = {q.id: number(row.get(q.id, "")) for q in master.questions}
            yield Score(student, score, scores, basis={})
            if was_exported and score is not None:
                yield Exported(student, column="", found=None, written=score)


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
