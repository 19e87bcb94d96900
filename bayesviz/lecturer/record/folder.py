"""The course folder: where everything is kept, and the version of that layout."""

import contextlib
import hashlib
import hmac
import json
import os
import secrets
import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import filelock

FORMAT = 2


@dataclass(frozen=True)
class Course:
    """The paths in a course folder."""

    root: Path

    def format(self) -> int:
        if not (self.root / "course.json").exists():
            raise ValueError(
                f"{self.root} is not a course folder. "
                "Give the --course that you gave to `bayesviz homework release`."
            )
        found: Any = read_json(self.root / "course.json").get("format")
        if found not in range(1, FORMAT + 1):
            raise ValueError(
                f"{self.root} has course format {found}, and this bayesviz reads format {FORMAT}. "
                "Upgrade bayesviz."
            )
        return int(found)

    def create(self) -> None:
        """Make it a course folder, unless it is one."""
        if not (self.root / "course.json").exists():
            self.hide_from_git()
            if not (self.root / "secret").exists():
                write(self.root / "secret", secrets.token_hex(32) + "\n", mode=0o600)
            write_json(self.root / "course.json", {"format": FORMAT})

    def hide_from_git(self) -> None:
        path = self.root / ".gitignore"
        rules = path.read_bytes() if path.exists() else b""
        if b"*" not in rules.splitlines():
            write(path, rules + b"\n# A bayesviz course: solutions, marks and a secret\n*\n")

    def seed(self, assignment: str) -> str:
        """What an assignment's numbers are drawn from."""
        path = self.root / "secret"
        secret = path.read_bytes().strip() if path.exists() else b""
        if not secret:
            raise ValueError(f"{path} is missing or empty. Restore it from a backup.")
        return hmac.new(secret, assignment.encode(), "sha256").hexdigest()

    def assignments(self) -> list[str]:
        return sorted(path.stem for path in self.root.glob("record/*.jsonl"))

    def journal(self, assignment: str) -> Path:
        return self.root / "record" / f"{assignment}.jsonl"

    def keep(self, content: bytes, suffix: str) -> str:
        """Store a file that was handed in, and return its name for `kept`."""
        name = hashlib.sha256(content).hexdigest()[:24] + suffix
        if not self.kept(name).exists():
            write(self.kept(name), content)
        return name

    def kept(self, name: str) -> Path:
        return self.root / "record" / "files" / name

    def masters(self, assignment: str) -> Path:
        """The folder of the copies of its masters that the lecturer may correct."""
        return self.root / "assignments" / assignment

    def album(self, assignment: str) -> Path:
        """The folder of the pictures that students pasted."""
        return self.root / "pictures" / assignment

    def marks(self, assignment: str) -> Path:
        return self.root / "marks" / f"{assignment}.csv"

    def grades(self, assignment: str, ending: str) -> Path:
        return self.root / "grades" / f"{assignment}{ending}"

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


def write_json(path: Path, record: Mapping[str, Any]) -> None:
    write(path, json.dumps(record, indent=1, ensure_ascii=False) + "\n")


def read_json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (ValueError, TypeError) as error:
        raise ValueError(f"{path} is damaged ({error}). Restore it from a backup.") from error
