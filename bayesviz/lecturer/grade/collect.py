"""Find each student's notebook among the files that a learning platform hands over.

A path overrules a notebook's own stamp only where it names a student beyond doubt: a platform's
name field fits the roster, or a folder's or file's whole name is an id.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ...course.homework.submission import Submission, parse
from .. import platforms
from ..people import People
from ..platforms import gradescope
from ..platforms.common import Sender
from .files import OUTSIDE, files


@dataclass
class Collection:
    """Each student's likeliest files, notes on them, and the files that are nobody's."""

    files: dict[str, list[Submission]] = field(default_factory=dict)
    notes: dict[str, list[str]] = field(default_factory=dict)
    strays: list[str] = field(default_factory=list)

    def note(self, student: str, text: str) -> None:
        self.notes.setdefault(student, []).append(text)


def collect(
    source: Path, assignment: str, names: Mapping[str, str] | People, album: Path | None = None
) -> Collection:
    """Sort the files in a folder or zip, or one file, among the students."""
    people = names if isinstance(names, People) else People(names)
    found = Collection()
    listed: dict[str, Sender] = {}  # by folder, the senders that an export's own metadata gives
    everything = list(_read(source, people, album, listed, found.strays))
    shared = _shared_folders(everything, people)
    senders = [_sender(file.path, people, listed) for file in everything]
    accounts = defaultdict(set)
    for known in filter(None, senders):
        accounts[tuple(known.students)].add(known.number)

    ranked: dict[str, list[tuple[tuple[Any, ...], Submission]]] = defaultdict(list)
    for file, sender in zip(everything, senders, strict=True):
        named = (sender and sender.students) or _by_whole_name(file.path, people, shared)
        stamp = people.with_key(file.released_to)
        if (
            sender
            and len(accounts[tuple(sender.students)]) > 1
            and stamp
            and len(sender.students) == 1
        ):
            named = list(
                dict.fromkeys([*named, stamp])
            )  # a name that two accounts have is in doubt
        if len(named) == 1:
            student = named[0]
        elif stamp and stamp in (named or [stamp]):
            student = stamp
        else:
            whose = f"it could be from {' or '.join(named)}" if named else "no student is named"
            found.strays.append(f"{file.path}: {whose}" + (file.fault and f", and {file.fault}"))
            continue
        if file.assignment not in (None, assignment):
            found.note(student, f"{file.path} is {file.assignment}.")
            continue
        file = replace(file, released_to=stamp or file.released_to)
        if sender:
            file = replace(file, handed_in=sender.handed_in, late=sender.late)
        is_notebook = bool(file.cells or file.assignment) or file.path.lower().endswith(".ipynb")
        rank = is_notebook, bool(named), file.handed_in, not file.fault, bool(file.assignment)
        ranked[student].append((rank, file))

    for student, candidates in ranked.items():
        best = max(rank for rank, _ in candidates)
        distinct = {file.digest: file for rank, file in candidates if rank == best}
        found.files[student] = list(distinct.values())
        ignored = [
            file.path for rank, file in candidates if rank[0] and file.digest not in distinct
        ]
        if ignored:
            found.note(student, f"Not used: {', '.join(ignored)}.")
    return found


def _read(
    source: Path, people: People, album: Path | None, listed: dict[str, Sender], strays: list[str]
) -> Iterator[Submission]:
    # A single student's folder, or a file in it, is still theirs.
    top = (source if source.is_dir() else source.parent).resolve().name
    is_archive = source.suffix.lower() == ".zip"
    is_theirs = not is_archive and (top in people.names or platforms.sender(top, people))
    for file in files(source):
        path = f"{top}/{file.path}" if is_theirs else file.path
        folder, slash, name = path.rpartition("/")
        if file.fault == OUTSIDE:
            strays.append(f"{path}: {OUTSIDE}")
        elif name == gradescope.METADATA:
            try:
                senders = gradescope.senders(file.content, people)
                listed |= {folder + slash + sent: sender for sent, sender in senders.items()}
            except ValueError as error:
                strays.append(f"{path}: {error}")
        elif file.fault:
            yield Submission(path, fault=file.fault)
        else:
            yield parse(path, file.content, album)


def _sender(path: str, people: People, listed: Mapping[str, Sender]) -> Sender | None:
    """The outermost name that a platform wrote for a student on the roster, or else any."""
    found = (listed.get(whole) or platforms.sender(piece, people) for piece, whole in _pieces(path))
    return max(filter(None, found), key=lambda sender: bool(sender.students), default=None)


def _by_whole_name(path: str, people: People, shared: set[str]) -> list[str]:
    """The students whose id is a folder's whole name or, failing that, the file's."""
    ids = {whole: _id_in(piece, people) for piece, whole in _pieces(path) if whole not in shared}
    in_folders = [student for whole, student in ids.items() if student and whole != path]
    return list(dict.fromkeys(in_folders or filter(None, [ids[path]])))


def _shared_folders(everything: list[Submission], people: People) -> set[str]:
    """Those that hold several other students' work, as a year's might, whatever they are called."""
    others, downloads = defaultdict(set), set()
    for file in everything:
        pieces = _pieces(file.path)
        for depth, (piece, whole) in enumerate(pieces[:-1]):
            if student := _id_in(piece, people):
                inner = [name for name, _ in pieces[depth + 1 :]]
                ids = filter(None, (_id_in(name, people) for name in inner))
                others[whole].add(next(ids, people.with_key(file.released_to)))
                others[whole] -= {student, None}
                if any(platforms.sender(name, people) for name in inner[:-1]):
                    downloads.add(whole)
    return downloads | {folder for folder, owners in others.items() if len(owners) > 1}


def _id_in(piece: str, people: People) -> str | None:
    return people.with_key(piece) or people.with_key(re.sub(r"(?i)\.(ipynb|zip)$", "", piece))


def _pieces(path: str) -> list[tuple[str, str]]:
    """Each name in a path, with the path up to it."""
    names = path.split("/")
    return [(name, "/".join(names[: depth + 1])) for depth, name in enumerate(names)]
