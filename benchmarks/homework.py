"""A lecturer's week for a small and a large class: `python benchmarks/homework.py [SIZE …]`."""

import contextlib
import csv
import json
import statistics
import subprocess
import sys
import tempfile
import time
import zipfile
from dataclasses import dataclass
from pathlib import Path

import nbformat
import psutil
from nbclient import NotebookClient

from bayesviz.lecturer.master import Master
from bayesviz.lecturer.release.solvable import solutions

ASSIGNMENT = "hw1"
TARGET_SPEED_UP = 2.5  # of one more notebook, against nbclient running it
TARGET_RATIO = 11  # of the time to grade 300 to the time to grade 30
FLAT = 1.25  # the same ratio for memory
FORMULAS = {"q1": ["r_squared", "likeliest_x2"], "q4": ["interval_center", "vanishing_odds"]}


@dataclass
class Cost:
    """CPU time and peak memory are those of the command and all that it starts."""

    seconds: float
    cpu_seconds: float
    megabytes: float
    own_megabytes: float

    def __str__(self) -> str:
        memory = f"{self.megabytes:.0f} MB, of which the command {self.own_megabytes:.0f}"
        return f"{self.seconds:.0f} s, {self.cpu_seconds:.0f} s of CPU, {memory}"


def homework(*arguments: object) -> Cost:
    """Run a command, and look at its processes ten times a second, since kernels are killed."""
    command = [sys.executable, "-m", "bayesviz", "homework", *map(str, arguments)]
    start, cpu, peak, own = time.perf_counter(), {}, 0, 0
    with tempfile.TemporaryFile("w+") as log:
        top = psutil.Popen(command, stdout=log, stderr=log)
        while top.poll() is None:
            with contextlib.suppress(psutil.Error):
                family = [top, *top.children(recursive=True)]
                cpu |= {process: sum(process.cpu_times()[:2]) for process in family}
                sizes = [process.memory_info().rss for process in family]
                peak, own = max(peak, sum(sizes)), max(own, sizes[0])
            time.sleep(0.1)
        if top.returncode:
            log.seek(0)
            raise subprocess.SubprocessError(log.read())
    return Cost(time.perf_counter() - start, sum(cpu.values()), peak / 2**20, own / 2**20)


def answered(notebook: dict, student: int) -> dict:
    """Right answers, with formulas that no other student has, so that no verdict is remembered."""
    answers = solutions(Master.find(ASSIGNMENT))
    for question, names in FORMULAS.items():
        for name in names:
            answers[question] += (
                f"\n{name} = {name} * (sigma1 + {student}) / sigma1 - {student} * {name} / sigma1"
            )
    typed = {f"{question}-answer": code for question, code in answers.items()}
    typed |= {"student-id": f'student_id = "login{student}"', "q7-written": f"Because {student}."}
    cells = [cell | {"source": typed.get(cell["id"], cell["source"])} for cell in notebook["cells"]]
    return notebook | {"cells": cells}


def release(size: int, folder: Path) -> Cost:
    """Release from a Canvas gradebook, and write the class's download."""
    students = {1000 + index: f"Family{index}, Given" for index in range(size)}
    (folder / "gradebook.csv").write_text(
        "Student,ID,SIS Login ID,Section,Homework 1 (11)\n    Points Possible,,,,30.00\n"
        + "".join(f'"{name}",{id_},login{id_},A,\n' for id_, name in students.items())
    )
    roster = "--roster", folder / "gradebook.csv"
    cost = homework("release", ASSIGNMENT, *roster, "--course", folder / "course")
    notebook = json.loads((folder / "course/release" / f"{ASSIGNMENT}.ipynb").read_bytes())
    with zipfile.ZipFile(folder / "submissions.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for id_, name in students.items():
            path = f"{name.lower().replace(', ', '')}_{id_}_7{id_}_{ASSIGNMENT}.ipynb"
            archive.writestr(path, json.dumps(answered(notebook, id_)))
    return cost


def week(size: int, folder: Path, jobs: int) -> dict[str, Cost]:
    """From a Canvas gradebook back to it, for a class that has every answer right."""
    course = folder / "course"
    costs = {"release": release(size, folder)}
    download = folder / "submissions.zip"
    costs["grade"] = homework("grade", ASSIGNMENT, download, "--course", course, "--jobs", jobs)

    marks = "answer_id,mark\n" + "".join(f"q7:{1000 + index},3\n" for index in range(size))
    (course / "marks" / f"{ASSIGNMENT}.csv").write_text(marks)
    costs["export"] = homework("export", ASSIGNMENT, folder / "gradebook.csv", "--course", course)

    with (course / "export" / f"{ASSIGNMENT}.csv").open() as file:
        scores = [row[-1] for row in csv.reader(file)][2:]
    with zipfile.ZipFile(course / "export" / f"{ASSIGNMENT}-feedback.zip") as archive:
        pages = len(archive.namelist())
    if (scores, pages) != (["29"] * size, size):
        raise RuntimeError(f"Right answers got {scores} and {pages} pages, so no time counts.")
    return costs


def nbclient_seconds(download: Path) -> float:
    """The median for a notebook, less its last cell, which would run it all a second time."""
    times = []
    with zipfile.ZipFile(download) as archive:
        for name in archive.namelist()[:5]:
            notebook = nbformat.reads(archive.read(name).decode(), 4)
            notebook.cells.pop()
            start = time.perf_counter()
            NotebookClient(notebook).execute()
            times.append(time.perf_counter() - start)
    return statistics.median(times)


def one_more(few: int = 5, many: int = 35) -> tuple[float, float]:
    """Seconds for one more notebook when they are graded one at a time, and for nbclient."""
    with tempfile.TemporaryDirectory() as small, tempfile.TemporaryDirectory() as large:
        short = week(few, Path(small), jobs=1)["grade"].seconds
        long = week(many, Path(large), jobs=1)["grade"].seconds
        return (long - short) / (many - few), nbclient_seconds(Path(large) / "submissions.zip")


def measure(size: int) -> dict[str, Cost]:
    with tempfile.TemporaryDirectory() as folder:
        return week(size, Path(folder), jobs=2)


def run() -> list[tuple[str, str, str, bool]]:
    """The work, what was measured, the target, and whether it was met."""
    ours, peer = one_more()
    small, large = measure(30)["grade"], measure(300)["grade"]
    longer, larger = large.seconds / small.seconds, large.megabytes / small.megabytes
    faster = f"{peer / ours:.1f}× ({ours:.2f} s against {peer:.2f})"
    rows = [
        (
            f"One more {ASSIGNMENT}, against nbclient",
            faster,
            TARGET_SPEED_UP,
            peer / ours >= TARGET_SPEED_UP,
        ),
        ("Grade 300: time, against 30", f"{longer:.1f}×", TARGET_RATIO, longer <= TARGET_RATIO),
        ("Grade 300: memory, against 30", f"{larger:.2f}×", FLAT, larger <= FLAT),
    ]
    return [(work, measured, f"{target}×", met) for work, measured, target, met in rows]


if __name__ == "__main__":
    for size in map(int, sys.argv[1:] or [30, 300]):
        for step, cost in measure(size).items():
            print(f"{size} students, {step}: {cost}", flush=True)
