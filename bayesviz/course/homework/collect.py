"""Find each student's notebook among the files that a learning platform hands over.

Files are only read. Archives are read in memory and never unpacked.
"""

import io
import re
import unicodedata
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import IO

from .submission import MAX_BYTES, Submission, parse

MAX_NESTED_FILES = 500
_CLUTTER = {".ipynb_checkpoints", "__MACOSX", "__pycache__", ".DS_Store", ".git", "Thumbs.db"}


@dataclass
class Collection:
    """Each student's likeliest files, notes on them, and the files that are nobody's."""

    files: dict[str, list[Submission]] = field(default_factory=dict)
    notes: dict[str, list[str]] = field(default_factory=dict)
    strays: list[str] = field(default_factory=list)


def collect(source: Path, assignment: str, names: dict[str, str]) -> Collection:
    """Sort the files in a folder or zip, or one file, among the students in `names`."""
    found = Collection()
    ranked: dict[str, list[tuple[tuple[bool, ...], Submission]]] = {}
    for file in _files(source, names, found.strays):
        named = _named_in(file, assignment, names)
        if len(named) == 1:
            student = named[0]  # the platform knows who sent a file better than the file does
        elif file.released_to in (named or names):
            student = str(file.released_to)
        else:
            whose = f"it could be from {' or '.join(named)}" if named else "no student is named"
            found.strays.append(f"{file.path}: {whose}" + (file.fault and f", and {file.fault}"))
            continue
        if file.assignment not in (None, assignment):
            found.notes.setdefault(student, []).append(f"{file.path} is {file.assignment}.")
            continue
        is_notebook = bool(file.cells or file.assignment) or file.path.lower().endswith(".ipynb")
        rank = is_notebook, bool(named), not file.fault, file.assignment == assignment
        ranked.setdefault(student, []).append((rank, file))

    for student, files in ranked.items():
        best = max(rank for rank, _ in files)
        distinct = {file.digest: file for rank, file in files if rank == best}
        found.files[student] = list(distinct.values())
        ignored = [file.path for rank, file in files if rank[0] and file.digest not in distinct]
        if ignored:
            found.notes.setdefault(student, []).append(f"Not used: {', '.join(ignored)}.")
    return found


def _files(source: Path, names: dict[str, str], strays: list[str]) -> Iterator[Submission]:
    if not source.exists():
        raise ValueError(f"There is no {source}. Give a folder, a zip file or a notebook.")
    if source.is_file() and source.suffix.lower() == ".zip":
        if not zipfile.is_zipfile(source):
            raise ValueError(f"{source} is not a readable zip file. Download it again.")
        with source.open("rb") as stream:
            yield from _archive("", stream, strays, depth=0)
        return
    source = source.resolve()
    top = source if source.is_dir() else source.parent
    prefix = f"{top.name}/" if top.name in names else ""
    for path in sorted(source.rglob("*")) if source.is_dir() else [source]:
        name = prefix + path.relative_to(top).as_posix()
        if _is_clutter(name):
            continue
        if path.is_symlink():  # it could point at a classmate's work
            yield Submission(name, fault="it is a link, not a file")
        elif path.is_file():
            try:
                with path.open("rb") as stream:
                    yield from _file(name, stream, strays, depth=0)
            except OSError as error:
                yield Submission(name, fault=f"it can't be opened ({error.strerror})")


def _file(name: str, stream: IO[bytes], strays: list[str], depth: int) -> Iterator[Submission]:
    if not name.lower().endswith(".zip") or depth > 1:
        yield parse(name, stream.read(MAX_BYTES + 1))
    else:  # seeking within a compressed member is slow, so a nested archive is read whole
        archive = io.BytesIO(stream.read(MAX_BYTES)) if depth else stream
        yield from _archive(f"{name}/", archive, strays, depth + 1)


def _archive(prefix: str, stream: IO[bytes], strays: list[str], depth: int) -> Iterator[Submission]:
    # zipfile raises a dozen kinds of error for damaged, encrypted or exotic archives.
    try:
        archive = zipfile.ZipFile(stream)
    except Exception:
        yield Submission(prefix.rstrip("/"), fault="it is a damaged or oversized zip file")
        return
    members = [m for m in archive.infolist() if not m.is_dir() and not _is_clutter(m.filename)]
    unpacked = sum(member.file_size for member in members)
    if depth and (len(members) > MAX_NESTED_FILES or unpacked > 10 * MAX_BYTES):
        limit = f"{MAX_NESTED_FILES} files or {10 * MAX_BYTES >> 20} MB"
        yield Submission(prefix.rstrip("/"), fault=f"it unpacks to over {limit}")
        return
    for member in members:
        name = member.filename.replace("\\", "/")
        if re.match(r"/|[A-Za-z]:", name) or ".." in name.split("/"):
            strays.append(f"{prefix}{name}: its path leaves the archive")
            if prefix:
                yield Submission(prefix.rstrip("/"), fault="a path in it leaves the archive")
            continue
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # Reading the other methods has no bound on memory.
            yield Submission(prefix + name, fault="it is zipped by an unusual method; unzip it")
            continue
        try:
            with archive.open(member) as inner:
                yield from _file(prefix + name, inner, strays, max(depth, 1))
        except Exception:
            yield Submission(prefix + name, fault="it is encrypted, or damaged in the zip file")


def _is_clutter(path: str) -> bool:
    return any(piece in _CLUTTER or piece.startswith("._") for piece in PurePosixPath(path).parts)


def _named_in(file: Submission, assignment: str, names: dict[str, str]) -> list[str]:
    """The students named by the outermost piece of the path that names any."""
    ids = {_fold(student): student for student in names}
    for piece in _fold(file.path).split("/"):
        if exact := ids.get(piece) or ids.get(re.sub(r"\.(ipynb|zip)$", "", piece)):
            return [exact]
        # Neither the assignment's name nor the counter in "hw1 (2)" is an id.
        own_name = re.escape(_fold(assignment))
        piece = re.sub(rf"\.ipynb$|\(\d{{1,2}}\)|(?<![a-z0-9]){own_name}(-\d)?(?!\d)", " ", piece)
        found = [
            folded
            for folded, student in ids.items()
            if folded in piece
            and re.search(rf"(?<![a-z0-9]){re.escape(folded)}(?![a-z0-9])", piece)
            # A short number could be a date, so the notebook has to agree.
            and (len(folded) > 2 or not folded.isdigit() or student == file.released_to)
        ]
        longest = [ids[one] for one in found if not any(one in o and one != o for o in found)]
        by_name = _by_name(piece, names)
        # A platform's own serial number, beside one student's name, can be another student's id.
        if named := longest if set(longest) & set(by_name) else longest + by_name:
            return named
    return []


def _by_name(piece: str, names: dict[str, str]) -> list[str]:
    """Moodle writes "Ada Lovelace_123_…", and Canvas "lovelaceada_123_…"."""
    words, found = set(_words(piece)), {}
    for student, name in names.items():
        own = _words(_fold(name))
        joined = {"".join(own[turn:] + own[:turn]) for turn in range(len(own))}
        if own and (words >= set(own) or words & joined):
            found[student] = set(own)
    return [s for s, own in found.items() if not any(own < other for other in found.values())]


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", text)


def _fold(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()
