"""Grade a class. Each result is saved as it arrives, so a rerun does only what is left."""

import contextlib
import hashlib
import json
import sys
import threading
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import joblib
import psutil
from tqdm import tqdm

from ...course.homework import sandbox
from ...course.homework.sandbox import Limits
from ...course.homework.submission import Submission, SubmittedCell
from ..hand_back.gradebook import Row, write_gradebook
from ..hand_back.pages import write_pages
from ..master import Master
from ..people import People
from ..record.folder import Course, locked, read_json, write_json
from ..record.marks import read_marks
from ..record.settings import Settings
from ..release.release import released_master
from . import confine
from .collect import Collection, collect
from .result import result_of

GRADER_ERROR = "grader error"
NOT_AMONG = "Not among these files; the earlier result stands."
_RULES = 2  # counts the changes to how a notebook is graded, each of which outdates saved results
_WORTH_WARMING = 8  # notebooks


@dataclass
class Report:
    rows: list[Row]
    strays: list[str]
    ran: int


@dataclass
class Standing:
    """Where a class stands: each student's result, the lecturer's notes, and nobody's files."""

    course: Course
    master: Master
    students: dict[str, Any]
    results: dict[str, dict[str, Any]] = field(default_factory=dict)
    notes: dict[str, list[str]] = field(default_factory=dict)
    strays: list[str] = field(default_factory=list)

    @classmethod
    def saved(cls, course: Course, name: str) -> "Standing":
        """As the last `grade` left it."""
        standing = cls(course, released_master(course, name), read_json(course.students(name)))
        last = _read_if_whole(standing._record)
        for student in standing.students:
            status = last.get("statuses", {}).get(student, "missing")
            standing.results[student] = standing.earlier(student) or {"status": status}
            standing.notes[student] = last.get("notes", {}).get(student, [])
        standing.strays = last.get("strays", [])
        return standing

    @property
    def _record(self) -> Path:
        return self.course.root / "results" / f"{self.master.name}.json"

    def earlier(self, student: str) -> dict[str, Any]:
        return _read_if_whole(self.course.result(self.master.name, student))

    def keep(self, student: str, result: dict[str, Any]) -> None:
        write_json(self.course.result(self.master.name, student), result)
        self.results[student] = result

    def publish(self) -> list[Row]:
        """Write the grades, the marking sheet and every page."""
        unsaved = {student: one for student, one in self.results.items() if "file" not in one}
        statuses = {student: result["status"] for student, result in unsaved.items()}
        write_json(self._record, {"statuses": statuses, "notes": self.notes, "strays": self.strays})
        rows = write_gradebook(self.course, self.master, self.students, self.results, self.notes)
        write_pages(self.course, self.master, rows, self.strays)
        return rows


def grade(
    name: str,
    source: Path,
    root: Path,
    limits: Limits = Limits(),  # noqa: B008 (frozen)
    jobs: int | None = None,
    again: bool = False,
    *,
    confined: bool | None = None,
    settings: Mapping[str, Any] | None = None,
) -> Report:
    """Grade what is in `source`, and write the grades, feedback and summary for the whole class.

    Notebooks are `confined` always, never, or by default where that is possible.
    """
    course = Course(root)
    with locked(root):
        standing = Standing.saved(course, name)
        if root.resolve().is_relative_to(source.resolve()):
            raise ValueError(
                f"{source} holds the course folder. Give a folder of submissions only."
            )
        if confined and (obstacle := confine.obstacle()):
            raise ValueError(f"Students' code can't be confined: {obstacle}. Nothing was run.")
        # A typo in the marks should stop us now, not after the run.
        read_marks(course, standing.master, standing.students)
        found = collect(source, name, People.released(standing.students), course.album(name))
        Settings.of(course, name, settings)
        waiting = _sort_out(standing, found, limits, again)
        try:
            if waiting:
                limits = replace(limits, confined=_confines(confined), private=(root, source))
                _run_all(standing, waiting, limits, jobs or _default_jobs(limits))
        finally:
            rows = standing.publish()
    return Report(rows, found.strays, len(waiting))


def _sort_out(
    standing: Standing, found: Collection, limits: Limits, again: bool
) -> dict[str, Submission]:
    """Settle what needs no run, and return what does."""
    waiting = {}
    standing.strays = found.strays
    for student, entry in standing.students.items():
        earlier, files = standing.earlier(student), found.files.get(student, [])
        notes = found.notes.get(student, [])
        if not files:  # what was noted about an earlier download still holds
            before = (
                standing.notes[student] if standing.results[student]["status"] != "missing" else []
            )
            notes = list(dict.fromkeys([*before, *notes, *[NOT_AMONG] * bool(earlier)]))
        standing.notes[student] = notes
        if not files:
            continue
        # Once the lecturer has chosen among several files, the choice stands.
        chosen = [file for file in files if file.digest == earlier.get("work") and not file.fault]
        file = (chosen or files)[0]
        others = ", ".join(other.path for other in files if other is not file)
        standing.results[student] = earlier or {"status": "pending"}
        if others and not chosen and not file.fault:
            standing.results[student] = earlier or {"status": "ambiguous"}
            notes.append(f"Several different files: {file.path}, {others}. Grade one by itself.")
        elif file.fault and earlier.get("scores"):
            notes.append(f"{file.path} can't be read ({file.fault}); the earlier result stands.")
        else:
            notes += [f"Not used: {others}."] if others else []
            notes += _borrowed(file, student, standing.students)
            if again or earlier.get("key") != _key(standing.master, entry, file, limits, earlier):
                waiting[student] = file
                notes.append("Interrupted before this file was graded.")
            else:
                standing.keep(student, earlier | _origin(file, earlier))
    return waiting


def _borrowed(file: Submission, student: str, students: dict[str, Any]) -> list[str]:
    """A note if the student worked with someone else's numbers."""
    if file.released_to not in (None, student):
        if file.released_to not in students:
            return [f"{file.path} has the id {file.released_to!r}, which is not on the roster."]
        return [f"{file.path} was released to {file.released_to}, and has their numbers."]
    cell = "".join(f"{cell.source}\n" for cell in file.cells if cell.id == "numbers")
    if f"{students[student]['numbers']}\n" in cell:
        return []
    owners = [other for other, entry in students.items() if f"{entry['numbers']}\n" in cell]
    return [f"{file.path} has the numbers that were released to {owner}." for owner in owners[:1]]


def _origin(file: Submission, earlier: dict[str, Any]) -> dict[str, Any]:
    """Where and when the work came from. The same work keeps a time that was known before."""
    known = earlier if earlier.get("work") == file.digest else {}
    timed = {"handed_in": file.handed_in, "late": file.late}
    timing = {key: value for key in timed if (value := timed[key] or known.get(key))}
    return {"file": file.path, "work": file.digest} | timing


def _confines(wanted: bool | None) -> bool:
    if wanted is None and (obstacle := confine.obstacle()):
        print(
            f"Students' code is running unconfined, as you, because {obstacle}. "
            "--require-confinement makes this an error.",
            file=sys.stderr,
        )
        return False
    return wanted is not False


def _run_all(standing: Standing, waiting: dict[str, Submission], limits: Limits, jobs: int) -> None:
    master, cancel = standing.master, threading.Event()

    def work(student: str) -> None:
        file, entry = waiting[student], standing.students[student]
        earlier = standing.earlier(student)
        try:
            result = result_of(master, entry["numbers"], file, limits, cancel)
        except Exception as error:  # whatever happened, the rest of the class is still graded
            if not cancel.is_set():
                standing.results[student] = earlier or {"status": GRADER_ERROR}
                standing.notes[student][-1] = f"{GRADER_ERROR}: {str(error) or repr(error)}"
            return
        result["key"] = _key(master, entry, file, limits, result)
        standing.keep(student, result | _origin(file, earlier))
        standing.notes[student].pop()

    if limits.confined and len(waiting) >= _WORTH_WARMING:
        _warm_up(master, standing.students[next(iter(waiting))]["numbers"])
    sandbox.font_lists()  # importing matplotlib parses code, so it comes before the threads
    pool = ThreadPoolExecutor(jobs)
    try:
        done = as_completed([pool.submit(work, student) for student in waiting])
        for future in tqdm(done, f"Grading {master.name}", len(waiting), unit="notebook"):
            future.result()
    finally:
        cancel.set()
        pool.shutdown(cancel_futures=True)


def _warm_up(master: Master, numbers: str) -> None:
    """Run the master's own solution. A confined Python can't save the bytecode that it compiles."""
    code = [cell for cell in master.cells if cell.role in ("figure", "answer")]
    solved = Submission("", tuple(SubmittedCell(cell.id, True, cell.source) for cell in code))
    with contextlib.suppress(sandbox.GraderError):  # each student's run will report it
        result_of(master, numbers, solved, Limits(), threading.Event())


def _key(
    master: Master, entry: dict[str, str], file: Submission, limits: Limits, result: dict[str, Any]
) -> str:
    """All that a result depends on. Limits matter only to work that ran into one."""
    limited = result.get("status") in (sandbox.CRASHED, sandbox.TIMED_OUT, sandbox.OUT_OF_MEMORY)
    bounds = [float(limits.seconds), float(limits.megabytes)] if limited else None
    pictures = [cell.pictures for cell in file.cells]
    facts = [_RULES, master.text, entry["numbers"], file.digest, pictures, bounds]
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()


def _read_if_whole(path: Path) -> dict[str, Any]:
    try:
        return read_json(path)
    except (FileNotFoundError, ValueError):  # a damaged result is simply worked out again
        return {}


def _default_jobs(limits: Limits) -> int:
    room = psutil.virtual_memory().available // (limits.megabytes * 2**20)
    return max(1, min(joblib.cpu_count(), room))
