"""An assignment's record: a file of entries, a line each, which is only ever added to."""

import json
import os
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict
from datetime import datetime
from typing import TypeVar, get_args

from ...course.homework._notebook.variants import pick
from ..master import Master
from ..people import People
from .entries import Enrolment, Entry, File, MasterText, Settings, Version
from .folder import Course

_Entry = TypeVar("_Entry", bound=Entry)
_KINDS = {kind.__name__: kind for kind in get_args(Entry)}


class Record:
    """The entries, with the questions that every command asks of them."""

    def __init__(self, course: Course, name: str) -> None:
        self.course, self.name, self._path = course, name, course.journal(name)
        self._by_kind: dict[type, list[Entry]] = defaultdict(list)
        self._by_student: dict[str, list[Entry]] = defaultdict(list)
        self._masters: dict[int, Master] = {}
        self._length = 0
        for entry in self._read():
            self._index(entry)

    def _read(self) -> Iterator[Entry]:
        if not self._path.exists():
            return
        with self._path.open("rb") as lines:
            for number, line in enumerate(lines, start=1):
                if not line.endswith(b"\n"):  # the power went in mid-entry
                    break
                try:
                    fields = json.loads(line)
                    yield _KINDS[fields["kind"]](**fields["entry"])
                except (ValueError, KeyError, TypeError) as error:
                    raise ValueError(
                        f"{self._path} is damaged in line {number}. Restore it from a backup."
                    ) from error
                self._length += len(line)

    def _index(self, entry: Entry) -> None:
        self._by_kind[type(entry)].append(entry)
        self._by_student[getattr(entry, "student", "")].append(entry)
        if isinstance(entry, MasterText):
            self._masters.pop(entry.number, None)

    def add(self, *entries: Entry) -> None:
        if not entries:
            return
        self._path.parent.mkdir(parents=True, exist_ok=True)
        lines = [{"kind": type(one).__name__, "at": now(), "entry": asdict(one)} for one in entries]
        content = "".join(json.dumps(line) + "\n" for line in lines).encode()
        with self._path.open("ab") as journal:
            journal.truncate(self._length)
            journal.write(content)
            journal.flush()
            os.fsync(journal.fileno())
        self._length += len(content)
        for entry in entries:
            self._index(entry)

    def history(self, student: str) -> list[Entry]:
        return self._by_student[student]

    def all(self, kind: type[_Entry], student: str | None = None) -> list[_Entry]:
        """The entries of a kind, about one student or about anyone, oldest first."""
        found = self._by_kind[kind] if student is None else self._by_student[student]
        return [entry for entry in found if isinstance(entry, kind)]

    def last(self, kind: type[_Entry], student: str | None = None, **same: object) -> _Entry | None:
        """The entry that holds now, of those whose fields have these values."""
        fitting = (
            entry
            for entry in reversed(self.all(kind, student))
            if all(getattr(entry, name) == value for name, value in same.items())
        )
        return next(fitting, None)

    def students(self) -> dict[str, Enrolment]:
        return {one.student: one for one in self.all(Enrolment)}

    def people(self) -> People:
        return People.enrolled(self.students().values())

    def files(self, student: str) -> dict[int, File]:
        return {file.number: file for file in self.all(File, student)}

    def settings(self) -> Settings:
        return self.last(Settings) or Settings()

    def versions(self) -> dict[str, Version]:
        return {version.tag: version for version in self.all(Version)}

    def version(self, file: File | None = None) -> Version:
        """That of a file or, without one, the newest."""
        return self.versions()[file.version] if file else self.all(Version)[-1]

    def texts(self) -> dict[int, MasterText]:
        return {text.number: text for text in self.all(MasterText)}

    def master(self, file: File | None = None) -> Master:
        """The master that grades a file or, without one, the newest."""
        number = self.version(file).master
        if number not in self._masters:
            kept = self.texts()[number]
            self._masters[number] = Master(self.name, kept.text, kept.languages)
        return self._masters[number]


def numbers_of(version: Version, student: str, assignment: str) -> str | None:
    """An id's numbers. A version without a pool has none for an id that it wasn't released to."""
    if student in version.own or not version.pool:
        return version.own.get(student)
    return pick(version.pool, student, assignment)


def now() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")


def moment(time: str) -> datetime:
    """A time without a zone is local, as the platforms' downloads write it."""
    return datetime.fromisoformat(time).astimezone()
