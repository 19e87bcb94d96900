"""What git knows of the lessons in a clone. Names are relative to its notebooks/ folder."""

import os
import subprocess
from pathlib import Path, PurePosixPath

from ...lecturer.publish.contents import FILE, was_saved_by_jupyter

# `git status --porcelain` codes.
EDITED, DELETED, UNTRACKED = " M", " D", "??"
CONFLICTS = {"DD", "AU", "UD", "UA", "DU", "AA", "UU"}
# A change in one of these can change any lesson that is built afterwards.
BUILD_INPUTS = ("bayesviz/", "tools/", "translations/")


class Clone:
    """Raises OSError if the lessons are not in a clone, or git is missing or fails."""

    def __init__(self, lessons: Path) -> None:
        self.lessons = lessons
        if not (lessons.parent / ".git").exists():  # a zip may be unpacked in another repository
            raise FileNotFoundError(f"{lessons.parent} is not a clone")
        # The last commit that is none of the student's own.
        try:
            self._shared = self._git("merge-base", "HEAD", "@{upstream}").decode().strip()
        except OSError:
            self._shared = self._git("rev-parse", "HEAD").decode().strip()
        listed = self._list("ls-files", "-v")
        self.tracked = {line[2:] for line in listed}
        # Git can be told to overlook a file's changes, and then tags it otherwise.
        watched = {line[2:] for line in listed if line.startswith("H")}
        in_own_commits = self._list("diff", "--name-only", "--relative", self._shared, "HEAD")
        self._published = watched - set(in_own_commits)
        lines = self._list("status", "--porcelain", "--no-renames", "--untracked-files=all")
        inside = f"{self.lessons.name}/"
        self.status = {
            line[3:].removeprefix(inside): line[:2] for line in lines if line[3:].startswith(inside)
        }
        self._inputs_changed = any(
            line[:2] != UNTRACKED and line[3:].startswith(BUILD_INPUTS) for line in lines
        )

    def is_published(self, name: str) -> bool:
        return name in self._published and name not in self.status

    def committed(self, name: str) -> bytes:
        return self._git("cat-file", "--filters", f"HEAD:./{name}")

    def was_published(self, name: str, content: bytes) -> bool:
        blob = self._git("hash-object", "--stdin", f"--path={name}", given=content).decode().strip()
        search = "-1", "--format=%h", f"--find-object={blob}"
        return bool(self._git("log", *search, self._shared, "--", name))

    def restore(self, name: str) -> None:
        self._git("checkout", "--", name)
        del self.status[name]

    def students_edits(self) -> list[str]:
        """The changes that git may undo. Whatever is staged or newly built is a contributor's."""
        edits = []
        for name, code in self.status.items():
            if code not in (EDITED, DELETED) or is_source(name):
                continue
            may_be_rebuilt = self._inputs_changed or any(map(is_source, self.status))
            if not may_be_rebuilt or was_saved_by_jupyter(self.lessons / name):
                edits.append(name)
        return edits

    def _list(self, *words: str) -> list[str]:
        return [os.fsdecode(line) for line in self._git(*words, "-z").split(b"\0") if line]

    def _git(self, *words: str, given: bytes = b"") -> bytes:
        command = ["git", "--literal-pathspecs", *words]
        done = subprocess.run(command, cwd=self.lessons, input=given, capture_output=True)
        if done.returncode:
            raise OSError(done.stderr.decode(errors="replace").partition("\n")[0])
        return done.stdout


def is_source(name: str) -> bool:
    """Whether the lessons are built from this file, which a student does not need."""
    path = PurePosixPath(name)
    return name == FILE or ("src" in path.parts and path.suffix in (".md", ".po", ".mo"))
