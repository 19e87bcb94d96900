"""Grade a class. Each result is recorded as it arrives, so a rerun does only what is left."""

import contextlib
import queue
import threading
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import joblib
import psutil
from tqdm import tqdm

from ...course.homework._notebook.submission import Submission, parse
from ...course.homework._run.runner import Limits
from .. import command, console
from ..people import People
from ..record.counting import OLDER, counting
from ..record.entries import OWN, SEEN, Arrival, File, MasterText, Result, Stray
from ..record.grounds import grounds, why_outdated
from ..record.journal import Record, numbers_of
from ..record.standing import Row
from ..release.solvable import verify
from . import confine
from .intake import take_in, take_in_for_late_joiners
from .kernels import ConfinedKernels, Kernels
from .result import PARSING, Marker, unreadable


@dataclass
class Report:
    rows: list[Row] = field(default_factory=list)
    strays: list[Stray] = field(default_factory=list)
    failures: dict[str, str] = field(default_factory=dict)  # by student; ours or the machine's


@dataclass(frozen=True)
class _Job:
    file: File
    whose: str  # SEEN or OWN
    numbers: str
    why: str


def grade(
    name: str,
    source: Path | None,
    root: Path,
    limits: Limits = Limits(),  # noqa: B008 (frozen)
    *,
    jobs: int | None = None,
    again: bool = False,
    confined: bool = True,
    student: str | None = None,
    settings: Mapping[str, Any] | None = None,
) -> Report:
    """Take in `source`, run whatever has no current result, and publish the class's grades."""
    if source and root.resolve().is_relative_to(source.resolve()):
        raise ValueError(f"{source} holds the course folder. Give a folder of submissions only.")
    if confined and (obstacle := confine.obstacle()):
        raise ValueError(
            f"Students' code can't be confined, because {obstacle}. Nothing was run. Grade on "
            "Linux or in WSL 2, after `sudo apt-get install bubblewrap`. Or pass --unconfined, "
            "which lets their code read and change all that you can, marks and solutions too."
        )
    report = Report()
    with command.opened(root) as course:
        record = command.released(course, name)
        owner = student and command.enrolled(record, student)
        command.take_edits(record, settings)
        take_in_for_late_joiners(record)
        arrivals, report.strays = take_in(record, source, owner) if source else ([], [])
        try:
            if waiting := list(_jobs(record, limits, again)):
                private = [root, source] if source else [root]
                masters = {record.master(job.file) for job in waiting}
                kernels = ConfinedKernels(private, masters) if confined else Kernels()
                with contextlib.closing(kernels):
                    _run_all(
                        record, waiting, kernels, limits, jobs or _default_jobs(limits), report
                    )
        finally:
            report.rows = command.publish(record, report.failures)
        _tell_of_older_files(record, arrivals)
    return report


def _jobs(record: Record, limits: Limits, again: bool) -> Iterator[_Job]:
    """Each file once, for the lecturer to compare, and the one that counts if it is outdated."""
    people = record.people()
    for student in record.students():
        counted = counting(record, student).file
        for file in record.files(student).values():
            for whose, numbers in _numbers(record, file, people).items():
                earlier = record.last(Result, student, file=file.number, numbers=whose)
                if earlier is None:
                    yield _Job(file, whose, numbers, "")
                elif file == counted and not file.fault:
                    why = why_outdated(record, file, earlier, limits)
                    if file.kept and (why or again):
                        yield _Job(file, whose, numbers, why or "it was run again")
                    elif not file.kept and (again or len(record.all(MasterText)) > 1):
                        console.warn(f"{student}: to grade {file.path} again, give its download.")


def _numbers(record: Record, file: File, people: People) -> dict[str, str]:
    """Work under a classmate's id is also graded on the student's own numbers."""
    own = numbers_of(record.version(file), file.student, record.name)
    is_classmates = people.with_numbers_of(file.worked_as) not in (None, file.student)
    if is_classmates and own is not None and own != file.numbers:
        return {SEEN: file.numbers, OWN: own}
    return {SEEN: file.numbers}


def _run_all(
    record: Record, waiting: list[_Job], kernels: Kernels, limits: Limits, jobs: int, report: Report
) -> None:
    texts = record.all(MasterText)
    cancel, markers = threading.Event(), queue.SimpleQueue[Marker]()

    def work(job: _Job) -> Result:
        with PARSING:
            master, notebook = record.master(job.file), _notebook(record, job.file)
            if notebook.fault:
                return unreadable(master, notebook.fault, notebook.language)
            if sum(text.number == record.version(job.file).master for text in texts) > 1:
                verify(master, job.numbers)  # a slip in a correction must not cost anyone marks
        marker = markers.get()
        try:
            return marker.result(master, job.numbers, notebook, seen=job.whose == SEEN)
        finally:
            markers.put(marker)

    with contextlib.ExitStack() as cleanup:
        for _ in range(min(jobs, len(waiting))):
            markers.put(cleanup.enter_context(contextlib.closing(Marker(kernels, limits, cancel))))
        pool = ThreadPoolExecutor(jobs)
        cleanup.callback(pool.shutdown, cancel_futures=True)
        cleanup.callback(cancel.set)
        futures = {pool.submit(work, job): job for job in waiting}
        done = as_completed(futures)
        for future in tqdm(
            done, f"Grading {record.name}", len(waiting), unit="notebook", disable=None
        ):
            job = futures[future]
            if error := future.exception():  # the rest of the class is still graded
                report.failures[job.file.student] = str(error) or repr(error)
                continue
            result = future.result()
            result = replace(result, student=job.file.student, file=job.file.number)
            rested_on = grounds(record, job.file, limits, result.status)
            record.add(replace(result, numbers=job.whose, grounds=rested_on, why=job.why))


def _notebook(record: Record, file: File) -> Submission:
    if not file.kept:
        return Submission(file.path, fault=file.fault)
    return parse(
        file.path, record.course.kept(file.kept).read_bytes(), record.course.album(record.name)
    )


def _tell_of_older_files(record: Record, arrivals: list[Arrival]) -> None:
    for arrival in arrivals:
        state, files = counting(record, arrival.student), record.files(arrival.student)
        older = [files[n] for n in arrival.files if state.passed_over.get(n) == OLDER]
        if older and state.file and state.file.work not in (files[n].work for n in arrival.files):
            console.warn(f"{arrival.student}: {older[0].path} is older than the file that counts.")


def _default_jobs(limits: Limits) -> int:
    room = psutil.virtual_memory().available // (limits.megabytes * 2**20)
    return int(max(1, min(joblib.cpu_count(), room)))
