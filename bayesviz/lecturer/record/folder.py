"""The course folder: where everything is kept, and the version of that layout."""

import contextlib
import hmac
import json
import os
import secrets
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import filelock

FORMAT = 1


class Course:
    """A course folder. Opening one that isn't there is an error unless `create` is set."""

    def __init__(self, root: Path, create: bool = False) -> None:
        self.root = root
        record = root / "course.json"
        if not record.exists():
            if not create:
                raise ValueError(
                    f"{root} is not a course folder. "
                    "Give the --course that you gave to `bayesviz homework release`."
                )
            if not (root / "secret").exists():
                write(root / "secret", secrets.token_hex(32) + "\n", mode=0o600)
            write_json(record, {"format": FORMAT})
        found = read_json(record).get("format")
        if found != FORMAT:
            raise ValueError(
                f"{root} has course format {found}, and this bayesviz reads format {FORMAT}. "
                "Upgrade bayesviz."
            )

    def seed(self, assignment: str, student: str) -> str:
        """What a student's numbers are drawn from."""
        path = self.root / "secret"
        secret = path.read_bytes().strip() if path.exists() else b""
        if not secret:
            raise ValueError(f"{path} is missing or empty. Restore it from a backup.")
        return hmac.new(secret, f"{assignment}/{student}".encode(), "sha256").hexdigest()

    def master(self, assignment: str) -> Path:
        """The master as it was released."""
        return self.root / "assignments" / assignment / "master.md"

    def students(self, assignment: str) -> Path:
        """Each student's name and numbers, as they were released."""
        return self.root / "assignments" / assignment / "students.json"

    def languages(self, assignment: str) -> Path:
        """By language, the translations that it was released with."""
        return self.root / "assignments" / assignment / "languages.json"

    def result(self, assignment: str, student: str) -> Path:
        """What the run of a student's notebook found."""
        return self.root / "results" / assignment / f"{student}.json"

    def album(self, assignment: str) -> Path:
        """The folder of the pictures that students pasted."""
        return self.root / "pictures" / assignment

    def feedback(self, assignment: str, student: str) -> Path:
        return self.root / "feedback" / student / f"{assignment}.html"


@contextlib.contextmanager
def locked(root: Path) -> Iterator[None]:
    """Keep other commands out of a course. The system frees the lock however this one ends."""
    lock = filelock.FileLock(root / ".lock")
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        print(f"Another bayesviz command is using {root}. Waiting for it to end.", file=sys.stderr)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def write(path: Path, content: str | bytes | Iterable[str], mode: int = 0o666) -> None:
    """Replace a file in one step, so that an interruption never leaves half of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        draft.touch(mode)
        with draft.open("wb") as file:
            for piece in [content] if isinstance(content, str | bytes) else content:
                file.write(piece.encode(errors="replace") if isinstance(piece, str) else piece)
        draft.replace(path)
    except PermissionError as error:
        raise OSError(f"Can't write {path}. If Excel has it open, close it and rerun.") from error
    finally:
        draft.unlink(missing_ok=True)


def write_json(path: Path, record: dict[str, Any]) -> None:
    write(path, json.dumps(record, indent=1, ensure_ascii=False) + "\n")


def read_json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (ValueError, TypeError) as error:
        raise ValueError(f"{path} is damaged ({error}). Restore it from a backup.") from error
