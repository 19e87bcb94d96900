"""Grade a class. Each result is saved as it arrives, so a rerun does only what is left."""

import hashlib
import json
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import joblib
import psutil
from tqdm import tqdm

from . import sandbox
from .checking import NOT_ATTEMPTED, RIGHT
from .collect import collect
from .folder import Course, read_json, write_json
from .gradebook import Row, write_gradebook
from .marks import read_marks
from .master import Master
from .pages import write_pages
from .plan import plan
from .release import released_master
from .sandbox import Limits
from .submission import Submission

GRADER_ERROR = "grader error"
CUT_SHORT = "no value, as the cell raised an error"


@dataclass
class Report:
    rows: list[Row]
    strays: list[str]
    ran: int


def grade(
    name: str,
    source: Path,
    root: Path,
    limits: Limits = Limits(),  # noqa: B008 (frozen)
    jobs: int | None = None,
    again: bool = False,
) -> Report:
    """Grade what is in `source`, and write the grades, feedback and summary for the whole class."""
    course = Course(root)
    master = released_master(course, name)
    students = read_json(course.students(name))
    if root.resolve().is_relative_to(source.resolve()):
        raise ValueError(f"{source} holds the course folder. Give a folder of submissions only.")
    read_marks(course, master, students)  # a typo there should stop us now, not after the run
    found = collect(source, name, {student: entry["name"] for student, entry in students.items()})

    results, waiting = {}, {}
    for student, entry in students.items():
        notes = found.notes.setdefault(student, [])
        earlier = _earlier(course.result(name, student))
        files = found.files.get(student, [])
        # Once the lecturer has chosen among several files, the choice stands.
        chosen = [file for file in files if file.digest == earlier.get("work") and not file.fault]
        if not files:
            results[student] = earlier or {"status": "missing"}
            notes += ["Not among these files; the earlier result stands."] if earlier else []
            continue
        file = (chosen or files)[0]
        others = ", ".join(other.path for other in files if other is not file)
        if others and not chosen and not file.fault:
            results[student] = earlier or {"status": "ambiguous"}
            notes.append(f"Several different files: {file.path}, {others}. Grade one by itself.")
            continue
        if file.fault and earlier.get("scores"):
            results[student] = earlier
            notes.append(f"{file.path} can't be read ({file.fault}); the earlier result stands.")
            continue
        notes += [f"Not used: {others}."] if others else []
        if file.released_to not in (None, student):
            notes.append(f"{file.path} was released to {file.released_to}.")
        if not again and earlier.get("key") == _key(master, entry, file, limits, earlier):
            results[student] = earlier | {"file": file.path}
        else:
            results[student] = earlier or {"status": "pending"}
            waiting[student] = file
            notes.append("Interrupted before this file was graded.")

    def work(student: str) -> None:
        file, entry = waiting[student], students[student]
        try:
            result = _grade_one(master, entry["numbers"], file, limits, cancel)
        except Exception as error:  # whatever happened, the rest of the class is still graded
            if not cancel.is_set():
                results[student] = _earlier(course.result(name, student)) or {
                    "status": GRADER_ERROR
                }
                found.notes[student][-1] = f"{GRADER_ERROR}: {str(error) or repr(error)}"
            return
        result |= {"file": file.path, "work": file.digest}
        result["key"] = _key(master, entry, file, limits, result)
        write_json(course.result(name, student), result)
        results[student] = result
        found.notes[student].pop()

    cancel = threading.Event()
    pool = ThreadPoolExecutor(jobs or _default_jobs(limits))
    try:
        done = as_completed([pool.submit(work, student) for student in waiting])
        for future in tqdm(
            done, f"Grading {name}", len(waiting), unit="notebook", disable=not waiting
        ):
            future.result()
    finally:
        cancel.set()
        pool.shutdown(cancel_futures=True)
        rows = write_gradebook(course, master, students, results, found.notes)
        write_pages(course, master, rows, found.strays)
    return Report(rows, found.strays, len(waiting))


def _grade_one(
    master: Master, numbers: str, file: Submission, limits: Limits, cancel: threading.Event
) -> dict[str, Any]:
    if file.fault:
        return {"status": "unreadable", "notes": [f"The file can't be read: {file.fault}."]}
    work = plan(master, numbers, file)
    if work.blank:
        run = sandbox.Run({part.index: "not attempted" for part in master.parts})
    else:
        run = sandbox.run(work.steps, master.test_sources(numbers), limits, cancel)
    limit = {
        sandbox.TIMED_OUT: f" (the limit is {limits.seconds:g} s a cell)",
        sandbox.OUT_OF_MEMORY: f" (the limit is {limits.megabytes} MB)",
    }
    outcomes = {work.steps[index].part: why for index, why in run.stopped.items()} | run.outcomes
    parts, scores = {}, {}
    for question in master.questions:
        if not question.parts:
            continue
        found = [(p.label, p.points, outcomes.get(p.index, "not reached")) for p in question.parts]
        if any(work.steps[index].question == question.id for index in run.errors):
            found = [(a, b, CUT_SHORT if how == NOT_ATTEMPTED else how) for a, b, how in found]
        parts[question.id] = found
        if any(part.index in outcomes for part in question.parts):
            scores[question.id] = sum(points for _, points, result in found if result == RIGHT)
    stops = [
        f"The run {'ran ' if why == sandbox.OUT_OF_MEMORY else ''}{why} "
        f"in {work.steps[index].where}{limit.get(why, '')}."
        for index, why in run.stopped.items()
    ]
    return {
        "status": next(iter(run.stopped.values()), "blank" if work.blank else "graded"),
        "scores": scores,
        "parts": parts,
        "answers": work.answers,
        "errors": [f"In {work.steps[i].where}: {error}" for i, error in run.errors.items()][:20],
        "notes": stops + work.notes,
    }


def _key(
    master: Master, entry: dict[str, str], file: Submission, limits: Limits, result: dict[str, Any]
) -> str:
    """All that a result depends on. Limits matter only to work that ran into one."""
    limited = result.get("status") in (sandbox.CRASHED, sandbox.TIMED_OUT, sandbox.OUT_OF_MEMORY)
    bounds = [float(value) for value in asdict(limits).values()] if limited else None
    facts = [master.text, entry["numbers"], file.digest, bounds]
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()


def _earlier(path: Path) -> dict[str, Any]:
    try:
        return read_json(path)
    except (FileNotFoundError, ValueError):  # a damaged result is simply worked out again
        return {}


def _default_jobs(limits: Limits) -> int:
    room = psutil.virtual_memory().available // (limits.megabytes * 2**20)
    return max(1, min(joblib.cpu_count(), room))
