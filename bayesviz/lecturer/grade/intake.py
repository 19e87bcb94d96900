"""Enter a download in the record. A file that is there already is not entered again."""

import contextlib
import hashlib
import json
import zlib
from collections import defaultdict
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from ...course.homework._notebook.submission import Submission
from ...course.homework._notebook.variants import unseal
from ..people import People
from ..platforms.common import Sender
from ..record.entries import NAMED, Arrival, Disowned, Entry, File, Stray, Version
from ..record.journal import Record, numbers_of
from .collect import Delivery, collect, found_in
from .files import Found


def take_in(
    record: Record, source: Path, owner: str | None = None
) -> tuple[list[Arrival], list[Stray]]:
    """What came from each student, and the files that are nobody's."""
    people = record.people()
    delivered, strays = collect(found_in(source, people), record.name, people, record.course, owner)
    arrivals = _enter(record, delivered, is_assigned=owner is not None)
    record.add(*(one for one in strays if one.student or one not in record.all(Stray)))
    return arrivals, [one for one in strays if not one.student]


def take_in_for_late_joiners(record: Record) -> None:
    """A file that was nobody's may be from a student who has been enrolled since."""
    people, students = record.people(), list(record.students())
    entered = {file.kept for file in record.all(File)}
    for stray in record.all(Stray):
        joiners = students[stray.enrolled :] if stray.enrolled and stray.kept else []
        if joiners and stray.kept not in entered:
            path = record.course.kept(stray.kept)
            found = Found(stray.path, path.read_bytes(), made=path.stat().st_mtime)
            delivered, _ = collect([found], record.name, people, record.course)
            _enter(record, [one for one in delivered if one.student in joiners and one.is_notebook])


def _enter(record: Record, delivered: list[Delivery], is_assigned: bool = False) -> list[Arrival]:
    people = record.people()
    by_student = defaultdict(list)
    for one in delivered:
        by_student[one.student].append(one)
    arrivals, entries = [], list[Entry]()
    for student, theirs in by_student.items():
        known, numbers = record.files(student), set()
        # A receipt or a PDF matters only where there is nothing else.
        for one in [one for one in theirs if one.is_notebook] or theirs[:1]:
            file = _numbered(_file(record, one, people), one.file, known)
            if known.get(file.number) != file:
                entries.append(file)
                known[file.number] = file
            numbers.add(file.number)
            entries += _disowned(record, file) if is_assigned else []
        made = datetime.fromtimestamp(max(one.made for one in theirs)).astimezone()
        arrivals.append(Arrival(student, sorted(numbers), made.isoformat(timespec="seconds")))
        if record.last(Arrival, student) != arrivals[-1]:
            entries.append(arrivals[-1])
    record.add(*entries)
    return arrivals


def _file(record: Record, delivery: Delivery, people: People) -> File:
    notebook, sender = delivery.file, delivery.sender or Sender([], "")
    version = version_of(notebook, delivery.student, record.all(Version))
    pictures = [cell.pictures for cell in notebook.cells]
    work = json.dumps([notebook.digest, pictures, notebook.worked_as])
    return File(
        student=delivery.student,
        number=0,
        path=notebook.path,
        kept=delivery.kept,
        work=hashlib.sha256(work.encode()).hexdigest(),
        version=version.tag,
        sureness=delivery.sureness,
        worked_as=notebook.worked_as,
        numbers=numbers_seen(notebook, version, delivery.student, record.name, people),
        fault=notebook.fault,
        is_ours=bool(notebook.assignment or notebook.table),
        is_foreign=notebook.version not in ("", version.tag),
        account=sender.number,
        attempt=sender.attempt,
        handed_in=sender.handed_in,
        days_late=int(sender.late),
    )


def version_of(notebook: Submission, student: str | None, released: list[Version]) -> Version:
    """The one that its tag names, or else the newest. Notebooks of course format 1 have no tag."""
    for version in released:
        was_theirs = student in version.own or (version.own and notebook.worked_as)
        if version.tag == notebook.version or (not notebook.version and was_theirs):
            return version
    return released[-1]


def numbers_seen(
    notebook: Submission, version: Version, student: str, assignment: str, people: People
) -> str:
    """The numbers that the notebook gave its id. They are always some that were released."""
    found = None
    if version.pool:
        found = numbers_of(version, notebook.worked_as or student, assignment)
    elif notebook.table:
        with contextlib.suppress(ValueError, zlib.error):
            found = unseal(notebook.table, notebook.worked_as)
        found = found if found in version.own.values() else None
    candidates = [found, version.own.get(people.with_key(notebook.worked_as) or "")]
    candidates += [version.own.get(student), *version.own.values()]
    return next(numbers for numbers in candidates if numbers is not None)


def _numbered(file: File, notebook: Submission, known: dict[int, File]) -> File:
    """The entry that this file has already, or the next."""
    for other in known.values():
        if not other.kept and other.work == notebook.digest:  # only its result was upgraded
            is_resent = (file.handed_in, file.attempt) != (other.handed_in, other.attempt)
            if not is_resent:
                return replace(
                    file, number=other.number, sureness=max(file.sureness, other.sureness)
                )
        if replace(file, number=other.number, path=other.path) == other:
            return other
    return replace(file, number=len(known) + 1)


def _disowned(record: Record, file: File) -> list[Disowned]:
    """The same work, where only the id in it had given it to someone else."""
    others = (other for other in record.all(File) if other.student != file.student)
    copies = (other for other in others if other.work == file.work and other.sureness != NAMED)
    return [Disowned(other.student, other.number) for other in copies]
