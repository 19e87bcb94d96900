"""A lecturer's week for a small and a large class: `python benchmarks/homework.py [SIZE …]`."""

import contextlib
import csv
import json
import subprocess
import sys
import tempfile
import time
import zipfile
from dataclasses import dataclass
from pathlib import Path

import psutil

from bayesviz.lecturer.master import Master
from bayesviz.lecturer.release.verify import solutions

ASSIGNMENT = "hw1"
TARGET_SECONDS = 180  # to grade 30
TARGET_RATIO = 11  # of the time to grade 300 to the time to grade 30
FLAT = 1.25  # the same ratio for memory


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


def week(size: int, folder: Path) -> dict[str, Cost]:
    """From a Canvas gradebook back to it, for a class that has every answer right."""
    master = Master.find(ASSIGNMENT)
    sheet, download, course = (
        folder / "gradebook.csv",
        folder / "submissions.zip",
        folder / "course",
    )
    students = {str(1000 + index): f"Family{index}, Given" for index in range(size)}
    sheet.write_text(
        "Student,ID,SIS Login ID,Section,Homework 1 (11)\n    Points Possible,,,,30.00\n"
        + "".join(f'"{name}",{id_},login{id_},A,\n' for id_, name in students.items())
    )
    costs = {"release": homework("release", ASSIGNMENT, "--roster", sheet, "--course", course)}

    notebook = json.loads((course / "release" / f"{ASSIGNMENT}.ipynb").read_bytes())
    answers = {f"{question}-answer": code for question, code in solutions(master).items()}
    with zipfile.ZipFile(download, "w", zipfile.ZIP_DEFLATED) as archive:
        for id_, name in students.items():
            typed = {"student-id": f'student_id = "login{id_}"', "q7-written": f"Because of {id_}."}
            for cell in notebook["cells"]:
                cell["source"] = (answers | typed).get(cell["id"], cell["source"])
            path = f"{name.lower().replace(', ', '')}_{id_}_7{id_}_{ASSIGNMENT}.ipynb"
            archive.writestr(path, json.dumps(notebook))
    costs["grade"] = homework("grade", ASSIGNMENT, download, "--course", course, "--jobs", 2)

    marks = "answer_id,mark\n" + "".join(f"q7:{id_},3\n" for id_ in students)
    (course / "marks" / f"{ASSIGNMENT}.csv").write_text(marks)
    costs["export"] = homework("export", ASSIGNMENT, sheet, "--course", course)

    with (course / "export" / f"{ASSIGNMENT}.csv").open() as file:
        scores = [row[-1] for row in csv.reader(file)][2:]
    with zipfile.ZipFile(course / "export" / f"{ASSIGNMENT}-feedback.zip") as archive:
        pages = len(archive.namelist())
    if (scores, pages) != (["29"] * size, size):
        raise RuntimeError(f"Right answers got {scores} and {pages} pages, so no time counts.")
    return costs


def measure(size: int) -> dict[str, Cost]:
    with tempfile.TemporaryDirectory() as folder:
        return week(size, Path(folder))


def run() -> list[tuple[str, str, str, bool]]:
    """The work, what was measured, the target, and whether it was met."""
    small, large = measure(30)["grade"], measure(300)["grade"]
    longer, larger = large.seconds / small.seconds, large.megabytes / small.megabytes
    quick = small.seconds < TARGET_SECONDS
    return [
        (f"Grade 30 of {ASSIGNMENT}, two at once", str(small), f"under {TARGET_SECONDS} s", quick),
        (
            "Grade 300: time, against 30",
            f"{longer:.1f}×",
            f"{TARGET_RATIO}×",
            longer <= TARGET_RATIO,
        ),
        ("Grade 300: memory, against 30", f"{larger:.2f}×", f"{FLAT}×", larger <= FLAT),
    ]


if __name__ == "__main__":
    for size in map(int, sys.argv[1:] or [30, 300]):
        for step, cost in measure(size).items():
            print(f"{size} students, {step}: {cost}", flush=True)
