"""Walk a folder or a zip of submissions. Files are only read, and archives are never unpacked."""

import io
import math
import re
import time
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import IO

from ...course.homework._notebook.submission import MAX_BYTES

MAX_NESTED_FILES = 500
_MAX_NESTED_BYTES = 10 * MAX_BYTES
OUTSIDE = "its path leaves the archive"
_CLUTTER = {".ipynb_checkpoints", "__MACOSX", "__pycache__", ".DS_Store", ".git", "Thumbs.db"}
_MARKED_UTF8 = 0x800


@dataclass(frozen=True)
class Found:
    """Up to a byte more than a submission may have, or the fault that kept it from being read.

    `made` is a time by which it had been downloaded, in seconds since 1970.
    """

    path: str
    content: bytes = b""
    fault: str = ""
    made: float = math.inf


def files(source: Path) -> Iterator[Found]:
    """Each file in a folder or zip, at any depth, or the one file."""
    if not source.exists():
        raise ValueError(f"There is no {source}. Give a folder, a zip file or a notebook.")
    if source.is_file() and source.suffix.lower() == ".zip":
        if not zipfile.is_zipfile(source):
            raise ValueError(f"{source} is not a readable zip file. Download it again.")
        with source.open("rb") as stream:
            yield from _made_by(source.stat().st_mtime, _archive("", stream, depth=0))
        return
    source = source.resolve()
    top = source if source.is_dir() else source.parent
    for path in sorted(source.rglob("*")) if source.is_dir() else [source]:
        name = path.relative_to(top).as_posix()
        if _is_clutter(name):
            continue
        if path.is_symlink():  # it could point at a classmate's work
            yield Found(name, fault="it is a link, not a file")
        elif path.is_file():
            try:
                with path.open("rb") as stream:
                    yield from _made_by(path.stat().st_mtime, _file(name, stream, depth=0))
            except OSError as error:
                yield Found(name, fault=f"it can't be opened ({error.strerror})")


def _file(name: str, stream: IO[bytes], depth: int) -> Iterator[Found]:
    if not name.lower().endswith(".zip") or depth > 1:
        yield Found(name, stream.read(MAX_BYTES + 1))
    else:  # seeking within a compressed member is slow, so a nested archive is read whole
        archive = io.BytesIO(stream.read(MAX_BYTES)) if depth else stream
        yield from _archive(f"{name}/", archive, depth + 1)


def _archive(prefix: str, stream: IO[bytes], depth: int) -> Iterator[Found]:
    # zipfile raises a dozen kinds of error for damaged, encrypted or exotic archives.
    try:
        archive = zipfile.ZipFile(stream)
    except Exception:
        yield Found(prefix.rstrip("/"), fault="it is a damaged or oversized zip file")
        return
    members = [m for m in archive.infolist() if not m.is_dir() and not _is_clutter(m.filename)]
    unpacked = sum(member.file_size for member in members)
    if depth and (len(members) > MAX_NESTED_FILES or unpacked > _MAX_NESTED_BYTES):
        limit = f"{MAX_NESTED_FILES} files or {_MAX_NESTED_BYTES >> 20} MB"
        yield Found(prefix.rstrip("/"), fault=f"it unpacks to over {limit}")
        return
    for member in members:
        name = _name(member)
        if re.match(r"/|[A-Za-z]:", name) or ".." in name.split("/"):
            yield Found(prefix + name, fault=OUTSIDE)
            if prefix:
                yield Found(prefix.rstrip("/"), fault="a path in it leaves the archive")
        elif member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # Reading the other methods has no bound on memory.
            yield Found(prefix + name, fault="it is zipped by an unusual method; unzip it")
        else:
            try:
                with archive.open(member) as inner:
                    found = _file(prefix + name, inner, max(depth, 1))
                    yield from found if prefix else _made_by(_date(member), found)
            except Exception:
                yield Found(prefix + name, fault="it is encrypted, or damaged in the zip file")


def _made_by(made: float, found: Iterator[Found]) -> Iterator[Found]:
    return (replace(file, made=min(file.made, made)) for file in found)


def _date(member: zipfile.ZipInfo) -> float:
    """1980 is what a zip has for no date."""
    return time.mktime((*member.date_time, 0, 0, -1)) if member.date_time[0] > 1980 else math.inf


def _name(member: zipfile.ZipInfo) -> str:
    """Many programs write UTF-8 without saying so, and zipfile then reads it as code page 437."""
    name = member.filename
    if not member.flag_bits & _MARKED_UTF8 and name == member.orig_filename:
        name = name.encode("cp437").decode(errors="replace")
    return name.replace("\\", "/")


def _is_clutter(path: str) -> bool:
    return any(piece in _CLUTTER or piece.startswith("._") for piece in PurePosixPath(path).parts)
